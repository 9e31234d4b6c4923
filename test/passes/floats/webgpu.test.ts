// Software floats through the whole compiler, on a real driver.
import { expect } from "vitest";
import { compile } from "../../../src/api/compile.ts";
import { decode, encode, fromNumber, toNumber } from "../../../src/numeric/float.ts";
import { multiplyAdd } from "../../../src/numeric/float-exact.ts";
import { F32, F64, FLOAT_FORMATS, largestMagnitude } from "../../../src/numeric/float-format.ts";
import { pow } from "../../../src/numeric/float-functions.ts";
import { kernel } from "../../../src/runtime/webgpu/launch.ts";
import { edgesOf, everyPattern, operandsFor } from "../../support/floats.ts";
import { testWith } from "../../support/tools.ts";
import { sharedDevice } from "../../support/webgpu.ts";

const test = testWith("webgpu");
const GROUP = 64;
const SMALL = FLOAT_FORMATS.filter((format) => format.width <= 16);

/**
 * Runs `body` on each row of the columns, which it knows as `%in0`, `%in1`…, and gives the columns `%out0`, `%out1`…
 * All are of the integer type of the columns' elements.
 */
async function mapOnDevice(columns, outputs, body, options = {}) {
  const [{ length, constructor: Column, BYTES_PER_ELEMENT }] = columns;
  const word = `i${8 * BYTES_PER_ELEMENT}`;
  const size = GROUP * Math.ceil(length / GROUP);
  const address = (buffer, i) => `%${buffer}_start${i} = arith.constant ${i * size} : i32
    %${buffer}_index${i} = arith.addi %id, %${buffer}_start${i} : i32
    %${buffer}${i} = llvm.getelementptr %${buffer}[%${buffer}_index${i}] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, ${word}`;
  const each = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
  const text = `func.func @map(%source: !llvm.ptr<1>, %sink: !llvm.ptr<1>) attributes {gpu.kernel} {
    %id = nc.work_item global_id 0 : i32
    ${each(columns.length, (i) => `${address("source", i)}\n%in${i} = llvm.load %source${i} : !llvm.ptr<1> -> ${word}`)}
    ${body}
    ${each(outputs, (i) => `${address("sink", i)}\nllvm.store %out${i}, %sink${i} : ${word}, !llvm.ptr<1>`)}
    return
  }`;
  const [source, sink] = [new Column(size * columns.length), new Column(size * outputs)];
  for (const [i, column] of columns.entries()) source.set(column, i * size);
  const run = kernel(compile(text, { target: "wgsl", features: [], ...options }));
  await run(await sharedDevice(), { global: size, local: GROUP }, source, sink);
  return Array.from({ length: outputs }, (_, i) => sink.subarray(i * size, i * size + length));
}

/** Formats of one width have no cast between them, so they meet in f32. */
function conversions(from, targets) {
  const read =
    from === F32
      ? "%x = arith.bitcast %in0 : i32 to f32"
      : `%bits = arith.trunci %in0 : i32 to i${from.width}
         %x = arith.bitcast %bits : i${from.width} to ${from.name}
         %single = arith.extf %x : ${from.name} to f32`;
  const write = ({ name, width }, i) => {
    const cast =
      width === from.width ? "truncf %single : f32" : `${width > from.width ? "extf" : "truncf"} %x : ${from.name}`;
    return `%y${i} = arith.${cast} to ${name}
      %${width < 32 ? "bits" : "out"}${i} = arith.bitcast %y${i} : ${name} to i${width}
      ${width < 32 ? `%out${i} = arith.extui %bits${i} : i${width} to i32` : ""}`;
  };
  return [read, ...targets.map(write)].join("\n");
}

async function expectConversions(from, targets, patterns) {
  const column = Uint32Array.from(patterns, Number);
  const values = Array.from(column, (bits) => toNumber(from, bits));
  const run = (saturateFp8) => mapOnDevice([column], targets.length, conversions(from, targets), { saturateFp8 });
  const [plain, saturating] = [await run(false), await run(true)];
  for (const [i, to] of targets.entries()) {
    const largest = to.width === 8 && from.width >= 8 ? toNumber(to, Number(largestMagnitude(to))) : Infinity;
    const agree = (got, want) => got === want || [got, want].every((bits) => Number.isNaN(toNumber(to, bits)));
    const wrong = values.findIndex((value, row) => {
      const want = Number.isNaN(value) ? encode(to, decode(from, column[row])) : fromNumber(to, value);
      const clamps = Number.isFinite(value) && Math.abs(value) > largest;
      const saturated = clamps ? fromNumber(to, Math.sign(value) * largest) : want;
      return !agree(plain[i][row], want) || !agree(saturating[i][row], saturated);
    });
    expect(column[wrong]?.toString(16), `the first pattern that is wrong in ${to.name}`).toBeUndefined();
  }
}

test.each(SMALL)("every $name converts to f32 and to every small format, saturating or not", async (from) => {
  await expectConversions(from, [F32, ...SMALL.filter((to) => to !== from)], everyPattern(from));
});

