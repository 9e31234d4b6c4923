// Sums and products of software floats.
import type { Build } from "../../../dialects/build.ts";
import type { Value } from "../../../ir/handles.ts";
import { i32, intType } from "../../../ir/types.ts";
import type { Encoding } from "./encoding.ts";
import {
  anyOf,
  isZero,
  negatedIf,
  normalized,
  normalizedByOne,
  resized,
  shiftLeft,
  shiftRight,
  shiftRightSticky,
  type Unpacked,
} from "./unpacked.ts";

/** Below any number's exponent, and any product's. */
const ZERO_EXPONENT = -(2 ** 20);

/**
 * Only the operand with the smaller exponent loses bits. It loses none unless the exponents differ by two or more,
 * and then at most one bit cancels, so its sticky bit stays among the guard bits.
 */
function sum(b: Build, x: Unpacked, y: Unpacked): Unpacked {
  const xLeads = b.compare("sge", x.exponent, y.exponent);
  const exponent = b.add(b.select(xLeads, x.exponent, y.exponent), 1n);
  const distance = b.sub(exponent, b.select(xLeads, y.exponent, x.exponent));
  const leading = shiftRight(b, b.select(xLeads, x.significand, y.significand), 1);
  const trailing = shiftRightSticky(b, b.select(xLeads, y.significand, x.significand), distance);
  const signsDiffer = b.xor(x.sign, y.sign);
  const total = b.add(leading, negatedIf(b, signsDiffer, trailing));
  const flips = b.compare("slt", total, 0n);

  const finiteSign = b.xor(b.select(xLeads, x.sign, y.sign), flips);
  const sign = b.select(b.compare("eq", total, 0n), b.and(x.sign, y.sign), finiteSign);
  return normalized(b, {
    sign: b.select(x.isInfinite, x.sign, b.select(y.isInfinite, y.sign, sign)),
    exponent,
    significand: negatedIf(b, flips, total),
    isNan: anyOf(b, x.isNan, y.isNan, b.and(signsDiffer, b.and(x.isInfinite, y.isInfinite))),
    isInfinite: b.or(x.isInfinite, y.isInfinite),
  });
}

/** Exact, in a significand of twice the width where one word is too short. It may be one bit short of normalized. */
function product({ b, word, precision }: Encoding, x: Unpacked, y: Unpacked): Unpacked {
  const half = word.width / 2;
  const double = intType(2 * word.width);
  const significand =
    precision + 2 < half
      ? b.mul(shiftRight(b, x.significand, half - 1), shiftRight(b, y.significand, half))
      : b.mul(b.resize(shiftLeft(b, x.significand, 1), double), b.resize(y.significand, double));
  const isInfinite = b.or(x.isInfinite, y.isInfinite);
  return {
    sign: b.xor(x.sign, y.sign),
    exponent: b.add(b.add(x.exponent, y.exponent), 1n),
    significand,
    isNan: anyOf(b, x.isNan, y.isNan, b.and(isInfinite, b.or(isZero(b, x), isZero(b, y)))),
    isInfinite,
  };
}

export function add(e: Encoding, x: Value, y: Value): Value {
  return e.pack(sum(e.b, e.split(x), e.split(y)));
}

export function subtract(e: Encoding, x: Value, y: Value): Value {
  const minuend = e.split(x);
  const subtrahend = e.split(y);
  return e.pack(sum(e.b, minuend, { ...subtrahend, sign: e.b.not(subtrahend.sign) }));
}

export function multiply(e: Encoding, x: Value, y: Value): Value {
  return e.pack(normalizedByOne(e.b, resized(e.b, product(e, e.unpack(x), e.unpack(y)), e.word)));
}

export function multiplyAdd(e: Encoding, x: Value, y: Value, z: Value): Value {
  const { b } = e;
  const exact = product(e, e.unpack(x), e.unpack(y));
  // A zero product must not lead the sum. The addend may, even unnormalized: its last place is then the result's.
  const exponent = b.select(isZero(b, exact), b.int(i32, ZERO_EXPONENT), exact.exponent);
  return e.pack(sum(b, { ...exact, exponent }, resized(b, e.split(z), b.ir.type(exact.significand))));
}
