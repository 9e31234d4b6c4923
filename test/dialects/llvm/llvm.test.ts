// The llvm dialect's text, its verifier, and the helpers that passes share.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "../../../src/api/parse.ts";
import * as llvm from "../../../src/dialects/llvm/index.ts";
import { dataLayoutOf } from "../../../src/ir/data-layout.ts";
import { symbolsOf } from "../../../src/ir/functions.ts";
import { print } from "../../../src/text/printer.ts";
import { attempt, run, testWith } from "../../support/tools.ts";

const read = (text) => parse(text, { language: "mlir", allowUnregistered: true });
const sections = readFileSync("test/dialects/llvm/syntax.mlir", "utf8").split("// -----\n");

testWith("mlir-opt").each(sections.map((section, i) => [i, section]))(
  "section %i prints as mlir-opt prints it",
  (_, section) => {
    const mlirOpt = (...flags) => run(["mlir-opt", "--allow-unregistered-dialect", ...flags], section).trim();
    const [custom, generic, ir] = [mlirOpt(), mlirOpt("--mlir-print-op-generic"), read(section)];
    expect(print(ir).trim()).toBe(custom);
    expect(print(ir, ir.module, { generic: true }).trim()).toBe(generic);
    expect(print(read(generic)).trim()).toBe(custom);
  },
);

testWith("mlir-opt").each([
  ["%0 = llvm.zext %i : i32 to i8", "cast incompatible"],
  ["%0 = llvm.fadd %i, %i : i32", "must be floating point"],
  ["%0 = llvm.bitcast %p : !llvm.ptr to i64", "can only cast pointers from and to pointers"],
  ["%0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>", "to be constant"],
  ["%0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8)>", "out of bounds"],
  ["%0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32", "unsupported ordering 'release'"],
  ["%0 = llvm.atomicrmw fadd %p, %i monotonic : !llvm.ptr, i32", "floating point type"],
  ["%0 = llvm.mlir.constant(1 : i32) : f32", "expected integer type"],
  ["%0 = llvm.mlir.addressof @missing : !llvm.ptr", "must reference a global"],
  ["llvm.call @f(%i) : (i32) -> ()", "has 1 operand, but should have 2"],
])("%s is refused", (line, message) => {
  const text = `llvm.func @f(%i: i32, %p: !llvm.ptr) {\n${line}\nllvm.return\n}`;
  expect(attempt(["mlir-opt"], text).status).toBe(1);
  expect(() => read(text)).toThrow(new RegExp(`:2:\\d+: error: .*${message}`));
});

test("a getelementptr with no index reads back", () => {
  const text = print(parse("define ptr @f(ptr %p) {\n%q = getelementptr i64, ptr %p\nret ptr %q }"));
  expect(print(read(text))).toBe(text);
});

test("a getelementptr is an offset and scaled values", () => {
  const ir = parse(`
    define ptr @f(ptr %p, i64 %i) {
      %q = getelementptr { i8, [4 x i24], i64 }, ptr %p, i64 -1, i32 1, i64 %i
      ret ptr %q
    }`);
  const body = ir.body(symbolsOf(ir, ir.module).get("f"));
  const { offset, terms } = llvm.gepDisplacement(ir, ir.firstOp(body), dataLayoutOf(ir));
  expect({ offset, terms }).toEqual({ offset: -32 + 4, terms: [{ value: ir.args(body)[1], stride: 4 }] });
});

test.each([
  ["e", [0x34, 0x12, 0b1101, 0]],
  ["E", [0x12, 0x34, 0b1011, 0]],
])("an initializer is bytes and relocations, with the layout '%s'", (order, first) => {
  const ir = parse(`
    target datalayout = "${order}-p:32:32"
    @g = global { i16, <4 x i1>, ptr, [2 x i8] } {
      i16 4660, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, ptr getelementptr (i16, ptr @g, i32 3), [2 x i8] [i8 undef, i8 9] }`);
  const contents = llvm.initialContents(ir, symbolsOf(ir, ir.module).get("g"));
  const { bytes, relocations } = llvm.contentsBytes(contents, dataLayoutOf(ir));
  expect([...bytes]).toEqual([...first, 0, 0, 0, 0, 0, 9, 0, 0]);
  expect(relocations).toMatchObject([{ at: 4, symbol: "g", offset: 6 }]);
});

const address = (offset) => `i64 ptrtoint (ptr getelementptr (i8, ptr @g, i64 ${offset}) to i64)`;

test.each([
  ["[0 x i32] zeroinitializer", { kind: "members", members: [] }],
  [`i64 add (i64 -4, ${address(16)})`, { kind: "address", symbol: "g", offset: 12 }],
  [`i64 sub (${address(16)}, ${address(6)})`, { kind: "scalar", bits: 10n }],
  [`ptr inttoptr (i64 sub (${address(16)}, i64 1) to ptr)`, { kind: "address", offset: 15 }],
])("the initializer %s", (initializer, contents) => {
  const ir = parse(`@g = global ${initializer}`);
  expect(llvm.initialContents(ir, symbolsOf(ir, ir.module).get("g"))).toMatchObject(contents);
});
