// Runs the samples of the README and the manual. Each page has one project, which holds the examples, and its fenced
// blocks take effect in order:
//
//   sh, js, ts         runs, and must succeed. A text block right after it is its output. ts is also type-checked
//   console            runs each "$ " line, which must print the lines below it. "$ cat FILE" makes that file
//   LANG file=NAME     is saved under that name, for later blocks
//   LANG illustrative  is left alone
//
// Commands that start with npm are left to scripts/check-install.sh.
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { expect } from "vitest";
import { project, typeCheck } from "../support/project.ts";
import { attempt, PATH, pathOf, testWith } from "../support/tools.ts";

/** Names that pages use for any input at all. */
const STAND_INS = {
  "in.mlir": "quantize.mlir",
  "input.mlir": "quantize.mlir",
  "kernel.ll": "hash.ll",
  "kernel.cl": "hash.cl",
};

const NEEDS = {
  clang: /\.cl?\b/,
  webgpu: /--on webgpu|openDevice/,
  vulkan: /--on vulkan/,
  opencl: /--on opencl/,
  "spirv-val": /spirv-val/,
  "mlir-opt": /^(\$ )?mlir-opt/m,
};

const TSCONFIG = {
  compilerOptions: {
    module: "nodenext",
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    types: ["node"],
  },
  include: ["*.ts"],
};

function samplesOf(page) {
  const blocks = readFileSync(page, "utf8").matchAll(
    /^```(\w*)(.*)\n([\s\S]*?)^```\n(?:\n```text\n([\s\S]*?)^```$)?/gm,
  );
  return Array.from(blocks, ([, language, info, code, output]) => {
    return {
      language,
      code,
      output,
      file: /\bfile=(\S+)/.exec(info)?.[1],
      isIllustrative: /\billustrative\b/.test(info),
    };
  }).filter(({ language, file, isIllustrative }) => !isIllustrative && (file || Object.hasOwn(RUNNERS, language)));
}

function projectWithExamples() {
  const folder = project({ "tsconfig.json": JSON.stringify(TSCONFIG) });
  for (const place of [folder, join(folder, "examples")])
    cpSync("examples", place, { recursive: true, filter: (path) => !path.endsWith("vite") });
  for (const [name, example] of Object.entries(STAND_INS)) cpSync(join("examples", example), join(folder, name));
  const modules = join(folder, "node_modules");
  mkdirSync(join(modules, ".bin"));
  writeFileSync(join(modules, ".bin/narrowc"), `#!/bin/sh\nexec node "${resolve("dist/cli/main.js")}" "$@"`, {
    mode: 0o755,
  });
  for (const name of ["@types", ".bin/vite"]) symlinkSync(resolve("node_modules", name), join(modules, name));
  return folder;
}

function shell(folder, script) {
  const prelude = ["set -eo pipefail", 'cd "$0"', "npm() { :; }", 'npx() { "$@"; }'];
  // The examples hold what rustc makes, so a page can do without it.
  if (!pathOf("rustc")) prelude.push("rustc() { :; }");
  const env = { PATH: [join(folder, "node_modules/.bin"), PATH].join(delimiter) };
  return attempt(["bash", "-c", [...prelude, script].join("\n"), folder], undefined, env);
}

function expectSuccess({ status, stdout, stderr }, { code, output }) {
  expect(status, `${code}\n${stderr}`).toBe(0);
  if (output !== undefined) expect(stdout.trimEnd(), code).toBe(output.trimEnd());
}

function runModule(folder, sample, position) {
  const entry = join(folder, `sample${position}.${sample.language}`);
  writeFileSync(entry, sample.code);
  buildSync({
    entryPoints: [entry],
    outfile: join(folder, "sample.mjs"),
    bundle: true,
    packages: "external",
    format: "esm",
  });
  expectSuccess(shell(folder, "node sample.mjs"), sample);
}

function runSession(folder, { code }) {
  for (const [, command, shown] of code.matchAll(/^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm)) {
    const file = /^cat (\S+)$/.exec(command)?.[1];
    if (file) writeFileSync(join(folder, file), shown);
    const { status, stdout, stderr } = shell(folder, command);
    if (/\berror: /.test(shown)) expect((stdout + stderr).trimEnd(), command).toBe(shown.trimEnd());
    else expectSuccess({ status, stdout, stderr }, { code: command, output: shown });
  }
}

const RUNNERS = {
  sh: (folder, sample) => expectSuccess(shell(folder, sample.code), sample),
  js: runModule,
  ts: runModule,
  console: runSession,
};

for (const page of [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
]) {
  const samples = samplesOf(page);
  const needs = Object.keys(NEEDS).filter((need) => samples.some(({ code }) => NEEDS[need].test(code)));
  if (!samples.length) continue;
  testWith("bash", ...needs)(`the samples of ${page} work`, () => {
    const folder = projectWithExamples();
    for (const [position, sample] of samples.entries()) {
      if (sample.file) writeFileSync(join(folder, sample.file), sample.code);
      else RUNNERS[sample.language](folder, sample, position);
    }
    if (samples.some(({ language }) => language === "ts"))
      expect(attempt(typeCheck(folder))).toMatchObject({ stdout: "", status: 0 });
  });
}
