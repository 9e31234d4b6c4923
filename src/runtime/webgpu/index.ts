// Runs kernels under Node, through the optional package `webgpu`, which is Dawn.
import type { Reflection } from "../../target/reflection.ts";
import { type Runtime, RuntimeError } from "../runtime.ts";
import { featuresOf, kernel, LaunchError, requestDevice } from "./launch.ts";

/** Node crashes if this is collected while a device is in use. */
let gpu: GPU | undefined;

export async function openDevice(): Promise<GPUDevice> {
  const { create } = await import("webgpu").catch((error: Error) => {
    throw new RuntimeError(
      `WebGPU needs the package 'webgpu'; run 'npm install webgpu' (${error.message.split("\n")[0]})`,
    );
  });
  gpu ??= create([]);
  return requestDevice(gpu).catch((error: Error) => {
    throw new RuntimeError(
      `${error.message}; install your GPU's driver or, without a GPU, point VK_ICD_FILENAMES at lavapipe or SwiftShader`,
    );
  });
}

export async function openWebGpu(): Promise<Runtime> {
  const device = await openDevice();
  const features = featuresOf(device);
  return {
    target: "wgsl",
    features,
    async launch(code, entry, { global, local, args }) {
      const reflection: Reflection = { version: 1, target: "wgsl", features, kernels: [entry] };
      const values = args.map((arg) => (arg.kind === "local" ? arg.size : arg.bytes));
      try {
        await kernel({ code: code as string, reflection })(device, { global, local }, ...values);
      } catch (error) {
        throw error instanceof LaunchError ? new RuntimeError(error.message.trim(), { cause: error }) : error;
      }
    },
    close: () => device.destroy(),
  };
}
