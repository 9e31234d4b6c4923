// arith's float ops and casts. Their folds keep every rounding, whatever `fastmath` allows.
import { boolShapedAs, enumAttr, fixedIntegerLike, floatLike, optionalAttr, sameAs } from "../../ir/constraints.ts";
import { Enumeration } from "../../ir/dialect-attributes.ts";
import { shallow } from "../../ir/fold.ts";
import { type Fold, type OpDef, Trait } from "../../ir/op-def.ts";
import { i32, i64, scalarOf, type Type } from "../../ir/types.ts";
import { ROUNDINGS, toNumber } from "../../numeric/float.ts";
import { holds } from "../../numeric/float-format.ts";
import * as float from "../../numeric/float-ops.ts";
import type { Meaning } from "../../numeric/meaning.ts";
import {
  cast,
  elementwise,
  type Flags,
  fastMath,
  fastMathFlags,
  type Member,
  narrows,
  uniform,
  widens,
} from "./families.ts";
import { sameOperands } from "./folds.ts";

const { Commutative } = Trait;

const floatBinary = (name: string, member: Member): OpDef =>
  uniform(name, ["lhs", "rhs"], floatLike, { flags: fastMathFlags, ...member });

// x op neutral  =>  x
function neutral(number: number, commutes: boolean): Fold {
  return shallow((ir, operands, type) => {
    const scalar = scalarOf(type);
    if (scalar.kind !== "float" || scalar.width > 64) return undefined;
    for (let side = 1; side >= (commutes ? 0 : 1); side--) {
      const bits = ir.constantBits(operands[side]);
      if (bits !== undefined && Object.is(toNumber(scalar.format, bits), number)) return operands[1 - side];
    }
    return undefined;
  });
}

// -(-x)  =>  x,  and narrowing x back to the type that it was widened from
function undoes(meaning: Meaning): Fold {
  return (ir, operands, type) => {
    const value = operands[0];
    const inner = ir.definingOp(value);
    if (!inner || ir.def(inner).meanings?.[0] !== meaning || ir.operandType(inner, 0) !== type) return undefined;
    const source = scalarOf(type);
    const middle = scalarOf(ir.type(value));
    const isExact = source.kind === "float" && middle.kind === "float" && holds(middle.format, source.format);
    return isExact ? ir.operand(inner, 0) : undefined;
  };
}

export const addf = floatBinary("arith.addf", { meaning: float.add, fold: neutral(-0, true), traits: Commutative });
export const subf = floatBinary("arith.subf", { meaning: float.sub, fold: neutral(0, false) });
export const mulf = floatBinary("arith.mulf", { meaning: float.mul, fold: neutral(1, true), traits: Commutative });
export const divf = floatBinary("arith.divf", { meaning: float.div, fold: neutral(1, false) });
export const remf = floatBinary("arith.remf", { meaning: float.rem });
export const negf = uniform("arith.negf", ["operand"], floatLike, {
  meaning: float.neg,
  fold: undoes(float.neg),
  flags: fastMathFlags,
});

const extreme = (name: string, meaning: Meaning): OpDef =>
  floatBinary(name, { meaning, fold: sameOperands, traits: Commutative });

export const minimumf = extreme("arith.minimumf", float.minimum);
export const maximumf = extreme("arith.maximumf", float.maximum);
export const minnumf = extreme("arith.minnumf", float.minNum);
export const maxnumf = extreme("arith.maxnumf", float.maxNum);

export const floatPredicate = new Enumeration({
  cases: Object.keys(float.PREDICATES) as float.Predicate[],
  generic: i64,
});

export const cmpf = elementwise("arith.cmpf", "$predicate `,` $lhs `,` $rhs {flags} attr-dict `:` type($lhs)", {
  attrs: { predicate: enumAttr(floatPredicate) },
  operands: { lhs: floatLike, rhs: sameAs("lhs") },
  results: { result: boolShapedAs("lhs") },
  meaning: float.compare,
  flags: fastMathFlags,
});

export const roundingMode = new Enumeration({ cases: ROUNDINGS, generic: i32 });

// On casts `fastmath` has no default, so even `none` is printed.
const widening: Flags = { ...fastMathFlags, attrs: { fastmath: optionalAttr(enumAttr(fastMath)) } };
const narrowing: Flags = {
  attrs: { ...widening.attrs, roundingmode: optionalAttr(enumAttr(roundingMode)) },
  syntax: `($roundingmode^)? ${widening.syntax}`,
};

const betweenFloats = { from: floatLike, to: floatLike, meaning: float.convert };

export const extf = cast("arith.extf", { ...betweenFloats, compatible: widens, flags: widening });
export const truncf = cast("arith.truncf", {
  ...betweenFloats,
  compatible: narrows,
  flags: narrowing,
  fold: undoes(float.convert),
});

function scalingCast(name: string, compatible: (from: Type, to: Type) => boolean, member: Member): OpDef {
  return cast(name, {
    ...betweenFloats,
    ...member,
    compatible,
    operands: { in: floatLike, scale: floatLike },
    syntax: `$in \`,\` $scale ${member.flags?.syntax} attr-dict \`:\` type($in) \`,\` type($scale) \`to\` type($out)`,
  });
}

export const scalingExtf = scalingCast("arith.scaling_extf", widens, { meaning: float.scaleUp, flags: widening });
export const scalingTruncf = scalingCast("arith.scaling_truncf", narrows, {
  meaning: float.scaleDown,
  flags: narrowing,
});

export const sitofp = cast("arith.sitofp", { from: fixedIntegerLike, to: floatLike, meaning: float.fromSigned });
export const uitofp = cast("arith.uitofp", { from: fixedIntegerLike, to: floatLike, meaning: float.fromUnsigned });
export const fptosi = cast("arith.fptosi", { from: floatLike, to: fixedIntegerLike, meaning: float.toSignedInteger });
export const fptoui = cast("arith.fptoui", { from: floatLike, to: fixedIntegerLike, meaning: float.toUnsignedInteger });
