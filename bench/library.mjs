// Times a warm `compile()` of each kernel, beside one llc process on it.
import { spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { compile } from "narrowc";
import { inTurn, llvmTool, median, milliseconds, repeated, short } from "./support.mjs";
import { kernelsIn, summary, timeWarm } from "./warm.mjs";

export const title = "a warm compile(), beside one process of llc -O0";
export const CASES = { wgsl: "wgsl", vulkan: "vulkan", opencl: "opencl" };

/** Undefined for a kernel that llc cannot compile. */
async function llcTime(llc, { file }) {
  const run = () => spawnSync(llc, ["-O0", "-mtriple=spirv64", "-filetype=obj", file, "-o", devNull]).status;
  return run() === 0 ? median(await repeated(3, () => milliseconds(run))) : undefined;
}

export async function run(cases, options) {
  const kernels = kernelsIn(options.kernels);
  const llc = llvmTool("llc");
  const theirs = await inTurn(kernels, (kernel) => llcTime(llc, kernel));
  return cases.map(([name, target]) => {
    const ours = timeWarm(compile, kernels, target);
    const ratios = ours.flatMap((times, i) => (theirs[i] ? [theirs[i] / median(times)] : []));
    const beside = { "llc ms": short(median(theirs.filter(Boolean))), "times as fast": short(median(ratios)) };
    return [name, { ...summary(ours), ...beside }];
  });
}
