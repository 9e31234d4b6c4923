import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { callable } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";
import { attempt, testWith } from "../../support/tools.ts";

testWith("FileCheck").for(["canonicalize", "cse", "inline", "symbol-dce"])("%s meets its CHECK lines", (pass) => {
  const path = `test/passes/simplify/${pass}.mlir`;
  expect(attempt(["FileCheck", path], opt(readFileSync(path, "utf8"), pass))).toMatchObject({ status: 0, stderr: "" });
});

test("calls that double at each of 60 levels get a located error", () => {
  const level = (i) => `func.func private @f${i + 1}() {\n${`call @f${i}() : () -> ()\n`.repeat(2)}return\n}`;
  const text = `func.func private @f0()\n${Array.from({ length: 60 }, (_, i) => level(i)).join("\n")}\nfunc.func @main() {\ncall @f60() : () -> ()\nreturn\n}`;
  expect(() => opt(text, "inline")).toThrow(
    /:303:1: error: the program grows by more than \d+ ops here; raise --max-growth/,
  );
});

/** What the arm that is never taken does before it joins the other. */
const DEAD_ARMS = {
  "a jump": (i) => `cf.br ^join${i}(%x : i32)`,
  "a call": (i) => `func.call @g() : () -> ()\ncf.br ^join${i}(%x : i32)`,
  "a loop": (i) => `cf.br ^loop${i}(%x : i32)
    ^loop${i}(%k${i}: i32):
    %m${i} = arith.andi %k${i}, %seven : i32
    cf.cond_br %c, ^loop${i}(%m${i} : i32), ^join${i}(%m${i} : i32)`,
};

