// Integer values as limbs: how they are read from converted operands, cast, and handed back.
//
// An integer of an illegal width is a list of words, lowest first, and a vector of them is a list of vectors. The bits
// past the width may hold anything: whatever can see them cleans them first, unless they are known to be clean.

import { KnownBits } from "../../analysis/known-bits.ts";
import type { Build } from "../../dialects/build.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { intType, scalarOf, type Type, widthOf, withScalar } from "../../ir/types.ts";
import type { Converter, Parts } from "../../rewrite/convert.ts";
import { Helpers } from "../../rewrite/helpers.ts";
import { MAX_EMULATED_WIDTH, MAX_PARTS } from "../../support/limits.ts";
import { IrWords, type WordContext } from "./ir-words.ts";
import type { Machine } from "./machine.ts";
import { clean, extend, limbCount } from "./recipes/limbs.ts";
import type { Limbs } from "./recipes/words.ts";

/** Gives the parts of each of an op's results, or undefined to leave the op to the converter. */
export type Lowering = (integers: Integers, op: Op) => readonly Parts[] | undefined;

/** The terms of a sum, two entries each: a value, and its factor or no limbs. */
export type Terms = readonly Limbs[];

/** It may depend on nothing but the op's shape and these limbs. */
export type Compute = (operands: readonly Limbs[]) => Limbs;

export interface Runner {
  /** Builds what `compute(operands)` would. */
  run(op: Op, operands: readonly Limbs[], compute: Compute): Limbs;
}

export class Integers {
  readonly ir: Ir;
  readonly build: Build;
  readonly known: KnownBits;
  /** Sums and products that are not built yet, because the one addition that uses them can take them in. */
  readonly pendingSums = new Map<Value, Terms>();
  /** A pass for large modules puts `Stencils` here. A kernel has too few ops to repay them. */
  runner: Runner = { run: (_, operands, compute) => compute(operands) };
  private readonly context: WordContext;
  private readonly wordsByType = new Map<Type, IrWords>();

  constructor(
    readonly converter: Converter,
    readonly machine: Machine,
  ) {
    this.ir = converter.ir;
    this.build = converter.build;
    this.known = new KnownBits(this.ir);
    this.context = { machine, known: this.known, helpers: new Helpers(this.ir) };
  }

  /** Whether this is an integer, or a vector of them, of an illegal width. */
  isEmulated(type: Type): boolean {
    const scalar = scalarOf(type);
    return scalar.kind === "int" && !this.machine.isLegal(scalar.width);
  }

  /** The words in which values of an integer type are computed. */
  words(type: Type): IrWords {
    return intern(this.wordsByType, type, this.makeWords);
  }

  private readonly makeWords = (type: Type): IrWords =>
    new IrWords(this.context, this.build, withScalar(type, intType(this.machine.wordSize(widthOf(type)))));

  /** The types of the limbs, or undefined for any type that is not emulated. */
  limbTypes(type: Type, op: Op): readonly Type[] | undefined {
    if (!this.isEmulated(type)) return undefined;
    const refuse = (reason: string): never => this.ir.fail(op, `cannot emulate the type '${type}': ${reason}`);
    if (type.kind === "tensor") refuse("bufferize tensors first");
    if (type.kind === "vector" && type.scalable.length) refuse("use a vector of fixed length");
    if (widthOf(type) > MAX_EMULATED_WIDTH) refuse(`integers may have at most ${MAX_EMULATED_WIDTH} bits`);
    const w = this.words(type);
    const count = limbCount(w, widthOf(type));
    if (!count) refuse("it has no bits");
    if (type.kind === "vector" && type.length * count > MAX_PARTS) refuse(`it takes more than ${MAX_PARTS} words`);
    return new Array(count).fill(w.type);
  }

  /** The limbs of an integer operand, legal or not. */
  operand(op: Op, index: number): Limbs {
    const value = this.ir.operand(op, index);
    const type = this.ir.type(value);
    return this.isEmulated(type) ? this.converter.parts(value) : [this.build.resize(value, this.words(type).type)];
  }

  /** The parts that stand for limbs of this type: the limbs, or the one legal value. */
  partsOf(limbs: Limbs, type: Type): Parts {
    return this.isEmulated(type) ? limbs : [this.build.resize(limbs[0], type)];
  }

  /** Limbs with nothing but zeros past the width, as other code may see them. */
  cleaned(parts: Parts, type: Type): Parts {
    return this.isEmulated(type) ? clean(this.words(type), parts, widthOf(type), false) : parts;
  }

  /** Extends or truncates the parts of one integer type to those of another. */
  cast(parts: Parts, from: Type, to: Type, isSigned: boolean): Parts {
    const width = widthOf(from);
    const w = this.words(to);
    const grows = widthOf(to) > width;
    const source = grows && this.isEmulated(from) ? clean(this.words(from), parts, width, isSigned) : parts;
    if (!this.isEmulated(to)) return [this.build.resize(source[0], to, isSigned)];
    // Word sizes differ only where the narrower integer is a single word.
    const count = limbCount(w, widthOf(to));
    const limbs = source.slice(0, count).map((limb) => this.build.resize(limb, w.type, isSigned));
    return grows ? extend(w, limbs, limbs.length * w.size, count, isSigned) : limbs;
  }

  castOperand(op: Op, index: number, to: Type, isSigned: boolean): Parts {
    return this.cast(this.converter.operand(op, index), this.ir.operandType(op, index), to, isSigned);
  }
}
