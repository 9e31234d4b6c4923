// What rules cannot see from one op: unreachable blocks, arguments that are always the same, and dead cycles of values.
import { keepReachable } from "../../ir/dominance.ts";
import { mayWrite } from "../../ir/effects.ts";
import { type Block, type Op, type Region, SideTable, type Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import type { Rewriter } from "../../rewrite/rules.ts";

export class Pruner {
  private readonly ir: Ir;
  /** The number of the run in which each value was last found live. */
  private readonly liveIn = new SideTable<Value>();
  private runs = 0;

  constructor(private readonly rewriter: Rewriter) {
    this.ir = rewriter.ir;
  }

  /** What changes is queued in the rewriter. */
  prune(region: Region): void {
    const blocks = this.removeUnreachable(region);
    // The edges of an unknown op pass values that we cannot see.
    const ours = blocks
      .slice(1)
      .filter(
        (block) =>
          this.ir.args(block).length &&
          this.ir.incoming(block).every((edge) => !this.ir.def(this.ir.branchOf(edge)).has(Trait.Unknown)),
      );
    if (!ours.length) return;
    this.forwardSameArgs(ours);
    this.removeDeadValues(blocks, new Set(ours));
  }

  removeUnreachable(region: Region): Block[] {
    return keepReachable(this.ir, region, this.eraseBlock);
  }

  private readonly eraseBlock = (block: Block): void => {
    const { ir, rewriter } = this;
    const targets = ir.outgoing(block).map((edge) => ir.target(edge));
    for (const op of ir.ops(block)) rewriter.erase(op);
    ir.eraseBlock(block);
    for (const target of targets) {
      const edge = ir.firstIncoming(target);
      if (edge) rewriter.revisit(ir.branchOf(edge));
    }
  };

  /** An argument to which every edge passes one value, or the argument itself, is that value. */
  private forwardSameArgs(blocks: readonly Block[]): void {
    const { ir } = this;
    for (const block of blocks) {
      for (const arg of ir.args(block)) {
        let only: Value | undefined;
        let edge = ir.firstIncoming(block);
        for (; edge; edge = ir.nextIncoming(edge)) {
          const passed = ir.edgeArg(edge, ir.position(arg));
          if (passed === arg) continue;
          if (only && passed !== only) break;
          only = passed;
        }
        if (only && !edge) this.rewriter.replaceValue(arg, only);
      }
    }
  }

  private removeDeadValues(blocks: readonly Block[], ours: ReadonlySet<Block>): void {
    const { ir, liveIn } = this;
    const run = ++this.runs;
    const pending: Value[] = [];
    const need = (value: Value): void => {
      if (liveIn.get(value) !== run) pending.push(value);
      liveIn.set(value, run);
    };
    const needOperands = (op: Op): void => {
      for (let i = ir.operandCount(op) - 1; i >= 0; i--) need(ir.operand(op, i));
      for (let i = ir.edgeCount(op) - 1; i >= 0; i--) {
        if (!ours.has(ir.target(ir.edge(op, i)))) for (const arg of ir.edgeArgs(ir.edge(op, i))) need(arg);
      }
    };
    const removable: Op[] = [];
    for (const block of blocks) {
      for (let op = ir.firstOp(block); op; op = ir.nextOp(op)) {
        if (ir.regionCount(op)) ir.walk(op, needOperands);
        if (ir.regionCount(op) || ir.def(op).has(Trait.Terminator) || mayWrite(ir, op)) needOperands(op);
        else removable.push(op);
      }
    }
    for (let value = pending.pop(); value; value = pending.pop()) {
      const op = ir.definingOp(value);
      const block = ir.definingBlock(value);
      if (op) needOperands(op);
      else if (ours.has(block))
        for (let edge = ir.firstIncoming(block); edge; edge = ir.nextIncoming(edge))
          need(ir.edgeArg(edge, ir.position(value)));
    }
    const isDead = (value: Value): boolean => liveIn.get(value) !== run;
    for (const block of ours) {
      if (!ir.args(block).some(isDead)) continue;
      for (const edge of ir.incoming(block)) {
        this.rewriter.revisit(ir.branchOf(edge));
        for (const passed of ir.edgeArgs(edge)) this.rewriter.revisit(ir.definingOp(passed));
      }
      ir.removeArgs(block, isDead);
    }
    for (const op of removable) {
      if (ir.resultCount(op) === 1 ? isDead(ir.result(op)) : ir.results(op).every(isDead)) this.rewriter.erase(op);
    }
  }
}
