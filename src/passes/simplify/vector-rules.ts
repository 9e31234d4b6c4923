// Identities of vector ops that are no folds.
import * as vector from "../../dialects/vector/index.ts";
import type { Value } from "../../ir/handles.ts";
import type { VectorType } from "../../ir/types.ts";
import { type Rule, rule } from "../../rewrite/rules.ts";

// to_elements(from_elements(a, b))  =>  a, b
const unpackPacked = rule(vector.toElements, (ir, op, b) => {
  const packed = ir.definedBy(ir.operand(op, 0), vector.fromElements);
  if (packed) return ir.operands(packed);
  const constant = ir.constant(ir.operand(op, 0));
  return constant?.kind === "dense" && ir.results(op).map((lane, i) => b.int(ir.type(lane), constant.at(i)));
});

// v[%c]  =>  v[c], for a constant in range
const staticPosition = rule([vector.extract, vector.insert], (ir, op) => {
  const own = ir.def(op).operands.length - 1;
  if (ir.operandCount(op) === own) return false;
  const { shape } = ir.operandType(op, own - 1) as VectorType;
  const dynamic: Value[] = [];
  const position = vector.positionOf(ir, op).map((at, i) => {
    const lane = typeof at === "number" ? at : Number(ir.constantBits(at.dynamic));
    if (typeof at === "number" || lane < shape[i]) return lane;
    dynamic.push(at.dynamic);
    return vector.DYNAMIC_POSITION;
  });
  if (own + dynamic.length === ir.operandCount(op)) return false;
  ir.setOperands(op, [...ir.operands(op).slice(0, own), ...dynamic]);
  ir.setAttr(op, "static_position", vector.positionAttrs(position).get("static_position"));
  return true;
});

export const vectorRules: readonly Rule[] = [unpackPacked, staticPosition];
