// Exact float arithmetic and printing against outsiders: mlir-opt's APFloat, JavaScript's doubles, and a search.
import { describe, expect, test } from "vitest";
import { decode, encode, fromNumber, ROUNDINGS, toNumber } from "../../src/numeric/float.ts";
import * as exact from "../../src/numeric/float-exact.ts";
import { F32, F64, FLOAT_FORMATS, largestMagnitude } from "../../src/numeric/float-format.ts";
import { erf, erfc, pow } from "../../src/numeric/float-functions.ts";
import * as float from "../../src/numeric/float-ops.ts";
import { everyPattern, formatNamed, operandsFor } from "../support/floats.ts";
import { opt } from "../support/opt.ts";
import { run, testWith } from "../support/tools.ts";

const hex = (bits) => `0x${bits.toString(16)}`;
const constants = (format, patterns) =>
  patterns.map((bits, i) => `%c${i} = arith.constant ${hex(bits)} : ${format.name}`).join("\n");

/** x87 stores the leading one, and patterns that lack it have no agreed meaning. */
const REGULAR = FLOAT_FORMATS.filter((format) => !format.explicitLeadingBit);

testWith("mlir-opt")("every format is printed as mlir-opt prints it", () => {
  const decimals = [
    "0.1",
    "0.7",
    "123456.0",
    "1234567.5",
    "1.0e23",
    "999999.5",
    "0.001234567891",
    "1.0e-40",
    "65504.0",
  ];
  const functions = FLOAT_FORMATS.map((format, i) => {
    const patterns =
      format.width <= 8 ? everyPattern(format) : operandsFor(format, 1, format.width > 64 ? 40 : 1500).flat();
    return `func.func @f${i}() {
      ${format.explicitLeadingBit ? "" : constants(format, patterns)}
      ${decimals.map((text, k) => `%d${k} = arith.constant ${text} : ${format.name}`).join("\n")}
      return
    }`;
  });
  const text = functions.join("\n");
  expect(opt(text).trim().split("\n")).toEqual(run(["mlir-opt"], text).trim().split("\n"));
});

testWith("mlir-opt").each(REGULAR.filter((format) => format.hasZero && format.specials !== "none"))(
  "arithmetic in $name agrees with mlir-opt's folder",
  (format) => {
    const rows = operandsFor(format, 2, 200);
    const type = `vector<${rows.length}x${format.name}>`;
    const ops = { addf: float.add, subf: float.sub, mulf: float.mul, divf: float.div, remf: float.rem };
    const column = (i) => `arith.constant dense<[${rows.map((row) => hex(row[i]))}]> : ${type}`;
    const functions = Object.keys(ops).map(
      (op) => `func.func @${op}() -> ${type} {
        %a = ${column(0)}
        %b = ${column(1)}
        %r = arith.${op} %a, %b : ${type}
        return %r : ${type}
      }`,
    );
    const folded = run(["mlir-opt", "--canonicalize"], functions.join("\n"));
    const shape = { width: format.width, format };
    const anyNan = (bits) => (decode(format, bits).kind === "nan" ? "nan" : hex(bits));
    const narrow = format.width <= 32 ? Number : BigInt;
    const results = [...folded.matchAll(/dense<"0x(\w+)">/g)].map(([, bytes]) => {
      const lanes = bytes.match(new RegExp(`.{${bytes.length / rows.length}}`, "g"));
      return lanes.map((lane) => anyNan(BigInt(`0x${lane.match(/../g).reverse().join("")}`)));
    });
    const ours = Object.values(ops).map((meaning) => {
      const evaluate = meaning({ operands: [shape, shape], result: shape, modifiers: new Set() });
      return rows.map(([a, b]) => anyNan(evaluate(narrow(a), narrow(b))));
    });
    expect(ours).toEqual(results);
  },
);

