// Turns pointers, loads, stores and copies into the accesses that the target has. `split-composites` comes first.
import { Trait } from "../../ir/op-def.ts";
import { definePass, targetOption } from "../pass.ts";
import { lowerToRoots } from "./logical.ts";
import { describeKernels } from "./parameters.ts";
import { legalizeAccesses } from "./physical.ts";

export const legalizeMemory = definePass({
  name: "legalize-memory",
  summary: "Turns pointers, loads, stores and copies into the accesses that the target has",
  options: { target: targetOption },
  run({ ir, root }, { target }) {
    if (!ir.def(root).has(Trait.SymbolTable)) ir.fail(root, "legalize-memory runs on a module, not on a function");
    describeKernels(ir, root, target);
    if (target.addressing === "logical") lowerToRoots(ir, root, target);
    else legalizeAccesses(ir, root, target);
  },
});
