// Whole programs, judged by mlir-runner where it can run them.
import fc from "fast-check";
import { expect, test } from "vitest";
import { interpret } from "../../src/api/interpret.ts";
import { add, and, mul, or, shl, shrU, sub, xor } from "../../src/numeric/integer.ts";
import { callable, printed } from "../support/interpret.ts";
import { mlirRunner, testWith } from "../support/tools.ts";

const main = (body, rest = "") => `${rest}\nfunc.func @main() {\n${body}\nreturn\n}`;
const printAll = (constants) =>
  constants
    .map((each, i) => `%p${i} = arith.constant ${each}\nvector.print %p${i} : ${each.split(" : ")[1]}`)
    .join("\n");

const PROGRAMS = {
  printing: main(`${printAll([
    ...["-1 : i8", "1 : i1", "-5 : i33", "-1 : index", "0.1 : f64", "1.5 : f16", "-0.0 : f32", "0x7F800000 : f32"],
    ...["1234565.0 : f32", "999999.5 : f32", "1.0e-5 : f32", "0.0001 : f64", "100000.0 : f32", "4.9e-324 : f64"],
    ...["0xFFC00000 : f32", "3.0e38 : bf16", "dense<[[1, -2], [3, 4]]> : vector<2x2xi16>", "dense<2.5> : vector<f32>"],
    "dense<[true, false]> : vector<2xi1>",
  ])}
    vector.print str "h\\C3\\A9\\n"
    vector.print punctuation <open>
    vector.print %p0 : i8 punctuation <comma>
    vector.print punctuation <close>`),

  "structured control flow": main(`
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %low = arith.constant -3 : index
    %a, %b = scf.for %i = %low to %c5 step %c1 iter_args(%x = %c0, %y = %c1) -> (index, index) {
      %s = scf.index_switch %i -> index
      case -1 { scf.yield %c5 : index }
      default { %sum = arith.addi %x, %y : index
                scf.yield %sum : index }
      scf.yield %s, %x : index, index
    }
    vector.print %a : index
    %w = scf.while (%n = %a) : (index) -> index {
      %more = arith.cmpi ugt, %n, %c1 : index
      scf.condition(%more) %n : index
    } do {
    ^bb0(%n: index):
      %big = arith.cmpi ugt, %n, %c5 : index
      scf.if %big { vector.print %n : index }
      %half = arith.shrui %n, %c1 : index
      scf.yield %half : index
    }
    vector.print %w : index`),

  vectors: main(`
    %v = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
    %one = arith.constant 1 : index
    %row = vector.extract %v[1] : vector<3xi32> from vector<2x3xi32>
    %lane = vector.extract %row[%one] : i32 from vector<3xi32>
    %put = vector.insert %lane, %v[0, 2] : i32 into vector<2x3xi32>
    %wide = vector.broadcast %row : vector<3xi32> to vector<2x3xi32>
    %mixed = vector.shuffle %put, %wide [3, 0] : vector<2x3xi32>, vector<2x3xi32>
    vector.print %mixed : vector<2x3xi32>
    %bytes = vector.bitcast %row : vector<3xi32> to vector<12xi8>
    vector.print %bytes : vector<12xi8>
    %part = vector.extract_strided_slice %row {offsets = [1], sizes = [2], strides = [1]} : vector<3xi32> to vector<2xi32>
    %back = vector.insert_strided_slice %part, %row {offsets = [0], strides = [1]} : vector<2xi32> into vector<3xi32>
    %product = vector.reduction <mul>, %back, %lane : vector<3xi32> into i32
    vector.print %product : i32`),

  memrefs: main(
    `%c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %table = memref.get_global @table : memref<2x3xi16>
    %heap = memref.alloc(%c2) : memref<?x3xi16>
    memref.copy %table, %heap : memref<2x3xi16> to memref<?x3xi16>
    %k = arith.constant -9 : i16
    %old = memref.atomic_rmw mins %k, %heap[%c1, %c1] : (i16, memref<?x3xi16>) -> i16
    vector.print %old : i16
    %row = vector.load %heap[%c1, %c0] : memref<?x3xi16>, vector<3xi16>
    vector.print %row : vector<3xi16>
    %rows = memref.dim %heap, %c0 : memref<?x3xi16>
    vector.print %rows : index
    %bytes = memref.alloca() : memref<8xi8>
    %halves = memref.view %bytes[%c2][%c2] : memref<8xi8> to memref<?xi16>
    memref.store %k, %halves[%c0] : memref<?xi16>
    %byte = memref.load %bytes[%c2] : memref<8xi8>
    vector.print %byte : i8
    memref.dealloc %heap : memref<?x3xi16>`,
    "memref.global constant @table : memref<2x3xi16> = dense<[[1, 2, 3], [4, 5, 6]]>",
  ),

  "pointers and printf": main(
    `%list = llvm.mlir.addressof @list : !llvm.ptr
    %node = llvm.load %list : !llvm.ptr -> !llvm.struct<(ptr, ptr)>
    %data = llvm.extractvalue %node[0] : !llvm.struct<(ptr, ptr)>
    %callee = llvm.extractvalue %node[1] : !llvm.struct<(ptr, ptr)>
    %address = llvm.ptrtoint %data : !llvm.ptr to i64
    %four = arith.constant 4 : i64
    %moved = llvm.sub %address, %four : i64
    %before = llvm.inttoptr %moved : i64 to !llvm.ptr
    %x = llvm.call %callee(%before) : !llvm.ptr, (!llvm.ptr) -> i32
    %kept = llvm.load %before : !llvm.ptr -> i32
    %f = arith.constant 2.5 : f64
    %format = llvm.mlir.addressof @format : !llvm.ptr
    %n = llvm.call @printf(%format, %x, %kept, %x, %f, %f, %f) vararg(!llvm.func<i32 (ptr, ...)>)
      : (!llvm.ptr, i32, i32, i32, f64, f64, f64) -> i32`,
    `llvm.func @printf(!llvm.ptr, ...) -> i32
    llvm.mlir.global constant @format("%+05d|%-4u|%#X|%.0f|%10.2e|%g%%\\0A\\00")
    llvm.mlir.global @numbers(dense<[10, 20, 30]> : tensor<3xi32>) : !llvm.array<3 x i32>
    llvm.func @bump(%p: !llvm.ptr) -> i32 {
      %seven = llvm.mlir.constant(7 : i32) : i32
      %old = llvm.atomicrmw add %p, %seven monotonic : !llvm.ptr, i32
      llvm.return %old : i32
    }
    llvm.mlir.global @list() : !llvm.struct<(ptr, ptr)> {
      %0 = llvm.mlir.undef : !llvm.struct<(ptr, ptr)>
      %1 = llvm.mlir.addressof @numbers : !llvm.ptr
      %2 = llvm.getelementptr %1[2] : (!llvm.ptr) -> !llvm.ptr, i32
      %3 = llvm.mlir.addressof @bump : !llvm.ptr
      %4 = llvm.insertvalue %2, %0[0] : !llvm.struct<(ptr, ptr)>
      %5 = llvm.insertvalue %3, %4[1] : !llvm.struct<(ptr, ptr)>
      llvm.return %5 : !llvm.struct<(ptr, ptr)>
    }`,
  ),
};

