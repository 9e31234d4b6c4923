// `narrowc/webgpu`: launches compiled kernels on a `GPUDevice`. It needs neither the compiler nor Node.
import type { Compiled } from "../../api/compile.ts";
import { type BufferParameter, type KernelReflection, WORKGROUP_SIZE_IDS } from "../../target/reflection.ts";
import type { Feature } from "../../target/target.ts";
import {
  bufferFor,
  type KernelArgument,
  LaunchError,
  type Range,
  refuse,
  scalarFor,
  sizesFor,
  wordsFor,
} from "./arguments.ts";
import { pipelineFor } from "./pipelines.ts";

export type { BufferArgument, KernelArgument, LocalArgument, Range, ScalarArgument, Size } from "./arguments.ts";
export { LaunchError };

/** Resolves when the work is queued and the arrays that it writes hold their results. */
export interface Kernel<Args extends readonly unknown[] = readonly KernelArgument[]> {
  (device: GPUDevice, range: Range, ...args: Args): Promise<void>;
  readonly reflection: KernelReflection;
}

/** `GPUBufferUsage` and `GPUMapMode`, which are not globals under Node. */
enum Usage {
  MapRead = 0x1,
  CopySource = 0x4,
  CopyDestination = 0x8,
  Uniform = 0x40,
  Storage = 0x80,
}

const DEVICE_FEATURES: readonly (readonly [Feature, GPUFeatureName])[] = [
  ["float16", "shader-f16"],
  ["subgroups", "subgroups"],
];

const RAISED_LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupSizeY",
  "maxComputeWorkgroupSizeZ",
  "maxComputeWorkgroupsPerDimension",
] as const;

/** A device with all the features and limits that its adapter has and a kernel can use. */
export async function requestDevice(gpu: GPU | undefined = globalThis.navigator?.gpu): Promise<GPUDevice> {
  const adapter = await gpu?.requestAdapter();
  if (!adapter) throw new LaunchError(gpu ? "WebGPU found no adapter" : "WebGPU is not available here");
  return adapter.requestDevice({
    requiredFeatures: DEVICE_FEATURES.map(([, name]) => name).filter((name) => adapter.features.has(name)),
    requiredLimits: Object.fromEntries(RAISED_LIMITS.map((limit) => [limit, adapter.limits[limit]])),
  });
}

/** The `features` to compile with for this device. */
export function featuresOf(device: GPUDevice): Feature[] {
  return DEVICE_FEATURES.filter(([, name]) => device.features.has(name)).map(([feature]) => feature);
}

/** The kernel of that name, which may be left out if there is only one. */
export function kernel<Args extends readonly unknown[] = readonly KernelArgument[]>(
  compiled: Compiled<"wgsl">,
  name?: string,
): Kernel<Args> {
  const { kernels, target } = compiled.reflection;
  if (target !== "wgsl") throw new LaunchError(`WebGPU needs code for the target wgsl, but this is for ${target}`);
  const reflection = kernels.find((each) => each.name === name || (name === undefined && kernels.length === 1));
  if (!reflection) {
    const problem = name === undefined ? "name the kernel to launch" : `there is no kernel '${name}'`;
    throw new LaunchError(`${problem}; the module has ${kernels.map((each) => `'${each.name}'`).join(", ") || "none"}`);
  }
  const run = (device: GPUDevice, range: Range, ...args: Args): Promise<void> =>
    launch(device, compiled, reflection, range, args);
  return Object.assign(run, { reflection });
}

interface Bound {
  readonly parameter: BufferParameter;
  readonly resource: Uint8Array | GPUBufferBinding;
}

interface Arguments {
  readonly buffers: readonly Bound[];
  readonly uniforms: Uint8Array;
  readonly constants: Record<string, number>;
}

async function launch(
  device: GPUDevice,
  compiled: Compiled<"wgsl">,
  reflection: KernelReflection,
  range: Range,
  given: readonly unknown[],
): Promise<void> {
  const { local, groups } = sizesFor(reflection, range, device.limits);
  const args = readArguments(reflection, given);
  if (!reflection.workgroupSize)
    for (const [axis, id] of WORKGROUP_SIZE_IDS.entries()) args.constants[id] = local[axis];
  const pipeline = await pipelineFor(device, compiled, reflection, args.constants);
  const transfers = new Transfers(device);
  try {
    await checked(device, () => {
      const entries = args.buffers.map(({ parameter, resource }) => ({
        binding: parameter.binding,
        resource:
          resource instanceof Uint8Array ? transfers.upload(resource, Usage.Storage, isWritten(parameter)) : resource,
      }));
      if (reflection.uniforms)
        entries.push({
          binding: reflection.uniforms.binding,
          resource: transfers.upload(args.uniforms, Usage.Uniform),
        });
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      if (groups.every(Boolean)) pass.dispatchWorkgroups(...groups);
      pass.end();
      transfers.encodeCopies(encoder);
      device.queue.submit([encoder.finish()]);
    });
    await transfers.download();
  } finally {
    transfers.release();
  }
}

