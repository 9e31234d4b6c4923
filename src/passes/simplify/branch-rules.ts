// Simplifications of cf's branches.

import { isConstant } from "../../dialects/arith/folds.ts";
import * as arith from "../../dialects/arith/index.ts";
import * as cf from "../../dialects/cf/index.ts";
import type { Block, Edge, Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { type Rewriter, type Rule, rule } from "../../rewrite/rules.ts";

function jump(b: Rewriter, target: Block, args: readonly Value[]): [] {
  b.branch(cf.br, [], [target], [args]);
  return [];
}

function follow(b: Rewriter, taken: Edge): [] {
  const { ir } = b;
  for (const edge of ir.edges(ir.branchOf(taken))) if (edge !== taken) b.lostEdges.push(ir.target(edge));
  return jump(b, ir.target(taken), ir.edgeArgs(taken));
}

// A jump to a block that nothing else enters joins the two.
const joinBlocks = rule(cf.br, (ir, op, b) => {
  const edge = ir.edge(op, 0);
  const block = ir.blockOf(op);
  const target = ir.target(edge);
  if (target === block || ir.firstIncoming(target) !== edge || ir.nextIncoming(edge)) return undefined;
  for (const [i, arg] of ir.args(target).entries()) b.replaceValue(arg, ir.edgeArg(edge, i));
  b.revisit(ir.lastOp(target));
  ir.moveOps(ir.firstOp(target), block, op);
  ir.eraseBlock(target);
  return [];
});

/** The jump that is all of `block`, if the block's arguments go nowhere else. */
function loneJump(ir: Ir, block: Block): Op | undefined {
  const op = ir.firstOp(block)!;
  return ir.def(op) === cf.br && ir.args(block).every((arg) => ir.uses(arg).every((use) => ir.user(use) === op))
    ? op
    : undefined;
}

// An edge to a block that only jumps on goes straight there. Runs of such blocks shorten from their far end, so cycles stay.
const skipEmptyBlock = rule([cf.br, cf.condBr, cf.switchOp], (ir, op, b) => {
  let changed = false;
  for (const edge of ir.edges(op)) {
    const middle = ir.target(edge);
    const onward = loneJump(ir, middle);
    if (!onward || loneJump(ir, ir.target(ir.edge(onward, 0)))) continue;
    const passed = (value: Value): Value =>
      ir.definingBlock(value) === middle ? ir.edgeArg(edge, ir.position(value)) : value;
    ir.setEdgeArgs(edge, ir.edgeArgs(ir.edge(onward, 0)).map(passed));
    ir.setTarget(edge, ir.target(ir.edge(onward, 0)));
    b.lostEdges.push(middle);
    changed = true;
  }
  return changed;
});

const knownCondition = rule(cf.condBr, (ir, op, b) => {
  const known = ir.constantBits(ir.operand(op, 0));
  return known !== undefined && follow(b, ir.edge(op, known ? 0 : 1));
});

// br c, ^a(x), ^a(y)  =>  br ^a(c ? x : y), where the arguments agree or no other edge enters
const sameTarget = rule(cf.condBr, (ir, op, b) => {
  const [taken, other] = ir.edges(op);
  const target = ir.target(taken);
  if (target !== ir.target(other)) return undefined;
  const args = ir.edgeArgs(taken);
  if (ir.incoming(target).length > 2 && args.some((arg, i) => arg !== ir.edgeArg(other, i))) return undefined;
  return jump(
    b,
    target,
    args.map((arg, i) => b.select(ir.operand(op, 0), arg, ir.edgeArg(other, i))),
  );
});

// br !c, ^a, ^b  =>  br c, ^b, ^a
const negatedCondition = rule(cf.condBr, (ir, op, b) => {
  const not = ir.definedBy(ir.operand(op, 0), arith.xori);
  if (!not || !isConstant(ir, ir.operand(not, 1), 1)) return undefined;
  const edges = ir.edges(op).reverse();
  b.branch(
    cf.condBr,
    [ir.operand(not, 0)],
    edges.map((edge) => ir.target(edge)),
    edges.map((edge) => ir.edgeArgs(edge)),
  );
  return [];
});

const knownCase = rule(cf.switchOp, (ir, op, b) => {
  const known = ir.constantBits(ir.operand(op, 0));
  return (
    (known !== undefined || ir.edgeCount(op) === 1) && follow(b, ir.edge(op, cf.caseValues(ir, op).indexOf(known!) + 1))
  );
});

// A case that does what the default does is dropped.
const caseLikeDefault = rule(cf.switchOp, (ir, op) => {
  const [fallback, ...cases] = ir.edges(op);
  const differs = (edge: Edge): boolean =>
    ir.target(edge) !== ir.target(fallback) || ir.edgeArgs(edge).some((arg, i) => arg !== ir.edgeArg(fallback, i));
  if (cases.every(differs)) return false;
  const kept = [fallback, ...cases.filter(differs)];
  ir.setAttr(
    op,
    "case_values",
    cf.caseValuesAttr(
      ir.operandType(op, 0),
      cf.caseValues(ir, op).filter((_, i) => differs(cases[i])),
    ),
  );
  ir.setSuccessors(
    op,
    kept.map((edge) => ir.target(edge)),
    kept.map((edge) => ir.edgeArgs(edge)),
  );
  return true;
});

const trueAssertion = rule(cf.assert, (ir, op) => isConstant(ir, ir.operand(op, 0), 1) && []);

export const branchRules: readonly Rule[] = [
  joinBlocks,
  knownCondition,
  knownCase,
  skipEmptyBlock,
  sameTarget,
  negatedCondition,
  caseLikeDefault,
  trueAssertion,
];
