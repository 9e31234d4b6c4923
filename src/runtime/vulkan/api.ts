// The part of Vulkan's C interface that a launch needs. Members of a structure that are not given are zero.
import type { TypeObject } from "koffi";
import { type Handle, type Koffi, loadLibrary } from "../native.ts";
import { RuntimeError } from "../runtime.ts";

export const ADVICE =
  "install your GPU's driver or, without a GPU, Debian's libvulkan1 and conda-forge's mesa-lavapipe, and point VK_ICD_FILENAMES at that";

export enum StructureType {
  ApplicationInfo = 0,
  InstanceCreateInfo = 1,
  DeviceQueueCreateInfo = 2,
  DeviceCreateInfo = 3,
  SubmitInfo = 4,
  MemoryAllocateInfo = 5,
  BufferCreateInfo = 12,
  ShaderModuleCreateInfo = 16,
  PipelineShaderStageCreateInfo = 18,
  ComputePipelineCreateInfo = 29,
  PipelineLayoutCreateInfo = 30,
  DescriptorSetLayoutCreateInfo = 32,
  DescriptorPoolCreateInfo = 33,
  DescriptorSetAllocateInfo = 34,
  WriteDescriptorSet = 35,
  CommandPoolCreateInfo = 39,
  CommandBufferAllocateInfo = 40,
  CommandBufferBeginInfo = 42,
  MemoryBarrier = 46,
  Features2 = 1000059000,
  Properties2 = 1000059001,
  Float16Int8Features = 1000082000,
  SubgroupProperties = 1000094000,
  FloatControlsProperties = 1000197000,
}

export const COMPUTE_STAGE = 0x20;

type Member = string | TypeObject;

/** The parameters of each function. Those that start with `void` return nothing, and the others a status. */
function prototypes({ struct, pointer }: Koffi) {
  const [u32, u64, ptr] = ["uint32", "uint64", "void *"];
  const chained = (members: Record<string, Member>): TypeObject => struct({ sType: u32, pNext: ptr, ...members });
  const info = (members: Record<string, Member>): TypeObject => pointer(chained(members));
  const list = (members: Record<string, Member>): TypeObject => pointer(struct(members));
  const creating = (members: Record<string, Member>): Member[] => [ptr, info({ flags: u32, ...members }), ptr, ptr];
  const names = { layerCount: u32, layers: ptr, extensionCount: u32, extensions: "const char **" };
  const application = info({ name: "str", version: u32, engine: "str", engineVersion: u32, apiVersion: u32 });
  const queues = info({ flags: u32, family: u32, count: u32, priorities: ptr });
  const constants = list({
    count: u32,
    entries: list({ id: u32, offset: u32, size: "size_t" }),
    size: "size_t",
    data: ptr,
  });
  const stage = chained({ flags: u32, stage: u32, module: ptr, name: "str", constants });
  const bindings = list({ binding: u32, type: u32, count: u32, stages: u32, samplers: ptr });
  const buffers = list({ buffer: ptr, offset: u64, range: u64 });
  const write = info({ set: ptr, binding: u32, element: u32, count: u32, type: u32, images: ptr, buffers, views: ptr });
  const submit = info({
    waitCount: u32,
    waits: ptr,
    stages: ptr,
    count: u32,
    commands: ptr,
    signalCount: u32,
    signals: ptr,
  });
  const destroying = ["void", ptr, ptr, ptr];
  return {
    vkCreateInstance: creating({ application, ...names }).slice(1),
    vkEnumeratePhysicalDevices: [ptr, ptr, ptr],
    vkEnumerateDeviceExtensionProperties: [ptr, ptr, ptr, ptr],
    vkGetPhysicalDeviceProperties2: ["void", ptr, ptr],
    vkGetPhysicalDeviceFeatures2: ["void", ptr, ptr],
    vkGetPhysicalDeviceQueueFamilyProperties: ["void", ptr, ptr, ptr],
    vkGetPhysicalDeviceMemoryProperties: ["void", ptr, ptr],
    vkCreateDevice: creating({ queueCount: u32, queues, ...names, features: ptr }),
    vkGetDeviceQueue: ["void", ptr, u32, u32, ptr],
    vkCreateBuffer: creating({ size: u64, usage: u32, sharing: u32, familyCount: u32, families: ptr }),
    vkGetBufferMemoryRequirements: ["void", ptr, ptr, ptr],
    vkAllocateMemory: [ptr, info({ size: u64, type: u32 }), ptr, ptr],
    vkBindBufferMemory: [ptr, ptr, ptr, u64],
    vkMapMemory: [ptr, ptr, u64, u64, u32, ptr],
    vkCreateShaderModule: creating({ size: "size_t", code: ptr }),
    vkCreateDescriptorSetLayout: creating({ count: u32, bindings }),
    vkCreatePipelineLayout: creating({ count: u32, layouts: ptr, rangeCount: u32, ranges: ptr }),
    vkCreateComputePipelines: [
      ptr,
      ptr,
      u32,
      ...creating({ stage, layout: ptr, base: ptr, baseIndex: "int" }).slice(1),
    ],
    vkCreateDescriptorPool: creating({ maxSets: u32, count: u32, sizes: list({ type: u32, count: u32 }) }),
    vkAllocateDescriptorSets: [ptr, info({ pool: ptr, count: u32, layouts: ptr }), ptr],
    vkUpdateDescriptorSets: ["void", ptr, u32, write, u32, ptr],
    vkCreateCommandPool: creating({ family: u32 }),
    vkAllocateCommandBuffers: [ptr, info({ pool: ptr, level: u32, count: u32 }), ptr],
    vkBeginCommandBuffer: [ptr, info({ flags: u32, inheritance: ptr })],
    vkCmdBindPipeline: ["void", ptr, u32, ptr],
    vkCmdBindDescriptorSets: ["void", ptr, u32, ptr, u32, u32, ptr, u32, ptr],
    vkCmdDispatch: ["void", ptr, u32, u32, u32],
    vkCmdPipelineBarrier: ["void", ptr, u32, u32, u32, u32, info({ from: u32, to: u32 }), u32, ptr, u32, ptr],
    vkEndCommandBuffer: [ptr],
    vkQueueSubmit: [ptr, u32, submit, ptr],
    vkQueueWaitIdle: [ptr],
    vkFreeMemory: destroying,
    vkDestroyBuffer: destroying,
    vkDestroyShaderModule: destroying,
    vkDestroyDescriptorSetLayout: destroying,
    vkDestroyPipelineLayout: destroying,
    vkDestroyPipeline: destroying,
    vkDestroyDescriptorPool: destroying,
    vkDestroyCommandPool: destroying,
    vkDestroyDevice: ["void", ptr, ptr],
    vkDestroyInstance: ["void", ptr, ptr],
  };
}
export type Name = keyof ReturnType<typeof prototypes>;

