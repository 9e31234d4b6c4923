import { describe, expect, test } from "vitest";
import { compile } from "../../../src/api/compile.ts";
import { launch } from "../../support/interpret.ts";
import { needsOf, RUNNERS } from "../../support/kernels.ts";
import { opt, transformed } from "../../support/opt.ts";
import { testWith } from "../../support/tools.ts";

const kernel = (parameters, body, rest = "", attributions = "") => `
  gpu.module @m {
    gpu.func @k(${parameters}) ${attributions} kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %id = gpu.global_id x
      ${body}
      gpu.return
    }
    ${rest}
  }`;

const range = (length, each = (i) => i) => Array.from({ length }, (_, i) => each(i));

/** Each runs on 4 invocations, with one buffer that starts as 0, 1, 2… and must end as the list. */
const CASES = {
  "attributions and a barrier": [
    kernel(
      "%data: memref<4xi32>",
      `%x = memref.load %data[%id] : memref<4xi32>
      memref.store %x, %own[] : memref<i32, 5>
      memref.store %x, %shared[%id] : memref<4xi32>
      gpu.barrier
      %size = gpu.block_dim x
      %last = arith.subi %size, %c1 : index
      %mirror = arith.subi %last, %id : index
      %y = memref.load %shared[%mirror] : memref<4xi32>
      %z = memref.load %own[] : memref<i32, 5>
      %difference = arith.subi %y, %z : i32
      memref.store %difference, %data[%id] : memref<4xi32>`,
      "",
      "workgroup(%shared: memref<4xi32>) private(%own: memref<i32, 5>)",
    ),
    [3, 1, -1, -3],
  ],
  "a constant table, a copy, a call and a dynamic first dimension": [
    kernel(
      "%data: memref<?x2xi32>",
      `%table = memref.get_global @table : memref<2x4xi32>
      %copy = memref.alloca() : memref<2x4xi32>
      memref.copy %table, %copy : memref<2x4xi32> to memref<2x4xi32>
      %rows = memref.cast %copy : memref<2x4xi32> to memref<?x4xi32>
      %x = func.call @pick(%rows, %id) : (memref<?x4xi32>, index) -> i32
      memref.store %x, %data[%id, %c1] : memref<?x2xi32>`,
      `memref.global "private" constant @table : memref<2x4xi32> = dense<[[1, 2, 3, 4], [50, 60, 70, 80]]>
      func.func @pick(%rows: memref<?x4xi32>, %column: index) -> i32 {
        %c1 = arith.constant 1 : index
        %x = memref.load %rows[%c1, %column] : memref<?x4xi32>
        return %x : i32
      }`,
    ),
    [0, 50, 2, 60, 4, 70, 6, 80],
  ],
  "a strided layout": [
    kernel(
      "%data: memref<4xi32, strided<[2], offset: 1>>",
      `%size = memref.dim %data, %c0 : memref<4xi32, strided<[2], offset: 1>>
      %x = arith.index_cast %size : index to i32
      memref.store %x, %data[%id] : memref<4xi32, strided<[2], offset: 1>>`,
    ),
    [0, 4, 2, 4, 4, 4, 6, 4],
  ],
  "vectors, and lanes at positions that are not constant": [
    kernel(
      "%data: memref<4x4xi32>",
      `%row = vector.load %data[%id, %c0] : memref<4x4xi32>, vector<4xi32>
      %x = vector.extract %row[%id] : i32 from vector<4xi32>
      %steps = vector.step : vector<4xindex>
      %ramp = arith.index_cast %steps : vector<4xindex> to vector<4xi32>
      %changed = vector.insert %x, %ramp[%id] : i32 into vector<4xi32>
      vector.store %changed, %data[%id, %c0] : memref<4x4xi32>, vector<4xi32>`,
    ),
    range(16, (i) => (i % 5 ? i % 4 : i)),
  ],
  "a vector of two dimensions": [
    kernel(
      "%data: memref<4x2x3xi32>",
      `%tile = vector.load %data[%id, %c0, %c1] : memref<4x2x3xi32>, vector<2x2xi32>
      vector.store %tile, %data[%id, %c0, %c0] : memref<4x2x3xi32>, vector<2x2xi32>`,
    ),
    range(24, (i) => (i % 3 < 2 ? i + 1 : i)),
  ],
  atomics: [
    kernel(
      "%data: memref<2xi32>",
      `%three = arith.constant 3 : i32
      %a = memref.atomic_rmw addi %three, %data[%c0] : (i32, memref<2xi32>) -> i32
      %b = memref.atomic_rmw muli %three, %data[%c1] : (i32, memref<2xi32>) -> i32`,
    ),
    [12, 81],
  ],
  "shuffles and reductions": [
    kernel(
      "%data: memref<4xi32>",
      `%one = arith.constant 1 : i32
      %four = arith.constant 4 : i32
      %x = memref.load %data[%id] : memref<4xi32>
      %y, %valid = gpu.shuffle xor %x, %one, %four : i32
      %all = gpu.subgroup_reduce or %x : (i32) -> i32
      %product = arith.muli %y, %all : i32
      memref.store %product, %data[%id] : memref<4xi32>`,
    ),
    [3, 0, 9, 6],
  ],
};

const lowered = (text, buffers, options) => launch(transformed(text, "lower-gpu"), buffers, options);

describe.each(Object.entries({ ...RUNNERS, "the interpreter, lowered": lowered }))("on %s", (name, runner) => {
  testWith(...needsOf(name)).each(Object.entries(CASES))("%s", async (_, [text, wanted]) => {
    const data = Int32Array.from(range(wanted.length));
    await runner(text, [data], { global: 4, local: 4 });
    expect([...data]).toEqual(wanted);
  });
});

test("host code goes, and kernels of one name in two modules get two", () => {
  const text = opt(`${kernel("", "")} ${kernel("", "").replace("@m", "@n")} func.func @main() { return }`, "lower-gpu");
  expect(text.match(/@\w+/g)).toEqual(["@k", "@n_k"]);
});

test("an exported function takes a memref as an array", () => {
  const text = `func.func @first(%words: memref<4xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    %x = memref.load %words[%c0] : memref<4xi32>
    return %x : i32
  }`;
  expect(compile(text, { target: "wgsl", exports: ["first"] }).code).toContain("ptr<function, array<u32, 4>>");
});

test.each([
  ["%m: memref<4x?xi32>", "%x = memref.load %m[%id, %id] : memref<4x?xi32>", "only its first dimension may be dynamic"],
  ["%m: memref<?xi32>", "%n = memref.dim %m, %c0 : memref<?xi32>", "pass the size as a parameter"],
  ["", "%m = memref.alloc() : memref<4xi32>", "a kernel has no heap"],
  ["", "%m = memref.alloca(%id) : memref<?xi32>", "must have a static shape"],
])("(%s) %s is refused", (parameters, body, message) => {
  expect(() => compile(kernel(parameters, body), { target: "wgsl" })).toThrow(
    new RegExp(`:7:\\d+: error: .*${message}`),
  );
});
