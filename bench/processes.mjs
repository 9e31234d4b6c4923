// Times narrowc beside LLVM 22 as whole processes, pair by pair, with their peak memory. Needs GNU time.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as inputs from "./inputs.mjs";
import { llvmTool, median, pathOf } from "./support.mjs";

export const title = "whole processes, beside LLVM 22";

const MB = 1e6;
const opt = (...flags) => ({ ours: ["opt", ...flags], theirs: ["mlir-opt", ...flags], extension: ".mlir" });
const printed = (input, flag) => execFileSync(llvmTool("mlir-opt"), [flag], { input, maxBuffer: 100 * MB });

const WORKLOADS = [
  { name: "parse, verify, print, 10 MB", input: (seed) => inputs.mixed(10 * MB, seed), ...opt() },
  { name: "sroa and mem2reg, 14 MB", input: (seed) => inputs.slots(14 * MB, seed), ...opt("--sroa", "--mem2reg") },
  { name: "mem2reg, 20,000 blocks", input: (seed) => inputs.manyBlocks(20_000, seed), ...opt("--mem2reg") },
  {
    name: "wide integers, 40,000 ops",
    input: (seed) => inputs.wide(40_000, seed),
    ...opt("--arith-emulate-wide-int", "--canonicalize", "--cse"),
  },
  {
    name: "LLVM IR to OpenCL SPIR-V, 6 MB",
    input: (seed) => inputs.kernels(6 * MB, seed),
    ours: ["compile", "--target", "opencl"],
    theirs: ["llc", "-O0", "-mtriple=spirv64", "-filetype=obj"],
    extension: ".ll",
  },
  {
    name: "generic form, 19 MB",
    input: (seed) => printed(inputs.mixed(10 * MB, seed), "--mlir-print-op-generic"),
    ...opt(),
  },
  { name: "locations, 9 MB", input: (seed) => printed(inputs.slots(4 * MB, seed), "--mlir-print-debuginfo"), ...opt() },
  {
    name: "LLVM IR to MLIR, 6 MB",
    input: (seed) => inputs.kernels(6 * MB, seed),
    ours: ["opt"],
    theirs: ["mlir-translate", "--import-llvm"],
    extension: ".ll",
  },
  { name: "opt, 100 ops", input: (seed) => inputs.wide(100, seed), ...opt(), pairs: 21 },
];

export const CASES = Object.fromEntries(WORKLOADS.map((workload) => [workload.name, workload]));

function measure(command) {
  // Node reads extra certificates at start, which takes longer than a small job.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const start = performance.now();
  const { status, stderr } = spawnSync("time", ["-f", "%M", ...command], { env, encoding: "utf8" });
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
  return { ms: performance.now() - start, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

function compare({ input, ours, theirs: [tool, ...flags], extension, pairs = 11 }, seed) {
  const folder = mkdtempSync(join(tmpdir(), "narrowc-bench-"));
  const files = [join(folder, `input${extension}`), "-o", join(folder, "output")];
  try {
    writeFileSync(files[0], input(seed));
    const runs = Array.from({ length: pairs }, () => [
      measure([process.execPath, pathOf("dist/cli/main.js"), ...ours, ...files]),
      measure([llvmTool(tool), ...flags, ...files]),
    ]);
    const typical = (figure, digits) => Number(median(runs.map(([a, b]) => figure(a, b))).toFixed(digits));
    return {
      "narrowc ms": typical((a) => a.ms, 0),
      "LLVM ms": typical((_, b) => b.ms, 0),
      "times as fast": typical((a, b) => b.ms / a.ms, 2),
      "narrowc MB": typical((a) => a.megabytes, 0),
      "share of LLVM's memory": typical((a, b) => a.megabytes / b.megabytes, 2),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const run = (cases, { seed }) => cases.map(([name, workload]) => [name, compare(workload, Number(seed))]);
