// What a scalar op computes. The folder and the interpreter both read it from here.
import type { FloatFormat } from "./float-format.ts";

/** The bits of an integer or a float, unsigned: a number up to 32 bits wide, a bigint above that. */
export type Bits = number | bigint;

export interface ScalarShape {
  readonly width: number;
  readonly format?: FloatFormat;
}

export interface Signature {
  readonly operands: readonly ScalarShape[];
  readonly result: ScalarShape;
  /** The op's keywords and the names of its set flags: "slt", "nsw", "toward_zero", "isExact"… */
  readonly modifiers: ReadonlySet<string>;
}

/** Gives undefined where the op has no value: poison, or undefined behaviour in an op that may trap. */
export type Evaluate = (a: Bits, b: Bits, c: Bits) => Bits | undefined;

/** Specialises an op to its types once, so that evaluating it decides nothing. */
export type Meaning = (signature: Signature) => Evaluate;

/** Wraps any integer to `width` bits. */
export function toBits(value: number | bigint, width: number): Bits {
  if (width > 32) return BigInt.asUintN(width, BigInt(value));
  const low = typeof value === "number" ? value : Number(BigInt.asUintN(32, value));
  return width ? (low << (32 - width)) >>> (32 - width) : 0;
}

export function toSigned(bits: Bits, width: number): number | bigint {
  return typeof bits === "number" ? (bits << (32 - width)) >> (32 - width) : BigInt.asIntN(width, bits);
}

export function bitLength(bits: Bits): number {
  if (bits <= 0xffffffff) return 32 - Math.clz32(Number(bits));
  const digits = bits.toString(16);
  return 4 * digits.length + 28 - Math.clz32(Number.parseInt(digits[0], 16));
}

/** The low `size` bytes, least significant first. Shifting a bigint for each would take quadratic time. */
export function bytesOf(bits: Bits, size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  const digits = typeof bits === "number" ? "" : bits.toString(16).padStart(2 * size, "0");
  for (let i = 0, end = digits.length; i < size; i++, end -= 2)
    bytes[i] = typeof bits === "number" ? bits / 256 ** i : Number.parseInt(digits.slice(end - 2, end), 16);
  return bytes;
}
