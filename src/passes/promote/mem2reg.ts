// Promotes slots to SSA values, in rounds: a slot whose pointer was kept in another is looked at again when that has gone.
import { AccessKind } from "../../dialects/slots/index.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { booleanOption, definePass } from "../pass.ts";
import { Definitions } from "./definitions.ts";
import { Edits } from "./edits.ts";
import { Flow } from "./flow.ts";
import { Preparation } from "./prepare.ts";
import { Promotion } from "./promote.ts";
import { dropMarkersAndViews, forEachScope, isSlot, rootsOf, type Slot } from "./slot.ts";

/** Adds the slots whose pointers are stored in this one. */
function addPointees(ir: Ir, slot: Slot, pointees: Set<Op>): void {
  for (const { op, kind, type } of slot.accesses) {
    if (kind !== AccessKind.Store || (type!.kind !== "pointer" && type!.kind !== "memref")) continue;
    for (const root of rootsOf(ir, ir.operand(op, 0))) if (isSlot(ir, root)) pointees.add(root);
  }
}

export const mem2reg = definePass({
  name: "mem2reg",
  summary: "Turns memory slots into SSA values",
  options: {
    "region-simplify": booleanOption("accepted as by mlir-opt 22, where it has no effect either", true),
    "poison-in-memory": booleanOption(
      "allow for poison in single bytes of the memory that a slot is copied from",
      true,
    ),
  },
  run(context, options) {
    const { ir } = context;
    const flow = new Flow(ir);
    const [definitions, edits] = [new Definitions(ir, flow), new Edits(ir)];
    let [slotCount, mergeCount] = [0, 0];
    forEachScope(context, (scope, slotOps) => {
      for (let candidates = new Set(slotOps); candidates.size; ) {
        const ready = new Preparation(scope, candidates, options["poison-in-memory"]).run();
        const pointees = new Set<Op>();
        const promoted: Slot[] = [];
        if (ready.length) flow.update(scope.func);
        for (const slot of ready) {
          if (!definitions.place(slot)) continue;
          addPointees(ir, slot, pointees);
          mergeCount += new Promotion(scope, slot, definitions, edits).run();
          promoted.push(slot);
        }
        edits.commit();
        for (const slot of promoted) {
          dropMarkersAndViews(scope, slot);
          ir.erase(slot.op);
        }
        slotCount += promoted.length;
        candidates = pointees;
      }
    });
    context.count("promoted slots", slotCount);
    context.count("new block args", mergeCount);
  },
});
