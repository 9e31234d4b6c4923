// The memref dialect, as far as scalar code and kernels use it.
import { boolAttr, intAttr, typeAttr, typeOfAttr, unitAttr } from "../../ir/attributes.ts";
import {
  attrOfKind,
  attrSpec,
  enumAttr,
  exactly,
  integerAttr,
  optionalAttr,
  sameAs,
  typeSpec,
  unitFlag,
  type ValueSpec,
  variadic,
  withDefault,
} from "../../ir/constraints.ts";
import { Enumeration } from "../../ir/dialect-attributes.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, type OpDef, type OpSpec, Trait } from "../../ir/op-def.ts";
import { valuesNamed } from "../../ir/segments.ts";
import { DYNAMIC, i1, i32, i64, index, isShaped, type MemRefType, type Type, tensorType } from "../../ir/types.ts";
import { format } from "../../text/format.ts";
import { flatSymbol, visibility } from "../func/index.ts";

export const anyMemRef = typeSpec("ranked or unranked memref", (type) => type.kind === "memref");
export const rankedMemRef = typeSpec("memref", (type) => type.kind === "memref" && !!type.shape);
export const indices = variadic(exactly(index));

const isPowerOfTwo = (n: number): boolean => n > 0 && 2 ** Math.round(Math.log2(n)) === n;
const alignment = optionalAttr(
  attrSpec("positive power of two", (attr) => attr.kind === "int" && isPowerOfTwo(attr.value)),
);
export const accessAttrs = {
  nontemporal: { ...withDefault(integerAttr(i1), boolAttr(false)), implicit: true },
  alignment,
};

const elementOf = (name: string): ValueSpec => sameAs(name, (type) => (isShaped(type) ? type.element : type));
const memRefAt = (ir: Ir, op: Op, position: number): MemRefType => ir.operandType(op, position) as MemRefType;

/** Checks that the memref at `position` is followed by one index for each dimension. */
export function indexFault(position: number): (ir: Ir, op: Op) => string | undefined {
  return (ir, op) => {
    const wanted = memRefAt(ir, op, position).shape!.length;
    const found = ir.operandCount(op) - position - 1;
    return wanted === found ? undefined : `incorrect number of indices, expected ${wanted} but got ${found}`;
  };
}

function allocation(name: string): OpDef {
  return defineOp(`memref.${name}`, {
    attrs: { alignment },
    operands: { dynamicSizes: indices, symbolOperands: indices },
    results: { memref: rankedMemRef },
    traits: Trait.Allocates,
    syntax: "`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)",
    resultName: () => name,
    verify(ir, op) {
      const dynamic = (ir.resultType(op) as MemRefType).shape!.filter((size) => size === DYNAMIC);
      return dynamic.length === valuesNamed(ir, op, "dynamicSizes").length
        ? undefined
        : "dimension operand count does not equal memref dynamic dimension count";
    },
  });
}

export const alloc = allocation("alloc");
export const alloca = allocation("alloca");
export const dealloc = defineOp("memref.dealloc", {
  operands: { memref: anyMemRef },
  syntax: "$memref attr-dict `:` type($memref)",
});

export const load = defineOp("memref.load", {
  attrs: accessAttrs,
  operands: { memref: rankedMemRef, indices },
  results: { result: elementOf("memref") },
  traits: Trait.ReadsMemory,
  syntax: "$memref `[` $indices `]` attr-dict `:` type($memref)",
  verify: indexFault(0),
});

export const store = defineOp("memref.store", {
  attrs: accessAttrs,
  operands: { value: elementOf("memref"), memref: rankedMemRef, indices },
  syntax: "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
  verify: indexFault(1),
});

export const atomicKind = new Enumeration({
  cases: [
    "addf",
    "addi",
    "andi",
    "assign",
    "maximumf",
    "maxnumf",
    "maxs",
    "maxu",
    "minimumf",
    "minnumf",
    "mins",
    "minu",
    "mulf",
    "muli",
    "ori",
    "xori",
  ],
  generic: i64,
});

export const atomicRmw = defineOp("memref.atomic_rmw", {
  attrs: { kind: enumAttr(atomicKind) },
  operands: { value: elementOf("memref"), memref: rankedMemRef, indices },
  results: { result: sameAs("value") },
  syntax:
    "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
  verify(ir, op) {
    const kind = ir.attrs(op).keyword("kind")!;
    const wanted = kind.endsWith("f") ? "float" : "int";
    const fits = kind === "assign" || ir.resultType(op).kind === wanted;
    return fits
      ? indexFault(1)(ir, op)
      : `with kind '${kind}' expects ${wanted === "int" ? "an integer" : "a floating-point"} type`;
  },
});

function shapesAgree({ shape: a }: MemRefType, { shape: b }: MemRefType): boolean {
  return (
    !a || !b || (a.length === b.length && a.every((size, i) => size === b[i] || size === DYNAMIC || b[i] === DYNAMIC))
  );
}

export const copy = defineOp("memref.copy", {
  operands: { source: anyMemRef, target: anyMemRef },
  syntax: "$source `,` $target attr-dict `:` type($source) `to` type($target)",
  verify(ir, op) {
    const source = memRefAt(ir, op, 0);
    const target = memRefAt(ir, op, 1);
    return source.element === target.element && shapesAgree(source, target)
      ? undefined
      : "requires the same shape and element type for all operands";
  },
});

