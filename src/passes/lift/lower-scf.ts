// Removes the structured ops that lowering made, for a target that takes any control-flow graph.
import { functionsIn } from "../../ir/functions.ts";
import { definePass } from "../pass.ts";
import { lowerStructured } from "./scf-to-cf.ts";

export const lowerScf = definePass({
  name: "lower-scf",
  summary: "Turns structured control flow into branches",
  options: {},
  run({ ir, root }) {
    for (const func of functionsIn(ir, root)) lowerStructured(ir, func);
  },
});
