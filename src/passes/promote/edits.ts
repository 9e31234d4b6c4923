// Collects the edits of many promotions and makes them at once, so that no edge or op is rebuilt once for each slot.
import { carriers } from "../../dialects/slots/index.ts";
import { Builder } from "../../ir/builder.ts";
import { type Block, type Op, SideTable, type Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";

/** One more value through an op with regions. `result` is a placeholder until the op is rebuilt. */
interface Carried {
  readonly result: Value;
  /** What goes in, then what each of `exitsOf` gives. */
  readonly inputs: readonly Value[];
}

/** The terminators that leave the regions of a carrier. */
export function exitsOf(ir: Ir, op: Op): Op[] {
  const { exits } = carriers.of(ir.def(op))!;
  return ir
    .regions(op)
    .flatMap((region) => ir.blocks(region).map((block) => ir.lastOp(block)!))
    .filter((last) => exits.includes(ir.def(last)));
}

const emptyList = (): never[] => [];

export class Edits {
  /** The blocks that get new arguments. For each argument in turn, `passed` has what each edge passes. */
  private joins: Block[] = [];
  private passed: Value[][] = [];
  private readonly joinPlaces = new SideTable<Block>();
  private readonly carried = new Map<Op, Carried[]>();
  private readonly replacements = new SideTable<Value, Value>();
  /** Only the first so many of each count. */
  private readonly replaced: Value[] = [];
  private replacedCount = 0;
  private readonly dead: Op[] = [];
  private deadCount = 0;

  constructor(private readonly ir: Ir) {}

  /** Takes what each incoming edge passes for the block's new arguments: edge by edge, one argument after another. */
  passedTo(block: Block): Value[] {
    if (!this.joinPlaces.get(block)) {
      this.joinPlaces.set(block, this.joins.push(block));
      this.passed.push([]);
    }
    return this.passed[this.joinPlaces.get(block) - 1];
  }

  carry(op: Op, result: Value, inputs: readonly Value[]): void {
    intern(this.carried, op, emptyList).push({ result, inputs });
  }

  replace(old: Value, replacement: Value): void {
    this.replacements.set(old, replacement);
    this.replaced[this.replacedCount++] = old;
  }

  erase(op: Op): void {
    this.dead[this.deadCount++] = op;
  }

  commit(): void {
    const { ir, joins, dead, replaced } = this;
    for (let i = 0; i < joins.length; i++) this.extendEdges(joins[i], this.passed[i]);
    if (this.carried.size) this.commitCarries();
    for (let i = 0; i < this.deadCount; i++) ir.erase(dead[i]);
    for (let i = 0; i < this.replacedCount; i++) ir.replaceUses(replaced[i], this.resolve(replaced[i]));
    this.deadCount = this.replacedCount = 0;
    this.joins = [];
    this.passed = [];
  }

  private commitCarries(): void {
    for (const [op, values] of this.carried) this.extendExits(op, values);
    for (const [op, values] of this.carried) this.rebuild(op, values);
    this.carried.clear();
  }

  /** The end of a chain of replacements, which this shortens. */
  private resolve(value: Value): Value {
    const { replacements } = this;
    let last = value;
    for (let next = replacements.get(last); next; next = replacements.get(last)) last = next;
    for (let link = value; link !== last; ) {
      const next = replacements.get(link) as Value;
      replacements.set(link, last);
      link = next;
    }
    return last;
  }

  private extendEdges(block: Block, values: readonly Value[]): void {
    const { ir } = this;
    const edges = ir.incoming(block);
    this.joinPlaces.set(block, 0);
    for (let i = 0; i < edges.length; i++) {
      const args = ir.edgeArgs(edges[i]);
      for (let at = i; at < values.length; at += edges.length) args.push(this.resolve(values[at]));
      ir.setEdgeArgs(edges[i], args);
    }
  }

  private extendExits(op: Op, values: readonly Carried[]): void {
    const { ir } = this;
    const column = (i: number): Value[] => values.map(({ inputs }) => inputs[i]);
    for (const [i, exit] of exitsOf(ir, op).entries()) ir.setOperands(exit, [...ir.operands(exit), ...column(i + 1)]);
    const { repeats, exits } = carriers.of(ir.def(op))!;
    if (repeats) ir.setOperands(op, [...ir.operands(op), ...column(0)]);
    for (const region of ir.regions(op)) {
      if (!ir.firstBlock(region)) new Builder(ir).before(op).atEnd(ir.createBlock(region)).op(exits[0], column(0));
    }
  }

  /** An op's results are fixed, so a new one takes over its regions. */
  private rebuild(op: Op, values: readonly Carried[]): void {
    const { ir } = this;
    const results = [...ir.results(op), ...values.map(({ result }) => result)];
    const rebuilt = ir.createOp(ir.def(op), ir.operands(op), ir.types(results), ir.attrs(op), ir.loc(op));
    ir.insert(rebuilt, ir.blockOf(op), op);
    ir.createRegions(rebuilt, ir.regionCount(op));
    for (const [i, region] of ir.regions(op).entries()) ir.moveBlocks(region, ir.region(rebuilt, i));
    for (const [i, result] of results.entries()) this.replace(result, ir.result(rebuilt, i));
    this.erase(op);
  }
}
