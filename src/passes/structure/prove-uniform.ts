// Makes the control flow around barriers uniform in WGSL's eyes, whose analysis is static and cautious.
import { decidingUse, holdersOf, Uniformity } from "../../analysis/uniformity.ts";
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as nc from "../../dialects/nc/index.ts";
import { functionsIn, symbolsOf } from "../../ir/functions.ts";
import type { Op, Use } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { definePass } from "../pass.ts";
import { Predicator } from "./predicate.ts";

export const proveUniform = definePass({
  name: "prove-uniform",
  summary: "Makes the conditions around barriers ones that WGSL can see to be uniform",

  run({ ir, root }) {
    if (!ir.mayHold((def) => def === nc.barrier)) return;
    const symbols = symbolsOf(ir, ir.module);
    for (const func of functionsIn(ir, root)) {
      if (!doubtedUses(ir, func, symbols).length) continue;
      predicateDivergent(ir, func, barrierHolders(ir, func), symbols);
      // All invocations agree on the conditions that are left.
      for (const use of doubtedUses(ir, func, symbols)) markAgreed(ir, use);
    }
  },
});

const barrierHolders = (ir: Ir, func: Op): Set<Op> => holdersOf(ir, func, (op) => ir.def(op) === nc.barrier);

/** The conditions around barriers that WGSL cannot see to be uniform, such as those that come from memory or calls. */
function doubtedUses(ir: Ir, func: Op, symbols: ReadonlyMap<string, Op>): Use[] {
  const assumed = barrierHolders(ir, func);
  const uses = [...assumed].filter((op) => ir.regionCount(op)).map((op) => decidingUse(ir, op));
  if (!uses.length) return uses;
  const uniformity = new Uniformity(ir, func, { symbols, assumed });
  return uses.filter((use) => uniformity.mayVary(ir.used(use)));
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

function markAgreed(ir: Ir, use: Use): void {
  const condition = ir.used(use);
  const cast = ir.definedBy(condition, arith.indexCastui);
  const build = new Build(ir).before(ir.user(use));
  const agreed = build.value(nc.uniform, [cast ? ir.operand(cast, 0) : condition]);
  ir.setUse(use, cast ? build.value(arith.indexCastui, [agreed], ir.type(condition)) : agreed);
}