const ERRORS: Readonly<Record<number, string>> = {
  1: "OUT_OF_HOST_MEMORY",
  2: "OUT_OF_DEVICE_MEMORY",
  3: "INITIALIZATION_FAILED",
  4: "DEVICE_LOST",
  5: "MEMORY_MAP_FAILED",
  7: "EXTENSION_NOT_PRESENT",
  8: "FEATURE_NOT_PRESENT",
  9: "INCOMPATIBLE_DRIVER",
  10: "TOO_MANY_OBJECTS",
  13: "UNKNOWN",
};

const FIRST_CALLS: readonly Name[] = ["vkCreateInstance", "vkEnumeratePhysicalDevices"];

export class Vulkan {
  private constructor(
    readonly koffi: Koffi,
    private readonly functions: ReadonlyMap<string, (...args: unknown[]) => number | undefined>,
  ) {}

  static async load(): Promise<Vulkan> {
    const names = { win32: "vulkan-1.dll", darwin: "libvulkan.1.dylib", other: "libvulkan.so.1" };
    const { koffi, library } = await loadLibrary("Vulkan", names, ADVICE);
    const declare = ([name, types]: [string, Member[]]) =>
      [
        name,
        types[0] === "void" ? library.func(name, "void", types.slice(1)) : library.func(name, "int", types),
      ] as const;
    return new Vulkan(koffi, new Map(Object.entries(prototypes(koffi)).map(declare)));
  }

  call(name: Name, ...args: unknown[]): void {
    const status = this.functions.get(name)!(...args) ?? 0;
    if (status >= 0) return;
    const error = (-status) in ERRORS ? `VK_ERROR_${ERRORS[-status]}` : `error ${status}`;
    throw new RuntimeError(`${name} failed with ${error}${FIRST_CALLS.includes(name) ? `; ${ADVICE}` : ""}`);
  }

  /** For a function whose last parameter receives a handle. */
  handle(name: Name, ...args: unknown[]): Handle {
    const handle = new BigUint64Array(1);
    this.call(name, ...args, handle);
    return handle[0];
  }

  /** The bytes of each thing that a function lists. */
  list(name: Name, size: number, ...args: unknown[]): Buffer[] {
    const count = new Uint32Array(1);
    this.call(name, ...args, count, null);
    const all = Buffer.alloc(size * count[0]);
    if (count[0]) this.call(name, ...args, count, all);
    return Array.from({ length: count[0] }, (_, i) => all.subarray(i * size, (i + 1) * size));
  }
}
