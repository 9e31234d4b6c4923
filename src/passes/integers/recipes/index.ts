// The recipe for each integer op, found by what the op means, so that one serves every dialect that has the op.
import * as int from "../../../numeric/integer.ts";
import type { Meaning } from "../../../numeric/meaning.ts";
import { add, addSaturatingU, compareLimbs, magnitude, saturatingS, subtract, subtractSaturatingU } from "./add.ts";
import { countLimbs, leadingZeros, populationCount, reverse, trailingZeros } from "./bits.ts";
import { ceilDivideU, divide, roundedDivideS } from "./divide.ts";
import { clean, constant, knownValue, or, resize, select, signed, unsigned } from "./limbs.ts";
import { multiply, power } from "./multiply.ts";
import { shiftLeft, shiftLeftBy, shiftRight, shiftRightBy } from "./shift.ts";
import type { Limbs, Words } from "./words.ts";

/** An op whose operands and result all have `width` bits. */
export type Recipe = (w: Words, width: number, a: Limbs, b: Limbs, c: Limbs) => Limbs;

function limbwise(meaning: Meaning): Recipe {
  return (w, _, a, b) => a.map((limb, i) => w.binary(meaning, limb, b[i]));
}

function extreme(meaning: Meaning, predicate: int.Predicate): Recipe {
  const isSigned = predicate[0] === "s";
  return (w, width, first, second) => {
    const a = clean(w, first, width, isSigned);
    const b = clean(w, second, width, isSigned);
    return a.length === 1 ? [w.binary(meaning, a[0], b[0])] : select(w, compareLimbs(w, predicate, a, b), a, b);
  };
}

function counting(count: (w: Words, a: Limbs, width: number) => Limbs): Recipe {
  return (w, width, a) => resize(w, count(w, a, width), a.length);
}

const abs: Recipe = (w, width, a) =>
  a.length === 1 ? [w.unary(int.abs, signed(w, a, width)[0])] : magnitude(w, signed(w, a, width));

/** The high half of `high:low` shifted left, or the low half of it shifted right, by an amount modulo the width. */
function funnel(isLeft: boolean): Recipe {
  return (w, width, high, unclean, c) => {
    if (width === 1) return isLeft ? high : unclean;
    const low = unsigned(w, unclean, width);
    const count = countLimbs(w, high);
    const amount = resize(w, divide(w, c, constant(w, width, c.length), width, false).remainder(), count);
    const fixed = knownValue(w, amount);
    if (fixed !== undefined) {
      const left = isLeft ? Number(fixed) : width - Number(fixed);
      return or(w, shiftLeftBy(w, high, left), shiftRightBy(w, low, width - left));
    }
    // The other half moves in two steps, as it would move the whole width for an amount of 0.
    const rest = subtract(w, constant(w, width - 1, count), amount);
    if (isLeft) return or(w, shiftLeft(w, high, amount), shiftRight(w, shiftRightBy(w, low, 1), rest));
    return or(w, shiftLeft(w, shiftLeftBy(w, high, 1), rest), shiftRight(w, low, amount));
  };
}

export const RECIPES: ReadonlyMap<Meaning, Recipe> = new Map<Meaning, Recipe>([
  [int.and, limbwise(int.and)],
  [int.or, limbwise(int.or)],
  [int.xor, limbwise(int.xor)],
  [int.add, (w, _, a, b) => add(w, a, b)],
  [int.sub, (w, _, a, b) => subtract(w, a, b)],
  [int.mul, (w, _, a, b) => multiply(w, a, b)],
  [int.power, (w, width, a, b) => power(w, a, b, width)],
  [int.divU, (w, width, a, b) => divide(w, a, b, width, false).quotient()],
  [int.divS, (w, width, a, b) => divide(w, a, b, width, true).quotient()],
  [int.remU, (w, width, a, b) => divide(w, a, b, width, false).remainder()],
  [int.remS, (w, width, a, b) => divide(w, a, b, width, true).remainder()],
  [int.ceilDivU, (w, width, a, b) => ceilDivideU(w, a, b, width)],
  [int.ceilDivS, (w, width, a, b) => roundedDivideS(w, a, b, width, true)],
  [int.floorDivS, (w, width, a, b) => roundedDivideS(w, a, b, width, false)],
  [int.shl, (w, width, a, b) => shiftLeft(w, a, unsigned(w, b, width))],
  [int.shrU, (w, width, a, b) => shiftRight(w, unsigned(w, a, width), unsigned(w, b, width))],
  [int.shrS, (w, width, a, b) => shiftRight(w, signed(w, a, width), unsigned(w, b, width), true)],
  [int.funnelLeft, funnel(true)],
  [int.funnelRight, funnel(false)],
  [int.minU, extreme(int.minU, "ult")],
  [int.minS, extreme(int.minS, "slt")],
  [int.maxU, extreme(int.maxU, "ugt")],
  [int.maxS, extreme(int.maxS, "sgt")],
  [int.abs, abs],
  [int.addSatU, (w, width, a, b) => addSaturatingU(w, a, b, width)],
  [int.subSatU, (w, width, a, b) => subtractSaturatingU(w, a, b, width)],
  [int.addSatS, (w, width, a, b) => saturatingS(w, a, b, width, false)],
  [int.subSatS, (w, width, a, b) => saturatingS(w, a, b, width, true)],
  [int.leadingZeros, counting(leadingZeros)],
  [int.trailingZeros, counting(trailingZeros)],
  [int.populationCount, counting(populationCount)],
  [int.reverseBits, (w, width, a) => reverse(w, a, width, 1)],
  [int.reverseBytes, (w, width, a) => reverse(w, a, width, 8)],
]);
