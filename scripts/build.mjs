// Builds dist/. The command line is CommonJS bundles with V8's compiled code beside them, so that it starts fast.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { parse } from "acorn";
import { build, transform } from "esbuild";
import { privateNames } from "./private-names.mjs";

const FOR_NODE = {
  outdir: "dist/cli",
  bundle: true,
  // Inlines numeric constants.
  minifySyntax: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  external: ["webgpu", "koffi"],
  // A cached script cannot use import().
  supported: { "dynamic-import": false },
  logLevel: "warning",
};

/** Bundling makes a `var` of each declaration at the top, which V8 must then check at each use. An enum reads its own. */
function withLet(code) {
  const parts = parse(code, { ecmaVersion: "latest" }).body.map(({ start, end, kind }) =>
    kind === "var"
      ? `let${code.slice(start + 3, end).replace(/\)\(\w+ \|\| \{\}\)/g, ")({})")}`
      : code.slice(start, end),
  );
  return parts.join("\n");
}

/** A bundle is read as Latin-1, which is fastest, and esbuild escapes only strings: not regular expressions. */
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

rmSync("dist", { recursive: true, force: true });
await build({ ...FOR_NODE, entryPoints: { main: "src/cli/start.ts" } });
const entryPoints = ["opt", "compile", "rest"].map((name) => `src/cli/bundles/${name}.ts`);
const { metafile } = await build({ ...FOR_NODE, entryPoints, metafile: true });
for (const path of Object.keys(metafile.outputs)) {
  const { code } = await transform(withLet(readFileSync(path, "utf8")), { minifyWhitespace: true, lineLimit: 200 });
  writeFileSync(path, code.replace(/[\u0080-\uffff]/g, escaped));
}
await build({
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
  mangleProps: privateNames(),
  chunkNames: "shared/[hash]",
  format: "esm",
  target: "es2023",
  packages: "external",
  logLevel: "warning",
});
writeFileSync("dist/cli/package.json", '{ "type": "commonjs" }\n');
execFileSync(process.execPath, ["scripts/warm-up.cjs"], { stdio: ["ignore", "ignore", "inherit"] });
