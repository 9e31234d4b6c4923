// Takes llvm-stress's random functions through the reader and the pipeline to spirv-val.
import { compile } from "../src/index.ts";
import { type Campaign, describe, type Fault } from "./campaign.ts";
import { flagsOf, SETTINGS } from "./programs.ts";
import { runLlvm, validateSpirv } from "./tools.ts";

const SPIRV = SETTINGS.filter(({ target }) => target !== "wgsl");

/** Its pointer parameters become buffers. */
function asKernel(module: string): string {
  return module
    .replace(/^define void (@\w+)\((.*)\) \{\n(\w+:\n)/m, (_, name, parameters: string, label) => {
      const casts = [...parameters.matchAll(/ptr %(\d+)/g)].map(
        ([, n]) => `  %${n} = addrspacecast ptr addrspace(1) %buffer${n} to ptr\n`,
      );
      const renamed = parameters.replace(/ptr %(\d+)/g, "ptr addrspace(1) %buffer$1");
      return `define spir_kernel void ${name}(${renamed}) {\n${label}${casts.join("")}`;
    })
    .replace(/%(\d+)\b/g, "%v$1");
}

function faultsAt(seed: number): Fault[] {
  const setting = SPIRV[seed % SPIRV.length];
  const module = runLlvm(["llvm-stress", `-seed=${seed}`, "-size=60"]);
  const text = setting.target === "opencl" ? module : asKernel(module);
  try {
    validateSpirv(
      compile(text, { ...setting, language: "llvm", verifyEach: true }).code as Uint32Array,
      setting.target,
    );
    return [];
  } catch (error) {
    return [{ seed, problem: `${flagsOf(setting)}: ${describe(error)}`, text, extension: "ll" }];
  }
}

export const stress = (): Campaign => ({ stride: 1, run: (seeds) => seeds.flatMap(faultsAt) });
