// Identities of integer ops whose answer is an existing value or a constant. The builder applies them as it goes.
import { splatAttr } from "../../ir/dense.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { Fold } from "../../ir/op-def.ts";
import { widthOf } from "../../ir/types.ts";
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

/** A commutative op, by what leaves the other operand alone and what swallows it. */
function commutative(neutral: Simple, absorbing: Simple | undefined, more?: Fold): Fold {
  return (ir, operands, type, attrs) => {
    for (let side = 1; side >= 0; side--) {
      if (!ir.constant(operands[side])) continue;
      if (isConstant(ir, operands[side], neutral)) return operands[1 - side];
      if (absorbing !== undefined && isConstant(ir, operands[side], absorbing)) return operands[side];
    }
    return more?.(ir, operands, type, attrs);
  };
}

/** `a` where `value` is `a op b`, or with `commutes` also `b op a`. */
function undone(ir: Ir, value: Value, meaning: Meaning, b: Value, commutes: boolean): Value | undefined {
  const inner = computedBy(ir, value, meaning);
  if (!inner) return undefined;
  if (ir.operand(inner, 1) === b) return ir.operand(inner, 0);
  return commutes && ir.operand(inner, 0) === b ? ir.operand(inner, 1) : undefined;
}

// x op x  =>  x
export const sameOperands: Fold = (_, operands) => (operands[0] === operands[1] ? operands[0] : undefined);

// (x - y) + y  =>  x
export const add = commutative(
  0,
  undefined,
  (ir, [a, b]) => undone(ir, a, int.sub, b, false) ?? undone(ir, b, int.sub, a, false),
);
export const mul = commutative(1, 0);
export const and = commutative(-1, 0, sameOperands);
export const or = commutative(0, -1, sameOperands);
export const minU = and;
export const maxU = or;

// x ^ x  =>  0,  (x ^ y) ^ y  =>  x
export const xor = commutative(0, undefined, (ir, [a, b], type) =>
  a === b ? splatAttr(type, 0) : (undone(ir, a, int.xor, b, true) ?? undone(ir, b, int.xor, a, true)),
);

// x - 0  =>  x,  x - x  =>  0,  (x + y) - y  =>  x
export const sub: Fold = (ir, [a, b], type) =>
  isConstant(ir, b, 0) ? a : a === b ? splatAttr(type, 0) : undone(ir, a, int.add, b, true);

export const divide: Fold = (ir, [a, b]) => (isConstant(ir, b, 1) ? a : undefined);
export const remainder: Fold = (ir, [, b], type) => (isConstant(ir, b, 1) ? splatAttr(type, 0) : undefined);
export const shift: Fold = (ir, [a, b]) => (isConstant(ir, b, 0) || isConstant(ir, a, 0) ? a : undefined);

// x == x, x < 0 unsigned, and their like
export const compare: Fold = (ir, [a, b], type, attrs) => {
  const predicate = attrs.keyword("predicate")!;
  if (a === b) return splatAttr(type, /eq|[lg]e/.test(predicate) ? 1 : 0);
  if (!predicate.startsWith("u")) return undefined;
  const [never, always] =
    isConstant(ir, b, 0) || isConstant(ir, a, -1)
      ? ["ult", "uge"]
      : isConstant(ir, a, 0) || isConstant(ir, b, -1)
        ? ["ugt", "ule"]
        : [];
  return predicate === never || predicate === always ? splatAttr(type, predicate === always ? 1 : 0) : undefined;
};

export const select: Fold = (ir, [condition, a, b], type) => {
  const known = ir.constantBits(condition);
  if (known !== undefined || a === b) return known ? a : b;
  return ir.type(condition) === type && isConstant(ir, a, 1) && isConstant(ir, b, 0) ? condition : undefined;
};

function roundTrip(meaning: Meaning, other = meaning): Fold {
  return (ir, [value], type) => {
    if (ir.type(value) === type) return value;
    const inner = computedBy(ir, value, meaning) ?? computedBy(ir, value, other);
    return inner && ir.operandType(inner, 0) === type ? ir.operand(inner, 0) : undefined;
  };
}

export const truncate = roundTrip(int.zeroExtend, int.signExtend);
export const bitcast = roundTrip(int.bitcast);
