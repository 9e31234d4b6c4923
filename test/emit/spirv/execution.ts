// The tests that run SPIR-V on a driver. Each target has a process of its own, as the CPU drivers' LLVMs clash in one.
import { expect } from "vitest";
import { launch } from "../../support/interpret.ts";
import { llvmOf } from "../../support/kernels.ts";
import { randomFunction } from "../../support/random-cfg.ts";
import { runSpirv } from "../../support/spirv.ts";
import { testWith } from "../../support/tools.ts";

const words = (list) => list.split(" ");
export const times = (count, each) => Array.from({ length: count }, (_, i) => each(i));

/** Each case is instructions, parted by `;`, that compute the i64 `%r` from `%a` and `%b`, which have the type. */
function kernelOf(type, cases) {
  const functions = cases.map(
    (body, i) =>
      `define internal i64 @case${i}(${type} %a, ${type} %b) {\n${body.replaceAll(";", "\n")}\nret i64 %r\n}`,
  );
  const calls = cases.map(
    (_, i) => `%r${i} = call i64 @case${i}(${type} %a, ${type} %b)
      %to${i} = getelementptr [${cases.length} x i64], ptr addrspace(1) %out, i64 %id, i64 ${i}
      store i64 %r${i}, ptr addrspace(1) %to${i}, align 8`,
  );
  return `declare spir_func i64 @_Z13get_global_idj(i32)
    ${functions.join("\n")}
    define spir_kernel void @main(ptr addrspace(1) %in, ptr addrspace(1) %out) {
      %id = call spir_func i64 @_Z13get_global_idj(i32 0)
      %first = getelementptr [2 x i64], ptr addrspace(1) %in, i64 %id, i64 0
      %second = getelementptr [2 x i64], ptr addrspace(1) %in, i64 %id, i64 1
      %a = load ${type}, ptr addrspace(1) %first, align 8
      %b = load ${type}, ptr addrspace(1) %second, align 8
      ${calls.join("\n")}
      ret void
    }`;
}

async function expectLikeInterpreter(target, type, cases, values, options = {}) {
  const pairs = BigUint64Array.from(values.flatMap((a) => values.flatMap((b) => [a, b])));
  const [source, global] = [kernelOf(type, cases), pairs.length / 2];
  const [expected, got] = times(2, () => new BigUint64Array(cases.length * global));
  launch(source, [pairs, expected], { global });
  await runSpirv(target, source, [pairs, got], { global, ...options });
  const column = (results, i) => [...results].filter((_, at) => at % cases.length === i);
  for (const [i, body] of cases.entries()) expect(column(got, i), body).toEqual(column(expected, i));
}

const widened = (type, value, cast = "zext") =>
  type === "i64" ? `%r = ${value}` : `%v = ${value}; %r = ${cast} ${type} %v to i64`;

function integerCases(width) {
  const t = `i${width}`;
  const divisor = `%m = and ${t} %b, -2; %d = or ${t} %m, 2`;
  return [
    ...words("add sub mul and or xor").map((op) => widened(t, `${op} ${t} %a, %b`)),
    ...words("udiv urem sdiv srem").map((op) => `${divisor}; ${widened(t, `${op} ${t} %a, %d`, "sext")}`),
    ...words("shl lshr ashr").map((op) => `%s = and ${t} %b, ${width - 1}; ${widened(t, `${op} ${t} %a, %s`)}`),
    ...words("eq ne ult ule ugt uge slt sle sgt sge").map((test) => widened("i1", `icmp ${test} ${t} %a, %b`, "sext")),
    ...words("umin umax smin smax uadd.sat").map((op) => widened(t, `call ${t} @llvm.${op}.${t}(${t} %a, ${t} %b)`)),
    ...words("ctlz cttz abs").map((op) => widened(t, `call ${t} @llvm.${op}.${t}(${t} %a, i1 false)`)),
    ...words("ctpop bitreverse").map((op) => widened(t, `call ${t} @llvm.${op}.${t}(${t} %a)`)),
    widened("i1", `trunc ${t} %a to i1`),
    `%x = zext ${t} %a to i128; %y = sext ${t} %b to i128; %p = mul i128 %x, %y; %q = add i128 %p, %y
      %h = lshr i128 %q, 64; %r = trunc i128 %h to i64`,
  ];
}

const FLOAT_TESTS = words("oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno");
const floatBits = (...values) => [...new Uint32Array(Float32Array.from(values).buffer)].map(BigInt);
const doubleBits = (...values) => [...new BigUint64Array(Float64Array.from(values).buffer)];

