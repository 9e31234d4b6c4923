// Accesses to parts of the bytes that an llvm load or store covers.
import type { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { alignmentAt, type DataLayout } from "../../ir/data-layout.ts";
import type { Dict } from "../../ir/dict.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { Type } from "../../ir/types.ts";

/** Whether the access is plainly to an alloca, where nobody else can see it being done in pieces. */
export function isOwnMemory(ir: Ir, op: Op): boolean {
  let source = ir.definingOp(llvm.accessedPointer(ir, op));
  while (source && (ir.def(source) === llvm.getelementptr || ir.def(source) === llvm.addrspacecast)) {
    source = ir.definingOp(ir.operand(source, 0));
  }
  return source !== undefined && ir.def(source) === llvm.alloca;
}

const KEPT_BY_PIECES = ["volatile_", "nontemporal", "ordering", "syncscope"];

function pieceOf(build: Build, layout: DataLayout, op: Op, offset: number): [Value, number, Dict] {
  const { ir } = build;
  return [
    llvm.buildByteOffset(build, llvm.accessedPointer(ir, op), offset),
    alignmentAt(llvm.alignmentOf(ir, op, layout), offset),
    ir.attrs(op).filter((name) => KEPT_BY_PIECES.includes(name)),
  ];
}

/** Loads `type` from `offset` bytes into what the load `op` reads. */
export function loadPiece(build: Build, layout: DataLayout, op: Op, offset: number, type: Type): Value {
  return llvm.buildLoad(build, type, ...pieceOf(build, layout, op, offset));
}

export function storePiece(build: Build, layout: DataLayout, op: Op, offset: number, value: Value): void {
  llvm.buildStore(build, value, ...pieceOf(build, layout, op, offset));
}
