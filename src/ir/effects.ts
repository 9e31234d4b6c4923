// What may be done with an op, by its traits.
import type { Op } from "./handles.ts";
import type { Ir } from "./ir.ts";
import { Trait } from "./op-def.ts";

/** A volatile or atomic access, which is never split, merged, duplicated or removed. */
export function isOrdered(ir: Ir, op: Op): boolean {
  const attrs = ir.attrs(op);
  return attrs.has("volatile_") || attrs.has("ordering") || attrs.int("isVolatile") === 1;
}

/** Whether the op, with all that it holds, has only these kinds of effect. */
function hasOnly(ir: Ir, op: Op, traits: number): boolean {
  const def = ir.def(op);
  if (def.has(Trait.RecursiveEffects)) return holdsOnly(ir, op, traits);
  return def.has(traits) && !(def.has(Trait.ReadsMemory) && isOrdered(ir, op));
}

function holdsOnly(ir: Ir, op: Op, traits: number): boolean {
  let only = true;
  ir.walk(op, (inner) => {
    only &&= hasOnly(ir, inner, traits);
    return "skip";
  });
  return only;
}

/** Neither reads nor writes: two such ops with equal operands give the same. */
export function hasNoEffects(ir: Ir, op: Op): boolean {
  return hasOnly(ir, op, Trait.Pure | Trait.MayTrap);
}

export function mayWrite(ir: Ir, op: Op): boolean {
  return !hasOnly(ir, op, Trait.Pure | Trait.MayTrap | Trait.ReadsMemory | Trait.Allocates);
}

/** Nothing uses it, and nothing would miss it. */
export function isDead(ir: Ir, op: Op): boolean {
  return !ir.isUsed(op) && !ir.def(op).has(Trait.Terminator) && !mayWrite(ir, op);
}
