import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../src/api/compile.ts";
import { importC } from "../../src/runtime/clang/index.ts";
import { callable } from "../support/interpret.ts";
import { attempt, narrowc, scratch, testWith } from "../support/tools.ts";

const withClang = testWith("clang");

function saved(name, text, folder = scratch()) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

withClang("a file's extension may be in capitals", () => {
  const path = saved("A.CL", "kernel void k(global int *x) { *x = 1; }");
  expect(attempt(narrowc("run", path, "--arg", "u32[1]")).stdout).toBe("arg0 = u32[]:1\n");
});

withClang("-D, -I and -O reach clang", () => {
  const folder = scratch();
  mkdirSync(join(folder, "my headers"));
  saved("my headers/base.h", "#define BASE 40", folder);
  const path = saved(
    "a.cl",
    '#include "base.h"\ninline int two() { return STEP; }\nkernel void k(global int *x) { *x = BASE + two(); }',
    folder,
  );
  const flags = ["-DSTEP=2", "-I", join(folder, "my headers"), "-O0", "--arg", "i32[1]"];
  expect(attempt(narrowc("run", path, ...flags)).stdout).toContain("42");
});

withClang.each(["-o.cl", "@list.cl"])("a file may be named %s", (name) => {
  const [folder, home] = [scratch(), process.cwd()];
  saved(name, "kernel void named() {}", folder);
  process.chdir(folder);
  try {
    expect(compile(importC(name), { target: "wgsl" }).code).toContain("fn named(");
  } finally {
    process.chdir(home);
  }
});

withClang("clang's errors show the line, with the caret past any wide characters", () => {
  const path = saved("a.cl", "\ufeff\r\nkernel void k() { /* é */ oops; }\r\n");
  expect(() => importC(path)).toThrow(
    `${path}:2:27: error: use of undeclared identifier 'oops'\nkernel void k() { /* é */ oops; }\n${" ".repeat(26)}^`,
  );
});

withClang("so do narrowc's own", () => {
  const path = saved("a.cl", "int other(int);\nkernel void k(global int *x) {\n  *x = other(1);\n}\n");
  expect(() => compile(importC(path), { target: "wgsl" })).toThrow(
    /a\.cl:3:8: error: 'other' is .*\n {2}\*x = other\(1\);\n {7}\^$/,
  );
});

withClang.each(["0", "2"])("C has its library and 128-bit integers at -O%s", (optimize) => {
  const path = saved(
    "a.c",
    `#include <assert.h>
    #include <math.h>
    #include <stdint.h>
    #include <stdlib.h>
    #include <string.h>
    unsigned __int128 f(uint64_t x, int length) {
      char a[8] = "narrow", b[8];
      assert(length <= 8);
      memcpy(b, "narrator", 8);
      return (unsigned __int128)x * x + abs(length - 9) + (memcmp(a, b, length) > 0) * strlen(a) + lround(hypotf(3, length) * M_PI);
    }`,
  );
  const f = callable(importC(path, { optimize }), "f");
  expect([f(2n ** 40n, 4), f(1n, 5)]).toEqual([[2n ** 80n + 5n + 16n], [1n + 4n + 6n + 18n]]);
  expect(compile(importC(path, { optimize }), { target: "wgsl", exports: ["f"] }).code).toMatch(
    /fn f\(x: vec2<u32>, length\w*: \w+\) -> vec4<u32>/,
  );
});

test("a missing clang is named", () => {
  const path = saved("a.cl", "kernel void k() {}");
  const { status, stderr } = attempt(narrowc("compile", path, "--target", "wgsl"), "", { PATH: scratch(), CLANG: "" });
  expect([status, stderr]).toEqual([1, expect.stringContaining("need clang 15 or later")]);
});
