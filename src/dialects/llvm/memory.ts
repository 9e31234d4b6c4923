// The ops that make, address and access memory.

import { denseArrayAttr, typeAttr } from "../../ir/attributes.ts";
import {
  anyType,
  attrOfKind,
  enumAttr,
  flagsAttr,
  integerArrayAttr,
  integerAttr,
  optionalAttr,
  sameAs,
  signlessInteger,
  unitFlag,
  variadic,
} from "../../ir/constraints.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";
import { i1, i32, i64, scalarOf, structType, type Type, widthOf } from "../../ir/types.ts";
import { type Directive, format } from "../../text/format.ts";
import type { ValueRef } from "../../text/scopes.ts";
import { atomicOperation, noWrap, ordering } from "./enumerations.ts";
import { dereferenceable } from "./records.ts";
import { integers, isFloat, isPointer, memberCount, memberType, pointer, pointers, sizedType } from "./types.ts";

const elementType: Directive = {
  attrs: ["elem_type"],
  parse: (p, state) => state.set("elem_type", typeAttr(p.type())),
  print: (p, op) => p.type(p.ir.attrs(op).typeAt("elem_type")!),
};

export const alloca = defineOp("llvm.alloca", {
  attrs: { alignment: optionalAttr(integerAttr(i64)), elem_type: attrOfKind("type"), inalloca: unitFlag },
  operands: { arraySize: signlessInteger },
  results: { res: pointer },
  traits: Trait.Allocates,
  syntax: format(
    "(`inalloca` $inalloca^)? $arraySize `x` custom<Element> attr-dict `` custom<NoZero> `:` functional-type($arraySize, $res)",
    {
      Element: elementType,
      // An alignment of zero means none.
      NoZero: {
        parse: (_, state) => state.attrs.int("alignment") === 0 && state.set("alignment", undefined),
        print() {},
      },
    },
  ),
});

/** In `rawConstantIndices`, stands for the next operand. */
export const DYNAMIC_INDEX = -(2 ** 31);
/** MLIR keeps a constant index in 29 bits, so a larger one is an operand. */
export const fitsConstantIndex = (index: number | bigint): boolean => index >= -(2 ** 28) && index < 2 ** 28;

const indexList: Directive = {
  attrs: ["rawConstantIndices"],
  parse(p, state, fields) {
    const refs: ValueRef[] = [];
    const index = (): number => {
      if (!p.sees("%")) return p.integer();
      refs.push(p.operand());
      return DYNAMIC_INDEX;
    };
    const raw = p.sees("]") ? [] : p.commaList(index);
    fields.setOperand("dynamicIndices", refs);
    state.set("rawConstantIndices", denseArrayAttr(i32, raw));
  },
  print(p, op) {
    let next = 1;
    p.list(p.ir.attrs(op).ints("rawConstantIndices")!, (index) =>
      index === DYNAMIC_INDEX ? p.value(p.ir.operand(op, next++)) : p.write(String(index)),
    );
  },
};

function indexFault(ir: Ir, op: Op): string | undefined {
  const attrs = ir.attrs(op);
  const raw = attrs.ints("rawConstantIndices")!;
  let type = attrs.typeAt("elem_type")!;
  let dynamic = 0;
  for (let i = 0; i < raw.length; i++) {
    if (raw[i] === DYNAMIC_INDEX) dynamic++;
    if (!i) continue;
    if (type.kind === "struct" && raw[i] === DYNAMIC_INDEX)
      return `expected index ${i} indexing a struct to be constant`;
    if (type.kind === "struct" && (raw[i] < 0 || raw[i] >= memberCount(type)))
      return `index ${i} indexing a struct is out of bounds`;
    const member = memberType(type, raw[i]);
    if (!member) return `type '${type}' cannot be indexed (index #${i})`;
    type = member;
  }
  return dynamic === ir.operandCount(op) - 1
    ? undefined
    : "expected as many dynamic indices as specified in 'rawConstantIndices'";
}

export const getelementptr = defineOp("llvm.getelementptr", {
  attrs: { rawConstantIndices: integerArrayAttr(i32), elem_type: attrOfKind("type"), noWrapFlags: flagsAttr(noWrap) },
  operands: { base: pointers, dynamicIndices: variadic(integers) },
  results: { res: pointers },
  traits: Trait.Pure,
  syntax: format(
    "($noWrapFlags^)? $base `[` custom<Indices> `]` attr-dict `:` functional-type($operands, $results) `,` custom<Element>",
    { Indices: indexList, Element: elementType },
  ),
  verify: indexFault,
});

/** An optional `dereferenceable<…>`, for a pointer that an op gives. */
export const EXTENT = "`` custom<Extent>";
export const extent: Directive = {
  attrs: ["dereferenceable"],
  parse: (p, state) => p.accept("dereferenceable") && state.set("dereferenceable", dereferenceable.read(p)),
  print(p, op) {
    const attr = p.ir.attr(op, "dereferenceable");
    if (attr) p.write(` ${String(attr).slice("#llvm.".length)}`);
  },
};

const list = optionalAttr(attrOfKind("array"));
const syncscope = optionalAttr(attrOfKind("string"));

/** What alias analysis may know of an access or a call. */
export const aliasAttrs = { access_groups: list, alias_scopes: list, noalias_scopes: list, tbaa: list };

