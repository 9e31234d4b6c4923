// narrowc's own dialect: what a kernel can ask of a GPU, in the terms that WGSL and SPIR-V share.
//
// On a target with logical addressing, lowering ends in `func.func`s whose kernels have no parameters. Each thing that a
// kernel reads or writes is an `nc.memory`, an array of 32-bit elements, and each access names one and an element index.
import {
  anyType,
  attrOfKind,
  attrSpec,
  enumAttr,
  exactly,
  flagsAttr,
  floatLike,
  integerAttr,
  optional,
  optionalAttr,
  sameAs,
  signlessInteger,
  typeSpec,
  unitFlag,
} from "../../ir/constraints.ts";
import { Enumeration } from "../../ir/dialect-attributes.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, type OpDef, type OpSpec, Trait } from "../../ir/op-def.ts";
import { f32, i32, type Type } from "../../ir/types.ts";
import * as floatOps from "../../numeric/float-ops.ts";
import { type Meaning, toBits } from "../../numeric/meaning.ts";
import { uniform as uniformOp } from "../arith/families.ts";
import { flatSymbol } from "../func/index.ts";

/** Attributes of a kernel: `array<i32: x, y, z>`, where the source fixes the size of its workgroups. */
export const WORKGROUP_SIZE = "nc.workgroup_size";
/** Marks a plain function that `--export` names, so that it is kept and emitted for others to call. */
export const EXPORT = "nc.export";
/** On a parameter: its name in the source, and its type or element type as `--arg` spells it, such as `u64`. */
export const PARAMETER_NAME = "nc.name";
export const PARAMETER_TYPE = "nc.type";

export const space = new Enumeration({
  cases: [
    /** A buffer parameter, at `binding`. Its length is known only at run time. */
    "storage",
    /** A scalar parameter: `length` words at byte `offset` of the uniform buffer at `binding`. */
    "uniform",
    /** Shared by a workgroup. For a `local` parameter, pipeline constant `constant_id` gives the length. */
    "workgroup",
    /** Each invocation's own, used by one function only. It starts as `initial`, or else undefined. */
    "private",
    /** A table that is never written, given by `initial`. */
    "constant",
    /** What a pointer parameter of an exported function points to. */
    "parameter",
  ],
  generic: "nc.space",
});

const isWord = (type: Type): boolean => type === i32 || type === f32;
const word = typeSpec("i32 or f32", isWord);
const count = optionalAttr(integerAttr(i32));

export const memory = defineOp("nc.memory", {
  attrs: {
    sym_name: attrOfKind("string"),
    space: enumAttr(space),
    element: attrSpec("i32 or f32", (attr) => attr.kind === "type" && isWord(attr.value)),
    length: count,
    /** Dense elements of a tensor of `length` elements. */
    initial: optionalAttr(attrOfKind("dense")),
    /** For a parameter: the name of its function, and its index among all that function's parameters in the source. */
    owner: optionalAttr(attrOfKind("string")),
    parameter: count,
    binding: count,
    offset: count,
    constant_id: count,
    /** Something stores to it. */
    written: unitFlag,
    /** Some access is an `nc.atomic`, so in WGSL all must be atomic. Its elements are then i32. */
    atomic: unitFlag,
  },
  traits: Trait.Symbol,
  syntax: "$space $sym_name `:` $element attr-dict",
  verify(ir, op) {
    const attrs = ir.attrs(op);
    const initial = attrs.find("initial", "dense");
    const length = attrs.int("length");
    if (length !== undefined && length < 0) return "cannot have a negative length";
    const fits =
      !initial || (initial.type.element === attrs.typeAt("element") && `${initial.type.shape}` === `${length}`);
    return fits ? undefined : "must have as many initial elements as its length, of its element type";
  },
});

function access(elementType: (ir: Ir, op: Op) => Type): OpSpec["verifySymbols"] {
  return (ir, op, lookup) => {
    const target = lookup(ir.attrs(op).symbol("memory")!);
    if (!target || ir.def(target) !== memory) return "does not name an nc.memory";
    return ir.attrs(target).typeAt("element") === elementType(ir, op)
      ? undefined
      : "must have the type of its memory's elements";
  };
}

export const load = defineOp("nc.load", {
  attrs: { memory: flatSymbol, volatile_: unitFlag },
  operands: { index: exactly(i32) },
  results: { result: word },
  traits: Trait.ReadsMemory,
  syntax: "$memory `[` $index `]` attr-dict `:` type($result)",
  verifySymbols: access((ir, op) => ir.resultType(op)),
});

export const store = defineOp("nc.store", {
  attrs: { memory: flatSymbol, volatile_: unitFlag },
  operands: { value: word, index: exactly(i32) },
  syntax: "$value `,` $memory `[` $index `]` attr-dict `:` type($value)",
  verifySymbols: access((ir, op) => ir.operandType(op, 0)),
});

export const atomicKind = new Enumeration({
  cases: ["load", "exchange", "add", "sub", "and", "or", "xor", "umin", "umax", "smin", "smax", "compare_exchange"],
  generic: "nc.atomic",
});

