import { definePass, targetOption } from "../pass.ts";

export const expandMath = definePass({
  name: "expand-math",
  summary: "Builds the math functions that the target lacks from those that it has",
  options: { target: targetOption },
  run() {}, // PLACEHOLDER
});
