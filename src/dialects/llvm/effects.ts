// The intrinsics that touch memory, mark it, trap or carry debug info.

import {
  anyAttr,
  attrOfKind,
  exactly,
  integerAttr,
  optional,
  optionalAttr,
  sameAs,
  signlessInteger,
  withDefault,
} from "../../ir/constraints.ts";
import { type OpDef, type OpSpec, Trait } from "../../ir/op-def.ts";
import { i1, i8, i32, i64, pointerType } from "../../ir/types.ts";
import { attrLists } from "../func/index.ts";
import { expression } from "./debug-records.ts";
import { intrinsic } from "./intrinsics.ts";
import { aliasAttrs } from "./memory.ts";
import { llvmType, pointer, vector } from "./types.ts";

const transferAttrs = { isVolatile: integerAttr(i1), ...attrLists, ...aliasAttrs };

const transfer = (name: string, operands: OpSpec["operands"]): OpDef =>
  intrinsic(name, { attrs: transferAttrs, operands: { ...operands, len: signlessInteger } });

/** Its length is the attribute `len`. */
const inlineTransfer = (name: string, operands: OpSpec["operands"]): OpDef =>
  intrinsic(`${name}.inline`, { attrs: { ...transferAttrs, len: attrOfKind("int") }, operands });

export const memcpy = transfer("memcpy", { dst: pointer, src: pointer });
export const memmove = transfer("memmove", { dst: pointer, src: pointer });
export const memset = transfer("memset", { dst: pointer, val: exactly(i8) });
export const memcpyInline = inlineTransfer("memcpy", { dst: pointer, src: pointer });
export const memsetInline = inlineTransfer("memset", { dst: pointer, val: exactly(i8) });

const ON_POINTER = { operands: { ptr: pointer }, syntax: "$ptr attr-dict `:` type($ptr)" };

export const lifetimeStart = intrinsic("lifetime.start", ON_POINTER);
export const lifetimeEnd = intrinsic("lifetime.end", ON_POINTER);
export const stackrestore = intrinsic("stackrestore", ON_POINTER);
export const vastart = intrinsic("vastart", ON_POINTER);
export const vaend = intrinsic("vaend", ON_POINTER);
export const launderInvariantGroup = intrinsic("launder.invariant.group", {
  ...ON_POINTER,
  results: { res: sameAs("ptr") },
});
export const stripInvariantGroup = intrinsic("strip.invariant.group", {
  ...ON_POINTER,
  results: { res: sameAs("ptr") },
  traits: Trait.Pure,
});
export const stacksave = intrinsic("stacksave", { results: { res: pointer }, syntax: "attr-dict `:` type($res)" });
export const threadlocalAddress = intrinsic("threadlocal.address", {
  operands: { global: pointer },
  results: { res: pointer },
  traits: Trait.Pure,
});

export const vacopy = intrinsic("vacopy", {
  operands: { dest: pointer, src: pointer },
  syntax: "$src `to` $dest attr-dict `:` type($dest) `,` type($src)",
});

export const invariantStart = intrinsic("invariant.start", {
  attrs: { size: integerAttr(i64) },
  operands: { ptr: pointer },
  results: { res: exactly(pointerType()) },
  syntax: "$size `,` $ptr attr-dict `:` type($ptr)",
});

export const invariantEnd = intrinsic("invariant.end", {
  attrs: { size: integerAttr(i64) },
  operands: { start: exactly(pointerType()), ptr: pointer },
  syntax: "$start `,` $size `,` $ptr attr-dict `:` type($ptr)",
});

export const prefetch = intrinsic("prefetch", {
  attrs: { rw: integerAttr(i32), hint: integerAttr(i32), cache: integerAttr(i32) },
  operands: { addr: pointer },
});

export const noaliasScopeDecl = intrinsic("experimental.noalias.scope.decl", {
  attrs: { scope: anyAttr },
  syntax: "$scope attr-dict",
});

export const maskedLoad = intrinsic("masked.load", {
  attrs: { alignment: integerAttr(i32), nontemporal: optionalAttr(attrOfKind("unit")) },
  operands: { data: pointer, mask: vector, pass_thru: optional(vector) },
  results: { res: vector },
  traits: Trait.ReadsMemory,
  syntax: "$data `,` $mask (`,` $pass_thru^)? attr-dict `:` functional-type($operands, $results)",
});

export const maskedStore = intrinsic("masked.store", {
  attrs: { alignment: integerAttr(i32) },
  operands: { value: vector, data: pointer, mask: vector },
  syntax: "$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($data)",
});

export const maskedGather = intrinsic("masked.gather", {
  attrs: { alignment: integerAttr(i32) },
  operands: { ptrs: vector, mask: vector, pass_thru: optional(vector) },
  results: { res: vector },
  traits: Trait.ReadsMemory,
  syntax: "$ptrs `,` $mask (`,` $pass_thru^)? attr-dict `:` functional-type($operands, $results)",
});

export const maskedScatter = intrinsic("masked.scatter", {
  attrs: { alignment: integerAttr(i32) },
  operands: { value: vector, ptrs: vector, mask: vector },
  syntax: "$value `,` $ptrs `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)",
});

export const trap = intrinsic("trap", { syntax: "attr-dict" });
export const debugtrap = intrinsic("debugtrap", { syntax: "attr-dict" });
export const ubsantrap = intrinsic("ubsantrap", {
  attrs: { failureKind: integerAttr(i8) },
  syntax: "` ` `<` `{` `failureKind` `=` $failureKind `:` `i8` `}` `>` attr-dict",
});

function debugVariable(name: string, type: typeof pointer): OpDef {
  return intrinsic(`dbg.${name}`, {
    attrs: { varInfo: anyAttr, locationExpr: withDefault(anyAttr, expression.of({})) },
    operands: { value: type },
    syntax: "$varInfo ($locationExpr^)? `=` $value `:` type($value) attr-dict",
  });
}

export const dbgValue = debugVariable("value", llvmType);
export const dbgDeclare = debugVariable("declare", pointer);
export const dbgLabel = intrinsic("dbg.label", { attrs: { label: anyAttr }, syntax: "$label attr-dict" });
