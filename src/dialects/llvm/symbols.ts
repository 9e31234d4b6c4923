// Functions, globals and the other ops that stand in a module.

import { type Attr, type IntAttr, intAttr, stringAttr, typeAttr, unitAttr } from "../../ir/attributes.ts";
import {
  type AttrSpec,
  attrOfKind,
  attrSpec,
  enumAttr,
  flagsAttr,
  integerAttr,
  optionalAttr,
  withDefault,
} from "../../ir/constraints.ts";
import { isDeclaration, signatureOf, symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, type OpDef, Trait } from "../../ir/op-def.ts";
import { arrayType, i8, i32, i64, llvmFunctionType, pointerType, type Type } from "../../ir/types.ts";
import { customSyntax } from "../../text/format.ts";
import { parseSignature, printSignature } from "../../text/function-syntax.ts";
import type { OpState, Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";
import { attrLists, flatSymbol, visibility as symbolVisibility } from "../func/index.ts";
import { parseOptionalKeyword, printKeywords, unitFlags } from "./calls.ts";
import { callingConvention, comdatKind, linkage, unnamedAddress, visibility } from "./enumerations.ts";
import { vscaleRange } from "./records.ts";
import { isLlvmType, pointer, voidType } from "./types.ts";

const linkedAttrs = {
  sym_name: attrOfKind("string"),
  linkage: flagsAttr(linkage),
  visibility_: flagsAttr(visibility),
  unnamed_addr: flagsAttr(unnamedAddress),
  ...unitFlags("dso_local"),
};

const placementAttrs = {
  alignment: optionalAttr(integerAttr(i64)),
  section: optionalAttr(attrOfKind("string")),
  comdat: optionalAttr(attrOfKind("symbol")),
};

function anyAttrs(names: string): Record<string, AttrSpec> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, optionalAttr()]));
}

function parseComdat(p: Parser, state: OpState): void {
  if (p.accept("comdat")) state.set("comdat", p.list("(", ")", () => p.attribute())[0]);
}

function printComdat(p: Printer, op: Op): Printer {
  const selector = p.ir.attr(op, "comdat");
  return selector ? p.write(" comdat(").attr(selector).write(")") : p;
}

const FUNCTION_KEYWORDS = ["linkage", "visibility_", "unnamed_addr", "CConv"];
const FUNCTION_SHOWN = [
  ...FUNCTION_KEYWORDS,
  "sym_name",
  "function_type",
  "arg_attrs",
  "res_attrs",
  "comdat",
  "vscale_range",
];

function functionFault(ir: Ir, op: Op): string | undefined {
  const attrs = ir.attrs(op);
  const link = attrs.keyword("linkage");
  if (link === "common") return "functions cannot have 'common' linkage";
  if (isDeclaration(ir, op)) {
    return !link || link === "extern_weak"
      ? undefined
      : "external functions must have 'external' or 'extern_weak' linkage";
  }
  if (attrs.has("no_inline") && attrs.has("always_inline"))
    return "no_inline and always_inline attributes are incompatible";
  return attrs.has("optimize_none") && !attrs.has("no_inline")
    ? "with optimize_none must also be no_inline"
    : undefined;
}

