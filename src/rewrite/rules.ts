// The worklist driver that applies small rewrite rules until none fires.
import { Build, constantOpFor } from "../dialects/build.ts";
import { isDead } from "../ir/effects.ts";
import { fold, foldConstants } from "../ir/fold.ts";
import { type Block, type Op, SideTable, type Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { type OpDef, Trait } from "../ir/op-def.ts";
import { RuleSet, Verdict } from "./rule-set.ts";

/**
 * Gives what replaces the op's results (`[]` erases an op that has none), true if it changed the op in place, or
 * nothing if it does not apply, in which case it must have built nothing. `rewriter` builds just before the op.
 */
export type Rewrite = (ir: Ir, op: Op, rewriter: Rewriter) => Value | readonly Value[] | boolean | undefined | 0;

/** The same, with the op that defines the first operand. */
type NestedRewrite = (ir: Ir, op: Op, rewriter: Rewriter, inner: Op) => ReturnType<Rewrite>;

export interface Rule {
  readonly ops: readonly OpDef[];
  readonly rewrite: NestedRewrite;
  readonly name?: string;
  /** What must define each operand, by the kinds of that op and of this one. A gap stands for anything. */
  readonly pattern: readonly (((inner: OpDef, outer: OpDef) => boolean) | undefined)[];
}

export function rule(ops: OpDef | readonly OpDef[], rewrite: Rewrite, name?: string): Rule {
  return { ops: "id" in ops ? [ops] : ops, rewrite, name, pattern: [] };
}

/** A rule that meets only the ops whose operands fit the pattern. */
export function nestedRule(ops: OpDef | readonly OpDef[], pattern: Rule["pattern"], rewrite: NestedRewrite): Rule {
  return { ...rule(ops, rewrite as Rewrite), pattern };
}

export interface DriverOptions {
  /** Also folds ops, and gathers constants at the top of their function. */
  readonly fold?: boolean;
  readonly fired?: (rule: Rule) => void;
}

/** Applies the rules inside `root`, and removes dead ops. */
export function applyRules(
  ir: Ir,
  root: Op,
  rules: readonly Rule[],
  options: DriverOptions & { readonly twins?: boolean } = {},
): void {
  new Rewriter(ir, new RuleSet(rules, options.twins), options).run(root);
}

/** A rule changes other ops than its own through these methods, so that what they affect is looked at again. */
export class Rewriter extends Build {
  /** The blocks from which a rule has taken an edge, and which so may no longer be reached. */
  readonly lostEdges: Block[] = [];
  private readonly worklist: Op[] = [];
  private readonly queued = new SideTable<Op>();
  /** On the op that `nextToVisit` gave; 0 if it is dead. */
  private verdict = 0;

  constructor(
    ir: Ir,
    private readonly rules: RuleSet,
    private readonly options: DriverOptions,
  ) {
    super(ir);
    this.queued.set(ir.opLimit as Op, 0);
  }

  run(root: Op): void {
    const { ir, worklist } = this;
    ir.walk(root, (op) => this.revisit(op));
    worklist.reverse();
    this.drain();
  }

  /** Works off what `revisit` has queued, and says whether there was anything. */
  drain(): boolean {
    const { ir } = this;
    const hadWork = this.worklist.length > 0;
    for (let op = this.nextToVisit(); op; op = this.nextToVisit()) {
      const firstNew = ir.opLimit;
      this.visit(op, this.verdict);
      for (let made = ir.opLimit - 1; made >= firstNew; made--) this.revisit(made as Op);
    }
    return hadWork;
  }

  /** Passes over the ops to which nothing can happen, which are most. */
  private nextToVisit(): Op | undefined {
    const { ir, worklist } = this;
    while (worklist.length) {
      const op = worklist.pop()!;
      this.queued.set(op, 0);
      if (ir.isErased(op)) continue;
      const plan = this.rules.for(ir.def(op));
      const looks = this.options.fold || plan.hasPatterns;
      this.verdict = isDead(ir, op) ? 0 : looks ? plan.verdictOn(ir, op) : Verdict.Known;
      if (!this.verdict || this.verdict !== plan.idle) return op;
    }
    return undefined;
  }

  revisit(op: Op | undefined): void {
    if (!op || this.queued.get(op)) return;
    this.queued.set(op, 1);
    this.worklist.push(op);
  }

  replaceValue(old: Value, replacement: Value): void {
    this.revisitUsers(old);
    this.ir.replaceUses(old, replacement);
  }

  replace(op: Op, values: readonly Value[]): void {
    for (let i = 0; i < values.length; i++) this.replaceValue(this.ir.result(op, i), values[i]);
    this.erase(op);
  }

  erase(op: Op): void {
    if (this.ir.regionCount(op)) this.ir.walk(op, this.revisitOperands);
    this.revisitOperands(op);
    this.ir.erase(op);
  }

  private revisitUsers(value: Value): void {
    for (let use = this.ir.firstUse(value); use; use = this.ir.nextUse(use)) this.revisit(this.ir.user(use));
  }

  private readonly revisitOperands = (op: Op): void => {
    const { ir } = this;
    for (let i = ir.operandCount(op) - 1; i >= 0; i--) this.revisit(ir.definingOp(ir.operand(op, i)));
    for (let i = ir.edgeCount(op) - 1; i >= 0; i--)
      for (const arg of ir.edgeArgs(ir.edge(op, i))) this.revisit(ir.definingOp(arg));
  };

  private visit(op: Op, verdict: number): void {
    if (!verdict) return void this.erase(op);
    const { ir } = this;
    const { rules } = this.rules.for(ir.def(op));
    const operands = ir.operands(op);
    if (verdict & Verdict.MayFold && this.options.fold && this.folds(op, operands)) return;
    for (let i = 0; i < rules.length; i++) {
      if (verdict & (Verdict.RuledOut << i) && rules[i].pattern.length) continue;
      const outcome = rules[i].rewrite(ir, op, this.before(op), ir.definingOp(operands[0] ?? 0)!);
      if (outcome) return void this.apply(rules[i], op, operands, outcome);
    }
  }

  private apply(rule: Rule, op: Op, oldOperands: readonly Value[], outcome: Value | readonly Value[] | true): void {
    const { ir } = this;
    this.options.fired?.(rule);
    if (outcome !== true) return void this.replace(op, typeof outcome === "number" ? [outcome] : outcome);
    for (const operand of oldOperands) this.revisit(ir.definingOp(operand));
    for (const result of ir.results(op)) this.revisitUsers(result);
    this.revisit(op);
  }

  private gather(constant: Op): true {
    const shared = this.before(constant).share(constant);
    if (shared !== this.ir.result(constant)) this.replace(constant, [shared]);
    return true;
  }

  private folds(op: Op, operands: readonly Value[]): boolean {
    const { ir } = this;
    const def = ir.def(op);
    if (def.has(Trait.Constant)) return this.gather(op);
    const count = ir.resultCount(op);
    let values: Value[] | undefined;
    for (let i = 0; i < count; i++) {
      const type = ir.resultType(op, i);
      const attrs = ir.attrs(op);
      const folded =
        count === 1 ? fold(ir, def, operands, type, attrs) : foldConstants(ir, def, operands, type, attrs, i);
      if (!folded || folded === ir.result(op, i)) return false;
      values ??= [];
      values.push(typeof folded === "object" ? this.before(op).constant(folded, type, constantOpFor(def)) : folded);
    }
    if (values) this.replace(op, values);
    return values !== undefined;
  }
}
