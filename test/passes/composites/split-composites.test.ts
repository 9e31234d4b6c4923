import { describe, expect, test } from "vitest";
import { callable, printed, scalar } from "../../support/interpret.ts";
import { expectOut, kernel, lowered, loweredText } from "../../support/memory.ts";
import { opt, transformed } from "../../support/opt.ts";
import { mlirRunner, testWith } from "../../support/tools.ts";

const IN = "ptr addrspace(1) %in";
const words = (...values) => Uint32Array.from(values);

describe("aggregates", () => {
  test("go through phi, select and freeze", () => {
    const body = `
      %first = load { i32, [2 x i16] }, ptr addrspace(1) %in
      %frozen = freeze { i32, [2 x i16] } %first
      br label %loop
    loop:
      %pair = phi { i32, [2 x i16] } [ %frozen, %entry ], [ %chosen, %loop ]
      %count = extractvalue { i32, [2 x i16] } %pair, 0
      %half = extractvalue { i32, [2 x i16] } %pair, 1, 0
      %less = sub i32 %count, 1
      %twice = shl i16 %half, 1
      %counted = insertvalue { i32, [2 x i16] } %pair, i32 %less, 0
      %doubled = insertvalue { i32, [2 x i16] } %counted, i16 %twice, 1, 0
      %odd = trunc i32 %count to i1
      %chosen = select i1 %odd, { i32, [2 x i16] } %doubled, { i32, [2 x i16] } %counted
      %done = icmp eq i32 %less, 0
      br i1 %done, label %exit, label %loop
    exit:
      store { i32, [2 x i16] } %chosen, ptr addrspace(1) %out`;
    expectOut(kernel(IN, body), [words(9, 9), words(5, 0x00070003)], [0, 0x00070018]);
  });

  test("are spread over the arguments and results of a call", () => {
    const source = `
      define internal { i24, <2 x i8> } @swap(<2 x i8> %v, [1 x i24] %a) {
        %x = extractvalue [1 x i24] %a, 0
        %half = insertvalue { i24, <2 x i8> } poison, i24 %x, 0
        %whole = insertvalue { i24, <2 x i8> } %half, <2 x i8> %v, 1
        ret { i24, <2 x i8> } %whole
      }
      define i8 @f(i8 %y) {
        %v = insertelement <2 x i8> <i8 1, i8 poison>, i8 %y, i32 1
        %r = call { i24, <2 x i8> } @swap(<2 x i8> %v, [1 x i24] [i24 5])
        %w = extractvalue { i24, <2 x i8> } %r, 1
        %z = extractelement <2 x i8> %w, i32 1
        ret i8 %z
      }`;
    expect(loweredText(source)).toMatch(/@swap\(%\w+: i8[^%]*%\w+: i8[^%]*%\w+: i24[^%]*\) -> \(i24, i8, i8\)/);
    for (const target of ["wgsl", "opencl"]) expect(callable(lowered(source, target), "f")(42)).toEqual([42n]);
  });

  test("leave alone the bytes of undefined members", () => {
    const type = "{ i8, [2 x { i8, i24 }] }";
    const body = `store ${type} { i8 1, [2 x { i8, i24 }] [{ i8, i24 } undef, { i8, i24 } { i8 poison, i24 2 }] }, ptr addrspace(1) %out`;
    expect(loweredText(kernel("", body), "opencl").match(/llvm\.store/g)).toHaveLength(3);
  });

  test("stay whole for OpenCL, so that storing undef is one store", () => {
    const text = loweredText(
      "define void @f(ptr %p) {\n store { { i32, i16 }, i16 } undef, ptr %p\n ret void\n}",
      "opencl",
    );
    expect(text.match(/llvm\.store.*/g)).toEqual([expect.stringContaining("struct<(struct<(i32, i16)>, i16)>")]);
  });

  test("share one list along a chain of inserts", () => {
    const inserts = Array.from(
      { length: 20000 },
      (_, i) => `%a${i + 1} = insertvalue [20000 x i32] %a${i}, i32 %x, ${i}`,
    );
    const source = `define i32 @f(i32 %x) {
      %a0 = freeze [20000 x i32] poison
      ${inserts.join("\n")}
      %r = extractvalue [20000 x i32] %a20000, 777
      ret i32 %r\n}`;
    expect(callable(lowered(source), "f")(8)).toEqual([8n]);
  });

  test("past the limit are an error", () => {
    const body =
      "%v = load [1000000000 x i8], ptr addrspace(1) %in\n store [1000000000 x i8] %v, ptr addrspace(1) %out";
    expect(() => lowered(kernel(IN, body))).toThrow(/:6:\d+: error: a value of type .* has more than 65536 scalars/);
  });

  test("are not split when volatile", () => {
    expect(() => lowered(kernel("", "store volatile <2 x i32> zeroinitializer, ptr addrspace(1) %out"))).toThrow(
      "a volatile or atomic access of 'vector<2xi32>' cannot be done whole",
    );
  });
});

