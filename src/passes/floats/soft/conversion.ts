// Conversions of software floats: between formats, to and from integers, and to whole numbers. Each rounds once.
import * as arith from "../../../dialects/arith/index.ts";
import * as math from "../../../dialects/math/index.ts";
import type { Value } from "../../../ir/handles.ts";
import { i1, i32, type Type, widthOf } from "../../../ir/types.ts";
import { fromNumber, type Rounding } from "../../../numeric/float.ts";
import { fractionMask, holds, isShortened, minExponent } from "../../../numeric/float-format.ts";
import { type Encoding, wordsFor } from "./encoding.ts";
import { amount, negatedIf, shiftLeft, shiftRight, sizeOf, type Unpacked } from "./unpacked.ts";

/** A NaN keeps its sign and the top of its payload, as far as the formats have them. */
function convertedNan(from: Encoding, to: Encoding, bits: Value): Value {
  const { b } = to;
  if (to.format.specials === "negative-zero") return to.nan;
  const growth = to.precision - from.precision;
  const fraction = b.and(bits, from.format.specials === "ieee" ? fractionMask(from.format) : 0n);
  const payload = shiftLeft(b, b.resize(shiftRight(b, fraction, Math.max(-growth, 0)), to.word), Math.max(growth, 0));
  return to.withSign(from.sign(bits), to.format.specials === "ieee" ? b.or(to.nan, payload) : to.nan);
}

/** Between formats that differ only in the length of the fraction, a carry does all that the exponent needs. */
function shorten(from: Encoding, to: Encoding, bits: Value, rounding: Rounding): Value {
  const { b } = from;
  const dropped = from.precision - to.precision;
  const lastKept = (): Value => b.and(shiftRight(b, bits, dropped), 1n);
  const increment = from.increment(rounding, from.sign(bits), from.constant(2 ** dropped - 1), lastKept);
  const rounded = b.resize(shiftRight(b, b.add(bits, increment), dropped), to.word);
  return b.select(from.isNan(bits), convertedNan(from, to, bits), rounded);
}

export function convert(from: Encoding, to: Encoding, bits: Value, rounding: Rounding): Value {
  const { b } = from;
  if (isShortened(to.format, from.format)) return shiftLeft(b, b.resize(bits, to.word), to.precision - from.precision);
  if (isShortened(from.format, to.format)) return shorten(from, to, bits, rounding);
  const least = minExponent(from.format);
  const subnormalsGrow = least > minExponent(to.format);
  return to.pack(subnormalsGrow ? from.unpack(bits) : from.split(bits), {
    rounding: holds(to.format, from.format) ? "toward_zero" : rounding,
    leastExponent: subnormalsGrow ? least - from.format.fractionBits : least,
    nan: convertedNan(from, to, bits),
  });
}

/** Multiplies or divides by the power of two in a scale's exponent. */
export function scaled(from: Encoding, bits: Value, scaling: Encoding, scale: Value, divides: boolean): Unpacked {
  const { b } = from;
  const x = from.unpack(bits);
  const power = b.sub(scale, BigInt(scaling.format.bias));
  const exponent = divides ? b.sub(x.exponent, power) : b.add(x.exponent, power);
  return { ...x, exponent, isNan: b.or(x.isNan, scaling.isNan(scale)) };
}

export function fromInteger(to: Encoding, integer: Value, signed: boolean): Value {
  const { b } = to;
  const no = b.int(i1, 0);
  const sign = signed ? b.compare("slt", integer, 0n) : no;
  const wide = wordsFor(sizeOf(b, integer));
  const size = b.resize(negatedIf(b, sign, integer), wide);
  const zeros = b.resize(b.value(math.ctlz, [b.or(size, 1n)]), i32);
  const atTop = b.shl(size, amount(b, size, zeros));
  // Freeing the top bit loses the lowest, unless the significand grows first.
  const grown = wordsFor(Math.max(wide.width, to.word.width));
  const full = shiftLeft(b, b.resize(atTop, grown), grown.width - wide.width);
  const significand = b.or(shiftRight(b, full, 1), b.and(full, 1n));
  const exponent = b.sub(b.int(i32, wide.width - 1), zeros);
  return to.pack({ sign, exponent, significand, isNan: no, isInfinite: no }, { leastExponent: 0 });
}

/** Truncates. What does not fit is poison in the source, so any result will do. */
export function toInteger(from: Encoding, bits: Value, type: Type, signed: boolean): Value {
  const { b } = from;
  const { sign, exponent, significand } = from.split(bits);
  const wide = wordsFor(Math.max(widthOf(type), from.word.width));
  const atTop = shiftLeft(b, b.resize(significand, wide), wide.width - from.word.width + 1);
  const count = b.binary(arith.minui, b.sub(b.int(i32, wide.width - 1), exponent), BigInt(wide.width - 1));
  const whole = b.select(b.compare("sge", exponent, 0n), b.resize(b.shrU(atTop, amount(b, atTop, count)), type), 0n);
  return signed ? negatedIf(b, sign, whole) : whole;
}

/** To 0 or 1, for a magnitude below 1. */
function roundFraction(e: Encoding, sign: Value, magnitude: Value, rounding: Rounding): Value {
  const { b, format } = e;
  const one = e.constant(fromNumber(format, 1));
  if (rounding === "to_nearest_even" || rounding === "to_nearest_away") {
    const half = BigInt(fromNumber(format, 0.5));
    return b.select(b.compare(rounding === "to_nearest_even" ? "ugt" : "uge", magnitude, half), one, 0n);
  }
  return e.byDirection(rounding, sign, format.hasZero ? b.select(b.compare("ne", magnitude, 0n), one, 0n) : one, 0n);
}

export function toIntegral(e: Encoding, bits: Value, rounding: Rounding): Value {
  const { b, format } = e;
  const sign = e.sign(bits);
  const magnitude = e.magnitude(bits);
  const exponent = b.sub(e.field(bits), BigInt(format.bias));
  const wholeBits = b.binary(arith.minui, exponent, BigInt(format.fractionBits));
  const dropped = b.shrU(e.constant(fractionMask(format)), amount(b, bits, wholeBits));
  const lastKept = (): Value => {
    const withLeadingOne = b.or(magnitude, fractionMask(format) + 1n);
    return b.resize(b.compare("ne", b.and(withLeadingOne, b.add(dropped, 1n)), 0n), e.word);
  };
  const increment = b.and(e.increment(rounding, sign, dropped, lastKept), dropped);
  const whole = b.binary(arith.minui, b.and(b.add(magnitude, increment), b.not(dropped)), e.overflow);
  const rounded = b.select(b.compare("slt", exponent, 0n), roundFraction(e, sign, magnitude, rounding), whole);
  return b.select(e.isNan(bits), e.nan, e.withSign(sign, b.select(e.isInfinite(bits), magnitude, rounded)));
}
