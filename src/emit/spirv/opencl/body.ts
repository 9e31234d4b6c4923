// Writes an OpenCL function. A pointer keeps the type that its instruction gave it, and is cast where a use needs another.
import { signatureOf } from "../../../ir/functions.ts";
import { type Op, SideTable, type Value } from "../../../ir/handles.ts";
import { i32, type PointerType, type Type, vectorType } from "../../../ir/types.ts";
import { ARITHMETIC_WRITERS } from "../arithmetic.ts";
import { Body, type BoundWriter, CALL_WRITERS } from "../body.ts";
import { BuiltIn, Opcode } from "../numbers.ts";
import type { Pointer } from "../types.ts";
import { BuiltIns, COMMON_BUILT_INS, WORKGROUP_WRITERS } from "../workgroup.ts";
import { ATOMIC_WRITERS } from "./atomics.ts";
import { Blocks } from "./blocks.ts";
import { COMPOSITE_WRITERS } from "./composites.ts";
import { Globals } from "./globals.ts";
import { openClWriter } from "./library.ts";
import { type Access, MEMORY_WRITERS } from "./memory.ts";
import { decorateParameter, pointerParameter } from "./parameters.ts";
import { castPointer } from "./pointers.ts";

const BUILT_INS: Readonly<Record<string, BuiltIn>> = {
  ...COMMON_BUILT_INS,
  local_size: BuiltIn.WorkgroupSize,
  global_size: BuiltIn.GlobalSize,
  global_offset: BuiltIn.GlobalOffset,
  dimensions: BuiltIn.WorkDim,
  subgroup_size: BuiltIn.SubgroupMaxSize,
};

export class KernelBody extends Body {
  readonly builtIns = new BuiltIns(this.module);
  readonly globals = new Globals(this.module);
  /** By the shape of a load or store. */
  readonly accesses = new Map<number, Access>();
  private readonly blocks = new Blocks(this);
  /** The id of a pointer's type, where that is not the plain one. */
  private readonly pointerTypes = new SideTable<Value>();

  protected writerFor(name: string): BoundWriter | undefined {
    const own = MEMORY_WRITERS[name] ?? ATOMIC_WRITERS[name] ?? COMPOSITE_WRITERS[name] ?? openClWriter(name);
    return (own ?? ARITHMETIC_WRITERS[name] ?? WORKGROUP_WRITERS[name] ?? CALL_WRITERS[name])?.bind(undefined, this);
  }

  protected writeBlocks(): void {
    this.blocks.write();
  }

  id(value: Value): number {
    if (!this.pointerTypes.get(value)) return this.bound(value);
    return this.pointerAs(value, this.types.plain(this.ir.type(value) as PointerType));
  }

  pointerOf(value: Value): Pointer {
    const own = this.pointerTypes.get(value);
    return own ? this.types.pointerById(own) : this.types.plain(this.ir.type(value) as PointerType);
  }

  pointerAs(value: Value, type: Pointer): number {
    return castPointer(this, this.bound(value), this.pointerOf(value), type);
  }

  /** The pointer as one to a `pointee`, in the storage that it is known to be in. */
  pointerTo(value: Value, pointee: Type): number {
    const own = this.pointerOf(value);
    const id = this.bound(value);
    return own.pointee === pointee ? id : castPointer(this, id, own, this.types.pointer(own.storage, pointee));
  }

  /** Records the type of a pointer that is not plain. */
  setPointer(value: Value, type: Pointer): void {
    this.pointerTypes.set(value, type.id);
  }

  parameterTypes(func: Op): number[] {
    return signatureOf(this.ir, func).inputs.map((type, i) =>
      type.kind === "pointer" ? pointerParameter(this.module, func, i, type).id : this.types.id(type),
    );
  }

  override argument(call: Op, index: number, callee: Op): number {
    const value = this.ir.operand(call, index);
    const type = this.ir.type(value);
    return type.kind === "pointer"
      ? this.pointerAs(value, pointerParameter(this.module, callee, index, type))
      : this.id(value);
  }

  protected override takeParameter(value: Value, id: number, typeId: number): void {
    this.bindNamed(value, id);
    if (this.ir.type(value).kind === "pointer") this.pointerTypes.set(value, typeId);
  }

  protected override describeParameter(position: number, id: number): void {
    decorateParameter(this.module, this.func, position, id);
  }

  workItem(query: string, dimension: number, type: Type): number {
    const isScalar = query === "dimensions" || query.startsWith("subgroup");
    const native = isScalar ? i32 : this.module.sizeType;
    const id = this.builtIns.read(this, BUILT_INS[query], isScalar ? native : vectorType([3], native), dimension);
    return type === native ? id : this.emit(Opcode.UConvert, type, id);
  }
}
