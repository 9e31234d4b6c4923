import { expect, test } from "vitest";
import { compile } from "../../../src/api/compile.ts";
import { Names } from "../../../src/emit/wgsl/names.ts";
import { toByteString } from "../../../src/ir/interned.ts";
import { kernel } from "../../../src/runtime/webgpu/launch.ts";
import { narrowc, run, testWith } from "../../support/tools.ts";
import { runWgsl, sharedDevice } from "../../support/webgpu.ts";

const AWKWARD = [
  ...["loop", "filter", "min", "select", "u32", "vec3u", "read", "atomicAdd", "workgroupBarrier", "nc_mul_high"],
  ...["_", "__x", "1st", "a.b", "a_b", "größe", "日本", "🙂", "*/ x /*", "<b>\\22", "parameters", "global_id", "v1"],
];

test("names are kept where WGSL allows, and never given twice", () => {
  const outer = new Names();
  outer.claim("table");
  const names = new Names(outer);
  const wanted = ["sum", "sum", "sum_1", "größe", "loop", "loop", "vec2f", "a.b", "table", "7", undefined];
  expect(wanted.map((each) => names.claim(each && toByteString(each))).join(" ")).toBe(
    "sum sum_1 sum_1_1 größe loop_ loop_1 _vec2f a_b table_1 v1 v2",
  );
});

test("temporaries give way to source names that look like them, and the other way round", () => {
  const names = new Names(new Names());
  expect([undefined, "v1", "v3", undefined, undefined].map((each) => names.claim(each)).join(" ")).toBe(
    "v1 v1_1 v3 v2 v3_1",
  );
});

test("the command line keeps letters beyond ASCII, escaped or not", () => {
  const source = `define spir_kernel void @"gr\\C3\\B6\\C3\\9Fe"(ptr addrspace(1) %"\\CE\\B1", i32 %"日本") {
    store i32 %"日本", ptr addrspace(1) %"\\CE\\B1"
    ret void
  }`;
  expect(run(narrowc("compile", "--target", "wgsl"), source)).toMatch(/fn größe\(.*α\[0u\] = 日本;/s);
});

testWith("webgpu")("kernels, parameters and values may have any name", async () => {
  const kernelNamed = (name) => `define spir_kernel void @"${name}"(ptr addrspace(1) %"${name}", i32 %"${name}.") {
    %id = call i64 @_Z13get_global_idj(i32 0)
    %wide = zext i32 %"${name}." to i64
    %product = mul i64 %wide, %wide
    %"${name}.." = add i64 %product, %id
    %square = mul i64 %"${name}..", %"${name}.."
    store i64 %square, ptr addrspace(1) %"${name}"
    ret void
  }`;
  const source = `declare i64 @_Z13get_global_idj(i32)\n${AWKWARD.map(kernelNamed).join("\n")}`;
  const compiled = compile(source, { target: "wgsl" });
  expect(compiled.reflection.kernels).toHaveLength(AWKWARD.length);
  for (const name of AWKWARD) {
    const out = new BigUint64Array(1);
    await kernel(compiled, name.replace("\\22", '"'))(await sharedDevice(), 1, out, 1000);
    expect(out[0], name).toBe(10n ** 12n);
  }
});

testWith("webgpu")("exported functions are called from a user's shader", async () => {
  const source = `
    define i128 @widen(i64 %a, i1 %negate, i64 %b) {
      %x = zext i64 %a to i128
      %y = zext i64 %b to i128
      %product = mul i128 %x, %y
      %negated = sub i128 0, %product
      %result = select i1 %negate, i128 %negated, i128 %product
      ret i128 %result
    }
    define i160 @accumulate(i32 %scale, ptr dereferenceable(8) %total, i160 %x) {
      %low = trunc i160 %x to i64
      store i64 %low, ptr %total
      %factor = zext i32 %scale to i160
      %result = mul i160 %x, %factor
      ret i160 %result
    }`;
  const { code } = compile(source, { target: "wgsl", exports: ["widen", "accumulate"] });
  expect(code).toContain("fn widen(a: vec2<u32>, negate: bool, b: vec2<u32>) -> vec4<u32> {");
  expect(code).toContain(
    "fn accumulate(scale: u32, total: ptr<function, array<u32, 2>>, x: array<u32, 5>) -> array<u32, 5> {",
  );
  const shader = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
    @compute @workgroup_size(1) fn main() {
      let product = widen(vec2(0, 3), false, vec2(5, 7));
      var total: array<u32, 2>;
      let scaled = accumulate(2, &total, array(8, 9, 0, 0x80000000, 4));
      out[0] = product.y; out[1] = product.z; out[2] = total[1]; out[3] = scaled[4];
    }`;
  const out = new Uint32Array(4);
  await runWgsl(code + shader, [out], { fixed: true });
  expect([...out]).toEqual([15, 21, 9, 9]);
});
