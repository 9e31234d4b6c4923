import { expect, test } from "vitest";
import { exitRun } from "../../support/exits.ts";
import { testWith } from "../../support/tools.ts";
import { runWgsl, wgslOf } from "../../support/webgpu.ts";

const range = (count) => Array.from({ length: count }, (_, i) => i);

/** Runs `@f` on each input. */
async function resultsOf(source, inputs) {
  const values = Uint32Array.from(inputs);
  const main = `@group(0) @binding(0) var<storage, read_write> io: array<u32>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { io[id.x] = f(io[id.x]); }`;
  await runWgsl(wgslOf(source) + main, [values], { global: values.length, fixed: true });
  return [...values];
}

test("the exits of a loop are plain breaks, and its state is copied in parallel", () => {
  const code = wgslOf(`func.func @f(%n: i32, %limit: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    cf.br ^head(%zero, %zero, %one : i32, i32, i32)
  ^head(%i: i32, %a: i32, %b: i32):
    %more = arith.cmpi ult, %i, %n : i32
    cf.cond_br %more, ^body, ^done
  ^body:
    %next = arith.addi %i, %one : i32
    %odd = arith.trunci %i : i32 to i1
    cf.cond_br %odd, ^head(%next, %b, %a : i32, i32, i32), ^add
  ^add:
    %sum = arith.addi %a, %b : i32
    %over = arith.cmpi ugt, %sum, %limit : i32
    cf.cond_br %over, ^give_up, ^head(%next, %b, %sum : i32, i32, i32)
  ^give_up:
    return %zero : i32
  ^done:
    %twice = arith.addi %a, %a : i32
    return %twice : i32
  }`);
  expect(code).toMatchInlineSnapshot(`
    "fn f(v1: u32, v2: u32) -> u32 {
      var v3: u32;
      var v4 = 0u;
      var v5 = 0u;
      var v6 = 1u;
      loop {
        if v4 >= v1 {
          v3 = v5 + v5;
          break;
        }
        let v7 = v4 + 1u;
        if (v4 & 1u) != 0u {
          let v8 = v5;
          v4 = v7;
          v5 = v6;
          v6 = v8;
        } else {
          let v9 = v5 + v6;
          if v9 > v2 {
            v3 = 0u;
            break;
          }
          v4 = v7;
          v5 = v6;
          v6 = v9;
        }
      }
      return v3;
    }
    "
  `);
});

test("a switch lists the values that share an arm", () => {
  const code = wgslOf(`func.func @f(%x: i32) -> i32 {
    cf.switch %x : i32, [default: ^other, 1: ^square, 2: ^double, 7: ^square, 9: ^other]
  ^square:
    %square = arith.muli %x, %x : i32
    return %square : i32
  ^double:
    %double = arith.addi %x, %x : i32
    return %double : i32
  ^other:
    return %x : i32
  }`);
  expect(code).toMatchInlineSnapshot(`
    "fn f(v1: u32) -> u32 {
      switch v1 {
        case 1u, 7u {
          return v1 * v1;
        }
        case 2u {
          return v1 + v1;
        }
        default {
          return v1;
        }
      }
    }
    "
  `);
});

const chainOf = (count, end) => `func.func @f(%x: i32) -> i32 {
  ${exitRun(count, end)}
  cf.br ^join(%x : i32)
^join(%r: i32):
  %sum = arith.addi %r, %x : i32
  return %sum : i32
}`;

testWith("webgpu")("200 early exits are 200 plain returns", async () => {
  const source = chainOf(200, (value) => `return ${value} : i32`);
  expect(wgslOf(source).match(/^ {2}if .*\n {4}return .*\n {2}}$/gm)).toHaveLength(200);
  expect(await resultsOf(source, [0, 12, 13, 199, 200])).toEqual([0, 144, 169, 199 * 199, 400]);
});

testWith("webgpu")("a chain of 400 else-ifs stays within WGSL's nesting", async () => {
  const source = chainOf(400, (value) => `cf.br ^join(${value} : i32)`);
  expect(await resultsOf(source, [2, 13, 399, 400])).toEqual([6, 182, 399 * 400, 800]);
});

testWith("webgpu")("a chain of 1,000 single uses stays within WGSL's depth of expressions", async () => {
  const ops = range(1000).map((i) => `%v${i + 1} = arith.subi %v0, %v${i} : i32`);
  expect(await resultsOf(`func.func @f(%v0: i32) -> i32 {\n${ops.join("\n")}\nreturn %v1000 : i32\n}`, [9])).toEqual([
    9,
  ]);
});

