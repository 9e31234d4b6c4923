// Measures each math function against the host's C library in long double, and holds it to OpenCL's bound.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { randomBits } from "../../support/floats.ts";
import { launch } from "../../support/interpret.ts";
import { llvmOf, RUNNERS } from "../../support/kernels.ts";
import { transformed } from "../../support/opt.ts";
import { run, scratch, testWith } from "../../support/tools.ts";

const PI = "3.14159265358979323846264338327950288L";
const SIN_PI = `(x == rintl(x) ? 0 * x : sinl(${PI} * (fmodl(rintl(x), 2) ? rintl(x) - x : x - rintl(x))))`;
const COS_PI = `sinl(${PI} * (0.5L - fabsl(remainderl(x, 2))))`;

/** Name: the bound in units of the last place, the OpenCL C, and the C where it is not just the `l` form. */
const FUNCTIONS = {
  ...unary(0, "ceil fabs floor logb rint round trunc"),
  ...unary(2, "cbrt log1p"),
  ...unary(3, "exp exp2 exp10 expm1 log log2 log10 sqrt"),
  ...unary(4, "acos acosh asin asinh cos cosh sin sinh"),
  ...unary(5, "atan atanh tan tanh"),
  ...unary(16, "erf erfc tgamma"),
  // OpenCL sets no bound, as the function has zeros.
  lgamma: [16, "lgamma(fabs(x) + 3)", "lgammal((T)(fabsl(x) + 3))"],
  rsqrt: [2, "rsqrt(x)", "1 / sqrtl(x)"],
  sinpi: [4, "sinpi(x)", SIN_PI],
  cospi: [4, "cospi(x)", COS_PI],
  atanpi: [5, "atanpi(x)", `atanl(x) / ${PI}`],
  copysign: [0, "copysign(x, isnan(y) ? 1 : y)", "copysignl(x, isnan(y) ? 1 : y)"],
  fmod: [0, "fmod(x, y)"],
  fdim: [0.5, "fdim(x, y)"],
  fmin: [0, "fmin(x, y) + (x == y ? 1 : 0)", "(T)(fminl(x, y) + (x == y))"],
  fmax: [0, "fmax(x, y) + (x == y ? 1 : 0)", "(T)(fmaxl(x, y) + (x == y))"],
  remainder: [0, "remainder(x, y)"],
  remquo: [0, "isnan(remquo(x, y, &n)) ? 0 : n % 8", "isnan(remquol(x, y, &n)) ? 0 : n % 8"],
  nextafter: [0, "nextafter(x, y)", "sizeof(T) == 4 ? nextafterf(x, y) : nextafter(x, y)"],
  frexp: [0, "frexp(x, &n)"],
  exponent: [0, "(frexp(x, &n), n)", "(frexpl(x, &n), n)"],
  modf: [0, "modf(x, &whole)", "modfl(x, &(long double){0})"],
  ldexp: [0.5, "ldexp(x, n)"],
  hypot: [4, "hypot(x, y)"],
  atan2: [6, "atan2(x, y)"],
  pow: [16, "pow(x, y)"],
  pown: [16, "pown(x, n)", "powl(x, n)"],
  rootn: [16, "rootn(x, n)", "n && (!(x < 0) || n & 1) ? copysignl(powl(fabsl(x), 1.0L / n), n & 1 ? x : 1) : NAN"],
};

function unary(bound, names) {
  return Object.fromEntries(names.split(" ").map((name) => [name, [bound, `${name}(x)`]]));
}

const TYPES = {
  float: { List: Float32Array, precision: 24, greatest: 127 },
  double: { List: Float64Array, precision: 53, greatest: 1023 },
};
const COUNT = Number(process.env.NARROWC_SAMPLES ?? 640);

/** Pairs: all those of some edges, and then numbers near 1, moderate ones and ones of any size. */
function samples({ List, precision, greatest }) {
  const random = randomBits(7);
  const unit = () => Number(random(53)) / 2 ** 53;
  const signed = (size) => (random(1) ? size : -size);
  const largest = (2 - 2 ** (1 - precision)) * 2 ** greatest;
  const edges = [0, -0, 1, -1, 0.5, 2, -2.5, 3, -3, largest, 2 ** (-5 - greatest), Infinity, -Infinity, Number.NaN];
  const kinds = [
    () => signed(2 * unit()),
    () => signed(12 * unit()),
    () => signed(unit() * greatest),
    () => 1 + signed(2 ** (-12 * unit())),
    () => signed(2 ** signed(30 * unit())),
    () => signed(2 ** signed(greatest * unit())),
    () => (Math.PI / 2) * Math.round(2 ** (22 * unit())),
  ];
  const any = () => kinds[Number(random(16)) % kinds.length]();
  const pairs = edges.flatMap((x) => edges.flatMap((y) => [x, y]));
  return List.from({ length: 2 * COUNT }, (_, i) => pairs[i] ?? any());
}

