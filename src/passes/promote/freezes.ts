// Picks the stores whose values must be frozen, so that poison in some bytes of a slot never spreads to others.
//
// Memory has poison byte by byte, but an integer is poison as a whole. A read of the whole integer cannot tell the
// difference, unless a later store has made the poison bytes good again. So the search goes back from the reads.
import * as llvm from "../../dialects/llvm/index.ts";
import type { Access } from "../../dialects/slots/index.ts";
import type { Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { hasParts } from "../../rewrite/bytes.ts";
import type { Definition } from "./definitions.ts";
import type { Scope, Slot } from "./slot.ts";

/** What is asked of a value of the slot. Each asks more than the one before. */
enum Need {
  Nothing,
  /** It is poison only if some byte in memory would be. */
  Whole,
  /** No byte is poison that would not be in memory. */
  EachByte,
  NoPoison,
}

function mayBePoison(ir: Ir, value: Value): boolean {
  const op = ir.definingOp(value);
  return !op || !(ir.def(op).has(Trait.Constant) || ir.def(op) === llvm.freeze || ir.def(op) === llvm.undef);
}

/** Whether the store puts bytes that may differ in poison into one scalar. */
function mixes({ layout }: Scope, slot: Slot, { offset, size, type }: Access): boolean {
  const unit = slot.type.kind === "vector" && hasParts(layout, slot.type) ? slot.type.element : slot.type;
  const unitSize = layout.storeSize(unit);
  if (offset % unitSize || size % unitSize) return true;
  return type!.kind === "vector" && layout.bitSize(type!.element) % (8 * unitSize) !== 0;
}

function needOf({ layout, transfers }: Scope, slot: Slot, { op, size, type }: Access): Need {
  // A copy that packs lanes into an integer would spread the poison of one lane over all.
  if (transfers.has(op)) return slot.type.kind === "vector" && type !== slot.type ? Need.NoPoison : Need.EachByte;
  return size === layout.storeSize(slot.type) && type!.kind !== "vector" ? Need.Whole : Need.EachByte;
}

function ask(definition: Definition, need: Need, pending: Definition[]): void {
  if (need <= definition.need) return;
  definition.need = need;
  pending.push(definition);
}

/** `reads` gives what each load reads, by its place among the accesses. */
export function markFreezes(scope: Scope, slot: Slot, reads: readonly (Definition | undefined)[]): void {
  const { ir } = scope;
  const pending: Definition[] = [];
  for (let i = 0; i < slot.accesses.length; i++)
    if (reads[i]) ask(reads[i]!, needOf(scope, slot, slot.accesses[i]), pending);
  for (let definition = pending.pop(); definition; definition = pending.pop()) {
    const { store, inputs, need } = definition;
    const isMixed = store !== undefined && mixes(scope, slot, store);
    if (store && need >= (isMixed ? Need.EachByte : Need.NoPoison) && mayBePoison(ir, ir.operand(store.op, 0)))
      definition.freezes = true;
    const before = isMixed ? Math.min(need + 1, Need.NoPoison) : store ? Math.max(need, Need.EachByte) : need;
    for (let i = 0; i < inputs.length; i++) ask(inputs[i], before, pending);
  }
}
