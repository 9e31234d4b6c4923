// The meanings of float ops, in any format. Arithmetic gives one NaN: quiet, positive and with no payload.
import {
  decode,
  type Exact,
  encode,
  f32FromNumber,
  f32ToNumber,
  f64FromNumber,
  f64ToNumber,
  fromInteger,
  fromNumber,
  NAN,
  ROUNDINGS,
  type Rounding,
  toNumber,
} from "./float.ts";
import * as exact from "./float-exact.ts";
import { E8M0, F32, F64, type FloatFormat, holds, isShortened, signMask } from "./float-format.ts";
import { type Bits, type Evaluate, type Meaning, type Signature, toBits, toSigned } from "./meaning.ts";

type OnExact = (x: Exact, y: Exact, z: Exact) => Exact;
type OnNumbers = (x: number, y: number) => number;

const formatOf = ({ operands }: Signature): FloatFormat => operands[0].format!;
const roundingOf = ({ modifiers }: Signature): Rounding =>
  ROUNDINGS.find((name) => modifiers.has(name)) ?? "to_nearest_even";

/** Computes in doubles and rounds to the format. */
function throughNumbers(format: FloatFormat, compute: OnNumbers): Evaluate {
  if (format === F32) return (a, b) => f32FromNumber(compute(f32ToNumber(a), f32ToNumber(b ?? 0)));
  if (format === F64) return (a, b) => f64FromNumber(compute(f64ToNumber(a), f64ToNumber(b ?? 0n)));
  return (a, b) => fromNumber(format, compute(toNumber(format, a), toNumber(format, b ?? 0)));
}

/**
 * An op that rounds its exact value once. `fast` says the same in doubles: for the basic operations, a double has
 * enough bits that rounding it again to f32 does no harm.
 */
function rounded(compute: OnExact, fast?: OnNumbers): Meaning {
  return (signature) => {
    const format = formatOf(signature);
    if (fast && (format === F32 || format === F64)) return throughNumbers(format, fast);
    const read = (bits: Bits | undefined): Exact => (bits === undefined ? NAN : decode(format, bits));
    return (a, b, c) => encode(format, compute(read(a), read(b), read(c)));
  };
}

/** A function that is only as good as its double, so formats wider than that get no value. */
export function approximate(compute: OnNumbers): Meaning {
  return (signature) =>
    holds(F64, formatOf(signature)) ? throughNumbers(formatOf(signature), compute) : () => undefined;
}

export const add = rounded(exact.add, (x, y) => x + y);
export const sub = rounded(exact.subtract, (x, y) => x - y);
export const mul = rounded(exact.multiply, (x, y) => x * y);
export const div = rounded(exact.divide, (x, y) => x / y);
export const rem = rounded(exact.remainder, (x, y) => x % y);
export const sqrt = rounded(exact.squareRoot, Math.sqrt);

export const fma: Meaning = (signature) => {
  const slow = rounded(exact.multiplyAdd)(signature);
  if (formatOf(signature) !== F32) return slow;
  return (a, b, c) => {
    // The product is exact. Rounding the sum twice does harm only where the first rounding lands on a tie.
    const sum = f32ToNumber(a) * f32ToNumber(b) + f32ToNumber(c);
    const near = Math.fround(sum);
    const mirror = 2 * sum - near;
    return near !== sum && Math.fround(mirror) === mirror ? slow(a, b, c) : f32FromNumber(sum);
  };
};

const integral = (rounding: Rounding, fast?: OnNumbers): Meaning => rounded((x) => exact.toIntegral(x, rounding), fast);

export const floor = integral("downward", Math.floor);
export const ceil = integral("upward", Math.ceil);
export const trunc = integral("toward_zero", Math.trunc);
export const round = integral("to_nearest_away", (x) => (x < 0 ? -Math.round(-x) : Math.round(x)));
export const roundEven = integral("to_nearest_even");

/** The lesser or the greater, with -0 below +0. */
function extreme(greater: boolean, x: Exact, y: Exact): Exact {
  const order = exact.order(x, y);
  if (Number.isNaN(order)) return NAN;
  return (order ? order > 0 : y.negative) === greater ? x : y;
}

function ignoringNan(greater: boolean, fast: OnNumbers): Meaning {
  return rounded(
    (x, y) => extreme(greater, x.kind === "nan" ? y : x, y.kind === "nan" ? x : y),
    (x, y) => fast(Number.isNaN(x) ? y : x, Number.isNaN(y) ? x : y),
  );
}

export const minimum = rounded((x, y) => extreme(false, x, y), Math.min);
export const maximum = rounded((x, y) => extreme(true, x, y), Math.max);
export const minNum = ignoringNan(false, Math.min);
export const maxNum = ignoringNan(true, Math.max);
export const clamp = rounded((x, low, high) => extreme(true, extreme(false, x, high), low));

/** An op that only changes the sign bit, to the one that `signOf` gives in place. */
function signing(signOf: (a: bigint, b: bigint) => bigint, single: (a: number, b: number) => number): Meaning {
  return (signature) => {
    const format = formatOf(signature);
    if (format === F32) return (a, b) => single(a as number, b as number) >>> 0;
    const sign = signMask(format);
    return (a, b = 0) => {
      const magnitude = BigInt(a) & ~sign;
      if (format.specials === "negative-zero" && !magnitude) return a;
      return toBits(magnitude | (signOf(BigInt(a), BigInt(b)) & sign), format.width);
    };
  };
}

