// What an llvm access says of itself, and accesses to parts of its bytes.
import type { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { denseArrayAttr, intAttr, typeAttr } from "../../ir/attributes.ts";
import { alignmentAt, type DataLayout } from "../../ir/data-layout.ts";
import { type Dict, dict } from "../../ir/dict.ts";
import { attrsAt } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { i8, i32, i64, type Type } from "../../ir/types.ts";
import { DYNAMIC_INDEX } from "./offsets.ts";

/** Of a load, a store or an atomic. */
export function accessedPointer(ir: Ir, op: Op): Value {
  return ir.operand(op, ir.def(op) === llvm.store ? 1 : 0);
}

export function accessedType(ir: Ir, op: Op): Type {
  if (ir.def(op) === llvm.load) return ir.resultType(op);
  return ir.operandType(op, ir.def(op) === llvm.store ? 0 : 1);
}

export function accessAlignment(ir: Ir, layout: DataLayout, op: Op): number {
  const type = accessedType(ir, op);
  const isAtomic = ir.def(op) === llvm.atomicrmw || ir.def(op) === llvm.cmpxchg;
  return ir.attrs(op).int("alignment") || (isAtomic ? layout.storeSize(type) : layout.alignment(type));
}

/** Of a pointer operand of memcpy, memmove or memset. */
export function operandAlignment(ir: Ir, op: Op, operand: number): number {
  return attrsAt(ir, op, "arg_attrs", operand).int("llvm.align") ?? 1;
}

/** Whether the access is plainly to an alloca, where nobody else can see it being done in pieces. */
export function isOwnMemory(ir: Ir, op: Op): boolean {
  let source = ir.definingOp(accessedPointer(ir, op));
  while (source && (ir.def(source) === llvm.getelementptr || ir.def(source) === llvm.addrspacecast)) {
    source = ir.definingOp(ir.operand(source, 0));
  }
  return source !== undefined && ir.def(source) === llvm.alloca;
}

export type ByteCount = number | { readonly bytes: Value };

/** The pointer `offset` bytes further on. */
export function pastBytes(build: Build, pointer: Value, offset: ByteCount): Value {
  if (offset === 0) return pointer;
  const [operands, index] = typeof offset === "number" ? [[pointer], offset] : [[pointer, offset.bytes], DYNAMIC_INDEX];
  const attrs = dict({ elem_type: typeAttr(i8), rawConstantIndices: denseArrayAttr(i32, [index]) });
  return build.value(llvm.getelementptr, operands, build.ir.type(pointer), attrs);
}

export const alignmentAttrs = (alignment: number): Dict => dict({ alignment: intAttr(i64, alignment) });

const KEPT_BY_PIECES = ["volatile_", "nontemporal", "ordering", "syncscope"];

function pieceAttrs(ir: Ir, layout: DataLayout, op: Op, offset: number): Dict {
  const alignment = intAttr(i64, alignmentAt(accessAlignment(ir, layout, op), offset));
  return ir
    .attrs(op)
    .filter((name) => KEPT_BY_PIECES.includes(name))
    .with("alignment", alignment);
}

/** Loads `type` from `offset` bytes into what the load `op` reads. */
export function loadPiece(build: Build, layout: DataLayout, op: Op, offset: number, type: Type): Value {
  const pointer = pastBytes(build, accessedPointer(build.ir, op), offset);
  return build.value(llvm.load, [pointer], type, pieceAttrs(build.ir, layout, op, offset));
}

export function storePiece(build: Build, layout: DataLayout, op: Op, offset: number, value: Value): void {
  const pointer = pastBytes(build, accessedPointer(build.ir, op), offset);
  build.op(llvm.store, [value, pointer], [], pieceAttrs(build.ir, layout, op, offset));
}
