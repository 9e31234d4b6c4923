import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildModule, CompileError, compile, interpret, print, types, UsageError } from "../../src/index.ts";
import { compileFile } from "../../src/runtime/node.ts";
import { kernel } from "../../src/runtime/webgpu/launch.ts";
import { scratch, testWith } from "../support/tools.ts";
import { sharedDevice } from "../support/webgpu.ts";

const hash = readFileSync("examples/hash.ll");

function thrown(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

test("text and bytes give the same code", () => {
  const inputs = [String(hash), hash, Uint8Array.from(hash).buffer, `\ufeff${hash}`.replaceAll("\n", "\r\n")];
  const [first, ...others] = inputs.map((input) => compile(input, { target: "wgsl" }).code);
  expect(first).toContain("fn hash(");
  expect(others).toEqual([first, first, first]);
  expect(compile(`; A comment.\n${hash}`.replaceAll("\n", "\r"), { target: "wgsl" }).code).toBe(first);
});

test("diagnostics name each emulated type once, and each feature that the target cannot have", () => {
  const { diagnostics } = compile(hash, { target: "wgsl", features: ["int64"], file: "hash.ll" });
  expect(diagnostics).toMatchObject([
    { severity: "warning", file: "hash.ll", line: 0, message: "wgsl cannot express int64, so it is emulated" },
    { severity: "note", file: "hash.ll", message: "i64 is emulated" },
  ]);
  expect(diagnostics[1].lineText).toContain("i64");
});

test("a 64-bit index is not reported as emulated", () => {
  const ir = buildModule((b) =>
    b.kernel("clear", { out: types.memRefType([types.DYNAMIC], types.i32) }, ({ out }) =>
      b.store(b.int(types.i32, 0), out, b.globalId()),
    ),
  );
  expect(compile(ir, { target: "wgsl" }).diagnostics).toEqual([]);
});

test("a fault in the input is a CompileError with its place", () => {
  const error = thrown(() => compile("func.func @f() {\n  return %x : i32\n}", { target: "wgsl", file: "f.mlir" }));
  expect(error).toBeInstanceOf(CompileError);
  expect(error.diagnostics[0]).toMatchObject({ severity: "error", file: "f.mlir", line: 2, column: 10 });
});

test.each([
  [hash, { target: "metal" }, "'metal' is not one of wgsl, vulkan, opencl"],
  [hash, { target: "wgsl", features: ["f16"] }, "'f16' is not one of int8"],
  [undefined, { target: "wgsl" }, "expected the input as a string or as bytes"],
  ["kernel void f() {}", { target: "wgsl", file: "f.cl" }, "'f.cl' needs clang"],
])("a wrong call is a UsageError (%#)", (input, options, message) => {
  const error = thrown(() => compile(input, options));
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(message);
});

const cubes = () =>
  buildModule((b) => {
    b.kernel("cubes", { data: types.memRefType([types.DYNAMIC], types.i64), plus: types.i64 }, ({ data, plus }) => {
      const cube = b.func("cube", { x: types.i64 }, ({ x }) => b.mul(b.mul(x, x), x));
      const i = b.globalId();
      b.store(b.add(b.call(cube, b.load(data, i))[0], plus), data, i);
    });
  });

test("a built module prints and runs", () => {
  expect(print(cubes())).toContain("func.func @cube(%arg0: i64) -> i64");
  const data = BigUint64Array.of(2n, 1n << 20n);
  interpret(cubes()).launch({ global: 2, args: [data, 1n] });
  expect([...data]).toEqual([9n, (1n << 60n) + 1n]);
  expect(() => interpret(cubes()).launch({ global: 1.5, args: [data, 1n] })).toThrow("the global size must be");
});

testWith("webgpu")("a built module runs on WebGPU, and keeps its names", async () => {
  const launch = kernel(compile(cubes(), { target: "wgsl" }));
  expect(launch.reflection.parameters.map(({ name }) => name)).toEqual(["data", "plus"]);
  const data = BigUint64Array.of(2n, 1n << 20n);
  await launch(await sharedDevice(), 2, data, 1n);
  expect([...data]).toEqual([9n, (1n << 60n) + 1n]);
});

test("a module that is built wrongly is refused", () => {
  const mixed = (b) => b.func("f", { x: types.i32, y: types.i64 }, ({ x, y }) => b.add(x, y));
  expect(() => buildModule(mixed)).toThrow("'arith.addi' op");
});

testWith("clang")("compileFile tells of headers, even when the file fails", () => {
  const folder = scratch();
  const [source, header] = [join(folder, "a b.cl"), join(folder, "größe #1.h")];
  writeFileSync(source, '#include "größe #1.h"\n');
  writeFileSync(header, "nonsense\n");
  const headers = [];
  expect(() => compileFile(source, { target: "wgsl", onInclude: (path) => headers.push(path) })).toThrow(CompileError);
  expect(headers).toContain(header);
});
