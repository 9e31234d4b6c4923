// Holds the integer, relational and conversion builtins to models in BigInt, for scalars and vectors.
import { describe, expect } from "vitest";
import { randomBits } from "../../support/floats.ts";
import { llvmOf, needsOf, RUNNERS } from "../../support/kernels.ts";
import { testWith } from "../../support/tools.ts";

const TYPES = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
};

function integerType(name) {
  const [width, signed] = [8 * TYPES[name].BYTES_PER_ELEMENT, name[0] !== "u"];
  const least = signed ? -(1n << BigInt(width - 1)) : 0n;
  const greatest = least + (1n << BigInt(width)) - 1n;
  return {
    width,
    least,
    greatest,
    wrap: (x) => (signed ? BigInt.asIntN(width, x) : BigInt.asUintN(width, x)),
    clamp: (x) => (x < least ? least : x > greatest ? greatest : x),
    list: (values) => TYPES[name].from(values.map((x) => (width === 64 ? x : Number(x)))),
  };
}

const abs = (x) => (x < 0n ? -x : x);
const min = (a, b) => (a < b ? a : b);
const max = (a, b) => (a > b ? a : b);

/** Each expression of the vectors `a`, `b` and `c`, with what one of its lanes is. */
function models({ width, clamp }) {
  const bits = (x) => BigInt.asUintN(width, x).toString(2).padStart(width, "0");
  const count = (x, pattern) => BigInt(bits(x).match(pattern)?.join("").length ?? 0);
  const rotated = (text, by) => BigInt(`0b${text.slice(by)}${text.slice(0, by)}`);
  return {
    "abs(a)": abs,
    "abs_diff(a, b)": (a, b) => abs(a - b),
    "add_sat(a, b)": (a, b) => clamp(a + b),
    "sub_sat(a, b)": (a, b) => clamp(a - b),
    "hadd(a, b)": (a, b) => (a + b) >> 1n,
    "rhadd(a, b)": (a, b) => (a + b + 1n) >> 1n,
    "clz(a)": (a) => count(a, /^0+/g),
    "ctz(a)": (a) => count(a, /0+$/g),
    "popcount(a)": (a) => count(a, /1/g),
    "rotate(a, b)": (a, b) => rotated(bits(a), Number(b & BigInt(width - 1))),
    "mul_hi(a, b)": (a, b) => (a * b) >> BigInt(width),
    "mad_hi(a, b, c)": (a, b, c) => ((a * b) >> BigInt(width)) + c,
    "mad_sat(a, b, c)": (a, b, c) => clamp(a * b + c),
    "min(a, b)": min,
    "max(a, (T)5)": (a) => max(a, 5n),
    "clamp(a, min(b, c), max(b, c))": (a, b, c) => min(max(a, min(b, c)), max(b, c)),
    "bitselect(a, b, c)": (a, b, c) => (a & ~c) | (b & c),
    "select(a, b, c)": (a, b, c) => (bits(c)[0] === "1" ? b : a),
    "(V)(select(a.x, b.x, c.x), select(a.y, b.y, c.y))": (a, b, c) => (c ? b : a),
    ...Object.fromEntries(
      Object.keys(TYPES).map((to) => [`CONVERT(convert_${to}2_sat(a))`, (a) => integerType(to).clamp(a)]),
    ),
  };
}

const LANES = 128;

function operands({ width, least, greatest, wrap }, seed) {
  const random = randomBits(seed);
  const edges = [0n, 1n, -1n, least, greatest, least + 1n, greatest >> 1n, 128n];
  return Array.from({ length: LANES }, () => wrap(random(1) ? edges[random(3)] : wrap(random(width)) >> random(4)));
}

/** Rounds an integer to so many significant bits. */
function rounded(x, precision, mode) {
  const unit = 1n << BigInt(Math.max(0, abs(x).toString(2).length - precision));
  const below = x & -unit;
  const isUp = { rtp: true, rtn: false, rtz: x < 0n }[mode];
  return Number(below !== x && isUp ? below + unit : below);
}

