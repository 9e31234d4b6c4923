// Chooses a Vulkan device, and opens it with all that it has of the features that kernels can use.
import type { Size3 } from "../../target/reflection.ts";
import { FEATURES, type Feature } from "../../target/target.ts";
import type { Handle, Releases } from "../native.ts";
import { RuntimeError } from "../runtime.ts";
import { ADVICE, COMPUTE_STAGE, type Name, StructureType, type Vulkan } from "./api.ts";

export interface Limits {
  readonly uniformBytes: number;
  readonly bufferBytes: number;
  readonly buffers: number;
  readonly workgroupBytes: number;
  readonly groups: Size3;
  readonly invocations: number;
  readonly localSize: Size3;
}

export interface Device {
  readonly handle: Handle;
  readonly queue: Handle;
  readonly family: number;
  readonly features: readonly Feature[];
  readonly inexact: readonly Feature[];
  readonly limits: Limits;
  /** The property flags of each type of memory. */
  readonly memoryTypes: readonly number[];
}

const VERSION_1_1 = (1 << 22) | (1 << 12);
const FLOAT16_INT8 = "VK_KHR_shader_float16_int8";
const COMPUTE_QUEUE = 2;
/** Basic, vote, arithmetic and shuffle. */
const SUBGROUP_OPERATIONS = 0x17;
/** Discrete GPUs, then integrated and virtual ones, then CPUs. */
const DEVICE_TYPES = [2, 1, 3, 4, 0];

// Vulkan answers in large structures, of which a few words matter. These are their places, in words.
const HEADER = 4;
enum Property {
  ApiVersion = 0,
  DeviceType = 4,
  MaxUniformBufferRange = 80,
  MaxStorageBufferRange = 81,
  MaxPerStageDescriptorStorageBuffers = 93,
  MaxComputeSharedMemorySize = 128,
  MaxComputeWorkGroupCount = 129,
  MaxComputeWorkGroupInvocations = 132,
  MaxComputeWorkGroupSize = 133,
}
const CORE_FEATURES = { robustBufferAccess: 0, float64: 39, int64: 40, int16: 41 };
const DENORM_PRESERVE_FLOAT64 = 7;
/** More words than any of those structures has. */
const ROOM = 256;
const EXTENSION_BYTES = 260;
const QUEUE_FAMILY_BYTES = 24;

function blank(type: StructureType): Uint32Array {
  const words = new Uint32Array(ROOM);
  words[0] = type;
  return words;
}

/** Asks for a structure and the one chained to it, and gives the members of both. */
function ask(vk: Vulkan, name: Name, physical: Handle, type: StructureType, chained?: StructureType): Uint32Array[] {
  const answers = [blank(type), blank(chained ?? type)];
  if (chained) new BigUint64Array(answers[0].buffer)[1] = vk.koffi.address(answers[1]);
  vk.call(name, physical, answers[0]);
  return answers.map((words) => words.subarray(HEADER));
}

function survey(vk: Vulkan, physical: Handle) {
  const { Properties2, SubgroupProperties } = StructureType;
  const [properties, subgroups] = ask(vk, "vkGetPhysicalDeviceProperties2", physical, Properties2, SubgroupProperties);
  const families = vk.list("vkGetPhysicalDeviceQueueFamilyProperties", QUEUE_FAMILY_BYTES, physical);
  const [, stages, operations] = subgroups;
  return {
    physical,
    properties,
    family: families.findIndex((family) => family.readUInt32LE() & COMPUTE_QUEUE),
    hasSubgroups: (stages & COMPUTE_STAGE) !== 0 && (operations & SUBGROUP_OPERATIONS) === SUBGROUP_OPERATIONS,
    rank: DEVICE_TYPES.indexOf(properties[Property.DeviceType]),
  };
}

function chooseDevice(vk: Vulkan, instance: Handle): ReturnType<typeof survey> {
  const [best] = vk
    .list("vkEnumeratePhysicalDevices", 8, instance)
    .map((bytes) => survey(vk, bytes.readBigUInt64LE()))
    .filter(({ properties, family }) => properties[Property.ApiVersion] >= VERSION_1_1 && family >= 0)
    .sort((a, b) => a.rank - b.rank);
  if (!best) throw new RuntimeError(`no device has Vulkan 1.1 and a compute queue; ${ADVICE}`);
  return best;
}

