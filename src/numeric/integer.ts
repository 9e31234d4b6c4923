// The meanings of integer ops, at any width.
import { type Bits, bitLength, type Evaluate, type Meaning, toBits, toSigned } from "./meaning.ts";

type Wide = (a: bigint, b: bigint, width: bigint, c: bigint) => bigint | undefined;
type Narrow = (a: number, b: number, width: number) => number | undefined;

/**
 * An op from its exact value, which is then wrapped. `narrow` says the same on numbers, for ops that are common
 * enough to spare the bigints.
 */
function arithmetic(reading: "signed" | "unsigned", wide: Wide, narrow?: Narrow): Meaning {
  const signed = reading === "signed";
  return ({ operands: [{ width }], result }) => {
    if (narrow && width <= 32 && result.width <= 32) {
      const spare = 32 - width;
      const resultSpare = 32 - result.width;
      return (a, b) => {
        const x = a as number;
        const y = b as number;
        const value = signed ? narrow((x << spare) >> spare, (y << spare) >> spare, width) : narrow(x, y, width);
        return value === undefined ? undefined : (value << resultSpare) >>> resultSpare;
      };
    }
    const size = BigInt(width);
    const read = signed ? (bits: Bits) => BigInt.asIntN(width, BigInt(bits)) : BigInt;
    return (a, b = 0, c = 0) => {
      const value = wide(read(a), read(b), size, read(c));
      return value === undefined ? undefined : toBits(value, result.width);
    };
  };
}

const unsigned = (wide: Wide, narrow?: Narrow): Meaning => arithmetic("unsigned", wide, narrow);
const signed = (wide: Wide, narrow?: Narrow): Meaning => arithmetic("signed", wide, narrow);

/** Adds the poison that each named flag brings, where its test gives 1. */
function flagged(meaning: Meaning, poisons: Record<string, Meaning>): Meaning {
  return (signature) =>
    Object.entries(poisons).reduce<Evaluate>((evaluate, [flag, test]) => {
      if (!signature.modifiers.has(flag)) return evaluate;
      const isPoison = test(signature);
      return (a, b, c) => (isPoison(a, b, c) ? undefined : evaluate(a, b, c));
    }, meaning(signature));
}

/** Gives 1 where the exact value does not fit the result. Doubles are exact enough: rounding keeps the order. */
function overflows(reading: "signed" | "unsigned", wide: Wide, narrow?: Narrow): Meaning {
  return (signature) => {
    const { width } = signature.result;
    const low = reading === "signed" ? -(1n << BigInt(width - 1)) : 0n;
    const high = low + (1n << BigInt(width));
    const narrowLow = Number(low);
    const narrowHigh = Number(high);
    return arithmetic(
      reading,
      (a, b, size, c) => {
        const value = wide(a, b, size, c);
        return value === undefined || value < low || value >= high ? 1n : 0n;
      },
      narrow &&
        ((a, b, size) => {
          const value = narrow(a, b, size);
          return value === undefined || value < narrowLow || value >= narrowHigh ? 1 : 0;
        }),
    )(signature);
  };
}

/** An op that wraps, unless `nsw` or `nuw` promise that it need not. */
function wrapping(wide: Wide, exact: Narrow, wrapped: Narrow = exact): Meaning {
  const poisons = { nsw: overflows("signed", wide, exact), nuw: overflows("unsigned", wide, exact) };
  return flagged(unsigned(wide, wrapped), poisons);
}

const identity = <T>(a: T): T => a;
const bit = (condition: boolean): bigint => (condition ? 1n : 0n);
const clamp = (a: bigint, low: bigint, high: bigint): bigint => (a < low ? low : a > high ? high : a);
const floorQuotient = (a: bigint, b: bigint): bigint => a / b - bit(a % b !== 0n && a < 0n !== b < 0n);
const isZero = unsigned((a) => bit(!a));

