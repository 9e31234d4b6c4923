// Copies ops and regions.
import type { Block, Op, Region, Use, Value } from "./handles.ts";
import type { Ir } from "./ir.ts";

export class Cloner {
  /** What each old value and block became. Seed them to substitute; whatever is absent stays as it is. */
  readonly values = new Map<Value, Value>();
  readonly blocks = new Map<Block, Block>();
  /** Uses whose value had no copy when they were made, though it may get one later. */
  private early: Use[] = [];

  constructor(private readonly ir: Ir) {}

  /** The copy is in no block yet. */
  op(op: Op): Op {
    const copy = this.copyOp(op);
    this.finish();
    return copy;
  }

  /** Copies the blocks into `to`, before a block there or at its end, and returns them. */
  region(from: Region, to: Region, before?: Block): Block[] {
    const copies = this.copyRegion(from, to, before);
    this.finish();
    return copies;
  }

  private finish(): void {
    for (const use of this.early) {
      const copy = this.values.get(this.ir.used(use));
      if (copy) this.ir.setUse(use, copy);
    }
    this.early = [];
  }

  private copyRegion(from: Region, to: Region, before?: Block): Block[] {
    const { ir } = this;
    const blocks = ir.blocks(from);
    const copies = blocks.map((block) => {
      const copy = ir.createBlock();
      ir.insertBlock(copy, to, before);
      for (const arg of ir.args(block)) if (!this.values.has(arg)) this.map(arg, ir.addArg(copy, ir.type(arg)));
      this.blocks.set(block, copy);
      return copy;
    });
    blocks.forEach((block, i) => {
      for (let op = ir.firstOp(block); op; op = ir.nextOp(op)) ir.insert(this.copyOp(op), copies[i]);
    });
    return copies;
  }

  private copyOp(op: Op): Op {
    const { ir } = this;
    const results = ir.results(op);
    const copy = ir.createOp(ir.def(op), ir.operands(op), ir.types(results), ir.attrs(op), ir.loc(op));
    for (let i = 0; i < ir.operandCount(copy); i++) this.remap(ir.operandUse(copy, i));
    for (let i = 0; i < results.length; i++) this.map(results[i], ir.result(copy, i));
    if (ir.edgeCount(op)) {
      const edges = ir.edges(op);
      const targets = edges.map((edge) => this.blocks.get(ir.target(edge)) ?? ir.target(edge));
      ir.setSuccessors(
        copy,
        targets,
        edges.map((edge) => ir.edgeArgs(edge)),
      );
      for (const edge of ir.edges(copy)) {
        for (let i = 0; i < ir.edgeArgCount(edge); i++) this.remap(ir.edgeArgUse(edge, i));
      }
    }
    ir.createRegions(copy, ir.regionCount(op));
    for (let i = 0; i < ir.regionCount(op); i++) this.copyRegion(ir.region(op, i), ir.region(copy, i));
    return copy;
  }

  private map(old: Value, copy: Value): void {
    this.values.set(old, copy);
    this.ir.inheritName(copy, old);
  }

  private remap(use: Use): void {
    const copy = this.values.get(this.ir.used(use));
    if (copy) this.ir.setUse(use, copy);
    else this.early.push(use);
  }
}