test.each(SMALL)("f32 converts to $name at every value and rounding boundary, saturating or not", async (to) => {
  const largest = Number(largestMagnitude(to));
  const values = Array.from({ length: largest + 1 }, (_, bits) => toNumber(to, bits));
  const beyond = 2 * values[largest] - values[largest - 1];
  const ties = values.map((value, i) => fromNumber(F32, (value + (values[i + 1] ?? beyond)) / 2));
  const magnitudes = [
    ...values.map((value) => fromNumber(F32, value)),
    ...ties.flatMap((tie) => [tie - 1, tie, tie + 1]),
  ];
  await expectConversions(F32, [to], [...edgesOf(F32), ...magnitudes, ...magnitudes.map((bits) => bits + 2 ** 31)]);
});

const doubleOps = (count, ops) =>
  [
    ...Array.from({ length: count }, (_, i) => `%${"xyz"[i]} = arith.bitcast %in${i} : i64 to f64`),
    ...ops.map((op, i) => `%r${i} = ${op} : f64\n%out${i} = arith.bitcast %r${i} : f64 to i64`),
  ].join("\n");

test("f64 matches JavaScript on a million pairs of operands", async () => {
  const round = (x) => Math.sign(x) * Math.round(Math.abs(x));
  const ops = Object.entries({
    "arith.addf %x, %y": (x, y) => x + y,
    "arith.subf %x, %y": (x, y) => x - y,
    "arith.mulf %x, %y": (x, y) => x * y,
    "arith.divf %x, %y": (x, y) => x / y,
    "arith.remf %x, %y": (x, y) => x % y,
    "arith.minimumf %x, %y": Math.min,
    "arith.maximumf %x, %y": Math.max,
    "math.sqrt %y": (_, y) => Math.sqrt(y),
    "math.floor %y": (_, y) => Math.floor(y),
    "math.ceil %y": (_, y) => Math.ceil(y),
    "math.trunc %y": (_, y) => Math.trunc(y),
    "math.round %y": (_, y) => round(y),
    "math.roundeven %y": (_, y) => (Math.abs(y % 1) === 0.5 ? 2 * round(y / 2) : round(y)),
  });
  // Each operand first meets its own partner, then those of its neighbours.
  const pairs = operandsFor(F64, 2, 2 ** 16);
  const columns = [0, 1].map((side) =>
    BigUint64Array.from(
      { length: 2 ** 20 },
      (_, i) => pairs[(i + side * Math.floor(i / pairs.length)) % pairs.length][side],
    ),
  );
  const results = await mapOnDevice(
    columns,
    ops.length,
    doubleOps(
      2,
      ops.map(([op]) => op),
    ),
  );
  const doubles = ({ buffer, byteOffset, length }) => new Float64Array(buffer, byteOffset, length);
  const [xs, ys] = columns.map(doubles);
  for (const [i, [op, compute]] of ops.entries()) {
    const wrong = doubles(results[i]).findIndex((got, row) => !Object.is(got, compute(xs[row], ys[row])));
    expect(wrong, `${op} of ${xs[wrong]} and ${ys[wrong]}`).toBe(-1);
  }
});

test("f64 fma rounds once", async () => {
  const rows = operandsFor(F64, 3, 20_000);
  const columns = [0, 1, 2].map((i) => BigUint64Array.from(rows, (row) => row[i]));
  const [results] = await mapOnDevice(columns, 1, doubleOps(3, ["math.fma %x, %y, %z"]));
  expect(
    rows.find((row, i) => results[i] !== encode(F64, multiplyAdd(...row.map((bits) => decode(F64, bits))))),
  ).toBeUndefined();
});

test("f64 exp, log, pow, sin and cos keep to OpenCL's bounds", async () => {
  const ops = [
    ["math.exp %y", (_, y) => Math.exp(y), 3],
    ["math.log %x", Math.log, 3],
    ["math.powf %x, %y", pow, 16],
    ["math.sin %x", Math.sin, 4],
    ["math.cos %x", Math.cos, 4],
  ];
  // The error of a logarithm is magnified most where the power is close to overflowing.
  const steep = Array.from({ length: 1000 }, (_, i) => 0.5 + (i + 0.5) / 1000).map((x) => [x, 700 / Math.log(x)]);
  const rows = [...operandsFor(F64, 2, 5000), ...steep.map((row) => row.map((value) => fromNumber(F64, value)))];
  const columns = [0, 1].map((i) => BigUint64Array.from(rows, (row) => row[i]));
  const results = await mapOnDevice(
    columns,
    ops.length,
    doubleOps(
      2,
      ops.map(([op]) => op),
    ),
  );
  for (const [i, [op, compute, bound]] of ops.entries()) {
    const isWrong = (row, at) => {
      const want = compute(...row.map((bits) => toNumber(F64, bits)));
      if (Number.isNaN(want)) return !Number.isNaN(toNumber(F64, results[i][at]));
      return Math.abs(Number(results[i][at] - fromNumber(F64, want))) > bound;
    };
    expect(
      rows.find(isWrong)?.map((bits) => toNumber(F64, bits)),
      op,
    ).toBeUndefined();
  }
});