export const neg = signing(
  (a) => ~a,
  (a) => a ^ 0x80000000,
);
export const abs = signing(
  () => 0n,
  (a) => a & 0x7fffffff,
);
export const copySign = signing(
  (_, b) => b,
  (a, b) => (a & 0x7fffffff) | (b & 0x80000000),
);

/** Squares and multiplies, rounding each step, as LLVM's powi does. */
export const powInteger: Meaning = (signature) => {
  const times = mul(signature);
  const over = div(signature);
  const one = fromNumber(formatOf(signature), 1);
  return (a, b) => {
    const exponent = BigInt(toSigned(b, signature.operands[1].width));
    let result = one;
    let square = a;
    for (let rest = exponent < 0n ? -exponent : exponent; rest; rest >>= 1n) {
      if (rest & 1n) result = times(result, square, 0)!;
      square = times(square, square, 0)!;
    }
    return exponent < 0n ? over(one, result, 0) : result;
  };
};

/** The outcomes of a comparison. */
export const Relation = { Equal: 1, Greater: 2, Less: 4, Unordered: 8 } as const;

/** Each predicate, in the order of MLIR's numbering, with the outcomes that make it true. */
export const PREDICATES = {
  false: 0,
  oeq: 1,
  ogt: 2,
  oge: 3,
  olt: 4,
  ole: 5,
  one: 6,
  ord: 7,
  ueq: 9,
  ugt: 10,
  uge: 11,
  ult: 12,
  ule: 13,
  une: 14,
  uno: 8,
  true: 15,
} as const;
export type Predicate = keyof typeof PREDICATES;

function relate(x: number, y: number): number {
  return x < y ? Relation.Less : x > y ? Relation.Greater : x === y ? Relation.Equal : Relation.Unordered;
}

export const compare: Meaning = (signature) => {
  const format = formatOf(signature);
  // llvm.fcmp spells two of them `_false` and `_true`.
  const isNamed = ([name]: [string, number]): boolean =>
    signature.modifiers.has(name) || signature.modifiers.has(`_${name}`);
  const accepted = Object.entries(PREDICATES).find(isNamed)![1];
  if (format === F32) return (a, b) => (relate(f32ToNumber(a), f32ToNumber(b)) & accepted ? 1 : 0);
  if (format === F64) return (a, b) => (relate(f64ToNumber(a), f64ToNumber(b)) & accepted ? 1 : 0);
  return (a, b) => (relate(exact.order(decode(format, a), decode(format, b)), 0) & accepted ? 1 : 0);
};

function classify(test: (x: Exact, format: FloatFormat) => boolean): Meaning {
  return (signature) => (a) => (test(decode(formatOf(signature), a), formatOf(signature)) ? 1 : 0);
}

export const isNan = classify((x) => x.kind === "nan");
export const isInfinite = classify((x) => x.kind === "infinite");
export const isFiniteNumber = classify((x) => x.kind === "finite");
export const isNormal = classify(
  (x, format) => x.kind === "finite" && x.significand >> BigInt(format.fractionBits) > 0n,
);

/** Between formats. A NaN keeps its sign and the top of its payload, and is made quiet unless widening is a shift. */
export const convert: Meaning = (signature) => {
  const from = formatOf(signature);
  const to = signature.result.format!;
  const rounding = roundingOf(signature);
  if (isShortened(to, from)) return (a) => toBits(BigInt(a) << BigInt(to.width - from.width), to.width);
  const slow = (a: Bits): Bits => encode(to, decode(from, a), rounding);
  if (rounding !== "to_nearest_even" || (from !== F32 && from !== F64)) return slow;
  return (a) => {
    const value = toNumber(from, a);
    return Number.isNaN(value) ? slow(a) : fromNumber(to, value);
  };
};

/** Applies a scale, of which only the exponent counts, and rounds once. */
function scaling(apply: OnExact): Meaning {
  return (signature) => {
    const [from, scaleFormat] = signature.operands.map((operand) => operand.format!);
    return (a, b) => {
      const scale = decode(E8M0, encode(E8M0, { ...decode(scaleFormat, b), negative: false }, "toward_zero"));
      return encode(signature.result.format!, apply(decode(from, a), scale, NAN), roundingOf(signature));
    };
  };
}

export const scaleUp = scaling(exact.multiply);
export const scaleDown = scaling(exact.divide);

function integerToFloat(signed: boolean): Meaning {
  return ({ operands: [{ width }], result: { format }, modifiers }) =>
    (a) => {
      if (modifiers.has("nonNeg") && toSigned(a, width) < 0) return undefined;
      const value = signed ? toSigned(a, width) : a;
      return typeof value === "number" ? fromNumber(format!, value) : encode(format!, fromInteger(value));
    };
}

/** Truncates. What does not fit is poison. */
function floatToInteger(signed: boolean): Meaning {
  return (signature) => {
    const [format, { width }] = [formatOf(signature), signature.result];
    const low = signed ? -(1n << BigInt(width - 1)) : 0n;
    const high = low + (1n << BigInt(width));
    if (width <= 32 && holds(F64, format)) {
      const least = Number(low);
      const bound = Number(high);
      return (a) => {
        const value = Math.trunc(toNumber(format, a));
        return value >= least && value < bound ? toBits(value, width) : undefined;
      };
    }
    return (a) => {
      const x = exact.toIntegral(decode(format, a), "toward_zero");
      const value = exact.toInteger(x);
      return x.kind === "finite" && value >= low && value < high ? toBits(value, width) : undefined;
    };
  };
}

export const fromSigned = integerToFloat(true);
export const fromUnsigned = integerToFloat(false);
export const toSignedInteger = floatToInteger(true);
export const toUnsignedInteger = floatToInteger(false);
