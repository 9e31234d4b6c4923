// Poison, undef, undefined behaviour and limits.
import { expect, test } from "vitest";
import { interpret } from "../../src/api/interpret.ts";
import { callable } from "../support/interpret.ts";

/** The body starts on line 2. `%poison` comes from the first line. */
const program = (
  body,
) => `func.func @f(%out: !llvm.ptr) { %one = arith.constant 1 : i32 %zero = arith.constant 0 : i32 \
%big = arith.constant 40 : i32 %poison = arith.shli %one, %big : i32 %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
${body}
return }
func.func private @escape() -> !llvm.ptr { %one = arith.constant 1 : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  return %p : !llvm.ptr }
func.func private @unknown()
llvm.mlir.global constant @fixed(1 : i32) : i32`;

function run(body, options = {}) {
  const out = new Uint32Array(2);
  return { out, ...interpret(program(body), { entry: "f", ...options }).call([out]) };
}

test.for([
  [
    "%c = arith.trunci %poison : i32 to i1\nscf.if %c {}",
    /:3:1: error: the condition.* is poison.*:1:\d+: note: .*1 and 40/s,
  ],
  [
    "%p = llvm.getelementptr %out[%poison] : (!llvm.ptr, i32) -> !llvm.ptr, i8\n%x = llvm.load %p : !llvm.ptr -> i8",
    /:3:.*address is poison/,
  ],
  ["%x = arith.divui %one, %poison : i32", /:2:.*the divisor is poison/],
  ["%x = arith.remsi %poison, %zero : i32", /:2:.*division by zero/],
  [
    "%a = arith.constant -128 : i8 %b = arith.constant -1 : i8\n%x = arith.divsi %a, %b exact : i8",
    /:3:.*division overflow/,
  ],
  ["%x = arith.divui %one, %big exact : i32\nvector.print %x : i32", /:3:.*printed is poison/],
  [
    "llvm.store %poison, %out : i32, !llvm.ptr",
    /poison is left in byte 0 of parameter 0.*note: the poison comes from/s,
  ],
  [
    "%x = llvm.load %slot : !llvm.ptr -> i32\ncf.switch %x : i32, [default: ^a]\n^a:",
    /:3:.*is undefined.*not initialised/s,
  ],
  ["%x = llvm.load %out : !llvm.ptr -> i72", /:2:.*out of bounds: this reads 9 bytes at offset 0 .* which has 8/],
  [
    "%p = llvm.getelementptr %slot[-1] : (!llvm.ptr) -> !llvm.ptr, i8\nllvm.store %one, %p : i32, !llvm.ptr",
    /:3:.*offset -1/,
  ],
  ["%p = call @escape() : () -> !llvm.ptr\nllvm.store %one, %p : i32, !llvm.ptr", /:3:.*use after return/],
  ["%p = llvm.mlir.zero : !llvm.ptr\nllvm.store %one, %p : i32, !llvm.ptr", /:3:.*through a null pointer/],
  ["%p = llvm.mlir.addressof @fixed : !llvm.ptr\nllvm.store %one, %p : i32, !llvm.ptr", /:3:.*which is constant/],
  [
    "%p = llvm.getelementptr %out[2] : (!llvm.ptr) -> !llvm.ptr, i8\n%x = llvm.atomicrmw add %p, %one monotonic : !llvm.ptr, i32",
    /:3:.*misaligned atomic/,
  ],
  [
    "%m = memref.alloc() : memref<i8>\nmemref.dealloc %m : memref<i8>\n%x = memref.load %m[] : memref<i8>",
    /:4:.*use after free/,
  ],
  [
    "%m = memref.alloca() : memref<2x2xi8> %i = arith.constant 2 : index %j = arith.constant 0 : index\n%x = memref.load %m[%j, %i] : memref<2x2xi8>",
    /:3:.*dimension 1 has size 2/,
  ],
  ['%no = arith.constant false\ncf.assert %no, "bad é"', /:3:.*assertion failed: bad é/],
  ["ub.unreachable\n^a:", /:2:.*unreachable/],
  ["call @unknown() : () -> ()", /:2:.*'@unknown' has no body/],
  ["call @f(%out) : (!llvm.ptr) -> ()", /error: (calls are nested more than|running this takes more)/],
  ["%x = arith.constant dense<1> : vector<2000000000xi8>", /:2:.*more than \d+ scalars/],
  ["%x = arith.extui %one : i32 to i16777215", /:2:.*at most 65536 bits/],
  ["%p = llvm.alloca %one x !llvm.array<2000000000 x i8> : (i32) -> !llvm.ptr", /:2:.*raise --max-memory/],
])("reports %s", ([body, error]) => {
  expect(() => run(body)).toThrow(error);
});

