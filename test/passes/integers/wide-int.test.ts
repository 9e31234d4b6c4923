import { describe, expect, test } from "vitest";
import { FLOAT_FORMATS } from "../../../src/numeric/float-format.ts";
import { callable } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";
import { mlirRunner, run, testWith } from "../../support/tools.ts";
import { hardInteger, samples } from "./operands.ts";
import { join, nearestFloat, operations, split, truncatedFloat } from "./reference.ts";

const pass = (size = 32) => `arith-emulate-wide-int{widest-int-supported=${size}}`;

test.each([
  [4, 2],
  [12, 2],
  [16, 8],
  [264, 8],
  [48, 16],
  [130, 64],
  [256, 128],
])("every op on vectors of i%i, in %i-bit limbs, agrees with BigInt", (width, size) => {
  const [T, V] = [`i${width}`, `vector<2xi${width}>`];
  const values = samples(hardInteger(width, size), 26);
  for (const { name, body, value } of operations(width).filter((each) => width < 200 || each.name !== "math.ipowi")) {
    const onVectors = body.replaceAll(new RegExp(`\\b${T}\\b`, "g"), V).replace(/constant (\d)/g, "constant dense<$1>");
    const typed = onVectors.replace(", i1", ", vector<2xi1>").replace("%zero : ", "%zero : vector<2xi1>, ");
    const f = callable(
      transformed(`func.func @f(%a: ${V}, %b: ${V}, %c: ${V}) -> ${V} {\n${typed}\nreturn %r : ${V}\n}`, pass(size)),
      "f",
    );
    const cases = values
      .slice(2)
      .map((_, i) => values.slice(i, i + 3))
      .filter((each) => value(...each) !== undefined);
    for (let i = 0; i + 1 < cases.length; i += 2) {
      const lanes = cases.slice(i, i + 2);
      const [result] = f(...[0, 1, 2].map((operand) => lanes.flatMap((lane) => split(lane[operand], width, size))));
      const wanted = lanes.flatMap((lane) => split(BigInt.asUintN(width, value(...lane)), width, size));
      expect(result.flat(), `${name} ${lanes}`).toEqual(wanted);
    }
  }
});

test.each([
  [64, 8],
  [32, 16],
  [96, 32],
  [200, 64],
])("i%i in %i-bit limbs converts to and from every IEEE format", (width, size) => {
  for (const format of FLOAT_FORMATS.filter(({ specials }) => specials === "ieee")) {
    const [T, F] = [`i${width}`, format.name];
    const ir = transformed(
      `func.func @to(%a: ${T}) -> ${F} {\n%r = arith.sitofp %a : ${T} to ${F}\nreturn %r : ${F}\n}
       func.func @from(%a: ${F}) -> ${T} {\n%r = arith.fptosi %a : ${F} to ${T}\nreturn %r : ${T}\n}`,
      pass(size),
    );
    const [to, from] = [callable(ir, "to"), callable(ir, "from")];
    for (const value of samples(hardInteger(width, 8), 30)) {
      const bits = nearestFloat(BigInt.asIntN(width, value), format);
      expect(to(split(value, width, size)), `${value} to ${F}`).toEqual([bits]);
      const back = truncatedFloat(bits, format);
      if (back !== undefined && BigInt.asIntN(width, back) === back)
        expect(BigInt.asIntN(width, join(from(bits)[0], size))).toBe(back);
    }
  }
});

testWith("mlir-opt")("signatures are upstream's", () => {
  const source = "func.func private @f(i64, vector<4xi64>, vector<2x3xi64>, i32, f64, index) -> (i64, vector<i64>)";
  expect(opt(source, pass()).trim()).toBe(run(["mlir-opt", "--arith-emulate-wide-int"], source).trim());
});

test("the elements of a memref become vectors", () => {
  expect(
    opt("func.func private @f(memref<4x?xi64>, memref<i96, 1>, memref<4xi32>)", "memref-emulate-wide-int"),
  ).toContain("@f(memref<4x?xvector<2xi32>>, memref<vector<3xi32>, 1>, memref<4xi32>)");
});

/** `show` prints 16 bits at a time, which reads the same before and after the pass. */
const SHOW = `func.func @show(%v: i64) {
  %lone = vector.broadcast %v : i64 to vector<1xi64>
  %pieces = vector.bitcast %lone : vector<1xi64> to vector<4xi16>
  vector.print %pieces : vector<4xi16>
  return
}
func.func @hide(%v: i64) -> i64 {
  return %v : i64
}`;

