import fc from "fast-check";
import { expect, test } from "vitest";
import { print } from "../../../src/text/printer.ts";
import { callable } from "../../support/interpret.ts";
import { opt, transformed } from "../../support/opt.ts";
import { mlirRunner, testWith } from "../../support/tools.ts";
import { INPUT_SIZE, model, OUTPUT_SIZE, programs, text } from "./programs.ts";

const input = Uint8Array.from({ length: INPUT_SIZE }, (_, i) => (i * 37 + 11) % 127);

/** The bytes, as far as the model defines them. */
const defined = (bytes, expected) => expected.map((byte, i) => (byte === undefined ? undefined : bytes[i]));

function expectModel(ir, program) {
  const f = callable(ir, "f", { allowPoison: true });
  for (const flags of [0b0101, 0b1010, 0b1100]) {
    const output = new Uint8Array(OUTPUT_SIZE);
    f(input.slice(), output, flags);
    const expected = model(program, input, flags);
    expect(defined(output, expected).join()).toBe(expected.join());
  }
}

test.each(["sroa", "mem2reg", "sroa,mem2reg"])("%s keeps every defined byte of random programs", (pipeline) => {
  fc.assert(
    fc.property(programs, (program) => {
      expectModel(transformed(text(program)), program);
      const ir = transformed(text(program), pipeline);
      expectModel(ir, program);
      if (pipeline !== "sroa") expect(print(ir)).not.toContain("alloca");
    }),
    { seed: pipeline.length, numRuns: 100 },
  );
});

const MAIN = `func.func @main() {
  %one = arith.constant 1 : i32
  %flags = arith.constant 6 : i32
  %data = arith.constant dense<[${input}]> : vector<${INPUT_SIZE}xi8>
  %zero = arith.constant dense<0> : vector<${OUTPUT_SIZE}xi8>
  %in = llvm.alloca %one x vector<${INPUT_SIZE}xi8> : (i32) -> !llvm.ptr
  %out = llvm.alloca %one x vector<${OUTPUT_SIZE}xi8> : (i32) -> !llvm.ptr
  llvm.store %data, %in : vector<${INPUT_SIZE}xi8>, !llvm.ptr
  llvm.store %zero, %out : vector<${OUTPUT_SIZE}xi8>, !llvm.ptr
  llvm.call @f(%in, %out, %flags) : (!llvm.ptr, !llvm.ptr, i32) -> ()
  %result = llvm.load %out : !llvm.ptr -> vector<${OUTPUT_SIZE}xi8>
  vector.print %result : vector<${OUTPUT_SIZE}xi8>
  return
}`;

testWith("mlir-opt", "mlir-runner")("promoted programs give the model's bytes under mlir-runner", () => {
  for (const sample of fc.sample(programs, { seed: 7, numRuns: 6 })) {
    const program = { ...sample, bigEndian: false, core: false, filled: true };
    const bytes = mlirRunner(opt(text(program, MAIN), "sroa,mem2reg"))
      .match(/-?\d+/g)
      .map(Number);
    const expected = model(program, input, 6);
    expect(defined(bytes, expected)).toEqual(expected);
  }
});
