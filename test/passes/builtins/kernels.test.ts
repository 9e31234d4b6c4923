// The builtins that touch memory or involve other invocations, and the geometric and common functions.
import { describe, expect } from "vitest";
import { llvmOf, needsOf, RUNNERS } from "../../support/kernels.ts";
import { testWith } from "../../support/tools.ts";

const range = (length, each = (i) => i) => Array.from({ length }, (_, i) => each(i));
const total = (list) => list.reduce((a, b) => a + b, 0);

describe.each([
  ["interpreter", "0"],
  ["webgpu", "2"],
])("on %s at -O%s", (runner, optimize) => {
  const test = testWith("clang", ...needsOf(runner));
  const run = (source, buffers, options = {}) => RUNNERS[runner](llvmOf(source, { optimize }), buffers, options);

  test("work-item functions, also along a dimension that is not constant", async () => {
    const out = new Uint32Array(24 * 4 * 6);
    await run(
      `kernel void test(global uint *out) {
          out += 24 * get_global_linear_id();
          for (uint d = 0; d < 4; d++) {
            *out++ = get_global_id(d), *out++ = get_local_id(d), *out++ = get_group_id(d);
            *out++ = get_global_size(d) * 100 + get_local_size(d) * 10 + get_num_groups(d);
            *out++ = get_global_offset(d), *out++ = get_local_linear_id();
          }
        }`,
      [out],
      { global: [4, 6], local: [2, 3] },
    );
    const wanted = range(24, (i) => {
      const [x, y] = [i % 4, i >> 2];
      const rows = [
        [x, x % 2, x >> 1, 422],
        [y, y % 3, Math.floor(y / 3), 632],
        [0, 0, 0, 111],
        [0, 0, 0, 111],
      ];
      return rows.flatMap((row) => [...row, 0, (y % 3) * 2 + (x % 2)]);
    });
    expect([...out]).toEqual(wanted.flat());
  });

  test("the atomics of OpenCL 1.x", async () => {
    const cells = Int32Array.of(0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0);
    await run(
      `kernel void test(global int *cells) {
          int i = get_global_id(0);
          atomic_add(cells, i), atom_sub(cells + 1, i), atomic_inc(cells + 2), atomic_dec(cells + 3);
          atomic_min(cells + 4, i - 5), atomic_max((global uint *)cells + 5, i - 5);
          atomic_and(cells + 6, ~(1 << i)), atomic_or(cells + 7, 1 << i), atomic_xor(cells + 8, 3 << i);
          atomic_xchg((global float *)cells + 9, 2.0f);
          if (atomic_cmpxchg(cells + 10, 0, 7) == 0) atomic_inc(cells + 11);
        }`,
      [cells],
      { global: 16, local: 8 },
    );
    expect([...cells]).toEqual([120, -120, 16, -16, -5, -1, -65536, 65535, 65537, 0x40000000, 7, 1]);
  });

  test("the atomics of OpenCL 2.0", async () => {
    const cells = Int32Array.of(0, 0, 1, 0, 0, 0);
    await run(
      `kernel void test(global atomic_int *cells) {
          int i = get_global_id(0);
          atomic_fetch_add(cells, i);
          atomic_fetch_min_explicit(cells + 1, -i, memory_order_relaxed, memory_scope_device);
          int seen = atomic_load_explicit(cells + 2, memory_order_acquire);
          while (!atomic_compare_exchange_weak(cells + 2, &seen, 3 * seen)) {}
          if (!atomic_flag_test_and_set((global atomic_flag *)cells + 3)) atomic_store(cells + 4, atomic_exchange(cells + 5, 9) + 4);
        }`,
      [cells],
      { global: 8, local: 4 },
    );
    expect([...cells]).toEqual([28, -7, 3 ** 8, 1, 4, 9]);
  });

  test("vector loads and stores at any element, and halves with each rounding", async () => {
    const [bytes, halves, floats] = [
      Uint8Array.from(range(16)),
      new Uint16Array(12),
      Float32Array.of(1.0007, -1.0003, 0, 0, 0),
    ];
    await run(
      `kernel void test(global uchar *bytes, global half *halves, global float *floats) {
          vstore3(vload3(1, bytes + 1).zyx, 3, bytes);
          float2 x = vload2(0, floats);
          vstore_half2(x, 0, halves), vstore_half2_rtz(x, 1, halves), vstore_half2_rtp(x, 2, halves), vstore_half2_rtn(x, 3, halves);
          vstorea_half3((float3)(0.5f, 2, 65504), 2, halves);
          vstore3(vloada_half3(2, halves) + vload_half(0, halves), 0, floats + 2);
        }`,
      [bytes, halves, floats],
    );
    expect([...bytes.slice(8, 13)]).toEqual([8, 6, 5, 4, 12]);
    expect([...halves]).toEqual([
      0x3c01, 0xbc00, 0x3c00, 0xbc00, 0x3c01, 0xbc00, 0x3c00, 0xbc01, 0x3800, 0x4000, 0x7bff, 0,
    ]);
    expect([...floats.slice(2)]).toEqual([0.5, 2, 65504].map((x) => Math.fround(x + 1 + 2 ** -10)));
  });

  test("copies by a workgroup, with and without a stride", async () => {
    const [input, out] = [Int32Array.from(range(44)), new Int32Array(22)];
    await run(
      `kernel void test(global const int2 *in, global int2 *out) {
          local int2 tile[11];
          event_t event = async_work_group_strided_copy(tile, in, 11, 2, 0);
          wait_group_events(1, &event);
          event = async_work_group_copy(out, tile, 11, 0);
          wait_group_events(1, &event);
        }`,
      [input, out],
      { global: 4, local: 4 },
    );
    expect([...out]).toEqual(range(11, (i) => [4 * i, 4 * i + 1]).flat());
  });

  test("reductions, scans, votes and broadcasts of a workgroup", async () => {
    const out = new BigInt64Array(6 * 12);
    await run(
      `kernel void test(global long *out) {
          int i = get_global_id(0);
          out += 6 * i;
          out[0] = work_group_reduce_add((long)i << 31);
          out[1] = work_group_scan_inclusive_max(i ^ 5);
          out[2] = work_group_scan_exclusive_min(-i);
          out[3] = work_group_broadcast(i * 1.5f, 2);
          out[4] = work_group_all(i != 7);
          out[5] = work_group_any(i == 7);
        }`,
      [out],
      { global: 12, local: 6 },
    );
    const wanted = range(12, (i) => {
      const group = range(6, (lane) => i - (i % 6) + lane);
      const highest = Math.max(...group.filter((j) => j <= i).map((j) => j ^ 5));
      return [total(group) * 2 ** 31, highest, i % 6 ? 1 - i : 2 ** 31 - 1, group[2] * 1.5, +(i < 6), +(i >= 6)];
    });
    expect([...out]).toEqual(wanted.flat().map(BigInt));
  });

  test("a workgroup that is larger than the memory for its exchanges", async () => {
    const size = runner === "interpreter" ? 1100 : 300;
    const out = new Int32Array(size);
    const source = `kernel void test(global int *out) {
      int i = get_local_id(0);
      out[i] = work_group_scan_inclusive_add(1) + work_group_broadcast(i, get_local_size(0) - 1);
    }`;
    await run(source, [out], { global: size, local: size });
    expect([...out]).toEqual(range(size, (i) => i + size));
  });

  test("sub-group functions, whatever the size of a sub-group", async () => {
    const out = new Int32Array(8 * 16);
    await run(
      `#pragma OPENCL EXTENSION cl_khr_subgroups : enable
        kernel void test(global int8 *out) {
          int lane = get_sub_group_local_id();
          out[get_global_id(0)] = (int8)(lane, get_sub_group_size(), sub_group_reduce_add(lane), sub_group_scan_exclusive_add(2),
            sub_group_scan_inclusive_min(-lane), sub_group_reduce_max((long)lane << 33) >> 33,
            sub_group_broadcast(lane + 7, 1), sub_group_any(lane == 1) + 2 * sub_group_all(lane == 1));
        }`,
      [out],
      { global: 16, local: 16 },
    );
    const size = out[1];
    const row = (lane) => [lane, size, total(range(size)), 2 * lane, 0 - lane, size - 1, 8, 1];
    expect([...out]).toEqual(range(16, (i) => row(i % size)).flat());
  });

  test("geometric, common and native functions", async () => {
    const cases = {
      "length((float2)(3e30f, 4e30f) * one)": 5e30,
      "length((float3)(1e-30f, 2e-30f, 2e-30f) * one)": 3e-30,
      "distance((float4)(one), (float4)(2, 0, 2, 0))": 2,
      "normalize((float2)(3e30f, -4e30f) * one).y": -0.8,
      "normalize((float2)(INFINITY, one)).x": 1,
      "normalize((float2)(one - 1)).x": 0,
      "fast_normalize((float2)(3, 4) * one).x": 0.6,
      "fast_distance(one, 4.0f)": 3,
      "dot(cross((float3)(1, 2, 3) * one, (float3)(4, 5, 6)), (float3)(100, 10, 1))": -243,
      "mix((float2)(one), (float2)(5), 0.25f).y": 2,
      "smoothstep(0.0f, 4.0f, (float2)(one)).x": 0.15625,
      "step(2.0f, (float2)(one, 2)).y + step(2.0f, one)": 1,
      "sign(-3 * one) + sign(NAN * one)": -1,
      "degrees(radians(90 * one))": 90,
      "fract(-1.25f * one, &whole) * 10 + whole": 5.5,
      "sincos(one, &whole) + whole": Math.sin(1) + Math.cos(1),
      "maxmag(-3 * one, 2.0f) + minmag(-3 * one, 2.0f)": -1,
      "ilogb(1000 * one)": 9,
      "(float)isnan(powr(-one, 2.0f)) + powr(4 * one, 0.5f)": 3,
      "lgamma_r(-0.5f * one, &sign_) * sign_": -Math.log(2 * Math.sqrt(Math.PI)),
      "native_exp(one) + half_log10(100 * one) + native_powr(2 * one, 3.0f) + native_recip(4 * one)": Math.E + 10.25,
    };
    const out = new Float32Array(Object.keys(cases).length).fill(1);
    const lines = Object.keys(cases).map((expression, i) => `out[${i}] = ${expression};`);
    await run(`kernel void test(global float *out) { float one = *out, whole; int sign_; ${lines.join("\n")} }`, [out]);
    for (const [i, [expression, wanted]] of Object.entries(cases).entries())
      expect(Math.abs(out[i] - wanted), expression).toBeLessThanOrEqual(1e-5 * Math.abs(wanted));
  });
});
