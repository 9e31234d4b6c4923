// Comparisons, minima and maxima of software floats, and the ops that only read or set a field.
import type { Value } from "../../../ir/handles.ts";
import { i1 } from "../../../ir/types.ts";
import { signMask } from "../../../numeric/float-format.ts";
import { PREDICATES, type Predicate, Relation } from "../../../numeric/float-ops.ts";
import type { Predicate as IntegerPredicate } from "../../../numeric/integer.ts";
import type { Encoding } from "./encoding.ts";
import { anyOf, negatedIf } from "./unpacked.ts";

const { Equal, Greater, Less, Unordered } = Relation;

const ON_INTEGERS: Record<number, IntegerPredicate> = {
  [Equal]: "eq",
  [Greater]: "sgt",
  [Greater | Equal]: "sge",
  [Less]: "slt",
  [Less | Equal]: "sle",
  [Less | Greater]: "ne",
};

export function compare(e: Encoding, predicate: Predicate, x: Value, y: Value): Value {
  const { b } = e;
  const whenOrdered = PREDICATES[predicate] & ~Unordered;
  const rank = (bits: Value): Value => negatedIf(b, e.sign(bits), e.magnitude(bits));
  const holds = ON_INTEGERS[whenOrdered]
    ? b.compare(ON_INTEGERS[whenOrdered], rank(x), rank(y))
    : b.int(i1, whenOrdered ? 1 : 0);
  const isUnordered = b.or(e.isNan(x), e.isNan(y));
  return PREDICATES[predicate] & Unordered ? b.or(isUnordered, holds) : b.and(b.not(isUnordered), holds);
}

/** The lesser or greater of two numbers, with -0 below +0. */
function pick(e: Encoding, predicate: "slt" | "sgt", x: Value, y: Value): Value {
  const { b } = e;
  const rank = (bits: Value): Value => b.select(e.sign(bits), b.not(e.magnitude(bits)), bits);
  return b.select(b.compare(predicate, rank(x), rank(y)), x, y);
}

export function extreme(e: Encoding, predicate: "slt" | "sgt", x: Value, y: Value): Value {
  return e.b.select(e.b.or(e.isNan(x), e.isNan(y)), e.nan, pick(e, predicate, x, y));
}

export function extremeNumber(e: Encoding, predicate: "slt" | "sgt", x: Value, y: Value): Value {
  const { b } = e;
  return b.select(e.isNan(x), b.select(e.isNan(y), e.nan, y), b.select(e.isNan(y), x, pick(e, predicate, x, y)));
}

export function clamp(e: Encoding, x: Value, low: Value, high: Value): Value {
  return extreme(e, "sgt", extreme(e, "slt", x, high), low);
}

/** Where NaN takes the place of -0, neither it nor zero has a sign to change. */
function resigned(e: Encoding, x: Value, changed: Value): Value {
  return e.format.specials === "negative-zero"
    ? e.b.select(e.b.compare("eq", e.magnitude(x), 0n), x, changed)
    : changed;
}

export const negate = (e: Encoding, x: Value): Value => resigned(e, x, e.b.xor(x, signMask(e.format)));
export const absolute = (e: Encoding, x: Value): Value => resigned(e, x, e.magnitude(x));

export function copySign(e: Encoding, x: Value, y: Value): Value {
  return resigned(e, x, e.b.or(e.magnitude(x), e.b.and(y, signMask(e.format))));
}

export function isFiniteNumber(e: Encoding, x: Value): Value {
  return e.b.not(e.b.or(e.isNan(x), e.isInfinite(x)));
}

export function isNormal(e: Encoding, x: Value): Value {
  return e.b.not(anyOf(e.b, e.isNan(x), e.isInfinite(x), e.isTiny(x)));
}
