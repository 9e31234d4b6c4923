// The order of passes for each target, with the reasons.

import { expandMath } from "./passes/builtins/expand-math.ts";
import { lowerBuiltins } from "./passes/builtins/lower-builtins.ts";
import { preLegalizeCombine } from "./passes/combine/combine.ts";
import { splitComposites } from "./passes/composites/split-composites.ts";
import { emulateFloats } from "./passes/floats/emulate-floats.ts";
import { saturateFp8Truncf } from "./passes/floats/saturate.ts";
import { emulateIntegers } from "./passes/integers/emulate-integers.ts";
import { liftLlvm } from "./passes/lift/lift-llvm.ts";
import { lowerGpu } from "./passes/lift/lower-gpu.ts";
import { lowerScf } from "./passes/lift/lower-scf.ts";
import { selectEntries } from "./passes/lift/select-entries.ts";
import { legalizeMemory } from "./passes/memory/legalize-memory.ts";
import { describeParameters } from "./passes/memory/parameters.ts";
import { type Step, step } from "./passes/pass.ts";
import { mem2reg } from "./passes/promote/mem2reg.ts";
import { canonicalize, canonicalizingGrowth } from "./passes/simplify/canonicalize.ts";
import { cse } from "./passes/simplify/cse.ts";
import { inline } from "./passes/simplify/inline.ts";
import { symbolDce } from "./passes/simplify/symbol-dce.ts";
import { liftCfToScf } from "./passes/structure/lift-cf-to-scf.ts";
import { proveUniform } from "./passes/structure/prove-uniform.ts";
import { describeTarget, type Target } from "./target/target.ts";

export interface PipelineOptions {
  readonly target: Target;
  readonly exports?: readonly string[];
  /** Compiles only this kernel. */
  readonly entry?: string;
  readonly saturateFp8?: boolean;
}

/** Takes any input to what the target's emitter reads. */
export function compilePipeline({ target, exports = [], entry = "", saturateFp8 = false }: PipelineOptions): Step[] {
  const logical = target.addressing === "logical";
  const only = (condition: boolean, ...steps: Step[]): Step[] => (condition ? steps : []);
  // It splits what it must, so sroa need not go first. No device has poison in its memory.
  const promote = step(mem2reg, { "poison-in-memory": false });
  const emulation = [
    step(splitComposites, { target }),
    // These three make integer work, so integers follow them.
    step(legalizeMemory, { target }),
    step(expandMath, { target }),
    step(emulateFloats, { target }),
    step(emulateIntegers, { target }),
  ];
  return [
    // Before anything folds a conversion.
    ...only(saturateFp8, step(saturateFp8Truncf)),
    // What no entry reaches goes first, so that it costs nothing and cannot fail.
    step(selectEntries, { target, exports, entry }),
    step(symbolDce),
    step(lowerGpu, { target }),
    step(lowerBuiltins, { target }),
    // Without pointer values, every access must be in sight of its root.
    // With them, a trap must still be in its kernel to end the invocation.
    step(inline, { all: true, "only-trapping": !logical, "default-pipeline": "" }),
    ...only(logical, step(symbolDce)),
    promote,
    step(liftLlvm, { target }),
    // Folding makes indices constant, and promotion uncovers pointers to further slots.
    ...only(logical, step(canonicalize), promote, step(canonicalize), step(cse)),
    // Odd loads and wide shifts still exist here.
    step(preLegalizeCombine, { target, "gains-only": true }),
    // Up to here, each kernel has the parameters of its source.
    step(describeParameters, { target }),
    // No simplification makes a type that its input lacked.
    // An OpenCL driver optimises what it is given, so there it is enough to tidy after emulation.
    ...(logical ? [...emulation, step(canonicalize), step(cse)] : canonicalizingGrowth(emulation)),
    step(logical ? liftCfToScf : lowerScf),
    ...only(target.name === "wgsl", step(proveUniform)),
  ];
}

/** The interpreter runs every op, but knows no library functions. */
export function interpretPipeline(saturateFp8 = false): Step[] {
  return [...(saturateFp8 ? [step(saturateFp8Truncf)] : []), step(lowerBuiltins, { target: describeTarget("opencl") })];
}
