// Atomic accesses through pointers, with their scopes and orderings.
import * as llvm from "../../../dialects/llvm/index.ts";
import type { Dict } from "../../../ir/dict.ts";
import type { Op } from "../../../ir/handles.ts";
import { i1, type Type, widthOf } from "../../../ir/types.ts";
import type { Writers } from "../body.ts";
import { Capability, MemorySemantics, Opcode, Scope, StorageClass } from "../numbers.ts";
import { ATOMIC_UPDATES } from "../workgroup.ts";
import type { KernelBody } from "./body.ts";

/** By `syncscope`. Any other means the whole system. */
const SCOPES = new Map([
  ["singlethread", Scope.Invocation],
  ["subgroup", Scope.Subgroup],
  ["workgroup", Scope.Workgroup],
  ["device", Scope.Device],
]);

const ORDERINGS: Readonly<Record<string, MemorySemantics>> = {
  acquire: MemorySemantics.Acquire,
  release: MemorySemantics.Release,
  acq_rel: MemorySemantics.AcquireRelease,
  seq_cst: MemorySemantics.SequentiallyConsistent,
};

/** The keywords of `atomicrmw` that `nc.atomic` spells otherwise. */
const RENAMED: Readonly<Record<string, string>> = {
  xchg: "exchange",
  _and: "and",
  _or: "or",
  _xor: "xor",
  min: "smin",
  max: "smax",
};

/** Constant memory never changes, so any access to it is as good as an atomic one. */
export function isAtomic(body: KernelBody, op: Op): boolean {
  const { ir } = body;
  return (
    ir.attrs(op).has("ordering") &&
    body.pointerOf(llvm.accessedPointer(ir, op)).storage !== StorageClass.UniformConstant
  );
}

/** SPIR-V's atomics take no pointers, so those pass as addresses. */
function movedType(body: KernelBody, op: Op): Type {
  const type = llvm.accessedType(body.ir, op);
  return type.kind === "pointer" ? body.module.sizeType : type;
}

function moved(body: KernelBody, op: Op, index: number): number {
  const id = body.operand(op, index);
  return body.ir.operandType(op, index).kind === "pointer"
    ? body.emit(Opcode.ConvertPtrToU, movedType(body, op), id)
    : id;
}

function received(body: KernelBody, op: Op, id: number): number {
  const type = llvm.accessedType(body.ir, op);
  return type.kind === "pointer" ? body.emit(Opcode.ConvertUToPtr, type, id) : id;
}

/** SPIR-V wants an exchange that succeeds to be ordered at least as strongly as one that fails. */
function orderingOf(attrs: Dict): string {
  const success = attrs.keyword("success_ordering") ?? attrs.keyword("ordering")!;
  const failure = attrs.keyword("failure_ordering");
  if (failure === "seq_cst" || (failure && success === "monotonic")) return failure;
  return failure === "acquire" && success === "release" ? "acq_rel" : success;
}

function semantics(body: KernelBody, ordering: string): number {
  const order = ORDERINGS[ordering];
  return body.constants.word(
    order ? order | MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory : 0,
  );
}

/** The pointer, scope and semantics that every atomic instruction starts with. */
function target(body: KernelBody, op: Op): [number, number, number] {
  const { ir } = body;
  const type = movedType(body, op);
  if (widthOf(type) === 64) body.module.require(Capability.Int64Atomics);
  const scope = SCOPES.get(ir.attrs(op).string("syncscope") ?? "") ?? Scope.CrossDevice;
  return [
    body.pointerTo(llvm.accessedPointer(ir, op), type),
    body.constants.word(scope),
    semantics(body, orderingOf(ir.attrs(op))),
  ];
}

export function writeAtomicLoad(body: KernelBody, op: Op): void {
  body.bind(
    body.ir.result(op),
    received(body, op, body.emit(Opcode.AtomicLoad, movedType(body, op), ...target(body, op))),
  );
}

export function writeAtomicStore(body: KernelBody, op: Op): void {
  body.code.add(Opcode.AtomicStore, ...target(body, op), moved(body, op, 0));
}

export const ATOMIC_WRITERS: Writers<KernelBody> = {
  "llvm.atomicrmw"(body, op) {
    const operation = body.ir.attrs(op).keyword("bin_op")!;
    const opcode =
      ATOMIC_UPDATES[RENAMED[operation] ?? operation] ??
      body.module.fail(`SPIR-V has no atomic '${operation}'; run legalize-memory first`);
    const old = body.emit(opcode, movedType(body, op), ...target(body, op), moved(body, op, 1));
    body.bind(body.ir.result(op), received(body, op, old));
  },
  "llvm.cmpxchg"(body, op) {
    const expected = moved(body, op, 1);
    const wanted = moved(body, op, 2);
    const operands = [
      ...target(body, op),
      semantics(body, body.ir.attrs(op).keyword("failure_ordering")!),
      wanted,
      expected,
    ];
    const old = body.emitList(Opcode.AtomicCompareExchange, body.types.id(movedType(body, op)), operands);
    body.define(op, Opcode.CompositeConstruct, received(body, op, old), body.emit(Opcode.IEqual, i1, old, expected));
  },
};
