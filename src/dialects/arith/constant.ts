// arith.constant.
import { typeOfAttr } from "../../ir/attributes.ts";
import { anyType, attrSpec } from "../../ir/constraints.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";
import { i1, index } from "../../ir/types.ts";
import { customSyntax } from "../../text/format.ts";

const SHOWN = ["value"];

export const constant = defineOp("arith.constant", {
  attrs: { value: attrSpec("TypedAttr instance", (attr) => typeOfAttr(attr) !== undefined) },
  results: { result: anyType },
  traits: Trait.Pure | Trait.Constant,
  syntax: customSyntax({
    parse(p, state) {
      p.attrDict(state);
      const { at } = p;
      const value = p.attribute();
      state.set("value", value);
      state.types = [typeOfAttr(value) ?? p.fail("invalid kind of attribute specified: a constant needs a type", at)];
    },
    print: (p, op) => p.attrDict(op, SHOWN).write(" ").attr(p.ir.attr(op, "value")!),
  }),
  verify(ir, op) {
    const value = ir.attr(op, "value")!;
    const type = ir.resultType(op);
    if (typeOfAttr(value) !== type) return "failed to verify that all of {value, result} have same type";
    if (type.kind === "int" && type.signedness) return "integer return type must be signless";
    if (value.kind === "string" || (value.kind === "opaque" && value.spelling[0] === "#"))
      return "value must be an integer, float, or elements attribute";
    const isSplat = value.kind === "dense" && value.isSplat;
    return type.kind === "vector" && type.scalable.length && !isSplat
      ? "initializing scalable vectors with elements attribute is not supported unless it's a vector splat"
      : undefined;
  },
  resultName(ir, op) {
    const value = ir.attrs(op).value;
    if (value?.kind !== "int") return "cst";
    const { literal } = value;
    return value.type === i1 ? literal : value.type === index ? `c${literal}` : `c${literal}_${value.type.toString()}`;
  },
});
