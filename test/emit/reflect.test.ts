import { expect, test } from "vitest";
import { reflect } from "../../src/emit/reflect.ts";
import { describeTarget } from "../../src/target/target.ts";
import { lowered } from "../support/memory.ts";

const SOURCE = `target datalayout = "e-i64:64"
define spir_kernel void @"gr\\C3\\BCn"(i8 %byte, ptr addrspace(1) %in, ptr addrspace(1) %unused, i64 %wide,
    ptr addrspace(3) %tile, <3 x float> %v, ptr addrspace(1) %out, ptr byval({ i16, i8 }) %pair) !reqd_work_group_size !0 {
  %x = load i32, ptr addrspace(1) %in
  store i32 %x, ptr addrspace(1) %out
  ret void
}
!0 = !{i32 8, i32 4, i32 1}`;

const kernelFor = (target) => reflect(lowered(SOURCE, target), describeTarget(target)).kernels[0];

test.each(["wgsl", "vulkan"])("%s lists every parameter, with bindings in order and scalars packed", (target) => {
  expect(kernelFor(target)).toEqual({
    name: "grün",
    entryPoint: "grün",
    workgroupSize: [8, 4, 1],
    uniforms: { binding: 3, size: 48 },
    parameters: [
      { kind: "scalar", name: "byte", type: "i8", offset: 0, size: 1 },
      { kind: "buffer", name: "in", binding: 0, access: "read" },
      { kind: "buffer", name: "unused", binding: 1, access: "read" },
      { kind: "scalar", name: "wide", type: "i64", offset: 8, size: 8 },
      { kind: "local", name: "tile", constantId: 3 },
      { kind: "scalar", name: "v", type: "bytes", offset: 16, size: 16 },
      { kind: "buffer", name: "out", binding: 2, access: "read_write" },
      { kind: "scalar", name: "pair", type: "bytes", offset: 32, size: 4 },
    ],
  });
});

test("opencl counts parameters", () => {
  const { parameters, uniforms } = kernelFor("opencl");
  expect(parameters.map((each) => each.binding ?? each.offset ?? each.constantId)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(uniforms).toBeUndefined();
});
