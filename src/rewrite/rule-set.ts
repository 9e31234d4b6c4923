// Picks the rules and folds that can apply to an op, by its kind and the kinds of op that define its operands.
import { mayFoldThrough } from "../ir/fold.ts";
import { type Op, SideTable } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { type OpDef, OpInterface } from "../ir/op-def.ts";
import type { Rule } from "./rules.ts";

/** What operands say about an op. The bit `RuledOut << i` is for rule `i`, if that has a pattern. */
export enum Verdict {
  Known = 1,
  MayFold = 2,
  RuledOut = 4,
}

/** Patterns and shallow folds look at no more operands than this. */
const OPERANDS = 3;

/** The rules for one kind of op. */
export class Plan {
  /** The verdict under which nothing can apply. */
  readonly idle: number;
  readonly hasPatterns: boolean;
  private readonly start: number;
  /** By the kind of op that defines an operand, and its position. */
  private readonly verdicts = new SideTable<number>();

  constructor(
    private readonly def: OpDef,
    readonly rules: readonly Rule[],
  ) {
    this.start = Verdict.Known | (mayFoldThrough(def, undefined) ? Verdict.MayFold : 0);
    this.hasPatterns = rules.some(({ pattern }) => pattern.length);
    this.idle = rules.every(({ pattern }) => pattern.length)
      ? Verdict.Known | (Verdict.RuledOut * (2 ** rules.length - 1))
      : 0;
  }

  verdictOn(ir: Ir, op: Op): number {
    let verdict = this.start;
    for (let i = 0, last = 0, count = ir.operandCount(op); i < count && i < OPERANDS; i++) {
      const operand = ir.operand(op, i);
      const definer = ir.definingOp(operand);
      // In unreachable code an op can use itself.
      const inner = definer && definer !== op ? ir.def(definer) : undefined;
      const key = (inner ? inner.id + 1 : 0) * OPERANDS + i;
      verdict |= this.verdicts.get(key) || this.judge(key, i, inner);
      if (operand === last) verdict |= Verdict.MayFold;
      last = operand;
    }
    return verdict;
  }

  private judge(key: number, position: number, inner: OpDef | undefined): number {
    let verdict = Verdict.Known | (mayFoldThrough(this.def, inner) ? Verdict.MayFold : 0);
    this.rules.forEach(({ pattern }, i) => {
      if (pattern[position] && !(inner && pattern[position](inner, this.def))) verdict |= Verdict.RuledOut << i;
    });
    this.verdicts.set(key, verdict);
    return verdict;
  }
}

export class RuleSet {
  private readonly plans = new OpInterface<Plan>();

  /** With `twins`, an op is offered to the rules for its twin too. */
  constructor(
    private readonly rules: readonly Rule[],
    private readonly twins = false,
  ) {}

  for(def: OpDef): Plan {
    return this.plans.of(def) ?? this.plan(def);
  }

  private plan(def: OpDef): Plan {
    const twin = this.twins ? def.spec.twin : undefined;
    const plan = new Plan(
      def,
      this.rules.filter(({ ops }) => ops.includes(def) || (twin && ops.includes(twin))),
    );
    this.plans.attach(def, plan);
    return plan;
  }
}
