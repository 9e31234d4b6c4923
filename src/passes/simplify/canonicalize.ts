import { definePass } from "../pass.ts";

export const canonicalize = definePass({
  name: "canonicalize",
  summary: "Folds constants, applies identities and removes dead code",

  run() {}, // PLACEHOLDER
});
