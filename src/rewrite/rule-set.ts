// Picks the rules and folds that can apply to an op, by its kind and the kinds of op that define its operands.
import { mayFoldThrough } from "../ir/fold.ts";
import type { Op } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import type { OpDef } from "../ir/op-def.ts";
import type { Rule } from "./rules.ts";

/** A node of a decision tree that grows as ops are met. Each level looks at one operand. */
export interface Choice {
  readonly rules: readonly Rule[];
  readonly mayFold: boolean;
  /** By what defines the next operand; undefined where that can change nothing. */
  readonly next: Choice[] | undefined;
}

/** The places in `next`. Each kind of op has one from `Op` on. */
enum Source {
  Argument,
  SameAsLast,
  Op,
}

export class RuleSet {
  private readonly roots: Choice[] = [];

  /** With `twins`, an op is offered to the rules for its twin too. */
  constructor(
    private readonly rules: readonly Rule[],
    private readonly twins = false,
  ) {}

  for(ir: Ir, op: Op, def: OpDef): Choice {
    let choice = this.roots[def.id] ?? this.plant(def);
    for (let i = 0, last = 0, count = ir.operandCount(op); i < count && choice.next; i++) {
      const operand = ir.operand(op, i);
      const definer = ir.definingOp(operand);
      // In unreachable code an op can use itself.
      const inner = definer && definer !== op ? ir.def(definer) : undefined;
      const source = operand === last ? Source.SameAsLast : inner ? Source.Op + inner.id : Source.Argument;
      choice = choice.next[source] ?? narrow(choice, source, def, i, inner);
      last = operand;
    }
    return choice;
  }

  private plant(def: OpDef): Choice {
    const twin = this.twins ? def.spec.twin : undefined;
    const rules = this.rules.filter(({ ops }) => ops.includes(def) || (twin && ops.includes(twin)));
    this.roots[def.id] = choiceOf(def, 0, rules, mayFoldThrough(def, undefined));
    return this.roots[def.id];
  }
}

function choiceOf(def: OpDef, depth: number, rules: readonly Rule[], mayFold: boolean): Choice {
  const isOpen = ((def.meanings || def.fold) && !mayFold) || rules.some(({ pattern }) => pattern.length > depth);
  return { rules, mayFold, next: isOpen ? [] : undefined };
}

function narrow(choice: Choice, source: number, def: OpDef, depth: number, inner: OpDef | undefined): Choice {
  const rules = choice.rules.filter(({ pattern }) => !pattern[depth] || (inner && pattern[depth](inner, def)));
  const mayFold = choice.mayFold || (source === Source.SameAsLast && !!def.fold) || mayFoldThrough(def, inner);
  choice.next![source] = choiceOf(def, depth + 1, rules, mayFold);
  return choice.next![source];
}