testWith("mlir-opt", "mlir-runner").for(Object.keys(PROGRAMS))("prints what mlir-runner does: %s", (name) => {
  expect(printed(PROGRAMS[name])).toBe(mlirRunner(PROGRAMS[name]));
});

test("block arguments are copied all at once", () => {
  const swap = callable(`func.func @f(%a: i32, %b: i32, %go: i1) -> (i32, i32) {
    %no = arith.constant false
    cf.br ^loop(%a, %b, %go : i32, i32, i1)
  ^loop(%x: i32, %y: i32, %again: i1):
    cf.cond_br %again, ^loop(%y, %x, %no : i32, i32, i1), ^done
  ^done:
    return %x, %y : i32, i32
  }`);
  expect(swap(1, 2, 1)).toEqual([2n, 1n]);
});

test.for([
  ["little", [0x04, 0x03, 0x02, 0x01, 0x05, 0x21]],
  ["big", [0x05, 0x01, 0x02, 0x03, 0x04, 0x12]],
])("stores odd widths and packed lanes %s-endian", ([order, bytes]) => {
  const out = new Uint8Array(6);
  const store = callable(`module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "${order}">} {
    llvm.func @f(%p: !llvm.ptr, %x: i35, %v: vector<2xi4>) -> i35 {
      llvm.store %x, %p : i35, !llvm.ptr
      %q = llvm.getelementptr %p[5] : (!llvm.ptr) -> !llvm.ptr, i8
      llvm.store %v, %q : vector<2xi4>, !llvm.ptr
      %y = llvm.load %p : !llvm.ptr -> i35
      llvm.return %y : i35
    }}`);
  expect(store(out, 0x501020304n, [1, 2])).toEqual([0x501020304n]);
  expect([...out]).toEqual(bytes);
});

