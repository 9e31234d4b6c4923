// Writes a function's blocks and branches. Block arguments become phis, which are filled in when all edges are known.
import * as cf from "../../../dialects/cf/index.ts";
import * as ub from "../../../dialects/ub/index.ts";
import { reversePostOrder } from "../../../ir/dominance.ts";
import { type Block, type Edge, type Op, SideTable } from "../../../ir/handles.ts";
import { Trait } from "../../../ir/op-def.ts";
import { widthOf } from "../../../ir/types.ts";
import type { Body } from "../body.ts";
import { literalWords } from "../constants.ts";
import { Opcode } from "../numbers.ts";
import { MOST_MEMBERS } from "../types.ts";

export class Blocks {
  private readonly labels = new SideTable<Block>();
  /** Where the first phi of a block starts in the code. */
  private readonly phiStarts = new SideTable<Block>();
  /** The last terminator that was seen to lead to a block. */
  private readonly lastBranches = new SideTable<Block, Op>();
  /** For each edge that passes values, where the label of the block that it leaves stands in `passed`. The ids follow. */
  private readonly places = new SideTable<Edge>();
  private passed: number[] = [];

  constructor(private readonly body: Body) {}

  write(): void {
    const { body } = this;
    const { ir } = body;
    const order = reversePostOrder(ir, ir.region(body.func));
    this.passed = [];
    for (let i = 0; i < order.length; i++) this.labels.set(order[i], i ? body.module.newId() : body.label);
    for (let i = 0; i < order.length; i++) {
      if (i) this.start(order[i]);
      this.end(this.writeOps(order[i]));
    }
    for (let i = 1; i < order.length; i++) this.fillPhis(order[i]);
  }

  /** Gives the terminator, which it leaves. */
  private writeOps(block: Block): Op {
    const { body } = this;
    const { ir } = body;
    const last = ir.lastOp(block)!;
    for (let op = ir.firstOp(block)!; op !== last; op = ir.nextOp(op)!) body.writeOp(op);
    return last;
  }

  /** Blocks that nothing reaches are not written, so their edges do not count. */
  private isTaken(edge: Edge): boolean {
    return this.labels.get(this.body.ir.origin(edge)) !== 0;
  }

  private start(block: Block): void {
    const { body } = this;
    const { ir } = body;
    const args = ir.args(block);
    body.startBlock(this.labels.get(block));
    if (!args.length) return;
    const blanks: number[] = [];
    for (let edge = ir.firstIncoming(block); edge; edge = ir.nextIncoming(edge))
      if (this.isTaken(edge)) blanks.push(0, 0);
    this.phiStarts.set(block, body.code.length);
    for (let i = 0; i < args.length; i++)
      body.bindNamed(args[i], body.emitList(Opcode.Phi, body.types.ofValue(args[i]), blanks));
  }

  private fillPhis(block: Block): void {
    const { ir, code } = this.body;
    let at = this.phiStarts.get(block);
    for (let arg = 0; arg < ir.args(block).length; arg++) {
      // Past the opcode, the type and the result.
      at += 3;
      for (let edge = ir.firstIncoming(block); edge; edge = ir.nextIncoming(edge)) {
        if (!this.isTaken(edge)) continue;
        code.set(at++, this.passed[this.places.get(edge) + 1 + arg]);
        code.set(at++, this.passed[this.places.get(edge)]);
      }
    }
  }

  private end(op: Op): void {
    const { body } = this;
    const { ir } = body;
    const def = ir.def(op);
    body.module.site = op;
    if (def.has(Trait.Return)) body.writeReturn(ir.operands(op));
    else if (def === ub.unreachable) body.endBlock(Opcode.Unreachable);
    else if (def.dialect === "cf") this.branch(op);
    else body.module.fail(`'${def.name}' cannot be written in SPIR-V`);
  }

  private branch(op: Op): void {
    const { body } = this;
    const { ir } = body;
    const labels: number[] = [];
    for (let i = 0; i < ir.edgeCount(op); i++) labels.push(this.leave(op, ir.edge(op, i)));
    if (ir.def(op) === cf.br) body.endBlock(Opcode.Branch, labels[0]);
    else if (ir.def(op) === cf.condBr)
      body.endBlock(Opcode.BranchConditional, body.operand(op, 0), labels[0], labels[1]);
    else this.switch(op, labels);
    for (let i = 0; i < labels.length; i++) {
      const target = this.labels.get(ir.target(ir.edge(op, i)));
      if (labels[i] === target) continue;
      body.startBlock(labels[i]);
      body.endBlock(Opcode.Branch, target);
    }
  }

  /** Gives the label to branch to. A phi has one entry for each parent, so a second edge takes a block of its own. */
  private leave(op: Op, edge: Edge): number {
    const { body } = this;
    const { ir } = body;
    const target = ir.target(edge);
    const count = ir.edgeArgCount(edge);
    if (!count) return this.labels.get(target);
    const place = this.passed.push(0) - 1;
    for (let i = 0; i < count; i++) this.passed.push(body.id(ir.edgeArg(edge, i)));
    const isLong = ir.edgeCount(op) > MOST_MEMBERS;
    const detour = isLong || this.lastBranches.get(target) === op ? body.module.newId() : 0;
    this.lastBranches.set(target, op);
    this.places.set(edge, place);
    this.passed[place] = detour || body.label;
    return detour || this.labels.get(target);
  }

  /** Cases past SPIR-V's limit go in further switches, each the default of the one before. */
  private switch(op: Op, [fallback, ...labels]: readonly number[]): void {
    const { body } = this;
    const selector = body.operand(op, 0);
    const width = widthOf(body.ir.operandType(op, 0));
    const cases = cf.caseValues(body.ir, op).map((bits, i) => [...literalWords(bits, width), labels[i]]);
    for (let first = 0; first === 0 || first < cases.length; first += MOST_MEMBERS) {
      const next = first + MOST_MEMBERS < cases.length ? body.module.newId() : 0;
      body.code.addList(Opcode.Switch, [
        selector,
        next || fallback,
        ...cases.slice(first, first + MOST_MEMBERS).flat(),
      ]);
      if (next) body.startBlock(next);
    }
  }
}