const isWritten = (parameter: BufferParameter): boolean => parameter.access === "read_write";

function readArguments({ name, parameters, uniforms: layout }: KernelReflection, given: readonly unknown[]): Arguments {
  if (given.length > parameters.length)
    throw new LaunchError(
      `kernel '${name}' takes (${parameters.map((each) => each.name).join(", ")}), but got ${given.length} arguments`,
    );
  const buffers: Bound[] = [];
  const uniforms = new Uint8Array(16 * Math.ceil((layout?.size ?? 0) / 16));
  const constants: Record<string, number> = {};
  for (const [i, parameter] of parameters.entries()) {
    if (parameter.kind === "scalar") uniforms.set(scalarFor(parameter, given[i]), parameter.offset);
    else if (parameter.kind === "local") constants[parameter.constantId] = wordsFor(parameter, given[i]);
    else {
      const bound = { parameter, resource: bufferFor(parameter, given[i]) };
      const other = buffers.find((each) => (isWritten(parameter) || isWritten(each.parameter)) && overlap(each, bound));
      if (other)
        refuse(
          parameter,
          `shares memory with '${other.parameter.name}', which WebGPU allows only if neither is written`,
        );
      buffers.push(bound);
    }
  }
  return { buffers, uniforms, constants };
}

function overlap(a: Bound, b: Bound): boolean {
  const [first, second] = [a.resource, b.resource].map((each) =>
    each instanceof Uint8Array
      ? [each.byteOffset, each.byteOffset + each.length]
      : [each.offset ?? 0, each.size === undefined ? each.buffer.size : (each.offset ?? 0) + each.size],
  );
  return a.resource.buffer === b.resource.buffer && first[0] < second[1] && second[0] < first[1];
}

/** WebGPU reports what goes wrong later and on the side. This throws it. */
async function checked(device: GPUDevice, work: () => void): Promise<void> {
  const filters: GPUErrorFilter[] = ["validation", "out-of-memory"];
  let errors: Promise<GPUError | null>[];
  for (const filter of filters) device.pushErrorScope(filter);
  try {
    work();
  } finally {
    errors = filters.map(() => device.popErrorScope());
  }
  const error = (await Promise.all(errors)).find(Boolean);
  if (error) throw new LaunchError(error.message);
}

/** The buffers that last for one launch. */
class Transfers {
  private readonly buffers: GPUBuffer[] = [];
  private readonly results: { readonly bytes: Uint8Array; readonly source: GPUBuffer; readonly staging: GPUBuffer }[] =
    [];

  constructor(private readonly device: GPUDevice) {}

  private create(size: number, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ size, usage: usage | Usage.CopyDestination });
    this.buffers.push(buffer);
    return buffer;
  }

  /** A binding holds whole words, and at least one. */
  upload(bytes: Uint8Array, usage: Usage, comesBack = false): GPUBufferBinding {
    const size = 4 * Math.ceil(bytes.length / 4) || 4;
    const padded = size === bytes.length ? bytes : new Uint8Array(size);
    if (padded !== bytes) padded.set(bytes);
    const buffer = this.create(size, usage | Usage.CopySource);
    this.device.queue.writeBuffer(buffer, 0, padded as Uint8Array<ArrayBuffer>);
    if (comesBack) this.results.push({ bytes, source: buffer, staging: this.create(size, Usage.MapRead) });
    return { buffer };
  }

  encodeCopies(encoder: GPUCommandEncoder): void {
    for (const { source, staging } of this.results) encoder.copyBufferToBuffer(source, 0, staging, 0, source.size);
  }

  async download(): Promise<void> {
    await Promise.all(this.results.map(({ staging }) => staging.mapAsync(Usage.MapRead))).catch((error: Error) => {
      throw new LaunchError(`the results could not be read: ${error.message}`, { cause: error });
    });
    for (const { bytes, staging } of this.results) bytes.set(new Uint8Array(staging.getMappedRange(), 0, bytes.length));
  }

  release(): void {
    for (const buffer of this.buffers) buffer.destroy();
  }
}
