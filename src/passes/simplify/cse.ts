// Common subexpression elimination, in one walk of each dominator tree.
import { DominatorTree } from "../../ir/dominance.ts";
import { isDead, isOrdered, mayWrite } from "../../ir/effects.ts";
import { type Block, type Op, type Region, SideTable } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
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

class Merger {
  merged = 0;
  removed = 0;
  /** The latest op with each hash. Older ones hang from it by `earlier`. */
  private latest = new Map<number, Op>();
  private readonly earlier = new SideTable<Op, Op>();
  /** The blocks that dominate the place of the walk. */
  private readonly open = new SideTable<Block>();
  /** Changes at each block and each write. Two reads merge only within one epoch. */
  private epoch = 0;
  private readonly epochs = new SideTable<Op>();

  constructor(private readonly ir: Ir) {}

  regions(op: Op): void {
    const outer = this.latest;
    if (this.ir.def(op).has(Trait.Isolated | Trait.Unknown)) this.latest = new Map();
    for (const region of this.ir.regions(op)) this.region(region);
    this.latest = outer;
  }

  private region(region: Region): void {
    const { ir, open } = this;
    const entry = ir.firstBlock(region);
    if (!entry) return;
    const tree = ir.nextBlock(entry) && new DominatorTree(ir, region);
    const stack = [entry];
    while (stack.length) {
      const block = stack[stack.length - 1];
      const entering = !open.get(block);
      open.set(block, entering ? 1 : 0);
      if (entering) this.block(block);
      else stack.pop();
      if (entering && tree) for (const child of tree.children(block).toReversed()) stack.push(child);
    }
  }

  private block(block: Block): void {
    const { ir } = this;
    this.epoch++;
    for (let op = ir.firstOp(block); op; ) {
      const next = ir.nextOp(op);
      if (isDead(ir, op)) {
        ir.erase(op);
        this.removed++;
      } else this.op(op);
      op = next;
    }
  }

  private op(op: Op): void {
    const { ir } = this;
    const def = ir.def(op);
    const reads = def.has(Trait.ReadsMemory) && !isOrdered(ir, op);
    if (ir.regionCount(op)) this.regions(op);
    if (ir.regionCount(op) || def.has(Trait.Terminator) || !(reads || def.has(Trait.Pure | Trait.MayTrap))) {
      if (ir.regionCount(op) || mayWrite(ir, op)) this.epoch++;
      return;
    }
    if (reads) this.epochs.set(op, this.epoch);
    const hash = this.hash(op);
    let first: Op | 0 = this.latest.get(hash) ?? 0;
    while (first && !this.open.get(ir.blockOf(first))) first = this.earlier.get(first);
    for (let known: Op | 0 = first; known; known = this.earlier.get(known)) {
      if (!this.computeTheSame(known, op)) continue;
      ir.replaceOp(op, ir.results(known));
      this.merged++;
      return;
    }
    this.earlier.set(op, first);
    this.latest.set(hash, op);
  }

  private hash(op: Op): number {
    const { ir } = this;
    const def = ir.def(op);
    const commutes = def.has(Trait.Commutative);
    let hash =
      Math.imul(def.id, 0x9e3779b1) +
      Math.imul(ir.attrs(op).id, 0x85ebca6b) +
      Math.imul(this.epochs.get(op), 0x27d4eb2f) +
      ir.resultType(op).id;
    for (let i = ir.operandCount(op) - 1; i >= 0; i--) {
      const mixed = Math.imul(ir.operand(op, i), 0xc2b2ae35);
      hash = (commutes ? hash : Math.imul(hash, 31)) + (mixed ^ (mixed >>> 15));
    }
    return hash & 0x3fffffff;
  }

  private computeTheSame(a: Op, b: Op): boolean {
    const { ir } = this;
    const operands = ir.operandCount(a);
    if (ir.def(a) !== ir.def(b) || ir.attrs(a) !== ir.attrs(b) || this.epochs.get(a) !== this.epochs.get(b))
      return false;
    if (operands !== ir.operandCount(b) || ir.resultCount(a) !== ir.resultCount(b)) return false;
    for (let i = ir.resultCount(a) - 1; i >= 0; i--) if (ir.resultType(a, i) !== ir.resultType(b, i)) return false;
    const swapped = operands === 2 && ir.def(a).has(Trait.Commutative) && ir.operand(a, 0) !== ir.operand(b, 0);
    for (let i = 0; i < operands; i++) if (ir.operand(a, i) !== ir.operand(b, swapped ? 1 - i : i)) return false;
    return true;
  }
}
