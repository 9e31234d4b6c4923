// Sums, differences and comparisons.
import type { Predicate } from "../../../numeric/integer.ts";
import { clean, constant, not, resize, select, testBit, top, unsigned, zeros } from "./limbs.ts";
import type { Flag, Limbs, Word, Words } from "./words.ts";

/** Adds the limbs below `count` onto the end of `sum`, and gives the carry out of them. */
function addLow(w: Words, a: Limbs, b: Limbs, count: number, sum: Word[]): Flag {
  let carry = w.flag(false);
  for (let i = 0; i < count; i++) {
    const own = w.addCarry(a[i], b[i]);
    const carried = i ? w.addCarry(own.low, w.fromFlag(carry)) : own;
    sum.push(carried.low);
    carry = i ? w.or(own.high, carried.high) : own.high;
  }
  return carry;
}

export function add(w: Words, a: Limbs, b: Limbs): Limbs {
  if (a.length === 1) return [w.add(a[0], b[0])];
  const sum: Word[] = [];
  const carry = addLow(w, a, b, a.length - 1, sum);
  sum.push(w.add(w.add(top(a), top(b)), w.fromFlag(carry)));
  return sum;
}

/** The sum, and whether it wrapped as an unsigned integer of `width` bits. */
export function addWithCarry(w: Words, a: Limbs, b: Limbs, width: number): [Limbs, Flag] {
  if (width % w.size) {
    const sum = add(w, unsigned(w, a, width), unsigned(w, b, width));
    return [sum, testBit(w, sum, width)];
  }
  const sum: Word[] = [];
  return [sum, addLow(w, a, b, a.length, sum)];
}

export function subtract(w: Words, a: Limbs, b: Limbs): Limbs {
  const difference = [w.sub(a[0], b[0])];
  if (a.length === 1) return difference;
  let borrow = w.compare("ult", a[0], b[0]);
  for (let i = 1; i < a.length; i++) {
    const partial = w.sub(a[i], b[i]);
    const owed = w.fromFlag(borrow);
    difference.push(w.sub(partial, owed));
    if (i < a.length - 1) borrow = w.or(w.compare("ult", a[i], b[i]), w.compare("ult", partial, owed));
  }
  return difference;
}

/** Adds one where the flag is set. */
export function increment(w: Words, a: Limbs, flag: Flag): Limbs {
  return add(w, a, resize(w, [w.fromFlag(flag)], a.length));
}

/** `-a` where `fill` is all ones, and `a` where it is zero. */
export function negateBy(w: Words, a: Limbs, fill: Word): Limbs {
  const flipped = a.map((limb) => w.xor(limb, fill));
  if (a.length === 1) return [w.sub(flipped[0], fill)];
  return add(w, flipped, resize(w, [w.lowBits(fill, 1)], a.length));
}

/** The magnitude of whole signed limbs. */
export function magnitude(w: Words, a: Limbs): Limbs {
  return negateBy(w, a, w.signFill(top(a)));
}

const ORDERS = {
  slt: { strict: "slt", loose: "sle", below: "ult" },
  sle: { strict: "slt", loose: "sle", below: "ule" },
  sgt: { strict: "sgt", loose: "sge", below: "ugt" },
  sge: { strict: "sgt", loose: "sge", below: "uge" },
  ult: { strict: "ult", loose: "ule", below: "ult" },
  ule: { strict: "ult", loose: "ule", below: "ule" },
  ugt: { strict: "ugt", loose: "uge", below: "ugt" },
  uge: { strict: "ugt", loose: "uge", below: "uge" },
} as const;

/** Compares whole limbs. */
export function compareLimbs(w: Words, predicate: Predicate, a: Limbs, b: Limbs): Flag {
  if (a.length === 1) return w.compare(predicate, a[0], b[0]);
  if (predicate === "eq" || predicate === "ne") {
    const differences = a.map((limb, i) => w.xor(limb, b[i])).reduce((all, limb) => w.or(all, limb));
    return w.compare(predicate, differences, w.word(0));
  }
  const { below } = ORDERS[predicate];
  let lower = w.compare(below, a[0], b[0]);
  for (let i = 1; i < a.length; i++) {
    const { strict, loose } = ORDERS[i === a.length - 1 ? predicate : below];
    // The lower limbs decide only a tie. Where their answer is known, as in `x < 0`, one comparison does.
    const tie = w.known(lower);
    if (tie !== undefined) lower = w.compare(tie ? loose : strict, a[i], b[i]);
    else lower = w.select(w.compare("eq", a[i], b[i]), lower, w.compare(strict, a[i], b[i]));
  }
  return lower;
}

export function compare(w: Words, predicate: Predicate, a: Limbs, b: Limbs, width: number): Flag {
  const isSigned = predicate[0] === "s";
  return compareLimbs(w, predicate, clean(w, a, width, isSigned), clean(w, b, width, isSigned));
}

// min(a + b, MAX)  =  a + min(b, ~a)
export function addSaturatingU(w: Words, a: Limbs, b: Limbs, width: number): Limbs {
  const room = not(w, a);
  return add(w, a, select(w, compare(w, "ult", b, room, width), b, room));
}

export function subtractSaturatingU(w: Words, a: Limbs, b: Limbs, width: number): Limbs {
  return select(w, compare(w, "ult", a, b, width), zeros(w, a.length), subtract(w, a, b));
}

/** A signed sum overflows where the terms agree in sign and it does not. */
export function saturatingS(w: Words, a: Limbs, b: Limbs, width: number, subtracts: boolean): Limbs {
  const wrapped = subtracts ? subtract(w, a, b) : add(w, a, b);
  const other = w.xor(subtracts ? top(a) : top(wrapped), top(b));
  const overflow = testBit(w, [w.and(w.xor(top(wrapped), top(a)), other)], (width - 1) % w.size);
  const least = 1n << BigInt(width - 1);
  const limit = select(w, testBit(w, a, width - 1), constant(w, least, a.length), constant(w, least - 1n, a.length));
  return select(w, overflow, limit, wrapped);
}
