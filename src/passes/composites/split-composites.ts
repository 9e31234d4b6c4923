import { definePass, targetOption } from "../pass.ts";

export const splitComposites = definePass({
  name: "split-composites",
  summary: "Splits the aggregates and vectors that the target lacks into their scalars",
  options: { target: targetOption },
  run() {}, // PLACEHOLDER
});