export const add = wrapping(
  (a, b) => a + b,
  (a, b) => a + b,
);
export const sub = wrapping(
  (a, b) => a - b,
  (a, b) => a - b,
);
export const mul = wrapping(
  (a, b) => a * b,
  (a, b) => a * b,
  Math.imul,
);
export const and = unsigned(
  (a, b) => a & b,
  (a, b) => a & b,
);
export const or = flagged(
  unsigned(
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  { isDisjoint: and },
);
export const xor = unsigned(
  (a, b) => a ^ b,
  (a, b) => a ^ b,
);

// The amount is read unsigned, so the signed readings below take its low bits back.
const amountOf = (b: bigint, width: bigint): bigint => BigInt.asUintN(Number(width), b);
const losesBits = { isExact: unsigned((a, b, width) => bit(b >= width || BigInt.asUintN(Number(b), a) !== 0n)) };

export const shl = wrapping(
  (a, b, width) => (amountOf(b, width) < width ? a << amountOf(b, width) : undefined),
  (a, b, width) => (b >>> 0 < width ? a * 2 ** b : undefined),
  (a, b, width) => (b < width ? a << b : undefined),
);
export const shrU = flagged(
  unsigned(
    (a, b, width) => (b < width ? a >> b : undefined),
    (a, b, width) => (b < width ? a >>> b : undefined),
  ),
  losesBits,
);
export const shrS = flagged(
  signed(
    (a, b, width) => (b >= 0n && b < width ? a >> b : undefined),
    (a, b, width) => (b >= 0 && b < width ? a >> b : undefined),
  ),
  losesBits,
);

/** Division has no value for a zero divisor, or where the most negative number is divided by -1. */
function division(reading: "signed" | "unsigned", wide: Wide, narrow?: Narrow): Meaning {
  return arithmetic(
    reading,
    (a, b, width, c) => (b === 0n || (b === -1n && a === -(1n << (width - 1n))) ? undefined : wide(a, b, width, c)),
    narrow && ((a, b, width) => (b === 0 || (b === -1 && a === -1 << (width - 1)) ? undefined : narrow(a, b, width))),
  );
}

const quotient: [Wide, Narrow] = [(a, b) => a / b, (a, b) => a / b];
const remainder: [Wide, Narrow] = [(a, b) => a % b, (a, b) => a % b];

export const remU = division("unsigned", ...remainder);
export const remS = division("signed", ...remainder);
export const divU = flagged(division("unsigned", ...quotient), { isExact: remU });
export const divS = flagged(division("signed", ...quotient), { isExact: remS });
export const ceilDivU = division("unsigned", (a, b) => (a + b - 1n) / b);
export const ceilDivS = division("signed", (a, b) => -floorQuotient(-a, b));
export const floorDivS = division("signed", floorQuotient);

export const minU = unsigned(
  (a, b) => (a < b ? a : b),
  (a, b) => Math.min(a, b),
);
export const minS = signed(
  (a, b) => (a < b ? a : b),
  (a, b) => Math.min(a, b),
);
export const maxU = unsigned(
  (a, b) => (a > b ? a : b),
  (a, b) => Math.max(a, b),
);
export const maxS = signed(
  (a, b) => (a > b ? a : b),
  (a, b) => Math.max(a, b),
);

export const carry = unsigned(
  (a, b, width) => (a + b) >> width,
  (a, b, width) => (a + b >= 2 ** width ? 1 : 0),
);
export const mulHighU = unsigned((a, b, width) => (a * b) >> width);
export const mulHighS = signed((a, b, width) => (a * b) >> width);

const saturateU = (a: bigint, width: bigint): bigint => clamp(a, 0n, (1n << width) - 1n);
const saturateS = (a: bigint, width: bigint): bigint => clamp(a, -(1n << (width - 1n)), (1n << (width - 1n)) - 1n);

export const addSatU = unsigned((a, b, width) => saturateU(a + b, width));
export const addSatS = signed((a, b, width) => saturateS(a + b, width));
export const subSatU = unsigned((a, b, width) => saturateU(a - b, width));
export const subSatS = signed((a, b, width) => saturateS(a - b, width));

export const funnelLeft = unsigned((a, b, width, c) => ((a << width) | b) >> (width - (c % width)));
export const funnelRight = unsigned((a, b, width, c) => ((a << width) | b) >> (c % width));
export const threeWayU = unsigned((a, b) => bit(a > b) - bit(a < b));
export const threeWayS = signed((a, b) => bit(a > b) - bit(a < b));

export const abs = flagged(
  signed((a) => (a < 0n ? -a : a), Math.abs),
  { is_int_min_poison: unsigned((a, _, width) => bit(a === 1n << (width - 1n))) },
);
export const leadingZeros = flagged(
  unsigned(
    (a, _, width) => width - BigInt(bitLength(a)),
    (a, _, width) => Math.clz32(a) - 32 + width,
  ),
  { is_zero_poison: isZero },
);
export const trailingZeros = flagged(
  unsigned(
    (a, _, width) => (a ? BigInt(bitLength(a & -a) - 1) : width),
    (a, _, width) => (a ? 31 - Math.clz32(a & -a) : width),
  ),
  { is_zero_poison: isZero },
);
export const populationCount = unsigned(
  (a) => BigInt(a.toString(2).replaceAll("0", "").length),
  (a) => {
    let count = 0;
    for (let rest = a; rest; rest &= rest - 1) count++;
    return count;
  },
);

function reversal(unit: bigint): Meaning {
  return unsigned((a, _, width) => {
    let reversed = 0n;
    for (let at = 0n; at < width; at += unit) reversed = (reversed << unit) | ((a >> at) & ((1n << unit) - 1n));
    return reversed;
  });
}

export const reverseBits = reversal(1n);
export const reverseBytes = reversal(8n);

/** A negative exponent gives the truncated reciprocal, which zero does not have. */
export const power = signed((base, exponent, width) => {
  if (exponent < 0n) return base === 0n ? undefined : base * base === 1n ? base ** (exponent & 1n) : 0n;
  let result = 1n;
  for (let [square, rest] = [base, exponent]; rest; rest >>= 1n) {
    if (rest & 1n) result = BigInt.asUintN(Number(width), result * square);
    square = BigInt.asUintN(Number(width), square * square);
  }
  return result;
});

/** These three keep the value as far as the result's width allows, so they also serve index casts. */
export const truncate = wrapping(identity, identity);
export const signExtend = signed(identity, identity);
export const zeroExtend = flagged(unsigned(identity, identity), { nonNeg: signed((a) => bit(a < 0n)) });

export const bitcast: Meaning = () => identity;
export const select: Meaning = () => (condition, a, b) => (condition ? a : b);

export const PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] as const;
export type Predicate = (typeof PREDICATES)[number];

const RELATIONS: Record<string, (a: Bits, b: Bits) => number> = {
  eq: (a, b) => (a === b ? 1 : 0),
  ne: (a, b) => (a !== b ? 1 : 0),
  lt: (a, b) => (a < b ? 1 : 0),
  le: (a, b) => (a <= b ? 1 : 0),
  gt: (a, b) => (a > b ? 1 : 0),
  ge: (a, b) => (a >= b ? 1 : 0),
};

export const compare: Meaning = ({ operands: [{ width }], modifiers }) => {
  const predicate = PREDICATES.find((name) => modifiers.has(name))!;
  const relation = RELATIONS[predicate.slice(-2)];
  return predicate[0] === "s" ? (a, b) => relation(toSigned(a, width), toSigned(b, width)) : relation;
};
