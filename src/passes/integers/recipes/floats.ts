// Conversions between integers and the bits of IEEE-style floats. They use no float op, so they round once on any device.

import type { FloatFormat } from "../../../numeric/float-format.ts";
import { bitLength } from "../../../numeric/meaning.ts";
import { add, compareLimbs, increment, negateBy, subtract } from "./add.ts";
import { leadingZeros } from "./bits.ts";
import {
  bitAt,
  clean,
  constant,
  isNonZero,
  limbCount,
  or,
  resize,
  select,
  significant,
  testBit,
  top,
  unsigned,
  zeros,
} from "./limbs.ts";
import { shiftLeft, shiftLeftBy, shiftRight, shiftRightBy } from "./shift.ts";
import type { Limbs, Words } from "./words.ts";

/** `value`, moved to bit `position` of `count` limbs. */
const placed = (w: Words, value: Limbs, position: number, count: number): Limbs =>
  shiftLeftBy(w, resize(w, value, count), position);

/** The exponent and fraction fields for a whole unsigned integer, rounded to nearest even, in `count` limbs. */
function roundedFields(w: Words, value: Limbs, { fractionBits, bias }: FloatFormat, count: number): Limbs {
  const a = resize(w, value, Math.max(value.length, limbCount(w, fractionBits + 3)));
  const highest = a.length * w.size - 1;
  const shift = leadingZeros(w, a);
  const normal = shiftLeft(w, a, shift);
  const dropped = highest - fractionBits;
  const isOffTie = isNonZero(w, [...unsigned(w, normal, dropped - 1), bitAt(w, normal, dropped)]);
  const roundsUp = w.and(testBit(w, normal, dropped - 1), isOffTie);
  // The significand's leading one adds one to the exponent, and so does a carry out of the rounding.
  const exponent = subtract(w, constant(w, bias + highest - 1, count), resize(w, shift, count));
  const truncated = add(w, shiftLeftBy(w, exponent, fractionBits), shiftRightBy(w, normal, dropped, false, count));
  const finite = select(w, isNonZero(w, a), increment(w, truncated, roundsUp), zeros(w, count));
  if (highest <= bias) return finite;
  const infinity = constant(w, BigInt(2 * bias + 1) << BigInt(fractionBits), count);
  return select(w, compareLimbs(w, "ult", shift, constant(w, highest - bias, shift.length)), infinity, finite);
}

/** Stores the leading one between the fields, as x87 does. */
function withLeadingBit(w: Words, fields: Limbs, { fractionBits }: FloatFormat): Limbs {
  const count = fields.length;
  const exponent = shiftRightBy(w, fields, fractionBits);
  const upper = or(w, shiftLeftBy(w, exponent, 1), resize(w, [w.fromFlag(isNonZero(w, exponent))], count));
  return or(w, shiftLeftBy(w, upper, fractionBits), resize(w, unsigned(w, fields, fractionBits), count));
}

export function toFloatBits(w: Words, a: Limbs, width: number, isSigned: boolean, format: FloatFormat): Limbs {
  const value = clean(w, a, width, isSigned);
  const count = limbCount(w, format.width);
  const sign = isSigned ? w.signFill(top(value)) : w.word(0);
  const fields = roundedFields(w, significant(w, negateBy(w, value, sign)), format, count);
  const stored = format.explicitLeadingBit ? withLeadingBit(w, fields, format) : fields;
  return or(w, stored, placed(w, [sign], format.width - 1, count));
}

/** Rounds toward zero. A value that the result cannot hold may give anything. */
export function fromFloatBits(w: Words, bits: Limbs, format: FloatFormat, width: number, isSigned: boolean): Limbs {
  const { fractionBits, exponentBits, bias } = format;
  // Two limbs at least: a shift of several gives some value for any amount, where that of one word gives poison.
  const count = Math.max(2, limbCount(w, Math.max(width, fractionBits + 1)));
  const highest = count * w.size - 1;
  const fraction = placed(w, bits, highest - fractionBits, count);
  const significand = or(w, fraction, constant(w, 1n << BigInt(highest), count));
  const amountCount = limbCount(w, bitLength(2 * bias + highest + 1));
  const field = shiftRightBy(w, bits, format.width - 1 - exponentBits, false, limbCount(w, exponentBits));
  const exponent = resize(w, unsigned(w, field, exponentBits), amountCount);
  const whole = shiftRight(w, significand, subtract(w, constant(w, bias + highest, amountCount), exponent));
  const isFraction = compareLimbs(w, "ult", exponent, constant(w, bias, amountCount));
  const size = resize(w, select(w, isFraction, zeros(w, count), whole), limbCount(w, width));
  return isSigned ? negateBy(w, size, w.sub(w.word(0), bitAt(w, bits, format.width - 1))) : size;
}