test.each(Object.keys(DEAD_ARMS))("a chain of branches that decide one another folds whole, past %s", (arm) => {
  const link = (i) => `%is${i} = arith.cmpi slt, %v${i}, %limit : i32
    cf.cond_br %is${i}, ^live${i}, ^dead${i}
    ^live${i}:
    %next${i} = arith.addi %v${i}, %seven : i32
    cf.br ^join${i}(%next${i} : i32)
    ^dead${i}:
    ${DEAD_ARMS[arm](i)}
    ^join${i}(%v${i + 1}: i32):`;
  const text = `func.func private @g()
    func.func @f(%x: i32, %c: i1) -> i32 {
      %v0 = arith.constant 0 : i32
      %seven = arith.constant 7 : i32
      %limit = arith.constant 10000 : i32
      ${Array.from({ length: 200 }, (_, i) => link(i)).join("\n")}
      return %v200 : i32
    }`;
  expect(opt(text, "canonicalize")).toMatch(/-> i32 \{\s+%c1400_i32 = arith.constant 1400 : i32\s+return %c1400_i32/);
});

test("a loop that a folded branch cuts off does not keep the rules busy", () => {
  const text = `func.func private @use(i32)
    func.func @f(%x: i32) {
      %never = arith.constant false
      %mask = arith.constant 7 : i32
      cf.cond_br %never, ^head(%x : i32), ^exit
    ^head(%k: i32):
      %m = arith.andi %k, %mask : i32
      func.call @use(%m) : (i32) -> ()
      cf.br ^latch
    ^latch:
      cf.br ^head(%m : i32)
    ^exit:
      return
    }`;
  expect(opt(text, "canonicalize")).not.toContain("call");
});

const STEPS = [
  ...["addi", "subi", "muli", "andi", "ori", "xori", "minui", "maxui", "maxsi"].map(
    (name) => (v, a, b) => `${v} = arith.${name} ${a}, ${b} : i8`,
  ),
  ...["shli", "shrui", "shrsi"].map((name) => (v, a) => `${v} = arith.${name} ${a}, %three : i8`),
  ...["eq", "ne", "ult", "sle", "uge"].map(
    (name) => (v, a, b, c) =>
      `${v}c = arith.cmpi ${name}, ${a}, ${b} : i8\n${v}n = arith.xori ${v}c, %true : i1\n${v} = arith.select ${v}n, ${c}, %zero : i8`,
  ),
  ...["extui", "extsi"].flatMap((name) => [
    (v, a) =>
      `${v}t = arith.trunci ${a} : i8 to i3\n${v}e = arith.${name} ${v}t : i3 to i5\n${v} = arith.extsi ${v}e : i5 to i8`,
    (v, a) =>
      `${v}t = arith.trunci ${a} : i8 to i1\n${v}e = arith.extsi ${v}t : i1 to i16\n${v}w = arith.${name} ${v}e : i16 to i32\n${v} = arith.trunci ${v}w : i32 to i8`,
  ]),
  (v, a, b) => `${v}l, ${v} = arith.mului_extended ${a}, ${b} : i8`,
  (v, a, b) => `${v}l, ${v} = arith.mulsi_extended ${a}, ${b} : i8`,
];

test("canonicalize and cse keep the results of random arithmetic", () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(), fc.nat(), fc.nat()), {
    minLength: 2,
    maxLength: 8,
  });
  const property = fc.property(steps, (chosen) => {
    const values = ["%x", "%y", "%zero", "%one", "%three", "%ones"];
    const lines = chosen.map(([spell, a, b, c], i) => {
      const line = spell(
        `%v${i}`,
        a % 2 ? values.at(-1) : values[a % values.length],
        values[b % values.length],
        values[c % values.length],
      );
      values.push(`%v${i}`);
      return line;
    });
    const constants = Object.entries({ zero: 0, one: 1, three: 3, ones: -1 }).map(
      ([name, value]) => `%${name} = arith.constant ${value} : i8`,
    );
    const text = `func.func @f(%x: i8, %y: i8) -> i8 {\n%true = arith.constant true\n${[...constants, ...lines].join("\n")}\nreturn ${values.at(-1)} : i8\n}`;
    const [before, after] = ["", "canonicalize,cse"].map((pipeline) => callable(transformed(text, pipeline), "f"));
    for (const x of [0, 1, 5, 127, 128, 255]) for (const y of [0, 3, 200]) expect(after(x, y)).toEqual(before(x, y));
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test("canonicalize keeps the results of random branches on constants", () => {
  const pick = fc.nat(99);
  const blocks = fc.array(fc.tuple(pick, pick, pick, pick, pick), { minLength: 2, maxLength: 12 });
  const property = fc.property(blocks, (chosen) => {
    const block = ([kind, first, second, passed, tested], i) => {
      const value = (n) => [`%v${i}`, `%w${i}`, "%one", "%three", "%x"][n % 5];
      const to = (target, n, fuel = `%fuel${i}`) => `^b${target}(${value(n)}, ${fuel} : i8, i8)`;
      const onward = (n) => to(i + 1 + (n % Math.min(3, chosen.length - i)), passed + n);
      const exits = [
        `cf.br ${onward(first)}`,
        `%c${i} = arith.cmpi ult, ${value(tested)}, %three : i8\ncf.cond_br %c${i}, ${onward(first)}, ${onward(second)}`,
        `%c${i} = arith.cmpi ne, %fuel${i}, %one : i8\n%less${i} = arith.subi %fuel${i}, %one : i8
        cf.cond_br %c${i}, ${to(first % (i + 1), passed, `%less${i}`)}, ${onward(second)}`,
      ];
      return `^b${i}(%v${i}: i8, %fuel${i}: i8):\n%w${i} = arith.addi %v${i}, %one : i8\n${exits[[0, 1, 1, 2][kind % 4]]}`;
    };
    const text = `func.func @f(%x: i8) -> i8 {
      %one = arith.constant 1 : i8
      %three = arith.constant 3 : i8
      cf.br ^b0(%one, %three : i8, i8)
      ${chosen.map(block).join("\n")}
      ^b${chosen.length}(%result: i8, %left: i8):
      return %result : i8
    }`;
    const [before, ...after] = ["", "canonicalize", "canonicalize{max-iterations=1 region-simplify=disabled}"].map(
      (pipeline) => callable(transformed(text, pipeline), "f"),
    );
    for (const f of after) for (const x of [0, 2, 200]) expect(f(x)).toEqual(before(x));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
