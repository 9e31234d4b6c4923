// From text to WGSL or SPIR-V.
import { reflect } from "../emit/reflect.ts";
import { emitSpirv } from "../emit/spirv/index.ts";
import { emitWgsl } from "../emit/wgsl/index.ts";
import { intern, toByteString } from "../ir/interned.ts";
import { Ir } from "../ir/ir.ts";
import { expandMath } from "../passes/builtins/expand-math.ts";
import { type RunOptions, runStages } from "../passes/manager.ts";
import { choose, type Step } from "../passes/pass.ts";
import { compilePipeline, type PipelineOptions } from "../pipeline.ts";
import type { Diagnostic } from "../support/diagnostic.ts";
import type { Reflection } from "../target/reflection.ts";
import { describeTarget, FEATURES, type Feature, type Target, type TargetName } from "../target/target.ts";
import { type Input, type ParseOptions, parse } from "./parse.ts";
import { emulationNotes, featureWarnings } from "./remarks.ts";

/** The targets that have an emitter. */
export const OUTPUT_TARGETS = ["wgsl", "vulkan", "opencl"] as const satisfies readonly TargetName[];

export interface CompileOptions<Name extends TargetName = TargetName>
  extends ParseOptions,
    RunOptions,
    Omit<PipelineOptions, "target"> {
  readonly target: Name;
  /** What the device has natively. The default is the target's. */
  readonly features?: readonly Feature[];
  readonly maxGrowth?: number;
}

export interface Compiled<Name extends TargetName = TargetName> {
  readonly code: Name extends "wgsl" ? string : Uint32Array;
  readonly reflection: Reflection;
}

export interface Compilation<Name extends TargetName = TargetName> extends Compiled<Name> {
  /** Warnings, and a note where each emulated type is first used. Errors are thrown. */
  readonly diagnostics: readonly Diagnostic[];
}

const usualSteps = new Map<Target, readonly Step[]>();

/** IR that is given is lowered in place. Throws a `CompileError` for what cannot be compiled correctly. */
export function compile<Name extends TargetName>(input: Input | Ir, options: CompileOptions<Name>): Compilation<Name> {
  const features = options.features?.map((feature) => choose(FEATURES, feature));
  const target = describeTarget(choose(OUTPUT_TARGETS, options.target), features);
  const ir = input instanceof Ir ? input : parse(input, { keepDetails: true, ...options });
  ir.maxGrowth = options.maxGrowth ?? ir.maxGrowth;
  const { exports, entry, saturateFp8 } = options;
  const steps =
    exports?.length || entry || saturateFp8
      ? compilePipeline({
          target,
          saturateFp8,
          exports: exports?.map(toByteString),
          entry: entry && toByteString(entry),
        })
      : intern(usualSteps, target, () => compilePipeline({ target }));
  // By then what is dead has gone and indices are narrow, but no type has been replaced.
  const emulation = steps.findIndex((step) => step.name === expandMath.name);
  runStages(ir, steps.slice(0, emulation), options);
  const diagnostics = [...featureWarnings(ir, target, features), ...emulationNotes(ir, target)];
  runStages(ir, steps.slice(emulation), options);
  const { code, entryPoints } =
    target.name === "wgsl" ? emitWgsl(ir, target) : { code: emitSpirv(ir, target), entryPoints: undefined };
  return { code: code as Compiled<Name>["code"], reflection: reflect(ir, target, entryPoints), diagnostics };
}
