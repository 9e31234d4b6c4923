// The memory ops that need more than new types when the elements of a memref become vectors of limbs.
import * as memref from "../../dialects/memref/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { intAttr, typeAttr } from "../../ir/attributes.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import { type DenseAttr, denseAttr } from "../../ir/dense.ts";
import { symbolsOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import {
  elementCount,
  i8,
  i64,
  index,
  type MemRefType,
  memRefType,
  type Type,
  tensorType,
  type VectorType,
  widthOf,
} from "../../ir/types.ts";
import type { Boundary, Parts } from "../../rewrite/convert.ts";
import type { Integers, Lowering } from "./integers.ts";
import { deinterleave, interleave } from "./lanes.ts";

export class WideMemory {
  readonly lowerings: ReadonlyMap<OpDef, Lowering> = new Map<OpDef, Lowering>([
    [memref.global, (_, op) => this.global(op)],
    [memref.getGlobal, (_, op) => this.getGlobal(op)],
    [memref.atomicRmw, ({ ir }, op) => ir.fail(op, `an atomic on '${ir.resultType(op)}' cannot be split into limbs`)],
    [vector.load, (_, op) => this.load(op)],
    [vector.store, (_, op) => this.store(op)],
  ]);
  private readonly symbols = new Map<Op, Map<string, Op>>();

  constructor(
    private readonly integers: Integers,
    private readonly boundary: Boundary,
  ) {}

  private converted(type: Type): MemRefType {
    return this.boundary.types(type)[0] as MemRefType;
  }

  /** MLIR cannot write down a constant whose elements are vectors, so a global that has one holds bytes. */
  private bytesType(op: Op, { shape = [], element, layout, space }: MemRefType): MemRefType {
    const { ir } = this.integers;
    if (layout) ir.fail(op, "a global of wide integers with an initial value must have the identity layout");
    return memRefType([elementCount(shape) * dataLayoutOf(ir, op).stride(element)], i8, undefined, space);
  }

  private global(op: Op): undefined {
    const { ir, converter } = this.integers;
    const old = ir.attrs(op).typeAt("type")!;
    if (!converter.partsOfType(old, op)) return;
    const type = this.converted(old);
    const initial = ir.attr(op, "initial_value");
    ir.setAttr(op, "type", typeAttr(type));
    if (!initial || initial.kind === "unit") return;
    if (initial.kind !== "dense") return ir.fail(op, "the initial value of wide integers must be written with 'dense'");
    const bytes = this.bytesType(op, type);
    const alignment = Math.max(ir.attrs(op).int("alignment") ?? 1, dataLayoutOf(ir, op).alignment(type.element));
    ir.setAttr(op, "type", typeAttr(bytes));
    ir.setAttr(op, "alignment", intAttr(i64, alignment));
    ir.setAttr(op, "initial_value", denseAttr(tensorType(bytes.shape, i8), this.bytesOf(op, initial, type)));
  }

  private bytesOf(op: Op, initial: DenseAttr, { shape = [], element }: MemRefType): number[] {
    const layout = dataLayoutOf(this.integers.ir, op);
    const stride = layout.stride(element);
    const withinLimb = layout.bigEndian ? Math.ceil(widthOf(element) / 8) - 1 : 0;
    if (initial.isSplat && !initial.bits[0]) return [0];
    this.integers.ir.checkGrowth(op, elementCount(shape));
    return Array.from({ length: elementCount(shape) * stride }, (_, at) => {
      const bits = BigInt(initial.at(Math.floor(at / stride)));
      return Number((bits >> BigInt(8 * ((at % stride) ^ withinLimb))) & 255n);
    });
  }

  private getGlobal(op: Op): readonly Parts[] {
    const { ir, build, converter } = this.integers;
    const module = ir.enclosing(op, Trait.SymbolTable)!;
    const global = intern(this.symbols, module, () => symbolsOf(ir, module)).get(ir.attrs(op).symbol("name")!)!;
    if (ir.attr(global, "initial_value")?.kind !== "dense") return converter.forward(op);
    const type = this.converted(ir.resultType(op));
    const bytes = build.value(memref.getGlobal, [], this.bytesType(op, type), ir.attrs(op));
    return [[build.value(memref.view, [bytes, build.int(index, 0)], type)]];
  }

  /** The memref and indices for each lane of a `vector.load` or `vector.store`, whose memref is operand `base`. */
  private laneAddresses(op: Op, base: number, { shape, length }: VectorType): Value[][] {
    const { ir, build, converter } = this.integers;
    const indices = ir.operands(op).slice(base + 1);
    return Array.from({ length }, (_, lane) => {
      const moved = indices.map((start, i) => {
        const dimension = i - indices.length + shape.length;
        const offset = Math.floor(lane / elementCount(shape.slice(dimension + 1))) % shape[dimension];
        return dimension < 0 ? start : build.add(start, BigInt(offset));
      });
      return [...converter.operand(op, base), ...moved];
    });
  }

  private load(op: Op): readonly Parts[] {
    const { ir, build, converter } = this.integers;
    const [type, { element }] = [ir.resultType(op) as VectorType, ir.operandType(op, 0) as MemRefType];
    if (element === type) return converter.forward(op);
    const lanes = this.laneAddresses(op, 0, type).flatMap((address) =>
      this.boundary.unpack(build, [build.value(memref.load, address, this.boundary.types(element)[0])], element),
    );
    return [deinterleave(build, lanes, lanes.length / type.length, this.integers.words(type).type)];
  }

  private store(op: Op): readonly Parts[] {
    const { ir, build, converter } = this.integers;
    const [type, { element }] = [ir.operandType(op, 0) as VectorType, ir.operandType(op, 1) as MemRefType];
    if (element === type) return converter.forward(op);
    const limbs = converter.operand(op, 0);
    const lanes = interleave(build, limbs);
    this.laneAddresses(op, 1, type).forEach((address, lane) => {
      const packed = this.boundary.pack(build, lanes.slice(lane * limbs.length, (lane + 1) * limbs.length), element);
      build.op(memref.store, [...packed, ...address]);
    });
    return [];
  }
}
