// The long stretches of f64 formulas, in loops on 64-bit integers.
//
// A shader compiler inlines every call, so a few hundred software f64 ops take it minutes. These take it a moment.
import * as math from "../../../dialects/math/index.ts";
import { i32, i64, intType } from "../../../ir/types.ts";
import { Term } from "../term.ts";

/** Bits after the point of an i64, which then holds numbers between -2 and 2. */
const PLACES = 62;
const ONE = 1n << BigInt(PLACES);
const i128 = intType(128);

/** Constants are left to the float formulas, which fold. */
export const suitsFixedPoint = (x: Term): boolean => x.width === 64 && !x.b.ir.constant(x.value);

const product = (x: Term, y: Term): Term => x.to(i128).mul(y);
const times = (x: Term, y: Term): Term => product(x, y).shr(PLACES).to(i64);

/** x × 2^n through the exponent field, for a result in the normal range. */
function shifted(x: Term, n: number): Term {
  return x
    .bits()
    .add(BigInt(n) << BigInt(x.format.fractionBits))
    .as(x.scalar);
}

function horner(x: Term, coefficients: readonly bigint[]): Term {
  const { b } = x;
  const last = coefficients.length - 1;
  const coefficientBefore = (n: Term): Term =>
    coefficients.slice(1, last).reduce((chosen, each, i) => chosen.unless(n.eq(i + 2), each), x.like(coefficients[0]));
  const [, sum] = b.while(
    [b.int(i32, last), x.like(coefficients[last]).value],
    ([n]) => b.compare("ne", n, 0n),
    ([n, sofar]) => [b.sub(n, 1n), times(x.with(sofar), x).add(coefficientBefore(new Term(b, n))).value],
  );
  return x.with(sum);
}

/** For |x| up to 1, and a sum that is neither near zero nor as large as 2. */
export function polynomial(x: Term, coefficients: readonly number[]): Term {
  const fixed = coefficients.map((each) => BigInt(Math.round(each * 2 ** PLACES)));
  return shifted(x.like(horner(shifted(x, PLACES).to(i64), fixed)), -PLACES);
}

/** 1, 1/3, 1/5…: atanh(s) / s to the last place, for s² below 0.03. */
const ATANH_SERIES = Array.from({ length: 13 }, (_, n) => ONE / BigInt(2 * n + 1));

/** The significand of a number between ½ and 2 has this many bits after the point. */
const SIGNIFICAND_PLACES = 53;
export const LOG_PLACES = SIGNIFICAND_PLACES + PLACES;

/**
 * ln(m × 2^k) for m between √½ and √2, as a high part of `highBits` bits and the rest. `ln2` has `LOG_PLACES` places.
 * ln m = (m - 1) × 2 / (m + 1) × atanh(s) / s, whose first factor is exact, so the error stays relative near 1.
 */
export function logarithm(m: Term, k: Term, ln2: bigint, highBits: number): [Term, Term] {
  const one = 1n << BigInt(SIGNIFICAND_PLACES);
  const whole = shifted(m, SIGNIFICAND_PLACES).to(i64, false);
  const excess = whole.sub(one).bits();
  const wideSum = whole.add(one).to(i128);
  const twoOverSum = wideSum
    .like(2n * one * ONE)
    .div(wideSum)
    .to(i64);
  const s = product(excess.abs().unsigned(), twoOverSum)
    .shr(SIGNIFICAND_PLACES + 1)
    .to(i64);
  const factor = times(twoOverSum, horner(times(s, s), ATANH_SERIES));
  const total = product(excess, factor).add(k.to(i128).mul(ln2));

  const lowBits = total
    .like(128 - highBits)
    .sub(total.abs().apply(math.ctlz))
    .max(0);
  const high = total.and(total.like(-1).shl(lowBits));
  const toFloat = (part: Term): Term => shifted(m.like(part), -LOG_PLACES).unless(part.eq(0), 0);
  return [toFloat(high), toFloat(total.sub(high))];
}
