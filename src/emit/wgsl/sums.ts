// Float sums. WGSL lets a driver regroup them, which turns `(s + y) - s` into `y` and so undoes compensated arithmetic.
import * as arith from "../../dialects/arith/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { f32 } from "../../ir/types.ts";

function withoutSign(ir: Ir, value: Value): Value {
  const negation = ir.definedBy(value, arith.negf);
  return negation ? ir.operand(negation, 0) : value;
}

const sumAt = (ir: Ir, value: Value): Op | undefined =>
  ir.definedBy(value, arith.addf) ?? ir.definedBy(value, arith.subf);

const termsOf = (ir: Ir, sum: Op | undefined): Value[] =>
  sum ? ir.operands(sum).map((term) => withoutSign(ir, term)) : [];

/** Whether this operand of a sum or comparison is a sum with a term that a driver could cancel against the other. */
export function mayCancel(ir: Ir, op: Op, position: number): boolean {
  const own = sumAt(ir, withoutSign(ir, ir.operand(op, position)));
  if (!own || ir.operandType(op, 0) !== f32 || ir.attrs(op).flag("fastmath", "reassoc")) return false;
  const other = withoutSign(ir, ir.operand(op, 1 - position));
  const rivals = [other, ...termsOf(ir, sumAt(ir, other))];
  const meetsConstant = ir.def(op) !== arith.cmpf && ir.constant(other) !== undefined;
  return termsOf(ir, own).some((term) => rivals.includes(term) || (meetsConstant && ir.constant(term) !== undefined));
}
