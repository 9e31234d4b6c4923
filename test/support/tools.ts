// Runs the built CLI and the outside tools that judge it.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { onTestFinished, test } from "vitest";

const llvmConfig = (flag) => spawnSync("llvm-config-22", [flag], { encoding: "utf8" }).stdout?.trim() ?? "";
export const PATH = [llvmConfig("--bindir"), process.env.PATH].filter(Boolean).join(delimiter);

export function attempt([command, ...args], input = undefined, env = {}) {
  return spawnSync(command, args, {
    input,
    env: { ...process.env, PATH, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });
}

/** The command's output. Throws with its errors if it fails. */
export function run(command, input = undefined, env = {}) {
  const { status, stdout, stderr, error } = attempt(command, input, env);
  if (status !== 0) throw new Error(`${command.join(" ")}: ${error?.message ?? stderr}`);
  return stdout;
}

export const narrowc = (...args) => [process.execPath, resolve("dist/cli/main.js"), ...args];

/** A driver counts as there when the variable that points to it is set. */
const DRIVERS = { webgpu: "VK_ICD_FILENAMES", vulkan: "VK_ICD_FILENAMES", opencl: "OCL_ICD_VENDORS" };

export function pathOf(program) {
  return PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

const isThere = (need) => Boolean(need in DRIVERS ? process.env[DRIVERS[need]] : pathOf(need));

/** `test`, for tests that need outside programs or drivers. Without one they are skipped, or in CI they fail. */
export function testWith(...needs) {
  const missing = needs.filter((need) => !isThere(need));
  if (!missing.length) return test;
  return process.env.CI
    ? test.extend({ tools: [() => Promise.reject(new Error(`CI needs ${missing}`)), { auto: true }] })
    : test.skip;
}

/** A folder that lasts as long as the test. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "narrowc-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** What `@main` prints when MLIR's own lowering compiles it. Needs mlir-opt and mlir-runner. */
export function mlirRunner(mlir) {
  const lowering = [
    "arith-expand",
    "convert-vector-to-scf",
    "convert-vector-to-llvm",
    "convert-math-to-funcs",
    "convert-scf-to-cf",
    "convert-to-llvm",
    "reconcile-unrealized-casts",
  ];
  const libraries = llvmConfig("--libdir");
  const utilities = readdirSync(libraries).find((file) => file.startsWith("libmlir_c_runner_utils.so"));
  const lowered = run(["mlir-opt", ...lowering.map((pass) => `--${pass}`)], mlir);
  return run(
    ["mlir-runner", "-e", "main", "-entry-point-result=void", `-shared-libs=${join(libraries, utilities)}`],
    lowered,
  );
}
