// What rules cannot see from one op: unreachable blocks, arguments that are always the same, and dead cycles of values.
import { keepReachable } from "../../ir/dominance.ts";
import { mayWrite } from "../../ir/effects.ts";
import { type Block, type Op, type Region, SideTable, type Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import type { Rewriter } from "../../rewrite/rules.ts";

/** How many edges a look around one block may follow. What it leaves open, `prune` settles. */
const NEARBY_EDGES = 100;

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
    const ours = blocks.filter((block, i) => i && this.hasOwnArgs(block));
    if (!ours.length) return;
    for (const block of ours) this.forwardSameArgs(block);
    this.removeDeadValues(blocks, new Set(ours));
  }

  /** The edges of an unknown op pass values that we cannot see. */
  private hasOwnArgs(block: Block): boolean {
    const { ir } = this;
    return (
      ir.args(block).length > 0 && ir.incoming(block).every((edge) => !ir.def(ir.branchOf(edge)).has(Trait.Unknown))
    );
  }

  /**
   * Follows up the edges that rules have removed, looking only nearby, so that a chain of branches that decide one
   * another folds in linear time. A block that is cut off loses its terminator, so `removeUnreachable` must follow.
   */
  followLostEdges(forwardsArgs: boolean): void {
    const { ir, rewriter } = this;
    for (let block = rewriter.lostEdges.pop(); block; block = rewriter.lostEdges.pop()) {
      if (!ir.regionOf(block)) continue;
      const cutOff = this.cutOffWith(block);
      for (const dead of cutOff ?? []) {
        const edges = ir.outgoing(dead);
        for (const edge of edges) rewriter.lostEdges.push(ir.target(edge));
        if (edges.length) rewriter.erase(ir.lastOp(dead)!);
      }
      let edge = ir.firstIncoming(block);
      if (!edge) continue;
      rewriter.revisit(ir.branchOf(edge));
      for (let count = 0; edge && count < NEARBY_EDGES; count++) edge = ir.nextIncoming(edge);
      if (forwardsArgs && !edge && this.hasOwnArgs(block)) this.forwardSameArgs(block);
    }
  }

  /** The block and all that lead to it, if they are few and the entry is not among them. */
  private cutOffWith(start: Block): Set<Block> | undefined {
    const { ir } = this;
    const blocks = new Set([start]);
    let budget = NEARBY_EDGES;
    for (const block of blocks) {
      if (block === ir.firstBlock(ir.regionOf(block))) return undefined;
      for (let edge = ir.firstIncoming(block); edge; edge = ir.nextIncoming(edge)) {
        if (!budget--) return undefined;
        blocks.add(ir.origin(edge));
      }
    }
    return blocks;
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
  private forwardSameArgs(block: Block): void {
    const { ir } = this;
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
