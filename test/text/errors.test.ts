import { expect, test } from "vitest";
import { parse } from "../../src/api/parse.ts";
import { attempt, narrowc } from "../support/tools.ts";

test("each fault in errors.mlir gets its message", () => {
  const { status, stderr } = attempt(
    narrowc("opt", "test/text/errors.mlir", "--split-input-file", "--verify-diagnostics"),
  );
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});

test("an error shows its line, with the caret under tabs and other scripts too", () => {
  expect(() => parse('"a.b"() {s = "é",\tt = } : () -> ()\r\n', { file: "ü.mlir", allowUnregistered: true })).toThrow(
    `ü.mlir:1:23: error: expected an attribute value\n"a.b"() {s = "é",\tt = } : () -> ()\n${" ".repeat(17)}\t    ^`,
  );
});

test.each([
  ["MLIR bytecode; turn it into text with 'mlir-opt FILE'", [0x4d, 0x4c, 0xef, 0x52, 1]],
  ["LLVM bitcode; turn it into text with 'llvm-dis FILE'", [0x42, 0x43, 0xc0, 0xde, 1]],
  ["must be UTF-8", [0xff, 0xfe, 0x6d, 0]],
])("names %s", (message, bytes) => {
  expect(() => parse(Uint8Array.from(bytes))).toThrow(message);
});

test.each([
  ["regions", (depth) => `${"module {".repeat(depth)}${"}".repeat(depth)}`],
  ["types", (depth) => `func.func private @f(${"tuple<".repeat(depth)}${">".repeat(depth)})`],
  ["attributes", (depth) => `module attributes {a.b = ${"[".repeat(depth)}${"]".repeat(depth)}} {}`],
])("%s nest 500 deep, and far deeper is a located error", (_, nested) => {
  expect(attempt(narrowc("opt", "--canonicalize", "--cse"), nested(500)).status).toBe(0);
  expect(attempt(narrowc("opt"), nested(200_000)).stderr).toMatch(
    /^<stdin>:1:\d+: error: nesting is deeper than the limit/,
  );
});
