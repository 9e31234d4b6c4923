// The passes that the library knows by name.

import { expandMath } from "./builtins/expand-math.ts";
import { lowerBuiltins } from "./builtins/lower-builtins.ts";
import { preLegalizeCombine } from "./combine/combine.ts";
import { splitComposites } from "./composites/split-composites.ts";
import { emulateFloats } from "./floats/emulate-floats.ts";
import { saturateFp8Truncf } from "./floats/saturate.ts";
import { emulateIntegers } from "./integers/emulate-integers.ts";
import { liftLlvm } from "./lift/lift-llvm.ts";
import { lowerGpu } from "./lift/lower-gpu.ts";
import { lowerScf } from "./lift/lower-scf.ts";
import { selectEntries } from "./lift/select-entries.ts";
import { legalizeMemory } from "./memory/legalize-memory.ts";
import { describeParameters } from "./memory/parameters.ts";
import type { Pass } from "./pass.ts";
import { mem2reg } from "./promote/mem2reg.ts";
import { sroa } from "./promote/sroa.ts";
import { canonicalize } from "./simplify/canonicalize.ts";
import { cse } from "./simplify/cse.ts";
import { inline } from "./simplify/inline.ts";
import { symbolDce } from "./simplify/symbol-dce.ts";
import { liftCfToScf } from "./structure/lift-cf-to-scf.ts";
import { proveUniform } from "./structure/prove-uniform.ts";

export const corePasses = [
  canonicalize,
  cse,
  inline,
  symbolDce,
  sroa,
  mem2reg,
  preLegalizeCombine,
  selectEntries,
  lowerGpu,
  lowerScf,
  liftLlvm,
  lowerBuiltins,
  expandMath,
  describeParameters,
  splitComposites,
  legalizeMemory,
  saturateFp8Truncf,
  emulateFloats,
  emulateIntegers,
  liftCfToScf,
  proveUniform,
] as readonly Pass[];
