// Exponentials, logarithms, powers and the hyperbolic functions, for f32 and f64.
import * as math from "../../../dialects/math/index.ts";
import { i32 } from "../../../ir/types.ts";
import type { Term } from "../term.ts";
import { factorial, ln2, POINT, series } from "./constants.ts";
import { decompose, isZero, negateIf, scale } from "./exact.ts";
import { LOG_PLACES, logarithm, suitsFixedPoint } from "./fixed-point.ts";
import { highBits, Pair } from "./pair.ts";

/** Beyond ± this, 2^x is zero or infinite. */
const exponentReach = (x: Term): number => x.format.bias + x.format.fractionBits + 3;

/** e^r - 1 - r, for |r| up to ln(2) / 2. */
function expTail(r: Term): Term {
  return r.mul(r).mul(series(r, 0.35, (n) => 1 / factorial(n + 2)));
}

/** k and e such that exp(high + low) = 2^k * (1 + e). */
function reduceExp(high: Term, low: Term): [Term, Term] {
  const step = Pair.constant(high, ln2());
  const k = high.add(low).mul(Math.LOG2E).rint();
  const coarse = high.sub(k.mul(step.high));
  const fine = low.sub(k.mul(step.low));
  return [k.to(i32), coarse.add(fine.add(expTail(coarse.add(fine))))];
}

/** What an exponential of x gives: `result` while |x| is below `reach`. */
function bounded(result: Term, x: Term, reach: number): Term {
  const limit = x.like(Infinity).unless(x.signBit(), 0);
  return x.abs().lt(reach).select(result, limit).unless(x.isNan(), x);
}

/** exp(x) * 2^shift, which overflows only if the product does. */
export function expOfPair(x: Pair, shift = 0): Term {
  const [k, e] = reduceExp(x.high, x.low);
  return bounded(scale(e.add(1), k.add(shift)), x.rounded(), exponentReach(e) * Math.LN2);
}

export const exp = (x: Term, shift = 0): Term => expOfPair(new Pair(x, x.like(-0)), shift);

export function exp2(x: Term): Term {
  const k = x.rint();
  const r = x.sub(k).mul(Math.LN2);
  return bounded(scale(r.add(expTail(r)).add(1), k.to(i32)), x, exponentReach(x));
}

export function exp10(x: Term): Term {
  return bounded(expOfPair(preciseLog(x.like(10)).mul(x)), x, exponentReach(x));
}

export function expm1(x: Term): Term {
  const [k, e] = reduceExp(x, x.like(-0));
  const power = scale(x.like(1), k);
  const far = x.apply(math.exp).sub(1);
  return x
    .abs()
    .lt(40)
    .select(power.mul(e).add(power.sub(1)), far)
    .unless(isZero(x), x);
}

/** m and the i32 k such that x = m * 2^k, with m between √½ and √2. */
function reduceLog(x: Term): [Term, Term] {
  const [fraction, exponent] = decompose(x);
  const isLow = fraction.lt(Math.SQRT1_2);
  return [fraction.unless(isLow, fraction.add(fraction)), exponent.sub(isLow)];
}

// With s = (m - 1) / (m + 1), ln m = 2 atanh s = 2s + 2s³/3 + 2s⁵/5 + …, and s² stays below this.
const LOG_REACH = 0.03;

function logNearOne(m: Term): Term {
  const f = m.sub(1);
  const s = f.div(m.add(1));
  const square = s.mul(s);
  // 2s = f - sf, which keeps the division's error out of the leading term.
  return f.sub(s.mul(f.sub(square.mul(series(square, LOG_REACH, (n) => 2 / (2 * n + 3))))));
}

/** For a finite x that is not zero. Its sign is ignored. */
export function preciseLog(x: Term): Pair {
  const [m, k] = reduceLog(x);
  if (suitsFixedPoint(x)) return new Pair(...logarithm(m, k, ln2() >> BigInt(POINT - LOG_PLACES), highBits(x)));
  const s = Pair.of(m.sub(1)).div(Pair.of(m).add(1));
  const square = s.mul(s);
  const tail = series(square.rounded(), LOG_REACH, (n) => 2 / (2 * n + 5)).mul(square.rounded());
  const factor = Pair.of(x.like(2)).div(3).nudged(tail);
  return Pair.constant(x, ln2())
    .mul(x.like(k))
    .add(s.scaled(2).add(square.mul(s).mul(factor)));
}

/** What a logarithm of x gives: `result` if x is positive and finite. */
function onLogDomain(result: Term, x: Term): Term {
  return x.isFinite().select(result, x).unless(x.signBit(), Number.NaN).unless(isZero(x), -Infinity);
}

export function log(x: Term): Term {
  const [m, k] = reduceLog(x);
  const twos = x.like(k);
  const step = Pair.constant(x, ln2());
  return onLogDomain(twos.mul(step.high).add(twos.mul(step.low).add(logNearOne(m))), x);
}

