// Promotes slots to SSA values, in rounds: a slot whose pointer was kept in another is looked at again when that has gone.
import { AccessKind } from "../../dialects/slots/index.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { Type } from "../../ir/types.ts";
import { booleanOption, definePass } from "../pass.ts";
import { Definitions } from "./definitions.ts";
import { Edits } from "./edits.ts";
import { Flow } from "./flow.ts";
import { Preparation } from "./prepare.ts";
import { Promotion } from "./promote.ts";
import { dropMarkersAndViews, forEachScope, isSlot, rootsOf, type Scope, type Slot } from "./slot.ts";

class Promoter {
  private readonly flow: Flow;
  private readonly definitions: Definitions;
  private readonly edits: Edits;
  private readonly preparation: Preparation;
  private readonly promotion: Promotion;
  /** The slots whose pointers were stored in those that this round promotes. */
  private readonly pointees = new Set<Op>();
  promoted = 0;
  merges = 0;

  constructor(
    private readonly ir: Ir,
    poisonInMemory: boolean,
  ) {
    this.flow = new Flow(ir);
    this.definitions = new Definitions(ir, this.flow);
    this.edits = new Edits(ir);
    this.preparation = new Preparation(poisonInMemory);
    this.promotion = new Promotion(ir, this.definitions, this.edits);
  }

  run(scope: Scope, slotOps: Op[]): void {
    this.round(scope, slotOps);
    while (this.pointees.size) {
      const candidates = [...this.pointees];
      this.pointees.clear();
      this.round(scope, candidates);
    }
  }

  /** Promotes those of the candidates that can be. */
  private round(scope: Scope, candidates: Op[]): void {
    const ready = this.preparation.run(scope, candidates);
    let count = 0;
    if (ready.length) this.flow.update(scope.func);
    for (let i = 0; i < ready.length; i++) {
      const slot = ready[i];
      if (!this.definitions.place(slot)) continue;
      if (!slot.isPlain || isAddress(slot.type)) this.notePointees(slot);
      this.merges += this.promotion.run(scope, slot);
      ready[count++] = slot;
    }
    this.edits.commit();
    for (let i = 0; i < count; i++) {
      dropMarkersAndViews(scope, ready[i]);
      this.ir.erase(ready[i].op);
    }
    this.promoted += count;
  }

  private notePointees({ accesses }: Slot): void {
    const { ir } = this;
    for (let i = 0; i < accesses.length; i++) {
      if (accesses[i].kind !== AccessKind.Store || !isAddress(accesses[i].type!)) continue;
      for (const root of rootsOf(ir, ir.operand(accesses[i].op, 0))) if (isSlot(ir, root)) this.pointees.add(root);
    }
  }
}

const isAddress = ({ kind }: Type): boolean => kind === "pointer" || kind === "memref";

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
    promoter.promoted = promoter.merges = 0;
    forEachScope(context, (scope, slotOps) => promoter.run(scope, slotOps));
    context.count("promoted slots", promoter.promoted);
    context.count("new block args", promoter.merges);
  },
});
