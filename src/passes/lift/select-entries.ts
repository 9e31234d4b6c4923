// Decides what a compilation is for. Everything else becomes private, so that `symbol-dce` can remove it.
import * as llvm from "../../dialects/llvm/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { stringAttr, symbolAttr, unitAttr } from "../../ir/attributes.ts";
import { Cloner } from "../../ir/clone.ts";
import {
  attrListOf,
  attrsAt,
  functionsIn,
  isDeclaration,
  isKernel,
  signatureOf,
  symbolName,
  symbolsOf,
} from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { fromByteString, intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { CompileError } from "../../support/diagnostic.ts";
import { suggestion } from "../../support/suggest.ts";
import { parameterName, statesNames } from "../memory/parameters.ts";
import { definePass, listOption, stringOption, targetOption } from "../pass.ts";
import { keepDeviceCode } from "./device-code.ts";

/** No other module can depend on this one for a symbol with such a linkage. */
const DISCARDABLE = ["private", "internal", "linkonce", "linkonce_odr", "available_externally", "appending"];
const MOST_LISTED = 8;

export const selectEntries = definePass({
  name: "select-entries",
  summary: "Keeps the kernels and exported functions, and makes the rest private",
  options: {
    target: targetOption,
    exports: listOption("Plain functions to keep for others to call"),
    entry: stringOption("The one kernel to keep"),
  },
  run({ ir, root }, { target, exports, entry }) {
    keepDeviceCode(ir, root);
    if (ir.mayHold((def) => def === llvm.alias)) resolveAliases(ir, root);
    const functions = functionsIn(ir, root);
    const allKernels = functions.filter((func) => isKernel(ir, func));
    const kernels = entry ? [named(ir, entry, allKernels, "kernel")] : allKernels;
    const exported = exports.map((name) => exportedFunction(ir, name, functions));
    const entries = new Set([...kernels, ...exported]);
    const isLibrary = target.addressing === "physical" && !entry;
    if (!entries.size && !isLibrary) refuseEmpty(ir, functions);

    for (const func of exported) ir.setAttr(func, nc.EXPORT, unitAttr);
    for (const func of entries) nameParameters(ir, func);
    for (const kernel of allKernels) if (!entries.has(kernel)) demote(ir, kernel);
    const symbols = symbolsOf(ir, root);
    for (const symbol of symbols.values()) {
      if (entries.has(symbol)) ir.setAttr(symbol, "sym_visibility", undefined);
      else if (!isLibrary || !isLinkable(ir, symbol)) hide(ir, symbol);
    }
    separateCalledKernels(ir, root, symbols);
  },
});

/** Emitters and reflection know a parameter by its name, however it is split. */
function nameParameters(ir: Ir, func: Op): void {
  if (statesNames(ir, func)) return;
  const dicts = signatureOf(ir, func).inputs.map((_, i) =>
    attrsAt(ir, func, "arg_attrs", i).with(nc.PARAMETER_NAME, stringAttr(parameterName(ir, func, i))),
  );
  ir.setAttr(func, "arg_attrs", attrListOf(dicts));
}

/** Optimisers turn one of two equal functions into an alias of the other. It gets its body back. */
function resolveAliases(ir: Ir, root: Op): void {
  const symbols = symbolsOf(ir, root);
  for (const alias of [...symbols.values()].filter((symbol) => ir.def(symbol) === llvm.alias)) {
    const contents = llvm.contentsOf(ir, ir.operand(ir.lastOp(ir.body(alias))!, 0));
    const original = contents?.kind === "address" ? symbols.get(contents.symbol) : undefined;
    if (!original || ir.def(original) !== llvm.func) continue;
    const copy = new Cloner(ir).op(original);
    for (const name of ["sym_name", "linkage"]) ir.setAttr(copy, name, ir.attr(alias, name));
    ir.insert(copy, ir.blockOf(alias), alias);
    ir.erase(alias);
  }
}

function hide(ir: Ir, symbol: Op): void {
  if (!ir.def(symbol).has(Trait.SymbolTable)) ir.setAttr(symbol, "sym_visibility", stringAttr("private"));
}

function isLinkable(ir: Ir, symbol: Op): boolean {
  if (ir.def(symbol).has(Trait.Function) && isDeclaration(ir, symbol)) return false;
  if (ir.def(symbol) === llvm.global && !ir.attrs(symbol).has("value") && !ir.body(symbol)) return false;
  return !DISCARDABLE.includes(ir.attrs(symbol).keyword("linkage") ?? "");
}

/** Makes a kernel a plain function. */
function demote(ir: Ir, kernel: Op): void {
  const kernelOnly = ["gpu.kernel", "CConv", nc.WORKGROUP_SIZE];
  ir.setAttrs(
    kernel,
    ir.attrs(kernel).filter((name) => !kernelOnly.includes(name)),
  );
}

/** No target lets an entry point be called, so its callers get a plain copy. */
function separateCalledKernels(ir: Ir, root: Op, symbols: Map<string, Op>): void {
  const copies = new Map<Op, string>();
  const plainCopy = (kernel: Op): string => {
    let name = `${symbolName(ir, kernel)}_body`;
    while (symbols.has(name)) name += "_";
    const copy = new Cloner(ir).op(kernel);
    ir.insert(copy, ir.blockOf(kernel));
    ir.setAttr(copy, "sym_name", stringAttr(name));
    demote(ir, copy);
    hide(ir, copy);
    symbols.set(name, copy);
    pending.push(copy);
    return name;
  };
  const pending = [root];
  const redirect = (op: Op): boolean => {
    const callee = ir.def(op).has(Trait.Call) && symbols.get(ir.attrs(op).symbol("callee") ?? "");
    if (!callee || !isKernel(ir, callee) || isDeclaration(ir, callee)) return true;
    const name = intern(copies, callee, plainCopy);
    ir.setAttrs(op, ir.attrs(op).with("callee", symbolAttr(name)).with("CConv", undefined));
    return false;
  };
  for (const scope of pending) ir.walkShapes(scope, redirect);
}

function exportedFunction(ir: Ir, name: string, functions: readonly Op[]): Op {
  const func = named(ir, name, functions, "function");
  if (isKernel(ir, func)) ir.fail(func, `'${fromByteString(name)}' is a kernel, which is compiled without --export`);
  return func;
}

function named(ir: Ir, name: string, candidates: readonly Op[], kind: "kernel" | "function"): Op {
  const found = candidates.find((each) => symbolName(ir, each) === name);
  if (found) return found;
  const shown = fromByteString(name);
  const names = namesOf(ir, candidates);
  const mangled = names.find((each) => /^_[ZR]/.test(each) && each.includes(`${name.length}${shown}`));
  const advice = mangled
    ? `; '${mangled}' looks like it: declare it extern "C", and in Rust #[no_mangle]`
    : suggestion(shown, names) || (names.length ? `; the file has ${listed(names)}` : "");
  return refuse(ir, `no ${kind} named '${shown}' is defined${advice}`);
}

function refuseEmpty(ir: Ir, functions: readonly Op[]): never {
  const advice = functions.length
    ? `; to compile a plain function, name it with --export: the file has ${listed(namesOf(ir, functions))}`
    : "";
  return refuse(ir, `there is no kernel to compile${advice}`);
}

function refuse(ir: Ir, message: string): never {
  throw CompileError.at({ file: ir.positionOf(ir.loc(ir.module)).file, line: 1, column: 1 }, message);
}

function namesOf(ir: Ir, functions: readonly Op[]): string[] {
  return functions.map((func) => fromByteString(symbolName(ir, func)));
}

function listed(names: readonly string[]): string {
  const shown = names.slice(0, MOST_LISTED).map((name) => `'${name}'`);
  return shown.join(", ") + (names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "");
}
