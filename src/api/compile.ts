// From text to WGSL or SPIR-V.
import { reflect } from "../emit/reflect.ts";
import { emitSpirv } from "../emit/spirv/index.ts";
import { emitWgsl } from "../emit/wgsl/index.ts";
import { toByteString } from "../ir/interned.ts";
import { Ir } from "../ir/ir.ts";
import { type RunOptions, runStages } from "../passes/manager.ts";
import { compilePipeline, type PipelineOptions } from "../pipeline.ts";
import type { Reflection } from "../target/reflection.ts";
import { describeTarget, type Feature, type TargetName } from "../target/target.ts";
import { type Input, type ParseOptions, parse } from "./parse.ts";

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

/** IR that is given is lowered in place. Throws a `CompileError` for what cannot be compiled correctly. */
export function compile<Name extends TargetName>(input: Input | Ir, options: CompileOptions<Name>): Compiled<Name> {
  const ir = input instanceof Ir ? input : parse(input, { keepDetails: true, ...options });
  ir.maxGrowth = options.maxGrowth ?? ir.maxGrowth;
  const target = describeTarget(options.target, options.features);
  const names = { exports: options.exports?.map(toByteString), entry: options.entry && toByteString(options.entry) };
  runStages(ir, compilePipeline({ ...options, ...names, target }), options);
  const { code, entryPoints } =
    target.name === "wgsl" ? emitWgsl(ir, target) : { code: emitSpirv(ir, target), entryPoints: undefined };
  return { code: code as Compiled<Name>["code"], reflection: reflect(ir, target, entryPoints) };
}
