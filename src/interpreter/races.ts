// Finds data races. Invocations take turns, and each shared byte remembers in whose turn it was written and read.
import type { Op } from "../ir/handles.ts";

export type Sharing = "workgroup" | "storage";

/** Which accesses of other invocations happen before those of this one: all from turns before the ones given here. */
export class Horizon {
  turn = 0;
  /** For any invocation, for those of its workgroup, and for those of its sub-group. */
  anyone = 0;
  readonly group: Record<Sharing, number> = { workgroup: 0, storage: 0 };
  readonly subgroup: Record<Sharing, number> = { workgroup: 0, storage: 0 };

  /** Invocations are numbered workgroup by workgroup, in the order in which the workgroups run. */
  constructor(
    readonly id: number,
    private readonly groupStart: number,
    private readonly subgroupStart: number,
    private readonly subgroupEnd: number,
  ) {}

  sees(id: number, turn: number, sharing: Sharing): boolean {
    if (id === this.id || turn < this.anyone) return true;
    if (id < this.groupStart) return false;
    if (turn < this.group[sharing]) return true;
    return id >= this.subgroupStart && id < this.subgroupEnd && turn < this.subgroup[sharing];
  }
}

/** An earlier access that nothing orders with the present one. */
export interface Rival {
  readonly id: number;
  readonly op: Op;
  readonly wrote: boolean;
}

// A cell holds a write and then a read, each as invocation, turn and op. The op is negated for an atomic access.
const [ID, TURN, OP] = [0, 1, 2];
const [WRITE, READ] = [0, 3];
const CELL = 6;

export class History {
  /** A cell stands for a word, until an access to part of one makes it a byte. */
  private shift = 2;
  private cells: Int32Array;

  /** `reserve` is told of each number of bytes that this is about to take. */
  constructor(
    size: number,
    private readonly sharing: Sharing,
    private readonly reserve: (bytes: number) => void,
  ) {
    this.cells = this.newCells(Math.ceil(size / 4));
  }

  /** Records an access, and gives one that it races with, a read if there is one. */
  record(by: Horizon, at: number, size: number, op: Op, writes: boolean, atomic: boolean): Rival | undefined {
    if (this.shift && (at | size) & 3) this.splitWords();
    const { cells } = this;
    let rival: Rival | undefined;
    for (let cell = (at >>> this.shift) * CELL, end = ((at + size) >>> this.shift) * CELL; cell < end; cell += CELL) {
      if (!rival && this.conflicts(by, cell + WRITE, atomic)) rival = this.rivalAt(cell + WRITE, true);
      if (writes && this.conflicts(by, cell + READ, atomic)) return this.rivalAt(cell + READ, false);
      // Of two reads, keep the one that is not ordered before this invocation: more writes can race with it.
      if (!writes && this.conflicts(by, cell + READ, false)) continue;
      const entry = cell + (writes ? WRITE : READ);
      cells[entry + ID] = by.id;
      cells[entry + TURN] = by.turn;
      cells[entry + OP] = atomic ? -op : op;
    }
    return rival;
  }

  get byteLength(): number {
    return this.cells.byteLength;
  }

  private conflicts(by: Horizon, entry: number, atomic: boolean): boolean {
    const { cells } = this;
    const op = cells[entry + OP];
    return op !== 0 && !(atomic && op < 0) && !by.sees(cells[entry + ID], cells[entry + TURN], this.sharing);
  }

  private rivalAt(entry: number, wrote: boolean): Rival {
    return { id: this.cells[entry + ID], op: Math.abs(this.cells[entry + OP]) as Op, wrote };
  }

  private newCells(count: number): Int32Array {
    this.reserve(4 * CELL * count - (this.cells?.byteLength ?? 0));
    return new Int32Array(CELL * count);
  }

  private splitWords(): void {
    const words = this.cells;
    this.cells = this.newCells((4 * words.length) / CELL);
    this.shift = 0;
    for (let word = 0; word < words.length; word += CELL) {
      if (!words[word + WRITE + OP] && !words[word + READ + OP]) continue;
      for (let byte = 0; byte < 4; byte++) this.cells.set(words.subarray(word, word + CELL), 4 * word + byte * CELL);
    }
  }
}
