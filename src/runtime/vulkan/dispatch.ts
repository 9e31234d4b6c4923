// One launch on a Vulkan device: its buffers, its pipeline and its commands.
import { type KernelReflection, type Launch, type Size3, WORKGROUP_SIZE_IDS } from "../../target/reflection.ts";
import { checkLimit, type Handle, type Releases } from "../native.ts";
import { COMPUTE_STAGE, type Name, StructureType, type Vulkan } from "./api.ts";
import type { Device } from "./device.ts";

/** A buffer's usage, and the type of its descriptor. */
const STORAGE = { usage: 0x20, type: 7 };
const UNIFORM = { usage: 0x10, type: 6 };
const HOST_VISIBLE_AND_COHERENT = 6;
const BIND_COMPUTE = 1;
const [SHADER_STAGE, HOST_STAGE] = [0x800, 0x4000];
const [SHADER_WRITE, HOST_READ] = [0x40, 0x2000];

interface Mapped {
  readonly buffer: Handle;
  readonly contents: Uint8Array;
}

interface Binding extends Mapped {
  readonly binding: number;
  readonly type: number;
}

/** Shaders reach memory in whole words, and Vulkan has nothing that is empty. */
const wordsOf = (bytes: number): number => Math.ceil(bytes / 4) || 1;

export class Dispatch {
  /** One array that is passed twice is one buffer. */
  private readonly buffers = new Map<Uint8Array, Mapped>();

  constructor(
    private readonly vk: Vulkan,
    private readonly device: Device,
    private readonly releases: Releases,
    private readonly kernel: KernelReflection,
    private readonly launch: Launch,
  ) {}

  run(code: Uint32Array): void {
    const { global, local } = this.launch;
    const groups: Size3 = [global[0] / local[0], global[1] / local[1], global[2] / local[2]];
    this.checkLimits(groups);
    const bindings = this.bindings();
    const { set, layout } = this.describe(bindings);
    this.submit(this.pipeline(code, layout), layout, set, groups);
    for (const [bytes, { contents }] of this.buffers) bytes.set(contents.subarray(0, bytes.length));
  }

  private checkLimits(groups: Size3): void {
    const { limits } = this.device;
    const { local, args } = this.launch;
    for (const [axis, name] of [..."xyz"].entries()) {
      checkLimit(`workgroups along ${name}`, groups[axis], limits.groups[axis]);
      checkLimit(`invocations along ${name} in a workgroup`, local[axis], limits.localSize[axis]);
    }
    checkLimit("invocations in a workgroup", local[0] * local[1] * local[2], limits.invocations);
    checkLimit("buffers", args.filter((arg) => arg.kind === "buffer").length, limits.buffers);
    for (const arg of args)
      if (arg.kind === "buffer") checkLimit("bytes in one buffer", arg.bytes.length, limits.bufferBytes);
    checkLimit("bytes of scalar parameters", this.kernel.uniforms?.size ?? 0, limits.uniformBytes);
    const localBytes = args.reduce((sum, arg) => sum + (arg.kind === "local" ? 4 * wordsOf(arg.size) : 0), 0);
    checkLimit("bytes of local memory", localBytes, limits.workgroupBytes);
  }

  /** Makes an object of the device, which lasts as long as the launch. */
  private create(name: Name, destroy: Name, ...args: unknown[]): Handle {
    const { vk, device } = this;
    const handle = vk.handle(name, device.handle, ...args, null);
    this.releases.add(() => vk.call(destroy, device.handle, handle, null));
    return handle;
  }

  private upload(bytes: Uint8Array, usage: number): Mapped {
    const { vk, device } = this;
    const size = 4 * wordsOf(bytes.length);
    const buffer = this.create("vkCreateBuffer", "vkDestroyBuffer", {
      sType: StructureType.BufferCreateInfo,
      size,
      usage,
    });
    const requirements = new BigUint64Array(3);
    vk.call("vkGetBufferMemoryRequirements", device.handle, buffer, requirements);
    const [needed, , allowedTypes] = requirements;
    const type = device.memoryTypes.findIndex(
      (flags, i) =>
        (allowedTypes >> BigInt(i)) & 1n && (flags & HOST_VISIBLE_AND_COHERENT) === HOST_VISIBLE_AND_COHERENT,
    );
    const memory = this.create("vkAllocateMemory", "vkFreeMemory", {
      sType: StructureType.MemoryAllocateInfo,
      size: needed,
      type,
    });
    vk.call("vkBindBufferMemory", device.handle, buffer, memory, 0);
    const contents = new Uint8Array(vk.koffi.view(vk.handle("vkMapMemory", device.handle, memory, 0, size, 0), size));
    contents.fill(0, bytes.length).set(bytes);
    return { buffer, contents };
  }

