// The types and decorations of a function's parameters.
import { attrsAt, isKernel, signatureOf } from "../../../ir/functions.ts";
import type { Op } from "../../../ir/handles.ts";
import type { Ir } from "../../../ir/ir.ts";
import { i8, type PointerType, type Type } from "../../../ir/types.ts";
import type { Module } from "../module.ts";
import { Decoration, FunctionParameterAttribute, StorageClass } from "../numbers.ts";
import type { Pointer } from "../types.ts";

/** What a pointer parameter stands for a copy of. A kernel's `byref` comes from the host by value too. */
export function copiedType(ir: Ir, func: Op, position: number): Type | undefined {
  const attrs = attrsAt(ir, func, "arg_attrs", position);
  return (
    attrs.typeAt("llvm.byval") ??
    (attrs.has("llvm.byref") && isKernel(ir, func) ? attrs.typeAt("llvm.byref") : undefined)
  );
}

export function pointerParameter({ ir, types }: Module, func: Op, position: number, type: PointerType): Pointer {
  const plain = types.plain(type);
  const copied = copiedType(ir, func, position);
  if (!isKernel(ir, func)) return copied ? types.pointer(plain.storage, copied) : plain;
  if (copied) return types.pointer(StorageClass.Function, copied);
  return plain.storage === StorageClass.Generic ? types.pointer(StorageClass.CrossWorkgroup, i8) : plain;
}

const ON_INTEGERS = {
  "llvm.zeroext": FunctionParameterAttribute.Zext,
  "llvm.signext": FunctionParameterAttribute.Sext,
};
const ON_POINTERS = {
  "llvm.noalias": FunctionParameterAttribute.NoAlias,
  "llvm.nocapture": FunctionParameterAttribute.NoCapture,
  "llvm.readonly": FunctionParameterAttribute.NoWrite,
};

export function decorateParameter(module: Module, func: Op, position: number, id: number): void {
  const { ir } = module;
  const attrs = attrsAt(ir, func, "arg_attrs", position);
  const type = signatureOf(ir, func).inputs[position];
  if (!attrs.size || (type.kind !== "int" && type.kind !== "pointer")) return;
  const meanings: Record<string, number> = type.kind === "int" ? ON_INTEGERS : ON_POINTERS;
  for (const name in meanings) if (attrs.has(name)) module.decorate(id, Decoration.FuncParamAttr, meanings[name]);
  if (type.kind === "int") return;
  if (copiedType(ir, func, position)) module.decorate(id, Decoration.FuncParamAttr, FunctionParameterAttribute.ByVal);
  if (attrs.has("llvm.align")) module.decorate(id, Decoration.Alignment, attrs.int("llvm.align"));
}
