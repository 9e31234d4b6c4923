// Describes how to launch each kernel.
import type { Ir } from "../ir/ir.ts";
import type { Reflection } from "../target/reflection.ts";
import type { Target } from "../target/target.ts";

/** Reads lowered IR. `entryPoints` gives the kernels whose names the emitter changed. */
export function reflect(_ir: Ir, target: Target, _entryPoints?: ReadonlyMap<string, string>): Reflection {
  return { version: 1, target: target.name, features: [...target.features], kernels: [] }; // PLACEHOLDER
}