describe("vectors", () => {
  test.each([
    ["e", 0b0110, 0x030201],
    ["E", 0b0110, 0x010203],
  ])("are bitcast in the order of the layout %s", (layout, mask, packed) => {
    const source = `target datalayout = "${layout}"
      define i4 @mask(i8 %x) {
        %v = insertelement <4 x i8> <i8 1, i8 0, i8 0, i8 1>, i8 %x, i32 0
        %zero = icmp eq <4 x i8> %v, zeroinitializer
        %bits = bitcast <4 x i1> %zero to i4
        ret i4 %bits
      }
      define i24 @pack(i8 %x) {
        %v = insertelement <3 x i8> <i8 0, i8 2, i8 3>, i8 %x, i32 0
        %halves = bitcast <3 x i8> %v to <2 x i12>
        %bits = bitcast <2 x i12> %halves to i24
        ret i24 %bits
      }`;
    for (const target of ["wgsl", "opencl"]) {
      const ir = lowered(source, target);
      expect(callable(ir, "mask")(1)).toEqual([BigInt(mask)]);
      expect(callable(ir, "mask")(0)).toEqual([BigInt(mask | (layout === "e" ? 1 : 8))]);
      expect(callable(ir, "pack")(1)).toEqual([BigInt(packed)]);
    }
  });

  test("of i1 are packed in memory", () => {
    const body = `
      %v = load <16 x i1>, ptr addrspace(1) %in
      %r = shufflevector <16 x i1> %v, <16 x i1> poison, <8 x i32> <i32 15, i32 14, i32 13, i32 12, i32 3, i32 2, i32 1, i32 0>
      store <8 x i1> %r, ptr addrspace(1) %out`;
    expectOut(kernel(IN, body), [Uint8Array.of(9, 9, 9, 9), words(0x8003)], [0b11000001, 9, 9, 9]);
    expect(loweredText(kernel(IN, body), "opencl")).not.toMatch(/llvm\.(load|store).*xi1>/);
  });

  test("take lanes at run-time positions", () => {
    const body = `
      %v = load <5 x i32>, ptr addrspace(1) %in, align 4
      %x = extractelement <5 x i32> %v, i8 %from
      %w = insertelement <5 x i32> %v, i32 %x, i64 %to
      store <5 x i32> %w, ptr addrspace(1) %out, align 4`;
    const args = [
      new Uint32Array(5),
      words(10, 11, 12, 13, 14),
      scalar(Uint8Array.of(4)),
      scalar(BigUint64Array.of(1n)),
    ];
    expectOut(kernel(`${IN}, i8 %from, i64 %to`, body), args, [10, 14, 12, 13, 14]);
    expect(loweredText(kernel(`${IN}, i8 %from, i64 %to`, body))).not.toMatch(/vector\.|index_cast/);
  });

  test("of pointers are lanes of pointers", () => {
    const body = `
      %all = getelementptr i32, ptr addrspace(1) %out, <2 x i64> <i64 2, i64 0>
      %p = extractelement <2 x ptr addrspace(1)> %all, i64 %i
      store i32 7, ptr addrspace(1) %p`;
    expectOut(kernel("", body), [new Uint32Array(3)], [7, 0, 7], { global: 2 });
  });

  test("stay whole for OpenCL, but in ops that it lacks", () => {
    const source = `define i32 @f(<4 x i32> %v) {
      %sum = add <4 x i32> %v, %v
      %turned = call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %sum, <4 x i32> %sum, <4 x i32> splat (i32 8))
      %r = call i32 @llvm.vector.reduce.xor.v4i32(<4 x i32> %turned)
      ret i32 %r\n}`;
    const text = loweredText(source, "opencl");
    expect(text).toMatch(/arith\.addi .* : vector<4xi32>/);
    expect(text).not.toMatch(/vector\.reduction|fshl.*vector/);
    expect(callable(lowered(source, "opencl"), "f")([1, 2, 4, 0x40000000])).toEqual([0xe80n]);
  });

  const SHAPES = `func.func @main() {
    %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
    %row = vector.extract %m[1] : vector<3xi32> from vector<2x3xi32>
    %column = vector.extract_strided_slice %m {offsets = [0, 2], sizes = [2, 1], strides = [1, 1]} : vector<2x3xi32> to vector<2x1xi32>
    %wide = vector.broadcast %column : vector<2x1xi32> to vector<2x2x3xi32>
    %put = vector.insert %row, %wide[1, 0] : vector<3xi32> into vector<2x2x3xi32>
    %pair = arith.constant dense<[70, 80]> : vector<2xi32>
    %patched = vector.insert_strided_slice %pair, %put {offsets = [0, 1, 1], strides = [1]} : vector<2xi32> into vector<2x2x3xi32>
    %mixed = vector.shuffle %patched, %wide [1, 3, 0] : vector<2x2x3xi32>, vector<2x2x3xi32>
    %flat = vector.shape_cast %mixed : vector<3x2x3xi32> to vector<18xi32>
    %low, %high = arith.mului_extended %flat, %flat : vector<18xi32>
    %longs = vector.bitcast %low : vector<18xi32> to vector<9xi64>
    %lanes:9 = vector.to_elements %longs : vector<9xi64>
    ${Array.from({ length: 9 }, (_, i) => `vector.print %lanes#${i} : i64`).join("\n")}
    %floats = arith.constant dense<[1.0e8, 1.0, -1.0e8]> : vector<3xf32>
    %start = arith.constant 1.0 : f32
    %sum = vector.reduction <add>, %floats, %start : vector<3xf32> into f32
    vector.print %sum : f32
    return
  }`;

  testWith("mlir-opt", "mlir-runner")("of any rank are rearranged as mlir-runner does", () => {
    expect(opt(SHAPES, "split-composites")).not.toContain("vector<");
    expect(printed(transformed(SHAPES, "split-composites"))).toBe(mlirRunner(SHAPES));
  });
});
