import { definePass, targetOption } from "../pass.ts";

export const liftLlvm = definePass({
  name: "lift-llvm",
  summary: "Turns llvm arithmetic, branches and functions into arith, math, vector, cf and func",
  options: { target: targetOption },
  run() {}, // PLACEHOLDER
});