function castOp(name: string, resultName: string, compatible: (from: MemRefType, to: MemRefType) => boolean): OpDef {
  return defineOp(name, {
    operands: { source: anyMemRef },
    results: { dest: anyMemRef },
    traits: Trait.Pure,
    syntax: "$source attr-dict `:` type($source) `to` type($dest)",
    resultName: () => resultName,
    fold: (ir, [source], type) => (ir.type(source) === type ? source : undefined),
    verify(ir, op) {
      const from = memRefAt(ir, op, 0);
      const to = ir.resultType(op) as MemRefType;
      return from.element === to.element && compatible(from, to)
        ? undefined
        : `operand type '${from}' and result type '${to}' are cast incompatible`;
    },
  });
}

export const cast = castOp("memref.cast", "cast", (from, to) => from.space === to.space && shapesAgree(from, to));
export const memorySpaceCast = castOp(
  "memref.memory_space_cast",
  "memspacecast",
  (from, to) => `${from.shape}` === `${to.shape}` && from.layout === to.layout,
);

export const assumeAlignment = defineOp("memref.assume_alignment", {
  attrs: { alignment: integerAttr(i32) },
  operands: { memref: rankedMemRef },
  results: { result: sameAs("memref") },
  traits: Trait.Pure,
  syntax: "$memref `,` $alignment attr-dict `:` type($memref)",
  resultName: () => "assume_align",
  verify: (ir, op) => (isPowerOfTwo(ir.attrs(op).int("alignment")!) ? undefined : "alignment must be power of 2"),
});

/** Reads a run of bytes as a memref of any element. */
export const view = defineOp("memref.view", {
  operands: { source: rankedMemRef, byte_shift: exactly(index), sizes: indices },
  results: { result: rankedMemRef },
  traits: Trait.Pure,
  syntax: "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
  resultName: () => "view",
});

const query: OpSpec = { results: { result: exactly(index) }, traits: Trait.Pure };

export const rank = defineOp("memref.rank", {
  ...query,
  operands: { memref: anyMemRef },
  syntax: "$memref attr-dict `:` type($memref)",
});

export const dim = defineOp("memref.dim", {
  ...query,
  operands: { source: anyMemRef, index: exactly(index) },
  syntax: "attr-dict $source `,` $index `:` type($source)",
  resultName: () => "dim",
  fold(ir, [source, position]) {
    const size = (ir.type(source) as MemRefType).shape?.[Number(ir.constantBits(position))] ?? DYNAMIC;
    return size === DYNAMIC ? undefined : intAttr(index, size);
  },
});

const isStatic = (type: Type): type is MemRefType =>
  type.kind === "memref" && !!type.shape && !type.shape.includes(DYNAMIC);

/** With no `initial_value` it is a declaration, and with a unit attribute there it is uninitialized. */
export const global = defineOp("memref.global", {
  attrs: {
    sym_name: attrOfKind("string"),
    sym_visibility: visibility,
    type: attrSpec("memref type of static shape", (attr) => attr.kind === "type" && isStatic(attr.value)),
    initial_value: optionalAttr(),
    constant: unitFlag,
    alignment,
  },
  traits: Trait.Symbol,
  syntax: format("($sym_visibility^)? (`constant` $constant^)? $sym_name `:` custom<Contents> attr-dict", {
    Contents: {
      attrs: ["type", "initial_value"],
      parse(p, state) {
        const { at } = p;
        const type = p.type();
        if (!isStatic(type)) return p.fail(`type should be static shaped memref, but got '${type}'`, at);
        state.set("type", typeAttr(type));
        if (p.accept("="))
          state.set(
            "initial_value",
            p.accept("uninitialized") ? unitAttr : p.attribute(tensorType(type.shape, type.element)),
          );
      },
      print(p, op) {
        const initial = p.ir.attr(op, "initial_value");
        p.attr(p.ir.attr(op, "type")!);
        if (initial?.kind === "unit") p.write(" = uninitialized");
        else if (initial) p.write(" = ").spelled((inner) => inner(initial).replace(/> : tensor<.*$/s, ">"));
      },
    },
  }),
  verify(ir, op) {
    const initial = ir.attr(op, "initial_value");
    const { shape, element } = ir.attrs(op).typeAt("type") as MemRefType;
    const wanted = tensorType(shape, element);
    return !initial || initial.kind === "unit" || typeOfAttr(initial) === wanted
      ? undefined
      : `initial value expected to be of type '${wanted}'`;
  },
});

export const getGlobal = defineOp("memref.get_global", {
  attrs: { name: flatSymbol },
  results: { result: rankedMemRef },
  traits: Trait.Pure,
  syntax: "$name `:` type($result) attr-dict",
  verifySymbols(ir, op, lookup) {
    const name = ir.attrs(op).symbol("name")!;
    const target = lookup(name);
    if (!target || ir.def(target) !== global) return `'${name}' does not reference a valid global memref`;
    const type = ir.attrs(target).typeAt("type");
    return type === ir.resultType(op)
      ? undefined
      : `result type '${ir.resultType(op)}' does not match type '${type}' of the global memref @${name}`;
  },
});
