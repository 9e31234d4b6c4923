// A trap or a failed assertion ends its invocation, and only that one.
import { expect } from "vitest";
import { llvmOf, RUNNERS } from "../../support/kernels.ts";
import { testWith } from "../../support/tools.ts";

testWith("clang", "webgpu")("a trap keeps the rest of its invocation from running, past barriers too", async () => {
  const source = `int checked(int x) {
      if (x % 3 == 1) __builtin_trap();
      return x + 10;
    }
    kernel void k(global int *out) {
      int value = checked(get_global_id(0));
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = value;
    }`;
  const out = new Int32Array(4).fill(-1);
  await RUNNERS.webgpu(llvmOf(source), [out], { global: 4, local: 4 });
  expect([...out]).toEqual([10, -1, 12, 13]);
});

testWith("webgpu")("so does a failed assertion in a loop", async () => {
  const source = `func.func @k(%out: memref<4xi32>) attributes {gpu.kernel} {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %four = arith.constant 4 : index
    scf.for %i = %zero to %four step %one {
      %x = memref.load %out[%i] : memref<4xi32>
      %holds = arith.trunci %x : i32 to i1
      cf.assert %holds, "must be odd"
      %twice = arith.addi %x, %x : i32
      memref.store %twice, %out[%i] : memref<4xi32>
    }
    return
  }`;
  const out = Int32Array.of(1, 3, 4, 5);
  await RUNNERS.webgpu(source, [out], {});
  expect([...out]).toEqual([2, 6, 4, 5]);
});
