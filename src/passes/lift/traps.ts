// A device cannot stop and report, so an invocation that traps or fails an assertion returns at once.
import { Build } from "../../dialects/build.ts";
import * as cf from "../../dialects/cf/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { signatureOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";

export const mayStop = (def: OpDef): boolean => def === llvm.trap || def === llvm.ubsantrap || def === cf.assert;

/** `stops` are such ops of `owner`, in order. It has no regions inside, and has been inlined into its callers. */
export function returnAt(ir: Ir, owner: Op, stops: readonly Op[]): void {
  const b = new Build(ir, false);
  // From last to first, a split moves each op at most once.
  for (const op of stops.toReversed()) {
    const head = ir.blockOf(op);
    const rest = ir.splitBlock(op);
    b.atEnd(head).loc = ir.loc(op);
    if (ir.def(op) === cf.assert) {
      const failed = ir.createBlock(ir.regionOf(head), []);
      b.branch(cf.condBr, ir.operands(op), [rest, failed]);
      b.atEnd(failed);
    }
    const results = signatureOf(ir, owner).results.map((type) => b.poison(type));
    b.op(func.returnOp, results);
    ir.erase(op);
  }
}
