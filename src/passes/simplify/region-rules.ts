// Simplifications of scf's ops.
import * as scf from "../../dialects/scf/index.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { widthOf } from "../../ir/types.ts";
import { toSigned } from "../../numeric/meaning.ts";
import { type Rewriter, type Rule, rule } from "../../rewrite/rules.ts";

/** Moves a block's ops out in front of the op that holds it, and gives what it yields. */
function unwrap(b: Rewriter, op: Op, block: Block | undefined, args: readonly Value[] = []): Value[] {
  const { ir } = b;
  if (!block) return [];
  for (const [i, arg] of ir.args(block).entries()) b.replaceValue(arg, args[i]);
  for (const inner of ir.ops(block).slice(0, -1)) {
    ir.insert(inner, ir.blockOf(op), op);
    b.revisit(inner);
  }
  return ir.operands(ir.lastOp(block)!);
}

const yieldOf = (ir: Ir, op: Op, region: number): Op => ir.lastOp(ir.body(op, region))!;

const knownCondition = rule(scf.ifOp, (ir, op, b) => {
  const known = ir.constantBits(ir.operand(op, 0));
  return known !== undefined && unwrap(b, op, ir.body(op, known ? 0 : 1));
});

const knownCase = rule(scf.indexSwitch, (ir, op, b) => {
  const known = ir.constantBits(ir.operand(op, 0));
  return (
    known !== undefined &&
    unwrap(b, op, ir.body(op, ir.attrs(op).find("cases", "dense-array")!.bits.indexOf(known) + 1))
  );
});

const plainRegion = rule(scf.executeRegion, (ir, op, b) => {
  const isPlain = !ir.nextBlock(ir.body(op)) && ir.def(yieldOf(ir, op, 0)) === scf.yieldOp && !ir.attr(op, "no_inline");
  return isPlain && unwrap(b, op, ir.body(op));
});

// A result that both arms take from outside is a select.
const yieldedFromOutside = rule(scf.ifOp, (ir, op, b) => {
  let changed = false;
  for (const [i, result] of ir.results(op).entries()) {
    const [x, y] = [0, 1].map((arm) => ir.operand(yieldOf(ir, op, arm), i));
    if (!ir.hasUses(result) || ir.definingBlock(x) === ir.body(op, 0) || ir.definingBlock(y) === ir.body(op, 1))
      continue;
    b.replaceValue(result, b.select(ir.operand(op, 0), x, y));
    changed = true;
  }
  return changed;
});

const unusedResults = rule([scf.ifOp, scf.indexSwitch], (ir, op, b) => {
  const used = ir.results(op).filter((result) => ir.hasUses(result));
  if (used.length === ir.resultCount(op)) return undefined;
  const copy = ir.createOp(ir.def(op), ir.operands(op), ir.types(used), ir.attrs(op), ir.loc(op));
  ir.insert(copy, ir.blockOf(op), op);
  ir.createRegions(copy, ir.regionCount(op));
  for (const [i, region] of ir.regions(op).entries()) {
    const exit = yieldOf(ir, op, i);
    for (const yielded of ir.operands(exit)) b.revisit(ir.definingOp(yielded));
    ir.setOperands(
      exit,
      used.map((result) => ir.operand(exit, ir.position(result))),
    );
    ir.moveBlocks(region, ir.region(copy, i));
  }
  for (const [i, result] of used.entries()) b.replaceValue(result, ir.result(copy, i));
  return [];
});

const emptyElse = rule(scf.ifOp, (ir, op) => {
  const block = ir.body(op, 1);
  if (!block || ir.resultCount(op) || ir.firstOp(block) !== ir.lastOp(block)) return false;
  ir.eraseBlock(block);
  return true;
});

// A loop that runs once or never is its body, or nothing.
const shortLoop = rule(scf.forOp, (ir, op, b) => {
  const [lower, upper, step] = ir
    .operands(op)
    .slice(0, 3)
    .map((bound) => {
      const bits = ir.constantBits(bound);
      return bits === undefined
        ? undefined
        : BigInt(ir.attr(op, "unsignedCmp") ? bits : toSigned(bits, widthOf(ir.type(bound))));
    });
  const initial = ir.operands(op).slice(3);
  if (lower === undefined || upper === undefined) return ir.operand(op, 0) === ir.operand(op, 1) && initial;
  if (lower >= upper) return initial;
  return step !== undefined && lower + step >= upper && unwrap(b, op, ir.body(op), [ir.operand(op, 0), ...initial]);
});

export const regionRules: readonly Rule[] = [
  knownCondition,
  knownCase,
  plainRegion,
  yieldedFromOutside,
  unusedResults,
  emptyElse,
  shortLoop,
];
