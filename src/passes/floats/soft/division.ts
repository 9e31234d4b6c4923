// Quotients, remainders and square roots of software floats, twelve bits at a time.
//
// Each digit comes from a 16-bit reciprocal and the top 16 bits of the residue, so it takes one 32-bit product. Digits
// are never too large and fall short by less than 2, which the next digit makes up, so only the last needs correcting.
import * as arith from "../../../dialects/arith/index.ts";
import type { Build } from "../../../dialects/build.ts";
import * as math from "../../../dialects/math/index.ts";
import { floatAttr } from "../../../ir/attributes.ts";
import type { Value } from "../../../ir/handles.ts";
import { f32, i32 } from "../../../ir/types.ts";
import { minExponent } from "../../../numeric/float-format.ts";
import type { Encoding } from "./encoding.ts";
import {
  amount,
  anyOf,
  isZero,
  normalized,
  normalizedByOne,
  pointOf,
  shiftLeft,
  shiftRight,
  topBits,
  withSticky,
} from "./unpacked.ts";

/** An estimate is low by less than 3 × 2^-14, which is less than a unit of a digit this long. */
const DIGIT_BITS = 12;

/** Takes `bits` bits, an i32, from the top of the residue times the reciprocal. That product has `point` places. */
function nextDigit(b: Build, residue: Value, reciprocal: Value, point: number, bits: Value): Value {
  const estimate = b.mul(topBits(b, residue, 16), reciprocal);
  return b.resize(b.shrU(estimate, b.sub(b.int(i32, point), bits)), b.ir.type(residue));
}

/** Divides by one significand. A residue is always less than twice that, so wrapping arithmetic finds it exactly. */
class Divisor {
  private readonly reciprocal: Value;

  constructor(
    private readonly b: Build,
    private readonly significand: Value,
  ) {
    this.reciprocal = b.binary(arith.divui, b.int(i32, 2 ** 31), b.add(topBits(b, significand, 17), 1n));
  }

  step(residue: Value, bits: Value): { digit: Value; residue: Value } {
    const { b } = this;
    const digit = nextDigit(b, residue, this.reciprocal, 30, bits);
    return { digit, residue: b.sub(b.shl(residue, amount(b, residue, bits)), b.mul(this.significand, digit)) };
  }
}

/** Takes `cost` from the residue if it goes, which adds a unit to the last digit. */
function corrected(b: Build, residue: Value, cost: Value): { unit: Value; residue: Value } {
  const goes = b.compare("uge", residue, cost);
  return { unit: b.resize(goes, b.ir.type(residue)), residue: b.select(goes, b.sub(residue, cost), residue) };
}

export function divide(e: Encoding, dividend: Value, divisorBits: Value): Value {
  const { b } = e;
  const x = e.unpack(dividend);
  const y = e.unpack(divisorBits);
  const divisor = new Divisor(b, y.significand);
  const places = e.precision + 1;
  let quotient = e.constant(0);
  let residue = x.significand;
  for (let left = places; left > 0; left -= DIGIT_BITS) {
    const bits = Math.min(left, DIGIT_BITS);
    const next = divisor.step(residue, b.int(i32, bits));
    [quotient, residue] = [b.add(shiftLeft(b, quotient, bits), next.digit), next.residue];
  }
  const last = corrected(b, residue, y.significand);
  const aligned = shiftLeft(b, b.add(quotient, last.unit), pointOf(b, quotient) - places);
  const significand = withSticky(b, aligned, b.compare("ne", last.residue, 0n));
  return e.pack(
    normalizedByOne(b, {
      sign: b.xor(x.sign, y.sign),
      exponent: b.sub(x.exponent, y.exponent),
      significand: b.select(y.isInfinite, e.constant(0), significand),
      isNan: anyOf(b, x.isNan, y.isNan, b.and(x.isInfinite, y.isInfinite), b.and(isZero(b, x), isZero(b, y))),
      isInfinite: b.or(x.isInfinite, isZero(b, y)),
    }),
  );
}

/** C's fmod. */
export function remainder(e: Encoding, dividend: Value, divisorBits: Value): Value {
  const { b } = e;
  const x = e.unpack(dividend);
  const y = e.unpack(divisorBits);
  const isNan = anyOf(b, x.isNan, y.isNan, x.isInfinite, isZero(b, y));
  const distance = b.sub(x.exponent, y.exponent);
  const divisor = new Divisor(b, y.significand);
  const [residue] = b.while(
    [x.significand, b.select(isNan, b.int(i32, 0), distance)],
    ([, left]) => b.compare("sgt", left, 0n),
    ([rest, left]) => {
      const bits = b.binary(arith.minui, left, BigInt(DIGIT_BITS));
      return [divisor.step(rest, bits).residue, b.sub(left, bits)];
    },
  );
  const isSmaller = b.or(y.isInfinite, b.compare("slt", distance, 0n));
  const exponent = b.select(isSmaller, x.exponent, y.exponent);
  const significand = b.select(isSmaller, x.significand, corrected(b, residue, y.significand).residue);
  return e.pack(normalized(b, { ...x, exponent, significand, isNan }), { rounding: "toward_zero" });
}

/** 2^16 / √x for 1 ≤ x < 4, a little low. The margin is many times the error that any target's f32 may make. */
function reciprocalRoot(b: Build, square: Value): Value {
  const scaled = b.value(arith.sitofp, [b.binary(arith.maxui, topBits(b, square, 31), 1n << 28n)], f32);
  const numerator = b.constant(floatAttr(f32, 2 ** 30 * (1 - 2 ** -18)), f32);
  return b.value(arith.fptosi, [b.value(arith.divf, [numerator, b.value(math.sqrt, [scaled])])], i32);
}

/** After `known` places the residue is (x - root²) × 2^known. It is below 8, so its point lies three bits down. */
export function squareRoot(e: Encoding, bits: Value): Value {
  const { b, precision } = e;
  const x = e.unpack(bits);
  const point = e.word.width - 3;
  const isOdd = b.compare("ne", b.and(x.exponent, 1n), 0n);
  let root = e.constant(0);
  let residue = b.select(isOdd, x.significand, shiftRight(b, x.significand, 1));
  const reciprocal = reciprocalRoot(b, residue);
  for (let known = 0; known < precision; ) {
    // The first digit is x / √x. A later one is residue / 2√x, which is good to two places fewer than are known.
    const length = Math.min(precision - known, DIGIT_BITS, known ? known - 2 : DIGIT_BITS);
    const digit = nextDigit(b, residue, reciprocal, known ? 30 : 29, b.int(i32, length));
    known += length;
    const better = b.add(root, shiftLeft(b, digit, point - known));
    [root, residue] = [better, b.sub(shiftLeft(b, residue, length), b.mul(b.add(root, better), digit))];
  }
  const last = corrected(b, residue, b.add(shiftLeft(b, root, 1), 1n << BigInt(point - precision)));
  const aligned = shiftLeft(b, b.add(root, shiftLeft(b, last.unit, point - precision)), 1);
  const significand = withSticky(b, aligned, b.compare("ne", last.residue, 0n));
  const isNan = b.or(x.isNan, b.and(x.sign, b.not(isZero(b, x))));
  const leastExponent = (minExponent(e.format) - precision) >> 1;
  return e.pack({ ...x, exponent: b.shrS(x.exponent, 1n), significand, isNan }, { leastExponent });
}