const CONTEXTS = {
  "loops that count in wide integers": `
    %end = arith.constant 4294967299 : i64
    %start = arith.constant 4294967294 : i64
    %one = arith.constant 1 : i64
    %sum = scf.for %i = %start to %end step %one iter_args(%s = %x) -> i64 : i64 {
      %inner = scf.for unsigned %j = %i to %end step %one iter_args(%t = %s) -> i64 : i64 {
        %next = arith.addi %t, %j : i64
        scf.yield %next : i64
      }
      scf.yield %inner : i64
    }
    %r = scf.while (%w = %sum) : (i64) -> i64 {
      %more = arith.cmpi ugt, %w, %end : i64
      scf.condition(%more) %w : i64
    } do {
    ^bb0(%w: i64):
      %half = arith.shrui %w, %one : i64
      scf.yield %half : i64
    }`,
  "index casts": `
    %big = arith.constant 3000000000 : index
    %a = arith.index_cast %big : index to i64
    func.call @show(%a) : (i64) -> ()
    %i = arith.index_cast %x : i64 to index
    %wide = arith.index_cast %i : index to i128
    %k = arith.constant 40 : i128
    %down = arith.shrui %wide, %k : i128
    %odd = arith.trunci %down : i128 to i40
    %signed = arith.index_cast %odd : i40 to index
    %unsigned = arith.index_castui %odd : i40 to index
    vector.print %signed : index
    vector.print %unsigned : index
    %r = arith.index_castui %i : index to i64`,
  "vector ops of any rank": `
    %c1 = arith.constant 1 : index
    %k = arith.constant dense<[[1, -2, 3000000000], [7, 5000000000000, -6]]> : vector<2x3xi64>
    %all = vector.broadcast %x : i64 to vector<2x3xi64>
    %p = arith.muli %all, %k : vector<2x3xi64>
    %s = arith.addi %p, %all : vector<2x3xi64>
    %through = scf.execute_region -> vector<2x3xi64> {
      scf.yield %s : vector<2x3xi64>
    }
    %q = arith.divsi %through, %k : vector<2x3xi64>
    %row = vector.extract %q[1] : vector<3xi64> from vector<2x3xi64>
    %put = vector.insert %x, %row[%c1] : i64 into vector<3xi64>
    %mixed = vector.shuffle %row, %put [4, 1, 0, 5] : vector<3xi64>, vector<3xi64>
    %shorts = vector.bitcast %mixed : vector<4xi64> to vector<16xi16>
    vector.print %shorts : vector<16xi16>
    %floats = arith.bitcast %mixed : vector<4xi64> to vector<4xf64>
    %again = vector.bitcast %floats : vector<4xf64> to vector<2xi128>
    %low = arith.trunci %again : vector<2xi128> to vector<2xi64>
    %least = vector.reduction <minsi>, %mixed : vector<4xi64> into i64
    %r = vector.reduction <mul>, %low, %least : vector<2xi64> into i64`,
  "globals and vector accesses": `
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %table = memref.get_global @table : memref<2x3xi64>
    %blank = memref.get_global @blank : memref<4xi64>
    %pair = vector.load %table[%c1, %c1] : memref<2x3xi64>, vector<2xi64>
    vector.store %pair, %blank[%c1] : memref<4xi64>, vector<2xi64>
    %heap = memref.alloc() : memref<4xi64>
    memref.copy %blank, %heap : memref<4xi64> to memref<4xi64>
    %any = memref.cast %heap : memref<4xi64> to memref<?xi64>
    %r = memref.load %any[%c2] : memref<?xi64>
    memref.dealloc %heap : memref<4xi64>`,
  "indirect calls": `
    %f = func.constant @hide : (i64) -> i64
    %r = func.call_indirect %f(%x) : (i64) -> i64`,
};

