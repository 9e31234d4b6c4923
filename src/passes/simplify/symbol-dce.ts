import { definePass } from "../pass.ts";

export const symbolDce = definePass({
  name: "symbol-dce",
  summary: "Removes private symbols that nothing uses",

  run() {}, // PLACEHOLDER
});
