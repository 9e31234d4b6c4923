import { definePass, targetOption } from "../pass.ts";

export const lowerGpu = definePass({
  name: "lower-gpu",
  summary: "Turns gpu ops, memrefs and indices into nc ops, pointers and integers",
  options: { target: targetOption },
  run() {}, // PLACEHOLDER
});
