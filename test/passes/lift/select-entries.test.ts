import { expect, test } from "vitest";
import { compile } from "../../../src/api/compile.ts";
import { launch } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";

const PROGRAM = `
  define spir_kernel void @first(ptr addrspace(1) %out) {
    store i32 7, ptr addrspace(1) %out
    ret void
  }
  define spir_kernel void @second(ptr addrspace(1) %out) {
    call spir_kernel void @first(ptr addrspace(1) %out)
    ret void
  }
  define i32 @plain(i32 %x) {
    ret i32 %x
  }
  define internal void @unused() {
    ret void
  }`;

const kept = (options) =>
  Array.from(
    opt(PROGRAM, `select-entries{${options}},symbol-dce`).matchAll(/llvm\.func .*@(\w+)/g),
    (match) => match[1],
  );

test.each([
  ["", ["first", "second", "first_body"]],
  ["entry=first", ["first"]],
  ["entry=first exports=plain", ["first", "plain"]],
  ["target=opencl", ["first", "second", "plain", "first_body"]],
])("with {%s} what stays is %j", (options, names) => {
  expect(kept(options)).toEqual(names);
});

test("a kernel can call another", () => {
  const out = new Uint32Array(1);
  launch(transformed(PROGRAM, "select-entries,symbol-dce"), [out], { entry: "second" });
  expect(out[0]).toBe(7);
});

test("an alias of a function can be exported", () => {
  const text = `${PROGRAM}\n@twin = alias i32 (i32), ptr @plain`;
  expect(compile(text, { target: "wgsl", exports: ["twin"] }).code).toContain("fn twin(");
});

test.each([
  [PROGRAM, { entry: "frist" }, "no kernel named 'frist' is defined; did you mean 'first'?"],
  [PROGRAM, { exports: ["zzzzzz"] }, "the file has 'first', 'second', 'plain', 'unused'"],
  [PROGRAM, { exports: ["first"] }, "'first' is a kernel, which is compiled without --export"],
  ["define void @_ZN3lib4hash17h0E() {\nret void\n}", { exports: ["hash"] }, "#[no_mangle]"],
  [
    "define void @f() {\nret void\n}",
    {},
    "there is no kernel to compile; to compile a plain function, name it with --export: the file has 'f'",
  ],
])("a wrong choice says what there is: %#", (text, options, message) => {
  expect(() => compile(text, { target: "wgsl", ...options })).toThrow(message);
});
