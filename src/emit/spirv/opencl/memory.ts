// The instructions that make, address and access memory through pointers.
import * as llvm from "../../../dialects/llvm/index.ts";
import type { Dict } from "../../../ir/dict.ts";
import { isOrdered } from "../../../ir/effects.ts";
import type { Op, Value } from "../../../ir/handles.ts";
import { intern } from "../../../ir/interned.ts";
import { arrayType, i1, i8, i32, type PointerType, type Type } from "../../../ir/types.ts";
import { fromBool, INTEGER_RELATIONS, lowestBit } from "../arithmetic.ts";
import type { Writers } from "../body.ts";
import { Decoration, MemoryAccess, Opcode, StorageClass } from "../numbers.ts";
import { isAtomic, writeAtomicLoad, writeAtomicStore } from "./atomics.ts";
import type { KernelBody } from "./body.ts";

export interface Access {
  readonly mask: number;
  readonly alignment: number;
}

function writeAlloca(body: KernelBody, op: Op): void {
  const { ir, module } = body;
  const count =
    llvm.constantInteger(ir, ir.operand(op, 0)) ??
    module.fail("OpenCL has no arrays of variable length; give this one a fixed size");
  const { space } = ir.resultType(op) as PointerType;
  if (![StorageClass.Function, StorageClass.Generic].includes(body.types.storageOf(space)))
    module.fail(`a function's own memory cannot be in address space ${space}; compile the source for spir64`);
  const element = ir.attrs(op).typeAt("elem_type")!;
  const pointer = body.types.pointer(StorageClass.Function, count > 1 ? arrayType(count, element) : element);
  const id = module.newId();
  body.variables.add(Opcode.Variable, pointer.id, id, StorageClass.Function);
  module.decorate(id, Decoration.Alignment, llvm.alignmentOf(ir, op, module.layout));
  body.bindNamed(ir.result(op), id);
  body.setPointer(ir.result(op), pointer);
}

function writeAddressOf(body: KernelBody, op: Op): void {
  const { ir, module } = body;
  if (!ir.isUsed(op)) return;
  const global = module.lookUp(op, "global_name");
  if (ir.def(global) !== llvm.global) module.fail("only the address of a variable can be written in SPIR-V");
  body.bind(ir.result(op), module.symbolId(global));
  body.setPointer(ir.result(op), body.globals.declare(global));
}

/** What the attributes of a getelementptr say. */
function chainOf(attrs: Dict) {
  const raw = attrs.ints("rawConstantIndices")!;
  const element = attrs.typeAt("elem_type")!;
  const reached = raw.slice(1).reduce((type, index) => llvm.memberType(type, index)!, element);
  const opcode = attrs.flag("noWrapFlags", "inbounds") ? Opcode.InBoundsPtrAccessChain : Opcode.PtrAccessChain;
  return { opcode, raw, element, reached };
}

const chains = new Map<Dict, ReturnType<typeof chainOf>>();

function writeGep(body: KernelBody, op: Op): void {
  const { ir, types, constants } = body;
  const { opcode, raw, element, reached } = intern(chains, ir.attrs(op), chainOf);
  const base = ir.operand(op, 0);
  const operands = [body.pointerTo(base, element)];
  let next = 1;
  for (let i = 0; i < raw.length; i++) {
    if (raw[i] === llvm.DYNAMIC_INDEX) operands.push(body.operand(op, next++));
    else operands.push(constants.word(raw[i] >>> 0));
  }
  if (!raw.length) operands.push(constants.word(0));
  const pointer = types.pointer(body.pointerOf(base).storage, reached);
  body.bind(ir.result(op), body.emitList(opcode, pointer.id, operands));
  body.setPointer(ir.result(op), pointer);
}

function accessMask({ ir }: KernelBody, op: Op): number {
  const volatile = isOrdered(ir, op) ? MemoryAccess.Volatile : 0;
  return MemoryAccess.Aligned | volatile | (ir.attrs(op).has("nontemporal") ? MemoryAccess.Nontemporal : 0);
}

/** The operands that end a load or store. */
function accessOf(body: KernelBody, op: Op): Access {
  const shape = body.ir.shapes.of(op);
  let access = body.accesses.get(shape);
  if (!access) {
    access = { mask: accessMask(body, op), alignment: llvm.alignmentOf(body.ir, op, body.module.layout) };
    body.accesses.set(shape, access);
  }
  return access;
}

