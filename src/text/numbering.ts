// Names values and blocks as MLIR's printer does.
import { type Block, type Op, type Region, SideTable, type Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";

interface Counters {
  value: number;
  argument: number;
  conflict: number;
}

export class Numbering {
  /** A value's number, or below zero the complement of an index into `names`. */
  readonly ids: Int32Array;
  readonly names: string[] = [];
  readonly blocks = new SideTable<Block>();
  /** The names that this region and those around it have taken. */
  private readonly taken = new Set<string>();

  /** With `generic`, results get no names and no number is used twice. */
  constructor(
    private readonly ir: Ir,
    root: Op,
    private readonly generic: boolean,
  ) {
    this.ids = new Int32Array(ir.valueLimit);
    const counters = { value: 0, argument: 0, conflict: 0 };
    this.results(root, counters);
    this.regions(ir.regions(root), counters);
  }

  private regions(regions: readonly Region[], outer: Counters): void {
    for (let i = regions.length - 1; i >= 0; i--) this.region(regions[i], this.generic ? outer : { ...outer });
  }

  /** A region's own values come first. Its nested regions each go on from there. */
  private region(region: Region, counters: Counters): void {
    const { ir } = this;
    const firstName = this.names.length;
    const nested: Region[] = [];
    let position = 0;
    for (let block = ir.firstBlock(region); block; block = ir.nextBlock(block)) {
      for (const arg of ir.args(block)) {
        if (position === 0) this.name(arg, `arg${counters.argument++}`, counters);
        else this.ids[arg] = counters.value++;
      }
      this.blocks.set(block, position++);
      for (let op = ir.firstOp(block); op; op = ir.nextOp(op)) {
        this.results(op, counters);
        for (let i = 0; i < ir.regionCount(op); i++) nested.push(ir.region(op, i));
      }
    }
    const own = this.names.slice(firstName);
    this.regions(nested, counters);
    for (const name of own) this.taken.delete(name);
  }

  private results(op: Op, counters: Counters): void {
    const { ir } = this;
    const count = ir.resultCount(op);
    if (!count) return;
    const resultName = this.generic ? undefined : ir.def(op).resultName;
    const first = resultName?.(ir, op, 0);
    for (let i = 0; i < count; i++) {
      if (first) this.name(ir.result(op, i), i ? resultName!(ir, op, i)! : first, counters);
      else this.ids[ir.result(op, i)] = counters.value;
    }
    if (!first) counters.value++;
  }

  private name(value: Value, wanted: string, counters: Counters): void {
    let name = wanted;
    while (this.taken.has(name)) name = `${wanted}_${counters.conflict++}`;
    this.taken.add(name);
    this.ids[value] = ~(this.names.push(name) - 1);
  }
}
