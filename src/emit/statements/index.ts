// Gives each function of a structured module as statements, without those that nothing needs, and counts the uses left.
import { mayWrite } from "../../ir/effects.ts";
import { type Op, SideTable, type Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { StatementBuilder } from "./build.ts";
import { hoistDefaults } from "./defaults.ts";
import { Facts } from "./facts.ts";
import { Follower } from "./follow.ts";
import type { Assign, Compute, Statement } from "./statement.ts";

export class Statements {
  private readonly facts: Facts;
  private readonly follower: Follower;
  private copiesAfter: ReadonlyMap<Op, Assign> = new Map();
  private readonly counts = new SideTable<Value>();
  /** For a value with one use, the number of loops around that use. */
  private readonly loopDepths = new SideTable<Value>();

  constructor(
    private readonly ir: Ir,
    private readonly symbols: ReadonlyMap<string, Op>,
  ) {
    this.facts = new Facts(ir);
    this.follower = new Follower(ir, this.facts);
  }

  of(func: Op): Statement[] {
    const builder = new StatementBuilder(this.ir, func, this.facts, this.follower, this.symbols);
    this.copiesAfter = builder.copiesAfter;
    return this.pruned(builder.build(), 0);
  }

  /** What an op in the statements reads for its operand. Other statements hold such values already. */
  operand(op: Op, index: number): Value {
    return this.facts.resolve(this.ir.operand(op, index));
  }

  isUsed(value: Value): boolean {
    return this.counts.get(value) > 0;
  }

  /** Whether a value, defined inside that many loops, could as well be computed where it is used. */
  isUsedOnce(value: Value, loopDepth: number): boolean {
    return this.counts.get(value) === 1 && this.loopDepths.get(value) === loopDepth;
  }

  private use(value: Value, loopDepth: number): void {
    this.counts.set(value, this.counts.get(value) + 1);
    this.loopDepths.set(value, loopDepth);
  }

  /** Goes backwards, so that each value's uses have been seen when its definition is. */
  private pruned(statements: readonly Statement[], loopDepth: number): Statement[] {
    const kept: Statement[] = [];
    for (let i = statements.length - 1; i >= 0; i--) {
      const statement = statements[i];
      if (statement.kind === "compute") {
        const copies = this.copiesAfter.size ? this.copiesAfter.get(statement.op) : undefined;
        if (copies && this.keep(copies, loopDepth)) kept.push(copies);
        if (this.keepOp(statement.op, loopDepth)) kept.push(statement);
      } else if (this.keep(statement, loopDepth)) kept.push(statement);
    }
    hoistDefaults(kept.reverse());
    return kept;
  }

  private keep(statement: Exclude<Statement, Compute>, loopDepth: number): boolean {
    switch (statement.kind) {
      case "declare":
        if (statement.hasMoved || !this.isNeeded(statement.variable)) return false;
        if (statement.initial) this.use(statement.initial, loopDepth);
        return true;
      case "assign":
        return this.keepCopies(statement, loopDepth);
      case "loop":
        statement.bodies[0] = this.pruned(statement.bodies[0], loopDepth + 1);
        return true;
      case "if":
      case "switch": {
        const { bodies } = statement;
        let length = 0;
        for (let i = 0; i < bodies.length; i++) {
          bodies[i] = this.pruned(bodies[i], loopDepth);
          length += bodies[i].length;
        }
        if (!length) return false;
        this.use(statement.kind === "if" ? statement.condition : statement.selector, loopDepth);
        return true;
      }
      default:
        for (const value of statement.values) this.use(value, loopDepth);
        return true;
    }
  }

  private keepCopies(assign: Assign, loopDepth: number): boolean {
    assign.copies = assign.copies.filter(
      ({ variable, value }) => this.isNeeded(variable) && value !== variable && !this.ir.isUndefined(value),
    );
    for (const { value } of assign.copies) this.use(value, loopDepth);
    return assign.copies.length > 0;
  }

  private keepOp(op: Op, loopDepth: number): boolean {
    const { ir } = this;
    let isUsed = false;
    for (let i = ir.resultCount(op) - 1; i >= 0; i--) isUsed ||= this.isUsed(ir.result(op, i));
    if (!isUsed && !mayWrite(ir, op)) return false;
    for (let i = ir.operandCount(op) - 1; i >= 0; i--) this.use(this.operand(op, i), loopDepth);
    return true;
  }

  /** The uses of what a loop carries come before its assignments, and so have not been seen yet. */
  private isNeeded(variable: Value): boolean {
    return this.ir.definingOp(variable) ? this.isUsed(variable) : this.ir.hasUses(variable);
  }
}
