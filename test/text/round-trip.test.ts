import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { manyBlocks, mixed, slots } from "../../bench/inputs.mjs";
import { opt } from "../support/opt.ts";
import { narrowc, run, testWith } from "../support/tools.ts";

const FOLDER = "test/text/inputs";
const ALLOW = "--allow-unregistered-dialect";

describe.each(readdirSync(FOLDER))("%s", (name) => {
  const path = `${FOLDER}/${name}`;
  const text = readFileSync(path, "utf8");

  testWith("mlir-opt").for([[], ["--mlir-print-op-generic"], ["--mlir-print-debuginfo"]])(
    "prints as mlir-opt does with %j",
    (flags) => {
      expect(run(narrowc("opt", ALLOW, path, ...flags))).toBe(run(["mlir-opt", ALLOW, path, ...flags]));
    },
  );

  test("reads its own generic form", () => {
    expect(opt(run(narrowc("opt", ALLOW, path, "--mlir-print-op-generic")))).toBe(opt(text));
  });

  test("reads the same as users save it", () => {
    const saved = `\ufeff${text
      .replaceAll("\n", "\r\n")
      .replace(/^ {2}(?=%)/gm, "\t")
      .trimEnd()}`;
    expect(opt(saved)).toBe(opt(text));
  });
});

describe("lines that repeat", () => {
  testWith("mlir-opt").for([mixed(40_000), slots(40_000), manyBlocks(60)])("print as mlir-opt does (%#)", (text) => {
    expect(run(narrowc("opt"), text)).toBe(run(["mlir-opt"], text));
  });

  testWith("mlir-opt").for([
    ["--mlir-print-debuginfo"],
    ["--mlir-print-debuginfo", "--mlir-print-local-scope"],
    ["--mlir-print-op-generic"],
    ["--mlir-print-debuginfo", "--mlir-print-op-generic"],
  ])("keep their numbers and locations in what mlir-opt prints with %j", (flags) => {
    const text = run(["mlir-opt", ...flags], `${mixed(30_000)}\n${slots(10_000).replaceAll("@f", "@g")}`);
    const debugInfo = flags.slice(0, 1);
    expect(run(narrowc("opt", ...debugInfo), text)).toBe(run(["mlir-opt", ...debugInfo], text));
  });

  const repeated = (line, last) => `func.func @f(%a: i32, %b: i32, %wide: i64) {
${Array.from({ length: 12 }, (_, i) => `  %v${i} = ${line}`).join("\n")}
${last}
  return
}`;

  test("still have their operands' types checked", () => {
    const text = repeated(
      "arith.addi %a, %b : i32",
      "  %x = arith.addi %a, %wide : i32\n  %y = arith.addi %a, %b : i32",
    );
    expect(() => opt(text)).toThrow("14:23: error: use of value '%wide' expects different type");
  });

  test("keep their operands apart when the first ones were equal", () => {
    const text = repeated("arith.subi %a, %a : i32", "  %x = arith.subi %b, %a : i32\n  %y = arith.subi %a, %b : i32");
    expect(opt(text)).toContain("%12 = arith.subi %arg1, %arg0 : i32\n    %13 = arith.subi %arg0, %arg1 : i32");
  });

  test("still have their numbers checked", () => {
    const constants = (last) =>
      repeated("arith.constant 107 : i8", `  %x = arith.constant ${last} : i8\n  %y = arith.constant 0x10 : i8`);
    expect(opt(constants(-128))).toContain(
      "%c-128_i8 = arith.constant -128 : i8\n    %c16_i8 = arith.constant 16 : i8",
    );
    expect(() => opt(constants(256))).toThrow("14:23: error: integer constant out of range");
    expect(() => opt(constants(1.5))).toThrow("14:23: error: floating point value not valid");
  });

  test("take a bare number's type from its form", () => {
    expect(opt(repeated("arith.constant 107", "  %x = arith.constant 1.5\n  %y = arith.constant 2"))).toContain(
      "1.500000e+00 : f64",
    );
  });

  test.each(["#five // 100", "#100"])("take no number from '%s'", (written) => {
    const text = `#five = 5\n#100 = 5\n${repeated(`arith.constant ${written}`, "")}`;
    expect(opt(text).match(/arith.constant 5 /g)).toHaveLength(12);
  });

  test("can go on in the next line", () => {
    const text = repeated(
      '"my.op"(%a) : (i32) -> tensor<i32>',
      '  %x = "my.op"(%a) : (i32) -> tensor<i32>\n loc("elsewhere")',
    );
    expect(run(narrowc("opt", ALLOW, "--mlir-print-debuginfo"), text)).toContain('loc("elsewhere")');
  });

  test.each(["#gone", "#number"])("still have the location %s checked", (alias) => {
    const text = repeated("arith.addi %a, %b : i32 loc(#here)", `  %x = arith.addi %a, %b : i32 loc(${alias})`);
    expect(() => opt(`${text}\n#here = loc("a.c":1:2)\n#number = 1`)).toThrow(/14:35: error: .*location/);
  });

  testWith("mlir-opt")("print the aliases that they share", () => {
    const text = `#m = affine_map<(d) -> (d + 1)>\n${repeated('"my.op"(%a) {map = #m, n = [#m, 1]} : (i32) -> i32', "")}`;
    expect(run(narrowc("opt", ALLOW), text)).toBe(run(["mlir-opt", ALLOW], text));
  });

  test("keep what looks like a name inside a string", () => {
    const text = repeated(
      '"my.op"(%a) {s = "%a"} : (i32) -> i32',
      '  %x = "my.op"(%a) {s = "%b"} : (i32) -> i32\n  %y = arith.addi %a, %b : i32',
    );
    expect(opt(text)).toContain('%12 = "my.op"(%arg0) {s = "%b"}');
  });
});

