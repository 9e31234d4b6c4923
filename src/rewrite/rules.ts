// The worklist driver that applies small rewrite rules until none fires.
import { Build, constantOpFor } from "../dialects/build.ts";
import { isDead } from "../ir/effects.ts";
import { fold, foldConstants } from "../ir/fold.ts";
import { type Op, SideTable, type Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { type OpDef, Trait } from "../ir/op-def.ts";

/**
 * Gives what replaces the op's results (`[]` erases an op that has none), true if it changed the op in place, or
 * nothing if it does not apply, in which case it must have built nothing. `rewriter` builds just before the op.
 */
export type Rewrite = (ir: Ir, op: Op, rewriter: Rewriter) => Value | readonly Value[] | boolean | undefined | 0;

export interface Rule {
  readonly ops: readonly OpDef[];
  readonly rewrite: Rewrite;
  readonly name?: string;
}

export function rule(ops: OpDef | readonly OpDef[], rewrite: Rewrite, name?: string): Rule {
  return { ops: "id" in ops ? [ops] : ops, rewrite, name };
}

/** Finds the rules for each kind of op once. */
export class RuleSet {
  private readonly byDef = new Map<OpDef, readonly Rule[]>();

  /** With `twins`, an op is offered to the rules for its twin too. */
  constructor(
    private readonly rules: readonly Rule[],
    private readonly twins = false,
  ) {}

  for(def: OpDef): readonly Rule[] {
    return this.byDef.get(def) ?? this.find(def);
  }

  private find(def: OpDef): readonly Rule[] {
    const twin = this.twins ? def.spec.twin : undefined;
    const rules = this.rules.filter(({ ops }) => ops.includes(def) || (twin && ops.includes(twin)));
    this.byDef.set(def, rules);
    return rules;
  }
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
  private readonly worklist: Op[] = [];
  private readonly queued = new SideTable<Op>();

  constructor(
    ir: Ir,
    private readonly rules: RuleSet,
    private readonly options: DriverOptions,
  ) {
    super(ir);
  }

  run(root: Op): void {
    const { ir, worklist } = this;
    ir.walk(root, (op) => this.revisit(op));
    worklist.reverse();
    this.drain();
  }

  /** Works off what `revisit` has queued, and says whether there was anything. */
  drain(): boolean {
    const { ir, worklist } = this;
    const hadWork = worklist.length > 0;
    for (let op = worklist.pop(); op; op = worklist.pop()) {
      this.queued.set(op, 0);
      if (ir.isErased(op)) continue;
      const firstNew = ir.opLimit;
      this.visit(op);
      for (let made = ir.opLimit - 1; made >= firstNew; made--) this.revisit(made as Op);
    }
    return hadWork;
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
  };

  private visit(op: Op): void {
    const { ir } = this;
    if (isDead(ir, op)) return void this.erase(op);
    const def = ir.def(op);
    if (this.options.fold && def.has(Trait.Constant)) return void this.gather(op);
    const rules = this.rules.for(def);
    const mayFold = this.options.fold && (def.meanings || def.fold);
    if (!mayFold && !rules.length) return;
    this.before(op);
    const operands = ir.operands(op);
    if (mayFold && this.folds(op, operands)) return;
    for (let i = 0; i < rules.length; i++) {
      const outcome = rules[i].rewrite(ir, op, this);
      if (!outcome) continue;
      this.options.fired?.(rules[i]);
      if (outcome === true) this.changed(op, operands);
      else this.replace(op, typeof outcome === "number" ? [outcome] : outcome);
      return;
    }
  }

  private changed(op: Op, oldOperands: readonly Value[]): void {
    const { ir } = this;
    for (const operand of oldOperands) this.revisit(ir.definingOp(operand));
    for (const result of ir.results(op)) this.revisitUsers(result);
    this.revisit(op);
  }

  private gather(constant: Op): void {
    const shared = this.before(constant).share(constant);
    if (shared !== this.ir.result(constant)) this.replace(constant, [shared]);
  }

  private folds(op: Op, operands: readonly Value[]): boolean {
    const { ir } = this;
    const def = ir.def(op);
    const count = ir.resultCount(op);
    const folder = count === 1 ? fold : foldConstants;
    const values: Value[] = [];
    for (let i = 0; i < count; i++) {
      const type = ir.resultType(op, i);
      const folded = folder(ir, def, operands, type, ir.attrs(op), i);
      // In unreachable code an op can use itself.
      if (!folded || folded === ir.result(op, i)) return false;
      values.push(typeof folded === "object" ? this.constant(folded, type, constantOpFor(def)) : folded);
    }
    this.replace(op, values);
    return true;
  }
}