  private bindings(): Binding[] {
    const { parameters, uniforms } = this.kernel;
    const scalars = new Uint8Array(uniforms?.size ?? 0);
    const bindings: Binding[] = [];
    for (const [i, parameter] of parameters.entries()) {
      const arg = this.launch.args[i];
      if (arg.kind === "local") continue;
      if (parameter.kind === "scalar") scalars.set(arg.bytes.subarray(0, parameter.size), parameter.offset);
      if (parameter.kind !== "buffer") continue;
      const mapped = this.buffers.get(arg.bytes) ?? this.upload(arg.bytes, STORAGE.usage);
      this.buffers.set(arg.bytes, mapped);
      bindings.push({ ...mapped, binding: parameter.binding, type: STORAGE.type });
    }
    if (uniforms)
      bindings.push({ ...this.upload(scalars, UNIFORM.usage), binding: uniforms.binding, type: UNIFORM.type });
    return bindings;
  }

  /** The descriptor set that holds the bindings, and the layout of a pipeline that reads it. */
  private describe(bindings: readonly Binding[]): { set: Handle; layout: Handle } {
    const { vk, device } = this;
    const setLayout = this.create("vkCreateDescriptorSetLayout", "vkDestroyDescriptorSetLayout", {
      sType: StructureType.DescriptorSetLayoutCreateInfo,
      count: bindings.length,
      bindings: bindings.map(({ binding, type }) => ({ binding, type, count: 1, stages: COMPUTE_STAGE })),
    });
    const one = { count: 1, layouts: BigUint64Array.of(setLayout) };
    const layout = this.create("vkCreatePipelineLayout", "vkDestroyPipelineLayout", {
      sType: StructureType.PipelineLayoutCreateInfo,
      ...one,
    });
    const pool = this.create("vkCreateDescriptorPool", "vkDestroyDescriptorPool", {
      sType: StructureType.DescriptorPoolCreateInfo,
      maxSets: 1,
      count: 2,
      sizes: [
        { type: STORAGE.type, count: bindings.length || 1 },
        { type: UNIFORM.type, count: 1 },
      ],
    });
    const set = vk.handle("vkAllocateDescriptorSets", device.handle, {
      sType: StructureType.DescriptorSetAllocateInfo,
      pool,
      ...one,
    });
    for (const { binding, type, buffer, contents } of bindings) {
      const write = {
        sType: StructureType.WriteDescriptorSet,
        set,
        binding,
        count: 1,
        type,
        buffers: { buffer, range: contents.length },
      };
      vk.call("vkUpdateDescriptorSets", device.handle, 1, write, 0, null);
    }
    return { set, layout };
  }

  /** The workgroup size is always given, since a module with one open size has it for all its kernels. */
  private constants(): object {
    const values = new Map(WORKGROUP_SIZE_IDS.map((id, axis) => [id, this.launch.local[axis]]));
    for (const [i, parameter] of this.kernel.parameters.entries()) {
      const arg = this.launch.args[i];
      if (parameter.kind === "local" && arg.kind === "local") values.set(parameter.constantId, wordsOf(arg.size));
    }
    const entries = [...values.keys()].map((id, i) => ({ id, offset: 4 * i, size: 4 }));
    return { count: values.size, entries, size: 4 * values.size, data: Uint32Array.from(values.values()) };
  }

  private pipeline(code: Uint32Array, layout: Handle): Handle {
    const source = { sType: StructureType.ShaderModuleCreateInfo, size: code.byteLength, code };
    const stage = {
      sType: StructureType.PipelineShaderStageCreateInfo,
      stage: COMPUTE_STAGE,
      module: this.create("vkCreateShaderModule", "vkDestroyShaderModule", source),
      name: this.kernel.entryPoint,
      constants: this.constants(),
    };
    const info = { sType: StructureType.ComputePipelineCreateInfo, stage, layout };
    return this.create("vkCreateComputePipelines", "vkDestroyPipeline", null, 1, info);
  }

  private submit(pipeline: Handle, layout: Handle, set: Handle, groups: Size3): void {
    const { vk, device } = this;
    const pool = this.create("vkCreateCommandPool", "vkDestroyCommandPool", {
      sType: StructureType.CommandPoolCreateInfo,
      family: device.family,
    });
    const commands = vk.handle("vkAllocateCommandBuffers", device.handle, {
      sType: StructureType.CommandBufferAllocateInfo,
      pool,
      count: 1,
    });
    vk.call("vkBeginCommandBuffer", commands, { sType: StructureType.CommandBufferBeginInfo });
    vk.call("vkCmdBindPipeline", commands, BIND_COMPUTE, pipeline);
    vk.call("vkCmdBindDescriptorSets", commands, BIND_COMPUTE, layout, 0, 1, BigUint64Array.of(set), 0, null);
    vk.call("vkCmdDispatch", commands, ...groups);
    const toHost = { sType: StructureType.MemoryBarrier, from: SHADER_WRITE, to: HOST_READ };
    vk.call("vkCmdPipelineBarrier", commands, SHADER_STAGE, HOST_STAGE, 0, 1, toHost, 0, null, 0, null);
    vk.call("vkEndCommandBuffer", commands);
    const work = { sType: StructureType.SubmitInfo, count: 1, commands: BigUint64Array.of(commands) };
    vk.call("vkQueueSubmit", device.queue, 1, work, null);
    vk.call("vkQueueWaitIdle", device.queue);
  }
}
