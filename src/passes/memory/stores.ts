// Holds back stores of less than whole words, so that neighbours can be written together.
//
// Four byte stores that fill a word become one plain store, where each alone would take two atomics.
import { type Address, advanced, areNeighbours, mayShareRoot } from "./addresses.ts";
import { WORD } from "./roots.ts";
import { isWholeWords, type Masked, type Words } from "./words.ts";

/** These bound the work for each access. */
const MAX_RUNS = 8;
const MAX_RUN_BYTES = 64;

interface Piece {
  readonly address: Address;
  readonly size: number;
  readonly words: readonly Masked[];
}

export class StoreQueue {
  /** Each run holds neighbours that do not overlap, and no two runs share a root. */
  private runs: Piece[][] = [];

  constructor(private readonly memory: Words) {}

  add(address: Address, size: number, words: readonly Masked[]): void {
    this.flushTouching(address, size);
    if (isWholeWords(address, size)) return void this.memory.write(address, words);
    const isFar = ([first]: Piece[]): boolean => Math.abs(first.address.constant - address.constant) >= MAX_RUN_BYTES;
    this.flushWhere((run) => mayShareRoot(run[0].address, address) && isFar(run));
    const run = this.runs.find(([first]) => areNeighbours(first.address, address));
    if (run) run.push({ address, size, words });
    else if (this.runs.push([{ address, size, words }]) > MAX_RUNS) this.write(this.runs.shift()!);
  }

  /** Writes what an access to these bytes might see or overwrite. */
  flushTouching(address: Address, size: number): void {
    if (!this.runs.length) return;
    const overlaps = ({ address: { constant }, size: length }: Piece): boolean =>
      constant < address.constant + size && address.constant < constant + length;
    this.flushWhere((run) =>
      areNeighbours(run[0].address, address) ? run.some(overlaps) : mayShareRoot(run[0].address, address),
    );
  }

  flush(): void {
    this.flushWhere(() => true);
  }

  private flushWhere(isDue: (run: Piece[]) => boolean): void {
    if (!this.runs.length) return;
    const due = this.runs.filter(isDue);
    this.runs = this.runs.filter((run) => !due.includes(run));
    for (const run of due) this.write(run);
  }

  private write(run: Piece[]): void {
    const { memory } = this;
    const { build } = memory;
    const { address } = run.sort((a, b) => a.address.constant - b.address.constant)[0];
    // Where the first byte's place in its word is known, each piece is shifted only once.
    const start = advanced(address, address.unit === WORD ? -(address.constant & (WORD - 1)) : 0);
    const merged: Masked[] = [];
    const put = (index: number, { bits, mask }: Masked): void => {
      while (merged.length <= index) merged.push({ bits: build.word(0), mask: 0 });
      merged[index] = { bits: build.or(merged[index].bits, bits), mask: (merged[index].mask | mask) >>> 0 };
    };
    for (const piece of run) {
      const offset = piece.address.constant - start.constant;
      const shift = 8 * (offset % WORD);
      for (const [i, { bits, mask }] of piece.words.entries()) {
        const index = Math.floor(offset / WORD) + i;
        put(index, { bits: build.shl(bits, build.word(shift)), mask: mask << shift });
        const spill = shift && mask >>> (32 - shift);
        if (spill) put(index + 1, { bits: build.shrU(bits, build.word(32 - shift)), mask: spill });
      }
    }
    memory.write(start, merged);
  }
}
