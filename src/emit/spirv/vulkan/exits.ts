// Finds the loops that must be left from their header, and not where their `break` stands.
//
// SwiftShader runs invocations in step, and goes on computing for those that have left a loop, with zero for whatever
// they load. Only phis keep their values, so what such a loop gives must be a phi of its header.
import { decidingUse, holdersOf, Uniformity } from "../../../analysis/uniformity.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { isKernel } from "../../../ir/functions.ts";
import type { Op } from "../../../ir/handles.ts";
import { Trait } from "../../../ir/op-def.ts";
import type { Module } from "../module.ts";

export function loopsLeftAtHeader({ ir, symbols }: Module, func: Op): Set<Op> {
  const looksOutside = (op: Op): boolean =>
    ir.resultCount(op) > 0 && !ir.def(op).has(Trait.Pure | Trait.MayTrap | Trait.RecursiveEffects);
  const loops = [...holdersOf(ir, func, looksOutside)].filter((op) => ir.def(op) === scf.whileOp && ir.isUsed(op));
  if (!loops.length || !isKernel(ir, func)) return new Set(loops);
  const uniformity = new Uniformity(ir, func, { symbols, trustsSharedMemory: true });
  return new Set(loops.filter((loop) => uniformity.mayVary(ir.used(decidingUse(ir, loop)))));
}