function limitsOf(properties: Uint32Array): Limits {
  const triple = (at: number): Size3 => [properties[at], properties[at + 1], properties[at + 2]];
  return {
    uniformBytes: properties[Property.MaxUniformBufferRange],
    bufferBytes: properties[Property.MaxStorageBufferRange],
    buffers: properties[Property.MaxPerStageDescriptorStorageBuffers],
    workgroupBytes: properties[Property.MaxComputeSharedMemorySize],
    groups: triple(Property.MaxComputeWorkGroupCount),
    invocations: properties[Property.MaxComputeWorkGroupInvocations],
    localSize: triple(Property.MaxComputeWorkGroupSize),
  };
}

function memoryTypesOf(vk: Vulkan, physical: Handle): number[] {
  const words = new Uint32Array(ROOM);
  vk.call("vkGetPhysicalDeviceMemoryProperties", physical, words);
  return Array.from({ length: words[0] }, (_, i) => words[1 + 2 * i]);
}

/** Vulkan lets a device flush subnormal f64 numbers, as lavapipe does. */
function keepsSubnormals(vk: Vulkan, physical: Handle): boolean {
  if (!hasExtension(vk, physical, "VK_KHR_shader_float_controls")) return false;
  const { Properties2, FloatControlsProperties } = StructureType;
  const [, controls] = ask(vk, "vkGetPhysicalDeviceProperties2", physical, Properties2, FloatControlsProperties);
  return controls[DENORM_PRESERVE_FLOAT64] !== 0;
}

function hasExtension(vk: Vulkan, physical: Handle, name: string): boolean {
  return vk
    .list("vkEnumerateDeviceExtensionProperties", EXTENSION_BYTES, physical, null)
    .some((bytes) => bytes.toString("latin1").startsWith(`${name}\0`));
}

/** What the device has, and the members of VkDeviceCreateInfo that enable it. */
function featuresOf(vk: Vulkan, physical: Handle) {
  const hasSmallTypes = hasExtension(vk, physical, FLOAT16_INT8);
  const chained = hasSmallTypes ? StructureType.Float16Int8Features : undefined;
  const [core, [float16, int8]] = ask(vk, "vkGetPhysicalDeviceFeatures2", physical, StructureType.Features2, chained);
  const features = core.map((has, i) => (Object.values(CORE_FEATURES).includes(i) ? has : 0));
  const pNext = Uint32Array.of(StructureType.Float16Int8Features, 0, 0, 0, float16, int8);
  const { int16, int64, float64 } = CORE_FEATURES;
  return {
    has: { int8, int16: core[int16], int64: core[int64], float16, float64: core[float64] },
    enabling: { features, ...(hasSmallTypes && { pNext, extensionCount: 1, extensions: [FLOAT16_INT8] }) },
  };
}

export function openDevice(vk: Vulkan, releases: Releases): Device {
  const application = { sType: StructureType.ApplicationInfo, name: "narrowc", apiVersion: VERSION_1_1 };
  const instance = vk.handle("vkCreateInstance", { sType: StructureType.InstanceCreateInfo, application }, null);
  releases.add(() => vk.call("vkDestroyInstance", instance, null));
  const { physical, properties, family, hasSubgroups } = chooseDevice(vk, instance);
  const { has, enabling } = featuresOf(vk, physical);
  const queues = { sType: StructureType.DeviceQueueCreateInfo, family, count: 1, priorities: Float32Array.of(1) };
  const info = { sType: StructureType.DeviceCreateInfo, queueCount: 1, queues, ...enabling };
  const handle = vk.handle("vkCreateDevice", physical, info, null);
  releases.add(() => vk.call("vkDestroyDevice", handle, null));
  const present = FEATURES.filter((feature) => (feature === "subgroups" ? hasSubgroups : has[feature]));
  const inexact = present.filter((feature) => feature === "float64" && !keepsSubnormals(vk, physical));
  return {
    handle,
    queue: vk.handle("vkGetDeviceQueue", handle, family, 0),
    family,
    features: present.filter((feature) => !inexact.includes(feature)),
    inexact,
    limits: limitsOf(properties),
    memoryTypes: memoryTypesOf(vk, physical),
  };
}