function writeLoad(body: KernelBody, op: Op): void {
  const { ir } = body;
  const { mask, alignment } = accessOf(body, op);
  if (mask & MemoryAccess.Volatile && isAtomic(body, op)) return void writeAtomicLoad(body, op);
  body.define(op, Opcode.Load, body.pointerTo(ir.operand(op, 0), ir.resultType(op)), mask, alignment);
}

function writable(body: KernelBody, pointer: Value, pointee: Type): number {
  if (body.pointerOf(pointer).storage === StorageClass.UniformConstant)
    body.module.fail("this writes to constant memory; use a pointer to global memory");
  return body.pointerTo(pointer, pointee);
}

function writeStore(body: KernelBody, op: Op): void {
  const { ir } = body;
  const { mask, alignment } = accessOf(body, op);
  if (mask & MemoryAccess.Volatile && isAtomic(body, op)) return void writeAtomicStore(body, op);
  const pointer = writable(body, ir.operand(op, 1), ir.operandType(op, 0));
  body.code.add(Opcode.Store, pointer, body.operand(op, 0), mask, alignment);
}

function writeCopy(body: KernelBody, op: Op): void {
  const { ir } = body;
  if (llvm.transferLength(ir, op) === 0) return;
  const to = writable(body, ir.operand(op, 0), i8);
  const from = body.pointerTo(ir.operand(op, 1), i8);
  const alignment = Math.min(llvm.operandAlignment(ir, op, 0), llvm.operandAlignment(ir, op, 1));
  body.code.add(Opcode.CopyMemorySized, to, from, body.operand(op, 2), accessMask(body, op), alignment);
}

/** A pointer that becomes generic stays as it is, so that accesses through it keep their storage class. */
function writeSpaceCast(body: KernelBody, op: Op): void {
  const { ir, types } = body;
  const source = ir.operand(op, 0);
  const result = ir.result(op);
  const [own, { storage }] = [body.pointerOf(source), types.plain(ir.type(result) as PointerType)];
  const pointer = storage === StorageClass.Generic ? own : types.pointer(storage, own.pointee);
  body.bind(result, body.pointerAs(source, pointer));
  body.setPointer(result, pointer);
}

function narrowPointer(body: KernelBody, op: Op): void {
  const { ir, types } = body;
  const pointer = types.pointer(types.storageOf((ir.resultType(op) as PointerType).space), i8);
  const generic = body.pointerAs(ir.operand(op, 0), types.pointer(StorageClass.Generic, i8));
  body.bind(ir.result(op), body.emitAs(Opcode.GenericCastToPtrExplicit, pointer.id, generic, pointer.storage));
  body.setPointer(ir.result(op), pointer);
}

function comparePointers(body: KernelBody, op: Op): void {
  const [a, b] = body.operands(op).map((pointer) => body.emit(Opcode.ConvertPtrToU, body.module.sizeType, pointer));
  body.define(op, INTEGER_RELATIONS[body.ir.attrs(op).keyword("predicate")!], a, b);
}

function pointerToInteger(body: KernelBody, op: Op): void {
  const pointer = body.operand(op, 0);
  if (body.ir.resultType(op) !== i1) body.define(op, Opcode.ConvertPtrToU, pointer);
  else body.bind(body.ir.result(op), lowestBit(body, body.emit(Opcode.ConvertPtrToU, i32, pointer), i32));
}

function integerToPointer(body: KernelBody, op: Op): void {
  const integer = body.operand(op, 0);
  body.define(op, Opcode.ConvertUToPtr, body.ir.operandType(op, 0) === i1 ? fromBool(body, integer, i32, 1) : integer);
}

export const MEMORY_WRITERS: Writers<KernelBody> = {
  "llvm.alloca": writeAlloca,
  "llvm.mlir.addressof": writeAddressOf,
  // Declared as a constant when it is read.
  "llvm.mlir.zero"() {},
  "llvm.getelementptr": writeGep,
  "llvm.load": writeLoad,
  "llvm.store": writeStore,
  "llvm.intr.memcpy": writeCopy,
  "llvm.addrspacecast": writeSpaceCast,
  "llvm.ptrtoint": pointerToInteger,
  "llvm.inttoptr": integerToPointer,
  "nc.narrow_pointer": narrowPointer,
  "llvm.icmp": comparePointers,
};
