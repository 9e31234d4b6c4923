// The vector ops that rearrange lanes or bits.
import { attrOfKind, integerArrayAttr, sameAs } from "../../ir/constraints.ts";
import { denseAttr } from "../../ir/dense.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, type OpDef, Trait } from "../../ir/op-def.ts";
import { i64, type Type, type VectorType, vectorType, widthOf } from "../../ir/types.ts";
import { format } from "../../text/format.ts";
import { anyVector, POISON_LANE } from "./lanes.ts";

const vectorAt = (ir: Ir, op: Op, position: number): VectorType => ir.operandType(op, position) as VectorType;
const resultFault = (ir: Ir, op: Op, wanted: Type): string | undefined =>
  ir.resultType(op) === wanted ? undefined : `expected result type to be '${wanted}'`;

function shuffled(source: Type, count: number): Type {
  return source.kind === "vector" ? vectorType([count, ...source.shape.slice(1)], source.element) : source;
}

export const shuffle = defineOp("vector.shuffle", {
  attrs: { mask: integerArrayAttr(i64) },
  operands: { v1: anyVector, v2: anyVector },
  results: { vector: anyVector },
  traits: Trait.Pure,
  syntax: format("$v1 `,` $v2 $mask attr-dict `:` custom<Types>", {
    Types: {
      parse(p, state, fields) {
        const first = p.type();
        p.expect(",");
        fields.setType("v1", first);
        fields.setType("v2", p.type());
        fields.setType("vector", shuffled(first, state.attrs.ints("mask")!.length));
      },
      print: (p, op) => p.typesOf(p.ir.operands(op)),
    },
  }),
  verify(ir, op) {
    const first = vectorAt(ir, op, 0);
    const second = vectorAt(ir, op, 1);
    const mask = ir.attrs(op).ints("mask")!;
    if (first.shape.length !== second.shape.length || shuffled(first, 1) !== shuffled(second, 1))
      return "operands must agree in all but their first dimension";
    if (!mask.length) return "invalid mask length";
    const wrong = mask.findIndex(
      (lane) => lane < POISON_LANE || lane >= (first.shape[0] ?? 1) + (second.shape[0] ?? 1),
    );
    return wrong < 0 ? resultFault(ir, op, shuffled(first, mask.length)) : `mask index #${wrong + 1} out of range`;
  },
});

function cast(name: string, fault: (from: VectorType, to: VectorType) => string | undefined): OpDef {
  const def: OpDef = defineOp(name, {
    operands: { source: anyVector },
    results: { result: anyVector },
    traits: Trait.Pure,
    syntax: "$source attr-dict `:` type($source) `to` type($result)",
    verify: (ir, op) => fault(vectorAt(ir, op, 0), ir.resultType(op) as VectorType),
    fold(ir, [source], type) {
      const inner = ir.definedBy(source, def);
      const original = inner && ir.operandType(inner, 0) === type ? ir.operand(inner, 0) : source;
      if (ir.type(original) === type) return original;
      const constant = ir.constant(source);
      return constant?.kind === "dense" && widthOf(constant.type) === widthOf(type)
        ? denseAttr(type as VectorType, constant.bits)
        : undefined;
    },
  });
  return def;
}

export const shapeCast = cast("vector.shape_cast", (from, to) => {
  if (from.element !== to.element) return "has different source and result element types";
  return from.length === to.length
    ? undefined
    : `has different number of elements at source (${from.length}) and result (${to.length})`;
});

export const bitcast = cast("vector.bitcast", (from, to) => {
  if (from.shape.length !== to.shape.length || `${from.shape.slice(0, -1)}` !== `${to.shape.slice(0, -1)}`)
    return "source and result must agree in all but their last dimension";
  return from.length * widthOf(from) === to.length * widthOf(to)
    ? undefined
    : "source/result bitwidth of the minor 1-D vectors must be equal";
});

/** The `offsets`, `sizes` or `strides` of a strided slice. */
export function sliceList(ir: Ir, op: Op, name: string): number[] {
  return ir
    .attrs(op)
    .find(name, "array")!
    .elements.map((attr) => (attr.kind === "int" ? attr.value : Number.NaN));
}

function sliceFault(ir: Ir, op: Op, sizes: readonly number[], whole: VectorType): string | undefined {
  const offsets = sliceList(ir, op, "offsets");
  if (sliceList(ir, op, "strides").some((stride) => stride !== 1)) return "expected strides to be confined to [1, 2)";
  const fits =
    offsets.length === sizes.length &&
    offsets.every((offset, i) => offset >= 0 && sizes[i] > 0 && offset + sizes[i] <= whole.shape[i]);
  return fits ? undefined : `expected a slice that lies inside '${whole}'`;
}

const list = attrOfKind("array");

export const extractStridedSlice = defineOp("vector.extract_strided_slice", {
  traits: Trait.Pure,
  attrs: { offsets: list, sizes: list, strides: list },
  operands: { source: anyVector },
  results: { result: anyVector },
  syntax: "$source attr-dict `:` type($source) `to` type($result)",
  verify(ir, op) {
    const whole = vectorAt(ir, op, 0);
    const sizes = sliceList(ir, op, "sizes");
    return (
      sliceFault(ir, op, sizes, whole) ??
      resultFault(ir, op, vectorType([...sizes, ...whole.shape.slice(sizes.length)], whole.element, whole.scalable))
    );
  },
  fold: (ir, [source], type) => (ir.type(source) === type ? source : undefined),
});

export const insertStridedSlice = defineOp("vector.insert_strided_slice", {
  traits: Trait.Pure,
  attrs: { offsets: list, strides: list },
  operands: { valueToStore: anyVector, dest: anyVector },
  results: { result: sameAs("dest") },
  syntax: "$valueToStore `,` $dest attr-dict `:` type($valueToStore) `into` type($dest)",
  verify(ir, op) {
    const part = vectorAt(ir, op, 0);
    const whole = vectorAt(ir, op, 1);
    if (part.element !== whole.element || part.shape.length > whole.shape.length)
      return `cannot insert '${part}' into '${whole}'`;
    return sliceFault(ir, op, [...whole.shape.slice(part.shape.length).fill(1), ...part.shape], whole);
  },
  fold: (ir, [part], type) => (ir.type(part) === type ? part : undefined),
});