test("stops an endless loop", () => {
  expect(() => run("cf.br ^a\n^a:\ncf.br ^a\n^b:", { maxSteps: 1000 })).toThrow(/:4:.*1000 steps; raise --max-steps/);
});

test("poison that nothing depends on is harmless", () => {
  const { out } = run(`%no = arith.constant false
    %x = arith.select %no, %poison, %big : i32
    %v = vector.from_elements %poison, %x : vector<2xi32>
    %w = arith.addi %v, %v : vector<2xi32>
    llvm.store %w, %out : vector<2xi32>, !llvm.ptr
    llvm.store %one, %out : i32, !llvm.ptr`);
  expect([...out]).toEqual([1, 80]);
});

test("uninitialised bytes can be copied, merged and masked off", () => {
  const { out, indefinite } = run(`%old = llvm.load %slot : !llvm.ptr -> i32
    %keep = arith.constant 0xffffff0f : i32
    %cleared = arith.andi %old, %keep : i32
    %field = arith.constant 0x50 : i32
    %merged = arith.ori %cleared, %field : i32
    llvm.store %merged, %slot : i32, !llvm.ptr
    %byte = llvm.load %slot : !llvm.ptr -> i8
    %four = arith.constant 4 : i8
    %nibble = arith.shrui %byte, %four : i8
    vector.print %nibble : i8
    llvm.store %nibble, %out : i8, !llvm.ptr
    %second = llvm.getelementptr %out[1] : (!llvm.ptr) -> !llvm.ptr, i32
    "llvm.intr.memcpy.inline"(%second, %slot) <{isVolatile = false, len = 2 : i32}> : (!llvm.ptr, !llvm.ptr) -> ()`);
  expect(out[0]).toBe(5);
  expect([...indefinite[0].mask]).toEqual([0, 0, 0, 0, 0x0f, 0xff, 0, 0]);
});

test("the unused lane of a stored float3 is not an error", () => {
  const { indefinite } = run(`%v = arith.constant dense<7> : vector<3xi16>
    %w = llvm.shufflevector %v, %v [0, 1, 2, -1] : vector<3xi16>
    llvm.store %w, %out : vector<4xi16>, !llvm.ptr`);
  expect([...indefinite[0].poison]).toEqual([0, 0, 0, 0, 0, 0, 1, 1]);
});

test("allowPoison shows poison instead of failing", () => {
  const body = "llvm.store %poison, %out : i32, !llvm.ptr\nvector.print %poison : i32";
  const { indefinite, output } = run(body, { allowPoison: true });
  expect([output, [...indefinite[0].poison]]).toEqual(["poison\n", [1, 1, 1, 1, 0, 0, 0, 0]]);
  const shift =
    "func.func @f(%a: vector<2xi8>) -> vector<2xi8> { %x = arith.shli %a, %a : vector<2xi8> return %x : vector<2xi8> }";
  expect(callable(shift, "f", { allowPoison: true })([1, 9])).toEqual([[2n, { poison: true, bits: 0n, mask: 255n }]]);
  expect(() => callable(shift)([1, 9])).toThrow("the result is poison");
});

test("freeze picks the bits that it is told to, and says so", () => {
  const body = "%x = llvm.freeze %poison : i32\nvector.print %x : i32";
  expect(run(body)).toMatchObject({ output: "0\n", hasFrozen: true });
  expect(run(body, { frozenBit: 1 }).output).toBe("-1\n");
});