describe("functions that repeat", () => {
  const func = (name, a = "%a", body = "") => `func.func ${name}(${a}: i32, %b: i32) -> i32 {
  %sum, %carry = arith.addui_extended ${a}, %b : i32, i1
  %pair:2 = arith.mului_extended %sum, %b : i32
  cf.cond_br %carry, ^yes(%pair#1 : i32), ^no
^yes(%x: i32):${body}
  return %x : i32
^no:
  %c = call @f0(%b, %sum) : (i32, i32) -> i32
  return %c : i32
}
`;
  const after = (...last) => [...Array.from({ length: 8 }, (_, i) => func(`@f${i}`)), ...last].join("");
  const nested = `
  scf.execute_region {
    cf.br ^no
  ^no:
    scf.yield
  }`;

  testWith("mlir-opt").for([[], ["--mlir-print-op-generic"], ["--mlir-print-debuginfo"]])(
    "keep their own names and bodies with %j",
    (flags) => {
      const text = after(func("@other.name", "%first"), func('@"two words"'), func("@g", "%a", nested), func("@h"));
      expect(run(narrowc("opt", ...flags), text)).toBe(run(["mlir-opt", ...flags], text));
    },
  );

  test("read the same with CRLF", () => {
    expect(opt(after().replaceAll("\n", "\r\n"))).toBe(opt(after()));
  });

  test.each([
    [func("@f3"), "81:1: error: redefinition of symbol named 'f3'"],
    [func("@g", "%b"), "81:23: error: redefinition of SSA value '%b'"],
    [func("@9"), "81:12: error: expected a letter"],
    [func("@g").replace("^no\n", "^lost\n"), "84:43: error: reference to an undefined block"],
    [func("@g").replace("%pair:2", "%sum:2"), "83:3: error: redefinition of SSA value '%sum'"],
    [func("@g").replace("@f0", "@gone"), "88:8: error: 'func.call' op 'gone' does not reference"],
    [func("@g").replace("return %c", "return %x"), "89:3: error: operand #0 does not dominate"],
  ])("are still checked (%#)", (last, message) => {
    expect(() => opt(after(last))).toThrow(message);
  });
});
