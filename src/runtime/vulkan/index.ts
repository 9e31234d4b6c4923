// Runs kernels on a Vulkan device.
import { checkLaunch, Releases } from "../native.ts";
import type { Runtime } from "../runtime.ts";
import { Vulkan } from "./api.ts";
import { openDevice } from "./device.ts";
import { Dispatch } from "./dispatch.ts";

export async function openVulkan(): Promise<Runtime> {
  const vk = await Vulkan.load();
  const lasting = new Releases();
  const device = openDevice(vk, lasting);
  return {
    target: "vulkan",
    features: device.features,
    inexact: device.inexact,
    async launch(code, kernel, launch) {
      checkLaunch(kernel, launch);
      Releases.around((releases) => new Dispatch(vk, device, releases, kernel, launch).run(code as Uint32Array));
    },
    close: () => lasting.run(),
  };
}
