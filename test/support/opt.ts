// Runs passes in the test's own process.
import { parse } from "../../src/api/parse.ts";
import { passes } from "../../src/passes/index.ts";
import { parsePipeline, runStages } from "../../src/passes/manager.ts";
import { print } from "../../src/text/printer.ts";

/** MLIR or LLVM IR after a pipeline such as `sroa,mem2reg{region-simplify=false}`, verified after each pass. */
export function transformed(text, pipeline = "") {
  const ir = parse(text, { allowUnregistered: true, faithful: true });
  runStages(ir, parsePipeline(passes, pipeline), { verifyEach: true });
  return ir;
}

export const opt = (text, pipeline = "") => print(transformed(text, pipeline));
