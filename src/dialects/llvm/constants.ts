// The ops that give constants.
import type { Attr } from "../../ir/attributes.ts";
import { anyAttr } from "../../ir/constraints.ts";
import { defineOp, type OpDef, Trait } from "../../ir/op-def.ts";
import { elementCount, scalarOf, type Type, widthOf } from "../../ir/types.ts";
import { isAggregate, llvmType, memberCount } from "./types.ts";

/** The scalars in nested arrays and vectors, and their type. */
function flattened(type: Type): { count: number; scalar: Type } {
  let count = 1;
  let scalar = type;
  for (; scalar.kind === "array" || scalar.kind === "vector"; scalar = scalar.element) count *= scalar.length;
  return { count, scalar };
}

function constantFault(value: Attr, type: Type): string | undefined {
  switch (value.kind) {
    case "int":
      return type.kind === "int" ? undefined : "expected integer type";
    case "float":
      if (type.kind === "float" || type.kind === "opaque") return undefined;
      return widthOf(scalarOf(type)) === value.type.width
        ? undefined
        : `expected float type or an integer of width ${value.type.width}`;
    case "string": {
      const fits = type.kind === "array" && type.length === value.value.length && widthOf(type.element) === 8;
      return fits ? undefined : `expected array type of ${value.value.length} i8 elements for the string constant`;
    }
    case "dense": {
      const [{ count, scalar }, given] = [flattened(type), elementCount(value.type.shape!)];
      if (scalar === type) return "expected vector or array type";
      return count === given
        ? undefined
        : `type and attribute have a different number of elements: ${count} vs. ${given}`;
    }
    case "array":
      if (!isAggregate(type)) return "expected array or struct type for array attribute";
      return value.elements.length === memberCount(type)
        ? undefined
        : `expected array attribute of size ${memberCount(type)}`;
    default:
      return value.kind === "opaque" ? undefined : "only supports integer, float, string or elements attributes";
  }
}

/** Its attribute may have another type than its result, as in `constant(1 : index) : i32`. `contentsOf` allows for that. */
export const constant = defineOp("llvm.mlir.constant", {
  attrs: { value: anyAttr },
  results: { res: llvmType },
  traits: Trait.Pure | Trait.Constant,
  syntax: "`(` $value `)` attr-dict `:` type($res)",
  verify: (ir, op) => constantFault(ir.attr(op, "value")!, ir.resultType(op)),
});

function nullary(name: string, traits = 0): OpDef {
  return defineOp(`llvm.mlir.${name}`, {
    results: { res: llvmType },
    traits: Trait.Pure | traits,
    syntax: "attr-dict `:` type($res)",
  });
}

export const undef = nullary("undef", Trait.Undefined);
export const poison = nullary("poison", Trait.Undefined);
export const zero = nullary("zero");
export const none = nullary("none");
