// Validates SPIR-V, and runs it on the Vulkan and OpenCL drivers in the test's own process.
import { afterAll } from "vitest";
import { compile } from "../../src/api/compile.ts";
import { disassemble } from "../../src/emit/spirv/disassemble.ts";
import { openOpenCl } from "../../src/runtime/opencl/index.ts";
import { openVulkan } from "../../src/runtime/vulkan/index.ts";
import { launchOf } from "./interpret.ts";
import { run } from "./tools.ts";

export const SPIRV_TARGETS = ["vulkan", "opencl"];

/** The assembly of a module that spirv-val accepts. */
export function validated(code, target) {
  run(["spirv-val", ...(target === "vulkan" ? ["--target-env", "vulkan1.1"] : []), "-"], new Uint8Array(code.buffer));
  return disassemble(code);
}

export const assemblyOf = (input, target, options = {}) =>
  validated(compile(input, { target, verifyEach: true, ...options }).code, target);

const runtimes = new Map();

/** One device of each kind for the test file. */
export function sharedRuntime(target) {
  if (!runtimes.has(target)) runtimes.set(target, target === "vulkan" ? openVulkan() : openOpenCl());
  return runtimes.get(target);
}

afterAll(async () => {
  for (const runtime of runtimes.values()) (await runtime).close();
});

/** Takes the arguments and sizes of the interpreter's `launch`. Features default to the device's. */
export async function runSpirv(target, input, args, { global = 1, local = 1, ...options } = {}) {
  const runtime = await sharedRuntime(target);
  const { code, reflection } = compile(input, { target, features: runtime.features, ...options });
  validated(code, target);
  await runtime.launch(code, reflection.kernels[0], launchOf(args, global, local));
}