const OPERANDS = "x = in[2 * i], y = in[2 * i + 1]; int n = fabs(y) < 2000 ? y : 1";

function references(type, inputs) {
  const folder = scratch();
  const loops = Object.values(FUNCTIONS).map(
    ([, source, model = source.replace("(", "l(")]) =>
      `for (int i = 0; i < ${COUNT}; i++) { long double ${OPERANDS}; *out++ = ${model}; }`,
  );
  const program = `#define _GNU_SOURCE
    #include <math.h>
    #include <stdio.h>
    typedef ${type} T;
    T in[${inputs.length}]; double all[${COUNT * loops.length}], *out = all;
    int main(int count, char **files) {
      fread(in, sizeof in, 1, fopen(files[1], "rb"));
      ${loops.join("\n")}
      fwrite(all, sizeof all, 1, fopen(files[2], "wb"));
    }`;
  const [executable, inFile, outFile] = ["model", "in", "out"].map((name) => join(folder, name));
  writeFileSync(inFile, inputs);
  run(["clang", "-w", "-fno-builtin", "-x", "c", "-", "-lm", "-o", executable], program);
  run([executable, inFile, outFile]);
  const all = new Float64Array(Uint8Array.from(readFileSync(outFile)).buffer);
  return Object.fromEntries(Object.keys(FUNCTIONS).map((name, i) => [name, all.subarray(i * COUNT, (i + 1) * COUNT)]));
}

function kernels(type) {
  const kernel = ([name, [, source]]) => `kernel void test_${name}(global const ${type} *in, global ${type} *out) {
    uint i = get_global_id(0);
    ${type} whole, ${OPERANDS};
    out[i] = ${source};
  }`;
  return llvmOf(Object.entries(FUNCTIONS).map(kernel).join("\n"));
}

function errorOf(got, wanted, { List, precision, greatest }) {
  if (Object.is(got, List.of(wanted)[0])) return 0;
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(wanted))), 1 - greatest);
  return Math.abs(got - wanted) / 2 ** (exponent + 1 - precision) || Infinity;
}

/** Runs the formulas themselves, which the interpreter would otherwise take from JavaScript. */
function expanded(text, buffers, options) {
  const passes = `select-entries{entry=${options.entry}},symbol-dce,lower-builtins,lift-llvm,expand-math{target=vulkan:float64}`;
  launch(transformed(text, passes), buffers, options);
}

/** A device may flush denormals, so for f32 on one those samples prove nothing. */
const isDenormal = (x) => x !== 0 && Math.abs(x) < 2 ** -126;

const prepared = {};

describe.each([
  ["float", "interpreter", Object.keys(FUNCTIONS)],
  ["double", "interpreter", Object.keys(FUNCTIONS)],
  ["float", "webgpu", Object.keys(FUNCTIONS)],
  ["double", "webgpu", ["log"]],
])("%s on %s", (type, runner, names) => {
  const test = runner === "webgpu" ? testWith("clang", "webgpu") : testWith("clang");
  test.each(names)("%s", { timeout: 60_000 }, async (name) => {
    const format = TYPES[type];
    const inputs = samples(format);
    prepared[type] ??= { text: kernels(type), wanted: references(type, inputs) };
    const results = new format.List(COUNT);
    const options = { entry: `test_${name}`, global: COUNT, local: 64 };
    await (runner === "webgpu" ? RUNNERS.webgpu : expanded)(prepared[type].text, [inputs, results], options);
    const mayFlush = runner === "webgpu" && type === "float";
    const cases = Array.from(results, (got, i) => {
      const [x, y, wanted] = [inputs[2 * i], inputs[2 * i + 1], prepared[type].wanted[name][i]];
      return {
        x,
        y,
        got,
        wanted,
        error: mayFlush && [x, y, wanted].some(isDenormal) ? 0 : errorOf(got, wanted, format),
      };
    });
    expect(cases.filter(({ error }) => error > FUNCTIONS[name][0]).slice(0, 3)).toEqual([]);
  });
});
