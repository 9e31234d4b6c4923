import { definePass } from "../pass.ts";

export const emulateWideInt = definePass({
  name: "arith-emulate-wide-int",
  summary: "Rewrites wide integers as vectors of narrower ones",

  run() {}, // PLACEHOLDER
});
