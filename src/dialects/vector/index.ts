// The vector dialect, as far as scalar code and kernels use it.
import {
  anyType,
  attrOfKind,
  enumAttr,
  flagsAttr,
  optional,
  optionalAttr,
  sameAs,
  typeSpec,
} from "../../ir/constraints.ts";
import { Enumeration } from "../../ir/dialect-attributes.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";
import { index, type MemRefType, scalarOf, type Type, type VectorType } from "../../ir/types.ts";
import { fastMathFlags, uniform } from "../arith/families.ts";
import * as math from "../math/index.ts";
import { accessAttrs, indexFault, indices, rankedMemRef } from "../memref/index.ts";
import { anyVector } from "./lanes.ts";

export * from "./lanes.ts";
export * from "./shapes.ts";

const floatVector = typeSpec(
  "vector of floating-point values",
  (type) => type.kind === "vector" && type.element.kind === "float",
);

export const fma = uniform("vector.fma", ["lhs", "rhs", "acc"], floatVector, { twin: math.fma });

export const combiningKind = new Enumeration({
  cases: [
    "add",
    "mul",
    "minui",
    "minsi",
    "minnumf",
    "maxui",
    "maxsi",
    "maxnumf",
    "and",
    "or",
    "xor",
    "minimumf",
    "maximumf",
  ],
  generic: "vector.kind",
});

export const reduction = defineOp("vector.reduction", {
  attrs: { kind: enumAttr(combiningKind), ...fastMathFlags.attrs },
  operands: { vector: anyVector, acc: optional(sameAs("dest")) },
  results: { dest: sameAs("vector", scalarOf) },
  traits: Trait.Pure,
  syntax: `\` \` \`<\` $kind \`>\` \`,\` $vector (\`,\` $acc^)? ${fastMathFlags.syntax} attr-dict \`:\` type($vector) \`into\` type($dest)`,
  verify(ir, op) {
    const [kind, { shape, element }] = [ir.attrs(op).keyword("kind")!, ir.operandType(op, 0) as VectorType];
    if (shape.length > 1) return `unsupported reduction rank: ${shape.length}`;
    const fits = kind === "add" || kind === "mul" || kind.endsWith("f") === (element.kind === "float");
    return fits ? undefined : `unsupported reduction type '${element}' for kind '${kind}'`;
  },
});

export const step = defineOp("vector.step", {
  results: {
    result: typeSpec(
      "1-D vector of index",
      (type) => type.kind === "vector" && type.shape.length === 1 && type.element === index,
    ),
  },
  traits: Trait.Pure,
  syntax: "attr-dict `:` type($result)",
});

function accessFault(ir: Ir, op: Op, position: number, value: Type): string | undefined {
  const { element } = ir.operandType(op, position) as MemRefType;
  return element === value || element === scalarOf(value)
    ? indexFault(position)(ir, op)
    : "base and vector element types should match";
}

export const load = defineOp("vector.load", {
  attrs: accessAttrs,
  operands: { base: rankedMemRef, indices },
  results: { result: anyVector },
  traits: Trait.ReadsMemory,
  syntax: "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
  verify: (ir, op) => accessFault(ir, op, 0, ir.resultType(op)),
});

export const store = defineOp("vector.store", {
  attrs: accessAttrs,
  operands: { valueToStore: anyVector, base: rankedMemRef, indices },
  syntax: "$valueToStore `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($valueToStore)",
  verify: (ir, op) => accessFault(ir, op, 1, ir.operandType(op, 0)),
});

export const punctuation = new Enumeration({
  cases: { newline: 0, no_punctuation: 1, comma: 2, open: 3, close: 4 },
  generic: "vector.punctuation",
});

export const print = defineOp("vector.print", {
  attrs: { punctuation: flagsAttr(punctuation), stringLiteral: optionalAttr(attrOfKind("string")) },
  operands: { source: optional(anyType) },
  syntax: "($source^ `:` type($source))? (`str` $stringLiteral^)? (`punctuation` ` ` `<` $punctuation^ `>`)? attr-dict",
});
