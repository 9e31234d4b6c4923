// Identities of integer ops whose answer is an existing value or a constant. The builder applies them as it goes.
import { splatAttr } from "../../ir/dense.ts";
import type { Dict } from "../../ir/dict.ts";
import { shallow } from "../../ir/fold.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { Fold } from "../../ir/op-def.ts";
import { type Type, widthOf } from "../../ir/types.ts";
import * as int from "../../numeric/integer.ts";
import { type Meaning, toBits } from "../../numeric/meaning.ts";

type Simple = -1 | 0 | 1;

export function isConstant(ir: Ir, value: Value, wanted: Simple): boolean {
  const bits = ir.constantBits(value);
  if (bits === undefined) return false;
  if (wanted < 0) return bits === toBits(wanted, widthOf(ir.type(value)));
  return typeof bits === "number" ? bits === wanted : bits === (wanted ? 1n : 0n);
}

/** The op that defines `value`, if it computes `meaning`, in whichever dialect. */
function computedBy(ir: Ir, value: Value, meaning: Meaning): Op | undefined {
  const op = ir.definingOp(value);
  return op && ir.def(op).meanings?.[ir.position(value)] === meaning ? op : undefined;
}

type BinaryFold = (ir: Ir, a: Value, b: Value, type: Type, attrs: Dict) => ReturnType<Fold>;

/** `through` is the meaning of the operands that it looks into. */
function binary(fold: BinaryFold, ...through: Meaning[]): Fold {
  return shallow((ir, operands, type, attrs) => fold(ir, operands[0], operands[1], type, attrs), ...through);
}

/** A commutative op, by what leaves the other operand alone and what swallows it. */
function commutative(neutral: Simple, absorbing: Simple | undefined, more?: BinaryFold, ...through: Meaning[]): Fold {
  const by = (ir: Ir, constant: Value, other: Value): Value | undefined => {
    if (!ir.constant(constant)) return undefined;
    if (isConstant(ir, constant, neutral)) return other;
    return absorbing !== undefined && isConstant(ir, constant, absorbing) ? constant : undefined;
  };
  return binary((ir, a, b, type, attrs) => by(ir, b, a) ?? by(ir, a, b) ?? more?.(ir, a, b, type, attrs), ...through);
}

/** `a` where `value` is `a op b`, or with `commutes` also `b op a`. */
function undone(ir: Ir, value: Value, meaning: Meaning, b: Value, commutes: boolean): Value | undefined {
  const inner = computedBy(ir, value, meaning);
  if (!inner) return undefined;
  if (ir.operand(inner, 1) === b) return ir.operand(inner, 0);
  return commutes && ir.operand(inner, 0) === b ? ir.operand(inner, 1) : undefined;
}

// x op x  =>  x
const same: BinaryFold = (_, a, b) => (a === b ? a : undefined);
export const sameOperands = binary(same);

// (x - y) + y  =>  x
export const add = commutative(
  0,
  undefined,
  (ir, a, b) => undone(ir, a, int.sub, b, false) ?? undone(ir, b, int.sub, a, false),
  int.sub,
);
export const mul = commutative(1, 0);
export const and = commutative(-1, 0, same);
export const or = commutative(0, -1, same);
export const minU = and;
export const maxU = or;

// x ^ x  =>  0,  (x ^ y) ^ y  =>  x
export const xor = commutative(
  0,
  undefined,
  (ir, a, b, type) =>
    a === b ? splatAttr(type, 0) : (undone(ir, a, int.xor, b, true) ?? undone(ir, b, int.xor, a, true)),
  int.xor,
);

// x - 0  =>  x,  x - x  =>  0,  (x + y) - y  =>  x
export const sub = binary(
  (ir, a, b, type) => (isConstant(ir, b, 0) ? a : a === b ? splatAttr(type, 0) : undone(ir, a, int.add, b, true)),
  int.add,
);

export const divide = binary((ir, a, b) => (isConstant(ir, b, 1) ? a : undefined));
export const remainder = binary((ir, _, b, type) => (isConstant(ir, b, 1) ? splatAttr(type, 0) : undefined));
export const shift = binary((ir, a, b) => (isConstant(ir, b, 0) || isConstant(ir, a, 0) ? a : undefined));

// x == x, x < 0 unsigned, and their like
export const compare = binary((ir, a, b, type, attrs) => {
  if (a === b) return splatAttr(type, /eq|[lg]e/.test(attrs.keyword("predicate")!) ? 1 : 0);
  const isNeverBelow = isConstant(ir, b, 0) || isConstant(ir, a, -1);
  if (!isNeverBelow && !isConstant(ir, a, 0) && !isConstant(ir, b, -1)) return undefined;
  const answer = (isNeverBelow ? ["ult", "uge"] : ["ugt", "ule"]).indexOf(attrs.keyword("predicate")!);
  return answer < 0 ? undefined : splatAttr(type, answer);
});

export const select = shallow((ir, operands, type) => {
  const a = operands[1];
  const b = operands[2];
  const known = ir.constantBits(operands[0]);
  if (known !== undefined || a === b) return known ? a : b;
  return isConstant(ir, a, 1) && isConstant(ir, b, 0) && ir.type(operands[0]) === type ? operands[0] : undefined;
});

function roundTrip(meaning: Meaning, other = meaning): Fold {
  return (ir, operands, type) => {
    const value = operands[0];
    if (ir.type(value) === type) return value;
    const inner = computedBy(ir, value, meaning) ?? computedBy(ir, value, other);
    return inner && ir.operandType(inner, 0) === type ? ir.operand(inner, 0) : undefined;
  };
}

export const truncate = roundTrip(int.zeroExtend, int.signExtend);
export const bitcast = roundTrip(int.bitcast);
