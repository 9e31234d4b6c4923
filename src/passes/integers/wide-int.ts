// mlir-opt's wide integer passes. Across blocks, calls and memory, an integer is a vector of its limbs, lowest first.
import { Build } from "../../dialects/build.ts";
import * as func from "../../dialects/func/index.ts";
import * as gpu from "../../dialects/gpu/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";
import {
  functionType,
  intType,
  memRefType,
  scalarOf,
  type Type,
  vectorType,
  widthOf,
  withScalar,
} from "../../ir/types.ts";
import { type Boundary, type Conversion, Converter, type Parts } from "../../rewrite/convert.ts";
import { UsageError } from "../../support/diagnostic.ts";
import { definePass, type Option, type PassContext, parseInteger } from "../pass.ts";
import { Integers, type Lowering } from "./integers.ts";
import { deinterleave, gather, interleave, lanesOf, reinterpret } from "./lanes.ts";
import { lowerIntegers, loweringOf } from "./lower.ts";
import type { Machine } from "./machine.ts";
import { limbCount } from "./recipes/limbs.ts";
import { Stencils } from "./stencils.ts";
import { WideMemory } from "./wide-memref.ts";

const widestSupported: Option<number> = {
  summary: "The widest integer that stays: a power of two, at least 2",
  fallback: 32,
  parse(text) {
    const width = parseInteger(text);
    if (width < 2 || !Number.isInteger(Math.log2(width))) throw new UsageError(`${text} is not a power of two above 1`);
    return width;
  },
};

const options = { "widest-int-supported": widestSupported };

function run({ ir, root }: PassContext, values: { "widest-int-supported": number }): void {
  lowerIntegers(new WideIntegers(ir, root, values["widest-int-supported"]).integers, root);
}

export const emulateWideInt = definePass({
  name: "arith-emulate-wide-int",
  summary: "Rewrites wide integers, in memrefs too, as vectors of narrower ones",
  options,
  run,
});

export const emulateWideMemref = definePass({
  name: "memref-emulate-wide-int",
  summary: "The same as arith-emulate-wide-int",
  options,
  run,
});

/** Puts the pieces of one value in the order that a bitcast to or from a vector has them, or takes them out of it. */
type Order = (pieces: readonly Value[]) => readonly Value[];

function machineFor(size: number, inMemory: Order): Machine {
  const floatPieceWidth = (width: number): number => Math.min(size, width & -width);
  return {
    isLegal: (width) => width <= size,
    wordSize: () => size,
    widestUnary: size,
    reversesBits: false,
    multipliesWide: true,
    floatPieceWidth,
    splitFloat(build, value) {
      const type = build.ir.type(value);
      const piece = intType(floatPieceWidth(widthOf(type)));
      const lanes = reinterpret(build, lanesOf(build, value), piece);
      return inMemory(deinterleave(build, lanes, widthOf(type) / piece.width, withScalar(type, piece)));
    },
    joinFloat: (build, pieces, type) =>
      gather(build, reinterpret(build, interleave(build, inMemory(pieces)), scalarOf(type)), type),
  };
}

function typesInside(type: Type): readonly Type[] {
  if ("members" in type) return type.members;
  if ("inputs" in type) return [...type.inputs, ...type.results];
  return "element" in type ? [type.element] : [];
}

class WideIntegers implements Conversion, Boundary {
  readonly boundary = this;
  readonly integers: Integers;
  private readonly inMemory: Order;
  private readonly lowerings: ReadonlyMap<OpDef, Lowering>;
  private readonly outerTypes = new Map<Type, readonly Type[]>();
  /** The vector that limbs were taken from, so that a value that only passes through costs nothing. */
  private readonly origins = new WeakMap<Parts, Parts>();

  constructor(
    private readonly ir: Ir,
    root: Op,
    size: number,
  ) {
    const { bigEndian } = dataLayoutOf(ir, root);
    this.inMemory = (pieces) => (bigEndian ? [...pieces].reverse() : pieces);
    this.integers = new Integers(new Converter(ir, this, new Build(ir)), machineFor(size, this.inMemory));
    this.integers.runner = new Stencils(this.integers.build, this.integers.known);
    const forward: Lowering = ({ converter }, op) => converter.forward(op);
    this.lowerings = new Map([
      ...new WideMemory(this.integers, this).lowerings,
      [vector.print, forward],
      [func.constant, forward],
      [gpu.launchFunc, forward],
      [vector.bitcast, (_, op) => this.bitcastLanes(op)],
    ]);
  }

  parts(type: Type, op: Op): readonly Type[] | undefined {
    const limbs = this.integers.limbTypes(type, op);
    const wideInside = typesInside(type).filter((inner) => this.integers.converter.partsOfType(inner, op));
    if (limbs || !wideInside.length) return limbs;
    if (type.kind === "memref" || type.kind === "function") return this.types(type);
    return this.ir.fail(op, `cannot emulate the wide integers inside the type '${type}'; pass them on their own`);
  }

  also(op: Op): boolean {
    return this.ir.def(op) === memref.global;
  }

  lower(op: Op, converter: Converter): readonly Parts[] | undefined {
    const def = this.ir.def(op);
    const lowering = loweringOf(def) ?? this.lowerings.get(def);
    if (lowering) return lowering(this.integers, op);
    return def.dialect === "memref" && !this.ir.regionCount(op) ? converter.forward(op) : undefined;
  }

  types(type: Type): readonly Type[] {
    return intern(this.outerTypes, type, this.findTypes);
  }

  private readonly findTypes = (type: Type): readonly Type[] => {
    const all = (types: readonly Type[]): Type[] => types.flatMap((each) => this.types(each));
    if (type.kind === "memref") return [memRefType(type.shape, this.types(type.element)[0], type.layout, type.space)];
    if (type.kind === "function") return [functionType(all(type.inputs), all(type.results))];
    if (!this.integers.isEmulated(type)) return [type];
    const w = this.integers.words(type);
    const shape = type.kind === "vector" ? type.shape : [];
    return [vectorType([...shape, limbCount(w, widthOf(type))], scalarOf(w.type))];
  };

  pack(build: Build, parts: Parts, type: Type): Parts {
    if (!this.integers.isEmulated(type)) return parts;
    const limbs = this.integers.cleaned(parts, type);
    return this.origins.get(limbs) ?? [gather(build, interleave(build, limbs), this.types(type)[0])];
  }

  unpack(build: Build, values: Parts, type: Type): Parts {
    if (!this.integers.isEmulated(type)) return values;
    const w = this.integers.words(type);
    const limbs = deinterleave(build, lanesOf(build, values[0]), limbCount(w, widthOf(type)), w.type);
    this.origins.set(limbs, values);
    return limbs;
  }

  private bitcastLanes(op: Op): readonly Parts[] | undefined {
    const { integers, ir } = this;
    const { build, converter } = integers;
    const from = ir.operandType(op, 0);
    const to = ir.resultType(op);
    if ([from, to].some((type) => integers.isEmulated(type) && widthOf(type) % integers.words(type).size))
      return undefined;
    const parts = converter.partsOfType(to, op) ?? [to];
    const lanes = reinterpret(build, interleave(build, this.inMemory(converter.operand(op, 0))), scalarOf(parts[0]));
    return [this.inMemory(deinterleave(build, lanes, parts.length, parts[0]))];
  }
}
