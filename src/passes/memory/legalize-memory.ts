import { definePass, targetOption } from "../pass.ts";

export const legalizeMemory = definePass({
  name: "legalize-memory",
  summary: "Turns pointers, loads, stores and copies into the accesses that the target has",
  options: { target: targetOption },
  run() {}, // PLACEHOLDER
});