test("the exact operations agree with doubles", () => {
  const pairs = [
    [exact.divide, (x, y) => x / y],
    [exact.squareRoot, Math.sqrt],
    [(x) => exact.toIntegral(x, "downward"), Math.floor],
    [(x) => exact.toIntegral(x, "upward"), Math.ceil],
    [(x) => exact.toIntegral(x, "toward_zero"), Math.trunc],
  ];
  for (const row of operandsFor(F64, 2, 2000)) {
    for (const [onExact, onNumbers] of pairs) {
      const got = encode(F64, onExact(...row.map((bits) => decode(F64, bits))));
      expect(toNumber(F64, got)).toBe(onNumbers(...row.map((bits) => toNumber(F64, bits))));
    }
  }
});

describe.each(REGULAR.filter((format) => format.width <= 8 && format.hasZero))("$name", (format) => {
  test.each(ROUNDINGS)("picks the right neighbour, rounding %s", (mode) => {
    for (let below = 0; below < largestMagnitude(format); below++) {
      const [low, high] = [toNumber(format, below), toNumber(format, below + 1)];
      for (const [sign, part] of [1, -1].flatMap((each) =>
        [2 ** -30, 0.5 - 2 ** -30, 0.5, 0.75].map((at) => [each, at]),
      )) {
        const outward = {
          to_nearest_even: part > 0.5 || (part === 0.5 && below % 2 === 1),
          to_nearest_away: part >= 0.5,
          upward: sign > 0,
          downward: sign < 0,
          toward_zero: false,
        }[mode];
        const value = decode(F64, fromNumber(F64, sign * (low + part * (high - low))));
        expect(toNumber(format, encode(format, value, mode)) + 0).toBe(sign * (outward ? high : low) + 0);
      }
    }
  });
});

test.each([
  ["f8E4M3FN", 1.0625000001, 1.125],
  ["f8E4M3FN", 464, 448],
  ["f8E4M3FN", 465, Number.NaN],
  ["f8E4M3FNUZ", 256, Number.NaN],
  ["f8E4M3FNUZ", -1e-9, 0],
  ["f8E5M2", 61440, Infinity],
  ["f4E2M1FN", -1e9, -6],
  ["f8E8M0FNU", 0, 2 ** -127],
  ["bf16", 1 + 2 ** -8 + 2 ** -40, 1 + 2 ** -7],
])("%s holds %d as %d", (name, value, want) => {
  expect(toNumber(formatNamed(name), fromNumber(formatNamed(name), value))).toBe(want);
});

test("an f32 fma rounds once where a double would land on a tie", () => {
  const shape = { width: 32, format: F32 };
  const fma = float.fma({ operands: [shape, shape, shape], result: shape, modifiers: new Set() });
  const compute = (...values) => toNumber(F32, fma(...values.map((value) => fromNumber(F32, value))));
  expect(compute(1 + 2 ** -12, 1 + 2 ** -12, 2 ** -80)).toBe(1 + 2 ** -11 + 2 ** -23);
  // The exact sum is just below the tie between the largest number and infinity.
  expect(compute(18631 * 2 ** 50, 1801 * 2 ** 53, -1)).toBe(2 ** 128 - 2 ** 104);
});

test("folds keep every rounding, whatever fastmath says", () => {
  const text = `func.func @f(%x: f32) -> f32 {
    %short = arith.truncf %x fastmath<contract> : f32 to bf16
    %long = arith.extf %short fastmath<contract> : bf16 to f32
    %sum = arith.addf %long, %long fastmath<fast> : f32
    return %sum : f32
  }`;
  expect(opt(text, "canonicalize")).toBe(opt(text));
});

test("C's functions that JavaScript lacks", () => {
  const known = [
    [erf(0.5), 0.5204998778130465],
    [erf(-1.5), -0.9661051464753108],
    [erfc(1), 0.15729920705028513],
    [erfc(10), 2.088487583762545e-45],
    [erfc(-2), 1.9953222650189528],
  ];
  for (const [got, want] of known) expect(Math.abs(got / want - 1)).toBeLessThan(2 ** -50);
  expect([erf(-0), erf(Infinity), erfc(Number.NaN)]).toEqual([-0, 1, Number.NaN]);
  expect([pow(1, Number.NaN), pow(-1, Infinity)]).toEqual([1, 1]);
});
