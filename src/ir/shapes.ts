// An op's shape is all of it but the values and blocks that it names: its definition, attributes and types.
// The number in a scalar constant is left out too.
// A large module has few shapes, so the verifier and the printer work out each one once.
import { SequenceTable } from "../support/sequence-table.ts";
import type { FloatAttr, IntAttr } from "./attributes.ts";
import { type Op, SideTable } from "./handles.ts";
import { Trait } from "./op-def.ts";
import type { Storage } from "./storage.ts";
import { i1 } from "./types.ts";

const LONGEST_KEY = 256;

/** The number that is all the attributes of a scalar constant. */
export function literalOf(ir: Storage, op: Op): IntAttr | FloatAttr | undefined {
  if (!ir.def(op).has(Trait.Constant)) return undefined;
  const { names, values } = ir.attrs(op);
  const attr = names.length === 1 && names[0] === "value" ? values[0] : undefined;
  return attr?.kind === "float" || (attr?.kind === "int" && attr.type !== i1) ? attr : undefined;
}

export class Shapes {
  /** What the verifier has found out about each shape; 0 until it passes. */
  readonly verified = new SideTable<number>();
  private readonly table = new SequenceTable(LONGEST_KEY);

  constructor(private readonly ir: Storage) {}

  /** A number from 1 up; 0 for an op with regions or very many operands. */
  of(op: Op): number {
    return this.ir.notedShape(op) || this.find(op);
  }

  private find(op: Op): number {
    const { ir } = this;
    const { key } = this.table;
    const operands = ir.operandCount(op);
    const results = ir.resultCount(op);
    if (ir.regionCount(op) || 4 + operands + results > LONGEST_KEY) return 0;
    key[0] = ir.def(op).id;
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
    const shape = this.table.number(length);
    ir.noteShape(op, shape);
    return shape;
  }
}
