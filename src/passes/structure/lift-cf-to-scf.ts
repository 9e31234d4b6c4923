// The pass that leaves each region of a function with one block.
import * as cf from "../../dialects/cf/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import * as ub from "../../dialects/ub/index.ts";
import { functionsIn, signatureOf } from "../../ir/functions.ts";
import type { Region } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { definePass } from "../pass.ts";
import { type Exit, Structurer } from "./structurer.ts";

const BRANCHES = [cf.br, cf.condBr, cf.switchOp];

export const liftCfToScf = definePass({
  name: "lift-cf-to-scf",
  summary: "Turns branches into scf.if, scf.while and scf.index_switch",

  run({ ir, root }) {
    const inners = ir.kindsThat((def) => def === scf.executeRegion);
    for (const op of functionsIn(ir, root)) {
      if (ir.def(op) !== func.func) continue;
      for (const inner of inners ? ir.opsAmong(op, inners, []) : [])
        structure(ir, ir.region(inner), { def: scf.yieldOp, types: ir.types(ir.results(inner)) });
      structure(ir, ir.region(op), { def: func.returnOp, types: signatureOf(ir, op).results });
    }
  },
});

function structure(ir: Ir, region: Region, exit: Exit): void {
  const terminators = ir.blocks(region).map((block) => ir.lastOp(block)!);
  if (terminators.length === 1 && ir.def(terminators[0]) === exit.def) return;
  for (const op of terminators) {
    const def = ir.def(op);
    if (def === exit.def || def === ub.unreachable || def.name === "llvm.unreachable" || BRANCHES.includes(def))
      continue;
    ir.fail(op, `cannot turn '${def.name}' into structured control flow; use the branches of the cf dialect`);
  }
  new Structurer(ir, region, exit).run();
}
