import { describe, expect, test } from "vitest";
import { compile } from "../../../src/api/compile.ts";
import { randomBits } from "../../support/floats.ts";
import { callable, launch, printed } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";
import { mlirRunner, run, testWith } from "../../support/tools.ts";

test("ops keep their flags, and functions their launch size and parameter attributes", () => {
  const text = opt(
    `define spir_kernel void @k(ptr byval(i64) %p, i32 %a, float %x) !reqd_work_group_size !0 {
      %sum = add nuw i32 %a, 1
      %half = lshr exact i32 %sum, 1
      %square = fmul nnan afn float %x, %x
      %same = icmp eq ptr %p, null
      ret void
    }
    !0 = !{i32 8, i32 2, i32 1}`,
    "lift-llvm",
  );
  for (const wanted of [
    /func\.func @k\(.*llvm\.byval = i64.*gpu\.kernel, nc\.workgroup_size = array<i32: 8, 2, 1>/,
    /arith\.addi .* overflow<nuw>/,
    /arith\.shrui .* exact/,
    /arith\.mulf .* fastmath<nnan,afn>/,
    /llvm\.icmp "eq"/,
  ])
    expect(text).toMatch(wanted);
});

/** Each is the body of a function of `%a` and `%b`, which leaves an i64 in `%r`. */
const overflowing = (name, type) => `
  %x = trunc i64 %a to ${type}
  %y = trunc i64 %b to ${type}
  %pair = call {${type}, i1} @llvm.${name}.with.overflow.${type}(${type} %x, ${type} %y)
  %value = extractvalue {${type}, i1} %pair, 0
  %flag = extractvalue {${type}, i1} %pair, 1
  %wide = zext ${type} %value to i64
  %other = xor i64 %wide, -1
  %r = select i1 %flag, i64 %other, i64 %wide`;

const onFloat = (type, call) => `
  %bits = trunc i64 %a to i32
  %x = bitcast i32 %bits to float
  %value = call ${type} ${call}
  %r = zext ${type} %value to i64`;

const onLanes = (steps) => `
  %x = bitcast i64 %a to <4 x i16>
  %y = trunc i64 %b to i16
  %lane = and i64 %b, 3
  ${steps}
  %r = zext i16 %value to i64`;

const BODIES = {
  ...Object.fromEntries(
    ["sadd", "uadd", "ssub", "usub", "smul", "umul"].flatMap((name) =>
      ["i5", "i32"].map((type) => [`${name}.with.overflow.${type}`, overflowing(name, type)]),
    ),
  ),
  ...Object.fromEntries(
    ["add", "mul", "xor", "smin", "umax"].map((name) => [
      `reduce.${name}`,
      onLanes(`%value = call i16 @llvm.vector.reduce.${name}.v4i16(<4 x i16> %x)`),
    ]),
  ),
  ...Object.fromEntries(
    ["sshl", "ushl"].map((name) => [
      `${name}.sat`,
      `%by = and i64 %b, 63\n%r = call i64 @llvm.${name}.sat.i64(i64 %a, i64 %by)`,
    ]),
  ),
  ...Object.fromEntries(
    [1, 2, 4, 24, 96, 128, 264, 783].map((mask) => [
      `is.fpclass.${mask}`,
      onFloat("i1", `@llvm.is.fpclass.f32(float %x, i32 ${mask})`),
    ]),
  ),
  "fptosi.sat": onFloat("i13", "@llvm.fptosi.sat.i13.f32(float %x)"),
  "fptoui.sat": onFloat("i32", "@llvm.fptoui.sat.i32.f32(float %x)"),
  expect: "%r = call i64 @llvm.expect.i64(i64 %a, i64 1)",
  extractelement: onLanes("%value = extractelement <4 x i16> %x, i64 %lane"),
  insertelement: onLanes(`%z = insertelement <4 x i16> %x, i16 %y, i64 %lane
    %value = extractelement <4 x i16> %z, i32 2`),
};

testWith("lli")("intrinsics and lane accesses compute what lli does", () => {
  const random = randomBits(3);
  const edges = [
    0n,
    1n,
    0x80000000n,
    0x7fffffffn,
    0x7f800000n,
    0xff800000n,
    0x7fa00000n,
    0x80000005n,
    0x4f800000n,
    2n ** 64n - 1n,
  ];
  const inputs = Array.from({ length: 40 }, (_, i) => [
    edges[i % 20] ?? random(64),
    i % 3 ? random(64) : edges[i % 10],
  ]);
  const functions = Object.entries(BODIES)
    .map(([name, body]) => `define i64 @f.${name}(i64 %a, i64 %b) {\n${body}\nret i64 %r\n}`)
    .join("\n");
  const calls = Object.keys(BODIES).flatMap((name) => inputs.map(([a, b]) => `@f.${name}(i64 ${a}, i64 ${b})`));
  const prints = calls.map(
    (call, i) => `%v${i} = call i64 ${call}\ncall i32 (ptr, ...) @printf(ptr @format, i64 %v${i})`,
  );
  const wanted = run(
    ["lli", "-O0"],
    `${functions}\n@format = constant [5 x i8] c"%lu\\0A\\00"\ndeclare i32 @printf(ptr, ...)
    define i32 @main() {\n${prints.join("\n")}\nret i32 0\n}`,
  ).split("\n");
  const lifted = transformed(functions, "lift-llvm");
  for (const name of Object.keys(BODIES)) {
    const compute = callable(lifted, `f.${name}`);
    expect(
      inputs.map(([a, b]) => `${compute(a, b)}`),
      name,
    ).toEqual(wanted.splice(0, inputs.length));
  }
});

testWith("mlir-opt", "mlir-runner")("structured control flow becomes branches that compute the same", () => {
  const program = (print) => `
    func.func @f(%n: index) -> i64 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c5 = arith.constant 5 : index
      %one = arith.constant 1 : i64
      %limit = arith.constant 1000 : i64
      %total = scf.for %i = %c0 to %c5 step %c1 iter_args(%outer = %one) -> i64 {
        %inner = scf.for %j = %i to %n step %c1 iter_args(%x = %outer) -> i64 {
          %next = scf.index_switch %j -> i64
          case 2 {
            %grown = scf.while (%y = %x) : (i64) -> i64 {
              %small = arith.cmpi slt, %y, %limit : i64
              scf.condition(%small) %y : i64
            } do {
            ^bb0(%y: i64):
              %twice = arith.addi %y, %y : i64
              scf.yield %twice : i64
            }
            scf.yield %grown : i64
          }
          default {
            %first = arith.cmpi eq, %i, %j : index
            %step = scf.if %first -> i64 {
              %index = scf.execute_region -> i64 {
                %cast = arith.index_cast %i : index to i64
                scf.yield %cast : i64
              }
              scf.yield %index : i64
            } else {
              scf.yield %one : i64
            }
            %sum = arith.addi %x, %step : i64
            scf.yield %sum : i64
          }
          scf.yield %next : i64
        }
        scf.yield %inner : i64
      }
      return %total : i64
    }
    ${print ? `func.func @main() { %n = arith.constant 7 : index\n%r = call @f(%n) : (index) -> i64\nvector.print %r : i64\nreturn }` : ""}`;
  expect(opt(program(false), "lift-llvm")).not.toContain("scf.");
  expect(printed(transformed(program(true), "lower-gpu"))).toBe(mlirRunner(program(true)));
});

describe("what cannot be compiled", () => {
  const kernel = (body, rest = "") =>
    `define spir_kernel void @k(ptr addrspace(1) %out) {\n${body}\nret void\n}\n${rest}`;
  test.each([
    [
      "2:1: error: 'mystery' is called but not defined",
      kernel("call void @_Z7mysteryi(i32 1)", "declare void @_Z7mysteryi(i32)"),
    ],
    ["2:1: error: 'sinf' is called but not defined", kernel("call void @sinf(i32 1)", "declare void @sinf(i32)")],
    ["2:1: error: 'malloc' needs a heap", kernel("%p = call ptr @malloc(i64 1)", "declare ptr @malloc(i64)")],
    ["2:1: error: inline assembly", kernel('call void asm sideeffect "nop", ""()')],
    ["3:1: error: function pointers", kernel("%f = load ptr, ptr addrspace(1) %out\ncall void %f()")],
    ["6:1: error: recursion", kernel("call void @f()", "define void @f() {\ncall void @f()\nret void\n}")],
    ["variable number of arguments", kernel("call void (...) @f()", "define void @f(...) {\nret void\n}")],
    [
      "2:1: error: this target has no output",
      kernel("call i32 (ptr, ...) @printf(ptr null)", "declare i32 @printf(ptr, ...)"),
    ],
    [
      "2:1: error: images",
      kernel("call i32 @_Z15get_image_widthPv(ptr null)", "declare i32 @_Z15get_image_widthPv(ptr)"),
    ],
  ])("%s", (message, text) => {
    expect(() => compile(text, { target: "wgsl" })).toThrow(message);
  });

  test("for OpenCL an unknown function stays, to be linked", () => {
    const text = opt(kernel("call void @other()", "declare void @other()"), "lower-builtins,lift-llvm{target=opencl}");
    expect(text).toContain("func.func private @other()");
  });
});

test("SPIR-V's builtin variables and functions are work-item queries", () => {
  const text = opt(
    `@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
    declare i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32)
    define i64 @f() {
      %y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 8)
      %z = call i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 2)
      %sum = add i64 %y, %z
      ret i64 %sum
    }`,
    "lower-builtins",
  );
  expect(text.match(/nc\.work_item \w+ \d/g)).toEqual(["nc.work_item global_id 1", "nc.work_item group_id 2"]);
});

test("a builtin variable at any index, a gather, a scatter and a SPIR-V group sum", () => {
  const data = Int32Array.of(1, 10, 20, 30, 0, 0);
  const text = `@__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
    declare i32 @_Z17__spirv_GroupIAddiii(i32, i32, i32)
    define spir_kernel void @k(ptr addrspace(1) %data) {
      %axis = load i32, ptr addrspace(1) %data
      %place = getelementptr i64, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i32 %axis
      %size = load i64, ptr addrspace(1) %place
      %narrow = trunc i64 %size to i32
      %sum = call i32 @_Z17__spirv_GroupIAddiii(i32 2, i32 0, i32 %narrow)
      %others = insertelement <2 x i32> zeroinitializer, i32 %sum, i32 1
      %from = getelementptr i32, ptr addrspace(1) %data, <2 x i32> <i32 3, i32 99>
      %to = getelementptr i32, ptr addrspace(1) %data, <2 x i32> <i32 5, i32 4>
      %lanes = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> %from, i32 4, <2 x i1> <i1 1, i1 0>, <2 x i32> %others)
      call void @llvm.masked.scatter.v2i32.v2p1(<2 x i32> %lanes, <2 x ptr addrspace(1)> %to, i32 4, <2 x i1> <i1 1, i1 1>)
      ret void
    }
    declare <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)>, i32, <2 x i1>, <2 x i32>)
    declare void @llvm.masked.scatter.v2i32.v2p1(<2 x i32>, <2 x ptr addrspace(1)>, i32, <2 x i1>)`;
  launch(text, [data], { global: [2, 3], local: [2, 3], allowRaces: true });
  expect([...data.slice(4)]).toEqual([18, 30]);
  expect(compile(text, { target: "wgsl", verifyEach: true }).code).toContain("workgroupBarrier");
});
