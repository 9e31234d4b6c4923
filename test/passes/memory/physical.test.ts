// With real pointers, only what involves a type that the target lacks changes.
import { expect, test } from "vitest";
import { scalar } from "../../support/interpret.ts";
import { expectOut, kernel, loweredText } from "../../support/memory.ts";

const G = "ptr addrspace(1)";

test("an i56 is stored as 32, 16 and 8 bits, each with its true alignment", () => {
  const text = loweredText(kernel("", `store i56 1, ${G} %out, align 8`), "opencl");
  const stores = [...text.matchAll(/llvm\.store .*alignment = (\d).* : (i\d+)/g)].map(
    ([, align, type]) => `${type}@${align}`,
  );
  expect(stores).toEqual(["i32@8", "i16@4", "i8@2"]);
});

test("allocas, globals and steps over odd types keep their layout", () => {
  const head =
    "@table = addrspace(2) constant [2 x { i1, i24 }] [{ i1, i24 } { i1 true, i24 5 }, { i1, i24 } { i1 false, i24 -2 }]";
  const body = `
    %own = alloca [2 x { i1, i24 }]
    call void @llvm.memcpy.p0.p2.i64(ptr %own, ptr addrspace(2) @table, i64 16, i1 false)
    %from = getelementptr [2 x { i1, i24 }], ptr %own, i64 0, i64 %i, i32 1
    %x = load i24, ptr %from
    %to = getelementptr i24, ${G} %out, i64 %i
    store i24 %x, ${G} %to`;
  expectOut(kernel("", body, head), [Uint32Array.of(0x11111111, 0x22222222)], [0x11000005, 0x22fffffe], { global: 2 });
  expect(loweredText(kernel("", body, head), "opencl")).not.toMatch(
    /(global|alloca|getelementptr|load|store).*\bi(1|24)\b/,
  );
});

test("a kernel keeps one parameter for a value that must be split", () => {
  const source = kernel(
    "i128 %x, <4 x i32> %v",
    `%w = bitcast <4 x i32> %v to i128\n %y = xor i128 %x, %w\n store i128 %y, ${G} %out`,
  );
  expect(loweredText(source, "opencl")).toMatch(
    /@k\(%\w+: !llvm.ptr<1>[^%]*, %\w+: !llvm.ptr \{[^%]*byval[^%]*, %\w+: vector<4xi32>[^%]*\)/,
  );
  expectOut(
    source,
    [new Uint32Array(4), scalar(Uint32Array.of(1, 2, 3, 4)), scalar(Uint32Array.of(8, 8, 8, 8))],
    [9, 10, 11, 12],
  );
});

test("a struct that the source packs tighter than OpenCL does is stepped over in bytes", () => {
  const body = `%p = getelementptr { i32, i64 }, ${G} %out, i64 %i, i32 1\n store i64 7, ${G} %p, align 4`;
  const source = kernel("", body, 'target datalayout = "e-i64:32"');
  expectOut(source, [new Uint32Array(6)], [0, 7, 0, 0, 7, 0], { global: 2 });
  expect(loweredText(source, "opencl")).not.toContain("struct<");
});
