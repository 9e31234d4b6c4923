import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FLOAT_FORMATS } from "../../../src/numeric/float-format.ts";
import { print } from "../../../src/text/printer.ts";
import { callable, launch } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";
import { hardInteger, samples } from "./operands.ts";
import { join, nearestFloat, operations, split, truncatedFloat } from "./reference.ts";

const TARGETS = {
  wgsl: [1, 32],
  "vulkan:int8,int64,float64": [1, 8, 32, 64],
  "vulkan:float16,float64": [1, 32],
  opencl: [1, 8, 16, 32, 64],
};
const WITH_INT64 = "vulkan:int8,int64,float64";

const pass = (target) => `emulate-integers{target=${target}}`;
const sizeOf = (target, width) => (TARGETS[target].includes(width) ? width : width <= 32 ? 32 : TARGETS[target].at(-1));
const opsIn = (text) => text.match(/\b(arith|math|llvm|func|scf|nc)\.(?!constant|func|ptr\b)[\w.]+/g) ?? [];
const tidied = (text, target = "wgsl") => opt(text, `${pass(target)},canonicalize,cse`);

/** Calls an emulated function on whole integers. The bits past each operand's width are set, to show that none is read. */
function emulated(ir, name, target, widths, resultWidth) {
  const call = callable(ir, name);
  return (...values) => {
    const limbs = widths.flatMap((width, i) => split(values[i] - (3n << BigInt(width)), width, sizeOf(target, width)));
    return join(call(...limbs), sizeOf(target, resultWidth));
  };
}

const ALLOWED =
  /^(arith\.(addi|subi|muli|(div|rem|shr|min|max|ext)[su]i|andi|ori|xori|shli|cmpi|select|trunci|(add|mul)ui_extended)|math\.(ct..|ctpop|absi)|llvm\.intr\.bitreverse|(func|scf)\..*)$/;

function checkOperations(target, width, count, wanted = () => true) {
  const T = `i${width}`;
  const all = operations(width).filter(wanted);
  const source = all.map(
    ({ body }, i) => `func.func @f${i}(%a: ${T}, %b: ${T}, %c: ${T}) -> ${T} {\n${body}\nreturn %r : ${T}\n}`,
  );
  const ir = transformed(source.join("\n"), pass(target));
  const text = print(ir);
  expect(opsIn(text).filter((name) => !ALLOWED.test(name))).toEqual([]);
  expect(TARGETS[target]).toEqual(expect.arrayContaining([...new Set(text.match(/(?<=\bi)\d+\b/g).map(Number))]));
  if (target !== "opencl") expect(text).not.toMatch(/(math\.|bitreverse).*i(8|64)\b/);
  else expect(text).not.toContain("bitreverse");
  const operand = hardInteger(width, 32);
  const operands = samples(fc.tuple(operand, operand, operand), count);
  for (const [i, { name, value }] of all.entries()) {
    const f = emulated(ir, `f${i}`, target, [width, width, width], width);
    const wrong = operands.find(
      (each) => value(...each) !== undefined && f(...each) !== BigInt.asUintN(width, value(...each)),
    );
    expect(wrong, name).toBeUndefined();
  }
}

describe("every op agrees with BigInt, and only what emitters spell remains", () => {
  test.each([1, 2, 8, 24, 32, 33, 64, 65, 128, 200])("i%i on 32-bit words", (width) =>
    checkOperations("wgsl", width, 120),
  );
  test.each([8, 48, 64, 128, 136])("i%i with int8 and int64", (width) => checkOperations(WITH_INT64, width, 60));
  test.each([16, 64])("i%i for OpenCL", (width) => checkOperations("opencl", width, 40));
  test("i4096, whose products run in a loop", () =>
    checkOperations("wgsl", 4096, 6, ({ name }) => /\.(muli|divui|remsi|shrsi|ctlz|addi)|signed high/.test(name)));
});

