// The cf dialect: branches.

import type { Attr } from "../../ir/attributes.ts";
import { attrOfKind, exactly, integerArrayAttr, optionalAttr, typeSpec } from "../../ir/constraints.ts";
import { denseAttr } from "../../ir/dense.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";
import { i1, i32, type Type, vectorType, widthOf } from "../../ir/types.ts";
import { type Bits, toBits } from "../../numeric/meaning.ts";
import { customSyntax } from "../../text/format.ts";

const BRANCH = Trait.Terminator | Trait.Pure;
const SHOWN = ["case_values"];

export const assert = defineOp("cf.assert", {
  attrs: { msg: attrOfKind("string") },
  operands: { arg: exactly(i1) },
  syntax: "$arg `,` $msg attr-dict",
});

export const br = defineOp("cf.br", { successors: 1, traits: BRANCH, syntax: "successor attr-dict" });

export function weightsFault(ir: Ir, op: Op): string | undefined {
  const weights = ir.attrs(op).ints("branch_weights");
  if (!weights?.length) return undefined;
  if (weights.length !== ir.edgeCount(op))
    return `expects number of branch weights to match number of successors: ${weights.length} vs ${ir.edgeCount(op)}`;
  return weights.some(Boolean) ? undefined : "branch weights cannot all be zero";
}

export const condBr = defineOp("cf.cond_br", {
  attrs: { branch_weights: optionalAttr(integerArrayAttr(i32)) },
  operands: { condition: exactly(i1) },
  successors: 2,
  traits: BRANCH,
  syntax: "$condition (`weights` `(` $branch_weights^ `)`)? `,` successor `,` successor attr-dict",
  verify: weightsFault,
});

/** The value for each edge of a switch after the first, which is the default. Serves `llvm.switch` too. */
export function caseValues(ir: Ir, op: Op): Bits[] {
  const values = ir.attrs(op).find("case_values", "dense");
  return values ? Array.from({ length: ir.edgeCount(op) - 1 }, (_, i) => values.at(i)) : [];
}

export function caseValuesAttr(type: Type, values: readonly Bits[]): Attr | undefined {
  return values.length ? denseAttr(vectorType([values.length], type), values) : undefined;
}

export function switchFault(ir: Ir, op: Op): string | undefined {
  const cases = ir.edgeCount(op) - 1;
  const type = ir.attrs(op).find("case_values", "dense")?.type;
  if (cases < 0) return "requires a default successor";
  if (type && type.element !== ir.operandType(op, 0))
    return `flag type ('${ir.operandType(op, 0)}') should match case value type ('${type.element}')`;
  return `${type?.shape ?? 0}` === `${cases}`
    ? undefined
    : `number of case values should match number of case destinations (${cases})`;
}

export const switchOp = defineOp("cf.switch", {
  attrs: { case_values: optionalAttr(attrOfKind("dense")) },
  operands: { flag: typeSpec("integer", (type) => type.kind === "int") },
  successors: "variadic",
  traits: BRANCH,
  verify: switchFault,
  syntax: customSyntax({
    parse(p, state) {
      const flag = p.operand();
      p.expect(":");
      const type = p.type();
      state.operands = [p.resolve(flag, type)];
      const values: Bits[] = [];
      p.expect(",");
      p.list("[", "]", () => {
        if (state.successors.length) values.push(toBits(p.bigInteger(), widthOf(type)));
        else p.expect("default");
        p.expect(":");
        p.edge(state);
      });
      state.set("case_values", caseValuesAttr(type, values));
      p.attrDict(state);
    },
    print(p, op) {
      const values = caseValues(p.ir, op);
      p.write(" ").typedValues(p.ir.operands(op)).write(", [").newline(1).write("default: ").edge(p.ir.edge(op, 0));
      for (const [i, value] of values.entries())
        p.write(",")
          .newline(1)
          .write(`${value}: `)
          .edge(p.ir.edge(op, i + 1));
      (values.length ? p.newline() : p).write("]").attrDict(op, SHOWN);
    },
  }),
});
