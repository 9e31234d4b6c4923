// `llvm.alloca` as a slot, and the llvm ops that use its pointer.
import { intAttr } from "../../ir/attributes.ts";
import { type Dict, noAttrs } from "../../ir/dict.ts";
import { attrListOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { arrayType, i32, i64, type PointerType, type Type } from "../../ir/types.ts";
import * as llvm from "../llvm/index.ts";
import type { Vocabulary } from "../vocabulary.ts";
import {
  Access,
  AccessKind,
  type AccessModel,
  accesses,
  type BulkModel,
  choices,
  type Place,
  type SlotModel,
  slots,
  type ViewModel,
  views,
} from "./interfaces.ts";

/** Whether the data layout knows its size. */
function isMeasured(type: Type): boolean {
  if (type.kind === "struct") return !type.opaque && type.members.every(isMeasured);
  if (type.kind === "array") return isMeasured(type.element);
  if (type.kind === "vector") return !type.scalable.length && isMeasured(type.element);
  return type.kind === "int" || type.kind === "float" || type.kind === "pointer";
}

const addressOf = (ops: Vocabulary, { pointer, offset }: Place): Value =>
  llvm.buildByteOffset(ops.build, pointer, offset);

/** However many elements there are, an access to the first is in bounds or else undefined. */
const countOf = (ir: Ir, op: Op): number => llvm.constantInteger(ir, ir.operand(op, 0)) ?? 1;

const slotModel: SlotModel = {
  contents(ir, op) {
    const count = countOf(ir, op);
    const element = ir.attrs(op).typeAt("elem_type")!;
    return count === 1 ? element : count < 0 ? undefined : arrayType(count, element);
  },
  size: (ir, op, layout) => countOf(ir, op) * layout.stride(ir.attrs(op).typeAt("elem_type")!),
  allocate(ops, op, type) {
    const count = ops.ir.operand(op, 0);
    const one = llvm.constantInteger(ops.ir, count) === 1 ? count : ops.int(i32, 1);
    return llvm.buildAlloca(ops.build, type, one, undefined, (ops.ir.resultType(op) as PointerType).space);
  },
  initial: (ops, type) => ops.undefined(type),
  load: (ops, place, type) => llvm.buildLoad(ops.build, type, addressOf(ops, place), place.alignment),
  store: (ops, place, value) => void llvm.buildStore(ops.build, value, addressOf(ops, place), place.alignment),
};

const gepModel: ViewModel = (ir, op, layout) => {
  if (ir.resultType(op).kind !== "pointer") return undefined;
  if (!isMeasured(ir.attrs(op).typeAt("elem_type")!))
    return llvm.gepIndices(ir, op).every(({ constant }) => constant === 0) ? 0 : undefined;
  const { offset, terms } = llvm.gepDisplacement(ir, op, layout);
  return terms.length ? undefined : offset;
};

function transferModel(kind: AccessKind.Load | AccessKind.Store): AccessModel {
  const address = kind === AccessKind.Load ? 0 : 1;
  return {
    isByShape: true,
    describe(ir, op, operand, layout) {
      const attrs = ir.attrs(op);
      if (operand !== address || attrs.has("volatile_")) return undefined;
      const type = address ? ir.operandType(op, 0) : ir.resultType(op);
      return new Access(op, kind, 0, isMeasured(type) ? layout.storeSize(type) : Infinity, type, attrs.has("ordering"));
    },
    redirect(ir, op, pointer) {
      ir.setOperand(op, address, pointer);
      if (ir.attrs(op) !== noAttrs) ir.setAttrs(op, noAttrs);
    },
  };
}

function placeAt(ir: Ir, op: Op, operand: number): Place {
  return { pointer: ir.operand(op, operand), offset: 0, alignment: llvm.operandAlignment(ir, op, operand) };
}

function alignmentAttrs(side: Place | Value): Dict {
  const alignment = typeof side === "object" ? side.alignment : undefined;
  return alignment && alignment > 1 ? noAttrs.with("llvm.align", intAttr(i64, alignment)) : noAttrs;
}

const bulk: BulkModel = {
  destination: (ir, op) => placeAt(ir, op, 0),
  source: (ir, op) => (ir.operandType(op, 1).kind === "pointer" ? placeAt(ir, op, 1) : ir.operand(op, 1)),
  rebuild(ops, op, destination, source, size) {
    const { ir } = ops;
    const old = ir.attrs(op);
    const operands = [destination, source].map((side) => (typeof side === "object" ? addressOf(ops, side) : side));
    const alignments = [destination, source].map(alignmentAttrs);
    let attrs = noAttrs.with("isVolatile", old.get("isVolatile"));
    const inlineLength = old.find("len", "int");
    if (inlineLength) attrs = attrs.with("len", intAttr(inlineLength.type, size));
    else {
      operands.push(size === llvm.transferLength(ir, op) ? ir.operand(op, 2) : ops.int(ir.operandType(op, 2), size));
      alignments.push(noAttrs);
    }
    ops.build.op(
      ir.def(op),
      operands,
      [],
      old.has("arg_attrs") ? attrs.with("arg_attrs", attrListOf(alignments)) : attrs,
    );
  },
};

const bulkModel: AccessModel = {
  bulk,
  describe(ir, op, operand) {
    const size = llvm.transferLength(ir, op);
    if (size === undefined || ir.attrs(op).int("isVolatile")) return undefined;
    if (size === 0) return new Access(op, AccessKind.Marker);
    const writes = ir.operandType(op, 1).kind === "pointer" ? AccessKind.CopyIn : AccessKind.Fill;
    return new Access(op, operand ? AccessKind.CopyOut : writes, 0, size);
  },
};

const marker: AccessModel = { describe: (_, op) => new Access(op, AccessKind.Marker) };

const usersOf = (ir: Ir, op: Op): Op[] => ir.uses(ir.result(op)).map((use) => ir.user(use));

const invariantStartModel: AccessModel = {
  describe: (ir, op) =>
    usersOf(ir, op).every((user) => ir.def(user) === llvm.invariantEnd) ? new Access(op, AccessKind.Marker) : undefined,
  release({ ir }, op) {
    for (const each of [...usersOf(ir, op), op]) ir.erase(each);
  },
};

export function attachLlvmModels(): void {
  slots.attach(llvm.alloca, slotModel);
  views.attach(llvm.getelementptr, gepModel);
  for (const def of [llvm.bitcast, llvm.addrspacecast, llvm.launderInvariantGroup, llvm.stripInvariantGroup])
    views.attach(def, (ir, op) => (ir.resultType(op).kind === "pointer" ? 0 : undefined));
  choices.attach(llvm.select, true);
  accesses.attach(llvm.load, transferModel(AccessKind.Load));
  accesses.attach(llvm.store, transferModel(AccessKind.Store));
  for (const def of [llvm.memset, llvm.memsetInline, llvm.memcpy, llvm.memcpyInline, llvm.memmove])
    accesses.attach(def, bulkModel);
  for (const def of [llvm.lifetimeStart, llvm.lifetimeEnd, llvm.invariantEnd]) accesses.attach(def, marker);
  accesses.attach(llvm.invariantStart, invariantStartModel);
  accesses.attach(llvm.dbgValue, {
    ...marker,
    release: (ops, op) => ops.ir.setOperand(op, 0, ops.undefined(ops.ir.operandType(op, 0))),
  });
  accesses.attach(llvm.dbgDeclare, {
    ...marker,
    follow(ops, op, value) {
      const here = ops.build.loc;
      // The location says which scope the variable is in.
      ops.build.loc = ops.ir.loc(op);
      ops.build.op(llvm.dbgValue, [value], [], ops.ir.attrs(op));
      ops.build.loc = here;
    },
  });
}
