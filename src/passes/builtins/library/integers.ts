// OpenCL C's integer, relational and shuffle functions.
import * as arith from "../../../dialects/arith/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as math from "../../../dialects/math/index.ts";
import type { OpDef } from "../../../ir/op-def.ts";
import { i1, intType, scalarOf, type Type, withScalar } from "../../../ir/types.ts";
import { laneAt, Term } from "../term.ts";
import { type Builtin, builtin, pure, table } from "./builtin.ts";
import { clampInteger } from "./conversions.ts";

function twoResults(def: OpDef, a: Term, b: Term, second: Type): Term[] {
  const op = a.b.op(def, [a.value, a.like(b).value], [a.type, second]);
  return a.b.ir.results(op).map((result) => a.with(result));
}

/** The low and the high half. */
export const fullProduct = (a: Term, b: Term): Term[] =>
  twoResults(a.signed ? arith.mulsiExtended : arith.muluiExtended, a, b, a.type);

export const sumAndCarry = (a: Term, b: Term): Term[] => twoResults(arith.adduiExtended, a, b, withScalar(a.type, i1));

const doubled = (x: Term): Term => x.to(intType(2 * x.width));

export const integerBuiltins = table({
  abs: pure("i>i", (x) => x.abs()),
  abs_diff: pure("ii>i", (a, b) => a.max(b).sub(a.min(b))),
  add_sat: pure("ii>i", (a, b) => a.apply(a.signed ? llvm.saddSat : llvm.uaddSat, b)),
  sub_sat: pure("ii>i", (a, b) => a.apply(a.signed ? llvm.ssubSat : llvm.usubSat, b)),
  hadd: pure("ii>i", (a, b) => a.and(b).add(a.xor(b).shr(1))),
  rhadd: pure("ii>i", (a, b) => a.or(b).sub(a.xor(b).shr(1))),
  clz: pure("i>i", (x) => x.apply(math.ctlz)),
  ctz: pure("i>i", (x) => x.apply(math.cttz)),
  popcount: pure("i>i", (x) => x.apply(math.ctpop)),
  bit_reverse: pure("i>i", (x) => x.apply(llvm.bitreverse)),
  rotate: pure("ii>i", (x, amount) => x.apply(llvm.fshl, x, amount)),
  mul_hi: pure("ii>i", (a, b) => fullProduct(a, b)[1]),
  mad_hi: pure("iii>i", (a, b, c) => fullProduct(a, b)[1].add(c)),
  mad_sat: pure("iii>i", (a, b, c) => clampInteger(doubled(a).mul(b).add(c), a.scalar, a.signed)),
  mul24: pure("ii>i", (a, b) => a.mul(b)),
  mad24: pure("iii>i", (a, b, c) => a.mul(b).add(c)),
  upsample: pure("ii>i", (high, low) => doubled(high).shl(high.width).or(low.unsigned())),

  // These three take floats too.
  min: pure("nn>n", (a, b) => a.min(b)),
  max: pure("nn>n", (a, b) => a.max(b)),
  clamp: pure("nnn>n", (x, low, high) => x.max(low).min(high)),
});

/** True is 1 in a scalar and all ones in a vector. */
function relation(signature: string, holds: (...args: Term[]) => Term): Builtin {
  return builtin(`${signature}>i`, ({ result }, ...args) => {
    const truth = holds(...args);
    return truth.with(truth.value, truth.isVector).to(scalarOf(result));
  });
}

const comparison = (predicate: Parameters<Term["compareFloats"]>[0]): Builtin =>
  relation("ff", (a, b) => a.compareFloats(predicate, b));

function shuffle(sources: readonly Term[], mask: Term): Term {
  const lanes = sources.flatMap((source) => source.lanes());
  return Term.vector(mask.lanes().map((index) => laneAt(lanes, index.and(lanes.length - 1))));
}

export const relationalBuiltins = table({
  isequal: comparison("oeq"),
  isnotequal: comparison("une"),
  isgreater: comparison("ogt"),
  isgreaterequal: comparison("oge"),
  isless: comparison("olt"),
  islessequal: comparison("ole"),
  islessgreater: comparison("one"),
  isordered: comparison("ord"),
  isunordered: comparison("uno"),
  isfinite: relation("f", (x) => x.isFinite()),
  isinf: relation("f", (x) => x.isInfinite()),
  isnan: relation("f", (x) => x.isNan()),
  isnormal: relation("f", (x) => x.test(math.isnormal)),
  signbit: relation("f", (x) => x.signBit()),
  any: relation("i", (x) =>
    x
      .lanes()
      .reduce((a, b) => a.or(b))
      .signBit(),
  ),
  all: relation("i", (x) =>
    x
      .lanes()
      .reduce((a, b) => a.and(b))
      .signBit(),
  ),

  bitselect: pure("nnn>n", (a, b, mask) => a.bits().xor(a.bits().xor(b.bits()).and(mask.bits())).as(a.scalar)),
  select: pure("nni>n", (a, b, mask) => a.unless(mask.isVector ? mask.signBit() : mask.ne(0), b)),
  shuffle: pure("ni>n", (x, mask) => shuffle([x], mask)),
  shuffle2: pure("nni>n", (x, y, mask) => shuffle([x, y], mask)),
});
