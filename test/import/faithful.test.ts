// With `faithful`, the reader prints what mlir-translate prints, and the MLIR parser reads that back unchanged.

import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { parse } from "../../src/api/parse.ts";
import { print } from "../../src/text/printer.ts";
import { faithful } from "../../src/tools.ts";
import { run, testWith } from "../support/tools.ts";

const sample = (name) => `test/import/samples/${name}`;
const clang = (name, ...flags) =>
  run(["clang-22", "-target", "x86_64-linux", "-w", "-S", "-emit-llvm", "-o", "-", ...flags, sample(name)]);

const INPUTS = {
  "C at -O0 with debug info": () => clang("everyday.c", "-O0", "-g"),
  "C at -O2 with debug info": () => clang("everyday.c", "-O2", "-g"),
  "C at -O3 with fast math": () => clang("everyday.c", "-O3", "-ffast-math", "-mavx2"),
  "C++ at -O0": () => clang("objects.cpp", "-O0"),
  "C++ at -O1 with debug info": () => clang("objects.cpp", "-O1", "-g"),
  ...Object.fromEntries(
    ["basic-pcg32.O1.ll", "group-histogram.O2.ll", "ir-constant-inner-undef.ll"].map((name) => [
      name,
      () => readFileSync(sample(name), "utf8"),
    ]),
  ),
};

testWith("clang-22", "mlir-translate", "mlir-opt").each(Object.keys(INPUTS))("%s", (name) => {
  const text = INPUTS[name]();
  const theirs = run(["mlir-translate", "--import-llvm"], text);
  expect(print(parse(text, { language: "llvm", faithful })).trim()).toBe(theirs.trim());

  const [custom, generic] = [run(["mlir-opt"], theirs), run(["mlir-opt", "--mlir-print-op-generic"], theirs)];
  const ir = parse(theirs, { language: "mlir" });
  expect(print(ir).trim()).toBe(custom.trim());
  expect(print(ir, ir.module, { generic: true }).trim()).toBe(generic.trim());
  expect(print(parse(generic, { language: "mlir" })).trim()).toBe(custom.trim());

  const lean = print(parse(text, { language: "llvm" }));
  expect(run(["mlir-opt", "--allow-unregistered-dialect"], lean).trim()).toBe(lean.trim());
});
