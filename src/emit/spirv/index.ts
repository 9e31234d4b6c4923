// Writes lowered IR as SPIR-V.
import type { Ir } from "../../ir/ir.ts";
import type { Target } from "../../target/target.ts";

export function emitSpirv(ir: Ir, _target: Target): Uint32Array {
  return ir.fail(ir.module, "PLACEHOLDER");
}

/** The module as assembly that spirv-as accepts. */
export function disassemble(_words: Uint32Array): string {
  return "PLACEHOLDER";
}
