import { definePass, targetOption } from "../pass.ts";

export const lowerBuiltins = definePass({
  name: "lower-builtins",
  summary: "Turns calls of OpenCL C and C library functions into ops",
  options: { target: targetOption },
  run() {}, // PLACEHOLDER
});
