// Writes lowered IR as SPIR-V.
import type { Ir } from "../../ir/ir.ts";
import type { Target } from "../../target/target.ts";
import { Module } from "./module.ts";
import { writeOpenCl } from "./opencl/index.ts";
import { writeVulkan } from "./vulkan/index.ts";

export function emitSpirv(ir: Ir, target: Target): Uint32Array {
  const module = new Module(ir, target);
  if (module.isOpenCl) writeOpenCl(module);
  else writeVulkan(module);
  return module.finish();
}
