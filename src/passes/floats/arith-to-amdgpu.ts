import { definePass } from "../pass.ts";

export const arithToAmdgpu = definePass({
  name: "convert-arith-to-amdgpu",
  summary: "Turns 8-bit float conversions into amdgpu ops",

  run() {}, // PLACEHOLDER
});
