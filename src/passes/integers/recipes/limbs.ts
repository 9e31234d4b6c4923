// Making, resizing and choosing limb lists.
import { type Bits, toBits } from "../../../numeric/meaning.ts";
import type { Flag, Limbs, Word, Words } from "./words.ts";

export const limbCount = (w: Words, width: number): number => Math.ceil(width / w.size);

export function constant(w: Words, value: Bits, count: number): Limbs {
  const limbs: Word[] = [];
  const size = BigInt(w.size);
  for (let rest = BigInt(value); limbs.length < count; rest >>= size) limbs.push(w.word(toBits(rest, w.size)));
  return limbs;
}

export const zeros = (w: Words, count: number): Limbs => resize(w, [], count);

/** The value, if all limbs are constants. */
export function knownValue(w: Words, a: Limbs): bigint | undefined {
  if (a.some((limb) => w.known(limb) === undefined)) return undefined;
  return a.reduceRight((high, limb) => (high << BigInt(w.size)) | BigInt(w.known(limb)!), 0n);
}

/** Drops limbs from the top, or adds copies of `fill`, which is zero unless given. */
export function resize(w: Words, a: Limbs, count: number, fill?: Word): Limbs {
  if (a.length >= count) return a.length === count ? a : a.slice(0, count);
  const limbs = a.slice();
  while (limbs.length < count) limbs.push(fill ?? w.word(0));
  return limbs;
}

/** Without the top limbs that are known to be zero. One always stays. */
export function significant(w: Words, a: Limbs): Limbs {
  let count = a.length;
  while (count > 1 && w.isZero(a[count - 1])) count--;
  return resize(w, a, count);
}

export const top = (a: Limbs): Word => a[a.length - 1];
const withTop = (a: Limbs, limb: Word): Limbs => [...a.slice(0, -1), limb];

/** The low `width` bits, with zeros up to the end of their last limb. */
export function unsigned(w: Words, a: Limbs, width: number): Limbs {
  const kept = resize(w, a, limbCount(w, width));
  const used = width % w.size;
  return used ? withTop(kept, w.lowBits(top(kept), used)) : kept;
}

/** The same, with copies of the sign. */
export function signed(w: Words, a: Limbs, width: number): Limbs {
  const kept = resize(w, a, limbCount(w, width));
  const used = width % w.size;
  if (!used || w.signedBits(top(kept)) <= used) return kept;
  return withTop(kept, w.shrS(w.shl(top(kept), w.size - used), w.size - used));
}

export function clean(w: Words, a: Limbs, width: number, isSigned: boolean): Limbs {
  return isSigned ? signed(w, a, width) : unsigned(w, a, width);
}

/** From an integer of `width` bits to `count` whole limbs, which hold at least as many. */
export function extend(w: Words, a: Limbs, width: number, count: number, isSigned: boolean): Limbs {
  const limbs = clean(w, a, width, isSigned);
  return resize(w, limbs, count, isSigned && count > limbs.length ? w.signFill(top(limbs)) : undefined);
}

export function select(w: Words, condition: Flag, a: Limbs, b: Limbs): Limbs {
  return a.map((limb, i) => w.select(condition, limb, b[i]));
}

export function not(w: Words, a: Limbs): Limbs {
  return a.map((limb) => w.xor(limb, w.word(-1)));
}

export function or(w: Words, a: Limbs, b: Limbs): Limbs {
  return a.map((limb, i) => w.or(limb, b[i]));
}

/** Whether any bit of these whole limbs is set. */
export function isNonZero(w: Words, a: Limbs): Flag {
  const merged = a.reduce((all, limb) => w.or(all, limb));
  return w.compare("ne", merged, w.word(0));
}

/** Bit `position`, as 0 or 1. */
export function bitAt(w: Words, a: Limbs, position: number): Word {
  return w.lowBits(w.shrU(a[Math.floor(position / w.size)], position % w.size), 1);
}

export function testBit(w: Words, a: Limbs, position: number): Flag {
  const limb = a[Math.floor(position / w.size)];
  const bit = position % w.size;
  if (bit === w.size - 1) return w.compare("slt", limb, w.word(0));
  const mask = w.word(2 ** bit);
  return w.activeBits(limb) <= bit + 1 ? w.compare("uge", limb, mask) : w.compare("ne", w.and(limb, mask), w.word(0));
}
