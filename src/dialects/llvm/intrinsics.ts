// The intrinsics that compute a value from values.
import { anyType, integerAttr, sameAs, signlessInteger, type ValueSpec } from "../../ir/constraints.ts";
import { defineOp, type OpDef, type OpSpec, Trait } from "../../ir/op-def.ts";
import { f64, i1, i32, i64, scalarOf, structType, withScalar } from "../../ir/types.ts";
import * as int from "../../numeric/integer.ts";
import type { Meaning } from "../../numeric/meaning.ts";
import * as arith from "../arith/index.ts";
import * as math from "../math/index.ts";
import { fastMathAttrs } from "./arithmetic.ts";
import { aggregate, floats, integers, llvmType, pointers, vector } from "./types.ts";

const LANEWISE = Trait.Pure | Trait.Elementwise;
const CALL_SYNTAX = "`(` custom<Operands> `)` attr-dict `:` functional-type($operands, $results)";

/** With no syntax of its own, an intrinsic is printed in generic form. */
export function intrinsic(name: string, spec: OpSpec): OpDef {
  return defineOp(`llvm.intr.${name}`, spec);
}

/** One that is spelt as a call. */
function called(name: string, spec: OpSpec): OpDef {
  const operands = Object.keys(spec.operands ?? {}).map((each) => `$${each}`);
  return intrinsic(name, {
    traits: LANEWISE,
    syntax: CALL_SYNTAX.replace("custom<Operands>", () => operands.join(" `,` ")),
    ...spec,
  });
}

/** One whose operands all have the type of its result. */
function uniform(name: string, arity: number, type: ValueSpec, computes: OpDef | Meaning | undefined): OpDef {
  return called(name, {
    attrs: type === floats ? fastMathAttrs : undefined,
    operands: Object.fromEntries(["a", "b", "c"].slice(0, arity).map((each) => [each, sameAs("res")])),
    results: { res: type },
    ...(typeof computes === "function" ? { meaning: computes } : { twin: computes }),
  });
}

export const bitreverse = uniform("bitreverse", 1, integers, int.reverseBits);
export const bswap = uniform("bswap", 1, integers, int.reverseBytes);
export const ctpop = uniform("ctpop", 1, integers, math.ctpop);
export const smax = uniform("smax", 2, integers, arith.maxsi);
export const smin = uniform("smin", 2, integers, arith.minsi);
export const umax = uniform("umax", 2, integers, arith.maxui);
export const umin = uniform("umin", 2, integers, arith.minui);
export const saddSat = uniform("sadd.sat", 2, integers, int.addSatS);
export const uaddSat = uniform("uadd.sat", 2, integers, int.addSatU);
export const ssubSat = uniform("ssub.sat", 2, integers, int.subSatS);
export const usubSat = uniform("usub.sat", 2, integers, int.subSatU);
export const sshlSat = uniform("sshl.sat", 2, integers, undefined);
export const ushlSat = uniform("ushl.sat", 2, integers, undefined);
export const fshl = uniform("fshl", 3, integers, int.funnelLeft);
export const fshr = uniform("fshr", 3, integers, int.funnelRight);

function withPoisonFlag(name: string, flag: string, twin: OpDef): OpDef {
  return intrinsic(name, {
    attrs: { [flag]: integerAttr(i1) },
    operands: { in: sameAs("res") },
    results: { res: integers },
    traits: LANEWISE,
    twin,
  });
}

export const abs = withPoisonFlag("abs", "is_int_min_poison", math.absi);
export const ctlz = withPoisonFlag("ctlz", "is_zero_poison", math.ctlz);
export const cttz = withPoisonFlag("cttz", "is_zero_poison", math.cttz);

const integerPair = { a: integers, b: sameAs("a") };

export const scmp = called("scmp", { operands: integerPair, results: { res: integers }, meaning: int.threeWayS });
export const ucmp = called("ucmp", { operands: integerPair, results: { res: integers }, meaning: int.threeWayU });

function withOverflow(name: string): OpDef {
  return intrinsic(`${name}.with.overflow`, {
    operands: integerPair,
    results: { res: sameAs("a", (type) => structType([type, withScalar(type, i1)])) },
    traits: Trait.Pure,
  });
}

export const saddWithOverflow = withOverflow("sadd");
export const uaddWithOverflow = withOverflow("uadd");
export const ssubWithOverflow = withOverflow("ssub");
export const usubWithOverflow = withOverflow("usub");
export const smulWithOverflow = withOverflow("smul");
export const umulWithOverflow = withOverflow("umul");

const unary = (name: string, twin?: OpDef): OpDef => uniform(name, 1, floats, twin);

export const fabs = unary("fabs", math.absf);
export const ceil = unary("ceil", math.ceil);
export const floor = unary("floor", math.floor);
/** `llvm.intr.trunc`. */
export const ftrunc = unary("trunc", math.trunc);
export const round = unary("round", math.round);
export const roundeven = unary("roundeven", math.roundeven);
export const rint = unary("rint", math.roundeven);
export const nearbyint = unary("nearbyint", math.roundeven);
export const sqrt = unary("sqrt", math.sqrt);
export const exp = unary("exp", math.exp);
export const exp2 = unary("exp2", math.exp2);
export const exp10 = unary("exp10");
export const log = unary("log", math.log);
export const log2 = unary("log2", math.log2);
export const log10 = unary("log10", math.log10);
export const sin = unary("sin", math.sin);
export const cos = unary("cos", math.cos);
export const tan = unary("tan", math.tan);
export const asin = unary("asin", math.asin);
export const acos = unary("acos", math.acos);
export const atan = unary("atan", math.atan);
export const sinh = unary("sinh", math.sinh);
export const cosh = unary("cosh", math.cosh);
export const tanh = unary("tanh", math.tanh);
export const atan2 = uniform("atan2", 2, floats, math.atan2);
export const pow = uniform("pow", 2, floats, math.powf);
export const copysign = uniform("copysign", 2, floats, math.copysign);
export const maxnum = uniform("maxnum", 2, floats, arith.maxnumf);
export const minnum = uniform("minnum", 2, floats, arith.minnumf);
export const maximum = uniform("maximum", 2, floats, arith.maximumf);
export const minimum = uniform("minimum", 2, floats, arith.minimumf);
export const fma = uniform("fma", 3, floats, math.fma);
/** It may round once or twice, as the target prefers, so it has no twin. */
export const fmuladd = uniform("fmuladd", 3, floats, undefined);