/** A relaxed atomic on storage or workgroup memory, which gives the old word. `compare_exchange` never fails spuriously, and `load` ignores its value. */
export const atomic = defineOp("nc.atomic", {
  attrs: { memory: flatSymbol, kind: enumAttr(atomicKind) },
  operands: { index: exactly(i32), value: exactly(i32), expected: optional(exactly(i32)) },
  results: { old: exactly(i32) },
  syntax: "$kind $memory `[` $index `]` `,` $value (`expecting` $expected^)? attr-dict",
  verifySymbols: access(() => i32),
});

export const workItemQuery = new Enumeration({
  cases: [
    "global_id",
    "local_id",
    "group_id",
    "local_size",
    "group_count",
    "global_size",
    "global_offset",
    "dimensions",
    "subgroup_id",
    "subgroup_count",
    "subgroup_size",
    "subgroup_lane",
  ],
  generic: "nc.work_item",
});

/** Where the invocation stands in the launch. `dimension` is 0, 1 or 2, and 0 for queries that have none. */
export const workItem = defineOp("nc.work_item", {
  attrs: { query: enumAttr(workItemQuery), dimension: integerAttr(i32) },
  results: { result: signlessInteger },
  traits: Trait.Pure,
  syntax: "$query $dimension attr-dict `:` type($result)",
});

export const fenced = new Enumeration({
  cases: { none: 0, workgroup: 1, storage: 2 },
  generic: "nc.fenced",
  separator: "|",
});

/** All invocations of the workgroup, or with `subgroup` of the sub-group, meet. Their writes to the `memory` named are then visible to one another. */
export const barrier = defineOp("nc.barrier", {
  attrs: { memory: flagsAttr(fenced), subgroup: unitFlag },
  traits: Trait.Convergent,
  syntax: "$memory attr-dict",
});

/** Orders the invocation's own accesses, and waits for nobody. */
export const fence = defineOp("nc.fence", { attrs: { memory: flagsAttr(fenced) }, syntax: "$memory attr-dict" });

export const subgroupKind = new Enumeration({
  cases: [
    "shuffle",
    "all",
    "any",
    "add",
    "umin",
    "umax",
    "smin",
    "smax",
    "fmin",
    "fmax",
    "inclusive_add",
    "exclusive_add",
  ],
  generic: "nc.subgroup",
});

/** Combines `value` over the sub-group. `shuffle` gives the value of `lane`. */
export const subgroup = defineOp("nc.subgroup", {
  attrs: { kind: enumAttr(subgroupKind) },
  operands: { value: sameAs("result"), lane: optional(exactly(i32)) },
  results: { result: anyType },
  traits: Trait.Convergent,
  syntax: "$kind $value (`from` $lane^)? attr-dict `:` type($result)",
});

/** Gives its operand, on which the whole workgroup is known to agree, in a way that WGSL's uniformity analysis can see. */
export const uniform = defineOp("nc.uniform", {
  operands: { value: sameAs("result") },
  results: { result: signlessInteger },
  traits: Trait.Convergent,
  syntax: "$value attr-dict `:` type($result)",
});

const pointer = typeSpec("a pointer", (type) => type.kind === "pointer");

/** A generic pointer as one of the result's address space, or null if it points into another. */
export const narrowPointer = defineOp("nc.narrow_pointer", {
  operands: { generic: pointer },
  results: { result: pointer },
  traits: Trait.Pure,
  syntax: "$generic attr-dict `:` type($generic) `to` type($result)",
});

const float = typeSpec("floating-point", (type) => type.kind === "float");

const wordOfFloat = (name: string, shift: bigint): OpDef =>
  defineOp(name, {
    operands: { value: float },
    results: { result: exactly(i32) },
    traits: Trait.Pure | Trait.Elementwise,
    meaning: () => (bits) => toBits(BigInt(bits) >> shift, 32),
    syntax: "$value attr-dict `:` type($value)",
  });

/** The bits of an f16 or f64, for a target that has the float but no integer of its width. Those of an f16 are zero-extended. */
export const lowWord = wordOfFloat("nc.low_word", 0n);
export const highWord = wordOfFloat("nc.high_word", 32n);

const joinWords: Meaning =
  ({ result }) =>
  (low, high) =>
    toBits((BigInt(high) << 32n) | BigInt(low), result.width);

/** The way back. Bits past the float's width are ignored. */
export const fromWords = defineOp("nc.from_words", {
  operands: { low: exactly(i32), high: exactly(i32) },
  results: { result: float },
  traits: Trait.Pure | Trait.Elementwise,
  meaning: joinWords,
  syntax: "$low `,` $high attr-dict `:` type($result)",
});

/** `x - floor(x)` as one instruction. Where that rounds to 1, a target may give the largest value below 1. */
export const fract = uniformOp("nc.fract", ["operand"], floatLike, {
  meaning(signature) {
    const floor = floatOps.floor(signature);
    const subtract = floatOps.sub(signature);
    return (x) => subtract(x, floor(x, 0, 0)!, 0);
  },
});
