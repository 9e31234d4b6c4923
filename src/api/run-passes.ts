// Runs passes by name.
import type { Ir } from "../ir/ir.ts";
import { corePasses } from "../passes/core.ts";
import { parsePipeline, type RunOptions, runStages } from "../passes/manager.ts";
import type { Pass } from "../passes/pass.ts";

export interface PassesOptions extends RunOptions {
  /** Passes of your own, or `allPasses` from `narrowc/tools`. */
  readonly passes?: readonly Pass<object>[];
}

/** Changes the IR in place, and returns it. `pipeline` reads as `--pass-pipeline` does: `sroa, func.func(cse)`. */
export function runPasses(ir: Ir, pipeline: string, options: PassesOptions = {}): Ir {
  const known = [...(options.passes ?? []), ...corePasses] as readonly Pass[];
  runStages(ir, parsePipeline(known, pipeline), { verifyEach: true, ...options });
  return ir;
}
