// Lowers composites and memory with nothing optimised first, and runs kernels before and after.
import { expect } from "vitest";
import { compile } from "../../src/api/compile.ts";
import { print } from "../../src/text/printer.ts";
import { launch } from "./interpret.ts";
import { transformed } from "./opt.ts";

const PASSES = ["lower-builtins", "lift-llvm", "describe-parameters", "split-composites", "legalize-memory"];

export const lowered = (source, target = "wgsl") =>
  transformed(source, PASSES.map((pass) => `${pass}{target=${target}}`).join(","));

export const loweredText = (source, target = "wgsl") => print(lowered(source, target));

export const wgslOf = (source, options = {}) => compile(source, { target: "wgsl", ...options }).code;

/** A kernel whose first parameter is `%out`, after declarations in `head`. `%i` is its global id. */
export const kernel = (parameters, body, head = "") => `${head}
declare i64 @_Z13get_global_idj(i32)
define spir_kernel void @k(${["ptr addrspace(1) %out", parameters].filter(Boolean).join(", ")}) {
entry:
  %i = call i64 @_Z13get_global_idj(i32 0)
  ${body}
  ret void
}`;

/** Expects `%out`, which starts as `args[0]`, to end as `wanted`: as written, and lowered for both kinds of addressing. */
export function expectOut(source, args, wanted, options = {}) {
  const stages = { source, wgsl: lowered(source), opencl: lowered(source, "opencl") };
  for (const [stage, ir] of Object.entries(stages)) {
    const copies = args.map((arg) => (ArrayBuffer.isView(arg) ? arg.slice() : arg));
    launch(ir, copies, options);
    expect([...copies[0]], stage).toEqual(wanted);
  }
}
