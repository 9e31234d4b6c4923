import { type Runtime, RuntimeError } from "../runtime.ts";

export async function openOpenCl(): Promise<Runtime> {
  throw new RuntimeError("PLACEHOLDER");
}
