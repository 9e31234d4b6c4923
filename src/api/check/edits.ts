// Ways to make a program smaller. They need not keep its meaning, nor even leave it valid: the shrinker tries each.
import * as arith from "../../dialects/arith/index.ts";
import * as cf from "../../dialects/cf/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import { splatAttr } from "../../ir/dense.ts";
import { noAttrs } from "../../ir/dict.ts";
import { isDead } from "../../ir/effects.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { scalarOf, type Type } from "../../ir/types.ts";
import { branchRules } from "../../passes/simplify/branch-rules.ts";
import { Pruner } from "../../passes/simplify/prune.ts";
import { RuleSet } from "../../rewrite/rule-set.ts";
import { Rewriter } from "../../rewrite/rules.ts";

/** Changes an op, if it is one of those that it knows. Says whether it did. */
export type Edit = (ir: Ir, op: Op) => boolean;

function constantOf(ir: Ir, op: Op, type: Type, bits: number): Value | undefined {
  const b = new Builder(ir).before(op);
  if (!["int", "float", "index"].includes(scalarOf(type).kind))
    return llvm.isAggregate(type) ? b.value(llvm.zero, [], type) : undefined;
  const def = ir.def(op).dialect === "llvm" ? llvm.constant : arith.constant;
  return b.value(def, [], type, noAttrs.with("value", splatAttr(type, bits)));
}

/** Erases the op, if `substitute` has a value for each result that is used. */
function removing(substitute: (ir: Ir, op: Op, type: Type) => Value | undefined): Edit {
  return (ir, op) => {
    const def = ir.def(op);
    if (def.has(Trait.Terminator | Trait.Constant | Trait.Undefined | Trait.Symbol) || def === llvm.zero) return false;
    const values = ir.results(op).map((result) => (ir.hasUses(result) ? substitute(ir, op, ir.type(result)) : result));
    if (values.includes(undefined)) return false;
    ir.replaceOp(op, values as Value[]);
    return true;
  };
}

const toConstant = (bits: number): Edit => removing((ir, op, type) => constantOf(ir, op, type, bits));

const toOperand = (position: number): Edit =>
  removing((ir, op, type) => ir.operands(op).filter((operand) => ir.type(operand) === type)[position]);

const toSuccessor =
  (position: number): Edit =>
  (ir, op) => {
    if (ir.edgeCount(op) < 2) return false;
    const edge = ir.edge(op, position);
    const def = ir.def(op).dialect === "llvm" ? llvm.br : cf.br;
    new Builder(ir).before(op).branch(def, [], [ir.target(edge)], [ir.edgeArgs(edge)]);
    ir.erase(op);
    return true;
  };

/** Puts the body of an `scf.if` or the like in its place. */
const toRegion =
  (position: number): Edit =>
  (ir, op) => {
    if (!ir.def(op).has(Trait.RecursiveEffects) || position >= ir.regionCount(op)) return false;
    const [body, second] = ir.blocks(ir.region(op, position));
    const last = body && ir.lastOp(body);
    if (!last || second || ir.args(body).length || ir.operandCount(last) !== ir.resultCount(op)) return false;
    const results = ir.operands(last);
    ir.erase(last);
    ir.moveOps(ir.firstOp(body), ir.blockOf(op), op);
    ir.replaceOp(op, results);
    return true;
  };

const withoutSymbol: Edit = (ir, op) => {
  if (!ir.def(op).has(Trait.Symbol)) return false;
  ir.erase(op);
  return true;
};

export const EDITS: readonly Edit[] = [
  withoutSymbol,
  toConstant(0),
  ...[0, 1].flatMap((position) => [toSuccessor(position), toRegion(position), toOperand(position)]),
  toConstant(1),
];

/** Inner and later ops come first, so that none is met after the op around it has gone. */
export function opsOf(ir: Ir): Op[] {
  const ops: Op[] = [];
  ir.walk(ir.module, (op) => ops.push(op));
  return ops.reverse();
}

/** Clears away what edits have left unused or unreachable, and joins blocks. */
export function tidy(ir: Ir): void {
  const rewriter = new Rewriter(ir, new RuleSet(branchRules), {});
  for (const op of opsOf(ir)) {
    if (ir.isErased(op)) continue;
    if (isDead(ir, op)) ir.erase(op);
    else if (ir.def(op).has(Trait.Function) && ir.blocks(ir.region(op)).length > 1) {
      new Pruner(rewriter).prune(ir.region(op));
      rewriter.run(op);
    }
  }
}
