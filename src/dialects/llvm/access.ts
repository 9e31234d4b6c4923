// What passes ask of memory ops, and how they make them.
import { denseArrayAttr, intAttr, typeAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { type Dict, noAttrs } from "../../ir/dict.ts";
import { attrsAt } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { i8, i32, i64, pointerType, type Type, widthOf } from "../../ir/types.ts";
import { toBits, toSigned } from "../../numeric/meaning.ts";
import { constant } from "./constants.ts";
import { alloca, DYNAMIC_INDEX, fitsConstantIndex, getelementptr, load, store } from "./memory.ts";
import { memberType } from "./types.ts";

/** One index of a getelementptr. Both are numbers in TypeScript, so they are told apart by name. */
export type GepIndex =
  { readonly constant: number; readonly value?: undefined } | { readonly value: Value; readonly constant?: undefined };

/** The integer that `value` is, read signed, if it is a scalar constant that a number holds exactly. */
export function constantInteger(ir: Ir, value: Value): number | undefined {
  const attr = ir.constant(value);
  if (attr?.kind !== "int") return undefined;
  const width = widthOf(ir.type(value));
  const bits = attr.type === ir.type(value) ? attr.bits : toBits(toSigned(attr.bits, widthOf(attr.type)), width);
  const integer = Number(toSigned(bits, width));
  return Number.isSafeInteger(integer) ? integer : undefined;
}

/** An operand that is a constant counts as a constant index. */
export function gepIndices(ir: Ir, gep: Op): GepIndex[] {
  let next = 1;
  return ir
    .attrs(gep)
    .ints("rawConstantIndices")!
    .map((raw) => {
      if (raw !== DYNAMIC_INDEX) return { constant: raw };
      const value = ir.operand(gep, next++);
      const known = constantInteger(ir, value);
      return known === undefined ? { value } : { constant: known };
    });
}

/** What a getelementptr adds to its base: `offset` bytes, and each value, read signed, times its stride. */
export interface Displacement {
  readonly offset: number;
  readonly terms: readonly { readonly value: Value; readonly stride: number }[];
  /** The type that the last index reaches. */
  readonly type: Type;
}

export function gepDisplacement(ir: Ir, gep: Op, layout: DataLayout): Displacement {
  let type = ir.attrs(gep).typeAt("elem_type")!;
  let offset = 0;
  const terms: { value: Value; stride: number }[] = [];
  gepIndices(ir, gep).forEach(({ value, constant = 0 }, position) => {
    const outer = position ? type : undefined;
    if (outer) type = memberType(outer, constant)!;
    if (outer?.kind === "struct") offset += layout.memberOffset(outer, constant);
    else if (value) terms.push({ value, stride: layout.stride(type) });
    else offset += constant * layout.stride(type);
  });
  return { offset, terms, type };
}

/** The type that a load, store or atomic moves, or that an alloca or global holds. */
export function accessedType(ir: Ir, op: Op): Type {
  if (ir.def(op) === load) return ir.resultType(op);
  const attrs = ir.attrs(op);
  return attrs.typeAt("elem_type") ?? attrs.typeAt("global_type") ?? ir.operandType(op, ir.def(op) === store ? 0 : 1);
}

/** The pointer of a load, store or atomic. */
export function accessedPointer(ir: Ir, op: Op): Value {
  return ir.operand(op, ir.def(op) === store ? 1 : 0);
}

/** The alignment of a load, store, atomic, alloca or global: what it states, or else its type's. */
export function alignmentOf(ir: Ir, op: Op, layout: DataLayout): number {
  return ir.attrs(op).int("alignment") || layout.alignment(accessedType(ir, op));
}

/** The alignment of a pointer operand of memcpy, memmove or memset. */
export function operandAlignment(ir: Ir, op: Op, operand: number): number {
  return attrsAt(ir, op, "arg_attrs", operand).int("llvm.align") ?? 1;
}

/** The bytes that a memcpy, memmove or memset covers, inline or not, if that is a constant. */
export function transferLength(ir: Ir, op: Op): number | undefined {
  const inline = ir.attrs(op).find("len", "int");
  const length = inline ? Number(inline.bits) : constantInteger(ir, ir.operand(op, 2));
  return length !== undefined && length < 0 ? length + 2 ** widthOf(ir.operandType(op, 2)) : length;
}

const aligned = (attrs: Dict, alignment: number | undefined): Dict =>
  alignment ? attrs.with("alignment", intAttr(i64, alignment)) : attrs;

export function buildConstant(b: Builder, type: Type, value: number | bigint): Value {
  return b.value(constant, [], type, noAttrs.with("value", intAttr(type, value)));
}

export function buildLoad(b: Builder, type: Type, address: Value, alignment?: number, attrs = noAttrs): Value {
  return b.value(load, [address], type, aligned(attrs, alignment));
}

export function buildStore(b: Builder, value: Value, address: Value, alignment?: number, attrs = noAttrs): Op {
  return b.op(store, [value, address], [], aligned(attrs, alignment));
}

/** `count` is the integer value that says how many elements there are. */
export function buildAlloca(b: Builder, type: Type, count: Value, alignment?: number, space = 0): Value {
  return b.value(alloca, [count], pointerType(space), aligned(noAttrs.with("elem_type", typeAttr(type)), alignment));
}

export function buildGep(b: Builder, base: Value, element: Type, indices: readonly GepIndex[], attrs = noAttrs): Value {
  const operands = [base];
  const raw = indices.map(({ value, constant = 0 }) => {
    if (!value && fitsConstantIndex(constant)) return constant;
    operands.push(value ?? buildConstant(b, i64, constant));
    return DYNAMIC_INDEX;
  });
  const all = attrs.with("elem_type", typeAttr(element)).with("rawConstantIndices", denseArrayAttr(i32, raw));
  return b.value(getelementptr, operands, b.ir.type(base), all);
}

/** The address `offset` bytes past `base`. */
export function buildByteOffset(b: Builder, base: Value, offset: number): Value {
  return offset ? buildGep(b, base, i8, [{ constant: offset }]) : base;
}