export function log2(x: Term): Term {
  const [m, k] = reduceLog(x);
  return onLogDomain(x.like(k).add(logNearOne(m).mul(Math.LOG2E)), x);
}

export function log10(x: Term): Term {
  return onLogDomain(
    preciseLog(x)
      .div(preciseLog(x.like(10)))
      .rounded(),
    x,
  );
}

export function log1p(x: Term): Term {
  const sum = x.add(1);
  const { high, low } = Pair.of(sum);
  const lost = x.sub(high.sub(1).add(low));
  const plain = sum.apply(math.log);
  return plain.unless(plain.isFinite(), plain.add(lost.div(sum))).unless(isZero(x), x);
}

/** |x| to a finite power. */
function powerOfMagnitude(x: Term, power: Pair): Term {
  const extreme = x.like(0).unless(isZero(x).eq(power.high.signBit()), Infinity);
  return expOfPair(preciseLog(x).mul(power)).unless(isZero(x).or(x.isInfinite()), extreme).unless(x.isNan(), x);
}

export function pow(x: Term, y: Term): Term {
  const isWhole = (value: Term): Term => value.apply(math.floor).eq(value);
  // Any greater power is as good as infinite.
  const reach = 2 ** (x.format.fractionBits + 12);
  const size = powerOfMagnitude(x, Pair.of(y.unless(y.abs().gt(reach), y.like(reach).withSignOf(y))));
  const isOdd = isWhole(y).and(isWhole(y.mul(0.5)).not());
  const isComplex = x.lt(0).and(x.isFinite()).and(isWhole(y).not());
  return negateIf(isOdd.and(x.signBit()), size)
    .unless(isComplex.or(y.isNan()), Number.NaN)
    .unless(isZero(y).or(x.eq(1)), 1);
}

/** An integer that may have more bits than the format of `model` holds. */
function pairOfInteger(model: Term, n: Term): Pair {
  const wide = n.width < 32 ? n.to(i32) : n;
  return Pair.of(model.like(wide.and(-256))).add(model.like(wide.and(255)));
}

const hasOddSign = (x: Term, n: Term): Term => x.signBit().and(n.and(1).ne(0));

export function powInteger(x: Term, n: Term): Term {
  return negateIf(hasOddSign(x, n), powerOfMagnitude(x, pairOfInteger(x, n))).unless(n.eq(0), 1);
}

export function root(x: Term, n: Term): Term {
  const size = powerOfMagnitude(x, Pair.of(x.like(1)).div(pairOfInteger(x, n)));
  const isComplex = x.lt(0).and(n.and(1).eq(0));
  return negateIf(hasOddSign(x, n), size).unless(isComplex.or(n.eq(0)), Number.NaN);
}

export function cbrt(x: Term): Term {
  return powerOfMagnitude(x, Pair.of(x.like(1)).div(3)).withSignOf(x);
}

/** Beyond this, e^-x is nothing beside e^x. */
const ONE_SIDED = 20;

export function sinh(x: Term): Term {
  const grown = x.abs().apply(math.expm1);
  const near = grown.add(grown.div(grown.add(1))).mul(0.5);
  return x.abs().lt(ONE_SIDED).select(near, exp(x.abs(), -1)).withSignOf(x);
}

export function cosh(x: Term): Term {
  const half = exp(x.abs(), -1);
  return half.unless(x.abs().lt(ONE_SIDED), half.add(x.like(0.25).div(half)));
}

export function tanh(x: Term): Term {
  const grown = x.abs().mul(2).apply(math.expm1);
  return grown.div(grown.add(2)).unless(x.abs().gt(ONE_SIDED), 1).withSignOf(x);
}

/** ln(1 + near), or ln(2x) where x is so large that the two agree and `near` might overflow. */
function inverseHyperbolic(x: Term, near: Term): Term {
  const isFar = x.gt(2 ** 28);
  const result = near.unless(isFar, x).apply(math.log1p);
  return result.unless(isFar, x.apply(math.log).add(Math.LN2));
}

export function asinh(x: Term): Term {
  const square = x.mul(x);
  return inverseHyperbolic(x.abs(), x.abs().add(square.div(square.add(1).sqrt().add(1)))).withSignOf(x);
}

export function acosh(x: Term): Term {
  const excess = x.sub(1);
  return inverseHyperbolic(x, excess.add(excess.mul(x.add(1)).sqrt())).unless(x.lt(1), Number.NaN);
}

export function atanh(x: Term): Term {
  const size = x.abs();
  const result = size.add(size).div(x.like(1).sub(size)).apply(math.log1p).mul(0.5);
  return result.unless(size.eq(1), Infinity).unless(size.gt(1), Number.NaN).withSignOf(x);
}
