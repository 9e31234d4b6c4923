// Shifts of whole limbs. No word is ever shifted by its size or more, whatever the amount.
import * as int from "../../../numeric/integer.ts";
import { knownValue, resize, testBit, top } from "./limbs.ts";
import type { Limbs, Word, Words } from "./words.ts";

/** Keeps the number of limbs. */
export function shiftLeftBy(w: Words, a: Limbs, amount: number): Limbs {
  const skipped = Math.floor(amount / w.size);
  const bits = amount % w.size;
  return a.map((_, i) => {
    if (i < skipped) return w.word(0);
    const moved = w.shl(a[i - skipped], bits);
    return bits && i > skipped ? w.or(moved, w.shrU(a[i - skipped - 1], w.size - bits)) : moved;
  });
}

/** Gives the `count` lowest limbs. */
export function shiftRightBy(w: Words, a: Limbs, amount: number, isSigned = false, count = a.length): Limbs {
  const skipped = Math.floor(amount / w.size);
  const bits = amount % w.size;
  const limbs: Word[] = [];
  for (let i = skipped; i < a.length && limbs.length < count; i++) {
    if (i === a.length - 1) limbs.push(isSigned ? w.shrS(a[i], bits) : w.shrU(a[i], bits));
    else limbs.push(bits ? w.or(w.shrU(a[i], bits), w.shl(a[i + 1], w.size - bits)) : a[i]);
  }
  return resize(w, limbs, count, isSigned && limbs.length < count ? w.signFill(top(a)) : undefined);
}

/** The part of an amount that moves bits within a word. */
export const bitsOfAmount = (w: Words, amount: Limbs): Word => w.lowBits(amount[0], Math.log2(w.size));

/** Shifts by less than a word. What a neighbour gives moves in two steps, as it would move a whole word for 0. */
export function shiftBitsLeft(w: Words, a: Limbs, bits: Word): Limbs {
  const rest = w.xor(bits, w.word(w.size - 1));
  return a.map((limb, i) => {
    const moved = w.binary(int.shl, limb, bits);
    return i ? w.or(moved, w.binary(int.shrU, w.shrU(a[i - 1], 1), rest)) : moved;
  });
}

function shiftBitsRight(w: Words, a: Limbs, bits: Word, isSigned: boolean): Limbs {
  const rest = w.xor(bits, w.word(w.size - 1));
  return a.map((limb, i) => {
    if (i === a.length - 1) return w.binary(isSigned ? int.shrS : int.shrU, limb, bits);
    return w.or(w.binary(int.shrU, limb, bits), w.binary(int.shl, w.shl(a[i + 1], 1), rest));
  });
}

/** A barrel shifter over whole limbs: each bit of the amount moves them twice as far as the last. */
function moveLimbs(w: Words, a: Limbs, amount: Limbs, direction: 1 | -1, fill: Word): Limbs {
  let limbs = a;
  for (let step = 1, bit = Math.log2(w.size); step < a.length && bit < amount.length * w.size; step *= 2, bit++) {
    // An amount in range has no bit above that of the last step.
    const isLast = 2 * step >= a.length && bit < w.size;
    const moves = isLast ? w.compare("uge", amount[0], w.word(step * w.size)) : testBit(w, amount, bit);
    limbs = limbs.map((limb, i, before) => {
      const from = i + direction * step;
      return w.select(moves, from >= 0 && from < before.length ? before[from] : fill, limb);
    });
  }
  return limbs;
}

/** The limbs of an amount that can be other than zero, if it is less than the bits of `a`. */
function inRange(w: Words, a: Limbs, amount: Limbs): Limbs {
  return amount.slice(0, Math.ceil(Math.log2(a.length * w.size) / w.size));
}

/** `amount` is whole limbs, of any number. If it is not less than the bits of `a`, the result may be anything. */
export function shiftLeft(w: Words, a: Limbs, amount: Limbs): Limbs {
  const used = inRange(w, a, amount);
  const fixed = knownValue(w, used);
  if (fixed !== undefined) return shiftLeftBy(w, a, Number(fixed));
  if (a.length === 1) return [w.binary(int.shl, a[0], used[0])];
  return moveLimbs(w, shiftBitsLeft(w, a, bitsOfAmount(w, used)), used, -1, w.word(0));
}

export function shiftRight(w: Words, a: Limbs, amount: Limbs, isSigned = false): Limbs {
  const used = inRange(w, a, amount);
  const fixed = knownValue(w, used);
  if (fixed !== undefined) return shiftRightBy(w, a, Number(fixed), isSigned);
  if (a.length === 1) return [w.binary(isSigned ? int.shrS : int.shrU, a[0], used[0])];
  const fill = isSigned ? w.signFill(top(a)) : w.word(0);
  return moveLimbs(w, shiftBitsRight(w, a, bitsOfAmount(w, used), isSigned), used, 1, fill);
}
