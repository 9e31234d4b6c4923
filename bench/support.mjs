// What the groups of benchmarks share.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** To three significant digits. */
export const short = (number) => Number(number.toPrecision(3));

/** From the project's root. */
export const pathOf = (file) => fileURLToPath(new URL(`../${file}`, import.meta.url));

export function llvmTool(name) {
  return join(execFileSync("llvm-config-22", ["--bindir"], { encoding: "utf8" }).trim(), name);
}

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** What `each` gives for the items, one after the other. */
export async function inTurn(items, each) {
  const results = [];
  for (const item of items) results.push(await each(item));
  return results;
}

export const repeated = (count, work) => inTurn(Array(count), work);

export async function withWebGpu(use) {
  const { openDevice } = await import("narrowc/node");
  const device = await openDevice();
  try {
    return await use(device);
  } finally {
    device.destroy();
  }
}
