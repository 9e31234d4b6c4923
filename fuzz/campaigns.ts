// Each kind of fuzzing, by the name that `npm run fuzz` knows it by.
import { openOpenCl } from "../src/runtime/opencl/index.ts";
import { openVulkan } from "../src/runtime/vulkan/index.ts";
import { openWebGpu } from "../src/runtime/webgpu/index.ts";
import type { Campaign } from "./campaign.ts";
import { mutations } from "./mutations.ts";
import { afterOptimiser, afterPipeline, onDriver, onProcessor } from "./programs.ts";
import { stress } from "./stress.ts";

export const CAMPAIGNS: Record<string, () => Campaign | Promise<Campaign>> = {
  interpreter: afterPipeline,
  optimised: afterOptimiser,
  llvm: onProcessor,
  webgpu: async () => onDriver(await openWebGpu()),
  vulkan: async () => onDriver(await openVulkan()),
  opencl: async () => onDriver(await openOpenCl()),
  stress,
  mutations,
};
