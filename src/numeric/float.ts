// Between the bits of any float format and exact values, with the one rounding that every operation ends in.
import {
  F32,
  F64,
  type FloatFormat,
  fractionMask,
  largestMagnitude,
  magnitudeMask,
  minExponent,
  signMask,
} from "./float-format.ts";
import { type Bits, bitLength, toBits } from "./meaning.ts";

export const ROUNDINGS = ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"] as const;
export type Rounding = (typeof ROUNDINGS)[number];

/** ±significand × 2^exponent. A NaN's payload is held the same way, as a fraction below 1. */
export interface Exact {
  readonly kind: "finite" | "infinite" | "nan";
  readonly negative: boolean;
  readonly significand: bigint;
  readonly exponent: number;
}

export function finite(negative: boolean, significand: bigint, exponent = 0): Exact {
  return { kind: "finite", negative, significand, exponent };
}

export const infinity = (negative: boolean): Exact => ({ kind: "infinite", negative, significand: 0n, exponent: 0 });
export const NAN: Exact = { kind: "nan", negative: false, significand: 0n, exponent: 0 };

export const fromInteger = (value: bigint, exponent = 0): Exact =>
  finite(value < 0n, value < 0n ? -value : value, exponent);

export function decode(format: FloatFormat, bits: Bits): Exact {
  const { fractionBits, specials } = format;
  const whole = BigInt(bits);
  const negative = (whole & signMask(format)) !== 0n;
  const fraction = whole & fractionMask(format);
  const field = BigInt.asUintN(format.exponentBits, whole >> BigInt(fractionBits + Number(format.explicitLeadingBit)));
  const magnitude = (field << BigInt(fractionBits)) | fraction;
  if (specials === "negative-zero" && negative && !magnitude) return NAN;
  if (magnitude > largestMagnitude(format)) {
    if (specials !== "ieee") return { ...NAN, negative };
    return fraction ? { kind: "nan", negative, significand: fraction, exponent: -fractionBits } : infinity(negative);
  }
  if (!field && format.hasZero) return finite(negative, fraction, minExponent(format) - fractionBits);
  return finite(negative, fraction | (1n << BigInt(fractionBits)), Number(field) - format.bias - fractionBits);
}

function pack(format: FloatFormat, negative: boolean, magnitude: bigint): Bits {
  const sign = negative ? signMask(format) : 0n;
  if (!format.explicitLeadingBit) return toBits(sign | magnitude, format.width);
  const field = magnitude >> BigInt(format.fractionBits);
  return sign | ((2n * field + (field ? 1n : 0n)) << BigInt(format.fractionBits)) | (magnitude & fractionMask(format));
}

/** A format with no infinity takes NaN for it, and one with neither takes its largest number. */
function encodeSpecial(format: FloatFormat, value: Exact): Bits {
  if (format.specials === "negative-zero") return pack(format, true, 0n);
  if (format.specials !== "ieee") return pack(format, value.negative, magnitudeMask(format));
  const quiet = 1n << BigInt(format.fractionBits - 1);
  const fraction =
    value.kind === "nan" ? quiet | (value.significand << BigInt(value.exponent + format.fractionBits)) : 0n;
  return pack(format, value.negative, largestMagnitude(format) + 1n + fraction);
}

const roundsInward = (rounding: Rounding, negative: boolean): boolean =>
  rounding === "toward_zero" || rounding === (negative ? "upward" : "downward");

/** The size of a finite value in units of 2^exponent, rounded to a whole number. */
export function quantize(value: Exact, exponent: number, rounding: Rounding): bigint {
  const dropped = BigInt(exponent - value.exponent);
  const kept = value.significand >> dropped;
  if (dropped <= 0n || roundsInward(rounding, value.negative)) return kept;
  const rest = value.significand - (kept << dropped);
  if (rounding === "upward" || rounding === "downward") return rest ? kept + 1n : kept;
  const half = 1n << (dropped - 1n);
  return rest > half || (rest === half && (rounding === "to_nearest_away" || kept & 1n)) ? kept + 1n : kept;
}

export function encode(format: FloatFormat, value: Exact, rounding: Rounding = "to_nearest_even"): Bits {
  const { negative, significand } = value;
  if (value.kind !== "finite") return encodeSpecial(format, value);
  if (negative && significand && !format.signed) return encodeSpecial(format, NAN);
  const exponent = Math.max(significand ? value.exponent + bitLength(significand) - 1 : -Infinity, minExponent(format));
  // The leading one of the significand adds 1 to the exponent field, and so does a carry out of it.
  const field = BigInt(exponent + format.bias - 1) << BigInt(format.fractionBits);
  const magnitude = field + quantize(value, exponent - format.fractionBits, rounding);
  if (magnitude <= 0n) return pack(format, negative && format.specials !== "negative-zero", 0n);
  if (magnitude <= largestMagnitude(format)) return pack(format, negative, magnitude);
  return roundsInward(rounding, negative)
    ? pack(format, negative, largestMagnitude(format))
    : encodeSpecial(format, infinity(negative));
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);
const double = new Float64Array(1);
const doubleBits = new BigUint64Array(double.buffer);

export function f32FromNumber(value: number): number {
  single[0] = value;
  return Number.isNaN(value) ? 0x7fc00000 : singleBits[0];
}

export function f32ToNumber(bits: Bits): number {
  singleBits[0] = bits as number;
  return single[0];
}

export function f64FromNumber(value: number): bigint {
  double[0] = value;
  return Number.isNaN(value) ? 0x7ff8000000000000n : doubleBits[0];
}

export function f64ToNumber(bits: Bits): number {
  doubleBits[0] = bits as bigint;
  return double[0];
}

/** Rounds once, to nearest even. */
export function fromNumber(format: FloatFormat, value: number): Bits {
  if (format === F32) return f32FromNumber(value);
  return format === F64 ? f64FromNumber(value) : encode(format, decode(F64, f64FromNumber(value)));
}

/** Exact for every format but f80 and f128. */
export function toNumber(format: FloatFormat, bits: Bits): number {
  if (format === F32) return f32ToNumber(bits);
  return f64ToNumber(format === F64 ? BigInt(bits) : encode(F64, decode(format, bits)));
}
