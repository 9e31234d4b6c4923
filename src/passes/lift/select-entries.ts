import { definePass, listOption, stringOption, targetOption } from "../pass.ts";

export const selectEntries = definePass({
  name: "select-entries",
  summary: "Keeps the kernels and exported functions, and makes the rest private",
  options: {
    target: targetOption,
    exports: listOption("Plain functions to keep for others to call"),
    entry: stringOption("The one kernel to keep"),
  },
  run() {}, // PLACEHOLDER
});
