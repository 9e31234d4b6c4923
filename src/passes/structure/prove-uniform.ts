import { definePass } from "../pass.ts";

export const proveUniform = definePass({
  name: "prove-uniform",
  summary: "Marks the conditions around barriers that WGSL cannot see to be uniform",

  run() {}, // PLACEHOLDER
});
