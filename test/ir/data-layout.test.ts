import { expect } from "vitest";
import { parse } from "../../src/api/parse.ts";
import { dataLayoutOf } from "../../src/ir/data-layout.ts";
import { signatureOf } from "../../src/ir/functions.ts";
import { run, testWith } from "../support/tools.ts";

const TYPES = [
  "i1",
  "i24",
  "i33",
  "i64",
  "i65",
  "i256",
  "half",
  "double",
  "ptr",
  "<3 x float>",
  "<5 x i1>",
  "<3 x i8>",
  "[3 x i24]",
  "{i8, i64, i8}",
  "<{i8, i32}>",
  "{i8, [2 x {i16, ptr}]}",
];

testWith("opt").for(["e", "e-i64:64", "E-p:32:32-i64:64-i128:128"])(
  "strides and alignments are LLVM's under %s",
  (spec) => {
    const head = `target datalayout = "${spec}"\n`;
    const ir = parse(`${head}declare void @f(${TYPES})`, { language: "llvm" });
    const layout = dataLayoutOf(ir);
    const { inputs } = signatureOf(ir, ir.firstOp(ir.body(ir.module)));
    const measure = (indexed) => `call void @show(i32 ptrtoint (ptr getelementptr (${indexed}) to i32))`;
    const calls = TYPES.flatMap((type) => [
      measure(`${type}, ptr null, i32 1`),
      measure(`{i8, ${type}}, ptr null, i32 0, i32 1`),
    ]);
    const folded = run(
      ["opt", "-S", "-passes=instcombine"],
      `${head}declare void @show(i32)\ndefine void @f() {\n${calls.join("\n")}\nret void\n}`,
    );
    const wanted = [...folded.matchAll(/@show\(i32 (\d+)\)/g)].map((match) => Number(match[1]));
    expect(inputs.flatMap((type) => [layout.stride(type), layout.alignment(type)])).toEqual(wanted);
  },
);
