import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile } from "../../../src/api/compile.ts";
import { disassemble } from "../../../src/emit/spirv/disassemble.ts";
import { FEATURES } from "../../../src/target/target.ts";
import { assemblyOf, SPIRV_TARGETS } from "../../support/spirv.ts";
import { run, scratch, testWith } from "../../support/tools.ts";

function reassembled(assembly) {
  const file = join(scratch(), "module.spv");
  run(["spirv-as", "-", "-o", file], assembly);
  return disassemble(new Uint32Array(new Uint8Array(readFileSync(file)).buffer));
}

describe.each(SPIRV_TARGETS)("%s", (target) => {
  const [, ...sections] = readFileSync(new URL(`${target}.ll`, import.meta.url), "utf8").split(/^; ----- /m);
  for (const section of sections) {
    testWith("spirv-val", "spirv-as")(section.split("\n")[0], () => {
      const features = /^; NATIVE$/m.test(section) ? FEATURES : undefined;
      const assembly = assemblyOf(`; ${section}`, target, { features });
      for (const [, pattern] of section.matchAll(/^; HAS (.*)/gm)) expect(assembly).toMatch(new RegExp(pattern));
      for (const [, pattern] of section.matchAll(/^; LACKS (.*)/gm)) expect(assembly).not.toMatch(new RegExp(pattern));
      expect(reassembled(assembly)).toBe(assembly);
    });
  }

  testWith("spirv-val")("files as users save them give the same module", () => {
    const clean =
      'define spir_kernel void @"é"(ptr addrspace(1) %p) {\n  store i32 1, ptr addrspace(1) %p\n  ret void\n}\n';
    const saved = `\ufeff${clean.trimEnd().replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`;
    expect(assemblyOf(saved, target, { language: "llvm" })).toBe(assemblyOf(clean, target));
  });
});

const times = (count, line) => Array.from({ length: count }, (_, i) => line(i));

testWith("spirv-val")("a switch with more cases than one instruction holds becomes several", () => {
  const source = `define i32 @f(i32 %x) {
    entry: switch i32 %x, label %end [ ${times(17_000, (i) => `i32 ${3 * i}, label %${i % 2 ? "odd" : "even"}`).join("\n")} ]
    odd: call void @g(i32 1)  br label %end
    even: call void @g(i32 2)  br label %end
    end: %r = phi i32 [ 0, %entry ], [ 1, %odd ], [ %x, %even ]  ret i32 %r
  }
  declare void @g(i32)`;
  expect(assemblyOf(source, "opencl").match(/OpSwitch/g)).toHaveLength(2);
});

testWith("spirv-val")("a Vulkan function is exported for a linker", () => {
  const { code } = compile("define i64 @square(i64 %x) { %r = mul i64 %x, %x  ret i64 %r }", {
    target: "vulkan",
    exports: ["square"],
  });
  run(["spirv-val", "-"], new Uint8Array(code.buffer));
  expect(disassemble(code)).toContain('LinkageAttributes "square" Export');
});

test.each([
  ["@a = addrspace(1) global ptr addrspace(1) @a", "this initializer leads back to its own address"],
  [
    "define void @f(ptr addrspace(2) %p) { store i32 0, ptr addrspace(2) %p  ret void }",
    "this writes to constant memory",
  ],
  ["define spir_kernel i32 @f() { ret i32 0 }", "a kernel cannot return a value"],
  ["define ptr @f(i32 %n) { %a = alloca i32, i32 %n  ret ptr %a }", "OpenCL has no arrays of variable length"],
  [
    "define ptr addrspace(5) @f() { %a = alloca i32, addrspace(5)  ret ptr addrspace(5) %a }",
    "cannot be in address space 5",
  ],
  ["define void @f(ptr addrspace(9) %p) { ret void }", "OpenCL has no address space 9"],
  ["define void @f(<300 x i32> %a) { ret void }", "this function takes 300 values, but SPIR-V allows 255"],
  ['define void @f(target("spirv.Queue") %q) { ret void }', "SPIR-V has no type for"],
  ['target datalayout = "E"', "OpenCL code cannot be big-endian"],
])("OpenCL refuses %s", (source, message) => {
  expect(() => compile(source, { target: "opencl" })).toThrow(new RegExp(`^<input>:1:\\d+: error: .*${message}`));
});
