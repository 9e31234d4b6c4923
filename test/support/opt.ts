// Runs passes in the test's own process.

import { parse } from "../../src/api/parse.ts";
import { runPasses } from "../../src/api/run-passes.ts";
import { print } from "../../src/text/printer.ts";
import { allPasses, faithful } from "../../src/tools.ts";

/** MLIR or LLVM IR after a pipeline such as `sroa,mem2reg{region-simplify=false}`, verified after each pass. */
export const transformed = (text, pipeline = "") =>
  runPasses(parse(text, { allowUnregistered: true, faithful }), pipeline, { passes: allPasses });

export const opt = (text, pipeline = "") => print(transformed(text, pipeline));
