// Calls of functions, of intrinsics that have no op, and of inline assembly.
import { arrayAttr, denseArrayAttr, stringAttr, symbolAttr, typeAttr } from "../../ir/attributes.ts";
import {
  attrOfKind,
  enumAttr,
  flagsAttr,
  integerArrayAttr,
  optional,
  optionalAttr,
  unitFlag,
  variadic,
  withDefault,
} from "../../ir/constraints.ts";
import type { Dict } from "../../ir/dict.ts";
import { signatureOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, type OpSpec, Trait } from "../../ir/op-def.ts";
import { i1, i32 } from "../../ir/types.ts";
import { typeListFault } from "../../ir/verify-op.ts";
import { customSyntax } from "../../text/format.ts";
import { parseSignature, printSignature } from "../../text/function-syntax.ts";
import type { OpState, Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";
import type { ValueRef } from "../../text/scopes.ts";
import { attrLists, flatSymbol } from "../func/index.ts";
import { fastMathAttrs } from "./arithmetic.ts";
import { asmDialect, callingConvention, tailCall } from "./enumerations.ts";
import { aliasAttrs } from "./memory.ts";
import { isPointer, llvmType, voidType } from "./types.ts";

/** The operands of bundles follow an op's own. */
const bundleAttrs = {
  op_bundle_sizes: withDefault(integerArrayAttr(i32), denseArrayAttr(i32, [])),
  op_bundle_tags: optionalAttr(attrOfKind("array")),
};
const BUNDLES = Object.keys(bundleAttrs);

const bundledCount = (attrs: Dict): number => attrs.ints("op_bundle_sizes")?.reduce((sum, size) => sum + size, 0) ?? 0;

/** The operands that are in no bundle. */
export function unbundledOperands(ir: Ir, op: Op): Value[] {
  return ir.operands(op).slice(0, -bundledCount(ir.attrs(op)) || undefined);
}

/** An optional `["tag"(%a : type), …]`. Gives the operands. */
function parseBundles(p: Parser, state: OpState): Value[] {
  if (!p.sees("[")) return [];
  const bundles = p.list("[", "]", () => {
    const tag = stringAttr(p.string());
    p.expect("(");
    const operands = p.typedOperands();
    p.expect(")");
    return { tag, operands };
  });
  if (!bundles.length) return [];
  state.set("op_bundle_tags", arrayAttr(bundles.map(({ tag }) => tag)));
  state.set(
    "op_bundle_sizes",
    denseArrayAttr(
      i32,
      bundles.map(({ operands }) => operands.length),
    ),
  );
  return bundles.flatMap(({ operands }) => operands);
}

function printBundles(p: Printer, op: Op, prefix: string): Printer {
  const sizes = p.ir.attrs(op).ints("op_bundle_sizes");
  if (!sizes) return p;
  const tags = p.ir.attrs(op).find("op_bundle_tags", "array")!.elements;
  const rest = p.ir.operands(op).slice(unbundledOperands(p.ir, op).length);
  p.write(`${prefix}[`).list(sizes, (size, i) => {
    p.attr(tags[i]).write("(");
    (size ? p.typedValues(rest.splice(0, size)) : p).write(")");
  });
  return p.write("]");
}

function bundleFault(ir: Ir, op: Op): string | undefined {
  const bundles = ir.attrs(op).ints("op_bundle_sizes")?.length ?? 0;
  const tags = ir.attrs(op).find("op_bundle_tags", "array")?.elements.length ?? 0;
  return bundles === tags ? undefined : `expected ${bundles} operand bundle tags, but actually got ${tags}`;
}

/** Sets the attribute `name` if one of its keywords comes next. */
export function parseOptionalKeyword(p: Parser, state: OpState, name: string): void {
  const family = state.def.attrs.get(name)?.enumeration;
  const keyword = p.peekKeyword();
  if (keyword && family?.cases.has(keyword)) state.set(name, p.enumeration(family));
}

/** Prints the keywords of those of these attributes that the op has. */
export function printKeywords(p: Printer, op: Op, names: readonly string[]): Printer {
  for (const name of names) {
    const keyword = p.ir.attrs(op).keyword(name);
    if (keyword) p.write(" ").write(keyword);
  }
  return p;
}

/** `(types) -> type` for these arguments, after the `:`. */
function parseCallType(p: Parser, state: OpState, args: readonly ValueRef[], bundled: readonly Value[]): void {
  const { inputs, results } = parseSignature(p, state);
  if (results.length > 1) p.fail("expected function with 0 or 1 result", state.at);
  if (results[0] === voidType) p.fail("expected a non-void result type", state.at);
  state.operands = [...state.operands, ...p.resolveAll(args, inputs, state.at), ...bundled];
  state.types = results;
}

function printCallType(p: Printer, op: Op, args: readonly Value[]): void {
  printSignature(p, op, { inputs: p.ir.types(args), results: p.ir.types(p.ir.results(op)) });
}

const CALL_KEYWORDS = ["CConv", "TailCallKind"];
const CALL_SHOWN = ["callee", "var_callee_type", "arg_attrs", "res_attrs", ...CALL_KEYWORDS, ...BUNDLES];

function calleeFault(ir: Ir, op: Op, lookup: (name: string) => Op | undefined): string | undefined {
  const name = ir.attrs(op).symbol("callee");
  const args = unbundledOperands(ir, op);
  if (name === undefined) {
    return args.length && isPointer(ir.type(args[0]))
      ? undefined
      : "must have either a `callee` attribute or a pointer to call";
  }
  const callee = lookup(name);
  if (!callee) return `'${name}' does not reference a symbol in the current scope`;
  if (ir.def(callee).name === "llvm.mlir.ifunc") return undefined;
  const type = ir.def(callee).name === "llvm.func" ? signatureOf(ir, callee) : undefined;
  if (type?.kind !== "llvm-function") return `'${name}' does not reference a valid LLVM function`;
  if (type.variadic && !ir.attr(op, "var_callee_type")) return "missing var_callee_type attribute for vararg call";
  return (
    typeListFault("operand", ir.types(type.variadic ? args.slice(0, type.inputs.length) : args), type.inputs) ??
    typeListFault("result", ir.types(ir.results(op)), type.results)
  );
}

/** Serves `llvm.invoke` too, which has two edges. */
const callSyntax = customSyntax({
  parse(p, state) {
    for (const name of CALL_KEYWORDS) parseOptionalKeyword(p, state, name);
    const target = p.sees("%") ? p.operand() : undefined;
    if (!target) state.set("callee", symbolAttr(p.symbol()));
    const args = p.list("(", ")", () => p.operand());
    for (const keyword of state.def.successors ? ["to", "unwind"] : []) {
      p.expect(keyword);
      p.edge(state);
    }
    if (p.accept("vararg"))
      state.set("var_callee_type", typeAttr(p.list("(", ")", () => p.type())[0] ?? p.expected("a type")));
    const bundled = parseBundles(p, state);
    p.attrDict(state);
    p.expect(":");
    if (target) {
      state.operands.push(p.resolve(target, p.type()));
      p.expect(",");
    }
    parseCallType(p, state, args, bundled);
  },
  print(p, op) {
    const attrs = p.ir.attrs(op);
    const args = unbundledOperands(p.ir, op);
    const target = attrs.has("callee") ? undefined : args.shift();
    printKeywords(p, op, CALL_KEYWORDS).write(" ");
    (target ? p.value(target) : p.attr(attrs.get("callee")!)).write("(").values(args).write(")");
    if (p.ir.edgeCount(op)) p.write(" to ").edge(p.ir.edge(op, 0)).write(" unwind ").edge(p.ir.edge(op, 1));
    if (attrs.has("var_callee_type")) p.write(" vararg(").attr(attrs.get("var_callee_type")!).write(")");
    printBundles(p, op, " ").attrDict(op, CALL_SHOWN).write(" : ");
    if (target) p.typeOf(target).write(", ");
    printCallType(p, op, args);
  },
});

const calling: OpSpec = {
  attrs: {
    callee: optionalAttr(flatSymbol),
    var_callee_type: optionalAttr(attrOfKind("type")),
    CConv: flagsAttr(callingConvention),
    ...attrLists,
    ...bundleAttrs,
  },
  operands: { callee_operands: variadic(llvmType) },
  results: { result: optional(llvmType) },
  trailingOperands: bundledCount,
  verify: bundleFault,
  verifySymbols: calleeFault,
  syntax: callSyntax,
};

export const call = defineOp("llvm.call", {
  ...calling,
  attrs: {
    ...calling.attrs,
    TailCallKind: flagsAttr(tailCall),
    memory_effects: optionalAttr(),
    ...unitFlags("convergent no_unwind will_return no_inline always_inline inline_hint"),
    ...fastMathAttrs,
    ...aliasAttrs,
  },
  traits: Trait.Call | Trait.Forwards,
});

export const invoke = defineOp("llvm.invoke", {
  ...calling,
  attrs: { ...calling.attrs, branch_weights: optionalAttr(integerArrayAttr(i32)) },
  successors: 2,
  traits: Trait.Terminator,
});

export function unitFlags(names: string): Record<string, typeof unitFlag> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, unitFlag]));
}

