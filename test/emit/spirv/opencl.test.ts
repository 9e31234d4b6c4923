import { expect } from "vitest";
import { llvmOf } from "../../support/kernels.ts";
import { runSpirv } from "../../support/spirv.ts";
import { testWith } from "../../support/tools.ts";
import { testExecution, times } from "./execution.ts";

testExecution("opencl");

const onOpenCl = testWith("opencl", "spirv-val");

onOpenCl("globals hold addresses and long tables", async () => {
  const length = 70_001;
  const source = `
    @address = internal addrspace(1) global ptr addrspace(1) getelementptr (i16, ptr addrspace(1) @table, i64 ${length - 2})
    @table = internal addrspace(1) global [${length} x i16] [${times(length, (i) => `i16 ${i % 251}`)}]
    define spir_kernel void @k(ptr addrspace(1) %out) {
      %p = load volatile ptr addrspace(1), ptr addrspace(1) @address
      %last = load i32, ptr addrspace(1) %p, align 2
      store i32 %last, ptr addrspace(1) %out
      ret void
    }`;
  const out = new Uint16Array(2);
  await runSpirv("opencl", source, [out]);
  expect([...out]).toEqual([(length - 2) % 251, (length - 1) % 251]);
});

onOpenCl("one function serves a global, a buffer and a variable in address space 0", async () => {
  const source = `@count = internal global i32 40
    define internal i32 @bump(ptr %p) { %old = load i32, ptr %p  %new = add i32 %old, 1  store i32 %new, ptr %p  ret i32 %new }
    define spir_kernel void @k(ptr %buffer) {
      %slot = alloca i32
      store i32 300, ptr %slot
      %a = call i32 @bump(ptr @count)
      %b = call i32 @bump(ptr %slot)
      %sum = add i32 %a, %b
      store i32 %sum, ptr %buffer
      %c = call i32 @bump(ptr %buffer)
      ret void
    }`;
  const out = new Uint32Array(1);
  await runSpirv("opencl", source, [out]);
  expect(out[0]).toBe(343);
});

// PoCL has one address space, so there no cast gives null.
testWith(
  "opencl",
  "spirv-val",
  "clang",
)("a generic pointer is cast back to its address space", async () => {
  const source = llvmOf(`__attribute__((noinline)) void copy(int *to, int *from) { *to_global(to) = *to_local(from); }
    kernel void k(global int *out) {
      local int shared;
      shared = 42;
      copy(out, &shared);
    }`);
  const out = new Uint32Array(1);
  await runSpirv("opencl", source, [out]);
  expect(out[0]).toBe(42);
});
