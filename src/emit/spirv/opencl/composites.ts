// The instructions that build, take apart and choose vectors and aggregates.
import * as arith from "../../../dialects/arith/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import type { Op } from "../../../ir/handles.ts";
import type { VectorType } from "../../../ir/types.ts";
import { bitcast, select } from "../arithmetic.ts";
import type { Body, Writers } from "../body.ts";
import { Opcode } from "../numbers.ts";

/** The lane of an extract or insert: a literal, or the id of the integer that was cast to an index. */
function laneOf(body: Body, op: Op): { literal?: number; id: number } {
  const { ir } = body;
  const [position] = vector.positionOf(ir, op);
  if (typeof position === "number") return { literal: position, id: 0 };
  const cast = ir.definedBy(position.dynamic, arith.indexCastui) ?? ir.definedBy(position.dynamic, arith.indexCast);
  return { id: cast ? body.operand(cast, 0) : body.id(position.dynamic) };
}

/** Before SPIR-V 1.4, only a branch can choose an aggregate. */
function selectAggregate(body: Body, op: Op): void {
  const [condition, whenTrue, whenFalse] = body.operands(op);
  const head = body.label;
  const detour = body.module.newId();
  const merge = body.module.newId();
  body.endBlock(Opcode.BranchConditional, condition, merge, detour);
  body.startBlock(detour);
  body.endBlock(Opcode.Branch, merge);
  body.startBlock(merge);
  body.define(op, Opcode.Phi, whenTrue, head, whenFalse, detour);
}

const positionOf = (body: Body, op: Op): readonly number[] => body.ir.attrs(op).ints("position")!;

export const COMPOSITE_WRITERS: Writers = {
  "arith.select": (body, op) => (llvm.isAggregate(body.ir.resultType(op)) ? selectAggregate : select)(body, op),
  "llvm.extractvalue": (body, op) =>
    body.defineList(op, Opcode.CompositeExtract, [body.operand(op, 0), ...positionOf(body, op)]),
  "llvm.insertvalue": (body, op) =>
    body.defineList(op, Opcode.CompositeInsert, [body.operand(op, 1), body.operand(op, 0), ...positionOf(body, op)]),
  "llvm.bitcast": bitcast,

  "vector.bitcast": bitcast,
  "vector.from_elements": (body, op) => body.defineList(op, Opcode.CompositeConstruct, body.operands(op)),
  "vector.to_elements": (body, op) => body.unpack(op, body.operand(op, 0)),
  "vector.broadcast"(body, op) {
    const type = body.ir.resultType(op) as VectorType;
    const source = body.operand(op, 0);
    if (body.ir.operandType(op, 0) === type) body.bind(body.ir.result(op), source);
    else body.defineList(op, Opcode.CompositeConstruct, new Array(type.length).fill(source));
  },
  // A poison lane is -1 in both.
  "vector.shuffle": (body, op) =>
    body.defineList(op, Opcode.VectorShuffle, [...body.operands(op), ...body.ir.attrs(op).ints("mask")!]),
  "vector.extract"(body, op) {
    const { literal, id } = laneOf(body, op);
    body.define(op, id ? Opcode.VectorExtractDynamic : Opcode.CompositeExtract, body.operand(op, 0), literal ?? id);
  },
  "vector.insert"(body, op) {
    const [{ literal, id }, lane, whole] = [laneOf(body, op), body.operand(op, 0), body.operand(op, 1)];
    if (id) body.define(op, Opcode.VectorInsertDynamic, whole, lane, id);
    else body.define(op, Opcode.CompositeInsert, lane, whole, literal);
  },
  // These only give the positions above, which look through them.
  "arith.index_cast"() {},
  "arith.index_castui"() {},
};
