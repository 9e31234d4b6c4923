import { definePass } from "../pass.ts";

export const liftCfToScf = definePass({
  name: "lift-cf-to-scf",
  summary: "Turns branches into scf.if, scf.while and scf.index_switch",

  run() {}, // PLACEHOLDER
});
