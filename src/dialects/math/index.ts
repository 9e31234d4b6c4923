// The math dialect.
import { boolShapedAs, floatLike, integerLike, sameAs } from "../../ir/constraints.ts";
import type { OpDef } from "../../ir/op-def.ts";
import * as functions from "../../numeric/float-functions.ts";
import * as float from "../../numeric/float-ops.ts";
import * as int from "../../numeric/integer.ts";
import type { Meaning } from "../../numeric/meaning.ts";
import { elementwise, fastMathFlags, integerBinary, uniform } from "../arith/families.ts";

const integerUnary = (name: string, meaning: Meaning): OpDef => uniform(name, ["operand"], integerLike, { meaning });

export const absi = integerUnary("math.absi", int.abs);
export const ctlz = integerUnary("math.ctlz", int.leadingZeros);
export const cttz = integerUnary("math.cttz", int.trailingZeros);
export const ctpop = integerUnary("math.ctpop", int.populationCount);
export const ipowi = integerBinary("math.ipowi", { meaning: int.power });

const floatOp = (name: string, meaning: Meaning, operands = ["operand"]): OpDef =>
  uniform(name, operands, floatLike, { meaning, flags: fastMathFlags });

export const absf = floatOp("math.absf", float.abs);
export const copysign = floatOp("math.copysign", float.copySign, ["lhs", "rhs"]);
export const sqrt = floatOp("math.sqrt", float.sqrt);
export const fma = floatOp("math.fma", float.fma, ["a", "b", "c"]);
export const floor = floatOp("math.floor", float.floor);
export const ceil = floatOp("math.ceil", float.ceil);
export const trunc = floatOp("math.trunc", float.trunc);
export const round = floatOp("math.round", float.round);
export const roundeven = floatOp("math.roundeven", float.roundEven);

export const clampf = uniform("math.clampf", ["value", "min", "max"], floatLike, {
  syntax: `$value \`to\` \` \` \`[\` $min \`,\` $max \`]\` ${fastMathFlags.syntax} attr-dict \`:\` type($result)`,
  meaning: float.clamp,
  flags: fastMathFlags,
});

const classification = (name: string, meaning: Meaning): OpDef =>
  elementwise(name, "$operand attr-dict `:` type($operand)", {
    operands: { operand: floatLike },
    results: { result: boolShapedAs("operand") },
    meaning,
    flags: fastMathFlags,
  });

export const isfinite = classification("math.isfinite", float.isFiniteNumber);
export const isinf = classification("math.isinf", float.isInfinite);
export const isnan = classification("math.isnan", float.isNan);
export const isnormal = classification("math.isnormal", float.isNormal);

const elementary = (name: string, compute: (x: number) => number): OpDef => floatOp(name, float.approximate(compute));

export const rsqrt = elementary("math.rsqrt", (x) => 1 / Math.sqrt(x));
export const cbrt = elementary("math.cbrt", Math.cbrt);
export const exp = elementary("math.exp", Math.exp);
export const exp2 = elementary("math.exp2", (x) => 2 ** x);
export const expm1 = elementary("math.expm1", Math.expm1);
export const log = elementary("math.log", Math.log);
export const log2 = elementary("math.log2", Math.log2);
export const log10 = elementary("math.log10", Math.log10);
export const log1p = elementary("math.log1p", Math.log1p);
export const sin = elementary("math.sin", Math.sin);
export const cos = elementary("math.cos", Math.cos);
export const tan = elementary("math.tan", Math.tan);
export const asin = elementary("math.asin", Math.asin);
export const acos = elementary("math.acos", Math.acos);
export const atan = elementary("math.atan", Math.atan);
export const sinh = elementary("math.sinh", Math.sinh);
export const cosh = elementary("math.cosh", Math.cosh);
export const tanh = elementary("math.tanh", Math.tanh);
export const asinh = elementary("math.asinh", Math.asinh);
export const acosh = elementary("math.acosh", Math.acosh);
export const atanh = elementary("math.atanh", Math.atanh);
export const erf = elementary("math.erf", functions.erf);
export const erfc = elementary("math.erfc", functions.erfc);

export const atan2 = floatOp("math.atan2", float.approximate(Math.atan2), ["lhs", "rhs"]);
export const powf = floatOp("math.powf", float.approximate(functions.pow), ["lhs", "rhs"]);

export const fpowi = elementwise("math.fpowi", "$lhs `,` $rhs {flags} attr-dict `:` type($lhs) `,` type($rhs)", {
  operands: { lhs: floatLike, rhs: integerLike },
  results: { result: sameAs("lhs") },
  meaning: float.powInteger,
  flags: fastMathFlags,
});

export const sincos = elementwise("math.sincos", "$operand {flags} attr-dict `:` type($operand)", {
  operands: { operand: floatLike },
  results: { sin: sameAs("operand"), cos: sameAs("operand") },
  meaning: [...sin.meanings!, ...cos.meanings!],
  flags: fastMathFlags,
  resultName: (_ir, _op, index) => (index ? "cos" : "sin"),
});
