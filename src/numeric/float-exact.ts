// IEEE 754's operations on exact values, before rounding.
import { type Exact, finite, fromInteger, infinity, NAN, quantize, type Rounding } from "./float.ts";
import { bitLength } from "./meaning.ts";

/** Quotients and roots get this many bits, which is more than any format rounds to, and a last bit for "inexact". */
const PRECISION = 120;

export const isZero = (x: Exact): boolean => x.kind === "finite" && !x.significand;
const eitherIsNan = (x: Exact, y: Exact): boolean => x.kind === "nan" || y.kind === "nan";

/** In units of 2^exponent, which must divide it. */
export function toInteger(x: Exact, exponent = 0): bigint {
  return (x.negative ? -x.significand : x.significand) << BigInt(x.exponent - exponent);
}

export const negate = (x: Exact): Exact => ({ ...x, negative: !x.negative });

export function add(x: Exact, y: Exact): Exact {
  if (eitherIsNan(x, y)) return NAN;
  if (x.kind === "infinite") return y.kind === "infinite" && x.negative !== y.negative ? NAN : x;
  if (y.kind === "infinite") return y;
  const exponent = Math.min(x.exponent, y.exponent);
  const sum = toInteger(x, exponent) + toInteger(y, exponent);
  return sum ? fromInteger(sum, exponent) : finite(x.negative && y.negative, 0n);
}

export const subtract = (x: Exact, y: Exact): Exact => add(x, negate(y));

export function multiply(x: Exact, y: Exact): Exact {
  const negative = x.negative !== y.negative;
  if (eitherIsNan(x, y)) return NAN;
  if (x.kind === "infinite" || y.kind === "infinite") return isZero(x) || isZero(y) ? NAN : infinity(negative);
  return finite(negative, x.significand * y.significand, x.exponent + y.exponent);
}

export const multiplyAdd = (x: Exact, y: Exact, z: Exact): Exact => add(multiply(x, y), z);

export function divide(x: Exact, y: Exact): Exact {
  const negative = x.negative !== y.negative;
  if (eitherIsNan(x, y)) return NAN;
  if (y.kind === "infinite") return x.kind === "infinite" ? NAN : finite(negative, 0n);
  if (x.kind === "infinite" || isZero(y)) return isZero(x) ? NAN : infinity(negative);
  const extra = PRECISION + bitLength(y.significand);
  const dividend = x.significand << BigInt(extra);
  const quotient = (dividend / y.significand) | (dividend % y.significand ? 1n : 0n);
  return finite(negative, quotient, x.exponent - y.exponent - extra);
}

/** C's fmod. */
export function remainder(x: Exact, y: Exact): Exact {
  if (x.kind !== "finite" || y.kind === "nan" || isZero(y)) return NAN;
  if (y.kind === "infinite") return x;
  const exponent = Math.min(x.exponent, y.exponent);
  return { ...fromInteger(toInteger(x, exponent) % toInteger(y, exponent), exponent), negative: x.negative };
}

/** The square root, rounded down. */
export function integerRoot(square: bigint): bigint {
  let root = 1n << BigInt((bitLength(square) + 1) >> 1);
  while (root * root > square) root = (root + square / root) >> 1n;
  return root;
}

export function squareRoot(x: Exact): Exact {
  if (x.kind === "nan" || (x.negative && !isZero(x))) return NAN;
  if (x.kind === "infinite" || isZero(x)) return x;
  const extra = 2 * PRECISION + (x.exponent & 1);
  const square = x.significand << BigInt(extra);
  const root = integerRoot(square);
  return finite(false, root | (root * root === square ? 0n : 1n), (x.exponent - extra) / 2);
}

export function toIntegral(x: Exact, rounding: Rounding): Exact {
  if (x.kind === "nan") return NAN;
  return x.kind === "finite" && x.exponent < 0 ? finite(x.negative, quantize(x, 0, rounding)) : x;
}

/** Negative, zero or positive as x is below, at or above y, and NaN if they are unordered. */
export function order(x: Exact, y: Exact): number {
  if (eitherIsNan(x, y)) return Number.NaN;
  const difference = subtract(x, y);
  return difference.kind === "nan" || isZero(difference) ? 0 : difference.negative ? -1 : 1;
}
