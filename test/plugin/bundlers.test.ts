import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import { rollup } from "rollup";
import * as vite from "vite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import webpack from "webpack";
import narrowc from "../../dist/plugin.js";
import { project, typeCheck } from "../support/project.ts";
import { attempt, testWith } from "../support/tools.ts";
import { sharedDevice } from "../support/webgpu.ts";

/** Each bundles `main.js` into `out/main.js`, and gives the files that it would watch, if it tells. */
const BUNDLERS = {
  async esbuild(root, options) {
    await esbuild.build(esbuildOptions(root, options));
  },
  async rollup(root, options) {
    const plugins = [narrowc.rollup(options)];
    const bundle = await rollup({ input: join(root, "main.js"), external: ["narrowc/webgpu"], plugins });
    await bundle.write({ file: join(root, "out/main.js"), paths: { "narrowc/webgpu": launcher } });
    return bundle.watchFiles;
  },
  async vite(root, options) {
    const build = { outDir: "out", lib: { entry: "main.js", formats: ["es"], fileName: "main" } };
    await vite.build({ root, build, logLevel: "silent", plugins: [narrowc.vite(options)] });
  },
  async webpack(root, options) {
    const stats = await promisify(webpack)({
      mode: "none",
      context: root,
      entry: "./main.js",
      experiments: { outputModule: true },
      output: { path: join(root, "out"), filename: "main.js", library: { type: "module" } },
      plugins: [narrowc.webpack(options)],
    });
    if (stats.hasErrors()) throw new Error(stats.toString("errors-only"));
    return [...stats.compilation.fileDependencies];
  },
};

const launcher = pathToFileURL("dist/webgpu.js").href;

const esbuildOptions = (root, options) => ({
  entryPoints: [join(root, "main.js")],
  outdir: join(root, "out"),
  bundle: true,
  format: "esm",
  logLevel: "silent",
  plugins: [narrowc.esbuild(options)],
});

const built = (root) => import(pathToFileURL(join(root, "out/main.js")).href);

const storing = (name, value) => `
func.func @${JSON.stringify(name)}(%out: memref<1xi64>) attributes {gpu.kernel} {
  %zero = arith.constant 0 : index
  %value = arith.constant ${value} : i64
  memref.store %value, %out[%zero] : memref<1xi64>
  return
}`;

const AWKWARD = ["class", "default", "then", "__proto__", "kernel0", "größe", "a-b", "'\"`$`*/</script><b>\\"];
const exported = (name) => (["default", "then", "__proto__"].includes(name) ? `${name}_` : name);

const SCALE = {
  "main.js": 'export * from "./scale it.cl";',
  "scale it.cl": `#include "factor.h"
kernel void scale(global ulong *values, uint plus) { values[0] = values[0] * FACTOR + plus + EXTRA; }`,
  "factor.h": "#define FACTOR 5000000000UL\n",
};

async function result(launch, ...args) {
  const values = BigUint64Array.of(3n);
  await launch(await sharedDevice(), 1, values, ...args);
  return values[0];
}

describe.each(Object.entries(BUNDLERS))("%s", (_, bundle) => {
  testWith("clang", "webgpu")("imports a kernel from OpenCL C", async () => {
    const root = project(SCALE);
    const watched = await bundle(root, { define: ["EXTRA=20"] });
    expect(await result((await built(root)).scale, 1)).toBe(15_000_000_021n);
    if (watched) expect(watched).toContain(join(root, "factor.h"));
  });

  testWith("webgpu")("keeps awkward names harmless", async () => {
    const root = project({ "main.js": 'export * from "./k.mlir";', "k.mlir": AWKWARD.map(storing).join("") });
    await bundle(root);
    const kernels = await built(root);
    for (const [i, name] of AWKWARD.entries()) expect(await result(kernels[exported(name)])).toBe(BigInt(i));
  });

  test("reports an error with its line", async () => {
    const root = project({ "main.js": 'import "./k.ll";', "k.ll": "define void @f() {\n  ret i32 %x\n}\n" });
    await expect(bundle(root)).rejects.toThrow(/k\.ll:2:\d+: error: /);
  });
});

testWith("clang")("a watching build follows a header through an error and back", async () => {
  const root = project(SCALE);
  const failures = [];
  const options = esbuildOptions(root, { define: ["EXTRA=0"] });
  options.plugins.push({ name: "log", setup: (build) => build.onEnd(({ errors }) => void failures.push(errors[0])) });
  const context = await esbuild.context(options);
  onTestFinished(() => context.dispose());
  const builds = (count) => vi.waitUntil(() => failures.length >= count, 30_000);
  await context.watch();
  await builds(1);
  writeFileSync(join(root, "factor.h"), "#error not yet\n");
  await builds(2);
  expect(failures[1].location).toMatchObject({ file: expect.stringContaining("factor.h"), line: 1 });
  writeFileSync(join(root, "factor.h"), "#define FACTOR 1237\n");
  await builds(3);
  expect(readFileSync(join(root, "out/main.js"), "utf8")).toContain("1237u");
});

testWith("clang")("the default export holds a C function for other shaders", async () => {
  const root = project({
    "main.js": 'export { default } from "./f.c";',
    "f.c": "long twice(long x) { return 2 * x; }",
  });
  await BUNDLERS.esbuild(root, { exports: { "f.c": ["twice"] }, declarations: false });
  expect((await built(root)).default.code).toContain("fn twice(x: vec2<u32>) -> vec2<u32>");
  expect(existsSync(join(root, "f.c.d.ts"))).toBe(false);
});

testWith("clang")("declarations accept right launches and refuse wrong ones", async () => {
  const names = AWKWARD.map((name, i) => `${JSON.stringify(exported(name))} as k${i}`);
  const root = project({
    "main.js": 'import "./k.cl"; import "./k.mlir";',
    "k.cl": "kernel void k(global float *in, double new, long function, local int *this) { *in = new + function; }",
    "k.mlir": AWKWARD.map(storing).join(""),
    "tsconfig.json": '{ "compilerOptions": { "module": "preserve", "strict": true, "noEmit": true } }',
    "use.ts": `
      import compiled, { k } from "./k.cl";
      import { ${names} } from "./k.mlir";
      declare const device: GPUDevice, buffer: GPUBuffer;
      compiled.code satisfies string;
      k(device, 1, new Float32Array(1), 0.5, 7n, 64);
      k(device, [8, 8], buffer, 0.5, 7, 64);
      k7(device, 1, new BigUint64Array(1));
      // @ts-expect-error
      k(device, 1, new Int32Array(1), 0.5, 7n, 64);
      // @ts-expect-error
      k(device, 1, buffer, 1n, 7n, 64);
      // @ts-expect-error
      k(device, 1, buffer, 0.5, 7n);`,
  });
  await BUNDLERS.esbuild(root);
  expect(attempt(typeCheck(root))).toMatchObject({ stdout: "", status: 0 });
});