describe("mlir-runner prints the same after the pass", () => {
  testWith("mlir-opt", "mlir-runner").each(Object.entries(CONTEXTS))("%s", (_, body) => {
    const source = `${SHOW}
      memref.global "private" constant @table : memref<2x3xi64> = dense<[[1, 2, 3], [4, -5000000000, 6000000000001]]>
      memref.global "private" @blank : memref<4xi64> = uninitialized
      func.func @main() {
        %seed = arith.constant -81985529216486896 : i64
        %x = func.call @hide(%seed) : (i64) -> i64
        ${body}
        func.call @show(%r) : (i64) -> ()
        return
      }`;
    const emulated = opt(source, pass(16));
    expect(emulated.replace(/\{.*\}/g, "")).not.toMatch(/[ x<(]i(64|72|128|40)\b/);
    expect(mlirRunner(emulated)).toBe(mlirRunner(source));
  });
});

testWith("mlir-opt", "mlir-runner")(
  "a global of three limbs an element prints as limbs, with zeros past the width",
  () => {
    const source = `memref.global "private" @odd : memref<3xi72> = dense<[1, 2, -2]>
    func.func @main() {
      %c2 = arith.constant 2 : index
      %odd = memref.get_global @odd : memref<3xi72>
      %a = memref.load %odd[%c2] : memref<3xi72>
      %b = arith.addi %a, %a : i72
      vector.print %b : i72
      return
    }`;
    expect(mlirRunner(opt(source, pass()))).toBe("( -4, -1, 255 )\n");
  },
);

test("a format without infinities converts through f32", () => {
  const source = `func.func @f(%a: i64) -> i64 {
    %f = arith.sitofp %a : i64 to f8E4M3FN
    %r = arith.fptosi %f : f8E4M3FN to i64
    return %r : i64
  }`;
  expect(callable(transformed(source, pass()), "f")([-300, -1])).toEqual([split(-288n, 64, 32)]);
});

test("an index has the width that the data layout gives it", () => {
  const source = `module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
    func.func @f(%i: index) -> (i64, i64) {
      %signed = arith.index_cast %i : index to i64
      %unsigned = arith.index_castui %i : index to i64
      return %signed, %unsigned : i64, i64
    }
  }`;
  expect(callable(transformed(source, pass()), "f")(3000000000n)).toEqual([
    [3000000000n, 0xffffffffn],
    [3000000000n, 0n],
  ]);
});

test("the llvm dialect's arithmetic and branches convert, and after lifting so do its overflow intrinsics", () => {
  const direct = `llvm.func @f(%a: i64) -> i64 {
    %zero = llvm.mlir.zero : i64
    %negated = llvm.sub %zero, %a overflow<nsw> : i64
    llvm.switch %a : i64, ^exit(%a : i64) [
      4294967297: ^exit(%negated : i64)
    ]
  ^exit(%r: i64):
    llvm.return %r : i64
  }`;
  const f = callable(transformed(direct, pass()), "f");
  expect([f([1, 1]), f([1, 2])]).toEqual([[split(-4294967297n, 64, 32)], [[1n, 2n]]]);
  const overflowing = `llvm.func @f(%a: i64) -> i1 {
    %both = "llvm.intr.umul.with.overflow"(%a, %a) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %overflow = llvm.extractvalue %both[1] : !llvm.struct<(i64, i1)>
    llvm.return %overflow : i1
  }`;
  const g = callable(transformed(overflowing, `lift-llvm,split-composites,${pass()}`), "f");
  expect([g([-1, 0]), g([0, 1])]).toEqual([[0n], [1n]]);
});

test("a value that only passes through costs no op", () => {
  const source = "func.func @f(%a: vector<3xi64>) -> vector<3xi64> {\nreturn %a : vector<3xi64>\n}";
  expect(opt(source, pass())).not.toContain("=");
});

test("a helper takes a name that is free", () => {
  const source = `func.func private @udivrem_64_on_i32()
    func.func @f(%a: i64) -> i64 {\n%r = arith.divui %a, %a : i64\nreturn %r : i64\n}`;
  for (const pipeline of [pass(), `builtin.module(func.func(${pass()}))`])
    expect(callable(transformed(source, pipeline), "f")([5, 6])).toEqual([[1n, 0n]]);
});

test.each([
  ["tensor<4xi64>", "cannot emulate the type 'tensor<4xi64>': bufferize tensors first"],
  ["vector<[4]xi64>", "use a vector of fixed length"],
  ["tuple<i32, complex<i64>>", "cannot emulate the wide integers inside the type 'complex<i64>'"],
  ["i5000", "at most 4096 bits"],
])("%s is an error", (type, message) => {
  expect(() => opt(`func.func private @f(${type})`, pass())).toThrow(message);
});

test("an unknown op on a wide integer is an error, and so is a limb size that is no power of two", () => {
  expect(() => opt('%0 = "my.op"() : () -> i64', pass())).toThrow("'my.op' uses the type 'i64'");
  expect(() => opt("", pass(24))).toThrow("24 is not a power of two");
});
