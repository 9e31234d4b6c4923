// Quotients and remainders.
//
// A constant divisor becomes a multiplication (Granlund and Montgomery, "Division by invariant integers using
// multiplication"; Möller and Granlund, "Improved division by invariant integers"). Any other takes Knuth's Algorithm D.

import * as int from "../../../numeric/integer.ts";
import { bitLength } from "../../../numeric/meaning.ts";
import { add, increment, magnitude, negateBy, subtract } from "./add.ts";
import { leadingZeros } from "./bits.ts";
import { constant, isNonZero, knownValue, or, resize, signed, significant, top, unsigned, zeros } from "./limbs.ts";
import { multiply } from "./multiply.ts";
import { bitsOfAmount, shiftBitsLeft, shiftLeft, shiftLeftBy, shiftRight, shiftRightBy } from "./shift.ts";
import type { Limbs, Word, Words } from "./words.ts";

/** A division of whole unsigned limbs, which computes only the results that are asked for. */
interface Division {
  quotient(): Limbs;
  remainder(): Limbs;
}

const computed = (quotient: Limbs, remainder: Limbs): Division => ({
  quotient: () => quotient,
  remainder: () => remainder,
});

/** Half a word of quotient. The guess from the divisor's upper half is at most 2 too large. */
function halfDigit(w: Words, high: Word, next: Word, divisor: Word): Word {
  const half = w.size / 2;
  const upper = w.shrU(divisor, half);
  const guess = w.binary(int.divU, high, upper);
  const needed = w.mul(guess, w.lowBits(divisor, half));
  const left = w.or(w.shl(w.sub(high, w.mul(guess, upper)), half), next);
  const excess = w.select(w.compare("ugt", w.sub(needed, left), divisor), w.word(2), w.word(1));
  return w.select(w.compare("ugt", needed, left), w.sub(guess, excess), guess);
}

/** Two words over one whose top bit is set, or the largest word if that is less. */
function estimateDigit(w: Words, high: Word, low: Word, divisor: Word): Word {
  const half = w.size / 2;
  const next = w.shrU(low, half);
  const first = halfDigit(w, high, next, divisor);
  const rest = w.sub(w.or(w.shl(high, half), next), w.mul(first, divisor));
  const digit = w.or(w.shl(first, half), halfDigit(w, rest, w.lowBits(low, half), divisor));
  return w.select(w.compare("ult", high, divisor), digit, w.word(-1));
}

/** One digit of `rest / divisor`, then the remainder. `rest` has one limb more, and the divisor's top bit is set. */
function divideStep(w: Words, rest: Limbs, divisor: Limbs): Limbs {
  const estimate = estimateDigit(w, top(rest), rest[rest.length - 2], top(divisor));
  // The estimate is at most 2 too large, and then the top limb of the difference is not zero.
  const state = w.loop(
    [estimate, ...subtract(w, rest, multiply(w, [estimate], divisor, rest.length))],
    (now) => isNonZero(w, [top(now)]),
    ([digit, ...difference]) => [w.sub(digit, w.word(1)), ...add(w, difference, resize(w, divisor, rest.length))],
  );
  return state.slice(0, -1);
}

/** The quotient, then the remainder. It takes one turn, and another for each leading zero limb of the divisor. */
function longDivision(w: Words, a: Limbs, b: Limbs): Limbs {
  const count = a.length;
  const shift = leadingZeros(w, b);
  // The top bit is set already, unless the divisor is zero. Then setting it keeps a device from looping for ever.
  const divisor = or(w, shiftLeft(w, b, shift), constant(w, 1n << BigInt(count * w.size - 1), count));
  const one = constant(w, 1, shift.length);
  const turns = add(w, shiftRightBy(w, shift, Math.log2(w.size)), one);
  const end = 2 * count + 1;
  const state = w.loop(
    [...zeros(w, count), ...shiftBitsLeft(w, resize(w, a, count + 1), bitsOfAmount(w, shift)), ...turns],
    (now) => isNonZero(w, now.slice(end)),
    (now) => {
      const [digit, ...rest] = divideStep(w, now.slice(count, end), divisor);
      return [digit, ...now.slice(0, count - 1), w.word(0), ...rest, ...subtract(w, now.slice(end), one)];
    },
  );
  return [...state.slice(0, count), ...shiftRight(w, state.slice(count + 1, end), shift)];
}

function byWord(w: Words, a: Word, b: Word): Division {
  return { quotient: () => [w.binary(int.divU, a, b)], remainder: () => [w.binary(int.remU, a, b)] };
}

function byVariable(outer: Words, dividend: Limbs, divisor: Limbs): Division {
  const count = dividend.length;
  const results = outer.shared(`udivrem_${count * outer.size}`, [...dividend, ...divisor], (w, args) => {
    const a = args.slice(0, count);
    const b = args.slice(count);
    const small = byWord(w, a[0], b[0]);
    return w.branch(
      isNonZero(w, [...a.slice(1), ...b.slice(1)]),
      args.length,
      () => longDivision(w, a, b),
      () => [...resize(w, small.quotient(), count), ...resize(w, small.remainder(), count)],
    );
  });
  return computed(results.slice(0, count), results.slice(count));
}

