// Lowers casts between emulated integers and other integers, indices and floats.

import * as arith from "../../dialects/arith/index.ts";
import * as math from "../../dialects/math/index.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import { dict } from "../../ir/dict.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { type FloatType, f32, i1, intType, scalarOf, type Type, widthOf, withScalar } from "../../ir/types.ts";
import { fromNumber } from "../../numeric/float.ts";
import type { FloatFormat } from "../../numeric/float-format.ts";
import * as float from "../../numeric/float-ops.ts";
import * as int from "../../numeric/integer.ts";
import type { Meaning } from "../../numeric/meaning.ts";
import { tabulate } from "../../support/lists.ts";
import type { Integers, Lowering } from "./integers.ts";
import type { IrWords } from "./ir-words.ts";
import { negateBy } from "./recipes/add.ts";
import { fromFloatBits, toFloatBits } from "./recipes/floats.ts";
import { clean, extend, limbCount, significant } from "./recipes/limbs.ts";
import type { Limbs } from "./recipes/words.ts";

const indexCastFor = (isSigned: boolean): OpDef => (isSigned ? arith.indexCast : arith.indexCastui);

function fromIndex(integers: Integers, op: Op, isSigned: boolean): Limbs {
  const { ir, build } = integers;
  const value = ir.operand(op, 0);
  const w = integers.words(ir.resultType(op));
  const count = limbCount(w, widthOf(ir.resultType(op)));
  const limbs = tabulate(Math.min(count, limbCount(w, dataLayoutOf(ir, op).indexWidth)), (i) => {
    const shifted = i ? build.binary(isSigned ? arith.shrsi : arith.shrui, value, BigInt(i * w.size)) : value;
    return build.value(indexCastFor(isSigned), [shifted], w.type);
  });
  return extend(w, limbs, limbs.length * w.size, count, isSigned);
}

function toIndex(integers: Integers, op: Op, isSigned: boolean): Value {
  const { ir, build } = integers;
  const w = integers.words(ir.operandType(op, 0));
  const limbs = clean(w, integers.operand(op, 0), widthOf(ir.operandType(op, 0)), isSigned);
  return limbs
    .slice(0, limbCount(w, dataLayoutOf(ir, op).indexWidth))
    .map((limb, i) => {
      const piece = build.value(indexCastFor(isSigned && i === limbs.length - 1), [limb], ir.resultType(op));
      return i ? build.shl(piece, BigInt(i * w.size)) : piece;
    })
    .reduce((all, piece) => build.or(all, piece));
}

function resizing(isSigned: boolean): Lowering {
  return (integers, op) => {
    const from = integers.ir.operandType(op, 0);
    const to = integers.ir.resultType(op);
    if (to.kind === "memref") return undefined;
    if (scalarOf(from).kind === "index") return [fromIndex(integers, op, isSigned)];
    return [
      scalarOf(to).kind === "index" ? [toIndex(integers, op, isSigned)] : integers.castOperand(op, 0, to, isSigned),
    ];
  };
}

const bitsTypeOf = (type: Type): Type => withScalar(type, intType(widthOf(type)));

/** The bits of a float, in limbs of `w`. */
function bitsOfFloat({ build, machine, ir }: Integers, w: IrWords, value: Value): Limbs {
  const type = ir.type(value);
  const pieces = machine.isLegal(widthOf(type))
    ? [build.bitcast(value, bitsTypeOf(type))]
    : machine.splitFloat(build, value);
  const step = widthOf(ir.type(pieces[0]));
  const limbs: Value[] = [];
  pieces.forEach((piece, i) => {
    const word = build.resize(piece, w.type);
    const at = (i * step) % w.size;
    limbs.push(at ? w.or(limbs.pop()!, w.shl(word, at)) : word);
  });
  return limbs;
}

function floatOfBits({ build, machine }: Integers, w: IrWords, limbs: Limbs, type: Type): Value {
  if (machine.isLegal(widthOf(type))) return build.bitcast(build.resize(limbs[0], bitsTypeOf(type)), type);
  const step = machine.floatPieceWidth(widthOf(type));
  const pieces = tabulate(Math.ceil(widthOf(type) / step), (i) => {
    const word = w.shrU(limbs[Math.floor((i * step) / w.size)], (i * step) % w.size);
    return build.resize(word, withScalar(type, intType(step)));
  });
  return machine.joinFloat(build, pieces, type);
}

