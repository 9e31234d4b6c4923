// The math, common and geometric functions of OpenCL C, and the math of the C library.
import { fastMath } from "../../../dialects/arith/families.ts";
import * as arith from "../../../dialects/arith/index.ts";
import * as math from "../../../dialects/math/index.ts";
import { dict } from "../../../ir/dict.ts";
import type { OpDef } from "../../../ir/op-def.ts";
import { i32, scalarOf } from "../../../ir/types.ts";
import * as exact from "../formulas/exact.ts";
import { exp10, root } from "../formulas/exponential.ts";
import { isGammaNegative, lgamma, tgamma } from "../formulas/special.ts";
import { cosPi, sinPi } from "../formulas/trigonometric.ts";
import { laneByLane, Term } from "../term.ts";
import { action, anyOf, type Builtin, builtin, lookUp, pattern, pure, table } from "./builtin.ts";
import { store } from "./memory.ts";

const SAME_NAMES = [
  ...[math.sin, math.cos, math.tan, math.asin, math.acos, math.atan, math.atan2],
  ...[math.sinh, math.cosh, math.tanh, math.asinh, math.acosh, math.atanh],
  ...[math.exp, math.exp2, math.expm1, math.log, math.log2, math.log10, math.log1p, math.erf, math.erfc],
  ...[math.sqrt, math.rsqrt, math.cbrt, math.fma, math.copysign],
  ...[math.ceil, math.floor, math.round, math.roundeven, math.trunc],
];

/** The functions that are one op, under the name that OpenCL and C share. */
const OPS: Readonly<Record<string, OpDef>> = {
  ...Object.fromEntries(SAME_NAMES.map((def) => [def.name.slice("math.".length), def])),
  fabs: math.absf,
  fmax: arith.maxnumf,
  fmaximum: arith.maximumf,
  fmin: arith.minnumf,
  fminimum: arith.minimumf,
  fmod: arith.remf,
  nearbyint: math.roundeven,
  pow: math.powf,
  rint: math.roundeven,
};

function oneOp(name: string): Builtin | undefined {
  const def = lookUp(OPS, name);
  return def && pure(`f{${def.operands.length}}>f`, (x, ...others) => x.apply(def, ...others));
}

/** An op that may be as rough as the target's own function. */
function roughly(def: OpDef, x: Term): Term {
  return x.with(x.b.value(def, [x.value], x.type, dict({ fastmath: fastMath.of("afn") })));
}

/** One that stores a second result through its last parameter. */
function withSecond(signature: string, formula: (...args: Term[]) => readonly Term[]): Builtin {
  return pure(`${signature}p>f`, (...args) => {
    const [first, second] = formula(...args);
    store(second, args.at(-1)!);
    return first;
  });
}

const sum = (terms: readonly Term[]): Term => terms.reduce((a, b) => a.add(b));
const dot = (a: Term, b: Term): Term => sum(a.mul(b).lanes());

/** A power of two that keeps the squares of a vector's lanes from overflow and underflow. */
function safeScale(x: Term): Term {
  const square = dot(x, x);
  const [limit, factor] = [0.8, 0.7].map((share) => 2 ** Math.round(share * x.format.bias));
  return square
    .like(1)
    .unless(square.gt(limit), 1 / factor)
    .unless(square.lt(1 / limit), factor);
}

const length = exact.widened((x) => {
  const scale = safeScale(x);
  const scaled = x.mul(scale);
  return dot(scaled, scaled).sqrt().div(scale);
});

function fastNormalize(x: Term): Term {
  const square = dot(x, x);
  return x.mul(square.apply(math.rsqrt).unless(square.eq(0), 1));
}

const normalize = exact.widened((x) => {
  // Beside an infinite lane the finite ones are nothing.
  const anyInfinite = x
    .isInfinite()
    .lanes()
    .reduce((a, b) => a.or(b));
  const finite = x.unless(anyInfinite, x.mul(0).unless(x.isInfinite(), x.like(1).withSignOf(x)));
  return fastNormalize(finite.mul(safeScale(finite)));
});

function cross(a: Term, b: Term): Term {
  const u = a.lanes();
  const v = a.like(b).lanes();
  const minor = (i: number, j: number): Term => u[i].mul(v[j]).sub(u[j].mul(v[i]));
  return Term.vector(u.map((lane, i) => (i < 3 && u.length > 2 ? minor((i + 1) % 3, (i + 2) % 3) : lane.like(0))));
}

function hypot(x: Term, y: Term): Term {
  return length(Term.vector([x, x.like(y)])).unless(x.isInfinite().or(y.isInfinite()), Infinity);
}

function ilogb(x: Term): Term {
  const exponent = exact.decompose(x)[1].sub(1);
  const [least, greatest] = exponent.range;
  return exponent.unless(exact.isZero(x), least).unless(x.isFinite().not(), greatest);
}

function fract(x: Term): Term[] {
  const whole = x.apply(math.floor);
  const belowOne = 1 - 2 ** -(x.format.fractionBits + 1);
  const part = x.sub(whole);
  return [
    part.unless(part.gt(belowOne), belowOne).unless(x.isInfinite().or(exact.isZero(x)), x.like(0).withSignOf(x)),
    whole,
  ];
}

export function modf(x: Term): Term[] {
  const whole = x.apply(math.trunc);
  return [x.sub(whole).unless(x.isInfinite(), 0).withSignOf(x), whole];
}

function powr(x: Term, y: Term): Term {
  const isIndeterminate = exact.isZero(y).and(exact.isZero(x).or(x.isInfinite())).or(x.eq(1).and(y.isInfinite()));
  return x
    .abs()
    .apply(math.powf, y)
    .unless(x.lt(0).or(isIndeterminate).or(x.compareFloats("uno", y)), Number.NaN);
}

