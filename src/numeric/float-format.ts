// One record for each float format. Folding, printing and emulation all read it.

export interface FloatFormat {
  /** As MLIR spells the type. */
  readonly name: string;
  readonly width: number;
  readonly exponentBits: number;
  /** Stored bits of the significand, without the leading one. */
  readonly fractionBits: number;
  readonly bias: number;
  readonly signed: boolean;
  /**
   * - `ieee`: the top exponent holds the infinities and NaNs.
   * - `all-ones`: no infinity; NaN has every exponent and fraction bit set.
   * - `negative-zero`: no infinity; NaN takes the place of -0.
   * - `none`: every pattern is finite.
   */
  readonly specials: "ieee" | "all-ones" | "negative-zero" | "none";
  /** False where the lowest exponent is an ordinary one, so that there are no zeros or subnormals. */
  readonly hasZero: boolean;
  /** The leading one of the significand is stored, as on x87. */
  readonly explicitLeadingBit: boolean;
}

function format(name: string, exponentBits: number, fractionBits: number, rest?: Partial<FloatFormat>): FloatFormat {
  return {
    name,
    width: 1 + exponentBits + fractionBits,
    exponentBits,
    fractionBits,
    bias: 2 ** (exponentBits - 1) - 1,
    signed: true,
    specials: "ieee",
    hasZero: true,
    explicitLeadingBit: false,
    ...rest,
  };
}

export const F16 = format("f16", 5, 10);
export const BF16 = format("bf16", 8, 7);
export const F32 = format("f32", 8, 23);
export const F64 = format("f64", 11, 52);
export const E8M0 = format("f8E8M0FNU", 8, 0, { specials: "all-ones", width: 8, signed: false, hasZero: false });

export const FLOAT_FORMATS: readonly FloatFormat[] = [
  format("f4E2M1FN", 2, 1, { specials: "none" }),
  format("f6E2M3FN", 2, 3, { specials: "none" }),
  format("f6E3M2FN", 3, 2, { specials: "none" }),
  format("f8E3M4", 3, 4),
  format("f8E4M3", 4, 3),
  format("f8E5M2", 5, 2),
  format("f8E4M3FN", 4, 3, { specials: "all-ones" }),
  format("f8E4M3FNUZ", 4, 3, { specials: "negative-zero", bias: 8 }),
  format("f8E4M3B11FNUZ", 4, 3, { specials: "negative-zero", bias: 11 }),
  format("f8E5M2FNUZ", 5, 2, { specials: "negative-zero", bias: 16 }),
  E8M0,
  F16,
  BF16,
  format("tf32", 8, 10),
  F32,
  F64,
  format("f80", 15, 63, { width: 80, explicitLeadingBit: true }),
  format("f128", 15, 112),
];

/** The exponent of the smallest normal number. */
export const minExponent = (format: FloatFormat): number => (format.hasZero ? 1 : 0) - format.bias;

/** The exponent of the largest finite number. */
export function maxExponent(format: FloatFormat): number {
  return Number(largestMagnitude(format) >> BigInt(format.fractionBits)) - format.bias;
}

// A magnitude is the exponent and fraction fields side by side. Magnitudes have the order of the values.

export const magnitudeMask = (format: FloatFormat): bigint =>
  (1n << BigInt(format.exponentBits + format.fractionBits)) - 1n;

export const fractionMask = (format: FloatFormat): bigint => (1n << BigInt(format.fractionBits)) - 1n;

export const signMask = (format: FloatFormat): bigint => (format.signed ? 1n << BigInt(format.width - 1) : 0n);

/** The magnitude of the largest finite number. Where there is an infinity, it comes next. */
export function largestMagnitude(format: FloatFormat): bigint {
  const reserved = format.specials === "ieee" ? fractionMask(format) + 1n : format.specials === "all-ones" ? 1n : 0n;
  return magnitudeMask(format) - reserved;
}

/** Whether every value of `inner` is one of `outer`. */
export function holds(outer: FloatFormat, inner: FloatFormat): boolean {
  return (
    outer.specials === "ieee" &&
    outer.fractionBits >= inner.fractionBits &&
    maxExponent(outer) >= maxExponent(inner) &&
    minExponent(outer) - outer.fractionBits <= minExponent(inner) - inner.fractionBits
  );
}

/** Whether `short` is `long` with the end of its fraction cut off, as bf16 is to f32. */
export function isShortened(long: FloatFormat, short: FloatFormat): boolean {
  return (
    holds(long, short) &&
    short.specials === "ieee" &&
    long.width - long.fractionBits === short.width - short.fractionBits
  );
}
