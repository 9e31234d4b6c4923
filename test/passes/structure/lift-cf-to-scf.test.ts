import { expect, test } from "vitest";
import { exitRun } from "../../support/exits.ts";
import { callable, launch } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";
import { randomFunction } from "../../support/random-cfg.ts";
import { run, testWith } from "../../support/tools.ts";

const PASS = "lift-cf-to-scf";
const ROUNDS = Number(process.env.NARROWC_RANDOM_CFGS ?? 150);
const range = (count) => Array.from({ length: count }, (_, i) => i);
const depthOf = (text) => text.split("\n").reduce((most, line) => Math.max(most, line.search(/\S/) / 2), 0);

function expectSameResults(source, inputs) {
  const structured = opt(source, PASS);
  expect(structured).not.toMatch(/\bcf\./);
  const [before, after] = [source, structured].map((text) => callable(text, "f"));
  for (const args of inputs) expect(after(...args)).toEqual(before(...args));
  return structured;
}

test("random graphs compute the same afterwards", { timeout: 600_000 }, () => {
  const inputs = range(12).map((i) => [Math.imul(i + 1, 0x9e3779b1), Math.imul(2 * i + 1, 0x2545f491)]);
  for (const seed of range(ROUNDS)) expectSameResults(randomFunction(seed), inputs);
});

testWith("mlir-opt")("mlir-opt accepts the result", () => {
  const structured = opt(
    range(60)
      .map((seed) => randomFunction(seed, `f${seed}`))
      .join("\n"),
    PASS,
  );
  expect(run(["mlir-opt"], structured).match(/func\.func/g)).toHaveLength(60);
});

test("a diamond becomes one if, and a loop one while, with no flags", () => {
  const structured = opt(
    `func.func @f(%c: i1, %a: i32, %b: i32) -> i32 {
      cf.cond_br %c, ^double, ^loop(%b : i32)
    ^double:
      %twice = arith.addi %a, %a : i32
      cf.br ^loop(%twice : i32)
    ^loop(%i: i32):
      %next = arith.addi %i, %b : i32
      %more = arith.cmpi ult, %next, %a : i32
      cf.cond_br %more, ^loop(%next : i32), ^done
    ^done:
      return %next : i32
    }`,
    PASS,
  );
  expect(structured).toMatchInlineSnapshot(`
    "module {
      func.func @f(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 {
        %0 = scf.if %arg0 -> (i32) {
          %2 = arith.addi %arg1, %arg1 : i32
          scf.yield %2 : i32
        } else {
          scf.yield %arg2 : i32
        }
        %1 = scf.while (%arg3 = %0) : (i32) -> i32 {
          %2 = arith.addi %arg3, %arg2 : i32
          %3 = arith.cmpi ult, %2, %arg1 : i32
          scf.condition(%3) %2 : i32
        } do {
        ^bb0(%arg3: i32):
          scf.yield %arg3 : i32
        }
        return %1 : i32
      }
    }
    "
  `);
});

const earlyExits = (count) => `func.func @f(%x: i32) -> i32 {
  ${exitRun(count, (value) => `return ${value} : i32`)}
  return %x : i32
}`;

test("a run of early exits stays flat, and grows in proportion", () => {
  const structured = expectSameResults(earlyExits(1000), [[0], [11], [12], [13], [500], [999], [1000]]);
  expect(depthOf(structured)).toBeLessThan(16);
  expect(structured.split("\n").length).toBeLessThan(10 * 1000);
});

test("branches nested a thousand deep, with work after each, are flattened", () => {
  const source = `func.func @f(%x: i32) -> i32 {
    ${range(1000)
      .map(
        (i) => `%k${i} = arith.constant ${i} : i32
      %c${i} = arith.cmpi ugt, %x, %k${i} : i32
      cf.cond_br %c${i}, ^in${i}, ^out${i}(%x : i32)
    ^out${i}(%v${i}: i32):
      %w${i} = arith.addi %v${i}, %k${i} : i32
      ${i ? `cf.br ^out${i - 1}(%w${i} : i32)` : "return %w0 : i32"}
    ^in${i}:`,
      )
      .join("\n")}
    cf.br ^out999(%k7 : i32)
  }`;
  expect(depthOf(expectSameResults(source, [[0], [12], [13], [600], [2000]]))).toBeLessThan(16);
});

test("a chain of 300,000 blocks becomes one", { timeout: 60_000 }, () => {
  const blocks = range(300_000).map((i) => `cf.br ^b${i}\n^b${i}:`);
  expect(opt(`func.func @f() {\n${blocks.join("\n")}\nreturn\n}`, PASS)).toBe(opt("func.func @f() { return }"));
});

test.each(["i1", "i8", "i32", "i64", "i128"])("a switch on %s with shared targets", (type) => {
  const large = type === "i1" ? [] : [`-1: ^b`, `5: ^a`, `6: ^other`];
  const source = `func.func @f(%x: ${type}, %p: i32, %q: i32) -> i32 {
    cf.switch %x : ${type}, [default: ^other, ${["0: ^a", "1: ^b", ...large].join(", ")}]
  ^a:
    return %p : i32
  ^b:
    return %q : i32
  ^other:
    %sum = arith.addi %p, %q : i32
    return %sum : i32
  }`;
  expectSameResults(
    source,
    [0n, 1n, 2n, 5n, 6n, -1n, 2n ** 32n + 1n, 2n ** 32n - 1n].map((x) => [x, 10, 20]),
  );
});

test("a barrier where paths meet again stays outside their branch", () => {
  const source = `func.func @k() attributes {gpu.kernel} {
    %id = nc.work_item local_id 0 : i32
    %odd = arith.trunci %id : i32 to i1
    %two = arith.constant 2 : i32
    %low = arith.cmpi ult, %id, %two : i32
    cf.cond_br %odd, ^first, ^second
  ^first:
    cf.cond_br %low, ^meet, ^second
  ^second:
    nc.fence workgroup
    cf.br ^meet
  ^meet:
    nc.barrier workgroup
    return
  }`;
  expect(opt(source, PASS).match(/^ *nc\.barrier/gm)).toEqual(["    nc.barrier"]);
  expect(() => launch(transformed(source, PASS), [], { global: 4, local: 4 })).not.toThrow();
});

test("endless loops, unreachable ends and dead blocks leave a valid function", () => {
  const source = `func.func @f(%x: i32) -> i32 {
    cf.switch %x : i32, [default: ^never, 0: ^spin, 1: ^done]
  ^spin:
    cf.br ^spin
  ^never:
    ub.unreachable
  ^dead:
    cf.br ^done
  ^done:
    return %x : i32
  }`;
  expectSameResults(source, [[1]]);
});

test("an unknown branch is a located error", () => {
  const source = `func.func @f() {\n"other.jump"()[^next] : () -> ()\n^next:\nreturn\n}`;
  expect(() => opt(source, PASS)).toThrow(/:2:1: error: cannot turn 'other.jump' into structured control flow/);
});

test("loops nested past the limit are a located error", () => {
  const heads = range(600).map((i) => `cf.br ^h${i}\n^h${i}:`);
  const latches = range(600).map((i) => `cf.cond_br %c, ^h${599 - i}, ^l${i}\n^l${i}:`);
  const source = `func.func @f(%c: i1) {\n${[...heads, ...latches].join("\n")}\nreturn\n}`;
  expect(() => opt(source, PASS)).toThrow(/nested more than 512 deep/);
});
