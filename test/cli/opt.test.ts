import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mixed } from "../../bench/inputs.mjs";
import { attempt, narrowc, run, scratch, testWith } from "../support/tools.ts";

const ADD = `func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.addi %x, %zero : i32
  return %r : i32
}
`;

test.each([
  [["--canonicalize"]],
  [["-cse", "-canonicalize=region-simplify=disabled max-iterations=2", "-"]],
  [["--pass-pipeline=builtin.module(func.func(cse, canonicalize{top-down=false}))"]],
  [["-p", "any(any(canonicalize))"]],
])("runs %j", (flags) => {
  expect(run(narrowc("opt", ...flags), ADD)).toBe(
    "module {\n  func.func @f(%arg0: i32) -> i32 {\n    return %arg0 : i32\n  }\n}\n\n",
  );
});

test("file names may start with a dash", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "-in é.mlir"), ADD);
  const [node, ...args] = narrowc("opt", "-o", "-out.mlir", "-cse", "--", "-in é.mlir");
  execFileSync(node, args, { cwd });
  expect(readFileSync(join(cwd, "-out.mlir"), "utf8")).toContain("func.func @f");
});

test("a nested pipeline leaves other ops alone", () => {
  expect(run(narrowc("opt", "--pass-pipeline=builtin.module(llvm.func(canonicalize))"), ADD)).toContain("arith.addi");
});

test.each([
  [["opt", "--mem2regs"], "'--mem2regs' is not a pass or an option; did you mean '--mem2reg'?"],
  [["opt", "--pass-pipeline=builtin.module(sroe)"], "'sroe' is not a pass; did you mean 'sroa'?"],
  [
    ["opt", "--canonicalize=max-iteration=1"],
    "'canonicalize' has no option 'max-iteration'; did you mean 'max-iterations'?",
  ],
  [
    ["opt", "--canonicalize=max-iterations=many"],
    "option 'max-iterations' of 'canonicalize': 'many' is not an integer",
  ],
  [["opt", "--pass-pipeline=builtin.module(cse"], "expected ',' or ')' in the pass pipeline, but found its end"],
  [["compile"], "expected --target wgsl, --target vulkan or --target opencl"],
  [["compile", "--target", "metal"], "'metal' is not one of wgsl, vulkan, opencl"],
  [["compil"], "'compil' is not a command; did you mean 'compile'?"],
])("%j is a wrong command line", (args, message) => {
  expect(attempt(narrowc(...args), ADD)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: `narrowc: error: ${message}\n`,
  });
});

test("a failure leaves the output file as it was, and success replaces it", () => {
  const folder = scratch();
  const output = join(folder, "out put.mlir");
  writeFileSync(output, "old");
  expect(attempt(narrowc("opt", "-o", output), "func.func @f(").status).toBe(1);
  expect(readFileSync(output, "utf8")).toBe("old");
  run(narrowc("opt", "-o", output), ADD);
  expect(readFileSync(output, "utf8")).toContain("arith.addi");
  expect(readdirSync(folder)).toEqual(["out put.mlir"]);
});

test("a missing file is named", () => {
  expect(attempt(narrowc("opt", "absent.mlir"))).toMatchObject({
    status: 1,
    stderr: "narrowc: error: cannot read 'absent.mlir': no such file or directory\n",
  });
});

testWith("mlir-opt")("split input gives mlir-opt's bytes, and errors keep their line in the whole file", () => {
  const text = `${ADD}// -----\nfunc.func @g(\n// -----\n${ADD}`;
  const [ours, theirs] = [narrowc("opt"), ["mlir-opt"]].map((command) =>
    attempt([...command, "--split-input-file"], text),
  );
  expect(ours).toMatchObject({
    status: 1,
    stdout: theirs.stdout,
    stderr: expect.stringMatching(/^<stdin>:7:14: error/),
  });
});

test("--verify-diagnostics fails on an error that does not come", () => {
  const { status, stderr } = attempt(narrowc("opt", "--verify-diagnostics"), `// expected-error@+1 {{never}}\n${ADD}`);
  expect([status, stderr.split("\n")[0]]).toEqual([1, '<stdin>:1:4: error: expected error "never" was not produced']);
});

test("dumps and timings go to standard error", () => {
  const { stderr } = attempt(
    narrowc("opt", "--cse", "--canonicalize", "--mlir-print-ir-before=canonicalize", "--mlir-timing"),
    ADD,
  );
  expect(stderr).toMatch(
    /^\/\/ -----\/\/ IR Dump Before \(canonicalize\).*arith\.addi.*Execution time report.*\) {2}cse\n/s,
  );
});

testWith("bash", "head")("a closed pipe ends the command quietly", () => {
  expect(
    attempt(["bash", "-o", "pipefail", "-c", '"$@" | head -c 6', "bash", ...narrowc("opt")], mixed(400_000)),
  ).toMatchObject({ status: 0, stdout: "module", stderr: "" });
});
