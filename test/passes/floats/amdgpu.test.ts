// The passes that print upstream's ops, and saturation, judged by what the result computes.
import { describe, expect, test } from "vitest";
import { elementCount } from "../../../src/ir/types.ts";
import { fromNumber, toNumber } from "../../../src/numeric/float.ts";
import { everyPattern, formatNamed } from "../../support/floats.ts";
import { callable } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";
import { run, testWith } from "../../support/tools.ts";

const cast = (op, from, to, mode = "") => `func.func @f(%x: ${from}) -> ${to} {
  %y = arith.${op} %x ${mode} : ${from} to ${to}
  return %y : ${to}
}`;
const toAmdgpu = (chipset, saturates = false) =>
  `convert-arith-to-amdgpu{chipset=${chipset} saturate-fp8-truncf=${saturates}}`;

function narrowing(pipeline, from, to, mode = "") {
  const narrow = callable(transformed(cast("truncf", from, to, mode), pipeline), "f");
  return (value) => toNumber(formatNamed(to), narrow(value)[0]);
}

describe.each([
  ["gfx942", "f8E4M3FNUZ", 240],
  ["gfx942", "f8E5M2FNUZ", 57344],
  ["gfx950", "f8E4M3FN", 448],
  ["gfx1200", "f8E5M2", 57344],
])("%s with %s", (chipset, name, largest) => {
  const format = formatNamed(name);

  test("f64 rounds once on both sides of every tie", () => {
    const narrow = narrowing(toAmdgpu(chipset), "f64", name);
    const values = everyPattern(format).map((bits) => toNumber(format, bits));
    const ties = values.slice(1).map((value, i) => (value + values[i]) / 2);
    for (const value of [...ties, 1e300, -1e-300].flatMap((tie) => [tie, tie * (1 + 2 ** -40), tie * (1 - 2 ** -40)]))
      expect(narrow(value)).toBe(toNumber(format, fromNumber(format, value)));
  });

  test.each(["f16", "bf16", "f32", "f64"])("%s saturates, and infinity and NaN pass", (from) => {
    const narrow = narrowing(toAmdgpu(chipset, true), from, name);
    const infinite = format.specials === "ieee" ? -Infinity : Number.NaN;
    expect([65000, -65000, 1.5, -Infinity, Number.NaN].map(narrow)).toEqual([
      largest,
      -largest,
      1.5,
      infinite,
      Number.NaN,
    ]);
  });

  test.each([[[]], [[1]], [[2]], [[3]], [[4]], [[7]], [[2, 3]], [[2, 1, 5]]])("vectors of shape %j", (shape) => {
    const lanes = Array.from({ length: elementCount(shape) }, (_, lane) => 1.3 * lane - 4);
    const vector = (element) => `vector<${[...shape, element].join("x")}>`;
    for (const text of [cast("truncf", vector("f64"), vector(name)), cast("extf", vector(name), vector("f16"))]) {
      expect(opt(text, toAmdgpu(chipset))).toContain("amdgpu.");
      expect(callable(transformed(text, toAmdgpu(chipset)), "f")(lanes)).toEqual(callable(text, "f")(lanes));
    }
  });
});

test.each([
  ["a format that the chip lacks", toAmdgpu("gfx942", true), ""],
  ["a chip with no 8-bit floats", toAmdgpu("gfx90a", true), ""],
  ["a rounding mode that the chip lacks", toAmdgpu("gfx950", true), "upward"],
  ["software", "saturate-fp8-truncf,emulate-floats", ""],
])("saturation holds for %s", (_, pipeline, mode) => {
  expect(narrowing(pipeline, "f32", "f8E4M3FN", mode)(1000)).toBe(448);
});

test("a scaled truncation saturates", () => {
  const text = `func.func @f(%x: f32, %scale: f8E8M0FNU) -> f8E5M2 {
    %y = arith.scaling_truncf %x, %scale : f32, f8E8M0FNU to f8E5M2
    return %y : f8E5M2
  }`;
  const narrow = callable(transformed(text, "saturate-fp8-truncf"), "f");
  const results = [3, 1e6, -Infinity].map((value) => toNumber(formatNamed("f8E5M2"), narrow(value, 0.25)[0]));
  expect(results).toEqual([12, 57344, -Infinity]);
});

testWith("mlir-opt")("mlir-opt reads the amdgpu ops and prints them the same", () => {
  const casts = [
    cast("truncf", "vector<7xf64>", "vector<7xf8E5M2>"),
    cast("extf", "vector<3xf8E5M2>", "vector<3xf32>"),
  ];
  for (const output of casts.map((text) => opt(text, toAmdgpu("gfx950", true)))) {
    expect(run(["mlir-opt"], output).trim()).toBe(output.trim());
    expect(opt(run(["mlir-opt", "--mlir-print-op-generic"], output))).toBe(output);
  }
});

test("wrong options are refused", () => {
  expect(() => opt("", toAmdgpu("mi300"))).toThrow(/not a chipset name/);
  expect(() => opt("", "arith-emulate-unsupported-floats{source-types=f33}")).toThrow(/not a float type/);
  expect(() => opt("", "arith-emulate-unsupported-floats{source-types=f32}")).toThrow(/must be wider/);
});

testWith("mlir-opt")("arith-emulate-unsupported-floats prints what mlir-opt prints", () => {
  const text = `func.func @f(%x: bf16, %v: vector<4xbf16>, %n: i32) -> (i32, bf16) {
    %y = arith.sitofp %n : i32 to bf16
    %z = arith.mulf %x, %y fastmath<nnan> : bf16
    %r = vector.reduction <add>, %v, %z : vector<4xbf16> into bf16
    %m = arith.fptosi %r : bf16 to i32
    %root = math.sqrt %z : bf16
    return %m, %root : i32, bf16
  }`;
  const ops = (output) => output.replaceAll(/%\w+/g, "%").trim().split("\n").sort();
  const theirs = run(["mlir-opt", "--arith-emulate-unsupported-floats=source-types=bf16"], text);
  expect(ops(opt(text, "arith-emulate-unsupported-floats{source-types=bf16}"))).toEqual(ops(theirs));
});
