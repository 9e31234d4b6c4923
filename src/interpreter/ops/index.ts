// Says how each op is run. An op that declares a meaning, or is a call, a return or a constant, needs no entry.
import { laneSources } from "../../dialects/amdgpu/index.ts";
import { OpDef, Trait } from "../../ir/op-def.ts";
import type { Executor } from "../code.ts";
import { byLaneSources } from "./amdgpu.ts";
import { constant, constantOps } from "./constants.ts";
import { call, controlOps, returnFromFunction } from "./control.ts";
import { byMeaning } from "./elementwise.ts";
import { gpuOps } from "./gpu.ts";
import { llvmMemoryOps } from "./llvm-memory.ts";
import { llvmValueOps } from "./llvm-values.ts";
import { memrefOps } from "./memref.ts";
import { ncOps } from "./nc.ts";
import { structuredOps } from "./structured.ts";
import { vectorOps } from "./vector.ts";

const executors = new Map(
  [constantOps, controlOps, structuredOps, vectorOps, memrefOps, gpuOps, ncOps, llvmValueOps, llvmMemoryOps]
    .flat()
    .flatMap(([defs, executor]) => (defs instanceof OpDef ? [defs] : defs).map((def) => [def, executor] as const)),
);

export function executorOf(def: OpDef): Executor | undefined {
  if (executors.has(def)) return executors.get(def);
  if (def.meanings) return byMeaning;
  if (laneSources.of(def)) return byLaneSources;
  if (def.has(Trait.Call)) return call;
  if (def.has(Trait.Return)) return returnFromFunction;
  return def.has(Trait.Constant) ? constant : undefined;
}
