// The error and gamma functions, for f32 and f64.
import * as math from "../../../dialects/math/index.ts";
import { i32 } from "../../../ir/types.ts";
import { laneAt, type Term } from "../term.ts";
import { factorial, halfPi, series } from "./constants.ts";
import { isZero } from "./exact.ts";
import { expOfPair, preciseLog } from "./exponential.ts";
import { Pair } from "./pair.ts";
import { sinPi } from "./trigonometric.ts";

/** Takes a step for each row of the columns, in a loop, because a driver compiles each software f64 op anew. */
function accumulate(start: Term, columns: readonly number[][], step: (partial: Term, ...row: Term[]) => Term): Term {
  const { b } = start;
  const [, total] = b.while(
    [b.int(i32, 0), start.value],
    ([n]) => b.compare("ult", n, BigInt(columns[0].length)),
    ([n, partial]) => {
      const row = columns.map((column) =>
        laneAt(
          column.map((each) => start.like(each)),
          start.with(n),
        ),
      );
      return [b.add(n, 1n), step(start.with(partial), ...row).value];
    },
  );
  return start.with(total);
}

/** For |x| up to 1. */
function erfNearZero(x: Term): Term {
  const square = x.mul(x);
  const tail = series(square, 1, (n) => (-1) ** n / (factorial(n + 1) * (2 * n + 3)));
  return x.sub(x.mul(square).mul(tail)).mul(2 / Math.sqrt(Math.PI));
}

/** For x from 1. Chiarella and Reichel's trapezoid rule with a step of ½, whose error is below 2^-56. */
function erfcFar(x: Term): Term {
  const square = x.mul(x);
  const nodes = Array.from({ length: x.width === 32 ? 9 : 13 }, (_, n) => (n * n) / 4).reverse();
  const weights = nodes.map((node) => Math.exp(-node) / (node ? Math.PI : 2 * Math.PI));
  const sum = accumulate(x.like(0), [nodes, weights], (partial, node, weight) =>
    partial.add(weight.div(square.add(node))),
  );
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

function logOfPair({ high, low }: Pair): Pair {
  // Three terms of ln(1 + t) are enough for a low part.
  const t = low.div(high);
  return preciseLog(high).nudged(t.sub(t.mul(t).mul(t.like(0.5).sub(t.mul(1 / 3)))));
}

/** ln Γ(x + 1), for x from 0. */
function logFactorial(x: Term): Pair {
  const isSmall = x.lt(STIRLING_FROM);
  // Γ(x + 1) = Γ(x + n) / ((x + 1) … (x + n - 1)).
  const shifts = Array.from({ length: STIRLING_FROM - 1 }, (_, n) => n + 1);
  const divisor = accumulate(x.like(1), [shifts], (product, n) => product.mul(x.add(n)));
  const z = Pair.of(x).add(x.like(1).unless(isSmall, STIRLING_FROM));
  const inverse = x.like(1).div(z.rounded());
  const square = inverse.mul(inverse);
  const tail = accumulate(x.like(0), [STIRLING.toReversed()], (sum, each) => sum.mul(square).add(each)).mul(inverse);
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
