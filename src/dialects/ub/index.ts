// The ub dialect.
import { opaqueAttr } from "../../ir/attributes.ts";
import { anyAttr, anyType, withDefault } from "../../ir/constraints.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";

export const poison = defineOp("ub.poison", {
  attrs: { value: withDefault(anyAttr, opaqueAttr("#ub.poison")) },
  results: { result: anyType },
  traits: Trait.Pure | Trait.Undefined,
  syntax: "attr-dict (`<` $value^ `>`)? `:` type($result)",
});

export const unreachable = defineOp("ub.unreachable", { traits: Trait.Terminator, syntax: "attr-dict" });
