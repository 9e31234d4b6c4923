// How the ops of each dialect take part in memory promotion. A new dialect attaches its models here.
import * as arith from "../arith/index.ts";
import * as scf from "../scf/index.ts";
import { carriers, choices } from "./interfaces.ts";
import { attachLlvmModels } from "./llvm.ts";
import { attachMemRefModels } from "./memref.ts";

export * from "./interfaces.ts";

let attached = false;

/** A pass calls this before it asks any of the interfaces. */
export function attachSlotModels(): void {
  if (attached) return;
  attached = true;
  attachLlvmModels();
  attachMemRefModels();
  choices.attach(arith.select, true);
  for (const def of [scf.ifOp, scf.indexSwitch, scf.executeRegion])
    carriers.attach(def, { repeats: false, exits: [scf.yieldOp] });
  for (const def of [scf.forOp, scf.whileOp])
    carriers.attach(def, { repeats: true, exits: [scf.yieldOp, scf.condition] });
}
