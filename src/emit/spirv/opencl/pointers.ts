// Casts between SPIR-V's typed pointers, in functions and in constants alike.
import type { Module } from "../module.ts";
import { Opcode, StorageClass } from "../numbers.ts";
import type { Pointer } from "../types.ts";

/** Makes an instruction or a constant, and gives its id. */
export interface Maker {
  readonly module: Module;
  emitAs(opcode: Opcode, typeId: number, a: number, b?: number): number;
}

export function castPointer(maker: Maker, id: number, from: Pointer, to: Pointer): number {
  if (from.id === to.id) return id;
  const { types } = maker.module;
  if (from.storage === to.storage) return maker.emitAs(Opcode.Bitcast, to.id, id);
  const storages = [from.storage, to.storage];
  if (!storages.includes(StorageClass.Generic) || storages.includes(StorageClass.UniformConstant)) {
    // SPIR-V has no cast between these, so only the address carries over.
    const address = maker.emitAs(Opcode.ConvertPtrToU, types.id(maker.module.sizeType), id);
    return maker.emitAs(Opcode.ConvertUToPtr, to.id, address);
  }
  const retyped = castPointer(maker, id, from, types.pointer(from.storage, to.pointee));
  return maker.emitAs(
    to.storage === StorageClass.Generic ? Opcode.PtrCastToGeneric : Opcode.GenericCastToPtr,
    to.id,
    retyped,
  );
}
