// What the reader gives the compiler.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "../../src/api/parse.ts";
import { dataLayoutOf } from "../../src/ir/data-layout.ts";
import { functionsIn } from "../../src/ir/functions.ts";
import { fromByteString } from "../../src/ir/interned.ts";
import { i64 } from "../../src/ir/types.ts";
import { print } from "../../src/text/printer.ts";
import { callable } from "../support/interpret.ts";

const read = (text) => parse(text, { file: "in.ll" });
const imported = (text) => print(read(text));
const pcg = readFileSync("test/import/samples/basic-pcg32.O1.ll", "utf8");

test("typed pointers, their casts and old lifetime markers read as LLVM 22's", () => {
  const old = `
    %node = type { i32, [2 x %list]*, void (%node)* }
    %list = type { %node }
    define i32 @f(%list addrspace(1)* %p) {
      %slot = alloca i32
      %bytes = bitcast i32* %slot to i8*
      call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
      %q = getelementptr %list, %list addrspace(1)* %p, i64 0, i32 0, i32 0
      %x = load i32, i32 addrspace(1)* %q
      ret i32 %x
    }`;
  const modern = `
    %node = type { i32, ptr, ptr }
    %list = type { %node }
    define i32 @f(ptr addrspace(1) %p) {
      %slot = alloca i32, align 4
      call void @llvm.lifetime.start.p0(ptr %slot)
      %q = getelementptr %list, ptr addrspace(1) %p, i64 0, i32 0, i32 0
      %x = load i32, ptr addrspace(1) %q, align 4
      ret i32 %x
    }`;
  expect(imported(old)).toBe(imported(modern));
});

test("line ends, tabs and a byte-order mark change nothing", () => {
  expect(imported(`\ufeff${pcg.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`)).toBe(imported(pcg));
});

test.each([
  ["", 64],
  ['target triple = "spirv64-unknown-unknown"', 64],
  ['target triple = "spir"', 32],
  ['target triple = "spirv32-unknown-unknown"', 32],
])("with no layout, '%s' has %i-bit pointers", (triple, width) => {
  const layout = dataLayoutOf(read(triple));
  expect([layout.pointerWidth(1), layout.alignment(i64)]).toEqual([width, 8]);
});

test("debug info gives parameters their names and types, and ops their lines", () => {
  const ir = read(pcg);
  expect(print(ir)).toMatch(/nc.name = "seeds", nc.type = "u64".*nc.name = "count", nc.type = "u32"/);
  const [call] = ir.ops(ir.body(functionsIn(ir, ir.module)[0])).filter((op) => ir.def(op).name === "llvm.call");
  expect(ir.positionOf(ir.loc(call))).toMatchObject({ file: "basic-pcg32.cl", line: 26, column: 14 });
});

test("OpenCL's metadata gives names, types and the workgroup size", () => {
  const text = imported(`
    define spir_kernel void @k(ptr addrspace(1) %0) !kernel_arg_name !0 !kernel_arg_base_type !1 !reqd_work_group_size !2 {
      ret void
    }
    !0 = !{!"pixels"}
    !1 = !{!"uchar4*"}
    !2 = !{i32 8, i32 4, i32 1}`);
  expect(text).toContain('{nc.name = "pixels", nc.type = "u8"}');
  expect(text).toContain("reqd_work_group_size = array<i32: 8, 4, 1>");
});

test("quoted names are unescaped", () => {
  const ir = read('define i32 @"größe"(i32 %"gr\\C3\\B6\\C3\\9Fe") { ret i32 %"gr\\C3\\B6\\C3\\9Fe" }');
  const [parameter] = ir.args(ir.body(ir.firstOp(ir.body(ir.module))));
  expect(fromByteString(ir.names.get(parameter))).toBe("größe");
});

test("lines that differ only in names keep their own operands, also those defined later", () => {
  const f = callable(
    read(`
      %a = type { i32 }
      define i32 @f(i32 %a, i32 %b) {
        br label %first
      second:
        %x = sub i32 %b, %late
        %y = sub i32 %x, %b
        %z = sub i32 %y, %a
        %w = sub i32 %z, 1
        %v = sub i32 %w, 10
        ret i32 %v
      first:
        %late = sub i32 %a, %b
        br label %second
      }`),
    "f",
  );
  expect(f(-1000, 300)).toEqual([1300n + 1000n - 11n]);
});

test("phis are parallel copies, and unreachable code is dropped", () => {
  const f = callable(
    read(`
      define i32 @f(i32) {
        br label %2
      2:
        %3 = phi i32 [1, %1], [%4, %2], [%self, %dead]
        %4 = phi i32 [2, %1], [%3, %2], [0, %dead]
        %n = phi i32 [%0, %1], [%m, %2], [0, %dead]
        %m = add i32 %n, -1
        %more = icmp ne i32 %m, 0
        br i1 %more, label %2, label %done
      dead:
        %self = add i32 %self, 1
        br label %2
      done:
        ret i32 %3
      }`),
    "f",
  );
  expect([f(1), f(2), f(3)]).toEqual([[1n], [2n], [1n]]);
});

test("an alias of a function is a copy, and an invoke is a call", () => {
  const ir = read(`
    @twin = alias i32 (i32), ptr @f
    define i32 @double(i32 %x) {
      %y = shl i32 %x, 1
      ret i32 %y
    }
    define i32 @f(i32 %x) personality ptr null {
      %y = invoke i32 @double(i32 %x) to label %fine unwind label %thrown
    fine:
      ret i32 %y
    thrown:
      %e = landingpad { ptr, i32 } cleanup
      resume { ptr, i32 } %e
    }`);
  expect(callable(ir, "twin")(21)).toEqual([42n]);
  expect(print(ir)).not.toMatch(/invoke|landingpad|alias/);
});