describe.each(Object.keys(RUNNERS))("on %s", (runner) => {
  const test = testWith("clang", ...needsOf(runner));
  const run = (source, buffers, global) => RUNNERS[runner](llvmOf(source), buffers, { global, local: 1 });

  test.each(Object.keys(TYPES))("the integer functions of %s", async (name) => {
    const type = integerType(name);
    const cases = Object.entries(models(type));
    const [a, b, c] = [1, 2, 3].map((seed) => operands(type, seed));
    const out = new TYPES[name](LANES * cases.length);
    const source = `typedef ${name} T; typedef ${name}2 V;
      #define CONVERT convert_${name}2
      kernel void test(global V *as, global V *bs, global V *cs, global V *out) {
        uint i = get_global_id(0);
        V a = as[i], b = bs[i], c = cs[i];
        ${cases.map(([expression], row) => `out[${(row * LANES) / 2} + i] = CONVERT(${expression});`).join("\n")}
      }`;
    await run(source, [...[a, b, c].map(type.list), out], LANES / 2);
    for (const [row, [expression, model]] of cases.entries()) {
      const wanted = type.list(a.map((_, i) => type.wrap(model(a[i], b[i], c[i]))));
      expect(out.subarray(row * LANES, (row + 1) * LANES), expression).toEqual(wanted);
    }
  });

  test.each(["int", "uint", "long", "ulong"])("directed conversions of %s to float", async (name) => {
    const type = integerType(name);
    const [inputs, modes] = [operands(type, 4), ["rtz", "rtp", "rtn"]];
    const out = new Float32Array(3 * LANES);
    const lanes = modes.map((mode) => `convert_float_${mode}(in[i])`);
    await run(
      `kernel void test(global ${name} *in, global float *out) {
        uint i = get_global_id(0);
        vstore3((float3)(${lanes}), i, out);
      }`,
      [type.list(inputs), out],
      LANES,
    );
    expect([...out]).toEqual(inputs.flatMap((x) => modes.map((mode) => rounded(x, 24, mode))));
  });

  test.each(["char", "ushort", "int", "ulong"])("saturating conversions of float to %s", async (name) => {
    const type = integerType(name);
    const sizes = [
      0,
      0.5,
      1.5,
      2.5,
      127.5,
      128.25,
      65535.5,
      2 ** 31 - 128,
      2 ** 31,
      2 ** 63,
      2 ** 64,
      Infinity,
      Number.NaN,
    ];
    const inputs = sizes.flatMap((size) => [size, -size]);
    const toEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
    const modes = { rtz: Math.trunc, rtp: Math.ceil, rtn: Math.floor, rte: toEven };
    const out = new TYPES[name](4 * inputs.length);
    const lanes = Object.keys(modes).map((mode) => `convert_${name}_sat_${mode}(in[i])`);
    await run(
      `kernel void test(global float *in, global ${name}4 *out) {
        uint i = get_global_id(0);
        out[i] = (${name}4)(${lanes});
      }`,
      [Float32Array.from(inputs), out],
      inputs.length,
    );
    const model = (x) => (Number.isNaN(x) ? 0n : BigInt(type.clamp(x)));
    expect(out).toEqual(type.list(inputs.flatMap((x) => Object.values(modes).map((round) => model(round(x))))));
  });

  test("a relation is 1 in a scalar and all ones in a vector", async () => {
    const out = new Int32Array(24);
    await run(
      `kernel void test(global float4 *in, global int4 *out) {
        float4 x = in[0], y = in[1];
        out[0] = isless(x, y);
        out[1] = isnotequal(x, y);
        out[2] = isunordered(x, y);
        out[3] = isnormal(x) + 2 * isinf(x) + 4 * signbit(x);
        out[4] = (int4)(isnan(x.w), isfinite(x.z), islessgreater(x.x, y.x), isequal(x.y, y.y));
        out[5] = (int4)(any(out[0]), all(out[0]), all(out[1].zw), any(out[2].x));
      }`,
      [Float32Array.of(1, -0, Infinity, Number.NaN, 2, 0, 3, 4), out],
      1,
    );
    expect([...out]).toEqual([-1, 0, 0, 0, -1, 0, -1, -1, 0, 0, 0, -1, -1, -4, -2, 0, 1, 0, 1, 1, 1, 0, 1, 0]);
  });

  test("shuffles, upsample and the 24-bit products", async () => {
    const data = Int32Array.of(10, 11, 12, 13, 7, 0, 5, 10, ...new Array(12).fill(0));
    await run(
      `kernel void test(global int4 *data) {
        int4 x = data[0];
        data[2] = shuffle(x, as_uint4(data[1]));
        data[3] = shuffle2(x, -x, as_uint4(data[1]));
        data[4] = (int4)(upsample((short)-x.x, (ushort)-x.y), upsample((uchar)x.x, (uchar)x.y), mul24(-x.x, x.y), mad24(x.x, x.y, x.z));
      }`,
      [data],
      1,
    );
    expect([...data.slice(8)]).toEqual([13, 10, 11, 12, -13, 10, -11, 12, -10 * 65536 + 65525, 2571, -110, 122]);
  });
});
