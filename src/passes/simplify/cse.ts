// Common subexpression elimination, in one walk of each dominator tree.
import { DominatorTree } from "../../ir/dominance.ts";
import { isDead, isOrdered, mayWrite } from "../../ir/effects.ts";
import type { Block, Op, Region } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { grown, ints } from "../../support/ints.ts";
import { definePass } from "../pass.ts";

export const cse = definePass({
  name: "cse",
  summary: "Merges ops that compute the same",
  run({ ir, root, count, tables }) {
    const merger = tables(() => new Merger(ir));
    merger.merged = merger.removed = 0;
    merger.regions(root);
    count("num-cse'd", merger.merged);
    count("num-dce'd", merger.removed);
  },
});

/** The fields of an entry: an op that later ones may merge into. `Earlier` is the entry before it in its bucket. */
enum Field {
  Op,
  Hash,
  Earlier,
  Epoch,
  Size,
}

class Merger {
  merged = 0;
  removed = 0;
  /** A stack of the ops that dominate the place of the walk. An entry is named by its offset, and 0 is none. */
  private entries = ints(256 * Field.Size);
  private end: number = Field.Size;
  /** The entries below this are outside the isolated op at hand. */
  private floor: number = Field.Size;
  /** The latest entry of each bucket. */
  private buckets = ints(this.entries.length);
  /** Changes at each block and each write. Two reads merge only within one epoch. */
  private epoch = 0;

  constructor(private readonly ir: Ir) {}

  regions(op: Op): void {
    const { floor } = this;
    if (this.ir.def(op).has(Trait.Isolated | Trait.Unknown)) this.floor = this.end;
    for (const region of this.ir.regions(op)) this.region(region);
    this.floor = floor;
  }

  private region(region: Region): void {
    const { ir } = this;
    const entry = ir.firstBlock(region);
    if (!entry) return;
    const tree = ir.nextBlock(entry) && new DominatorTree(ir, region);
    // Blocks to enter, and below zero the ends to cut the entries back to on leaving one.
    const stack: number[] = [entry];
    for (let next = stack.pop(); next; next = stack.pop()) {
      if (next < 0) {
        this.forget(-next);
        continue;
      }
      stack.push(-this.end);
      this.block(next as Block);
      if (tree) for (const child of tree.children(next as Block).toReversed()) stack.push(child);
    }
  }

  private block(block: Block): void {
    const { ir } = this;
    this.epoch++;
    for (let op = ir.firstOp(block); op; ) {
      const next = ir.nextOp(op);
      const def = ir.def(op);
      if (isDead(ir, op)) {
        ir.erase(op);
        this.removed++;
      } else if (ir.regionCount(op)) {
        this.regions(op);
        this.epoch++;
      } else if (def.has(Trait.Terminator)) this.epoch++;
      else if (def.has(Trait.ReadsMemory) && !isOrdered(ir, op)) this.merge(op, def, this.epoch);
      else if (def.has(Trait.Pure | Trait.MayTrap)) this.merge(op, def, 0);
      else if (mayWrite(ir, op)) this.epoch++;
      op = next;
    }
  }

  /** Replaces the op by an equal one in sight, or else enters it. */
  private merge(op: Op, def: OpDef, epoch: number): void {
    const { ir, entries, buckets } = this;
    const commutes = def.has(Trait.Commutative);
    let hash = (mix(def.id) + mix(ir.attrs(op).id + (epoch << 16)) + ir.typeId(ir.result(op))) | 0;
    for (let i = ir.operandCount(op) - 1; i >= 0; i--)
      hash = ((commutes ? hash : Math.imul(hash, 31)) + mix(~ir.operand(op, i))) | 0;
    for (let at = buckets[hash & (buckets.length - 1)]; at >= this.floor; at = entries[at + Field.Earlier]) {
      const known = entries[at + Field.Op] as Op;
      if (entries[at + Field.Hash] !== hash || entries[at + Field.Epoch] !== epoch || !this.computeTheSame(known, op))
        continue;
      ir.replaceOp(op, ir.results(known));
      this.merged++;
      return;
    }
    const at = this.end;
    entries[at + Field.Op] = op;
    entries[at + Field.Hash] = hash;
    entries[at + Field.Epoch] = epoch;
    this.link(at);
    this.end += Field.Size;
    if (this.end === entries.length) this.grow();
  }

  private link(at: number): void {
    const { entries, buckets } = this;
    const bucket = entries[at + Field.Hash] & (buckets.length - 1);
    entries[at + Field.Earlier] = buckets[bucket];
    buckets[bucket] = at;
  }

  private forget(from: number): void {
    const { entries, buckets } = this;
    for (let at = this.end - Field.Size; at >= from; at -= Field.Size)
      buckets[entries[at + Field.Hash] & (buckets.length - 1)] = entries[at + Field.Earlier];
    this.end = from;
  }

  private grow(): void {
    this.entries = grown(this.entries, 0);
    this.buckets = ints(this.entries.length);
    for (let at: number = Field.Size; at < this.end; at += Field.Size) this.link(at);
  }

  private computeTheSame(a: Op, b: Op): boolean {
    const { ir } = this;
    const operands = ir.operandCount(a);
    if (ir.def(a) !== ir.def(b) || ir.attrs(a) !== ir.attrs(b)) return false;
    if (operands !== ir.operandCount(b) || ir.resultCount(a) !== ir.resultCount(b)) return false;
    for (let i = ir.resultCount(a) - 1; i >= 0; i--) if (ir.resultType(a, i) !== ir.resultType(b, i)) return false;
    const swapped = operands === 2 && ir.def(a).has(Trait.Commutative) && ir.operand(a, 0) !== ir.operand(b, 0);
    for (let i = 0; i < operands; i++) if (ir.operand(a, i) !== ir.operand(b, swapped ? 1 - i : i)) return false;
    return true;
  }
}

function mix(number: number): number {
  const mixed = Math.imul(number, 0xc2b2ae35);
  return mixed ^ (mixed >>> 15);
}