const accessAttrs = { ...aliasAttrs, alignment: optionalAttr(integerAttr(i64)), volatile_: unitFlag, syncscope };
const plainAccessAttrs = {
  ...accessAttrs,
  nontemporal: unitFlag,
  invariantGroup: unitFlag,
  ordering: flagsAttr(ordering),
};

const VOLATILE = "(`volatile` $volatile_^)?";
const SCOPE = "(`syncscope` `(` $syncscope^ `)`)?";
const ATOMIC = `(\`atomic\` ${SCOPE} $ordering^)?`;
const GROUP = "(`invariant_group` $invariantGroup^)?";

function isAtomicType(type: Type): boolean {
  const width = widthOf(type);
  return isPointer(type) || (type.kind !== "vector" && width >= 8 && (width & (width - 1)) === 0);
}

function accessFault(ir: Ir, op: Op, type: Type, unsupported: string): string | undefined {
  const attrs = ir.attrs(op);
  const order = attrs.keyword("ordering");
  if (!order) return attrs.has("syncscope") ? "expected syncscope to be null for non-atomic access" : undefined;
  if (!isAtomicType(type)) return `unsupported type '${type}' for atomic access`;
  if (order === unsupported || order === "acq_rel") return `unsupported ordering '${order}'`;
  return attrs.has("alignment") ? undefined : "expected alignment for atomic access";
}

export const load = defineOp("llvm.load", {
  attrs: { ...plainAccessAttrs, invariant: unitFlag, dereferenceable: optionalAttr() },
  operands: { addr: pointer },
  results: { res: sizedType },
  traits: Trait.ReadsMemory,
  syntax: format(
    `${VOLATILE} $addr ${ATOMIC} (\`invariant\` $invariant^)? ${GROUP} ${EXTENT} attr-dict \`:\` type($addr) \`->\` type($res)`,
    { Extent: extent },
  ),
  verify: (ir, op) => accessFault(ir, op, ir.resultType(op), "release"),
});

export const store = defineOp("llvm.store", {
  attrs: plainAccessAttrs,
  operands: { value: sizedType, addr: pointer },
  syntax: `${VOLATILE} $value \`,\` $addr ${ATOMIC} ${GROUP} attr-dict \`:\` type($value) \`,\` type($addr)`,
  verify: (ir, op) => accessFault(ir, op, ir.operandType(op, 0), "acquire"),
});

const isWeakerThanMonotonic = (order: string | undefined): boolean => order === "not_atomic" || order === "unordered";

export const atomicrmw = defineOp("llvm.atomicrmw", {
  attrs: { ...accessAttrs, bin_op: enumAttr(atomicOperation), ordering: enumAttr(ordering) },
  operands: { ptr: pointer, val: anyType },
  results: { res: sameAs("val") },
  syntax: `${VOLATILE} $bin_op $ptr \`,\` $val ${SCOPE} $ordering attr-dict \`:\` type($ptr) \`,\` type($val)`,
  verify(ir, op) {
    const type = ir.resultType(op);
    const operation = ir.attrs(op).keyword("bin_op")!;
    if (isWeakerThanMonotonic(ir.attrs(op).keyword("ordering"))) return "expected at least 'monotonic' ordering";
    if (operation.startsWith("f")) return isFloat(scalarOf(type)) ? undefined : "expected LLVM IR floating point type";
    if (operation === "xchg") return isAtomicType(type) ? undefined : "unexpected LLVM IR type for 'xchg' bin_op";
    return type.kind === "int" && isAtomicType(type) ? undefined : "expected LLVM IR integer type";
  },
});

export const cmpxchg = defineOp("llvm.cmpxchg", {
  attrs: { ...accessAttrs, success_ordering: enumAttr(ordering), failure_ordering: enumAttr(ordering), weak: unitFlag },
  operands: { ptr: pointer, cmp: sameAs("val"), val: anyType },
  results: { res: sameAs("val", (type) => structType([type, i1])) },
  syntax: `(\`weak\` $weak^)? ${VOLATILE} $ptr \`,\` $cmp \`,\` $val ${SCOPE} $success_ordering $failure_ordering
    attr-dict \`:\` type($ptr) \`,\` type($val)`,
  verify(ir, op) {
    const [success, failure] = ["success_ordering", "failure_ordering"].map((name) => ir.attrs(op).keyword(name));
    if (!isAtomicType(ir.operandType(op, 2))) return "unexpected LLVM IR type";
    if (isWeakerThanMonotonic(success) || isWeakerThanMonotonic(failure))
      return "ordering must be at least 'monotonic'";
    return failure === "release" || failure === "acq_rel"
      ? "failure ordering cannot be 'release' or 'acq_rel'"
      : undefined;
  },
});

export const fence = defineOp("llvm.fence", {
  attrs: { ordering: enumAttr(ordering), syncscope },
  syntax: `${SCOPE} $ordering attr-dict`,
  verify: (ir, op) =>
    ["acquire", "release", "acq_rel", "seq_cst"].includes(ir.attrs(op).keyword("ordering")!)
      ? undefined
      : "can be given only acquire, release, acq_rel, and seq_cst orderings",
});

export const vaArg = defineOp("llvm.va_arg", {
  operands: { arg: pointer },
  results: { res: sizedType },
  syntax: "$arg attr-dict `:` functional-type($arg, $res)",
});
