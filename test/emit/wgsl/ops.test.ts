import { expect, test } from "vitest";
import { launch } from "../../support/interpret.ts";
import { testWith } from "../../support/tools.ts";
import { runWgsl, sharedDevice, wgslOf } from "../../support/webgpu.ts";

const buffer = (name, binding, more = "written") =>
  `nc.memory storage @${name} : i32 {owner = "main", parameter = ${binding} : i32, binding = ${binding} : i32, ${more}}`;
const kernelOf = (body, memories = buffer("out", 0)) =>
  `${memories}\nfunc.func @main() attributes {gpu.kernel} {\n${body}\nreturn\n}`;
const floatBits = (...values) => [...new Uint32Array(Float32Array.from(values).buffer)];

/** Each case is ops, parted by `;`, that compute the i32 `%r` from `%a` and `%b`, or from the same bits as `%x` and `%y`. */
async function expectLikeInterpreter(cases, values, features = []) {
  const pairs = values.flatMap((a) => values.flatMap((b) => [a, b]));
  const count = pairs.length / 2;
  const regions = cases.map(
    (ops, i) => `%at${i} = arith.constant ${i * count} : i32
      %to${i} = arith.addi %at${i}, %id : i32
      scf.if %true {\n${ops.replaceAll(";", "\n")}\nnc.store %r, @out[%to${i}] : i32\n}`,
  );
  const mlir = kernelOf(
    `%id = nc.work_item global_id 0 : i32
    %true = arith.constant true
    %one = arith.constant 1 : i32
    %mask = arith.constant 31 : i32
    %first = arith.addi %id, %id : i32
    %second = arith.addi %first, %one : i32
    %a = nc.load @in[%first] : i32
    %b = nc.load @in[%second] : i32
    %x = arith.bitcast %a : i32 to f32
    %y = arith.bitcast %b : i32 to f32
    ${regions.join("\n")}`,
    `${buffer("in", 0)}\n${buffer("out", 1)}`,
  );
  const [expected, got] = [0, 1].map(() => new Uint32Array(cases.length * count));
  launch(mlir, [Uint32Array.from(pairs), expected], { global: count });
  await runWgsl(wgslOf(mlir, features), [Uint32Array.from(pairs), got], { global: count });
  for (const [i, ops] of cases.entries())
    expect([...got.subarray(i * count, (i + 1) * count)], ops).toEqual([
      ...expected.subarray(i * count, (i + 1) * count),
    ]);
}

const words = (list) => list.split(" ");
const asWord = (test) => `%c = ${test}; %r = arith.extui %c : i1 to i32`;
const asBits = (float) => `%f = ${float}; %r = arith.bitcast %f : f32 to i32`;

testWith("webgpu")("integer ops", async () => {
  const divisor = "%k = arith.constant 6 : i32; %m = arith.ori %b, %k : i32; %d = arith.xori %m, %one : i32";
  const short = "%k = arith.constant 65535 : i32; %s = arith.andi %a, %k : i32";
  const cases = [
    ...words("addi subi muli andi ori xori minui minsi maxui maxsi").map((op) => `%r = arith.${op} %a, %b : i32`),
    ...words("divui remui").map((op) => `${divisor}; %r = arith.${op} %a, %d : i32`),
    ...words("divsi remsi").map((op) => `${divisor}; %n = arith.ori %a, %one : i32; %r = arith.${op} %n, %d : i32`),
    ...words("shli shrui shrsi").map((op) => `%s = arith.andi %b, %mask : i32; %r = arith.${op} %a, %s : i32`),
    ...words("eq ne ult ule ugt uge slt sle sgt sge").map((predicate) =>
      asWord(`arith.cmpi ${predicate}, %a, %b : i32`),
    ),
    ...words("ctlz cttz ctpop absi").map((op) => `%r = math.${op} %a : i32`),
    "%r = llvm.intr.bitreverse(%a) : (i32) -> i32",
    "%s, %c = arith.addui_extended %a, %b : i32, i1; %r = arith.select %c, %s, %one : i32",
    "%l, %h = arith.mului_extended %a, %b : i32; %r = arith.xori %l, %h : i32",
    `${short}; %l, %r = arith.mului_extended %s, %b : i32`,
    "%c = arith.trunci %a : i32 to i1; %n = arith.xori %c, %true : i1; %r = arith.extsi %n : i1 to i32",
    "%k = arith.constant -3 : i32; %s = arith.addi %a, %k : i32; %t = arith.subi %b, %s : i32; %r = arith.muli %t, %s : i32",
    `%k = arith.constant -2147483648 : i32; ${asWord("arith.cmpi sgt, %a, %k : i32")}`,
    // Written without care, `a < b, a >> 1` would open a template.
    `%l = arith.cmpi ult, %a, %b : i32; %g = arith.cmpi ugt, %a, %one : i32; %e = arith.cmpi eq, %b, %one : i32
      ${asWord("arith.select %e, %g, %l : i1")}`,
  ];
  await expectLikeInterpreter(cases, [0, 1, 31, 0xffff, 0x12345678, 0x7fffffff, 0x80000000, 0xffffffff]);
});

