// Creates ops at an insertion point. `Build` in the arith dialect adds arithmetic and folding.
import { type Dict, noAttrs } from "./dict.ts";
import type { Block, Loc, Op, Value } from "./handles.ts";
import type { Ir } from "./ir.ts";
import type { OpDef } from "./op-def.ts";
import type { Type } from "./types.ts";

export class Builder {
  block = 0 as Block;
  /** New ops go before this one, or at the block's end. */
  next: Op | undefined = undefined;
  loc: Loc = 0;

  constructor(readonly ir: Ir) {}

  /** This and `after` also take the op's location. */
  before(op: Op): this {
    this.loc = this.ir.loc(op);
    return this.at(this.ir.blockOf(op), op);
  }

  after(op: Op): this {
    return this.before(op).at(this.block, this.ir.nextOp(op));
  }

  atStart(block: Block): this {
    return this.at(block, this.ir.firstOp(block));
  }

  atEnd(block: Block): this {
    return this.at(block, undefined);
  }

  at(block: Block, next: Op | undefined): this {
    this.block = block;
    this.next = next;
    return this;
  }

  /** Creates the op as it is given. Its regions, if it has a fixed number, start with no blocks. */
  op(def: OpDef, operands: readonly Value[] = [], types: readonly Type[] = [], attrs: Dict = noAttrs): Op {
    const op = this.ir.createOp(def, operands, types, attrs, this.loc);
    if (def.regions !== "variadic") this.ir.createRegions(op, def.regions);
    this.ir.insert(op, this.block, this.next);
    return op;
  }

  /** The result of an op that has one. Its type defaults to that of the last operand. */
  value(def: OpDef, operands: readonly Value[], type?: Type, attrs: Dict = noAttrs): Value {
    return this.ir.result(this.op(def, operands, [type ?? this.ir.type(operands[operands.length - 1])], attrs));
  }

  branch(
    def: OpDef,
    operands: readonly Value[],
    targets: readonly Block[],
    args?: readonly (readonly Value[])[],
    attrs?: Dict,
  ): Op {
    const op = this.op(def, operands, [], attrs);
    this.ir.setSuccessors(op, targets, args);
    return op;
  }

  /** Runs `build` at the end of another block, then comes back. */
  within<T>(block: Block, build: () => T): T {
    const { block: home, next, loc } = this;
    this.atEnd(block);
    const result = build();
    this.at(home, next).loc = loc;
    return result;
  }
}
