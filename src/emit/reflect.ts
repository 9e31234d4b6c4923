// Describes how to launch each kernel.
import * as nc from "../dialects/nc/index.ts";
import { recordedParameters, uniformBinding } from "../dialects/nc/parameters.ts";
import { alignUp } from "../ir/data-layout.ts";
import { functionsIn, isKernel, symbolName } from "../ir/functions.ts";
import type { Op } from "../ir/handles.ts";
import { fromByteString } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import type { KernelReflection, Parameter, Reflection, Size3 } from "../target/reflection.ts";
import type { Target } from "../target/target.ts";

/** Shaders see a uniform buffer as rows of this many bytes. */
const UNIFORM_ROW = 16;

/** Reads lowered IR. `entryPoints` gives the kernels whose names the emitter changed, by their symbols. */
export function reflect(ir: Ir, target: Target, entryPoints?: ReadonlyMap<string, string>): Reflection {
  const kernels = functionsIn(ir, ir.module)
    .filter((func) => isKernel(ir, func))
    .map((kernel) => reflectKernel(ir, kernel, target, entryPoints?.get(symbolName(ir, kernel))));
  return { version: 1, target: target.name, features: [...target.features], kernels };
}

function reflectKernel(ir: Ir, kernel: Op, target: Target, entryPoint: string | undefined): KernelReflection {
  const name = fromByteString(symbolName(ir, kernel));
  const workgroupSize = ir.attrs(kernel).ints(nc.WORKGROUP_SIZE) as Size3 | undefined;
  const parameters = recordedParameters(ir, kernel)!.map((each) => ({ ...each, name: fromByteString(each.name) }));
  const uniforms = target.addressing === "logical" ? uniformsOf(parameters) : undefined;
  return {
    name,
    entryPoint: entryPoint ?? name,
    ...(workgroupSize && { workgroupSize }),
    parameters,
    ...(uniforms && { uniforms }),
  };
}

function uniformsOf(parameters: readonly Parameter[]): KernelReflection["uniforms"] {
  const last = parameters.filter((parameter) => parameter.kind === "scalar").at(-1);
  return last && { binding: uniformBinding(parameters), size: alignUp(last.offset + (last.size || 1), UNIFORM_ROW) };
}
