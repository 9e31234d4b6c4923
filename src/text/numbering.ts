// Names values and blocks as MLIR's printer does.

import { type Block, type Op, type Region, SideTable } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { ints } from "../support/ints.ts";

/** How a value is named. This stands in the low bits of its id, below a number. */
export enum Naming {
  /** `%3`. */
  Number,
  /** `%3#1`, one of several results. */
  Member,
  /** `%arg3`. */
  Argument,
  /** The number is an index into `names`. */
  Text,
}

export enum Id {
  Bits = 2,
  Mask = (1 << Bits) - 1,
}

export class Numbering {
  readonly ids: Int32Array;
  readonly names: string[] = [];
  readonly blocks = new SideTable<Block>();
  /** The names that this region and those around it have taken. */
  private readonly taken = new Set<string>();
  private values = 0;
  private parameters = 0;
  private conflicts = 0;

  /** With `generic`, results get no names and no number is used twice. */
  constructor(
    private readonly ir: Ir,
    root: Op,
    private readonly generic: boolean,
  ) {
    this.ids = ints(ir.valueLimit);
    const nested: Region[] = [];
    this.ops(root, ir.nextOp(root), nested);
    this.regions(nested);
  }

  private regions(regions: readonly Region[]): void {
    const { values, parameters, conflicts } = this;
    for (let i = regions.length - 1; i >= 0; i--) {
      this.region(regions[i]);
      if (this.generic) continue;
      this.values = values;
      this.parameters = parameters;
      this.conflicts = conflicts;
    }
  }

  /** A region's own values come first. Its nested regions each go on from there. */
  private region(region: Region): void {
    const { ir, ids, names } = this;
    const firstName = names.length;
    const nested: Region[] = [];
    for (let block = ir.firstBlock(region), position = 0; block; block = ir.nextBlock(block)) {
      const args = ir.args(block);
      for (let i = 0; i < args.length; i++)
        ids[args[i]] = position ? this.values++ << Id.Bits : (this.parameters++ << Id.Bits) | Naming.Argument;
      this.blocks.set(block, position++);
      this.ops(ir.firstOp(block), undefined, nested);
    }
    const lastName = names.length;
    if (nested.length) this.regions(nested);
    for (let i = firstName; i < lastName; i++) this.taken.delete(names[i]);
  }

  private ops(first: Op | undefined, end: Op | undefined, nested: Region[]): void {
    const { ir, ids } = this;
    for (let op = first; op && op !== end; op = ir.nextOp(op)) {
      for (let i = 0; i < ir.regionCount(op); i++) nested.push(ir.region(op, i));
      const count = ir.resultCount(op);
      if (!count || (ir.def(op).resultName && !this.generic && this.nameResults(op))) continue;
      const id = (this.values++ << Id.Bits) | (count > 1 ? Naming.Member : Naming.Number);
      for (let i = 0; i < count; i++) ids[ir.result(op, i)] = id;
    }
  }

  /** False if the op leaves its results to be numbered. */
  private nameResults(op: Op): boolean {
    const { ir, taken } = this;
    for (let i = 0; i < ir.resultCount(op); i++) {
      const wanted = ir.def(op).resultName!(ir, op, i);
      if (!wanted) return false;
      let name = wanted;
      while (taken.has(name)) name = `${wanted}_${this.conflicts++}`;
      taken.add(name);
      this.ids[ir.result(op, i)] = ((this.names.push(name) - 1) << Id.Bits) | Naming.Text;
    }
    return true;
  }
}
