import { booleanOption, definePass } from "../pass.ts";

export const inline = definePass({
  name: "inline",
  summary: "Replaces calls by the bodies that they call",
  options: { all: booleanOption("Ignores no_inline, as a target without pointers needs", false) },
  run() {}, // PLACEHOLDER
});
