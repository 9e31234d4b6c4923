// The machine that limb recipes are written for: words of one size, and flags.
//
// The passes run recipes on words that emit IR. The tests run the same recipes on numbers and on a solver's terms.
import type { Value } from "../../../ir/handles.ts";
import * as int from "../../../numeric/integer.ts";
import type { Bits, Meaning } from "../../../numeric/meaning.ts";

/** Recipes never look inside these, so each `Words` may use its own handles. */
export type Word = Value;
export type Flag = Value;

/** An integer, lowest word first. Where its width ends inside the last word, the bits above that may hold anything. */
export type Limbs = readonly Word[];

/** A result with what did not fit its word: the carry of a sum, or the high word of a product. */
export interface Extended {
  readonly low: Word;
  readonly high: Word | Flag;
}

export abstract class Words {
  /** `size` is the bits in a word: a power of two, at least 2. Without `multipliesWide`, `mulWide` takes many ops. */
  constructor(
    readonly size: number,
    readonly multipliesWide = true,
  ) {}

  /** Wraps `value` to a word. */
  abstract word(value: number | bigint): Word;
  abstract flag(value: boolean): Flag;

  /** These three say what is known of a word before the program runs. Recipes are right if nothing is. */
  abstract known(word: Word | Flag): Bits | undefined;
  abstract activeBits(word: Word): number;
  abstract signedBits(word: Word): number;

  /** An op that every target has on two words. `and`, `or` and `xor` also take two flags. */
  abstract binary(meaning: Meaning, a: Word, b: Word): Word;
  /** `abs`, or a count of leading zeros, trailing zeros or ones. */
  abstract unary(meaning: Meaning, a: Word): Word;
  abstract compare(predicate: int.Predicate, a: Word, b: Word): Flag;
  abstract select(condition: Flag, a: Word, b: Word): Word;
  /** 0 or 1. */
  abstract fromFlag(flag: Flag): Word;
  abstract addCarry(a: Word, b: Word): Extended;
  abstract mulWide(a: Word, b: Word): Extended;
  /** Undefined where the target has no such op. */
  abstract reverseBits(a: Word): Word | undefined;

  /** Calls a function that is made once for each name. Only its body may use `branch` and `loop`. */
  abstract shared(name: string, args: Limbs, body: (w: Words, args: Limbs) => Limbs): Limbs;
  /** Each arm gives `count` words. */
  abstract branch(condition: Flag, count: number, then: () => Limbs, otherwise: () => Limbs): Limbs;
  abstract loop(initial: Limbs, test: (state: Limbs) => Flag, step: (state: Limbs) => Limbs): Limbs;

  add(a: Word, b: Word): Word {
    return this.binary(int.add, a, b);
  }

  sub(a: Word, b: Word): Word {
    return this.binary(int.sub, a, b);
  }

  mul(a: Word, b: Word): Word {
    return this.binary(int.mul, a, b);
  }

  and(a: Word, b: Word): Word {
    return this.binary(int.and, a, b);
  }

  or(a: Word, b: Word): Word {
    return this.binary(int.or, a, b);
  }

  xor(a: Word, b: Word): Word {
    return this.binary(int.xor, a, b);
  }

  /** The shifts and masks below take a count of bits that is less than `size`. */
  shl(a: Word, count: number): Word {
    return count ? this.binary(int.shl, a, this.word(count)) : a;
  }

  shrU(a: Word, count: number): Word {
    return count ? this.binary(int.shrU, a, this.word(count)) : a;
  }

  shrS(a: Word, count: number): Word {
    return count ? this.binary(int.shrS, a, this.word(count)) : a;
  }

  lowBits(a: Word, count: number): Word {
    if (this.activeBits(a) <= count) return a;
    return this.and(a, this.word(count <= 32 ? 2 ** count - 1 : (1n << BigInt(count)) - 1n));
  }

  /** All ones if the word is negative, else zero. */
  signFill(a: Word): Word {
    return this.signedBits(a) === 1 ? a : this.shrS(a, this.size - 1);
  }

  isZero(a: Word): boolean {
    return this.activeBits(a) === 0;
  }
}
