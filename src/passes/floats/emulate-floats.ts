import { booleanOption, definePass, targetOption } from "../pass.ts";

export const emulateFloats = definePass({
  name: "emulate-floats",
  summary: "Computes on the bits of float formats that the target lacks",
  options: {
    target: targetOption,
    "saturate-fp8-truncf": booleanOption("Clamps finite values that overflow an 8-bit float", false),
  },
  run() {}, // PLACEHOLDER
});
