import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { emitSpirv } from "../../../src/emit/spirv/index.ts";
import { describeTarget } from "../../../src/target/target.ts";
import { local } from "../../support/interpret.ts";
import { llvmOf } from "../../support/kernels.ts";
import { transformed } from "../../support/opt.ts";
import { runSpirv } from "../../support/spirv.ts";
import { narrowc, run, scratch, testWith } from "../../support/tools.ts";
import { testExecution } from "./execution.ts";

testExecution("vulkan");

testWith("vulkan", "clang")("invocations that leave a loop early keep what they loaded in it", () => {
  const file = join(scratch(), "sums.cl");
  writeFileSync(
    file,
    `kernel void k(global const uint *in, global uint *out) {
      uint id = get_global_id(0), hash = 1, i = 0;
      #pragma nounroll
      do hash = 10 * hash + in[i]; while (i++ < id);
      out[id] = hash;
    }`,
  );
  const command = narrowc(
    "run",
    file,
    "--on",
    "vulkan",
    "--global",
    "4",
    "--local",
    "4",
    "--arg",
    "u32[]:2,3,4,5",
    "--arg",
    "u32[4]",
  );
  for (const driver of [process.env.VK_ICD_FILENAMES, process.env.SWIFTSHADER].filter(Boolean))
    expect(run(command, undefined, { VK_ICD_FILENAMES: driver })).toBe("arg1 = u32[]:12,123,1234,12345\n");
});

testWith(
  "vulkan",
  "spirv-val",
  "clang",
)("the host gives the sizes of the workgroup and of its memory", async () => {
  const source = llvmOf(`kernel void k(global uint *out, local uint *tile) {
    uint id = get_local_id(0);
    tile[id] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[get_local_size(0) - 1 - id];
  }`);
  const out = new Uint32Array(6);
  await runSpirv("vulkan", source, [out, local(12)], { global: 6, local: 3 });
  expect([...out]).toEqual([2, 1, 0, 5, 4, 3]);
});

testWith("spirv-opt", "spirv-dis")("spirv-opt folds signed ops as signed", () => {
  const source = `nc.memory storage @out : i32 {owner = "k", parameter = 0 : i32, binding = 0 : i32, written}
    func.func @k() attributes {gpu.kernel} {
      %zero = arith.constant 0 : i32
      %x = arith.constant -14 : i32
      %least = arith.minsi %x, %zero : i32
      %float = arith.sitofp %least : i32 to f32
      %square = arith.mulf %float, %float fastmath<contract> : f32
      %r = arith.fptosi %square : f32 to i32
      nc.store %r, @out[%zero] : i32
      return
    }`;
  const [file, code] = [join(scratch(), "folded.spv"), emitSpirv(transformed(source), describeTarget("vulkan"))];
  run(["spirv-opt", "-O", "-", "-o", file], new Uint8Array(code.buffer));
  expect(run(["spirv-dis", file])).toMatch(/OpStore %\w+ %uint_196/);
});
