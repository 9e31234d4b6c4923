// memcpy, memmove and memset on roots: straight-line code when short, else loops.
//
// The loops write single bytes up to the destination's first word boundary, then whole words, then the bytes left.
import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import type { Value } from "../../ir/handles.ts";
import { type Address, type AddressBuild, advanced, mayShareRoot } from "./addresses.ts";
import { WORD, wordsIn } from "./roots.ts";
import type { StoreQueue } from "./stores.ts";
import { FULL, isWholeWords, type Masked, maskOf, type Words } from "./words.ts";

/** The longest copy that is not a loop. */
export const STRAIGHT_BYTES = 64;

/** Where the bytes come from: memory, or one word that repeats a byte. */
export type Source = Address | { readonly fill: Value };

/** Builds `body` for each index below `count`. */
export function repeat(build: Build, count: Value, backwards: boolean, body: (index: Value) => void): void {
  const zero = build.int(build.ir.type(count), 0);
  if (count === zero) return;
  build.while(
    [backwards ? count : zero],
    ([at]) => (backwards ? build.compare("ne", at, 0n) : build.compare("ult", at, count)),
    ([at]) => {
      const next = backwards ? build.sub(at, 1n) : undefined;
      body(next ?? at);
      return [next ?? build.add(at, 1n)];
    },
  );
}

export class Copier {
  private readonly build: AddressBuild;

  constructor(
    private readonly memory: Words,
    private readonly stores: StoreQueue,
  ) {
    this.build = memory.build;
  }

  /** Everything is read before anything is written, so the two may overlap. */
  short(to: Address, from: Source, size: number): void {
    if (!size) return;
    if (!("fill" in from)) this.stores.flushTouching(from, size);
    this.stores.add(to, size, this.fetch(to, from, size));
  }

  /** `size` is an i32, known to be a multiple of `granule`. */
  long(to: Address, from: Source, size: Value, granule: number, mayOverlap: boolean): void {
    const { build } = this;
    this.stores.flush();
    const copy = (backwards: boolean) => (): Value[] => {
      const phases = this.phases(to, from, size, granule);
      for (const phase of backwards ? phases.reverse() : phases) phase(backwards);
      return [];
    };
    if ("fill" in from || !mayOverlap || !mayShareRoot(to, from)) copy(false)();
    else build.if(build.compare("sgt", build.count(to, 1), build.count(from, 1)), [], copy(true), copy(false));
  }

  private phases(to: Address, from: Source, size: Value, granule: number): ((backwards: boolean) => void)[] {
    const { build } = this;
    const gap =
      to.unit === WORD ? build.word(-to.constant & 3) : build.and(build.sub(build.word(0), build.count(to, 1)), 3n);
    const head = build.binary(arith.minui, gap, size);
    const rest = build.sub(size, head);
    const words = build.shrU(rest, 2n);
    const tail = granule === WORD && head === build.word(0) ? head : build.and(rest, 3n);
    const past = (source: Source, count: Value, unit: number): Source =>
      "fill" in source ? source : this.past(source, count, unit);
    // Words and tail are empty unless the head takes the whole gap.
    const middleTo = build.aligned(this.past(to, gap, 1), WORD);
    const middleFrom = past(from, gap, 1);
    const run = (start: Address, source: Source, count: Value, unit: number) => (backwards: boolean) => {
      const known = build.ir.constantBits(count);
      if (known !== undefined && unit === 1) return void (known && this.move(start, source, Number(known)));
      repeat(build, count, backwards, (i) => this.move(this.past(start, i, unit), past(source, i, unit), unit));
    };
    return [
      run(to, from, head, 1),
      run(middleTo, middleFrom, words, WORD),
      run(this.past(middleTo, words, WORD), past(middleFrom, words, WORD), tail, 1),
    ];
  }

  private past(address: Address, count: Value, unit: number): Address {
    const known = this.build.ir.constantBits(count);
    return known === undefined ? this.build.indexed(address, count, unit) : advanced(address, Number(known) * unit);
  }

  private move(to: Address, from: Source, size: number): void {
    this.memory.write(to, this.fetch(to, from, size));
  }

  private fetch(to: Address, from: Source, size: number): Masked[] {
    const { memory, build } = this;
    const words = "fill" in from ? new Array<Value>(wordsIn(size)).fill(from.fill) : memory.read(from, size);
    const mayBeUndefined = !("fill" in from) && from.roots.some((root) => root.startsUndefined);
    return words.map((word, i) => {
      const mask = maskOf(size, i);
      const bits = mayBeUndefined && !isWholeWords(to, size) ? memory.freeze(word) : word;
      return { bits: mask === FULL ? bits : build.and(bits, build.word(mask)), mask };
    });
  }
}