testWith("webgpu")("a function with a loop that never ends is valid", async () => {
  const source = `func.func @f(%x: i32) -> i32 {
    %spins = arith.trunci %x : i32 to i1
    cf.cond_br %spins, ^spin, ^done
  ^spin:
    cf.br ^spin
  ^done:
    return %x : i32
  }`;
  expect(await resultsOf(source, [4])).toEqual([4]);
});

const nestedLoops = (depth) => `func.func @f(%x: i32) -> i32 {
  %c = arith.trunci %x : i32 to i1
  ${range(depth)
    .map((i) => `cf.br ^h${i}\n^h${i}:`)
    .join("\n")}
  ${range(depth)
    .map((i) => `cf.cond_br %c, ^h${depth - 1 - i}, ^l${i}\n^l${i}:`)
    .join("\n")}
  return %x : i32
}`;

test("loops nested deeper than WGSL allows are a located error", () => {
  expect(wgslOf(nestedLoops(60)).match(/loop \{|while true/g)).toHaveLength(60);
  expect(() => wgslOf(nestedLoops(70))).toThrow(/:\d+:\d+: error: loops and branches are nested deeper/);
});

testWith("webgpu")("functions pass several results, of one type or of several", async () => {
  const source = `func.func private @mixed(%x: i32) -> (i1, i32) {
    %odd = arith.trunci %x : i32 to i1
    return %odd, %x : i1, i32
  }
  func.func private @five(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32) {
    return %a, %a, %a, %a, %b : i32, i32, i32, i32, i32
  }
  func.func @f(%x: i32) -> i32 {
    %ten = arith.constant 10 : i32
    %odd, %same = func.call @mixed(%x) : (i32) -> (i1, i32)
    %r:5 = func.call @five(%same, %ten) : (i32, i32) -> (i32, i32, i32, i32, i32)
    %chosen = arith.select %odd, %r#3, %r#4 : i32
    return %chosen : i32
  }`;
  expect(await resultsOf(source, [3, 4])).toEqual([3, 10]);
});

/** Test `i` leaves the loop for a block of its own, which a call keeps outside it, and which reads `%y(i + 1)`. */
const loopWithExits = (count) => `func.func private @triple(%x: i32) -> i32 {
  %three = arith.constant 3 : i32
  %r = arith.muli %x, %three : i32
  return %r : i32
}
func.func @f(%x: i32) -> i32 {
  %step = arith.constant 7 : i32
  %limit = arith.constant 1000 : i32
  cf.br ^top(%x : i32)
^top(%y0: i32):
  ${range(count)
    .map(
      (i) => `%y${i + 1} = arith.addi %y${i}, %step : i32
    %c${i} = arith.cmpi ugt, %y${i + 1}, %limit : i32
    cf.cond_br %c${i}, ^exit${i}, ^on${i}
  ^exit${i}:
    %r${i} = func.call @triple(%y${i + 1}) : (i32) -> i32
    return %r${i} : i32
  ^on${i}:`,
    )
    .join("\n")}
  cf.br ^top(%y${count} : i32)
}`;

test("the code for a loop grows linearly with its exits", () => {
  expect(wgslOf(loopWithExits(100)).length).toBeLessThan(13 * wgslOf(loopWithExits(10)).length);
});

testWith("webgpu")("each of many exits hands on its own value", async () => {
  const inputs = range(1000);
  const expected = inputs.map((x) => 3 * (x + 7 * (1 + Math.floor((1000 - x) / 7))));
  for (const count of [10, 60]) expect(await resultsOf(loopWithExits(count), inputs)).toEqual(expected);
});

test.each([
  ["%quotient", "%n"],
  ["%n", "%quotient"],
])("an arm that only gives a result becomes its initial value: %s, %s", (...results) => {
  const [first, second] = results.map(
    (result) => `{\n%quotient = arith.divui %n, %by : i32\nscf.yield ${result} : i32\n}`,
  );
  const code = wgslOf(`func.func @f(%n: i32, %by: i32, %c: i1) -> i32 {
    %r = scf.if %c -> i32 ${first} else ${second}
    %square = arith.muli %r, %r : i32
    return %square : i32
  }`);
  expect(code).toMatch(/var v4 = v1;\n {2}if !?v3 \{\n {4}v4 = v1 \/ v2;\n {2}\}\n/);
});
