// Promotes slots to SSA values, in rounds: a slot whose pointer was kept in another is looked at again when that has gone.
import { AccessKind } from "../../dialects/slots/index.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { booleanOption, definePass, type PassContext } from "../pass.ts";
import { Definitions } from "./definitions.ts";
import { Edits } from "./edits.ts";
import { Flow } from "./flow.ts";
import { Preparation } from "./prepare.ts";
import { Promotion } from "./promote.ts";
import { dropMarkersAndViews, forEachScope, isSlot, rootsOf, type Scope, type Slot } from "./slot.ts";

/** Adds the slots whose pointers are stored in this one. */
function addPointees(ir: Ir, slot: Slot, pointees: Set<Op>): void {
  for (const { op, kind, type } of slot.accesses) {
    if (kind !== AccessKind.Store || (type!.kind !== "pointer" && type!.kind !== "memref")) continue;
    for (const root of rootsOf(ir, ir.operand(op, 0))) if (isSlot(ir, root)) pointees.add(root);
  }
}

class Promoter {
  private readonly flow: Flow;
  private readonly definitions: Definitions;
  private readonly edits: Edits;

  constructor(
    private readonly ir: Ir,
    private readonly poisonInMemory: boolean,
  ) {
    this.flow = new Flow(ir);
    this.definitions = new Definitions(ir, this.flow);
    this.edits = new Edits(ir);
  }

  /** Promotes those of the candidates that can be, and gives the candidates for the next round. */
  round(scope: Scope, candidates: Set<Op>, { count }: PassContext): Set<Op> {
    const { ir, definitions, edits } = this;
    const ready = new Preparation(scope, candidates, this.poisonInMemory).run();
    const pointees = new Set<Op>();
    const promoted: Slot[] = [];
    let merges = 0;
    if (ready.length) this.flow.update(scope.func);
    for (const slot of ready) {
      if (!definitions.place(slot)) continue;
      addPointees(ir, slot, pointees);
      merges += new Promotion(scope, slot, definitions, edits).run();
      promoted.push(slot);
    }
    edits.commit();
    for (const slot of promoted) {
      dropMarkersAndViews(scope, slot);
      ir.erase(slot.op);
    }
    count("promoted slots", promoted.length);
    count("new block args", merges);
    return pointees;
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
    const promoter = context.tables(() => new Promoter(context.ir, options["poison-in-memory"]));
    forEachScope(context, (scope, slotOps) => {
      for (let candidates = new Set(slotOps); candidates.size; )
        candidates = promoter.round(scope, candidates, context);
    });
  },
});
