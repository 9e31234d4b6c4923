import { definePass } from "../pass.ts";

export const sroa = definePass({
  name: "sroa",
  summary: "Splits memory slots into the parts that are accessed apart",

  run() {}, // PLACEHOLDER
});
