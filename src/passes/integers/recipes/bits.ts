// Counting and reversing bits.

import * as int from "../../../numeric/integer.ts";
import { bitLength } from "../../../numeric/meaning.ts";
import { add, subtract } from "./add.ts";
import { constant, limbCount, or, resize, select, unsigned } from "./limbs.ts";
import { shiftRightBy } from "./shift.ts";
import type { Limbs, Word, Words } from "./words.ts";

/** The limbs that hold any count of the bits of `a`. Where words are very small, that is more than one. */
export const countLimbs = (w: Words, a: Limbs): number => limbCount(w, bitLength(a.length * w.size));

/** Counts the zeros up to the first one, with limbs given in the order of the search. */
function countZeros(w: Words, limbs: Limbs, meaning: typeof int.leadingZeros): Limbs {
  const count = countLimbs(w, limbs);
  const through = (i: number): Limbs =>
    add(w, resize(w, [w.unary(meaning, limbs[i])], count), constant(w, i * w.size, count));
  let result = through(limbs.length - 1);
  for (let i = limbs.length - 2; i >= 0; i--)
    result = select(w, w.compare("ne", limbs[i], w.word(0)), through(i), result);
  return result;
}

/** This and the next two give `countLimbs` whole limbs. */
export function leadingZeros(w: Words, a: Limbs, width = a.length * w.size): Limbs {
  const count = countZeros(w, [...unsigned(w, a, width)].reverse(), int.leadingZeros);
  return subtract(w, count, constant(w, a.length * w.size - width, count.length));
}

export function trailingZeros(w: Words, a: Limbs, width: number): Limbs {
  // A one just past the width ends the count there, whatever lies above.
  return countZeros(w, or(w, a, constant(w, 1n << BigInt(width), a.length)), int.trailingZeros);
}

export function populationCount(w: Words, a: Limbs, width: number): Limbs {
  return unsigned(w, a, width)
    .map((limb) => resize(w, [w.unary(int.populationCount, limb)], countLimbs(w, a)))
    .reduce((sum, ones) => add(w, sum, ones));
}

/** Reverses the order of the fields of `unit` bits in the low `span` bits of a word, by swapping ever larger ones. */
function reverseWord(w: Words, word: Word, unit: number, span: number): Word {
  let result = word;
  for (let field = unit; field < span; field *= 2) {
    const mask = w.word(((1n << BigInt(span)) - 1n) / ((1n << BigInt(field)) + 1n));
    const isWhole = 2 * field === w.size;
    const [down, up] = isWhole
      ? [w.shrU(result, field), result]
      : [w.and(w.shrU(result, field), mask), w.and(result, mask)];
    result = w.or(down, w.shl(up, field));
  }
  return result;
}

/** Reverses the order of bits, for a `unit` of 1, or of bytes, for 8. */
export function reverse(w: Words, a: Limbs, width: number, unit: number): Limbs {
  const native = (word: Word): Word | undefined => (unit === 1 ? w.reverseBits(word) : undefined);
  if (width < w.size && unit > 1) {
    const span = 2 ** Math.ceil(Math.log2(width));
    return [w.shrU(reverseWord(w, a[0], unit, span), span - width)];
  }
  const group = Math.max(1, unit / w.size);
  const limbs = a.map((_, i) => {
    const word = a[a.length - group - i + 2 * (i % group)];
    return native(word) ?? reverseWord(w, word, unit, w.size);
  });
  return shiftRightBy(w, limbs, a.length * w.size - width);
}
