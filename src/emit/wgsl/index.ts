// Writes lowered IR as WGSL.
import type { Ir } from "../../ir/ir.ts";
import type { Target } from "../../target/target.ts";

export interface Wgsl {
  readonly code: string;
  /** The WGSL name of each kernel, by its symbol name. */
  readonly entryPoints: ReadonlyMap<string, string>;
}

export function emitWgsl(ir: Ir, _target: Target): Wgsl {
  return ir.fail(ir.module, "PLACEHOLDER");
}
