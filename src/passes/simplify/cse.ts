import { definePass } from "../pass.ts";

export const cse = definePass({
  name: "cse",
  summary: "Merges ops that compute the same",

  run() {}, // PLACEHOLDER
});
