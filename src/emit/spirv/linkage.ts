// What a module shows to the outside: its entry points, and the symbols that it imports and exports.
import { signatureOf, symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Module } from "./module.ts";
import { Capability, Decoration, ExecutionModel, type LinkageType, Opcode } from "./numbers.ts";
import { withString } from "./words.ts";

export function link(module: Module, symbol: Op, linkage: LinkageType): void {
  const operands = withString([module.symbolId(symbol), Decoration.LinkageAttributes], symbolName(module.ir, symbol));
  module.require(Capability.Linkage).decorations.addList(Opcode.Decorate, [...operands, linkage]);
}

export function declareEntryPoint(module: Module, kernel: Op, inputs: readonly number[]): void {
  const { ir } = module;
  module.site = kernel;
  if (signatureOf(ir, kernel).results.length) module.fail("a kernel cannot return a value; store it in a buffer");
  const model = module.isOpenCl ? ExecutionModel.Kernel : ExecutionModel.GLCompute;
  const operands = withString([model, module.symbolId(kernel)], symbolName(ir, kernel));
  module.entryPoints.addList(Opcode.EntryPoint, [...operands, ...inputs]);
}
