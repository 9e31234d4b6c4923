// Reads and writes the bits of one format, in integer ops. All that recipes know of a format goes through here.
import * as arith from "../../../dialects/arith/index.ts";
import type { Build } from "../../../dialects/build.ts";
import type { Value } from "../../../ir/handles.ts";
import { type IntType, i1, i32, intType } from "../../../ir/types.ts";
import { encode, NAN, type Rounding } from "../../../numeric/float.ts";
import {
  type FloatFormat,
  fractionMask,
  largestMagnitude,
  magnitudeMask,
  maxExponent,
  minExponent,
  signMask,
} from "../../../numeric/float-format.ts";
import {
  isZero,
  normalized,
  rarely,
  resized,
  shiftLeft,
  shiftRight,
  shiftRightSticky,
  type Unpacked,
} from "./unpacked.ts";

/** The integer type that holds this many bits in whole 32-bit words. */
export const wordsFor = (bits: number): IntType => intType(32 * Math.ceil(bits / 32));

export interface Packing {
  readonly rounding?: Rounding;
  /** A bound below the exponent. Where it rules out subnormals, their code is left out. */
  readonly leastExponent?: number;
  /** The word to give for a NaN. */
  readonly nan?: Value;
}

/** Its methods take and give a float's bits zero-extended to `word`, which is also the type of significands. */
export class Encoding {
  readonly word: IntType;
  /** Bits of the significand, with the leading one. */
  readonly precision: number;
  /** Bits of an unpacked significand below those that the format keeps. */
  readonly guardBits: number;

  constructor(
    readonly b: Build,
    readonly format: FloatFormat,
  ) {
    this.word = wordsFor(format.width);
    this.precision = format.fractionBits + 1;
    this.guardBits = this.word.width - 1 - this.precision;
  }

  constant(bits: number | bigint): Value {
    return this.b.int(this.word, bits);
  }

  get nan(): Value {
    return this.constant(encode(this.format, NAN));
  }

  /** What comes after the largest number: infinity, or else NaN. With neither, the largest number itself. */
  get overflow(): bigint {
    return largestMagnitude(this.format) + (this.format.specials === "none" ? 0n : 1n);
  }

  magnitude(bits: Value): Value {
    return this.b.and(bits, magnitudeMask(this.format));
  }

  /** The biased exponent, as an i32. */
  field(bits: Value): Value {
    return this.b.resize(shiftRight(this.b, this.magnitude(bits), this.format.fractionBits), i32);
  }

  sign(bits: Value): Value {
    const { b, format } = this;
    if (format.specials === "negative-zero") return b.compare("ugt", bits, signMask(format));
    return b.compare("ne", b.and(bits, signMask(format)), 0n);
  }

  withSign(sign: Value, magnitude: Value): Value {
    const { b, format } = this;
    const shown = format.specials === "negative-zero" ? b.and(sign, b.compare("ne", magnitude, 0n)) : sign;
    return format.signed ? b.or(magnitude, shiftLeft(b, b.resize(shown, this.word), format.width - 1)) : magnitude;
  }

  isNan(bits: Value): Value {
    const { b, format } = this;
    if (format.specials === "none") return b.int(i1, 0);
    if (format.specials === "negative-zero") return b.compare("eq", bits, signMask(format));
    return b.compare(format.specials === "ieee" ? "ugt" : "eq", this.magnitude(bits), this.overflow);
  }

  isInfinite(bits: Value): Value {
    return this.format.specials === "ieee"
      ? this.b.compare("eq", this.magnitude(bits), this.overflow)
      : this.b.int(i1, 0);
  }

  /** Whether it is a zero or a subnormal. */
  isTiny(bits: Value): Value {
    return this.format.hasZero ? this.b.compare("eq", this.field(bits), 0n) : this.b.int(i1, 0);
  }

