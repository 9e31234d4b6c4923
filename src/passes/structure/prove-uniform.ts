// Makes the control flow around barriers uniform in WGSL's eyes, whose analysis is static and cautious.
import { decidingUse, holdersOf, Uniformity } from "../../analysis/uniformity.ts";
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as nc from "../../dialects/nc/index.ts";
import { functionsIn, symbolsOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { definePass } from "../pass.ts";
import { Predicator } from "./predicate.ts";

export const proveUniform = definePass({
  name: "prove-uniform",
  summary: "Makes the conditions around barriers ones that WGSL can see to be uniform",

  run({ ir, root }) {
    const symbols = symbolsOf(ir, ir.module);
    for (const func of functionsIn(ir, root)) {
      const holders = barrierHolders(ir, func);
      if (![...holders].some((op) => ir.regionCount(op))) continue;
      predicateDivergent(ir, func, holders, symbols);
      markAgreed(ir, func, symbols);
    }
  },
});

function barrierHolders(ir: Ir, func: Op): Set<Op> {
  return holdersOf(ir, func, (op) => ir.def(op) === nc.barrier);
}

function predicateDivergent(ir: Ir, func: Op, holders: ReadonlySet<Op>, symbols: Map<string, Op>): void {
  const uniformity = new Uniformity(ir, func, { symbols, trustsSharedMemory: true });
  const divergent: Op[] = [];
  ir.walk(func, (op) => {
    if (!holders.has(op) || !ir.regionCount(op)) return "skip";
    if (!uniformity.mayVary(ir.used(decidingUse(ir, op)))) return undefined;
    divergent.push(op);
    return "skip";
  });
  const predicator = new Predicator(ir, func, holders, symbols);
  for (const op of divergent) predicator.replace(op);
}

/** All invocations agree on the conditions that are left, but WGSL doubts those that come from memory or calls. */
function markAgreed(ir: Ir, func: Op, symbols: ReadonlyMap<string, Op>): void {
  const holders = barrierHolders(ir, func);
  const uniformity = new Uniformity(ir, func, { symbols, assumed: holders });
  const build = new Build(ir);
  for (const op of holders) {
    if (!ir.regionCount(op)) continue;
    const use = decidingUse(ir, op);
    const condition = ir.used(use);
    if (!uniformity.mayVary(condition)) continue;
    const cast = ir.definedBy(condition, arith.indexCastui);
    const agreed = build.before(ir.user(use)).value(nc.uniform, [cast ? ir.operand(cast, 0) : condition]);
    ir.setUse(use, cast ? build.value(arith.indexCastui, [agreed], ir.type(condition)) : agreed);
  }
}
