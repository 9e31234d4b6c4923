// Mathematical constants to any precision, in fixed point, and polynomials.
import { bitLength } from "../../../numeric/meaning.ts";
import type { Term } from "../term.ts";
import { polynomial, suitsFixedPoint } from "./fixed-point.ts";

/** Bits after the point: enough to reduce the largest f64 modulo π/2. */
export const POINT = 1280;
const ONE = 1n << BigInt(POINT);

/** atanh(1/n), or with a negative `sign` atan(1/n). */
function inverseTangent(n: bigint, sign: bigint): bigint {
  let sum = 0n;
  for (let power = ONE / n, odd = 1n; power; power /= sign * n * n, odd += 2n) sum += power / odd;
  return sum;
}

let knownLn2: bigint | undefined;
let knownHalfPi: bigint | undefined;

export function ln2(): bigint {
  knownLn2 ??= 2n * inverseTangent(3n, 1n);
  return knownLn2;
}

/** By Machin's formula. */
export function halfPi(): bigint {
  knownHalfPi ??= 8n * inverseTangent(5n, -1n) - 2n * inverseTangent(239n, -1n);
  return knownHalfPi;
}

/** Numbers that add up to a constant: one of each of these numbers of bits, and then what is left. */
export function pieces(constant: bigint, widths: readonly number[]): number[] {
  let rest = constant;
  return [...widths, 53].map((width) => {
    const dropped = bitLength(rest) - width;
    const top = rest >> BigInt(dropped);
    rest -= top << BigInt(dropped);
    return Number(top) * 2 ** (dropped - POINT);
  });
}

export function factorial(n: number): number {
  return n > 1 ? n * factorial(n - 1) : 1;
}

/** The sum of `coefficient(n) * x^n`, with as many terms as still count beside 1 when |x| is at most `reach`. */
export function series(x: Term, reach: number, coefficient: (n: number) => number): Term {
  const negligible = 2 ** -(x.format.fractionBits + 2);
  let last = 0;
  while (Math.abs(coefficient(last + 1)) * reach ** (last + 1) > negligible) last++;
  if (suitsFixedPoint(x))
    return polynomial(
      x,
      Array.from({ length: last + 1 }, (_, n) => coefficient(n)),
    );
  let sum = x.like(coefficient(last));
  for (let n = last - 1; n >= 0; n--) sum = sum.mul(x).add(coefficient(n));
  return sum;
}