/** Multiplies by the least `2^shift / divisor`, rounded up, whose error cannot reach the quotient. */
function byReciprocal(w: Words, a: Limbs, divisor: bigint): Division {
  const bits = BigInt((a.length - 1) * w.size + w.activeBits(top(a)));
  let shift = bits;
  while (divisor - ((1n << shift) % divisor) > 1n << (shift - bits)) shift++;
  const reciprocal = constant(w, (1n << shift) / divisor + 1n, a.length + 1);
  const quotient = shiftRightBy(w, multiply(w, a, reciprocal, 2 * a.length + 1), Number(shift), false, a.length);
  const count = Math.min(a.length, Math.ceil(bitLength(divisor) / w.size));
  const low = (limbs: Limbs): Limbs => resize(w, limbs, count);
  return {
    quotient: () => quotient,
    remainder: () => subtract(w, low(a), multiply(w, low(quotient), constant(w, divisor, count))),
  };
}

/** A limb at a time, with two multiplications for each. */
function byConstantWord(w: Words, a: Limbs, divisor: bigint): Division {
  const shift = w.size - bitLength(divisor);
  const normal = divisor << BigInt(shift);
  const d = w.word(normal);
  const reciprocal = w.word(((1n << BigInt(2 * w.size)) - 1n) / normal);
  const digits = [...shiftLeftBy(w, resize(w, a, a.length + 1), shift)];
  let rest = digits.pop()!;
  for (let i = digits.length - 1; i >= 0; i--) {
    const { low, high } = w.mulWide(rest, reciprocal);
    const [fraction, guess] = add(w, [low, high], [digits[i], w.add(rest, w.word(1))]);
    const left = w.sub(digits[i], w.mul(guess, d));
    const isOver = w.compare("ugt", left, fraction);
    const nearer = w.select(isOver, w.add(left, d), left);
    const isUnder = w.compare("uge", nearer, d);
    digits[i] = w.add(w.sub(guess, w.fromFlag(isOver)), w.fromFlag(isUnder));
    rest = w.select(isUnder, w.sub(nearer, d), nearer);
  }
  return computed(digits, [w.shrU(rest, shift)]);
}

function divideLimbs(w: Words, dividend: Limbs, divisor: Limbs): Division {
  const a = significant(w, dividend);
  const b = significant(w, divisor);
  const fixed = knownValue(w, b);
  if (fixed && !(fixed & (fixed - 1n))) {
    const bits = bitLength(fixed) - 1;
    return { quotient: () => shiftRightBy(w, a, bits), remainder: () => unsigned(w, a, bits) };
  }
  const count = Math.max(a.length, b.length);
  if (count === 1) return byWord(w, a[0], b[0]);
  if (fixed) return b.length === 1 && count > 2 ? byConstantWord(w, a, fixed) : byReciprocal(w, a, fixed);
  return byVariable(w, resize(w, a, count), resize(w, b, count));
}

/** Divides integers of `width` bits, rounding toward zero. */
export function divide(w: Words, dividend: Limbs, divisor: Limbs, width: number, isSigned: boolean): Division {
  const whole = (limbs: Limbs): Limbs => resize(w, limbs, dividend.length);
  if (!isSigned) {
    const division = divideLimbs(w, unsigned(w, dividend, width), unsigned(w, divisor, width));
    return { quotient: () => whole(division.quotient()), remainder: () => whole(division.remainder()) };
  }
  const a = signed(w, dividend, width);
  const b = signed(w, divisor, width);
  if (a.length === 1)
    return { quotient: () => [w.binary(int.divS, a[0], b[0])], remainder: () => [w.binary(int.remS, a[0], b[0])] };
  const division = divideLimbs(w, magnitude(w, a), magnitude(w, b));
  return {
    quotient: () => negateBy(w, whole(division.quotient()), w.signFill(w.xor(top(a), top(b)))),
    remainder: () => negateBy(w, whole(division.remainder()), w.signFill(top(a))),
  };
}

export function ceilDivideU(w: Words, a: Limbs, b: Limbs, width: number): Limbs {
  const division = divide(w, a, b, width, false);
  return increment(w, division.quotient(), isNonZero(w, division.remainder()));
}

/** An inexact quotient moves one away from zero if that is the direction asked for. */
export function roundedDivideS(w: Words, dividend: Limbs, divisor: Limbs, width: number, up: boolean): Limbs {
  const a = signed(w, dividend, width);
  const b = signed(w, divisor, width);
  const division = divide(w, a, b, width, true);
  const isThatWay = w.compare(up ? "sge" : "slt", w.xor(top(a), top(b)), w.word(0));
  const step = resize(w, [w.fromFlag(w.and(isThatWay, isNonZero(w, division.remainder())))], a.length);
  return (up ? add : subtract)(w, division.quotient(), step);
}