testWith("webgpu")("sums whose terms could cancel keep each rounding", async () => {
  const sum = "%s = arith.addf %x, %y : f32";
  const cases = [
    `${sum}; %d = arith.subf %s, %x : f32; ${asBits("arith.subf %d, %y : f32")}`,
    `%k = arith.constant 12582912.0 : f32; %s = arith.addf %x, %k : f32; ${asBits("arith.subf %s, %k : f32")}`,
    `${sum}; ${asWord("arith.cmpf oeq, %s, %x : f32")}`,
  ];
  await expectLikeInterpreter(cases, floatBits(1e8, 0.1, -2.75, 3e-5));
});

testWith("webgpu")("float comparisons, with NaN and both zeros", async () => {
  const predicates = words("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true");
  const cases = predicates.map((predicate) => asWord(`arith.cmpf ${predicate}, %x, %y : f32`));
  await expectLikeInterpreter(cases, floatBits(0, -0, 1.5, -2, -3, Infinity, -Infinity, NaN));
});

testWith("webgpu")("float arithmetic, conversions and constants", async () => {
  const constants = words("0.1 1.0e10 -16777216.0 0x7F7FFFFF 0x7F800000 0xFF800000 0x7FC00000 0x80000000 0x00000001");
  const cases = [
    ...words("addf subf mulf").map((op) => asBits(`arith.${op} %x, %y : f32`)),
    ...words("arith.negf math.absf math.floor math.roundeven").map((op) => asBits(`${op} %x : f32`)),
    ...words("sitofp uitofp").map((op) => `%s = arith.shrsi %a, %mask : i32; ${asBits(`arith.${op} %s : i32 to f32`)}`),
    "%r = arith.fptosi %x : f32 to i32",
    "%p = math.absf %x : f32; %r = arith.fptoui %p : f32 to i32",
    ...constants.map((constant) => asBits(`arith.constant ${constant} : f32`)),
  ];
  await expectLikeInterpreter(cases, floatBits(1.5, 2.5, -7.25, 1e9));
});

testWith("webgpu")("f16, where the device has it", async ({ skip }) => {
  if (!(await sharedDevice()).features.has("shader-f16")) skip();
  const halves = "%p = nc.from_words %a, %a : f16; %q = nc.from_words %b, %b : f16";
  const cases = [
    ...words("addf mulf").map((op) => `${halves}; %h = arith.${op} %p, %q : f16; %r = nc.low_word %h : f16`),
    `${halves}; ${asBits("arith.extf %p : f16 to f32")}`,
    ...words("0.1 65504.0 0x7C00").map(
      (constant) => `%h = arith.constant ${constant} : f16; %r = nc.low_word %h : f16`,
    ),
  ];
  await expectLikeInterpreter(cases, [0x3c00, 0xc100, 0xffff4200], ["float16"]);
});