const bitcast: Lowering = (integers, op) => {
  const from = integers.ir.operandType(op, 0);
  const to = integers.ir.resultType(op);
  if (to.kind === "memref") return undefined;
  if (scalarOf(from).kind === "float") return [bitsOfFloat(integers, integers.words(to), integers.ir.operand(op, 0))];
  const limbs = integers.operand(op, 0);
  return [scalarOf(to).kind === "float" ? [floatOfBits(integers, integers.words(from), limbs, to)] : limbs];
};

const formatOf = (type: Type): FloatFormat => (scalarOf(type) as FloatType).format;

/** The formats without infinities are all so small that f32 holds every integer in their range. */
function workingType(integers: Integers, op: Op, type: Type): Type {
  if (!formatOf(type).hasZero)
    integers.ir.fail(op, `cannot convert between '${type}' and an emulated integer; convert through f32`);
  return formatOf(type).specials === "ieee" ? type : withScalar(type, f32);
}

/** Two words convert one by one where the format holds each exactly, as f64 does for i64: only their sum is rounded. */
function holdsEachWord(w: IrWords, count: number, type: Type): boolean {
  const { fractionBits, bias } = formatOf(type);
  return count === 2 && fractionBits >= w.size && bias >= 2 * w.size;
}

function scaled({ build, ir }: Integers, value: Value, exponent: number): Value {
  const type = ir.type(value);
  return build.value(arith.mulf, [value, build.int(type, fromNumber(formatOf(type), 2 ** exponent))]);
}

function floatOfTwoWords(integers: Integers, w: IrWords, [low, high]: Limbs, type: Type, isSigned: boolean): Value {
  const { build } = integers;
  const upper = scaled(integers, build.value(isSigned ? arith.sitofp : arith.uitofp, [high], type), w.size);
  return build.value(arith.addf, [upper, build.value(arith.uitofp, [low], type)]);
}

function twoWordsOfFloat(integers: Integers, w: IrWords, value: Value, isSigned: boolean): Limbs {
  const { build, ir } = integers;
  const size = isSigned ? build.value(math.absf, [value]) : value;
  const high = build.value(arith.fptoui, [scaled(integers, size, -w.size)], w.type);
  const upper = scaled(integers, build.value(arith.uitofp, [high], ir.type(value)), w.size);
  const limbs = [build.value(arith.fptoui, [build.value(arith.subf, [size, upper])], w.type), high];
  if (!isSigned) return limbs;
  const below = dict({ predicate: arith.floatPredicate.of("olt") });
  const isNegative = build.value(arith.cmpf, [value, size], withScalar(w.type, i1), below);
  return negateBy(w, limbs, build.resize(isNegative, w.type, true));
}

function toFloat(isSigned: boolean): Lowering {
  return (integers, op) => {
    const { ir, build } = integers;
    const from = ir.operandType(op, 0);
    const to = ir.resultType(op);
    const w = integers.words(from);
    const limbs = clean(w, integers.operand(op, 0), widthOf(from), isSigned);
    if (significant(w, limbs).length === 1)
      return [[build.value(isSigned && limbs.length === 1 ? arith.sitofp : arith.uitofp, [limbs[0]], to)]];
    if (holdsEachWord(w, limbs.length, to)) return [[floatOfTwoWords(integers, w, limbs, to, isSigned)]];
    const working = workingType(integers, op, to);
    const value = floatOfBits(integers, w, toFloatBits(w, limbs, widthOf(from), isSigned, formatOf(working)), working);
    return [[working === to ? value : build.value(arith.truncf, [value], to)]];
  };
}

function fromFloat(isSigned: boolean): Lowering {
  return (integers, op) => {
    const { ir, build } = integers;
    const source = ir.operand(op, 0);
    const to = ir.resultType(op);
    const w = integers.words(to);
    if (widthOf(to) <= w.size)
      return [integers.partsOf([build.value(isSigned ? arith.fptosi : arith.fptoui, [source], w.type)], to)];
    if (holdsEachWord(w, limbCount(w, widthOf(to)), ir.type(source)))
      return [twoWordsOfFloat(integers, w, source, isSigned)];
    const working = workingType(integers, op, ir.type(source));
    const value = working === ir.type(source) ? source : build.value(arith.extf, [source], working);
    return [fromFloatBits(w, bitsOfFloat(integers, w, value), formatOf(working), widthOf(to), isSigned)];
  };
}

export const CASTS: ReadonlyMap<Meaning, Lowering> = new Map([
  [int.truncate, resizing(false)],
  [int.zeroExtend, resizing(false)],
  [int.signExtend, resizing(true)],
  [int.bitcast, bitcast],
  [float.fromSigned, toFloat(true)],
  [float.fromUnsigned, toFloat(false)],
  [float.toSignedInteger, fromFloat(true)],
  [float.toUnsignedInteger, fromFloat(false)],
]);
