// The form in which software floats are computed: a sign, an exponent and a significand, each in its own integer.
import * as arith from "../../../dialects/arith/index.ts";
import type { Build } from "../../../dialects/build.ts";
import * as math from "../../../dialects/math/index.ts";
import type { Value } from "../../../ir/handles.ts";
import { i32, type Type, widthOf } from "../../../ir/types.ts";

/**
 * ±significand × 2^(exponent - point), where the point lies two bits below the significand's width:
 *
 *     0 1 . f f f f … g g s      f: fraction,  g: guard bits,  s: sticky, set if any lower bit was
 *
 * A normalized significand has that leading 1, unless it is zero. The bit above it takes carries.
 */
export interface Unpacked {
  readonly sign: Value;
  /** An i32, with no bias. */
  readonly exponent: Value;
  readonly significand: Value;
  /** Where this holds, nothing else counts. */
  readonly isNan: Value;
  /** Where this holds, only the sign counts. */
  readonly isInfinite: Value;
}

export const sizeOf = (b: Build, value: Value): number => widthOf(b.ir.type(value));
export const pointOf = (b: Build, significand: Value): number => sizeOf(b, significand) - 2;
export const isZero = (b: Build, x: Unpacked): Value => b.compare("eq", x.significand, 0n);

/** A shift's amount, for a value of any width. */
export function amount(b: Build, value: Value, count: Value): Value {
  return b.resize(count, b.ir.type(value));
}

export const shiftLeft = (b: Build, value: Value, bits: number): Value => b.shl(value, BigInt(bits));
export const shiftRight = (b: Build, value: Value, bits: number): Value => b.shrU(value, BigInt(bits));

/** The `count` highest bits, as an i32. */
export function topBits(b: Build, value: Value, count: number): Value {
  return b.resize(shiftRight(b, value, sizeOf(b, value) - count), i32);
}

export function withSticky(b: Build, significand: Value, isInexact: Value): Value {
  return b.or(significand, b.resize(isInexact, b.ir.type(significand)));
}

/** By an i32 of any size. */
export function shiftRightSticky(b: Build, significand: Value, count: Value): Value {
  const bounded = amount(b, significand, b.binary(arith.minui, count, BigInt(sizeOf(b, significand) - 1)));
  const kept = b.shrU(significand, bounded);
  return withSticky(b, kept, b.compare("ne", b.shl(kept, bounded), significand));
}

/** The same value with a significand of another width. */
export function resized(b: Build, x: Unpacked, type: Type): Unpacked {
  const growth = widthOf(type) - sizeOf(b, x.significand);
  if (growth >= 0) return { ...x, significand: shiftLeft(b, b.resize(x.significand, type), growth) };
  const isInexact = b.compare("ne", b.and(x.significand, (1n << BigInt(-growth)) - 1n), 0n);
  return { ...x, significand: withSticky(b, b.resize(shiftRight(b, x.significand, -growth), type), isInexact) };
}

export function normalized(b: Build, x: Unpacked): Unpacked {
  const count = b.sub(b.resize(b.value(math.ctlz, [x.significand]), i32), 1n);
  const significand = b.shl(x.significand, amount(b, x.significand, count));
  return { ...x, significand, exponent: b.sub(x.exponent, count) };
}

/** Normalizes a significand that is at most one bit short. */
export function normalizedByOne(b: Build, x: Unpacked): Unpacked {
  const isShort = b.compare("eq", b.and(x.significand, 1n << BigInt(pointOf(b, x.significand))), 0n);
  const significand = b.select(isShort, shiftLeft(b, x.significand, 1), x.significand);
  return { ...x, significand, exponent: b.sub(x.exponent, b.resize(isShort, i32)) };
}

/** Changes the exponent and significand behind a branch, so that ordinary numbers skip the work. */
export function rarely(b: Build, condition: Value, x: Unpacked, change: () => Unpacked): Unpacked {
  const changing = ({ exponent, significand }: Unpacked): Value[] => [exponent, significand];
  const [exponent, significand] = b.if(
    condition,
    b.ir.types(changing(x)),
    () => changing(change()),
    () => changing(x),
  );
  return { ...x, exponent, significand };
}

export const anyOf = (b: Build, ...conditions: Value[]): Value => conditions.reduce((all, each) => b.or(all, each));

export function negatedIf(b: Build, condition: Value, value: Value): Value {
  return b.select(condition, b.sub(b.int(b.ir.type(value), 0), value), value);
}
