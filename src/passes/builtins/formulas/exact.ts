// Float functions whose results are exact. They read bits, since shaders may flush denormals and assume away NaNs.
import * as arith from "../../../dialects/arith/index.ts";
import * as math from "../../../dialects/math/index.ts";
import { f32, i32, type Type } from "../../../ir/types.ts";
import type { Term } from "../term.ts";

/** The bits without the sign. They order as the absolute values do, with NaNs last. */
export const magnitude = (x: Term): Term => x.bits().and(x.bits().range[1]);
export const isZero = (x: Term): Term => magnitude(x).eq(0);
export const leastNormalBits = (x: Term): bigint => 1n << BigInt(x.format.fractionBits);
export const infinityBits = (x: Term): Term => x.like(Infinity).bits();

export const isNan = (x: Term): Term => magnitude(x).gt(infinityBits(x));
export const isInfinite = (x: Term): Term => magnitude(x).eq(infinityBits(x));
export const isFiniteNumber = (x: Term): Term => magnitude(x).lt(infinityBits(x));
export const isNormal = (x: Term): Term => isFiniteNumber(x).and(magnitude(x).ge(leastNormalBits(x)));

/** Computes on f32 where the operands' format is narrower. */
export function widened(formula: (...operands: Term[]) => Term): (...operands: Term[]) => Term {
  return (...operands) => {
    const [{ width, scalar }] = operands;
    if (width >= 32) return formula(...operands);
    return formula(...operands.map((each) => (each.isFloat ? each.to(f32) : each))).to(scalar);
  };
}

export function copySign(x: Term, sign: Term): Term {
  return magnitude(x).or(sign.bits().and(sign.bits().range[0])).as(x.scalar);
}

export const negateIf = (condition: Term, x: Term): Term => x.unless(condition, x.neg());

export const minNum = (a: Term, b: Term): Term => a.unless(b.lt(a).or(a.isNan()), b);
export const maxNum = (a: Term, b: Term): Term => a.unless(b.gt(a).or(a.isNan()), b);

export function minimum(a: Term, b: Term): Term {
  const isLess = b.lt(a).or(b.eq(a).and(b.signBit()));
  return a.unless(isLess.or(b.isNan()), b);
}

export function maximum(a: Term, b: Term): Term {
  const isGreater = b.gt(a).or(b.eq(a).and(a.signBit()));
  return a.unless(isGreater.or(b.isNan()), b);
}

export const clamp = (x: Term, low: Term, high: Term): Term => x.apply(arith.minimumf, high).apply(arith.maximumf, low);

/** Halves go away from zero. */
export function round(x: Term): Term {
  const whole = x.abs().apply(math.floor);
  return whole.unless(x.abs().sub(whole).ge(0.5), whole.add(1)).withSignOf(x);
}

/** x * 2^n, in two steps so that n may reach twice as far as the format's exponents. */
export function scale(x: Term, n: Term): Term {
  const { bias, fractionBits } = x.format;
  const power = (exponent: Term): Term => x.bits().like(exponent.add(bias)).shl(fractionBits).as(x.scalar);
  const half = n.shr(1);
  return x.mul(power(half)).mul(power(n.sub(half)));
}

/** The fraction, in [0.5, 1), and the i32 exponent of a number that is positive, finite and not zero. */
export function decompose(x: Term): [Term, Term] {
  const { bias, fractionBits } = x.format;
  const isDenormal = magnitude(x).lt(leastNormalBits(x));
  // A denormal's bits count units in the last place, so as an integer it converts exactly.
  const normal = magnitude(x).unless(isDenormal, x.like(magnitude(x)).bits());
  const exponent = normal
    .shr(fractionBits)
    .to(i32)
    .sub(bias - 1);
  const fraction = normal.and(leastNormalBits(x) - 1n).or(x.like(0.5).bits());
  return [fraction.as(x.scalar), exponent.unless(isDenormal, exponent.sub(bias + fractionBits - 1))];
}

export function frexp(x: Term): [Term, Term] {
  const [fraction, exponent] = decompose(x);
  const isSpecial = isZero(x).or(x.isFinite().not());
  return [fraction.withSignOf(x).unless(isSpecial, x), exponent.unless(isSpecial, 0)];
}

export function ldexp(x: Term, n: Term): Term {
  const { bias, fractionBits } = x.format;
  const within = (value: Term, reach: number): Term => value.min(reach).max(-reach);
  const [fraction, exponent] = frexp(x);
  const steps = within(n.width < 32 ? n.to(i32) : n, 4 * bias);
  return scale(fraction, within(exponent.add(steps), bias + fractionBits + 2));
}

export function nextAfter(x: Term, toward: Term): Term {
  const ordered = (each: Term): Term => negateIf(each.signBit(), magnitude(each));
  const from = ordered(x);
  const to = ordered(toward);
  const grows = from.lt(to).xor(x.signBit());
  const next = x.bits().add(x.bits().like(-1).unless(grows, 1)).as(x.scalar);
  return next
    .unless(isZero(x), x.bits().like(1).as(x.scalar).withSignOf(toward))
    .unless(from.eq(to), toward)
    .unless(x.isNan().or(toward.isNan()), Number.NaN);
}

/** IEEE's remainder, and the low seven bits of the rounded quotient, with its sign. */
export function remainder(x: Term, y: Term): [Term, Term] {
  const divisor = y.abs();
  const reduced = x.abs().rem(divisor.mul(128));
  const rest = reduced.rem(divisor);
  const isDefined = rest.isNan().not();
  const times = isDefined.select(reduced.sub(rest).div(divisor).rint().to(i32), 0);
  const excess = divisor.sub(rest);
  const roundsUp = rest.gt(excess).or(rest.eq(excess).and(times.and(1).ne(0)));
  const quotient = times.add(roundsUp).and(127);
  return [negateIf(x.signBit(), rest.unless(roundsUp, excess.neg())), negateIf(x.signBit().xor(y.signBit()), quotient)];
}

/** Converts to an integer, or the nearest one that the type has. NaN gives zero. */
export function saturate(x: Term, scalar: Type, signed: boolean): Term {
  const converted = x.to(scalar, signed);
  const [least, greatest] = converted.range;
  return converted
    .unless(x.le(least), least)
    .unless(x.ge(greatest + 1n), greatest)
    .unless(x.isNan(), 0);
}
