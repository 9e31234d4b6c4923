// What catches and rethrows exceptions. No target has them: they are here so that `opt` keeps them.
import { unitAttr } from "../../ir/attributes.ts";
import { unitFlag, variadic } from "../../ir/constraints.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";
import { customSyntax } from "../../text/format.ts";
import { llvmType, pointer } from "./types.ts";

const SHOWN = ["cleanup"];

/** An operand that is an array is a filter; any other is a type to catch. */
export const landingpad = defineOp("llvm.landingpad", {
  attrs: { cleanup: unitFlag },
  operands: { clauses: variadic(llvmType) },
  results: { res: llvmType },
  syntax: customSyntax({
    parse(p, state) {
      if (p.accept("cleanup")) state.set("cleanup", unitAttr);
      while (p.accept("(")) {
        if (!p.accept("filter")) p.expect("catch");
        state.operands.push(...p.typedOperands());
        p.expect(")");
      }
      p.attrDict(state);
      p.expect(":");
      state.types = [p.type()];
    },
    print(p, op) {
      p.write(p.ir.attr(op, "cleanup") ? " cleanup" : "");
      for (const clause of p.ir.operands(op))
        p.write(p.ir.type(clause).kind === "array" ? " (filter " : " (catch ")
          .typedValues([clause])
          .write(")");
      p.attrDict(op, SHOWN).write(" : ").typeOf(p.ir.result(op));
    },
  }),
});

export const resume = defineOp("llvm.resume", {
  operands: { value: llvmType },
  traits: Trait.Terminator,
  syntax: "$value attr-dict `:` type($value)",
});

export const ehTypeidFor = defineOp("llvm.intr.eh.typeid.for", {
  operands: { type_info: pointer },
  results: { res: llvmType },
  syntax: "$type_info attr-dict `:` functional-type($type_info, $res)",
});
