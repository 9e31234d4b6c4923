import { expect, test } from "vitest";
import { KnownBits } from "../../src/analysis/known-bits.ts";
import { functionsIn } from "../../src/ir/functions.ts";
import { operations } from "../passes/integers/reference.ts";
import { transformed } from "../support/opt.ts";

function factsOf(T, body) {
  const ir = transformed(`func.func @f(%x: ${T}, %y: ${T}) -> ${T} {\n${body}\nreturn %r : ${T}\n}`);
  const [known, result] = [new KnownBits(ir), ir.operand(ir.lastOp(ir.body(functionsIn(ir, ir.module)[0])), 0)];
  return [known.activeBits(result), known.signedBits(result), known.trailingZeros(result)];
}

/** Ways to make a 5-bit operand of which something is known, each with the values that it can take. */
const SOURCES = [
  [(x) => `arith.ori ${x}, ${x} : i5`, (x) => x],
  [() => "arith.constant 2 : i5", () => 2n],
  [() => "arith.constant -4 : i5", () => 28n],
  [(x) => `arith.andi ${x}, %six : i5`, (x) => x & 6n],
  [(x) => `arith.shrui ${x}, %three : i5`, (x) => x >> 3n],
  [(x) => `arith.shrsi ${x}, %three : i5`, (x) => BigInt.asUintN(5, BigInt.asIntN(5, x) >> 3n)],
].map(([text, value]) => ({ text, values: [...new Set(Array.from({ length: 32 }, (_, x) => value(BigInt(x))))] }));

test("what is claimed holds for every operand of every op", () => {
  const constants = "%six = arith.constant 6 : i5\n%three = arith.constant 3 : i5";
  for (const { name, body, value } of operations(5).filter(({ arity }) => arity < 3)) {
    for (const [first, second] of SOURCES.flatMap((a) => SOURCES.map((b) => [a, b]))) {
      const [active, signed, zeros] = factsOf(
        "i5",
        `${constants}\n%a = ${first.text("%x")}\n%b = ${second.text("%y")}\n${body}`,
      );
      const results = first.values.flatMap((a) => second.values.flatMap((b) => value(a, b) ?? []));
      const holds = (r) =>
        BigInt.asUintN(5, r) >> BigInt(active) === 0n &&
        BigInt.asIntN(signed, r) === BigInt.asIntN(5, r) &&
        !BigInt.asUintN(zeros, r);
      expect(
        results.find((r) => !holds(r)),
        `${name} of ${first.text("x")} and ${second.text("y")}`,
      ).toBeUndefined();
    }
  }
});

test("facts pass through casts, products and shifts", () => {
  const body = `%k = arith.constant 4 : i64
    %byte = arith.trunci %x : i64 to i8
    %wide = arith.extui %byte : i8 to i64
    %square = arith.muli %wide, %wide : i64
    %r = arith.shli %square, %k : i64`;
  expect(factsOf("i64", body)).toEqual([20, 21, 4]);
  expect(factsOf("i64", body.replace("extui", "extsi"))).toEqual([64, 20, 4]);
});

test("a long chain does not exhaust the stack", () => {
  const chain = Array.from({ length: 20_000 }, (_, i) => `%v${i + 1} = arith.xori %v${i}, %x : i32`).join("\n");
  expect(factsOf("i32", `%v0 = arith.ori %x, %y : i32\n${chain}\n%r = arith.addi %v20000, %y : i32`)).toEqual([
    32, 32, 0,
  ]);
});
