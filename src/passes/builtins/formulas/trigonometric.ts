// The circular functions and their inverses, for f32 and f64.
import * as math from "../../../dialects/math/index.ts";
import { i32, intType } from "../../../ir/types.ts";
import { Term } from "../term.ts";
import { factorial, halfPi, POINT, pieces, series } from "./constants.ts";
import { isZero, leastNormalBits, magnitude, negateIf } from "./exact.ts";

/** A number of quarter turns, and the angle of at most π/4 that is left. */
type Reduced = [quarters: Term, rest: Term];

/** The bits of the greatest number of quarter turns that `reduceNear` takes. */
const nearBits = (x: Term): number => (x.width === 32 ? 10 : 20);

/** Cody and Waite: π/2 comes in pieces so short that their multiples are exact. */
function reduceNear(x: Term): Reduced {
  const short = x.format.fractionBits + 1 - nearBits(x);
  const quarters = x.mul(2 / Math.PI).rint();
  const rest = pieces(halfPi(), [short, short, short]).reduce((left, piece) => left.sub(quarters.mul(piece)), x);
  return [quarters.to(i32), rest];
}

/** Payne and Hanek: of the bits of 2/π, only a window decides x * 2/π modulo 4. */
function reduceFar(x: Term): Reduced {
  const { bias, fractionBits } = x.format;
  const window = 3 * x.width;
  const places = bias - fractionBits + window - 2;
  const twoOverPi = (1n << BigInt(POINT + places)) / halfPi();
  const table = Term.constant(x.b, intType(32 * Math.ceil(places / 32)), twoOverPi, false);
  const below = x
    .bits()
    .like(2 * bias)
    .sub(magnitude(x).shr(fractionBits));
  const significand = x
    .bits()
    .and(leastNormalBits(x) - 1n)
    .or(leastNormalBits(x));
  const turns = table.shr(below.to(i32)).to(intType(window)).mul(significand.unsigned());
  const quarters = turns.add(1n << BigInt(window - 3)).shr(window - 2);
  return [quarters.to(i32, true), x.like(turns.shl(2).bits()).mul((Math.PI / 2) * 2 ** -window)];
}

/** For a scalar that is not negative. */
function reduce(x: Term): Reduced {
  const isFar = x.gt(2 ** nearBits(x)).and(x.isFinite());
  const arm = (method: (x: Term) => Reduced) => () => method(x).map((part) => part.value);
  const [quarters, rest] = x.b.if(isFar.value, [i32, x.type], arm(reduceFar), arm(reduceNear));
  return [x.with(quarters), x.with(rest)];
}

const SQUARE_REACH = 0.62;

function sineNearZero(r: Term): Term {
  const square = r.mul(r);
  return r.sub(r.mul(square).mul(series(square, SQUARE_REACH, (n) => (-1) ** n / factorial(2 * n + 3))));
}

function cosineNearZero(r: Term): Term {
  const square = r.mul(r);
  return r.like(1).sub(square.mul(series(square, SQUARE_REACH, (n) => (-1) ** n / factorial(2 * n + 2))));
}

const hasBit = (n: Term, bit: number): Term => n.and(bit).ne(0);

/** The sine of |x| and so many more quarter turns. */
function shiftedSine(x: Term, ahead: number): Term {
  const [quarters, rest] = reduce(x.abs());
  const total = quarters.add(ahead);
  const size = hasBit(total, 1).select(cosineNearZero(rest), sineNearZero(rest));
  return x.isFinite().select(negateIf(hasBit(total, 2), size), Number.NaN);
}

export const sin = (x: Term): Term => negateIf(x.signBit(), shiftedSine(x, 0));
export const cos = (x: Term): Term => shiftedSine(x, 1);

export function tan(x: Term): Term {
  const [quarters, rest] = reduce(x.abs());
  const sine = sineNearZero(rest);
  const cosine = cosineNearZero(rest);
  const isOdd = hasBit(quarters, 1);
  const ratio = isOdd.select(cosine.neg(), sine).div(isOdd.select(sine, cosine));
  return x.isFinite().select(negateIf(x.signBit(), ratio), Number.NaN);
}

/** x modulo 2, between -1 and 1. */
const halfTurns = (x: Term): Term => x.sub(x.mul(0.5).rint().mul(2));

export function sinPi(x: Term): Term {
  const turn = halfTurns(x);
  const folded = turn.unless(turn.abs().gt(0.5), x.like(1).withSignOf(turn).sub(turn));
  return folded.mul(Math.PI).apply(math.sin).unless(isZero(folded), x.like(0).withSignOf(x));
}

export function cosPi(x: Term): Term {
  return x.like(0.5).sub(halfTurns(x).abs()).mul(Math.PI).apply(math.sin);
}

export function atan2(y: Term, x: Term): Term {
  const isSteep = magnitude(y).gt(magnitude(x));
  const slope = isSteep.select(x, y).abs().div(isSteep.select(y, x).abs());
  const ratio = slope.unless(magnitude(y).eq(magnitude(x)), 1).unless(isZero(y), 0);
  // atan t = π/4 + atan((t - 1) / (t + 1)) brings the ratio within reach of the series.
  const isPastMiddle = ratio.gt(0.5);
  const t = ratio.unless(isPastMiddle, ratio.sub(1).div(ratio.add(1)));
  const square = t.mul(t);
  const small = t.sub(t.mul(square).mul(series(square, 0.25, (n) => (-1) ** n / (2 * n + 3))));
  const inOctant = small.unless(isPastMiddle, small.add(Math.PI / 4));
  const inQuadrant = inOctant.unless(isSteep, x.like(Math.PI / 2).sub(inOctant));
  const angle = inQuadrant.unless(x.signBit(), x.like(Math.PI).sub(inQuadrant));
  return angle.withSignOf(y).unless(x.isNan().or(y.isNan()), Number.NaN);
}

export const atan = (x: Term): Term => x.apply(math.atan2, 1);

/** √(1 - x²). */
function otherLeg(x: Term): Term {
  return x.like(1).sub(x).mul(x.add(1)).sqrt().unless(x.abs().gt(1), Number.NaN);
}

export const asin = (x: Term): Term => x.apply(math.atan2, otherLeg(x));
export const acos = (x: Term): Term => otherLeg(x).apply(math.atan2, x);
