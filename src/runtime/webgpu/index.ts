import { type Runtime, RuntimeError } from "../runtime.ts";

export async function openWebGpu(): Promise<Runtime> {
  throw new RuntimeError("PLACEHOLDER");
}
