// Gives a function the constants and blocks that mlir-translate gives it, in the same order.
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Dict } from "../../ir/dict.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { type Type, widthOf } from "../../ir/types.ts";
import { Body } from "../body.ts";
import { ConstantOps } from "../constant-ops.ts";
import type { Constant, Constants, Operand } from "../constants.ts";

class FaithfulConstantOps extends ConstantOps {
  /** mlir-translate makes the members first, the last one first, even where it then has no use for them. */
  protected override place(constant: Constant, loc: number): Value {
    for (const part of this.partsOf(constant).reverse()) this.valueOf(part, loc);
    return super.place(constant, loc);
  }

  private partsOf(constant: Constant): Constant[] {
    const { type } = constant;
    if (constant.form === "op") return [...constant.written];
    if (constant.form === "aggregate") return isData(constant.type, constant.parts) ? [] : [...constant.parts];
    if (constant.form !== "zero" || !llvm.memberCount(type)) return [];
    const members = type.kind === "struct" ? type.members : [llvm.memberType(type, 0)!];
    return members.map((member) => this.constants.filled("zero", member));
  }
}

/** Whether LLVM keeps these members as raw data, and not as constants of their own. */
function isData(type: Type, parts: readonly Constant[]): boolean {
  return (
    type.kind !== "struct" &&
    [8, 16, 32, 64].includes(widthOf(parts[0].type)) &&
    parts.every((part) => part.form === "scalar")
  );
}

export class FaithfulBody extends Body {
  /** Constants are made last, in the order of their uses. Until then placeholders stand for them. */
  private readonly postponed = new Map<Value, Constant>();
  private readonly written = new Map<Op, Value[]>();

  constructor(constants: Constants) {
    super(constants, new FaithfulConstantOps(constants));
  }

  override valueOf(operand: Operand): Value {
    if (typeof operand !== "object") return operand;
    const placeholder = this.ir.createPlaceholder(operand.type);
    this.postponed.set(placeholder, operand);
    return placeholder;
  }

  override make(
    def: OpDef,
    operands: readonly Operand[],
    type: Type,
    attrs: Dict,
    written?: readonly Operand[],
  ): Value {
    const result = super.make(def, operands, type, attrs);
    if (!written || written.length === operands.length) return result;
    this.written.set(this.op!, this.valuesOf(written));
    // A copy of the op would lack these.
    this.operands = undefined;
    return result;
  }

  override close(): void {
    this.idleCasts = [];
    super.close();
    for (const { block } of this.phis) this.detourInvokes(block);
    if (this.postponed.size) this.placeConstants();
  }

  /** An op cannot pass its own result, so an invoke that does gets a block on that edge. */
  private detourInvokes(block: Block): void {
    const { ir } = this;
    for (const edge of ir.incoming(block)) {
      const branch = ir.branchOf(edge);
      const args = ir.edgeArgs(edge);
      if (!ir.resultCount(branch) || !args.includes(ir.result(branch))) continue;
      const detour = ir.createBlock();
      ir.insertBlock(detour, this.region, block);
      new Builder(ir).before(branch).atEnd(detour).branch(llvm.br, [], [block], [args]);
      ir.setTarget(edge, detour);
      ir.setEdgeArgs(edge, []);
    }
  }

  private placeConstants(): void {
    const { ir } = this;
    for (const block of firstEdgeOrder(ir, this.entry)) {
      for (const op of ir.ops(block)) {
        const passesFirst = ir.def(op) === llvm.condBr;
        if (passesFirst) this.placePassed(op);
        this.place(op, this.written.get(op) ?? []);
        this.place(op, ir.operands(op));
        if (!passesFirst && ir.edgeCount(op)) this.placePassed(op);
      }
    }
    this.postponed.clear();
    this.written.clear();
  }

  private placePassed(op: Op): void {
    for (const edge of this.ir.edges(op)) this.place(op, this.ir.edgeArgs(edge));
  }

  private place(user: Op, values: readonly Value[]): void {
    for (let i = 0; i < values.length; i++) {
      const constant = this.postponed.get(values[i]);
      if (constant) this.ir.replaceUses(values[i], this.constantOps.valueOf(constant, this.ir.loc(user)));
    }
  }
}

/** LLVM's reverse post-order, which follows each block's first edge first. */
export function firstEdgeOrder(ir: Ir, entry: Block): Block[] {
  const seen = new Set([entry]);
  const path = [{ block: entry, edges: ir.outgoing(entry).reverse() }];
  const postorder: Block[] = [];
  while (path.length) {
    const edge = path[path.length - 1].edges.pop();
    const block = edge && ir.target(edge);
    if (!block) postorder.push(path.pop()!.block);
    else if (!seen.has(block)) {
      seen.add(block);
      path.push({ block, edges: ir.outgoing(block).reverse() });
    }
  }
  return postorder.reverse();
}
