// Past a limit comes a quick, located error. Below it, time and memory stay in proportion.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { attempt, narrowc, scratch } from "../support/tools.ts";
import {
  CHAINS,
  doublingCalls,
  doublingTypes,
  endlessLoop,
  llvmKernel,
  longVector,
  mlirKernel,
  NESTED,
  product,
} from "./large-inputs.ts";

const OPT = ["opt", "--inline", "--sroa", "--mem2reg", "--canonicalize"];
const RUN = ["run", "--arg", "u32[]:3"];
const [WGSL, VULKAN, OPENCL] = ["wgsl", "vulkan", "opencl"].map((target) => [
  "compile",
  "--target",
  target,
  "-o",
  "/dev/null",
]);

/** Caps processor time, which other work on the machine does not stretch, and all data, typed arrays included. */
function capped(name, text, { seconds = 20, megabytes = 1024 } = {}) {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  const limits = `ulimit -t ${seconds}; ulimit -d ${1024 * megabytes}; exec "$@"`;
  return (args) => attempt(["bash", "-c", limits, "bash", ...narrowc(...args, path)]);
}

function expectRefusal({ status, stderr }, message) {
  expect(stderr.slice(0, 400)).toMatch(new RegExp(`^\\S+:\\d+:\\d+: error: .*${message}`));
  expect(status).toBe(1);
}

function expectSuccess({ status, stdout, stderr }) {
  expect({ status, stderr: stderr.slice(0, 400) }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

describe.each(Object.entries(NESTED))("nested %s", (name, make) => {
  test("500 deep are taken", () => {
    const command = capped(name, make(500));
    for (const args of [OPT, VULKAN, RUN]) expectSuccess(command(args));
  });

  test("200,000 deep are refused", () => {
    const command = capped(name, make(200_000));
    for (const args of [OPT, WGSL, RUN]) expectRefusal(command(args), "deeper than the limit of 512");
  });
});

test.each(Object.entries(doublingTypes(60)))(
  "types that double at each of 60 levels are refused in %s",
  (name, text) => {
    const command = capped(name, text);
    for (const args of [OPT, WGSL, RUN]) expectRefusal(command(args), "with its names written out");
  },
);

test("a product of 4,096 bits compiles", () => {
  const command = capped("product.mlir", product(4096));
  for (const args of [WGSL, VULKAN, OPENCL]) expectSuccess(command(args));
});

test("a product of i16777215 is refused, except by passes that need not compute it", () => {
  const command = capped("product.mlir", product(16_777_215));
  expect(expectSuccess(command(OPT))).toMatch("arith.muli");
  for (const args of [["opt", "--emulate-integers"], WGSL, OPENCL]) expectRefusal(command(args), "at most 4096 bits");
  expectRefusal(command(RUN), "at most 65536 bits");
});

test("so is a vector of two billion elements", () => {
  const command = capped("vector.mlir", longVector(2e9));
  expect(expectSuccess(command(OPT))).toMatch("vector<2000000000xi32>");
  for (const args of [["opt", "--split-composites"], WGSL, OPENCL, RUN])
    expectRefusal(command(args), "more than \\d+ scalars");
});

test("calls that double at each of 60 levels are refused where they would be expanded or made", () => {
  const command = capped("calls.ll", doublingCalls(60), { megabytes: 2048 });
  for (const args of [OPT, WGSL]) expectRefusal(command(args), "raise --max-growth");
  expectRefusal(command(RUN), "raise --max-steps");
  expectSuccess(command(OPENCL));
});

test("an endless loop is stopped", () => {
  expectRefusal(capped("loop.ll", endlessLoop())(RUN), "raise --max-steps");
});

test("a chain of 300,000 blocks compiles", () => {
  expectSuccess(capped("blocks.ll", CHAINS.blocks(300_000), { seconds: 60, megabytes: 2048 })(VULKAN));
});

test.each([
  ["uses", "mlir", 50_000],
  ["branches", "ll", 10_000],
])("a long chain of %s needs no stack", (kind, extension, length) => {
  const command = capped(`chain.${extension}`, CHAINS[kind](length), { seconds: 60 });
  for (const args of [WGSL, OPENCL]) expectSuccess(command(args));
  expect(expectSuccess(command(RUN))).toBe(`arg0 = u32[]:${3 * (length + 1)}\n`);
});

test("an input of 256 MiB is read to its end", () => {
  const padding = Buffer.alloc(2 ** 28, `// ${"padding ".repeat(15)}    \n`);
  const command = capped(
    "long.mlir",
    Buffer.concat([padding, Buffer.from(mlirKernel("%y = arith.addi %x, %missing : i32"))]),
    { megabytes: 4096 },
  );
  expect(command(WGSL).stderr).toMatch(`long.mlir:${2 ** 21 + 6}:21: error: use of undeclared`);
});

test("a shuffle to two billion lanes is refused", () => {
  const shuffle = "%all = shufflevector <1 x i32> poison, <1 x i32> poison, <2000000000 x i32> zeroinitializer";
  expectRefusal(capped("shuffle.ll", llvmKernel(shuffle))(OPT), "at most 65536 lanes");
});
