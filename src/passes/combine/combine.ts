import { definePass, targetOption } from "../pass.ts";

export const preLegalizeCombine = definePass({
  name: "pre-legalize-combine",
  summary: "Rewrites odd accesses and lane arithmetic into what the target does well",
  options: { target: targetOption },
  run() {}, // PLACEHOLDER
});
