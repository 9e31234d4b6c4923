import { definePass } from "../pass.ts";

export const emulateUnsupportedFloats = definePass({
  name: "arith-emulate-unsupported-floats",
  summary: "Does arithmetic on some float types in a wider one",

  run() {}, // PLACEHOLDER
});
