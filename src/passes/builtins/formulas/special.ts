// The error and gamma functions, for f32 and f64.
import * as math from "../../../dialects/math/index.ts";
import type { Term } from "../term.ts";
import { factorial, halfPi, series } from "./constants.ts";
import { isZero } from "./exact.ts";
import { expOfPair, preciseLog } from "./exponential.ts";
import { Pair } from "./pair.ts";
import { sinPi } from "./trigonometric.ts";

/** For |x| up to 1. */
function erfNearZero(x: Term): Term {
  const square = x.mul(x);
  const tail = series(square, 1, (n) => (-1) ** n / (factorial(n + 1) * (2 * n + 3)));
  return x.sub(x.mul(square).mul(tail)).mul(2 / Math.sqrt(Math.PI));
}

/** For x from 1. Chiarella and Reichel's trapezoid rule with a step of ½, whose error is below 2^-56. */
function erfcFar(x: Term): Term {
  const square = x.mul(x);
  let sum = x.like(-0);
  for (let n = x.width === 32 ? 8 : 12; n >= 0; n--) {
    const node = (n * n) / 4;
    sum = sum.add(x.like(Math.exp(-node) / (n ? Math.PI : 2 * Math.PI)).div(square.add(node)));
  }
  const rule = sum.mul(x).mul(expOfPair(Pair.of(x).mul(x).scaled(-1)));
  const pole = x.like(2).div(x.mul(4 * Math.PI).apply(math.expm1));
  return rule.unless(x.lt(2 * Math.PI), rule.sub(pole)).unless(x.gt(30), 0);
}

export function erf(x: Term): Term {
  const far = x.like(1).sub(x.abs().apply(math.erfc));
  return far.unless(x.abs().lt(1), erfNearZero(x)).withSignOf(x);
}

export function erfc(x: Term): Term {
  const far = erfcFar(x.abs());
  return far.unless(x.lt(0), x.like(2).sub(far)).unless(x.abs().lt(1), x.like(1).sub(erfNearZero(x)));
}

/** Stirling's series is exact enough from here on. */
const STIRLING_FROM = 10;
/** B(2n) / (2n (2n - 1)), of the Bernoulli numbers. */
const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156, -3617 / 122400];

function logOfPair(x: Pair): Pair {
  const rounded = x.rounded();
  return preciseLog(rounded).nudged(x.sub(rounded).rounded().div(rounded));
}

/** ln Γ(x + 1), for x from 0. */
function logFactorial(x: Term): Pair {
  const isSmall = x.lt(STIRLING_FROM);
  // Γ(x + 1) = Γ(x + n) / ((x + 1) … (x + n - 1)).
  let divisor = x.like(1);
  for (let n = 1; n < STIRLING_FROM; n++) divisor = divisor.mul(x.add(n));
  const z = Pair.of(x).add(x.like(1).unless(isSmall, STIRLING_FROM));
  const inverse = x.like(1).div(z.rounded());
  const square = inverse.mul(inverse);
  const tail = STIRLING.reduceRight((sum, coefficient) => sum.mul(square).add(coefficient), x.like(0)).mul(inverse);
  const logRootTwoPi = logOfPair(Pair.constant(x, 4n * halfPi())).scaled(0.5);
  const stirling = z.sub(0.5).mul(logOfPair(z)).sub(z).add(logRootTwoPi).nudged(tail);
  return stirling.sub(preciseLog(isSmall.select(divisor, 1)));
}

/** ln |Γ(x)|, through Γ(x) = Γ(x + 1) / x, or for a negative x through Γ(x) = π / (sin(πx) Γ(1 - x)). */
function logGamma(x: Term): Pair {
  const { high, low } = logFactorial(x.abs());
  const sign = x.like(1).withSignOf(x);
  const divisor = x.unless(x.lt(-(2 ** -60)), sinPi(x).div(Math.PI));
  return new Pair(high.mul(sign), low.mul(sign)).sub(preciseLog(divisor));
}

const isPole = (x: Term): Term => x.signBit().and(x.apply(math.floor).eq(x)).or(isZero(x));

export function isGammaNegative(x: Term): Term {
  return x.signBit().and(sinPi(x).signBit());
}

export function lgamma(x: Term): Term {
  // Pairs do not survive overflow, and this far out the first term is all that counts.
  const huge = x.mul(x.apply(math.log).sub(1));
  return logGamma(x)
    .rounded()
    .unless(x.gt(2 ** 64), huge)
    .unless(x.eq(1).or(x.eq(2)), 0)
    .unless(isPole(x), Infinity)
    .unless(x.isNan(), x);
}

export function tgamma(x: Term): Term {
  const size = expOfPair(logGamma(x)).unless(x.gt(200), Infinity);
  return size
    .unless(isGammaNegative(x), size.neg())
    .unless(isPole(x), Number.NaN)
    .unless(isZero(x), x.like(Infinity).withSignOf(x))
    .unless(x.isNan(), x);
}