export function powInteger(x: Term, n: Term): Term {
  return x.with(x.b.value(math.fpowi, [x.value, n.shapedAs(x).value], x.type));
}

function smoothstep(low: Term, high: Term, x: Term): Term {
  const t = x.sub(low).div(x.like(high).sub(low)).max(0).min(1);
  return t.mul(t).mul(t.like(3).sub(t.add(t)));
}

const formula = (arity: number, compute: (...args: Term[]) => Term): Builtin =>
  pure(`f{${arity}}>f`, exact.widened(compute));
const inHalfTurns = (def: OpDef): Builtin =>
  formula(def.operands.length, (x, ...others) => x.apply(def, ...others).mul(1 / Math.PI));
const toInteger = (def: OpDef): Builtin =>
  builtin("f>i", ({ result }, x) => exact.saturate(x.apply(def), scalarOf(result), true));
const scaling = pure("fi>f", (x, n) => exact.ldexp(x, n.shapedAs(x)));

/** What OpenCL and C have in common, and C's own names. */
export const standardMath = anyOf(
  oneOp,
  table({
    acospi: inHalfTurns(math.acos),
    asinpi: inHalfTurns(math.asin),
    atanpi: inHalfTurns(math.atan),
    atan2pi: inHalfTurns(math.atan2),
    sinpi: formula(1, sinPi),
    cospi: formula(1, cosPi),
    tanpi: formula(1, (x) => sinPi(x).div(cosPi(x))),
    exp10: formula(1, exp10),
    hypot: formula(2, (...args) => laneByLane(args, hypot)),
    tgamma: formula(1, tgamma),
    lgamma: formula(1, lgamma),
    lgamma_r: withSecond("f", (x) => {
      const sign = Term.constant(x.b, i32, 1);
      return [exact.widened(lgamma)(x), sign.unless(isGammaNegative(x), -1)];
    }),
    fdim: pure("ff>f", (x, y) => x.sub(y).unless(x.le(y), 0)),
    frexp: withSecond("f", exact.frexp),
    ldexp: scaling,
    scalbn: scaling,
    scalbln: scaling,
    ilogb: pure("f>i", ilogb),
    logb: pure("f>f", (x) =>
      x
        .isFinite()
        .select(x.like(ilogb(x)), x.abs())
        .unless(exact.isZero(x), -Infinity),
    ),
    modf: withSecond("f", modf),
    nextafter: pure("ff>f", exact.nextAfter),
    remainder: formula(2, (x, y) => exact.remainder(x, y)[0]),
    remquo: withSecond("ff", exact.remainder),
    lrint: toInteger(math.roundeven),
    llrint: toInteger(math.roundeven),
    lround: toInteger(math.round),
    llround: toInteger(math.round),
  }),
);

const ROUGH: Readonly<Record<string, Builtin>> = {
  divide: pure("ff>f", (x, y) => x.div(y)),
  recip: pure("f>f", (x) => x.like(1).div(x)),
  exp10: pure("f>f", (x) => roughly(math.exp2, x.mul(Math.log2(10)))),
  log10: pure("f>f", (x) => roughly(math.log2, x).mul(Math.log10(2))),
  powr: pure("ff>f", (x, y) => roughly(math.exp2, y.mul(roughly(math.log2, x))).unless(exact.isZero(y), 1)),
};

const approximations = pattern(/^(?:native|half)_(\w+)$/, (name) => {
  const def = lookUp(OPS, name);
  return lookUp(ROUGH, name) ?? (def?.operands.length === 1 ? pure("f>f", (x) => roughly(def, x)) : undefined);
});

export const sineAndCosine = (x: Term): Term[] => [x.apply(math.sin), x.apply(math.cos)];

export const floatBuiltins = anyOf(
  standardMath,
  approximations,
  table({
    fract: withSecond("f", fract),
    sincos: withSecond("f", sineAndCosine),
    mad: pure("fff>f", (a, b, c) => a.mul(b).add(c)),
    maxmag: pure("ff>f", (x, y) => x.max(y).unless(x.abs().gt(y.abs()), x).unless(y.abs().gt(x.abs()), y)),
    minmag: pure("ff>f", (x, y) => x.min(y).unless(x.abs().lt(y.abs()), x).unless(y.abs().lt(x.abs()), y)),
    nan: builtin("i>f", ({ b, result }) => Term.constant(b, result, Number.NaN)),
    pown: pure("fi>f", powInteger),
    powr: pure("ff>f", powr),
    rootn: pure("fi>f", exact.widened(root)),

    degrees: pure("f>f", (x) => x.mul(180 / Math.PI)),
    radians: pure("f>f", (x) => x.mul(Math.PI / 180)),
    mix: pure("fff>f", (x, y, share) => x.add(y.sub(x).mul(share))),
    sign: pure("f>f", (x) => x.like(1).withSignOf(x).unless(exact.isZero(x), x).unless(x.isNan(), 0)),
    step: pure("ff>f", (edge, x) => x.like(1).unless(x.lt(edge), 0)),
    smoothstep: pure("fff>f", smoothstep),

    dot: pure("ff>f", dot),
    cross: pure("ff>f", cross),
    length: pure("f>f", length),
    distance: pure("ff>f", (a, b) => length(a.sub(b))),
    normalize: pure("f>f", normalize),
    fast_length: pure("f>f", (x) => dot(x, x).sqrt()),
    fast_distance: pure("ff>f", (a, b) => dot(a.sub(b), a.sub(b)).sqrt()),
    fast_normalize: pure("f>f", fastNormalize),
  }),
);

/** C's, which stores both results. */
export const storingSincos = action("fpp", (_, x, ...places) => {
  for (const [i, value] of sineAndCosine(x).entries()) store(value, places[i]);
});
