// The integer recipes against exact arithmetic, with which they share nothing but the format records.
import { describe, expect, test } from "vitest";
import { ROUNDINGS } from "../../../src/numeric/float.ts";
import { FLOAT_FORMATS } from "../../../src/numeric/float-format.ts";
import { PREDICATES } from "../../../src/numeric/float-ops.ts";
import { everyPattern, formatNamed, operandsFor, randomBits } from "../../support/floats.ts";
import { callable, launch } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";

const SAMPLES = Number(process.env.FLOAT_SAMPLES ?? 150);
const FORMATS = FLOAT_FORMATS.filter((format) => !format.explicitLeadingBit);

/** A function of `%a`, `%b` and `%c` that returns the result of each op. */
function functionOf(inputs, ops) {
  const parameters = inputs.map((type, i) => `%${"abc"[i]}: ${type}`);
  const types = ops.map(([, type]) => type);
  return `func.func @f(${parameters}) -> (${types}) {
    ${ops.map(([op], i) => `%r${i} = ${op}`).join("\n")}
    return ${ops.map((_, i) => `%r${i}`)} : ${types}
  }`;
}

function expectSameBits(inputs, ops, rows, options = {}) {
  const text = functionOf(inputs, ops);
  const exact = callable(text, "f", options);
  const soft = callable(transformed(text, "emulate-floats"), "f", options);
  for (const row of rows) {
    const [want, got] = [exact(...row), soft(...row)];
    const wrong = want.findIndex((bits, i) => typeof bits === "bigint" && bits !== got[i]);
    if (wrong >= 0)
      expect(got[wrong].toString(16), `${ops[wrong][0]} of ${row.map((bits) => bits.toString(16))}`).toBe(
        want[wrong].toString(16),
      );
  }
}

const singles = (format) =>
  format.width <= 8 ? everyPattern(format).map((bits) => [bits]) : operandsFor(format, 1, 2 * SAMPLES);

describe.each(FORMATS)("$name", (format) => {
  const { name } = format;
  const same = (operands) => (op) => [`${op} ${operands} : ${name}`, name];

  test("ops on one operand", () => {
    const ops = ["sqrt", "absf", "floor", "ceil", "trunc", "round", "roundeven"].map((op) => `math.${op}`);
    const tests = ["isnan", "isinf", "isfinite", "isnormal"].map((op) => [`math.${op} %a : ${name}`, "i1"]);
    expectSameBits([name], [...[...ops, "arith.negf"].map(same("%a")), ...tests], singles(format));
  });

  test("ops on two operands", () => {
    const ops = ["addf", "subf", "mulf", "divf", "remf", "minimumf", "maximumf", "minnumf", "maxnumf"].map(
      (op) => `arith.${op}`,
    );
    const tests = Object.keys(PREDICATES).map((predicate) => [`arith.cmpf ${predicate}, %a, %b : ${name}`, "i1"]);
    expectSameBits(
      [name, name],
      [...[...ops, "math.copysign"].map(same("%a, %b")), ...tests],
      operandsFor(format, 2, SAMPLES),
    );
  });

  test("ops on three operands", () => {
    const ops = [same("%a, %b, %c")("math.fma"), same("%a to [%b, %c]")("math.clampf")];
    const product = callable(functionOf([name, name], [same("%a, %b")("arith.mulf")]), "f");
    const cancelling = operandsFor(format, 2, SAMPLES).map(([a, b]) => [
      a,
      b,
      product(a, b)[0] ^ (1n << BigInt(format.width - 1)),
    ]);
    expectSameBits([name, name, name], ops, [...operandsFor(format, 3, SAMPLES), ...cancelling]);
  });

  test("conversions to every other format, in every rounding mode", () => {
    const ops = FORMATS.filter((to) => to.width !== format.width).flatMap((to) =>
      to.width > format.width
        ? [[`arith.extf %a : ${name} to ${to.name}`, to.name]]
        : ROUNDINGS.map((mode) => [`arith.truncf %a ${mode} : ${name} to ${to.name}`, to.name]),
    );
    expectSameBits([name], ops, singles(format));
  });

  test("conversions to and from integers", () => {
    const random = randomBits();
    const widths = [1, 7, 32, 33, 64, 200];
    const toIntegers = widths.flatMap((width) =>
      ["fptosi", "fptoui"].map((op) => [`arith.${op} %a : ${name} to i${width}`, `i${width}`]),
    );
    expectSameBits([name], toIntegers, singles(format), { allowPoison: true });
    for (const width of widths) {
      const part = () => random(width) >> (random(8) % BigInt(width));
      const values = Array.from({ length: SAMPLES / 3 }, () =>
        BigInt.asUintN(width, (part() << (random(8) % BigInt(width))) - random(1)),
      );
      const ops = ["sitofp", "uitofp"].map((op) => [`arith.${op} %a : i${width} to ${name}`, name]);
      expectSameBits(
        [`i${width}`],
        ops,
        [0n, 1n << BigInt(width - 1), ...values].map((value) => [value]),
      );
    }
  });
});

