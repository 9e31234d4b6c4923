// What clang makes of everyday C leaves the same bytes on a WebGPU driver as it does, uncompiled, in the interpreter.
import { expect } from "vitest";
import { compile } from "../../../src/api/compile.ts";
import { kernel } from "../../../src/runtime/webgpu/launch.ts";
import { launch } from "../../support/interpret.ts";
import { run, testWith } from "../../support/tools.ts";
import { sharedDevice } from "../../support/webgpu.ts";

const CLANG = "clang -x cl -cl-std=CL2.0 -target spir64 -S -emit-llvm -o - test/passes/memory/idioms.cl".split(" ");
const GRID = { global: 16, local: 16 };

const buffers = () =>
  [0x9e3779b1, 0x85ebca6b].map((factor) =>
    Uint32Array.from({ length: 256 }, (_, i) => Math.imul(i * i + 7, factor) ^ (i >> 1)),
  );

testWith("clang", "webgpu").for(["-O0", "-O2"])("C's ways with memory at %s", async (level) => {
  const source = run([...CLANG, level]);
  const entries = [...source.matchAll(/^define .*spir_kernel void @(\w+)/gm)].map(([, name]) => name);
  expect(entries).toHaveLength(11);
  for (const entry of entries) {
    const [got, wanted] = [buffers(), buffers()];
    launch(source, wanted, { ...GRID, entry });
    await kernel(compile(source, { target: "wgsl", entry }))(await sharedDevice(), GRID, ...got);
    expect(got, entry).toEqual(wanted);
  }
});
