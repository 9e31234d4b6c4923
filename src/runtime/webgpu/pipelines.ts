// Makes each shader module and pipeline once for a device.
import type { Compiled } from "../../api/compile.ts";
import type { KernelReflection } from "../../target/reflection.ts";
import { LaunchError } from "./arguments.ts";

interface Shader {
  readonly module: Promise<GPUShaderModule>;
  /** By entry point and constants. */
  readonly pipelines: Map<string, Promise<GPUComputePipeline>>;
}

const shaders = new WeakMap<GPUDevice, WeakMap<Compiled<"wgsl">, Shader>>();

function cached<Key, Entry>(
  cache: { get(key: Key): Entry | undefined; set(key: Key, entry: Entry): unknown },
  key: Key,
  create: () => Entry,
): Entry {
  const entry = cache.get(key) ?? create();
  cache.set(key, entry);
  return entry;
}

async function createModule(device: GPUDevice, code: string): Promise<GPUShaderModule> {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  const error = await device.popErrorScope();
  if (error) throw new LaunchError(error.message);
  return module;
}

/** Generated code mentions each of a kernel's bindings, so the automatic layout has them all. */
export function pipelineFor(
  device: GPUDevice,
  compiled: Compiled<"wgsl">,
  { name, entryPoint }: KernelReflection,
  constants: Record<string, number>,
): Promise<GPUComputePipeline> {
  const ofDevice = cached(shaders, device, () => new WeakMap());
  const shader = cached(ofDevice, compiled, () => ({
    module: createModule(device, compiled.code),
    pipelines: new Map(),
  }));
  return cached(shader.pipelines, JSON.stringify([entryPoint, constants]), async () => {
    const compute = { module: await shader.module, entryPoint, constants };
    return device.createComputePipelineAsync({ layout: "auto", compute }).catch((error: Error) => {
      throw new LaunchError(`the device cannot run kernel '${name}': ${error.message}`, { cause: error });
    });
  });
}