export const func = defineOp("llvm.func", {
  attrs: {
    ...linkedAttrs,
    ...placementAttrs,
    ...attrLists,
    function_type: attrSpec(
      "type attribute of LLVM function type",
      (attr) => attr.kind === "type" && attr.value.kind === "llvm-function",
    ),
    sym_visibility: symbolVisibility,
    CConv: flagsAttr(callingConvention),
    ...unitFlags(`convergent no_inline always_inline inline_hint no_unwind will_return optimize_none arm_streaming
      arm_locally_streaming arm_streaming_compatible arm_new_za arm_in_za arm_out_za arm_inout_za arm_preserves_za`),
    ...anyAttrs(`personality garbageCollector passthrough function_entry_count memory_effects vscale_range frame_pointer
      target_cpu tune_cpu reciprocal_estimates prefer_vector_width target_features no_infs_fp_math no_nans_fp_math
      no_signed_zeros_fp_math denormal_fp_math denormal_fp_math_f32 fp_contract instrument_function_entry
      instrument_function_exit vec_type_hint work_group_size_hint reqd_work_group_size intel_reqd_sub_group_size uwtable_kind`),
  },
  regions: 1,
  traits: Trait.Function | Trait.Symbol | Trait.Isolated,
  verify: functionFault,
  syntax: customSyntax({
    parse(p, state) {
      for (const name of FUNCTION_KEYWORDS) parseOptionalKeyword(p, state, name);
      state.set("sym_name", stringAttr(p.symbol()));
      const { args, inputs, results, variadic } = parseSignature(p, state, true);
      if (results.length > 1)
        p.fail("failed to construct function type: expected zero or one function result", state.at);
      const foreign = [...inputs, ...results].find((type) => !isLlvmType(type));
      if (foreign) p.fail(`failed to construct function type: expected an LLVM type, but got '${foreign}'`, state.at);
      state.set("function_type", typeAttr(llvmFunctionType(inputs, results[0] === voidType ? [] : results, variadic)));
      if (p.accept("vscale_range")) {
        const [minRange, maxRange] = p.list("(", ")", () => intAttr(i32, p.integer()));
        state.set("vscale_range", vscaleRange.of({ minRange, maxRange: maxRange ?? p.expected("two numbers") }));
      }
      parseComdat(p, state);
      p.attrDictWithKeyword(state);
      p.functionBody(state, args);
    },
    print(p, op) {
      printKeywords(p, op, FUNCTION_KEYWORDS).write(" ").symbol(symbolName(p.ir, op));
      printSignature(p, op, signatureOf(p.ir, op));
      const range = p.ir.attrs(op).find("vscale_range", "dialect")?.params as Record<string, IntAttr> | undefined;
      if (range) p.write(` vscale_range(${range.minRange.value}, ${range.maxRange.value})`);
      printComdat(p, op).attrDict(op, FUNCTION_SHOWN, true).body(op);
    },
  }),
});

const PREFIX_SHOWN = ["sym_name", "linkage", "visibility_", "thread_local_", "unnamed_addr"];
const GLOBAL_SHOWN = [...PREFIX_SHOWN, "constant", "global_type", "value", "comdat"];
const ALIAS_SHOWN = [...PREFIX_SHOWN, "alias_type"];
const DEFAULT_SPACE = intAttr(i32, 0);

/** The keywords and name that globals and aliases begin with. */
function parsePrefix(p: Parser, state: OpState): void {
  parseOptionalKeyword(p, state, "linkage");
  parseOptionalKeyword(p, state, "visibility_");
  if (p.accept("thread_local")) state.set("thread_local_", unitAttr);
  parseOptionalKeyword(p, state, "unnamed_addr");
  if (state.def === global && p.accept("constant")) state.set("constant", unitAttr);
  state.set("sym_name", stringAttr(p.symbol()));
}

function printPrefix(p: Printer, op: Op): Printer {
  const attrs = p.ir.attrs(op);
  printKeywords(p.write(` ${attrs.keyword("linkage") ?? "external"}`), op, ["visibility_"]);
  printKeywords(p.write(attrs.has("thread_local_") ? " thread_local" : ""), op, ["unnamed_addr"]);
  return p.write(attrs.has("constant") ? " constant " : " ").symbol(symbolName(p.ir, op));
}

const typeOfString = (value: Attr | undefined): Type | undefined =>
  value?.kind === "string" ? arrayType(value.value.length, i8) : undefined;

function globalFault(ir: Ir, op: Op): string | undefined {
  const type = ir.attrs(op).typeAt("global_type")!;
  const value = ir.attr(op, "value");
  const alignment = ir.attrs(op).int("alignment") ?? 1;
  if (!isLlvmType(type) || type === voidType) return "expects type to be a valid element type for an LLVM global";
  if (!ir.def(ir.parent(op) ?? op).has(Trait.SymbolTable | Trait.Unknown)) return "must appear at the module level";
  if ((typeOfString(value) ?? type) !== type)
    return "requires an i8 array type of the length equal to that of the string attribute";
  if (ir.attrs(op).keyword("linkage") === "appending" && type.kind !== "array")
    return "expected array type for 'appending' linkage";
  if (!Number.isInteger(Math.log2(alignment))) return "alignment attribute is not a power of 2";
  if (!ir.body(op)) return undefined;
  if (value) return "cannot have both initializer value and region";
  const last = ir.lastOp(ir.body(op));
  if (!last || !ir.operandCount(last)) return "initializer region cannot return void";
  return ir.operandType(last, 0) === type
    ? undefined
    : `initializer region type '${ir.operandType(last, 0)}' does not match global type '${type}'`;
}

