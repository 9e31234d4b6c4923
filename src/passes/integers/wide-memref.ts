import { definePass } from "../pass.ts";

export const emulateWideMemref = definePass({
  name: "memref-emulate-wide-int",
  summary: "Rewrites wide integers, in memrefs too, as vectors of narrower ones",

  run() {}, // PLACEHOLDER
});