test("a byval parameter is the callee's own copy", () => {
  const given = Uint32Array.of(5);
  const clobber = `llvm.func @clobber(%p: !llvm.ptr {llvm.byval = i32}) {
      %zero = llvm.mlir.zero : i32
      llvm.store %zero, %p : i32, !llvm.ptr
      llvm.return
    }
    llvm.func @f(%p: !llvm.ptr) { llvm.call @clobber(%p) : (!llvm.ptr) -> ()
      llvm.return }`;
  callable(clobber, "f")(given);
  expect(given[0]).toBe(5);
});

test("amdgpu packs and unpacks 8-bit floats", () => {
  const roundTrip = callable(`func.func @f(%a: f32, %b: f32) -> f32 {
    %p = amdgpu.packed_trunc_2xfp8 %a, %b into undef[word 1] : f32 to vector<4xf8E4M3FNUZ>
    %x = amdgpu.ext_packed_fp8 %p[3] : vector<4xf8E4M3FNUZ> to f32
    return %x : f32
  }`);
  expect(roundTrip(1, 2.1)).toEqual([0x40000000n]);
});

test("an interpreter can be used again after a fault", () => {
  const interpreter = interpret("func.func @f(%a: i8) -> i8 { %q = arith.divui %a, %a : i8\nreturn %q : i8 }");
  expect(() => interpreter.call([0])).toThrow("division by zero");
  expect(interpreter.call([9]).results).toEqual([1n]);
});

test.for(Object.entries({ add, sub, mul, and, or, xor, shl, shrU }))(
  "the 32-bit shortcut of %s is its meaning",
  ([, meaning]) => {
    const word = { width: 32 };
    const [short, general] = [[], ["other"]].map((modifiers) =>
      meaning({ operands: [word, word], result: word, modifiers: new Set(modifiers) }),
    );
    const bits = fc.oneof(fc.nat(40), fc.integer({ min: 0, max: 2 ** 32 - 1 }));
    fc.assert(
      fc.property(bits, bits, (a, b) => short(a, b, 0) === general(a, b, 0)),
      { seed: 1 },
    );
  },
);

test("counts bits of a word", () => {
  const count = callable(`func.func @f(%a: i32) -> (i32, i32) {
    %ones = math.ctpop %a : i32
    %zeros = math.cttz %a : i32
    return %ones, %zeros : i32, i32
  }`);
  expect([0, -1, 0x80000000, 0x80000050].map((word) => `${count(word)}`)).toEqual(["0,32", "32,0", "1,31", "3,4"]);
});
