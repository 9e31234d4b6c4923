// Follows control from the end of a region, past the tests of flags that are known there, to see if it is a jump.
import type { Uniformity } from "../../analysis/uniformity.ts";
import * as scf from "../../dialects/scf/index.ts";
import { type Op, SideTable, type Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { type Facts, only, outcomesOf, type Possible, testOf } from "./facts.ts";

/** Keeps the time linear. Flags that lead further stay flags. */
const MOST_SKIPPED = 128;

const costsNothing = (ir: Ir, op: Op): boolean => ir.def(op).has(Trait.Constant | Trait.Undefined | Trait.Terminator);

/** Make one for each module. */
export class Follower {
  /** Where the latest `follow` landed. `fall` needs no statement, because nothing stands before the end of `op`. */
  kind: "fall" | "break" | "continue" | "return" = "fall";
  /** The op whose results, or for `continue` whose next state, the values are. */
  op = 0 as Op;
  values: readonly Value[] = [];

  /** One more than the ops to skip from each to the end of its block; too many if one cannot be skipped. */
  private readonly distances = new SideTable<Op>();
  /** What each value stands for on this way, and the values that do. */
  private readonly bound = new SideTable<Value, Value>();
  private readonly trail: Value[] = [];
  /** By value, the outcomes of the tests that were skipped, which therefore cannot be passed on. */
  private readonly tests: (Possible | undefined)[];
  private trailLength = 0;
  private skipped = 0;
  /** The count of skipped ops when a loop was first left; -1 before that. */
  private leftLoopAt = -1;
  private leftSwitch = false;

  constructor(
    private readonly ir: Ir,
    private readonly facts: Facts,
  ) {
    this.tests = new Array(ir.valueLimit);
  }

  /**
   * `from` is a yield, a return, an `scf.condition` that is known to fail, or an `scf.if` for its missing `else`.
   * With `uniformity`, no jump or copy takes effect beyond the outermost branch that may diverge.
   */
  follow(from: Op, uniformity: Uniformity | undefined): void {
    const { ir, trail } = this;
    this.kind = "fall";
    this.skipped = 0;
    this.leftLoopAt = -1;
    this.leftSwitch = false;
    const isMissingElse = ir.def(from) === scf.ifOp;
    if (isMissingElse) this.land("fall", from, from, 1);
    const mayDiverge = uniformity && !uniformity.isUniform(isMissingElse ? ir.body(from) : ir.blockOf(from));
    for (let op = isMissingElse ? ir.nextOp(from) : from; op && this.skipped + this.toEnd(op) < MOST_SKIPPED; ) {
      if (mayDiverge && uniformity.isUniform(ir.blockOf(op))) break;
      op = ir.def(op).has(Trait.Terminator) ? this.leave(op) : this.skip(op);
    }
    for (; this.trailLength; this.trailLength--) {
      this.bound.set(trail[this.trailLength - 1], 0);
      this.tests[trail[this.trailLength - 1]] = undefined;
    }
  }

  private toEnd(from: Op): number {
    const { ir, distances } = this;
    if (!ir.nextOp(from)) return 0;
    let count = 1;
    for (let op = distances.get(from) ? undefined : ir.lastOp(ir.blockOf(from)); op; op = ir.previousOp(op)) {
      const canSkip = ir.def(op) === scf.ifOp || testOf(ir, op);
      if (!costsNothing(ir, op)) count = canSkip ? count + 1 : MOST_SKIPPED + 1;
      distances.set(op, count);
    }
    return distances.get(from) - 1;
  }

  private resolve(value: Value): Value {
    return this.bound.get(value) || this.facts.resolve(value);
  }

  possible(value: Value): Possible | undefined {
    const resolved = this.resolve(value);
    return this.tests[resolved] ?? this.facts.possible(resolved);
  }

  private bind(name: Value, value: Value): void {
    this.bound.set(name, value);
    this.trail[this.trailLength++] = name;
  }

  /** The values are the operands of `from`, but for the first few. */
  private land(kind: Follower["kind"], op: Op, from: Op, first = 0): void {
    const values = new Array<Value>(this.ir.operandCount(from) - first);
    for (let i = 0; i < values.length; i++) {
      values[i] = this.resolve(this.ir.operand(from, first + i));
      if (this.tests[values[i]]) return;
    }
    this.kind = kind;
    this.op = op;
    this.values = values;
  }

  /** This and the next three give the op that runs next, if that is known. */
  private skip(op: Op): Op | undefined {
    const { ir } = this;
    if (costsNothing(ir, op)) return ir.nextOp(op);
    this.skipped++;
    if (ir.def(op) === scf.ifOp) {
      const bit = only(this.possible(ir.operand(op, 0)));
      if (bit === undefined) return undefined;
      const arm = ir.body(op, 1 - bit);
      return arm ? ir.firstOp(arm) : ir.nextOp(op);
    }
    const outcomes = outcomesOf(ir, op, this);
    if (!outcomes) return undefined;
    this.bind(ir.result(op), ir.result(op));
    this.tests[ir.result(op)] = outcomes;
    return ir.nextOp(op);
  }

  private leave(terminator: Op): Op | undefined {
    const { ir } = this;
    const parent = ir.parent(terminator)!;
    if (ir.def(terminator) === scf.condition) return this.test(parent, terminator);
    if (ir.def(terminator).has(Trait.Return)) {
      // A `break` that leads straight to the return is as good.
      if (this.kind !== "break" || this.leftLoopAt !== this.skipped) this.land("return", parent, terminator);
      return undefined;
    }
    if (ir.def(parent) === scf.whileOp) {
      if (this.leftLoopAt < 0) this.land("continue", parent, terminator);
      return undefined;
    }
    if (!this.skipped) this.land("fall", parent, terminator);
    this.leftSwitch ||= ir.def(parent) === scf.indexSwitch;
    return this.after(parent, terminator);
  }

  private test(loop: Op, condition: Op): Op | undefined {
    const { ir } = this;
    const bit = only(this.possible(ir.operand(condition, 0)));
    if (bit === undefined) return undefined;
    this.skipped++;
    if (bit) {
      for (const arg of ir.args(ir.body(loop, 1)))
        this.bind(arg, this.resolve(ir.operand(condition, 1 + ir.position(arg))));
      return ir.firstOp(ir.body(loop, 1));
    }
    if (this.leftLoopAt < 0) {
      if (!this.leftSwitch) this.land("break", loop, condition, 1);
      this.leftLoopAt = this.skipped;
    }
    return this.after(loop, condition, 1);
  }

  private after(op: Op, terminator: Op, first = 0): Op | undefined {
    const { ir } = this;
    for (let i = 0; i < ir.resultCount(op); i++)
      this.bind(ir.result(op, i), this.resolve(ir.operand(terminator, first + i)));
    return ir.nextOp(op);
  }
}