/** Its first contents are its `value`, or what its region returns. With neither it is a declaration. */
export const global: OpDef = defineOp("llvm.mlir.global", {
  attrs: {
    ...linkedAttrs,
    ...placementAttrs,
    global_type: attrOfKind("type"),
    addr_space: withDefault(integerAttr(i32), DEFAULT_SPACE),
    ...unitFlags("constant thread_local_ externally_initialized"),
    ...anyAttrs("value dbg_exprs target_specific_attrs"),
  },
  regions: 1,
  traits: Trait.Symbol | Trait.Isolated | Trait.SingleBlock,
  verify: globalFault,
  syntax: customSyntax({
    parse(p, state) {
      parsePrefix(p, state);
      const [value] = p.list("(", ")", () => p.attribute());
      state.set("value", value);
      parseComdat(p, state);
      p.attrDict(state);
      const type =
        p.colonType() ?? typeOfString(value) ?? p.fail("type can only be omitted for string globals", state.at);
      state.set("global_type", typeAttr(type));
      state.regions = [p.sees("{") ? p.region() : []];
    },
    print(p, op) {
      const attrs = p.ir.attrs(op);
      const value = attrs.get("value");
      printPrefix(p, op).write("(");
      printComdat((value ? p.attr(value) : p).write(")"), op);
      const rest = attrs.filter((name) => !GLOBAL_SHOWN.includes(name));
      p.dictionary(rest.with("addr_space", rest.get("addr_space") ?? DEFAULT_SPACE));
      if (value?.kind !== "string") p.write(" : ").attr(attrs.get("global_type")!).body(op);
    },
  }),
});

export const alias = defineOp("llvm.mlir.alias", {
  attrs: { ...linkedAttrs, alias_type: attrOfKind("type"), ...unitFlags("thread_local_") },
  regions: 1,
  traits: Trait.Symbol | Trait.Isolated | Trait.SingleBlock,
  syntax: customSyntax({
    parse(p, state) {
      parsePrefix(p, state);
      p.attrDict(state);
      p.expect(":");
      state.set("alias_type", typeAttr(p.type()));
      state.regions = [p.region()];
    },
    print: (p, op) =>
      printPrefix(p, op).attrDict(op, ALIAS_SHOWN).write(" : ").attr(p.ir.attr(op, "alias_type")!).body(op),
  }),
});

export const addressof = defineOp("llvm.mlir.addressof", {
  attrs: { global_name: flatSymbol },
  results: { res: pointer },
  traits: Trait.Pure,
  syntax: "$global_name attr-dict `:` type($res)",
  verifySymbols(ir, op, lookup) {
    const target = lookup(ir.attrs(op).symbol("global_name")!);
    if (!target || !(ir.def(target).dialect === "llvm" || ir.def(target).has(Trait.Function)))
      return "must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func'";
    return ir.def(target) !== global || ir.resultType(op) === pointerType(ir.attrs(target).int("addr_space"))
      ? undefined
      : "pointer address space must match address space of the referenced global or alias";
  },
});

export const dsoLocalEquivalent = defineOp("llvm.dso_local_equivalent", {
  attrs: { function_name: flatSymbol },
  results: { res: pointer },
  traits: Trait.Pure,
  syntax: "$function_name attr-dict `:` type($res)",
});

export const comdat = defineOp("llvm.comdat", {
  attrs: { sym_name: attrOfKind("string") },
  regions: 1,
  traits: Trait.Symbol | Trait.SymbolTable | Trait.SingleBlock | Trait.Graph,
  syntax: "$sym_name region attr-dict",
});

export const comdatSelector = defineOp("llvm.comdat_selector", {
  attrs: { sym_name: attrOfKind("string"), comdat: enumAttr(comdatKind) },
  traits: Trait.Symbol,
  syntax: "$sym_name $comdat attr-dict",
});

function structors(kind: string): OpDef {
  const list = attrOfKind("array");
  return defineOp(`llvm.mlir.global_${kind}`, {
    attrs: { [kind]: list, priorities: list, data: list },
    syntax: `\`${kind}\` \`=\` $${kind} \`,\` \`priorities\` \`=\` $priorities \`,\` \`data\` \`=\` $data attr-dict`,
  });
}

export const globalCtors = structors("ctors");
export const globalDtors = structors("dtors");

export const moduleFlags = defineOp("llvm.module_flags", {
  attrs: { flags: attrOfKind("array") },
  syntax: "$flags attr-dict",
});
export const linkerOptions = defineOp("llvm.linker_options", {
  attrs: { options: attrOfKind("array") },
  syntax: "$options attr-dict",
});