  /** Leaves subnormals as they are, with the least exponent. */
  split(bits: Value): Unpacked {
    const { b, format } = this;
    const leading = shiftLeft(b, b.resize(b.not(this.isTiny(bits)), this.word), format.fractionBits);
    const field = b.binary(arith.maxui, this.field(bits), format.hasZero ? 1n : 0n);
    return {
      sign: this.sign(bits),
      exponent: b.sub(field, BigInt(format.bias)),
      significand: shiftLeft(b, b.or(b.and(bits, fractionMask(format)), leading), this.guardBits),
      isNan: this.isNan(bits),
      isInfinite: this.isInfinite(bits),
    };
  }

  unpack(bits: Value): Unpacked {
    const x = this.split(bits);
    return this.format.hasZero ? rarely(this.b, this.isTiny(bits), x, () => normalized(this.b, x)) : x;
  }

  /** Rounds a value that is normalized, or else below the normal range. Its significand may have any width. */
  pack(value: Unpacked, { rounding = "to_nearest_even", leastExponent = -Infinity, nan }: Packing = {}): Value {
    const { b, format } = this;
    const x = resized(b, value, this.word);
    const rounded = this.roundedMagnitude(leastExponent < minExponent(format) ? this.denormalized(x) : x, rounding);
    const finite = b.select(isZero(b, x), this.constant(0), rounded);
    const bits = this.withSign(x.sign, b.select(x.isInfinite, this.constant(this.overflow), finite));
    const isNan = format.signed ? x.isNan : b.or(x.isNan, b.and(x.sign, b.not(isZero(b, x))));
    return b.select(isNan, nan ?? this.nan, bits);
  }

  private denormalized(x: Unpacked): Unpacked {
    const { b } = this;
    const exponent = b.int(i32, minExponent(this.format));
    return rarely(b, b.compare("slt", x.exponent, exponent), x, () => {
      return { ...x, exponent, significand: shiftRightSticky(b, x.significand, b.sub(exponent, x.exponent)) };
    });
  }

  private roundedMagnitude({ sign, exponent, significand }: Unpacked, rounding: Rounding): Value {
    const { b, format, guardBits } = this;
    const guards = this.constant((1n << BigInt(guardBits)) - 1n);
    const lastKept = (): Value => b.and(shiftRight(b, significand, guardBits), 1n);
    const kept = shiftRight(b, b.add(significand, this.increment(rounding, sign, guards, lastKept)), guardBits);
    // The leading one of the significand adds 1 to the exponent field, and so does a carry out of it.
    const bounded = b.binary(arith.minsi, exponent, BigInt(maxExponent(format) + 1));
    const field = b.resize(b.add(bounded, BigInt(format.bias - 1)), this.word);
    const magnitude = b.add(shiftLeft(b, field, format.fractionBits), kept);
    const limit = this.byDirection(rounding, sign, this.constant(this.overflow), largestMagnitude(format));
    return b.binary(arith.minui, format.hasZero ? magnitude : b.binary(arith.maxsi, magnitude, 0n), limit);
  }

  /** What to add, so that cutting off the bits under the mask `dropped` rounds. `lastKept` gives 0 or 1. */
  increment(rounding: Rounding, sign: Value, dropped: Value, lastKept: () => Value): Value {
    const { b } = this;
    if (rounding === "to_nearest_even") return b.add(shiftRight(b, dropped, 1), lastKept());
    if (rounding === "to_nearest_away") return b.add(shiftRight(b, dropped, 1), 1n);
    return this.byDirection(rounding, sign, dropped, 0n);
  }

  /** Gives `inward` where the mode never rounds a number of this sign away from zero. */
  byDirection(rounding: Rounding, sign: Value, outward: Value, inward: bigint): Value {
    const { b } = this;
    if (rounding === "toward_zero") return this.constant(inward);
    if (rounding === "upward") return b.select(sign, this.constant(inward), outward);
    return rounding === "downward" ? b.select(sign, outward, inward) : outward;
  }
}