testWith("webgpu")("constants that WGSL would reject are accepted in code that does not run", async () => {
  const mlir = kernelOf(
    `%zero = arith.constant 0 : i32
    %least = arith.constant -2147483648 : i32
    %minus = arith.constant -1 : i32
    %forty = arith.constant 40 : i32
    %huge = arith.constant 3.0e38 : f32
    %poison = ub.poison : i32
    %size = nc.work_item local_size 1 : i32
    %a = nc.load @out[%zero] : i32
    %never = arith.cmpi eq, %a, %zero : i32
    scf.if %never {
      %infinite = arith.mulf %huge, %huge : f32
      %nan = arith.bitcast %minus : i32 to f32
      %entry = nc.load @table[%zero] : f32
      %none = arith.addi %size, %minus : i32
      ${[
        "arith.divui %a, %zero : i32",
        "arith.remsi %a, %poison : i32",
        "arith.divui %a, %none : i32",
        "arith.divsi %least, %minus : i32",
        "arith.shli %a, %forty : i32",
        "arith.shli %minus, %forty : i32",
        "arith.fptosi %infinite : f32 to i32",
        "arith.fptosi %nan : f32 to i32",
        "arith.fptosi %entry : f32 to i32",
        "nc.load @own[%forty] : i32",
        "nc.load @sized[%forty] : i32",
        "nc.load @out[%minus] : i32",
      ]
        .map((op, i) => `%r${i} = ${op}\nnc.store %r${i}, @out[%zero] : i32`)
        .join("\n")}
    }`,
    `${buffer("out", 0)}
    nc.memory private @own : i32 {length = 4 : i32, written}
    nc.memory workgroup @sized : i32 {constant_id = 3 : i32, written}
    nc.memory constant @table : f32 {length = 2 : i32, initial = dense<[0x7FC00000, 1.0]> : tensor<2xf32>}`,
  );
  const out = Uint32Array.of(7);
  await runWgsl(wgslOf(mlir), [out]);
  expect(out[0]).toBe(7);
});

testWith("webgpu")("atomics, the signed ones too", async () => {
  const kinds = words("add sub and or xor umin umax smin smax");
  const body = `%id = nc.work_item global_id 0 : i32
    %twenty = arith.constant 20 : i32
    %value = arith.subi %id, %twenty : i32
    ${kinds.map((kind, i) => `%i${i} = arith.constant ${i} : i32\nnc.atomic ${kind} @out[%i${i}], %value`).join("\n")}
    %last = arith.constant ${kinds.length} : i32
    %old = nc.atomic compare_exchange @out[%last], %twenty expecting %i5`;
  const mlir = kernelOf(body, buffer("out", 0, "written, atomic"));
  const [expected, got] = [0, 1].map(() => new Uint32Array(kinds.length + 1).fill(5));
  launch(mlir, [expected], { global: 64, local: 16 });
  await runWgsl(wgslOf(mlir), [got], { global: 64, local: 16 });
  expect(got).toEqual(expected);
});

testWith("webgpu")("sub-group operations, under a branch that only the sub-group agrees on", async () => {
  const mlir = kernelOf(`%id = nc.work_item global_id 0 : i32
    %lane = nc.work_item subgroup_lane 0 : i32
    %size = nc.work_item subgroup_size 0 : i32
    %which = nc.work_item subgroup_id 0 : i32
    %count = nc.work_item subgroup_count 0 : i32
    %zero = arith.constant 0 : i32
    %inside = arith.cmpi ult, %which, %count : i32
    scf.if %inside {
      %negated = arith.subi %zero, %lane : i32
      %least = nc.subgroup smin %negated : i32
      %first = nc.subgroup shuffle %lane from %zero : i32
      %sum = arith.addi %least, %size : i32
      %one = arith.addi %sum, %first : i32
      nc.store %one, @out[%id] : i32
    }`);
  const out = new Uint32Array(128);
  await runWgsl(wgslOf(mlir, ["subgroups"]), [out], { global: 128, local: 128 });
  expect(out).toEqual(new Uint32Array(128).fill(1));
  expect(() => wgslOf(mlir)).toThrow(/error: this needs the feature 'subgroups'/);
});

testWith("webgpu")("a load that is used later sees memory as it was", async () => {
  const out = Uint32Array.of(1, 2);
  const swap = `%zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %a = nc.load @out[%zero] : i32
    %b = nc.load @out[%one] : i32
    %c = arith.addi %a, %one : i32
    nc.store %b, @out[%zero] : i32
    nc.store %c, @out[%one] : i32`;
  await runWgsl(wgslOf(kernelOf(swap)), [out.fill(5, 1)]);
  expect([...out]).toEqual([5, 2]);
});

test.each([
  ["%i = arith.ceildivui %z, %z : i32", /:6:6: error: 'arith.ceildivui' cannot be written in WGSL/],
  ["%r = arith.extui %z : i32 to i64\n%i = arith.trunci %r : i64 to i32", /:6:6: error: WGSL has no type for 'i64'/],
])("what is left illegal is a located error", (ops, error) => {
  const body = `%z = arith.constant 0 : i32\n%f = arith.constant 1.0 : f32\n\n${ops}\nnc.store %i, @out[%z] : i32`;
  expect(() => wgslOf(kernelOf(body))).toThrow(error);
});