test.each([
  ["float 0x7FF4000000000000", "0x7FA00000 : f32"],
  ["float 0x36A0000000000000", "1.401300e-45 : f32"],
  ["half 0xH3C00", "1.000000e+00 : f16"],
  ["bfloat 0xR4000", "2.000000e+00 : bf16"],
  ["fp128 0xL00000000000000004000000000000000", "2.000000e+00 : f128"],
  ["i128 -170141183460469231731687303715884105728", "-170141183460469231731687303715884105728 : i128"],
  ["i16 u0xFFFF", "-1 : i16"],
  ["<2 x i8> splat (i8 7)", "dense<7> : vector<2xi8>"],
  ["[2 x i8] [i8 65, i8 -1]", '"A\\FF"'],
])("the constant %s", (constant, attr) => {
  expect(imported(`@g = global ${constant}`)).toContain(`@g(${attr})`);
});

test("constrained arithmetic is the plain kind, where it rounds to nearest", () => {
  const text = (rounding) => `
    define i1 @f(float %a) {
      %b = call float @llvm.experimental.constrained.fadd.f32(float %a, float 1.0, metadata !"${rounding}", metadata !"fpexcept.strict")
      %c = call i1 @llvm.experimental.constrained.fcmps.f32(float %b, float 3.0, metadata !"olt", metadata !"fpexcept.strict")
      ret i1 %c
    }`;
  const f = callable(read(text("round.dynamic")), "f");
  expect([f(1.5), f(2)]).toEqual([[1n], [0n]]);
  expect(() => read(text("round.upward"))).toThrow("is not supported with 'round.upward'");
});

const inFunction = (body) => `define i32 @f(i32 %a, ptr %p) {\n${body}\n}`;
const doubling = Array.from({ length: 40 }, (_, i) => `%t${i + 1} = type { %t${i}, %t${i} }`).join("\n");

test.each([
  ["int main() {}", "1:1: error: expected a top-level entity of LLVM IR"],
  ["define void @f() {\n  ret void\n", "1:18: error: expected '}' to close this bracket"],
  [inFunction("  ret i32 %b"), "2:11: error: use of undefined value '%b'"],
  [
    inFunction("  %b = zext i8 %a to i32\n  ret i32 %b"),
    "2:16: error: '%a' has type 'i32', but is used here with type 'i8'",
  ],
  [inFunction("  %a = add i32 1, 2\n  ret i32 %a"), "2:3: error: multiple definition of local value '%a'"],
  [inFunction("  %b = ad i32 1, 2"), "2:8: error: expected an instruction, but found 'ad'"],
  [inFunction("  %b = add i32 1, 2"), "3:1: error: expected an instruction that ends the block"],
  [inFunction("  br label %nowhere"), "2:12: error: use of undefined label '%nowhere'"],
  [inFunction("  %b = call i32 @g()\n  ret i32 %b"), "2:17: error: use of undefined value '@g'"],
  [inFunction("  %b = load i32, ptr %p, align 3\n  ret i32 %b"), "2:32: error: alignment is not a power of two"],
  [
    inFunction("  br label %x\nx:\n  %b = phi i32 [1, %x]\n  br label %x"),
    "4:3: error: each phi of this block needs a value for its predecessor '%0'",
  ],
  [
    inFunction("  %b = add i32 %c, 1\n  %c = add i32 %a, 1\n  ret i32 %b"),
    "2:3: error: operand #0 does not dominate this use",
  ],
  [inFunction("  indirectbr ptr %p, []"), "2:3: error: 'indirectbr' is not supported"],
  ["%t = type { i8, %t }", "1:17: error: the type '%t' holds itself"],
  [`%t0 = type { i8 }\n${doubling}`, "bytes long with its names written out"],
  ["@g = global [2 x i32] [i32 1]", "1:23: error: expected 2 members"],
  ['target datalayout = "e-i64:x"', "1:21: error: malformed data layout: 'i64:x'"],
  [
    'target datalayout = "v128:64"\n%t = type { i8, <4 x float> }',
    "2:17: error: this module's data layout aligns vectors",
  ],
  [`@g = global ${"[1 x ".repeat(600)}i8${"]".repeat(600)} undef`, "error: nesting is deeper than the limit"],
])("error %#: %s", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("a line that repeats another keeps its own names, number and blocks", () => {
  const text = (end) => `
    %t = type { i32, i32 }
    define i64 @f(i64 %a, i1 %c, %t %s) {${end}
      %t = add i64 %a, 1${end}
      %"x y" = add i64 %t, 1${end}
      %b = add i64 %"x y", 1${end}
      %d = add i64 %b, 4294967297${end}
      %e = add i64 %d, 18446744073709551615${end}
      %f = add i64 %e, -3${end}
      %g = add i64 %f, 7, !note !0${end}
      %h = add i64 %g, 8, !note !0${end}
      %i = extractvalue %t %s, 0${end}
      %j = extractvalue %t %s, 1${end}
      br i1 %c, label %one, label %two${end}
    one:
      br i1 %c, label %"2", label %two ; not %one }
    "2":
      br i1 %c, label %"2", label %two ; not %two {
    two:
      %k = phi i64 [ 0, %0 ], [ %h, %one ], [ %g, %"2" ]${end}
      %l = phi i64 [ 0, %0 ], [ %g, %one ], [ %h, %"2" ]${end}
      ret i64 %l${end}
    }
    !0 = !{}`;
  let line = 0;
  const unlike = text(" ; #").replaceAll("#", () => line++);
  expect(imported(text(""))).toBe(imported(unlike));
});
