// The ops that take structs, arrays and vectors apart and put them together.
import { anyType, integerArrayAttr, sameAs, signlessInteger } from "../../ir/constraints.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";
import { i32, i64, scalarOf, type Type, vectorType } from "../../ir/types.ts";
import { type Directive, format } from "../../text/format.ts";
import { aggregate, typeAtPosition, vector } from "./types.ts";

const position = integerArrayAttr(i64);

/** Stands for the container's type, and infers that of the member. MLIR prints a space in place of the latter. */
function containerType(member: string): Directive {
  return {
    parse(p, state, fields) {
      const { at } = p;
      const type = p.type();
      const place = state.attrs.ints("position")!;
      fields.setType("container", type);
      fields.setType(
        member,
        typeAtPosition(type, place) ??
          p.fail(`position out of bounds: '${type}' has no member [${place.join(", ")}]`, at),
      );
    },
    print: (p, op) => p.typeOf(p.ir.operand(op, 0)).write(" "),
  };
}

function memberFault(ir: Ir, op: Op, member: Type): string | undefined {
  const wanted = typeAtPosition(ir.operandType(op, 0), ir.attrs(op).ints("position")!);
  if (!wanted) return "position out of bounds";
  return wanted === member ? undefined : `Type mismatch: the member has type '${wanted}', not '${member}'`;
}

export const extractvalue = defineOp("llvm.extractvalue", {
  attrs: { position },
  operands: { container: aggregate },
  results: { res: anyType },
  traits: Trait.Pure,
  syntax: format("$container `` $position attr-dict `:` custom<Type>", { Type: containerType("res") }),
  verify: (ir, op) => memberFault(ir, op, ir.resultType(op)),
});

export const insertvalue = defineOp("llvm.insertvalue", {
  attrs: { position },
  operands: { container: aggregate, value: anyType },
  results: { res: sameAs("container") },
  traits: Trait.Pure,
  syntax: format("$value `,` $container `` $position attr-dict `:` custom<Type>", { Type: containerType("value") }),
  verify: (ir, op) => memberFault(ir, op, ir.operandType(op, 1)),
});

const LANE = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)";

export const extractelement = defineOp("llvm.extractelement", {
  operands: { vector, position: signlessInteger },
  results: { res: sameAs("vector", scalarOf) },
  traits: Trait.Pure,
  syntax: LANE,
});

export const insertelement = defineOp("llvm.insertelement", {
  operands: { vector, value: sameAs("vector", scalarOf), position: signlessInteger },
  results: { res: sameAs("vector") },
  traits: Trait.Pure,
  syntax: `$value \`,\` ${LANE}`,
});

export function shuffledType(input: Type, mask: readonly number[]): Type | undefined {
  return input.kind === "vector" && mask.length ? vectorType([mask.length], input.element, input.scalable) : undefined;
}

/** A lane of -1 in the mask is poison. */
export const shufflevector = defineOp("llvm.shufflevector", {
  attrs: { mask: integerArrayAttr(i32) },
  operands: { v1: vector, v2: sameAs("v1") },
  results: { res: vector },
  traits: Trait.Pure,
  syntax: format("$v1 `,` $v2 $mask attr-dict `:` custom<Type>", {
    Type: {
      parse(p, state, fields) {
        const type = p.type();
        fields.setType("v1", type);
        fields.setType(
          "res",
          shuffledType(type, state.attrs.ints("mask")!) ??
            p.fail("expected an LLVM compatible vector type and a mask", state.at),
        );
      },
      print: (p, op) => p.typeOf(p.ir.operand(op, 0)).write(" "),
    },
  }),
  verify(ir, op) {
    const input = ir.operandType(op, 0);
    const mask = ir.attrs(op).ints("mask")!;
    if (input.kind !== "vector" || ir.resultType(op) !== shuffledType(input, mask))
      return "must give one lane for each in its mask";
    if (input.scalable.length && mask.some((lane) => lane !== 0))
      return "expected a splat operation for scalable vectors";
    return mask.some((lane) => lane >= 2 * input.length) ? "has a mask that is out of range" : undefined;
  },
});
