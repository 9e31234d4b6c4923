// Runs each example against a model of its own.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compile } from "../src/api/compile.ts";
import { randomBits } from "./support/floats.ts";
import { callable, scalar } from "./support/interpret.ts";
import { needsOf, RUNNERS } from "./support/kernels.ts";
import { testWith } from "./support/tools.ts";
import { runWgsl } from "./support/webgpu.ts";

const example = (name) => readFileSync(`examples/${name}`, "utf8");

describe.each(Object.keys(RUNNERS))("on %s", (runner) => {
  const test = testWith(...needsOf(runner));

  test("hash gives SplitMix64's published stream for the seed 1234567", async () => {
    const values = BigUint64Array.from([0n, 1n, 2n], (i) => 1234567n + i * 0x9e3779b97f4a7c15n);
    await RUNNERS[runner](example("hash.ll"), [values], { global: 3 });
    expect([...values]).toEqual([6457827717110365317n, 3203168211198807973n, 9817491932198370423n]);
  });

  test("mandelbrot counts the steps that JavaScript's doubles do", async () => {
    const [left, top, pixel, limit] = [-0.743643887037151, 0.13182590420533, 1e-9, 1500];
    const steps = new Uint32Array(32);
    const scalars = [...[left, top, pixel].map((x) => Float64Array.of(x)), Uint32Array.of(limit)].map(scalar);
    await RUNNERS[runner](example("mandelbrot.ll"), [steps, ...scalars], { global: [8, 4], local: [8, 1] });
    const model = (_, i) => {
      const [cx, cy] = [left + pixel * (i % 8), top - pixel * (i >> 3)];
      let [x, y, step] = [0, 0, 0];
      for (; step < limit && x * x + y * y <= 4; step++) [x, y] = [x * x - y * y + cx, 2 * x * y + cy];
      return step;
    };
    expect(steps).toEqual(steps.map(model));
    expect(new Set(steps).size).toBeGreaterThan(20);
  });

  test("quantize picks the nearest fp8 value under a power-of-two scale", async () => {
    const weights = Float32Array.from({ length: 64 }, (_, i) => Math.sin(i * i) ** 5 * (i < 32 ? 0.01 : 900));
    const [codes, scales] = [new Uint8Array(64), new Float32Array(2)];
    await RUNNERS[runner](example("quantize.mlir"), [weights, codes, scales], { global: 64, local: 32 });
    expect([...scales]).toEqual([2 ** -14, 4]);
    const sizes = Array.from({ length: 127 }, (_, code) =>
      code < 8 ? code / 512 : (8 + (code & 7)) * 2 ** ((code >> 3) - 10),
    );
    const nearest = (weight, i) => {
      const distances = sizes.map((size) => Math.abs(size * scales[i >> 5] - Math.abs(weight)));
      return distances.indexOf(Math.min(...distances)) + (weight < 0 ? 128 : 0);
    };
    expect([...codes]).toEqual(Array.from(weights, nearest));
  });
});

/** Calls an exported function from a shader written by hand. */
async function callFromShader(file, name, body, words) {
  const { code } = compile(example(file), { target: "wgsl", exports: [name] });
  const shader = `${code}
    @group(0) @binding(0) var<storage, read_write> data: array<array<u32, 8>>;
    @compute @workgroup_size(1) fn main() { ${body} }`;
  await runWgsl(shader, [words], { fixed: true });
}

describe("siphash gives the reference's test vector for eight bytes", () => {
  const [low, high, wanted] = [0x0706050403020100n, 0x0f0e0d0c0b0a0908n, 0x93f5f5799a932462n];

  test("on interpreter", () => {
    expect(callable(example("siphash.ll"), "siphash")(low, high, low)).toEqual([wanted]);
  });

  testWith("webgpu")("on webgpu", async () => {
    const words = BigUint64Array.of(low, high, 0n, 0n);
    const body = `let low = vec2(data[0][0], data[0][1]);
      let hash = siphash(low, vec2(data[0][2], data[0][3]), low);
      data[0][4] = hash.x;
      data[0][5] = hash.y;`;
    await callFromShader("siphash.ll", "siphash", body, words);
    expect(words[2]).toBe(wanted);
  });
});

describe("multiply is the Montgomery product", () => {
  const MODULUS = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;
  const random = randomBits(5);
  const pairs = [
    [MODULUS - 1n, MODULUS - 1n],
    [0n, 5n],
    ...Array.from({ length: 30 }, () => [random(256) % MODULUS, random(256) % MODULUS]),
  ];
  const limbs = (x) => BigUint64Array.from([0n, 64n, 128n, 192n], (shift) => x >> shift);
  const check = ([a, b], words) => {
    const product = words.reduceRight((high, word) => (high << 64n) | word, 0n);
    expect([(product << 256n) % MODULUS, product < MODULUS]).toEqual([(a * b) % MODULUS, true]);
  };

  test("on interpreter", () => {
    const multiply = callable(example("field.ll"), "multiply");
    for (const pair of pairs) {
      const product = limbs(0n);
      multiply(...pair.map(limbs), product);
      check(pair, product);
    }
  });

  testWith("webgpu")("on webgpu", async () => {
    const words = BigUint64Array.from(pairs.flat().flatMap((x) => [...limbs(x)]));
    const body = `for (var i = 0u; i < arrayLength(&data); i += 2u) {
      var a = data[i];
      var b = data[i + 1u];
      var product: array<u32, 8>;
      multiply(&a, &b, &product);
      data[i] = product;
    }`;
    await callFromShader("field.ll", "multiply", body, words);
    for (const [i, pair] of pairs.entries()) check(pair, words.subarray(8 * i, 8 * i + 4));
  });
});
