// Spells numbers.
import { toNumber } from "../../numeric/float.ts";
import type { FloatFormat } from "../../numeric/float-format.ts";

const LARGEST_F32 = 2 ** 128 - 2 ** 104;

/** Masks and large numbers read better in hexadecimal. */
export function unsignedLiteral(bits: number): string {
  const isMask = bits >= 255 && (bits & (bits + 1)) === 0;
  return isMask || (bits > 65_535 && bits % 1000) ? `0x${bits.toString(16)}u` : `${bits}u`;
}

/** Minus is an operator, so the least i32 has no literal with a suffix. */
export function signedLiteral(bits: number): string {
  return bits === 2 ** 31 ? "i32(-2147483648)" : `${bits | 0}i`;
}

/** Undefined for NaN and infinity, which WGSL forbids, and for -0 and subnormals, which it need not keep. */
export function floatLiteral(format: FloatFormat, bits: number): string | undefined {
  const value = toNumber(format, bits);
  const isHalf = format.width === 16;
  if (!Number.isFinite(value) || (bits && Math.abs(value) < 2 ** (isHalf ? -14 : -126))) return undefined;
  const text = String(isHalf ? value : shortest(value));
  return `${text}${/[.e]/.test(text) ? "" : ".0"}${isHalf ? "h" : "f"}`;
}

function shortest(value: number): number {
  for (let digits = 6; digits <= 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value && Math.abs(rounded) <= LARGEST_F32) return rounded;
  }
  return value;
}
