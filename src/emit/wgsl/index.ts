// Writes lowered IR as WGSL.
import * as func from "../../dialects/func/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { functionsIn, isKernel, symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import type { Target } from "../../target/target.ts";
import { FunctionWriter } from "./function.ts";
import { declareUniforms, Memory } from "./memory.ts";
import { Module } from "./module.ts";
import { signatureFor } from "./signature.ts";

export interface Wgsl {
  readonly code: string;
  /** The WGSL name of each kernel, by its symbol name. */
  readonly entryPoints: ReadonlyMap<string, string>;
}

export function emitWgsl(ir: Ir, target: Target): Wgsl {
  const module = new Module(ir, target);
  const functions = functionsIn(ir, ir.module);
  nameFunctions(module, functions);
  const memories = new Map<string, Memory>();
  const owned = new Map<string | undefined, Memory[]>();
  module.symbols.forEach((op, name) => {
    if (ir.def(op) !== nc.memory) return;
    const memory = new Memory(module, op);
    memories.set(name, memory);
    intern(owned, memory.attrs.string("owner"), () => []).push(memory);
  });
  const globals = [...owned.values()].map((group) => declareGroup(module, group));
  const signatures = new Map(functions.map((op) => [op, signatureFor(module, op)]));
  const context = { module, memories, signatures };
  const bodies = functions.map((op) => new FunctionWriter(context, op, owned.get(symbolName(ir, op)) ?? []).write());
  const sections = [
    directives(module),
    [...module.overrides.values()].join("\n"),
    ...globals,
    ...[...signatures.values()].map((signature) => signature.declaration),
    ...module.helpers.values(),
    ...bodies,
  ];
  const kernels = functions.filter((op) => isKernel(ir, op));
  return {
    code: `${sections.filter(Boolean).join("\n\n")}\n`,
    entryPoints: new Map(kernels.map((op) => [symbolName(ir, op), module.symbolNames.get(op)!])),
  };
}

/** Users write the names of kernels and exported functions, so those get the first choice. */
function nameFunctions({ ir, names, symbolNames }: Module, functions: readonly Op[]): void {
  const isPublic = (op: Op): boolean => isKernel(ir, op) || ir.attrs(op).has(nc.EXPORT);
  for (const op of [...functions.filter(isPublic), ...functions.filter((each) => !isPublic(each))]) {
    if (ir.def(op) !== func.func) ir.fail(op, `'${ir.def(op).name}' cannot be written in WGSL`);
    if (isKernel(ir, op) && ir.args(ir.body(op)).length)
      ir.fail(op, "a kernel's parameters must become bindings; run legalize-memory first");
    symbolNames.set(op, names.claim(symbolName(ir, op)));
  }
}

/** The module-scope declarations for the memories of one kernel, or for those that belong to none. */
function declareGroup(module: Module, group: readonly Memory[]): string {
  const lines: string[] = [];
  const scalars: Memory[] = [];
  for (const memory of group) {
    if (memory.space === "uniform") scalars.push(memory);
    else if (!memory.isLocal) lines.push(memory.declare());
  }
  if (scalars.length) lines.push(declareUniforms(module, scalars));
  return lines.join("\n");
}

function directives({ features }: Module): string {
  const lines = features.has("float16") ? ["enable f16;"] : [];
  // OpenCL asks that a sub-group agrees, and WGSL by default that the whole workgroup does.
  if (features.has("subgroups")) lines.push("enable subgroups;", "diagnostic(off, subgroup_uniformity);");
  return lines.join("\n");
}
