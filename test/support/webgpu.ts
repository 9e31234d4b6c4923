// Runs WGSL on the WebGPU driver, in the test's own process.
import { afterAll } from "vitest";
import { emitWgsl } from "../../src/emit/wgsl/index.ts";
import { openDevice } from "../../src/runtime/webgpu/index.ts";
import { kernel } from "../../src/runtime/webgpu/launch.ts";
import { describeTarget } from "../../src/target/target.ts";
import { transformed } from "./opt.ts";

let opened: Promise<GPUDevice> | undefined;

/** One device for the test file. */
export function sharedDevice() {
  opened ??= openDevice();
  return opened;
}

afterAll(async () => (await opened)?.destroy());

/** The WGSL for MLIR that is lowered but for its control flow. */
export const wgslOf = (mlir, features = []) =>
  emitWgsl(transformed(mlir, "lift-cf-to-scf,prove-uniform"), describeTarget("wgsl", features)).code;

/** Runs an entry point whose bindings are these arrays, in order, and changes them in place. */
export async function runWgsl(code, arrays, { global = 1, local = 1, entryPoint = "main", fixed = false } = {}) {
  const parameters = arrays.map((_, binding) => ({
    kind: "buffer",
    name: `${binding}`,
    binding,
    access: "read_write",
  }));
  const kernels = [{ name: entryPoint, entryPoint, parameters, workgroupSize: fixed ? [local, 1, 1] : undefined }];
  const compiled = { code, reflection: { version: 1, target: "wgsl", features: [], kernels } };
  await kernel(compiled)(await sharedDevice(), { global, local }, ...arrays);
}