const INTRINSIC_SHOWN = ["intrin", "arg_attrs", "res_attrs", ...BUNDLES];

/** Any intrinsic that has no op of its own. `intrin` is its full name, such as `llvm.fptosi.sat.i32.f32`. */
export const callIntrinsic = defineOp("llvm.call_intrinsic", {
  attrs: { intrin: attrOfKind("string"), ...fastMathAttrs, ...attrLists, ...bundleAttrs },
  operands: { args: variadic(llvmType) },
  results: { results: optional(llvmType) },
  trailingOperands: bundledCount,
  verify: (ir, op) =>
    ir.attrs(op).string("intrin")!.startsWith("llvm.") ? bundleFault(ir, op) : "intrinsic name must start with 'llvm.'",
  syntax: customSyntax({
    parse(p, state) {
      state.set("intrin", stringAttr(p.string()));
      const args = p.list("(", ")", () => p.operand());
      const bundled = parseBundles(p, state);
      p.attrDict(state);
      p.expect(":");
      parseCallType(p, state, args, bundled);
    },
    print(p, op) {
      const args = unbundledOperands(p.ir, op);
      p.write(" ").attr(p.ir.attr(op, "intrin")!).write("(").values(args).write(")");
      printBundles(p, op, " ").attrDict(op, INTRINSIC_SHOWN).write(" : ");
      printCallType(p, op, args);
    },
  }),
});

