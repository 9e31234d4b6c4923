// Symbols and functions, whichever dialect they come from.
import { arrayAttr, typeAttr } from "./attributes.ts";
import { type Dict, noAttrs } from "./dict.ts";
import type { Op } from "./handles.ts";
import type { Ir } from "./ir.ts";
import { Trait } from "./op-def.ts";
import { type FunctionType, functionType, type LlvmFunctionType, llvmFunctionType, type Type } from "./types.ts";

export function symbolName(ir: Ir, op: Op): string {
  return ir.attrs(op).symbolName?.value ?? "";
}

/** The symbols that stand directly in a symbol table. */
export function symbolsOf(ir: Ir, table: Op): Map<string, Op> {
  const symbols = new Map<string, Op>();
  ir.walk(table, (op) => {
    const name = ir.attrs(op).symbolName?.value;
    if (name !== undefined) symbols.set(name, op);
    return "skip";
  });
  return symbols;
}

/** The functions in `root` or its nested modules; `root` itself if it is one. Only those with a body, unless asked. */
export function functionsIn(ir: Ir, root: Op, withDeclarations = false, found: Op[] = []): Op[] {
  if (ir.def(root).has(Trait.Function)) {
    if (withDeclarations || !isDeclaration(ir, root)) found.push(root);
    return found;
  }
  for (let i = 0; i < ir.regionCount(root); i++) {
    for (let block = ir.firstBlock(ir.region(root, i)); block; block = ir.nextBlock(block))
      for (let op = ir.firstOp(block); op; op = ir.nextOp(op)) functionsIn(ir, op, withDeclarations, found);
  }
  return found;
}

/** False if no value of a module, and nothing that it declares, has such a type. A function is not worth the search. */
export function mayHoldType(ir: Ir, root: Op, isSuch: (type: Type) => boolean): boolean {
  if (root !== ir.module || ir.valueTypes().some(isSuch)) return true;
  return functionsIn(ir, root, true).some((func) => {
    const { inputs, results } = signatureOf(ir, func);
    return inputs.some(isSuch) || results.some(isSuch);
  });
}

export function isDeclaration(ir: Ir, func: Op): boolean {
  return !ir.firstBlock(ir.region(func));
}

const KERNEL_CONVENTIONS = ["spir_kernelcc", "amdgpu_kernelcc", "ptx_kernelcc"];

export function isKernel(ir: Ir, func: Op): boolean {
  const attrs = ir.attrs(func);
  return attrs.has("gpu.kernel") || KERNEL_CONVENTIONS.includes(attrs.keyword("CConv") ?? "");
}

export function signatureOf(ir: Ir, func: Op): FunctionType | LlvmFunctionType {
  return ir.attrs(func).typeAt("function_type") as FunctionType | LlvmFunctionType;
}

/** Changes the declared type only, not the entry block. */
export function setSignature(ir: Ir, func: Op, inputs: readonly Type[], results: readonly Type[]): void {
  const old = signatureOf(ir, func);
  const type =
    old.kind === "function" ? functionType(inputs, results) : llvmFunctionType(inputs, results, old.variadic);
  ir.setAttr(func, "function_type", typeAttr(type));
}

export type AttrList = "arg_attrs" | "res_attrs";

/** The attributes of one parameter or result, of a function or a call. */
export function attrsAt(ir: Ir, op: Op, list: AttrList, index: number): Dict {
  return (ir.attrs(op).find(list, "array")?.elements[index] as Dict | undefined) ?? noAttrs;
}

/** The entry for `arg_attrs` or `res_attrs`, which is absent when all are empty. */
export function attrListOf(dicts: readonly Dict[]): ReturnType<typeof arrayAttr> | undefined {
  return dicts.some((each) => each.size) ? arrayAttr(dicts) : undefined;
}
