// Branches and returns.
import {
  attrOfKind,
  exactly,
  integerArrayAttr,
  optional,
  optionalAttr,
  signlessInteger,
} from "../../ir/constraints.ts";
import { signatureOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";
import { i1, i32, widthOf } from "../../ir/types.ts";
import { typeListFault } from "../../ir/verify-op.ts";
import { type Bits, toBits, toSigned } from "../../numeric/meaning.ts";
import { customSyntax } from "../../text/format.ts";
import { caseValues, caseValuesAttr, switchFault } from "../cf/index.ts";
import { llvmType } from "./types.ts";

const BRANCH = Trait.Terminator | Trait.Pure;
const SHOWN = ["case_values"];
const weights = optionalAttr(integerArrayAttr(i32));

function weightFault(ir: Ir, op: Op): string | undefined {
  const count = ir.attrs(op).ints("branch_weights")?.length;
  return !count || count === ir.edgeCount(op)
    ? undefined
    : `expects number of branch weights to match number of successors: ${count} vs ${ir.edgeCount(op)}`;
}

export const br = defineOp("llvm.br", {
  attrs: { loop_annotation: optionalAttr() },
  successors: 1,
  traits: BRANCH,
  syntax: "successor attr-dict",
});

export const condBr = defineOp("llvm.cond_br", {
  attrs: { branch_weights: weights, loop_annotation: optionalAttr() },
  operands: { condition: exactly(i1) },
  successors: 2,
  traits: BRANCH,
  syntax: "$condition (`weights` `(` $branch_weights^ `)`)? `,` successor `,` successor attr-dict",
  verify: weightFault,
});

export const switchOp = defineOp("llvm.switch", {
  attrs: { case_values: optionalAttr(attrOfKind("dense")), branch_weights: weights },
  operands: { value: signlessInteger },
  successors: "variadic",
  traits: BRANCH,
  verify: (ir, op) => switchFault(ir, op) ?? weightFault(ir, op),
  syntax: customSyntax({
    parse(p, state) {
      const value = p.operand();
      p.expect(":");
      const type = p.type();
      state.operands = [p.resolve(value, type)];
      p.expect(",");
      p.edge(state);
      const values = p.list("[", "]", (): Bits => {
        const bits = toBits(p.bigInteger(), widthOf(type));
        p.expect(":");
        p.edge(state);
        return bits;
      });
      state.set("case_values", caseValuesAttr(type, values));
      p.attrDict(state);
    },
    print(p, op) {
      const width = widthOf(p.ir.operandType(op, 0));
      p.write(" ").typedValues(p.ir.operands(op)).write(", ").edge(p.ir.edge(op, 0)).write(" [");
      for (const [i, bits] of caseValues(p.ir, op).entries()) {
        p.write(i ? "," : "")
          .newline(1)
          .write(`${toSigned(bits, width)}: `)
          .edge(p.ir.edge(op, i + 1));
      }
      p.newline().write("]").attrDict(op, SHOWN);
    },
  }),
});

/** Also ends the initializer of a global or an alias. */
export const returnOp = defineOp("llvm.return", {
  operands: { arg: optional(llvmType) },
  traits: BRANCH | Trait.Return | Trait.Forwards,
  syntax: "attr-dict ($arg^ `:` type($arg))?",
  verify(ir, op) {
    const parent = ir.parent(op);
    if (!parent || ir.def(parent).name !== "llvm.func") return undefined;
    return typeListFault("operand", ir.types(ir.operands(op)), signatureOf(ir, parent).results);
  },
});

export const unreachable = defineOp("llvm.unreachable", { traits: Trait.Terminator, syntax: "attr-dict" });
