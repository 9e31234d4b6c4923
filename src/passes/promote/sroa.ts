// Scalar replacement of aggregates, by byte range: however deep the types nest, one run reaches the leaves.
import { isAggregate } from "../../dialects/llvm/index.ts";
import type { Op } from "../../ir/handles.ts";
import { definePass } from "../pass.ts";
import { holdsOneValue } from "./partition.ts";
import { forEachScope, type Scope, type Slot, traceSlot } from "./slot.ts";
import { copiesWithin, isOnlyCopied, split, unpackCompounds } from "./split.ts";

function splittable(scope: Scope, op: Op): Slot | undefined {
  const slot = traceSlot(scope, op, isAggregate);
  if (!slot || slot.choices.length || copiesWithin(slot).length) return undefined;
  return slot.accesses.length && holdsOneValue(scope.layout, slot) ? undefined : slot;
}

/** Gives how many of the slots it split. */
function splitAll(scope: Scope, queue: Op[]): number {
  let putOff: Set<Op> | undefined;
  let count = 0;
  for (let i = 0; i < queue.length; i++) {
    const op = queue[i];
    const slot = splittable(scope, op);
    if (!slot) continue;
    if (isOnlyCopied(slot) && !putOff?.has(op)) {
      putOff = (putOff ?? new Set()).add(op);
      queue.push(op);
    } else if (unpackCompounds(scope, slot)) queue.push(op);
    else if (split(scope, slot)) count++;
  }
  return count;
}

export const sroa = definePass({
  name: "sroa",
  summary: "Splits memory slots into the parts that are accessed apart",
  run(context) {
    forEachScope(context, (scope, slotOps) => context.count("split slots", splitAll(scope, slotOps)));
  },
});
