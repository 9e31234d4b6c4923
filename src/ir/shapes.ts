// An op's shape is all of it but the values and blocks that it names: its definition, attributes and types.
// The number in a scalar constant and the name of a function are left out too.
// A large module has few shapes, so the verifier and the printer work out each one once.
import { SequenceTable } from "../support/sequence-table.ts";
import type { FloatAttr, IntAttr } from "./attributes.ts";
import { type Block, type Op, SideTable } from "./handles.ts";
import { Trait } from "./op-def.ts";
import type { Storage } from "./storage.ts";

const LONGEST_KEY = 256;

/** The number that is all the attributes of a scalar constant. */
export function literalOf(ir: Storage, op: Op): IntAttr | FloatAttr | undefined {
  return ir.def(op).has(Trait.Constant) ? ir.attrs(op).literal : undefined;
}

export class Shapes {
  /** What the verifier has found out about each shape; 0 until it passes. */
  readonly verified = new SideTable<number>();
  private readonly table = new SequenceTable(LONGEST_KEY);

  constructor(private readonly ir: Storage) {}

  /** A number from 1 up; 0 for an op with very many operands, or with regions unless it is a function. */
  of(op: Op): number {
    const { ir } = this;
    if (!ir.notedShape(op)) ir.noteShape(op, ir.regionCount(op) ? this.ofFunction(op) : this.find(op));
    return ir.notedShape(op);
  }

  private find(op: Op): number {
    const { ir } = this;
    const { key } = this.table;
    const operands = ir.operandCount(op);
    const results = ir.resultCount(op);
    key[0] = ir.def(op).id;
    if (4 + operands + results > LONGEST_KEY) return 0;
    const literal = literalOf(ir, op);
    key[1] = literal ? -literal.type.id : ir.attrs(op).id;
    key[2] = operands;
    key[3] = results;
    let length = 4;
    for (let i = 0; i < operands; i++) key[length++] = ir.typeId(ir.operand(op, i));
    for (let i = 0; i < results; i++) key[length++] = ir.typeId(ir.result(op, i));
    for (let i = 0, edges = ir.edgeCount(op); i < edges; i++) {
      const edge = ir.edge(op, i);
      const args = ir.edgeArgCount(edge);
      if (length + 1 + args > LONGEST_KEY) return 0;
      key[length++] = args;
      for (let k = 0; k < args; k++) key[length++] = ir.typeId(ir.edgeArg(edge, k));
    }
    return this.table.number(length);
  }

  private ofFunction(op: Op): number {
    const { ir } = this;
    const { key } = this.table;
    const isPlain = (ir.def(op).traits & (Trait.Function | Trait.ExtraArgs)) === Trait.Function;
    if (!isPlain || ir.operandCount(op) || ir.resultCount(op) || ir.edgeCount(op) || ir.regionCount(op) > 1) return 0;
    const attrs = ir.attrs(op);
    const name = attrs.symbolName;
    const entry = ir.firstBlock(ir.region(op));
    const args = ir.args(entry ?? (0 as Block));
    if (!name || name.type || 3 + args.length > LONGEST_KEY) return 0;
    key[0] = ir.def(op).id;
    key[1] = attrs.with("sym_name", undefined).id;
    key[2] = entry ? -1 : -2;
    for (let i = 0; i < args.length; i++) key[3 + i] = ir.typeId(args[i]);
    return this.table.number(3 + args.length);
  }
}
