// Moves between a composite value and its scalars, whether the target keeps that value whole or not.
import type { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { Vocabulary } from "../../dialects/vocabulary.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { Type } from "../../ir/types.ts";
import type { Converter, Parts } from "../../rewrite/convert.ts";
import { MAX_PARTS } from "../../support/limits.ts";
import { isComposite } from "./legality.ts";
import { membersOf, scalarCount } from "./shapes.ts";

/** Gives the scalars of each result of an op. */
export type Splitting = (op: Op, scalars: Scalars) => Value[][];

export function checkSplittable(ir: Ir, op: Op, type: Type): void {
  if (type.kind === "vector" && type.scalable.length) ir.fail(op, `the scalable vector '${type}' cannot be compiled`);
  if (scalarCount(type) <= MAX_PARTS) return;
  ir.fail(op, `a value of type '${type}' has more than ${MAX_PARTS} scalars; keep it in memory and copy it there`);
}

export class Scalars {
  readonly ir: Ir;
  readonly build: Build;
  readonly ops: Vocabulary;
  /** The results of inserts that only feed the next insert. A chain of them shares one list, and so takes linear time. */
  private readonly lent = new Map<Value, Value[]>();

  constructor(
    private readonly converter: Converter,
    readonly layout: DataLayout,
  ) {
    this.ir = converter.ir;
    this.build = converter.build;
    this.ops = new Vocabulary(converter.build);
  }

  operand(op: Op, index: number): Parts {
    const value = this.ir.operand(op, index);
    if (this.converter.partsOfType(this.ir.type(value), op)) return this.converter.parts(value);
    checkSplittable(this.ir, op, this.ir.type(value));
    return this.takeApart(value);
  }

  /** The scalars of the operand that an insert changes, in a list that it may write to. */
  container(op: Op, index: number): Value[] {
    return this.lent.get(this.ir.operand(op, index)) ?? [...this.operand(op, index)];
  }

  /** What stands for a result that has these scalars. */
  result(op: Op, index: number, scalars: Value[]): Parts {
    const value = this.ir.result(op, index);
    if (!this.converter.partsOfType(this.ir.type(value), op)) return [this.putTogether(this.ir.type(value), scalars)];
    if (!this.onlyFeedsInsert(value)) return scalars;
    this.lent.set(value, scalars);
    return [];
  }

  private onlyFeedsInsert(value: Value): boolean {
    const { ir } = this;
    if (!ir.hasOneUse(value)) return false;
    const use = ir.firstUse(value)!;
    const def = ir.def(ir.user(use));
    return ir.operandIndex(use) === 0 ? def === llvm.insertvalue : ir.operandIndex(use) === 1 && def === vector.insert;
  }

  private takeApart(value: Value): Value[] {
    const type = this.ir.type(value);
    if (!isComposite(type)) return [value];
    return membersOf(type).flatMap((member, i) => this.takeApart(this.ops.part(value, i, member)));
  }

  private putTogether(type: Type, scalars: Parts): Value {
    if (!isComposite(type)) return scalars[0];
    let end = 0;
    const members = membersOf(type).map((member) => {
      end += scalarCount(member);
      return this.putTogether(member, scalars.slice(end - scalarCount(member), end));
    });
    return this.ops.gather(members, type);
  }
}

/** Writes `part` over the scalars from `first` on. */
export function overwrite(scalars: Value[], first: number, part: Parts): Value[] {
  for (const [i, scalar] of part.entries()) scalars[first + i] = scalar;
  return scalars;
}
