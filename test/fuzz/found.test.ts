// Faults that fuzzing has found, each cut down to what showed it.
import { expect, test } from "vitest";
import { compile, parse, print } from "../../src/index.ts";
import { launch } from "../support/interpret.ts";
import { llvmKernel } from "./large-inputs.ts";

test("a getelementptr with no index prints and reads back", () => {
  const printed = print(parse(llvmKernel("%same = getelementptr i64, ptr addrspace(1) %out")));
  expect(print(parse(printed))).toBe(printed);
});

test("a memory's initial elements must be as many as its length", () => {
  const text = "nc.memory constant @table : i32 {length = 3 : i32, initial = dense<[10, 20]> : tensor<2xi32>}";
  expect(() => parse(text)).toThrow(/:1:1: error: .*as many initial elements as its length/);
});

test("constants of millions of bits are laid out in linear time, and too many negative ones are refused", () => {
  const table = (count) =>
    llvmKernel(
      "%y = load i32, ptr addrspace(2) @table\nstore i32 %y, ptr addrspace(1) %out",
      `@table = addrspace(2) constant [${count} x i8388608] [${Array.from({ length: count }, (_, i) => `i8388608 ${-2 - i}`)}]`,
    );
  const out = Int32Array.of(0);
  launch(table(2), [out]);
  expect(out[0]).toBe(-2);
  expect(() => compile(table(64), { target: "wgsl" })).toThrow(/:1:\d+: error: negative constants of over 4096 bits/);
});

test("the invocations of a workgroup share an alloca in workgroup memory", () => {
  const type = "memref<2xi32, #gpu.address_space<workgroup>>";
  const swap = `func.func @swap(%data: memref<2xi32>) attributes {gpu.kernel} {
    %shared = memref.alloca() : ${type}
    %id = gpu.thread_id x
    %one = arith.constant 1 : index
    %other = arith.xori %id, %one : index
    %mine = memref.load %data[%id] : memref<2xi32>
    memref.store %mine, %shared[%id] : ${type}
    gpu.barrier
    %theirs = memref.load %shared[%other] : ${type}
    memref.store %theirs, %data[%id] : memref<2xi32>
    return
  }`;
  const data = Int32Array.of(5, 6);
  launch(swap, [data], { global: 2, local: 2 });
  expect([...data]).toEqual([6, 5]);
});

test.each([
  ["too few elements for a global", "llvm.mlir.global @g(dense<[1, 2]> : tensor<2xi32>) : !llvm.array<3 x i32>", ""],
  ["too many elements for a global", "llvm.mlir.global @g(dense<[1, 2]> : tensor<2xi32>) : !llvm.array<1 x i32>", ""],
  ["an alloca outside any function", "%slot = memref.alloca() : memref<4xf32>", "outside any function"],
  [
    "an index of negative width",
    "module attributes {dlti.dl_spec = #dlti.dl_spec<index = -1 : i32>} {}",
    "1 to 4096 bits",
  ],
])("%s is a located error", (_, text, message) => {
  expect(() => compile(text, { target: "opencl" })).toThrow(new RegExp(`^<input>:1:\\d+: error: .*${message}`));
});
