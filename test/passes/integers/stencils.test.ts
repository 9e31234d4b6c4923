import fc from "fast-check";
import { expect, test } from "vitest";
import { callable } from "../../support/interpret.ts";
import { transformed } from "../../support/opt.ts";
import { hardInteger, samples } from "./operands.ts";
import { join, operations, split } from "./reference.ts";

/** Ways to make an operand from a parameter, each with something else known of it, and the value that it then has. */
function operandKinds(width) {
  const T = `i${width}`;
  const through = (extend, bits) => (v, from) =>
    `${v}_low = arith.trunci ${from} : ${T} to i${bits}\n${v} = arith.${extend} ${v}_low : i${bits} to ${T}`;
  const fixed = (value) => ({ make: (v) => `${v} = arith.constant ${value} : ${T}`, value: () => value });
  return {
    plain: { make: (v, from) => `${v} = arith.bitcast ${from} : ${T} to ${T}`, value: (x) => x },
    first: { make: (v) => `${v} = arith.bitcast %x : ${T} to ${T}`, value: (_, first) => first },
    short: { make: through("extui", 4), value: (x) => x & 15n },
    signed: { make: through("extsi", 20), value: (x) => BigInt.asUintN(width, BigInt.asIntN(20, x)) },
    three: fixed(3n),
    five: fixed(5n),
  };
}

// What is known comes first, so that a stencil that relied on it would be there for the plain operands to meet.
const CASES = [
  ["three", "five"],
  ["short", "signed"],
  ["signed", "short"],
  ["plain", "three"],
  ["plain", "five"],
  ["plain", "first"],
  ["plain", "plain"],
];
const REPEATS = 5;

test.each([40, 64, 72])("ops on i%i that repeat are right, whatever is known of their operands", (width) => {
  const [T, kinds] = [`i${width}`, operandKinds(width)];
  const operand = hardInteger(width, 32);
  const inputs = samples(fc.tuple(operand, operand, operand), 12);
  for (const { name, body, value } of operations(width)) {
    const cases = CASES.flatMap((pair) => new Array(REPEATS).fill(pair.map((kind) => kinds[kind])));
    const source = cases.map(
      ([a, b], i) =>
        `func.func @f${i}(%x: ${T}, %y: ${T}, %c: ${T}) -> ${T} {\n${a.make("%a", "%x")}\n${b.make("%b", "%y")}\n${body}\nreturn %r : ${T}\n}`,
    );
    const ir = transformed(source.join("\n"), "arith-emulate-wide-int");
    for (const [i, [a, b]] of cases.entries()) {
      if (i % REPEATS < 2) continue;
      const call = callable(ir, `f${i}`);
      for (const [x, y, c] of inputs) {
        const wanted = value(a.value(x, x), b.value(y, x), c);
        if (wanted === undefined) continue;
        const found = join(call(...[x, y, c].map((each) => split(each, width, 32)))[0], 32);
        expect(found, `${name} in @f${i}`).toBe(BigInt.asUintN(width, wanted));
      }
    }
  }
});

test("a helper's result is not carried from one function into the next", () => {
  const powers = [0, 1, 2, 3].map((i) => `%p${i} = math.ipowi %three, %five : i64`).join("\n");
  const source = ["f", "g"].map(
    (name) => `func.func @${name}() -> i64 {
      %three = arith.constant 3 : i64
      %five = arith.constant 5 : i64
      ${powers}
      return %p3 : i64
    }`,
  );
  expect(callable(transformed(source.join("\n"), "arith-emulate-wide-int"), "g")()).toEqual([[243n, 0n]]);
});
