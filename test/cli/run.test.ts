// `narrowc run`, as a process.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseArgument, spellValue, unpackValues } from "../../src/api/values.ts";
import { attempt, narrowc, run, scratch } from "../support/tools.ts";

const SCALE = `func.func @scale(%data: memref<?xf32>, %by: f32, %unused: memref<2xi8>) attributes {gpu.kernel} {
  %i = gpu.global_id x
  %x = memref.load %data[%i] : memref<?xf32>
  %y = arith.mulf %x, %by : f32
  memref.store %y, %data[%i] : memref<?xf32>
  return
}
func.func @square(%x: i128) -> (i128, i1) {
  %low, %high = arith.mulsi_extended %x, %x : i128
  %same = arith.cmpi eq, %low, %x : i128
  return %low, %same : i128, i1
}`;

const args = (...list) => list.flatMap((each) => ["--arg", each]);
const packing = { bigEndian: false, stride: ({ width }) => 2 ** Math.ceil(Math.log2(width / 8)) };

test("prints the buffers that changed, in the type given", () => {
  const command = narrowc("run", "--global", "3", ...args("f32[4]:0.1,2,-inf", "f32:2", "u8[2]"));
  expect(run(command, SCALE)).toBe("arg0 = f32[]:0.2,4,-inf,0\n");
});

test("prints a function's results", () => {
  const command = narrowc("run", "--entry", "square", ...args("i128:-1000000000000"));
  expect(run(command, SCALE)).toBe(`${10n ** 24n}\n0\n`);
});

test("reads .npy and raw files, and writes every buffer to --out", () => {
  const folder = scratch();
  const header = "{'descr': '>f4', 'fortran_order': False, 'shape': (1, 2), }\n";
  const npy = `\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}\x3f\x80\0\0\x40\0\0\0`;
  writeFileSync(join(folder, "in put.npy"), npy, "latin1");
  writeFileSync(join(folder, "raw"), "ab");
  const given = args(`@${join(folder, "in put.npy")}`, "f32:3", `@${join(folder, "raw")}`);
  expect(run(narrowc("run", "--global", "2", ...given, "--out", join(folder, "out")), SCALE)).toBe("");
  expect(readFileSync(join(folder, "out/arg0.bin"))).toEqual(Buffer.from(Float32Array.of(3, 6).buffer));
  expect(readFileSync(join(folder, "out/arg2.bin"), "utf8")).toBe("ab");
});

test.for([
  [args("f32[1]"), 2, /'scale' takes 3 arguments, but 1 is given/],
  [args("f32:1", "f32:1", "u8[2]"), 2, /parameter 0.* takes a buffer, .*but is given a scalar/],
  [args("f32[1]", "u32:1", "u8[2]"), 2, /parameter 1.*has type 'f32'/],
  [args("f32[1]", "f32:1", "u8[1]"), 2, /parameter 2.* takes 2 bytes, but is given 1/],
  [args("f32[1]", "f32:1", "u8[]:1,256"), 2, /parameter 2.*256 is outside the range of u8/],
  [[...args("f32[1]", "f32:1", "u8[2]"), "--global", "6", "--local", "4"], 2, /not a multiple/],
  [["--entry", "squar"], 2, /no function 'squar'.*square/],
  [[...args("f32[1]", "f32:1", "u8[2]"), "--global", "2"], 1, /<stdin>:3:8: error: out of bounds.*invocation 1/],
  [["--entry", "square", ...args("u128:1"), "--on", "webgpu"], 1, /not a kernel/],
])("refuses %j", ([flags, status, message]) => {
  expect(attempt(narrowc("run", ...flags), SCALE)).toMatchObject({ status, stderr: expect.stringMatching(message) });
});

test.for([
  "i24[]:-8388608,8388607",
  `u256[]:${2n ** 256n - 1n},0`,
  "bf16[]:0.1,-0,nan",
  "f8E4M3FN[]:448,0.002",
  "f64[]:0.1,1e+300,5e-324",
])("%s reads back", (text) => {
  const { argument, element } = parseArgument(text, packing);
  const values = unpackValues(argument.bytes, element, packing).map((bits) => spellValue(bits, element));
  expect(`${element.name}[]:${values}`).toBe(text);
});

test.for(["u8", "u8:", "u8[]", "u0:1", "i8:128", "u8:-1", "u8:1.5", "f16:1e9", "f32:x", "u8[1]:1,2", "local:0"])(
  "%s is not an argument",
  (text) => expect(() => parseArgument(text, packing)).toThrow(expect.objectContaining({ name: "UsageError" })),
);
