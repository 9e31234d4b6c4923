import { definePass } from "../pass.ts";

export const mem2reg = definePass({
  name: "mem2reg",
  summary: "Turns memory slots into SSA values",

  run() {}, // PLACEHOLDER
});