export const assume = defineOp("llvm.intr.assume", {
  attrs: bundleAttrs,
  operands: { operands: variadic(llvmType) },
  verify: (ir, op) => bundleFault(ir, op) ?? typeListFault("operand", ir.types(unbundledOperands(ir, op)), [i1]),
  syntax: customSyntax({
    parse(p, state) {
      const condition = p.operand();
      const bundled = parseBundles(p, state);
      p.expect(":");
      state.operands = [p.resolve(condition, p.type()), ...bundled];
      p.attrDict(state);
    },
    print(p, op) {
      p.write(" ")
        .value(p.ir.operand(op, 0))
        .write(p.ir.attr(op, "op_bundle_tags") ? " " : "");
      printBundles(p, op, "").write(" : i1").attrDict(op, BUNDLES);
    },
  }),
});

export const inlineAsm = defineOp("llvm.inline_asm", {
  attrs: {
    asm_string: attrOfKind("string"),
    constraints: attrOfKind("string"),
    ...unitFlags("has_side_effects is_align_stack"),
    tail_call_kind: flagsAttr(tailCall),
    asm_dialect: optionalAttr(enumAttr(asmDialect)),
    operand_attrs: optionalAttr(attrOfKind("array")),
  },
  operands: { operands: variadic(llvmType) },
  results: { res: optional(llvmType) },
  syntax: `(\`has_side_effects\` $has_side_effects^)? (\`is_align_stack\` $is_align_stack^)?
    (\`tail_call_kind\` \`=\` \` \` \`<\` $tail_call_kind^ \`>\`)? (\`asm_dialect\` \`=\` $asm_dialect^)? (\`operand_attrs\` \`=\` $operand_attrs^)?
    attr-dict $asm_string \`,\` $constraints $operands \`:\` functional-type($operands, $res)`,
});
