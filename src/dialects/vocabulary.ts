// Builds the same computation from arith and vector ops, or from llvm ops, so that a rewrite is written once for both.
import { denseArrayAttr } from "../ir/attributes.ts";
import { splatAttr } from "../ir/dense.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import type { Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import type { OpDef } from "../ir/op-def.ts";
import {
  i32,
  i64,
  intType,
  scalarOf,
  type Type,
  type VectorType,
  vectorType,
  widthOf,
  withScalar,
} from "../ir/types.ts";
import * as arith from "./arith/index.ts";
import type { Build } from "./build.ts";
import { llvmDialect } from "./llvm/dialect.ts";
import * as llvm from "./llvm/index.ts";
import { isLlvmType } from "./llvm/types.ts";
import * as vector from "./vector/index.ts";

type Logic = "and" | "or" | "xor";

/** The core form: arith and vector ops, and llvm ops only where those have none. */
export class Vocabulary {
  readonly ir: Ir;

  constructor(readonly build: Build) {
    this.ir = build.ir;
  }

  /** What the arith op `def` computes. */
  op(def: OpDef, operands: readonly Value[], type?: Type): Value {
    return this.build.value(def, operands, type);
  }

  /** An integer, or the bits of a float, in every lane of `type`. */
  int(type: Type, value: number | bigint): Value {
    return this.build.int(type, value);
  }

  /** Stands for memory that was never written. Unlike poison, it does not spread to what is merged with it. */
  undefined(type: Type): Value {
    return widthOf(type) ? this.int(type, 0) : this.build.value(llvm.undef, [], type);
  }

  /** `a` and a constant. */
  with(def: OpDef, a: Value, constant: number | bigint): Value {
    return this.op(def, [a, this.int(this.ir.type(a), constant)]);
  }

  /** Extends or truncates an integer to `type`. */
  resize(value: Value, type: Type, signed = false): Value {
    const growth = widthOf(type) - widthOf(this.ir.type(value));
    return growth ? this.op(growth < 0 ? arith.trunci : signed ? arith.extsi : arith.extui, [value], type) : value;
  }

  /** Between integers, floats and their vectors of one size, whatever their shapes. */
  bitcast(value: Value, type: Type): Value {
    const { ir } = this;
    const earlier = ir.definedBy(value, llvm.bitcast) ?? ir.definedBy(value, arith.bitcast);
    // Skipping a bitcast can only leave fewer bits poison.
    const source = earlier ? ir.operand(earlier, 0) : value;
    if (ir.type(value) === type) return value;
    if (ir.type(source) === type) return source;
    if (withScalar(ir.type(source), scalarOf(type)) === type) return this.op(arith.bitcast, [source], type);
    const from = knownToLlvm(ir.type(source));
    const to = knownToLlvm(type);
    const lanewise = (of: Value, as: Type): Value => (ir.type(of) === as ? of : this.op(arith.bitcast, [of], as));
    return lanewise(this.build.value(llvm.bitcast, [lanewise(source, from)], to), type);
  }

  freeze(value: Value): Value {
    return this.build.value(llvm.freeze, [value]);
  }

  /** Member `index` of a struct or array, or that lane of a vector. */
  part(whole: Value, index: number, type: Type): Value {
    return this.ir.type(whole).kind === "vector"
      ? this.lane(whole, index, type)
      : this.build.value(llvm.extractvalue, [whole], type, memberAttrs(index));
  }

  withPart(whole: Value, index: number, part: Value): Value {
    const type = this.ir.type(whole);
    return type.kind === "vector"
      ? this.withLane(whole, index, part)
      : this.build.value(llvm.insertvalue, [whole, part], type, memberAttrs(index));
  }

  /** A struct, array or vector from all its parts. */
  gather(parts: readonly Value[], type: Type): Value {
    if (type.kind === "vector") return this.fromLanes(parts, type);
    return this.inserted(parts, type);
  }

  /** These lanes of a vector. */
  shuffle(whole: Value, lanes: readonly number[]): Value {
    const type = vectorType([lanes.length], scalarOf(this.ir.type(whole)));
    return this.build.value(vector.shuffle, [whole, whole], type, noAttrs.with("mask", denseArrayAttr(i64, lanes)));
  }

  reduce(kind: Logic, whole: Value): Value {
    const attrs = noAttrs.with("kind", vector.combiningKind.of(kind));
    return this.build.value(vector.reduction, [whole], scalarOf(this.ir.type(whole)), attrs);
  }

  protected inserted(parts: readonly Value[], type: Type): Value {
    return parts.reduce((whole, part, i) => this.withPart(whole, i, part), this.undefined(type));
  }

  protected lane(whole: Value, index: number, type: Type): Value {
    return this.build.value(vector.extract, [whole], type, vector.positionAttrs([index]));
  }

  protected withLane(whole: Value, index: number, lane: Value): Value {
    return this.build.value(vector.insert, [lane, whole], undefined, vector.positionAttrs([index]));
  }

  protected fromLanes(lanes: readonly Value[], type: VectorType): Value {
    return this.build.value(vector.fromElements, lanes, type);
  }
}

/** Floats that LLVM lacks, such as fp8, change shape as integers. */
const knownToLlvm = (type: Type): Type =>
  isLlvmType(scalarOf(type)) ? type : withScalar(type, intType(widthOf(type)));

const memberAttrs = (index: number): Dict => noAttrs.with("position", denseArrayAttr(i64, [index]));

let llvmTwins: ReadonlyMap<OpDef | undefined, OpDef> | undefined;

/** Only llvm ops, so that an `llvm.func` stays fit for translation to LLVM IR. */
export class LlvmVocabulary extends Vocabulary {
  override op(def: OpDef, operands: readonly Value[], type?: Type): Value {
    llvmTwins ??= new Map(llvmDialect.ops.map((each) => [each.spec.twin, each])).set(arith.bitcast, llvm.bitcast);
    return this.build.value(llvmTwins.get(def) ?? def, operands, type);
  }

  override int(type: Type, value: number | bigint): Value {
    return this.build.constant(splatAttr(type, value), type, llvm.constant);
  }

  override undefined(type: Type): Value {
    return this.build.value(llvm.undef, [], type);
  }

  override shuffle(whole: Value, lanes: readonly number[]): Value {
    const type = vectorType([lanes.length], scalarOf(this.ir.type(whole)));
    return this.build.value(llvm.shufflevector, [whole, whole], type, noAttrs.with("mask", denseArrayAttr(i32, lanes)));
  }

  override reduce(kind: Logic, whole: Value): Value {
    const defs = { and: llvm.vectorReduceAnd, or: llvm.vectorReduceOr, xor: llvm.vectorReduceXor };
    return this.build.value(defs[kind], [whole], scalarOf(this.ir.type(whole)));
  }

  protected override lane(whole: Value, index: number, type: Type): Value {
    return this.build.value(llvm.extractelement, [whole, this.int(i32, index)], type);
  }

  protected override withLane(whole: Value, index: number, lane: Value): Value {
    return this.build.value(llvm.insertelement, [whole, lane, this.int(i32, index)], this.ir.type(whole));
  }

  protected override fromLanes(lanes: readonly Value[], type: VectorType): Value {
    return this.inserted(lanes, type);
  }
}

/** The vocabulary for code that stands in or near an op of this kind. */
export function vocabularyFor(def: OpDef, build: Build): Vocabulary {
  return def.dialect === "llvm" ? new LlvmVocabulary(build) : new Vocabulary(build);
}