test.each(["f8E8M0FNU", "f32"])("casts with a scale of type %s", (scale) => {
  const scales = operandsFor(formatNamed(scale), 1, SAMPLES, randomBits(2));
  const withScales = (rows) => rows.map(([bits], i) => [bits, scales[i % scales.length][0]]);
  const up = [[`arith.scaling_extf %a, %b : f8E4M3FN, ${scale} to bf16`, "bf16"]];
  expectSameBits(["f8E4M3FN", scale], up, withScales(singles(formatNamed("f8E4M3FN"))));
  const down = ["f4E2M1FN", "f8E5M2"].map((to) => [`arith.scaling_truncf %a, %b : f32, ${scale} to ${to}`, to]);
  expectSameBits(["f32", scale], down, withScales(singles(formatNamed("f32"))));
});

test("a helper is made once, only when used, and under a name that is free", () => {
  const output = opt(
    `func.func private @addf_f64()
    ${functionOf(
      ["f64", "f64"],
      [
        ["arith.addf %a, %b : f64", "f64"],
        ["arith.addf %r0, %b : f64", "f64"],
      ],
    )}`,
    "emulate-floats",
  );
  expect(output.match(/func\.func.*@\w+/g)).toEqual([
    "func.func private @addf_f64",
    "func.func private @addf_f64_1",
    "func.func @f",
  ]);
});

test("native formats stay, but for the ops that a target gets wrong", () => {
  const text = functionOf(
    ["f32", "f32"],
    [
      ["math.fma %a, %b, %b : f32", "f32"],
      ["arith.addf %a, %b : f32", "f32"],
    ],
  );
  expect(opt(text, "emulate-floats{target=opencl}")).toBe(opt(text));
  expect(opt(text, "emulate-floats{target=wgsl}")).toMatch(/call @fma_f32[^}]*arith\.addf/);
});

test("a native vector is narrowed lane by lane in a directed mode", () => {
  const text = functionOf(
    ["vector<2xf64>"],
    [["arith.truncf %a upward : vector<2xf64> to vector<2xf32>", "vector<2xf32>"]],
  );
  const narrow = callable(transformed(text, "emulate-floats{target=opencl}"), "f");
  expect(narrow([1 + 2 ** -40, -1 - 2 ** -40])).toEqual([[0x3f800001n, 0xbf800000n]]);
});

test.each([
  ["add", [3.75, 3.75, 3.75]],
  ["inclusive_add", [1.5, -0.5, 3.75]],
  ["exclusive_add", [0, 1.5, -0.5]],
  ["fmin", [-2, -2, -2]],
  ["fmax", [4.25, 4.25, 4.25]],
])("%s over a short sub-group", (kind, want) => {
  const kernel = `func.func @k(%data: memref<3xi64>) attributes {gpu.kernel} {
    %id = nc.work_item global_id 0 : i32
    %i = arith.index_cast %id : i32 to index
    %bits = memref.load %data[%i] : memref<3xi64>
    %x = arith.bitcast %bits : i64 to f64
    %y = nc.subgroup ${kind} %x : f64
    %out = arith.bitcast %y : f64 to i64
    memref.store %out, %data[%i] : memref<3xi64>
    return
  }`;
  const data = Float64Array.of(1.5, -2, 4.25);
  launch(transformed(kernel, "emulate-floats"), [data], { global: 3, local: 3 });
  expect([...data]).toEqual(want);
});

test.each([
  ["f80", "arith.addf %a, %a : f80", /arithmetic on 'f80' is not supported/],
  ["f64", "math.exp %a : f64", /run --expand-math/],
  ["vector<2xf64>", "arith.addf %a, %a : vector<2xf64>", /run --split-composites/],
])("what cannot be emulated is an error: %s, %s", (type, op, message) => {
  expect(() => opt(functionOf([type], [[op, type]]), "emulate-floats")).toThrow(message);
});

test("an op on poison whose result is not chosen does no harm", () => {
  const text = `func.func @f(%x: f64, %unused: i1) -> f64 {
    %poison = ub.poison : f64
    %quotient = arith.divf %x, %poison : f64
    %chosen = arith.select %unused, %x, %quotient : f64
    return %chosen : f64
  }`;
  expect(callable(transformed(text, "emulate-floats"), "f")(5n, 1)).toEqual([5n]);
});