const scaling = { attrs: fastMathAttrs, operands: { val: floats, power: integers }, results: { res: sameAs("val") } };
const splitting = { attrs: fastMathAttrs, operands: { val: floats }, results: { res: aggregate }, traits: Trait.Pure };
const rounding = { operands: { val: floats }, results: { res: integers } };

/** The power is one integer, also for a vector. */
export const powi = called("powi", scaling);
export const ldexp = called("ldexp", scaling);
export const frexp = called("frexp", splitting);
export const sincos = called("sincos", splitting);
export const lround = called("lround", rounding);
export const llround = called("llround", rounding);
export const lrint = called("lrint", rounding);
export const llrint = called("llrint", rounding);

export const isFpclass = intrinsic("is.fpclass", {
  attrs: { bit: integerAttr(i32) },
  operands: { in: floats },
  results: { res: integers },
  traits: LANEWISE,
});

const reduced = { results: { res: sameAs("in", scalarOf) }, traits: Trait.Pure };
const integerReduction = (name: string): OpDef =>
  intrinsic(`vector.reduce.${name}`, { operands: { in: vector }, ...reduced });
const floatReduction = (name: string): OpDef =>
  called(`vector.reduce.${name}`, { attrs: fastMathAttrs, operands: { in: vector }, ...reduced });
const accumulation = (name: string): OpDef =>
  intrinsic(`vector.reduce.${name}`, {
    attrs: fastMathAttrs,
    operands: { start_value: floats, in: vector },
    ...reduced,
  });

export const vectorReduceAdd = integerReduction("add");
export const vectorReduceMul = integerReduction("mul");
export const vectorReduceAnd = integerReduction("and");
export const vectorReduceOr = integerReduction("or");
export const vectorReduceXor = integerReduction("xor");
export const vectorReduceSmax = integerReduction("smax");
export const vectorReduceSmin = integerReduction("smin");
export const vectorReduceUmax = integerReduction("umax");
export const vectorReduceUmin = integerReduction("umin");
export const vectorReduceFmax = floatReduction("fmax");
export const vectorReduceFmin = floatReduction("fmin");
export const vectorReduceFmaximum = floatReduction("fmaximum");
export const vectorReduceFminimum = floatReduction("fminimum");
export const vectorReduceFadd = accumulation("fadd");
export const vectorReduceFmul = accumulation("fmul");

const pure = (name: string, spec: OpSpec): OpDef => intrinsic(name, { traits: Trait.Pure, ...spec });

export const vectorInterleave2 = pure("vector.interleave2", {
  operands: { vec1: vector, vec2: sameAs("vec1") },
  results: { res: vector },
});
export const vectorDeinterleave2 = pure("vector.deinterleave2", {
  operands: { vec: vector },
  results: { res: aggregate },
});
export const vectorInsert = pure("vector.insert", {
  attrs: { pos: integerAttr(i64) },
  operands: { dstvec: sameAs("res"), srcvec: vector },
  results: { res: vector },
  syntax: "$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($res)",
});
export const vectorExtract = pure("vector.extract", {
  attrs: { pos: integerAttr(i64) },
  operands: { srcvec: vector },
  results: { res: vector },
  syntax: "$srcvec `[` $pos `]` attr-dict `:` type($res) `from` type($srcvec)",
});
export const getActiveLaneMask = pure("get.active.lane.mask", {
  operands: { base: signlessInteger, n: signlessInteger },
  results: { res: vector },
  syntax: "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)",
});
export const stepvector = pure("stepvector", { results: { res: vector }, syntax: "attr-dict `:` type($res)" });
export const vscale = pure("vscale", { results: { res: signlessInteger } });
export const isConstant = pure("is.constant", { operands: { val: llvmType }, results: { res: signlessInteger } });

export const ptrmask = pure("ptrmask", {
  operands: { ptr: pointers, mask: integers },
  results: { res: sameAs("ptr") },
  syntax: "$ptr `,` $mask attr-dict `:` functional-type($operands, $results)",
});

const expectation = { operands: { val: integers, expected: sameAs("val") }, results: { res: sameAs("val") } };

/** These three give their first operand. */
export const expect = pure("expect", { ...expectation, syntax: "$val `,` $expected attr-dict `:` type($val)" });
export const expectWithProbability = pure("expect.with.probability", {
  ...expectation,
  attrs: { prob: { summary: "64-bit float attribute", accepts: (attr) => attr.kind === "float", type: f64 } },
  syntax: "$val `,` $expected `,` $prob attr-dict `:` type($val)",
});
export const ssaCopy = pure("ssa.copy", {
  operands: { operand: anyType },
  results: { res: sameAs("operand") },
  syntax: "$operand attr-dict `:` type($operand)",
});
