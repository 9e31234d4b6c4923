// The builtin dialect's ops. Its types and attributes are part of the IR.
import { stringAttr } from "../../ir/attributes.ts";
import { attrOfKind, optionalAttr, variadic } from "../../ir/constraints.ts";
import { defineOp, Trait } from "../../ir/op-def.ts";
import { customSyntax } from "../../text/format.ts";

const SHOWN = ["sym_name"];
const SYMBOL_ATTRS = ["sym_name", "sym_visibility"];

export const module = defineOp("builtin.module", {
  attrs: { sym_name: optionalAttr(attrOfKind("string")), sym_visibility: optionalAttr(attrOfKind("string")) },
  regions: 1,
  traits: Trait.Isolated | Trait.SymbolTable | Trait.Symbol | Trait.SingleBlock | Trait.Graph,
  defaultDialect: "builtin",
  syntax: customSyntax({
    parse(p, state) {
      if (p.sees("@")) state.set("sym_name", stringAttr(p.symbol()));
      p.attrDictWithKeyword(state);
      const blocks = p.region();
      state.regions = [blocks.length ? blocks : [p.ir.createBlock()]];
    },
    print(p, op) {
      const name = p.ir.attrs(op).string("sym_name");
      if (name !== undefined) p.write(" ").symbol(name);
      p.attrDict(op, SHOWN, true).write(" ").region(p.ir.region(op));
    },
  }),
  verify(ir, op) {
    if (!ir.body(op)) return "should have one block";
    if (ir.args(ir.body(op)).length) return "region should have no arguments";
    const bare = ir.attrs(op).names.find((name) => !name.includes(".") && !SYMBOL_ATTRS.includes(name));
    return bare && `can only contain attributes with dialect-prefixed names, found: '${bare}'`;
  },
});

export const unrealizedConversionCast = defineOp("builtin.unrealized_conversion_cast", {
  operands: { inputs: variadic() },
  results: { outputs: variadic() },
  traits: Trait.Pure,
  syntax: "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
  verify: (ir, op) => (ir.resultCount(op) ? undefined : "expected at least one result for cast operation"),
});
