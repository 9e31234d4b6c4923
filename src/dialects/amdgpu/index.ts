// The amdgpu ops that convert 8-bit floats, four of which share a register.
import { exactly, integerAttr, optional, typeSpec } from "../../ir/constraints.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, OpInterface, Trait } from "../../ir/op-def.ts";
import { valuesNamed } from "../../ir/segments.ts";
import { f32, i32, scalarOf, type Type, vectorType } from "../../ir/types.ts";
import { type Directive, format } from "../../text/format.ts";

export const FNUZ_FORMATS = ["f8E4M3FNUZ", "f8E5M2FNUZ"];
export const OCP_FORMATS = ["f8E4M3FN", "f8E5M2"];
export const LANES_IN_REGISTER = 4;

/** A lane of an operand. A scalar is its own lane 0. */
export interface LaneSource {
  readonly operand: number;
  readonly lane: number;
}

/**
 * Where each lane of the result comes from, or undefined where it has no value. A lane of another format than the
 * result's is converted as by `arith.extf` or `arith.truncf`.
 */
export const laneSources = new OpInterface<(ir: Ir, op: Op) => readonly (LaneSource | undefined)[]>();

const lanesOf = (type: Type): number => (type.kind === "vector" ? type.length : 1);

function isPacked(type: Type): boolean {
  const scalar = scalarOf(type);
  const isShapeRight = type.kind === "float" || (type.kind === "vector" && type.shape.length === 1);
  return isShapeRight && scalar.kind === "float" && [...FNUZ_FORMATS, ...OCP_FORMATS].includes(scalar.format.name);
}

const register = typeSpec(
  "vector of four 8-bit floats",
  (type) => isPacked(type) && lanesOf(type) === LANES_IN_REGISTER,
);

function rangeFault(ir: Ir, op: Op, name: string, largest: number): string | undefined {
  const value = ir.attrs(op).int(name)!;
  return value >= 0 && value <= largest ? undefined : `attribute '${name}' must be between 0 and ${largest}`;
}

/** Widens lane `index`, or to a vector the pair of lanes `index`. */
export const extPackedFp8 = defineOp("amdgpu.ext_packed_fp8", {
  attrs: { index: integerAttr(i32) },
  operands: {
    source: typeSpec("one to four 8-bit floats", (type) => isPacked(type) && lanesOf(type) <= LANES_IN_REGISTER),
  },
  results: { res: typeSpec("f32 or vector<2xf32>", (type) => type === f32 || type === vectorType([2], f32)) },
  traits: Trait.Pure,
  syntax: "attr-dict $source `[` $index `]` `:` type($source) `to` type($res)",
  verify: (ir, op) => rangeFault(ir, op, "index", LANES_IN_REGISTER - 1),
});

laneSources.attach(extPackedFp8, (ir, op) => {
  const length = lanesOf(ir.resultType(op));
  return Array.from({ length }, (_, i) => {
    const lane = ir.attrs(op).int("index")! * length + i;
    return lane < lanesOf(ir.operandType(op, 0)) ? { operand: 0, lane } : undefined;
  });
});

function operandOrUndef(name: string): Directive {
  return {
    parse: (p, _, fields) => fields.setOperand(name, p.accept("undef") ? [] : [p.operand()]),
    print(p, op) {
      const [value] = valuesNamed(p.ir, op, name);
      if (value) p.value(value);
      else p.write("undef");
    },
  };
}

/** Narrows two floats into the pair of lanes `wordIndex`, and keeps the other pair of `existing`. */
export const packedTrunc2xfp8 = defineOp("amdgpu.packed_trunc_2xfp8", {
  attrs: { wordIndex: integerAttr(i32) },
  operands: { sourceA: exactly(f32), sourceB: optional(exactly(f32)), existing: optional(register) },
  results: { res: register },
  traits: Trait.Pure,
  syntax: format(
    "attr-dict $sourceA `,` custom<Second> `into` custom<Existing> `` `[` `word` $wordIndex `]` " +
      "`:` type($sourceA) `to` type($res) (`into` type($existing)^)?",
    { Second: operandOrUndef("sourceB"), Existing: operandOrUndef("existing") },
  ),
  verify: (ir, op) =>
    valuesNamed(ir, op, "existing").some((existing) => ir.type(existing) !== ir.resultType(op))
      ? "existing values must have same type as result"
      : rangeFault(ir, op, "wordIndex", 1),
});

laneSources.attach(packedTrunc2xfp8, (ir, op) => {
  const has = (name: string): boolean => valuesNamed(ir, op, name).length > 0;
  return Array.from({ length: LANES_IN_REGISTER }, (_, lane) => {
    if (lane >> 1 !== ir.attrs(op).int("wordIndex"))
      return has("existing") ? { operand: ir.operandCount(op) - 1, lane } : undefined;
    return lane % 2 === 0 || has("sourceB") ? { operand: lane % 2, lane: 0 } : undefined;
  });
});
