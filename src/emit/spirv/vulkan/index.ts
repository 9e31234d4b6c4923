// Writes a Shader module: the functions, and then an entry point for each kernel.
import * as nc from "../../../dialects/nc/index.ts";
import { functionsIn, isKernel } from "../../../ir/functions.ts";
import { declareEntryPoint, link } from "../linkage.ts";
import type { Module } from "../module.ts";
import { ExecutionMode, LinkageType, Opcode } from "../numbers.ts";
import { ShaderBody } from "./body.ts";

export function writeVulkan(module: Module): void {
  const { ir } = module;
  const functions = functionsIn(ir, ir.module);
  const kernels = functions.filter((func) => isKernel(ir, func));
  const body = new ShaderBody(module, kernels);
  for (const func of functions) {
    if (isKernel(ir, func) && ir.args(ir.body(func)).length)
      ir.fail(func, "a kernel's parameters must become bindings; run legalize-memory first");
    body.writeFunction(func);
    if (ir.attrs(func).has(nc.EXPORT)) link(module, func, LinkageType.Export);
  }
  for (const kernel of kernels) {
    declareEntryPoint(module, kernel, body.launch.builtIns.interface);
    const size = ir.attrs(kernel).ints(nc.WORKGROUP_SIZE) ?? body.launch.defaultSize;
    module.executionModes.addList(Opcode.ExecutionMode, [module.symbolId(kernel), ExecutionMode.LocalSize, ...size]);
  }
}
