// Builds dist/. The command line is CommonJS bundles with V8's compiled code beside them, so that it starts fast.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { privateNames } from "./private-names.mjs";

const BUNDLES = ["opt", "compile", "rest"];

rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"], { stdio: "inherit" });
await build({
  entryPoints: [
    { in: "src/cli/start.ts", out: "main" },
    ...BUNDLES.map((out) => ({ in: `src/cli/bundles/${out}.ts`, out })),
  ],
  outdir: "dist/cli",
  bundle: true,
  // Inlines numeric constants, which V8 cannot do for the variables that bundling makes of them.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  format: "cjs",
  platform: "node",
  target: "node20",
  external: ["webgpu", "koffi"],
  // A cached script cannot use import().
  supported: { "dynamic-import": false },
  logLevel: "warning",
});
// A bundle is read as Latin-1, which is fastest, and esbuild escapes only strings: not regular expressions.
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
for (const path of BUNDLES.map((name) => `dist/cli/${name}.js`))
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escaped));
const library = {
  entryPoints: {
    index: "src/index.ts",
    tools: "src/tools.ts",
    webgpu: "src/runtime/webgpu/launch.ts",
    node: "src/runtime/node.ts",
    plugin: "src/plugin/index.ts",
  },
  outdir: "dist",
  bundle: true,
  // The entry points share one copy of the compiler, and so its classes and interned types.
  splitting: true,
  chunkNames: "shared/[hash]",
  format: "esm",
  target: "es2023",
  packages: "external",
  logLevel: "warning",
};
const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const entries = Object.values(exports).flatMap(({ types }) => types ?? []);
await build({
  ...library,
  mangleProps: privateNames((await build({ ...library, write: false })).outputFiles, entries),
});
writeFileSync("dist/cli/package.json", '{ "type": "commonjs" }\n');
execFileSync(process.execPath, ["scripts/warm-up.cjs"], { stdio: ["ignore", "ignore", "inherit"] });
