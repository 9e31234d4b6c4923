// Finds the op for an intrinsic, and the attributes that take the place of its constant arguments.

import { llvmDialect } from "../dialects/llvm/dialect.ts";
import * as llvm from "../dialects/llvm/index.ts";
import { intern } from "../ir/interned.ts";
import type { OpDef } from "../ir/op-def.ts";

/** For each argument, the attribute that it becomes; an operand is "", and those past the list are operands too. */
const IMMEDIATES = new Map<OpDef, readonly string[]>([
  [llvm.abs, ["", "is_int_min_poison"]],
  [llvm.ctlz, ["", "is_zero_poison"]],
  [llvm.cttz, ["", "is_zero_poison"]],
  [llvm.isFpclass, ["", "bit"]],
  [llvm.expectWithProbability, ["", "", "prob"]],
  [llvm.memcpy, ["", "", "", "isVolatile"]],
  [llvm.memmove, ["", "", "", "isVolatile"]],
  [llvm.memset, ["", "", "", "isVolatile"]],
  [llvm.memcpyInline, ["", "", "len", "isVolatile"]],
  [llvm.memsetInline, ["", "", "len", "isVolatile"]],
  [llvm.invariantStart, ["size"]],
  [llvm.invariantEnd, ["", "size"]],
  [llvm.vectorInsert, ["", "", "pos"]],
  [llvm.vectorExtract, ["", "pos"]],
  [llvm.prefetch, ["", "rw", "hint", "cache"]],
  [llvm.ubsantrap, ["failureKind"]],
]);

/** The parts of a name that only say which types an intrinsic is used with. */
const OVERLOADS = /\.(p\d|[ifva]\d|nxv\d|bf16|ppcf128|s_|sl_).*$/;

export const CONSTRAINED = "llvm.experimental.constrained.";

let ops: Map<string, OpDef> | undefined;
const found = new Map<string, OpDef>();

function opNamed(name: string): OpDef | undefined {
  ops ??= new Map(llvmDialect.ops.map((def) => [def.name, def]));
  return ops.get(name);
}

/** The op for a name such as `llvm.ctlz.i32`; `llvm.call_intrinsic` where there is none. */
export function intrinsicOp(name: string): OpDef {
  return intern(found, name, () => {
    const stem = name.slice("llvm.".length).replace(OVERLOADS, "").replace(/^va_/, "va");
    return opNamed(`llvm.intr.${stem}`) ?? llvm.callIntrinsic;
  });
}

/** The intrinsic or instruction of which a `CONSTRAINED` one is the strict form. */
export function unconstrainedOp(name: string): OpDef | undefined {
  const stem = name.slice(CONSTRAINED.length).replace(OVERLOADS, "").replace("fcmps", "fcmp");
  return opNamed(`llvm.intr.${stem}`) ?? opNamed(`llvm.${stem}`);
}

/** As `IMMEDIATES`, for a call with this many arguments. Before LLVM 22 masked accesses had one more. */
export function argumentRoles(def: OpDef, count: number): readonly string[] {
  if ((def === llvm.maskedLoad || def === llvm.maskedGather) && count === 4) return ["", "alignment"];
  if ((def === llvm.maskedStore || def === llvm.maskedScatter) && count === 4) return ["", "", "alignment"];
  return IMMEDIATES.get(def) ?? [];
}
