// Follows control from the end of a region, past the tests of flags that are known there, to see if it is a jump.
import type { Uniformity } from "../../analysis/uniformity.ts";
import * as scf from "../../dialects/scf/index.ts";
import { type Op, SideTable, type Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { type Facts, only, outcomesOf, type Possible } from "./facts.ts";

/** Keeps the time linear. Flags that lead further stay flags. */
const MOST_SKIPPED = 128;

export interface Landing {
  /** `fall` needs no statement, because nothing stands between here and the end of `op`. */
  readonly kind: "fall" | "break" | "continue" | "return";
  /** The op whose results, or for `continue` whose next state, the values are. */
  readonly op: Op;
  readonly values: readonly Value[];
}

const costsNothing = (ir: Ir, op: Op): boolean => ir.def(op).has(Trait.Constant | Trait.Undefined | Trait.Terminator);

/** Counts the ops that a follower must skip to get from one to the end of its block. Make one for each module. */
export class Distances {
  /** One more than each count. */
  private readonly counts = new SideTable<Op>();

  constructor(private readonly ir: Ir) {}

  toEnd(from: Op): number {
    const { ir, counts } = this;
    let count = 1;
    for (let op = counts.get(from) ? undefined : ir.lastOp(ir.blockOf(from)); op; op = ir.previousOp(op)) {
      if (!costsNothing(ir, op)) count++;
      counts.set(op, count);
    }
    return counts.get(from) - 1;
  }
}

export class Follower {
  private readonly bound = new Map<Value, Value>();
  /** The results of the tests that were skipped, which therefore cannot be passed on. */
  private readonly skippedTests = new Map<Value, Possible>();
  private landing: Landing | undefined = undefined;
  private skipped = 0;
  /** The count of skipped ops when a loop was first left. */
  private leftLoopAt: number | undefined = undefined;
  private leftSwitch = false;

  /** With `uniformity`, no jump or copy takes effect beyond the outermost branch that may diverge. */
  constructor(
    private readonly ir: Ir,
    private readonly facts: Facts,
    private readonly distances: Distances,
    private readonly uniformity: Uniformity | undefined,
  ) {}

  /** `from` is a yield, a return, an `scf.condition` that is known to fail, or an `scf.if` for its missing `else`. */
  follow(from: Op): Landing {
    const { ir, uniformity } = this;
    const isMissingElse = ir.def(from) === scf.ifOp;
    if (isMissingElse) this.land("fall", from, []);
    const mayDiverge = uniformity && !uniformity.isUniform(isMissingElse ? ir.body(from) : ir.blockOf(from));
    for (
      let op = isMissingElse ? ir.nextOp(from) : from;
      op && this.skipped + this.distances.toEnd(op) < MOST_SKIPPED;
    ) {
      if (mayDiverge && uniformity.isUniform(ir.blockOf(op))) break;
      op = ir.def(op).has(Trait.Terminator) ? this.leave(op) : this.skip(op);
    }
    return this.landing!;
  }

  private resolve(value: Value): Value {
    return this.bound.get(value) ?? this.facts.resolve(value);
  }

  private possible(value: Value): Possible | undefined {
    const resolved = this.resolve(value);
    return this.skippedTests.get(resolved) ?? this.facts.possible(resolved);
  }

  private bind(names: readonly Value[], values: readonly Value[]): void {
    for (let i = 0; i < names.length; i++) this.bound.set(names[i], values[i]);
  }

  private land(kind: Landing["kind"], op: Op, values: readonly Value[]): void {
    if (!values.some((value) => this.skippedTests.has(value))) this.landing = { kind, op, values };
  }

  /** This and the next two give the op that runs next, if that is known. */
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
    const outcomes = outcomesOf(ir, op, (value) => this.possible(value));
    if (outcomes) this.skippedTests.set(ir.result(op), outcomes);
    return outcomes && ir.nextOp(op);
  }

  private leave(terminator: Op): Op | undefined {
    const { ir } = this;
    const parent = ir.parent(terminator)!;
    const values = ir.operands(terminator).map((value) => this.resolve(value));
    if (ir.def(terminator) === scf.condition) return this.test(parent, values[0], values.slice(1));
    if (ir.def(terminator).has(Trait.Return)) {
      // A `break` that leads straight to the return is as good.
      if (this.landing?.kind !== "break" || this.leftLoopAt !== this.skipped) this.land("return", parent, values);
      return undefined;
    }
    if (ir.def(parent) === scf.whileOp) {
      if (this.leftLoopAt === undefined) this.land("continue", parent, values);
      return undefined;
    }
    if (!this.skipped) this.land("fall", parent, values);
    this.leftSwitch ||= ir.def(parent) === scf.indexSwitch;
    this.bind(ir.results(parent), values);
    return ir.nextOp(parent);
  }

  private test(loop: Op, condition: Value, values: readonly Value[]): Op | undefined {
    const { ir } = this;
    const bit = only(this.possible(condition));
    if (bit === undefined) return undefined;
    this.skipped++;
    if (bit) {
      this.bind(ir.args(ir.body(loop, 1)), values);
      return ir.firstOp(ir.body(loop, 1));
    }
    if (this.leftLoopAt === undefined && !this.leftSwitch) this.land("break", loop, values);
    this.leftLoopAt ??= this.skipped;
    this.bind(ir.results(loop), values);
    return ir.nextOp(loop);
  }
}
