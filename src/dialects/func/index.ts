// The func dialect.
import { stringAttr, typeAttr } from "../../ir/attributes.ts";
import { anyType, attrOfKind, attrSpec, optionalAttr, typeSpec, unitFlag, variadic } from "../../ir/constraints.ts";
import { isDeclaration, signatureOf, symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";
import { type FunctionType, functionType } from "../../ir/types.ts";
import { typeListFault } from "../../ir/verify-op.ts";
import { customSyntax, format } from "../../text/format.ts";
import { parseSignature, printSignature } from "../../text/function-syntax.ts";

const VISIBILITIES = ["public", "private", "nested"];
const SHOWN = ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

export const attrLists = { arg_attrs: optionalAttr(attrOfKind("array")), res_attrs: optionalAttr(attrOfKind("array")) };
export const visibility = optionalAttr({
  ...attrSpec(
    `one of ${VISIBILITIES.join(", ")}`,
    (attr) => attr.kind === "string" && VISIBILITIES.includes(attr.value),
  ),
  kind: "string",
});
export const functionTypeAttr = attrSpec(
  "type attribute of function type",
  (attr) => attr.kind === "type" && attr.value.kind === "function",
);
export const flatSymbol = attrSpec(
  "flat symbol reference attribute",
  (attr) => attr.kind === "symbol" && !attr.nested.length,
);

export const func = defineOp("func.func", {
  attrs: {
    sym_name: attrOfKind("string"),
    function_type: functionTypeAttr,
    sym_visibility: visibility,
    ...attrLists,
    no_inline: unitFlag,
  },
  regions: 1,
  traits: Trait.Function | Trait.Symbol | Trait.Isolated,
  defaultDialect: "func",
  syntax: customSyntax({
    parse(p, state) {
      if (VISIBILITIES.includes(p.peekKeyword())) state.set("sym_visibility", stringAttr(p.keyword()));
      state.set("sym_name", stringAttr(p.symbol()));
      const { args, inputs, results } = parseSignature(p, state);
      state.set("function_type", typeAttr(functionType(inputs, results)));
      p.attrDictWithKeyword(state);
      p.functionBody(state, args);
    },
    print(p, op) {
      const shown = p.ir.attrs(op).string("sym_visibility");
      p.write(shown ? ` ${shown} ` : " ").symbol(symbolName(p.ir, op));
      printSignature(p, op, signatureOf(p.ir, op)).attrDict(op, SHOWN, true).body(op);
    },
  }),
  verify(ir, op) {
    const parent = ir.parent(op);
    if (parent && !ir.def(parent).has(Trait.SymbolTable | Trait.Unknown))
      return "symbol's parent must have the SymbolTable trait";
    const isPublic = (ir.attrs(op).string("sym_visibility") ?? "public") === "public";
    return isPublic && isDeclaration(ir, op) ? "symbol declaration cannot have public visibility" : undefined;
  },
});

export function returnFault(ir: Ir, op: Op): string | undefined {
  return typeListFault("operand", ir.types(ir.operands(op)), signatureOf(ir, ir.parent(op)!).results);
}

export const returnOp = defineOp("func.return", {
  operands: { operands: variadic() },
  traits: Trait.Pure | Trait.Terminator | Trait.Return | Trait.Forwards,
  parents: ["func.func"],
  syntax: "attr-dict ($operands^ `:` type($operands))?",
  verify: returnFault,
});

function callFault(
  ir: Ir,
  op: Op,
  firstArgument: number,
  { inputs, results }: Pick<FunctionType, "inputs" | "results">,
): string | undefined {
  return (
    typeListFault("operand", ir.types(ir.operands(op).slice(firstArgument)), inputs) ??
    typeListFault("result", ir.types(ir.results(op)), results)
  );
}

export const call = defineOp("func.call", {
  attrs: { callee: flatSymbol, ...attrLists, no_inline: unitFlag },
  operands: { operands: variadic() },
  results: { results: variadic() },
  traits: Trait.Call | Trait.Forwards,
  syntax: "$callee `(` $operands `)` attr-dict `:` functional-type($operands, $results)",
  verifySymbols(ir, op, lookup) {
    const name = ir.attrs(op).symbol("callee")!;
    const callee = lookup(name);
    return callee && ir.def(callee) === func
      ? callFault(ir, op, 0, signatureOf(ir, callee))
      : `'${name}' does not reference a valid function`;
  },
});

export const callIndirect = defineOp("func.call_indirect", {
  attrs: attrLists,
  operands: { callee: typeSpec("function type", (type) => type.kind === "function"), operands: variadic() },
  results: { results: variadic() },
  traits: Trait.Call | Trait.Forwards,
  syntax: format("$callee `(` $operands `)` attr-dict `:` custom<Type>", {
    Type: {
      parse(p, _, fields) {
        const type = p.functionType();
        fields.setType("callee", type);
        fields.setType("operands", type.inputs);
        fields.setType("results", type.results);
      },
      print: (p, op) => p.typeOf(p.ir.operand(op, 0)),
    },
  }),
  verify: (ir, op) => callFault(ir, op, 1, ir.operandType(op, 0) as FunctionType),
});

export const constant = defineOp("func.constant", {
  attrs: { value: flatSymbol },
  results: { result: anyType },
  traits: Trait.Pure,
  syntax: "attr-dict $value `:` type($result)",
  resultName: () => "f",
  verifySymbols(ir, op, lookup) {
    const name = ir.attrs(op).symbol("value")!;
    const target = lookup(name);
    if (!target || ir.def(target) !== func) return `reference to undefined function '${name}'`;
    return signatureOf(ir, target) === ir.resultType(op) ? undefined : "reference to function with mismatched type";
  },
});