describe("random programs, whose constants and extensions let known bits remove work", () => {
  const WIDTHS = [1, 5, 8, 16, 31, 32, 40, 64, 72, 128];
  const step = fc.record({
    width: fc.constantFrom(...WIDTHS),
    operation: fc.oneof(fc.nat(2), fc.nat(60)),
    sources: fc.array(fc.record({ back: fc.nat(4), how: fc.nat(3), value: hardInteger(128, 32) }), {
      minLength: 3,
      maxLength: 3,
    }),
  });

  /** The text of a chain of ops, and its value for the two arguments. An op that has no value is left out. */
  function program(steps, inputs) {
    const values = inputs.map((value, i) => ({ name: `%in${i}`, width: 64, value }));
    const lines = [];
    for (const [n, { width, operation, sources }] of steps.entries()) {
      const operands = sources.map(({ back, how, value }, i) => {
        const [name, from] = [`%${"abc"[i]}${n}`, values.at(-1 - (back % values.length))];
        if (!how)
          return {
            name,
            value: BigInt.asUintN(width, value),
            line: `${name} = arith.constant ${BigInt.asIntN(width, value)} : i${width}`,
          };
        if (from.width === width) return from;
        const cast = from.width > width ? "trunci" : how === 1 ? "extsi" : "extui";
        const read = how === 1 ? BigInt.asIntN(from.width, from.value) : from.value;
        return {
          name,
          value: BigInt.asUintN(width, read),
          line: `${name} = arith.${cast} ${from.name} : i${from.width} to i${width}`,
        };
      });
      const { body, value } = operations(width).at(operation % operations(width).length);
      const result = value(...operands.map((each) => each.value));
      if (result === undefined) continue;
      const renamed = body.replace(/%(\w+)/g, (old, name) => operands["abc".indexOf(name)]?.name ?? `${old}${n}`);
      lines.push(...operands.map((each) => each.line ?? ""), renamed);
      values.push({ name: `%r${n}`, width, value: BigInt.asUintN(width, result) });
    }
    const { name, width, value } = values.at(-1);
    return {
      width,
      value,
      text: `func.func @f(%in0: i64, %in1: i64) -> i${width} {\n${lines.join("\n")}\nreturn ${name} : i${width}\n}`,
    };
  }

  test.each(["wgsl", WITH_INT64])("%s", (target) => {
    const programs = fc.tuple(
      fc.array(step, { minLength: 1, maxLength: 6 }),
      fc.tuple(hardInteger(64, 32), hardInteger(64, 32)),
    );
    const property = fc.property(programs, ([steps, inputs]) => {
      const { text, width, value } = program(steps, inputs);
      expect(emulated(transformed(text, pass(target)), "f", target, [64, 64], width)(...inputs), text).toBe(value);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

test.each(["wgsl", "vulkan:float16,float64"])("a multiply-accumulate by a constant on %s", (target) => {
  const operand = hardInteger(64, 16);
  for (const k of [...samples(operand, 12), 0x7fff7fff_8000_7fffn, 0xfffe0000_0001fffen]) {
    const source = `func.func @f(%a: i64, %c: i64, %d: i64) -> i128 {
      ${[..."acd"].map((name) => `%w${name} = arith.extui %${name} : i64 to i128`).join("\n")}
      %k = arith.constant ${k} : i128
      %p = arith.muli %wa, %k : i128
      %s = arith.addi %p, %wc : i128
      %r = arith.addi %wd, %s : i128
      return %r : i128
    }`;
    const f = emulated(transformed(source, pass(target)), "f", target, [64, 64, 64], 128);
    const cases = samples(fc.tuple(operand, operand, operand), 100);
    expect(cases.map((each) => f(...each))).toEqual(cases.map(([a, c, d]) => a * k + c + d));
  }
});

test.each([64, 128, 200])("i%i over constants needs no division", (width) => {
  const divisors = [3n, 7n, 10n, 1000n, 2n ** 32n - 1n, 2n ** 32n + 1n, 2n ** 40n, 2n ** 61n - 1n, -5n, -(2n ** 33n)];
  for (const { name, body, value } of operations(width).filter((each) => /div|rem/.test(each.name))) {
    const T = `i${width}`;
    const source = divisors.map(
      (b, i) => `func.func @f${i}(%a: ${T}) -> ${T} {\n%b = arith.constant ${b} : ${T}\n${body}\nreturn %r : ${T}\n}`,
    );
    const ir = transformed(source.join("\n"), pass("wgsl"));
    expect(print(ir)).not.toMatch(/div|rem|call/);
    for (const [i, b] of divisors.entries()) {
      const f = emulated(ir, `f${i}`, "wgsl", [width], width);
      const near = samples(hardInteger(width, 32), 10).flatMap((a) => [a, BigInt.asUintN(width, (a / b) * b - 1n)]);
      expect(
        near.map((a) => f(a)),
        `${name} ${b}`,
      ).toEqual(near.map((a) => BigInt.asUintN(width, value(a, BigInt.asUintN(width, b)))));
    }
  }
});

describe.each(["vulkan:float16,float64", WITH_INT64])("floats round once on %s", (target) => {
  const formats = FLOAT_FORMATS.filter(({ name }) => /^f(16|32|64)$/.test(name));
  test.each([24, 40, 64, 128, 256])("i%i", (width) => {
    for (const format of formats) {
      for (const [sign, read] of [
        ["s", BigInt.asIntN],
        ["u", BigInt.asUintN],
      ]) {
        const [T, F, B] = [`i${width}`, format.name, `i${format.width}`];
        const ir = transformed(
          `func.func @to(%a: ${T}) -> ${B} {\n%f = arith.${sign}itofp %a : ${T} to ${F}\n%r = arith.bitcast %f : ${F} to ${B}\nreturn %r : ${B}\n}
           func.func @from(%a: ${B}) -> ${T} {\n%f = arith.bitcast %a : ${B} to ${F}\n%r = arith.fpto${sign}i %f : ${F} to ${T}\nreturn %r : ${T}\n}`,
          pass(target),
        );
        const [to, from] = [
          emulated(ir, "to", target, [width], format.width),
          emulated(ir, "from", target, [format.width], width),
        ];
        for (const value of samples(hardInteger(width, 8), 60)) {
          const bits = nearestFloat(read(width, value), format);
          expect(to(value), `${sign} ${value} to ${F}`).toBe(bits);
          const back = truncatedFloat(bits, format);
          if (back !== undefined && read(width, back) === back) expect(read(width, from(bits))).toBe(back);
        }
      }
    }
  });
});

test.each(["f32", "f64"])("%s drops its fraction on the way to i64", (F) => {
  const source = ["s", "u"].map(
    (sign) => `func.func @${sign}(%a: ${F}) -> i64 {\n%r = arith.fpto${sign}i %a : ${F} to i64\nreturn %r : i64\n}`,
  );
  const ir = transformed(source.join("\n"), pass("vulkan:float16,float64"));
  const values = [
    0,
    -0,
    0.99,
    -0.99,
    1.5,
    -1.5,
    2 ** 32 - 0.5,
    -(2 ** 32) - 0.5,
    2 ** 51 + 0.5,
    -(2 ** 63),
    2 ** 64 - 2 ** 40,
  ];
  for (const value of values.map(F === "f32" ? Math.fround : Number)) {
    const wanted = BigInt(Math.trunc(value));
    for (const [name, read] of [
      ["s", BigInt.asIntN],
      ["u", BigInt.asUintN],
    ])
      if (read(64, wanted) === wanted) expect(read(64, join(callable(ir, name)(value), 32))).toBe(wanted);
  }
});

describe("cost", () => {
  const binary = (body, T = "i64") =>
    `func.func private @f(%a: ${T}, %b: ${T}) -> ${T} {\n${body}\nreturn %r : ${T}\n}`;

  test.each(["shli", "shrui", "shrsi"])("a variable %s of two words takes at most 11 ops", (name) => {
    expect(opsIn(opt(binary(`%r = arith.${name} %a, %b : i64`), pass("wgsl"))).length).toBeLessThanOrEqual(11);
  });

  test("a 64-bit multiply-accumulate in i128 is four of words, with no further carries", () => {
    const ops = opsIn(
      tidied(`func.func @f(%a: i64, %b: i64, %c: i64, %d: i64) -> i128 {
        ${[..."abcd"].map((name) => `%w${name} = arith.extui %${name} : i64 to i128`).join("\n")}
        %p = arith.muli %wa, %wb : i128
        %s = arith.addi %wc, %p : i128
        %r = arith.addi %s, %wd : i128
        return %r : i128
      }`),
    );
    expect(ops.filter((name) => name.includes("mul"))).toEqual(Array(4).fill("arith.mului_extended"));
    expect(ops.filter((name) => name === "arith.addui_extended")).toHaveLength(8);
  });

  test("a short signed sum in i128 computes three words", () => {
    const text = tidied(`func.func @f(%a: i64, %b: i64) -> i128 {
      %wa = arith.extsi %a : i64 to i128
      %wb = arith.extui %b : i64 to i128
      %r = arith.addi %wa, %wb : i128
      return %r : i128
    }`);
    expect(text.match(/addui_extended/g)).toHaveLength(3);
  });

  test("joining and parting whole words is free, and so is the unused half of an index", () => {
    const text = tidied(`func.func @f(%a: i32, %b: i32) -> (i32, i32) {
      %k = arith.constant 32 : i64
      %low = arith.extui %a : i32 to i64
      %wide = arith.extui %b : i32 to i64
      %high = arith.shli %wide, %k : i64
      %both = arith.ori %low, %high : i64
      %down = arith.shrui %both, %k : i64
      %x = arith.trunci %down : i64 to i32
      %square = arith.muli %both, %both : i64
      %sum = arith.addi %square, %both : i64
      %y = arith.trunci %sum : i64 to i32
      return %x, %y : i32, i32
    }`);
    expect(opsIn(text)).toEqual(["arith.muli", "arith.addi"]);
  });

  test("bytes are masked once, where their upper bits would show", () => {
    const body =
      "%s = arith.addi %a, %b : i8\n%p = arith.muli %s, %a : i8\n%k = arith.constant 1 : i8\n%h = arith.shrui %p, %k : i8";
    const text = tidied(binary(`${body}\n%r = arith.shrui %h, %k : i8`, "i8"));
    expect(opsIn(text)).toEqual(["arith.addi", "arith.muli", "arith.andi", "arith.shrui"]);
  });

  test("no helper takes more parameters than a shader may", () => {
    expect(tidied(binary("%r = arith.muli %a, %b : i4064", "i4064"))).toContain("call @mul_");
    expect(tidied(binary("%r = arith.muli %a, %b : i4096", "i4096"))).not.toContain("call");
  });

  test("a quotient and its remainder share one call", () => {
    const text = tidied(
      binary("%q = arith.divui %a, %b : i64\n%m = arith.remui %a, %b : i64\n%r = arith.xori %q, %m : i64"),
    );
    expect(text.match(/call @udivrem_64/g)).toHaveLength(1);
  });
});

test.each([
  [1, [1n]],
  [8, [0n, 200n]],
  [64, [0n, 1n, 7n]],
  [72, [1n, 2n ** 32n, 2n ** 70n + 1n]],
])("a switch on i%i", (width, cases) => {
  const arms = cases.map((value, i) => `,\n${value}: ^exit(%k${i + 1} : i32)`).join("");
  const source = `func.func @f(%a: i${width}) -> i32 {
    ${[0, 1, 2, 3].map((i) => `%k${i} = arith.constant ${i} : i32`).join("\n")}
    cf.switch %a : i${width}, [default: ^exit(%k0 : i32)${arms}]
  ^exit(%r: i32):
    return %r : i32
  }`;
  const f = emulated(transformed(source, pass("wgsl")), "f", "wgsl", [width], 32);
  for (const value of [...cases, 0n, 2n, 2n ** 32n + 1n, 2n ** 33n].map((each) => BigInt.asUintN(width, each)))
    expect(f(value)).toBe(BigInt(cases.indexOf(value) + 1));
});

test.each([8, 64, 72])("sub-group ops on i%i", (width) => {
  const values = samples(hardInteger(width, 32), 8);
  const s = (a) => BigInt.asIntN(width, a);
  const sum = (list) => list.reduce((a, b) => a + b, 0n);
  const kinds = {
    "shuffle %x from %three": () => values[3],
    "add %x": () => sum(values),
    "exclusive_add %x": (lane) => sum(values.slice(0, lane)),
    "umin %x": () => values.reduce((a, b) => (a < b ? a : b)),
    "smin %x": () => values.reduce((a, b) => (s(a) < s(b) ? a : b)),
    "smax %x": () => values.reduce((a, b) => (s(a) > s(b) ? a : b)),
  };
  for (const [kind, wanted] of Object.entries(kinds)) {
    const source = `func.func @k(%io: !llvm.ptr<1>) attributes {gpu.kernel} {
      %three = arith.constant 3 : i32
      %id = nc.work_item local_id 0 : i64
      %all = arith.constant dense<[${values.map(s)}]> : vector<8xi${width}>
      %lane = arith.index_cast %id : i64 to index
      %x = vector.extract %all[%lane] : i${width} from vector<8xi${width}>
      %r = nc.subgroup ${kind} : i${width}
      %wide = arith.extui %r : i${width} to i96
      ${[0, 1, 2]
        .map(
          (
            i,
          ) => `%k${i} = arith.constant ${32 * i} : i96\n%s${i} = arith.shrui %wide, %k${i} : i96\n%w${i} = arith.trunci %s${i} : i96 to i32
          %p${i} = llvm.getelementptr %io[%id, ${i}] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, !llvm.array<3 x i32>
          llvm.store %w${i}, %p${i} : i32, !llvm.ptr<1>`,
        )
        .join("\n")}
      return
    }`;
    const out = new Uint32Array(24);
    launch(transformed(source, pass("wgsl")), [out], { global: 8, local: 8, subgroupSize: 8 });
    expect([...out].map(BigInt), kind).toEqual(
      values.flatMap((_, lane) => split(BigInt.asUintN(width, wanted(lane)), 96, 32)),
    );
  }
});

test("OpenCL keeps vectors and legal widths, and takes odd indices and addresses through legal ones", () => {
  const text = tidied(
    `func.func @f(%p: !llvm.ptr, %i: i24, %v: vector<4xi8>) -> (i48, vector<4xi8>) {
      %q = llvm.getelementptr %p[%i] : (!llvm.ptr, i24) -> !llvm.ptr, i32
      %address = llvm.ptrtoint %q : !llvm.ptr to i48
      %w = math.ctlz %v : vector<4xi8>
      return %address, %w : i48, vector<4xi8>
    }`,
    "opencl",
  );
  expect(opsIn(text)).toEqual([
    "arith.shli",
    "arith.shrsi",
    "llvm.getelementptr",
    "llvm.ptrtoint",
    "math.ctlz",
    "arith.andi",
  ]);
  expect(text).toMatch(/math.ctlz %\w+ : vector<4xi8>/);
});

test("an integer past the limit is an error at its op", () => {
  expect(() => tidied("func.func @f(%a: i32) {\n  %r = arith.extui %a : i32 to i4097\n  return\n}")).toThrow(
    /:2:.*cannot emulate the type 'i4097': integers may have at most 4096 bits/,
  );
});
