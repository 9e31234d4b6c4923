import { expect } from "vitest";
import { scratch, testWith } from "../support/tools.ts";
import { kernel, runCommand, testLaunches } from "./launches.ts";

testLaunches("opencl");

testWith("opencl")("a failed build shows its log", () => {
  const { status, stderr } = runCommand("opencl", {}, `declare void @missing()\n${kernel([], "call void @missing()")}`);
  expect(status).toBe(1);
  expect(stderr).toMatch(/clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE; the build log is:[\s\S]*missing/);
});

testWith("opencl")("PoCL is not used without its linker", () => {
  const { status, stderr } = runCommand("opencl", { PATH: scratch() });
  expect(status).toBe(1);
  expect(stderr).toContain("PoCL needs the linker 'ld'");
});
