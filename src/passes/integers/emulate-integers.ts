import { definePass, targetOption } from "../pass.ts";

export const emulateIntegers = definePass({
  name: "emulate-integers",
  summary: "Rewrites integers of any width on those that the target has",
  options: { target: targetOption },
  run() {}, // PLACEHOLDER
});
