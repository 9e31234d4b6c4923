import { type Runtime, RuntimeError } from "../runtime.ts";

export async function openVulkan(): Promise<Runtime> {
  throw new RuntimeError("PLACEHOLDER");
}