export function testExecution(target) {
  const onDriver = testWith(target, "spirv-val");

  for (const width of [8, 16, 32, 64]) {
    onDriver(`integer ops on ${width} bits`, async () => {
      const top = 1n << BigInt(width - 1);
      await expectLikeInterpreter(target, `i${width}`, integerCases(width), [
        0n,
        1n,
        7n,
        top - 1n,
        top,
        2n * top - 7n,
        2n * top - 1n,
      ]);
    });
  }

  onDriver("comparisons of floats", async () => {
    const cases = FLOAT_TESTS.map((test) => widened("i1", `fcmp ${test} float %a, %b`));
    await expectLikeInterpreter(target, "float", cases, floatBits(0, -0, 1, -2.5, Infinity, NaN));
  });

  onDriver("a product and a sum round twice", async () => {
    const body = `%p = fmul float %a, %b; %s = fadd float %p, -1.0; ${widened("i32", "bitcast float %s to i32")}`;
    await expectLikeInterpreter(target, "float", [body], floatBits(1 + 2 ** -23, 1 - 2 ** -23));
  });

  onDriver("f64 keeps its subnormals by default", async () => {
    const body = "%p = fmul double %a, %b; %r = bitcast double %p to i64";
    await expectLikeInterpreter(target, "double", [body], doubleBits(1.5e-323, 0.5, 3));
  });

  onDriver("f64 is native without i64", async () => {
    const body = "%p = fsub double %a, %b; %r = bitcast double %p to i64";
    await expectLikeInterpreter(target, "double", [body], doubleBits(0.1, -3e200), { features: ["float64"] });
  });

  onDriver("a trap in a called function ends the invocation", async () => {
    const source = `define spir_func void @check(i1 %fails) noinline {
        br i1 %fails, label %stop, label %fine
      stop:
        call void @llvm.trap()
        unreachable
      fine:
        ret void
      }
      declare spir_func i64 @_Z13get_global_idj(i32)
      define spir_kernel void @main(ptr addrspace(1) %out) {
        %id = call spir_func i64 @_Z13get_global_idj(i32 0)
        %odd = trunc i64 %id to i1
        call spir_func void @check(i1 %odd)
        %at = getelementptr i32, ptr addrspace(1) %out, i64 %id
        store i32 7, ptr addrspace(1) %at
        ret void
      }`;
    const out = new Uint32Array(4);
    await runSpirv(target, source, [out], { global: 4 });
    expect([...out]).toEqual([7, 0, 7, 0]);
  });

  onDriver("random control flow", async () => {
    const seeds = times(12, (i) => i);
    const calls = seeds.map((seed) => `%r${seed} = func.call @f${seed}(%x, %r${seed - 1}) : (i32, i32) -> i32`);
    const mlir = `${seeds.map((seed) => randomFunction(seed, `f${seed}`)).join("\n")}
      func.func @main(%out: !llvm.ptr<1>) attributes {gpu.kernel} {
        %id = nc.work_item global_id 0 : i32
        %at = llvm.getelementptr %out[%id] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
        %x = llvm.load %at : !llvm.ptr<1> -> i32
        %r-1 = arith.constant 0x2545f491 : i32
        ${calls.join("\n")}
        llvm.store %r${seeds.at(-1)}, %at : i32, !llvm.ptr<1>
        return
      }`;
    const [expected, got] = times(2, () => Uint32Array.from({ length: 32 }, (_, i) => Math.imul(i + 1, 0x9e3779b1)));
    launch(mlir, [expected], { global: 32, entry: "main" });
    await runSpirv(target, mlir, [got], { global: 32, local: 16 });
    expect(got).toEqual(expected);
  });

  testWith(
    target,
    "spirv-val",
    "clang",
  )("every question about the launch", async () => {
    const questions = words("global_id local_id group_id local_size num_groups global_size global_offset");
    const answers = [
      ...questions.flatMap((question) => times(3, (axis) => `get_${question}(${axis})`)),
      "get_work_dim()",
    ];
    const source = llvmOf(`kernel void k(global uint *out) {
      out += ${answers.length} * get_global_linear_id();
      ${answers.map((answer, i) => `out[${i}] = ${answer};`).join("\n")}
    }`);
    const sizes = { global: [4, 6, 2], local: [2, 3, 1] };
    const [expected, got] = times(2, () => new Uint32Array(48 * answers.length));
    launch(source, [expected], sizes);
    await runSpirv(target, source, [got], sizes);
    expect(got).toEqual(expected);
  });

  testWith(
    target,
    "spirv-val",
    "clang",
  )("sub-groups", async () => {
    const source = llvmOf(`#pragma OPENCL EXTENSION cl_khr_subgroups : enable
      kernel void k(global int *out) {
        int lane = get_sub_group_local_id(), size = get_sub_group_size();
        out[get_global_id(0)] = (sub_group_reduce_add(2) == 2 * size) | (sub_group_scan_exclusive_add(1) == lane) << 1
          | (sub_group_reduce_min(-lane) == 1 - size) << 2 | (sub_group_broadcast(lane + 5, 1) == 6) << 3
          | (sub_group_any(lane == 1) && !sub_group_all(lane == 1)) << 4 | (sub_group_reduce_max(lane * 1.0f) == size - 1) << 5;
      }`);
    const out = new Int32Array(32);
    await runSpirv(target, source, [out], { global: 32, local: 32 });
    expect([...out]).toEqual(times(32, () => 63));
  });
}
