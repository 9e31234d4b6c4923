import { expect, test } from "vitest";
import { callable } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";

const applying = (op, type, flags = "") => `func.func @f(%x: ${type}) -> ${type} {
  %y = ${op} %x ${flags} : ${type}
  return %y : ${type}
}`;

test.each([
  ["wgsl", "f32", "", false],
  ["wgsl", "f32", "fastmath<afn>", true],
  ["vulkan:float64", "f64", "fastmath<afn>", false],
  ["opencl", "f64", "", true],
  ["opencl:none", "f64", "", false],
])("on %s, is exp of %s %s the target's own: %s", (target, type, flags, isKept) => {
  expect(opt(applying("math.exp", type, flags), `expand-math{target=${target}}`).includes("math.exp ")).toBe(isKept);
});

test.each([
  ["f16", 16],
  ["bf16", 16],
  ["f8E5M2", 8],
])("tanh of %s goes through f32, lane by lane", (name, width) => {
  const text = applying("math.tanh", `vector<2x${name}>`);
  const [reference, expanded] = [text, transformed(text, "expand-math")].map((input) => callable(input, "f"));
  for (let high = 0n; high < 120n; high++) {
    const lanes = [high, high | 128n].map((bits) => bits << BigInt(width - 8));
    expect(expanded(lanes)).toEqual(reference(lanes));
  }
});

test.each(["arith.minimumf", "arith.maximumf"])("%s orders zeros and passes NaN on", (op) => {
  const text = `func.func @f(%x: f32, %y: f32) -> f32 {
    %z = ${op} %x, %y : f32
    return %z : f32
  }`;
  const [reference, expanded] = [text, transformed(text, "expand-math")].map((input) => callable(input, "f"));
  const numbers = [0, -0, 1, -Infinity, Number.NaN];
  for (const x of numbers) for (const y of numbers) expect(expanded(x, y)).toEqual(reference(x, y));
});

test("a format wider than f64 is refused", () => {
  expect(() => opt(applying("math.sin", "f128"), "expand-math")).toThrow(
    "2:8: error: 'math.sin' cannot be computed in 'f128'",
  );
});

test("a builtin that is declared with vectors of two lengths is refused", () => {
  const text = `declare <2 x i32> @_Z3minDv2_iDv3_i(<2 x i32>, <3 x i32>)
    define <2 x i32> @f(<2 x i32> %a, <3 x i32> %b) {
      %c = call <2 x i32> @_Z3minDv2_iDv3_i(<2 x i32> %a, <3 x i32> %b)
      ret <2 x i32> %c
    }`;
  expect(() => opt(text, "lower-builtins")).toThrow("cannot combine 'vector<2xi32>' with 'vector<3xi32>'");
});
