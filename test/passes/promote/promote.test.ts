import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { opt, transformed } from "../../support/opt.ts";
import { attempt, run, testWith } from "../../support/tools.ts";

const pathOf = (name) => `test/passes/promote/${name}.mlir`;
const read = (name) => readFileSync(pathOf(name), "utf8");

testWith("FileCheck", "mlir-opt").for(["mem2reg", "sroa"])("%s meets its CHECK lines, with valid output", (pass) => {
  const output = opt(read(pass), pass);
  expect(attempt(["FileCheck", pathOf(pass)], output)).toMatchObject({ status: 0, stderr: "" });
  run(["mlir-opt", "--allow-unregistered-dialect"], output);
});

testWith("mlir-opt")("what mlir-opt promotes rightly comes out as the same ops", () => {
  const text = read("as-upstream");
  const theirs = run(["mlir-opt", "--mem2reg"], text);
  for (const pipeline of ["mem2reg", "builtin.module(llvm.func(mem2reg{region-simplify=false}))"])
    expect(run(["mlir-opt"], opt(text, pipeline))).toBe(theirs);
});

test("promoted values take the slot's name", () => {
  const ir = transformed(
    `define i32 @f(i1 %c) {
       %total = alloca i32
       store i32 0, ptr %total
       br i1 %c, label %more, label %done
     more:
       store i32 1, ptr %total
       br label %done
     done:
       %1 = load i32, ptr %total
       ret i32 %1
     }`,
    "mem2reg",
  );
  const [returned] = ir.operands(ir.lastOp(ir.blocks(ir.region(ir.lastOp(ir.body(ir.module)))).at(-1)));
  expect(ir.names.get(returned)).toBe("total");
});
