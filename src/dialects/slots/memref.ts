// `memref.alloca` as a slot, and the memref and vector ops that access it.
import { denseArrayAttr } from "../../ir/attributes.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { noAttrs } from "../../ir/dict.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { SEGMENT_SIZES } from "../../ir/segments.ts";
import {
  arrayType,
  DYNAMIC,
  elementCount,
  i32,
  index,
  type MemRefType,
  memRefType,
  type Type,
  type VectorType,
} from "../../ir/types.ts";
import { MAX_SPLIT_BYTES } from "../../support/limits.ts";
import * as memref from "../memref/index.ts";
import * as vector from "../vector/index.ts";
import type { Vocabulary } from "../vocabulary.ts";
import {
  Access,
  AccessKind,
  type AccessModel,
  accesses,
  type Place,
  type SlotModel,
  slots,
  views,
} from "./interfaces.ts";

/** Accesses always take whole elements, so an element with no size of its own can count as one byte. */
const strideOf = (layout: DataLayout, { element }: MemRefType): number => layout.stride(element) || 1;

/** The shape, if it is static and distinct indices are known to name distinct elements. */
function plainShape({ shape, layout }: MemRefType): readonly number[] | undefined {
  return shape && !shape.includes(DYNAMIC) && (!layout || elementCount(shape) === 1) ? shape : undefined;
}

/** The row-major number of the first of `count` elements in one row, which the operands after `base` name. */
function elementNumber(ir: Ir, op: Op, base: number, count: number): number | undefined {
  const shape = plainShape(ir.operandType(op, base) as MemRefType);
  if (!shape) return undefined;
  let number = 0;
  for (const [dimension, size] of shape.entries()) {
    const at = Number(ir.constantBits(ir.operand(op, base + 1 + dimension)) ?? (size === 1 ? 0 : size));
    if (at + (dimension === shape.length - 1 ? count : 1) > size) return undefined;
    number = number * size + at;
  }
  return number;
}

/** The memref and the indices of the element at a place. */
function addressOf(ops: Vocabulary, { pointer, offset }: Place, layout: DataLayout): Value[] {
  const type = ops.ir.type(pointer) as MemRefType;
  const number = offset / strideOf(layout, type);
  const indices = type.shape!.map((size, dimension, shape) =>
    ops.build.int(index, Math.floor(number / elementCount(shape.slice(dimension + 1))) % size),
  );
  return [pointer, ...indices];
}

const slotModel: SlotModel = {
  contents(ir, op) {
    const type = ir.resultType(op) as MemRefType;
    const shape = plainShape(type);
    return shape && (elementCount(shape) === 1 ? type.element : arrayType(elementCount(shape), type.element));
  },
  size(ir, op, layout) {
    const type = ir.resultType(op) as MemRefType;
    return elementCount(type.shape!) * strideOf(layout, type);
  },
  allocate({ ir, build }, op, element) {
    const type = memRefType([], element, undefined, (ir.resultType(op) as MemRefType).space);
    return build.value(memref.alloca, [], type, noAttrs.with(SEGMENT_SIZES, denseArrayAttr(i32, [0, 0])));
  },
  initial: (ops, type) => ops.build.poison(type),
  load: (ops, place, type, layout) => ops.build.value(memref.load, addressOf(ops, place, layout), type),
  store: (ops, place, value, layout) => void ops.build.op(memref.store, [value, ...addressOf(ops, place, layout)]),
};

/** The places of `count` elements from element `first` on. */
function elementsOf(ir: Ir, pointer: Value, first: number, count: number, layout: DataLayout): Place[] {
  const stride = strideOf(layout, ir.type(pointer) as MemRefType);
  return Array.from({ length: count }, (_, i) => ({ pointer, offset: (first + i) * stride, alignment: undefined }));
}

/** A load or store of one element, or of a row of them as a vector. */
function transferModel(kind: AccessKind.Load | AccessKind.Store): AccessModel {
  const base = kind === AccessKind.Load ? 0 : 1;
  const valueType = (ir: Ir, op: Op): Type => (base ? ir.operandType(op, 0) : ir.resultType(op));
  return {
    describe(ir, op, operand, layout) {
      if (operand !== base) return undefined;
      const memory = ir.operandType(op, base) as MemRefType;
      const type = valueType(ir, op);
      const row = type === memory.element ? undefined : (type as VectorType);
      if (row && (row.shape.length !== 1 || row.scalable.length)) return undefined;
      const first = elementNumber(ir, op, base, row?.length ?? 1);
      if (first === undefined) return undefined;
      const stride = strideOf(layout, memory);
      if (!row) return new Access(op, kind, first * stride, stride, type);
      // Lanes that are not whole bytes are packed in a vector and not in a memref.
      if (layout.bitSize(row.element) !== 8 * stride || row.length * stride > MAX_SPLIT_BYTES) return undefined;
      return new Access(op, AccessKind.Compound, first * stride, row.length * stride);
    },
    unpack(ops, op, layout) {
      const { ir } = ops;
      const type = valueType(ir, op) as VectorType;
      const places = elementsOf(ir, ir.operand(op, base), elementNumber(ir, op, base, 1)!, type.length, layout);
      if (kind === AccessKind.Load) {
        const lanes = places.map((place) => slotModel.load(ops, place, type.element, layout));
        return [ops.gather(lanes, type)];
      }
      for (const [lane, place] of places.entries())
        slotModel.store(ops, place, ops.part(ir.operand(op, 0), lane, type.element), layout);
      return [];
    },
  };
}

const copyModel: AccessModel = {
  describe(ir, op, _operand, layout) {
    const [source, target] = ir.types(ir.operands(op)) as MemRefType[];
    if (!plainShape(source) || !plainShape(target)) return undefined;
    const size = elementCount(source.shape!) * strideOf(layout, source);
    return size <= MAX_SPLIT_BYTES ? new Access(op, AccessKind.Compound, 0, size) : undefined;
  },
  unpack(ops, op, layout) {
    const { shape, element } = ops.ir.operandType(op, 0) as MemRefType;
    const [from, to] = ops.ir.operands(op).map((side) => elementsOf(ops.ir, side, 0, elementCount(shape!), layout));
    const values = from.map((place) => slotModel.load(ops, place, element, layout));
    for (const [i, place] of to.entries()) slotModel.store(ops, place, values[i], layout);
    return [];
  },
};

export function attachMemRefModels(): void {
  slots.attach(memref.alloca, slotModel);
  for (const def of [memref.cast, memref.memorySpaceCast, memref.assumeAlignment]) views.attach(def, () => 0);
  for (const def of [memref.load, vector.load]) accesses.attach(def, transferModel(AccessKind.Load));
  for (const def of [memref.store, vector.store]) accesses.attach(def, transferModel(AccessKind.Store));
  accesses.attach(memref.copy, copyModel);
}
