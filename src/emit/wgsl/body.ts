// The lines of one function, and the expression for each of its values. A value that is used once is written at its use.
import type { Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { tabulate } from "../../support/lists.ts";
import { type Expression, name, readsVariables } from "./expression.ts";
import type { Module } from "./module.ts";
import { Names } from "./names.ts";

/** A longer expression gets a name. That keeps lines readable, and nesting far below any compiler's limit. */
const LONGEST_NESTED = 60;

/** A value with one use waits until that takes its expression. */
enum State {
  Named,
  Waiting,
  Taken,
}

export const INDENTS = tabulate(128, (level) => "  ".repeat(level));

export class Body {
  readonly ir: Ir;
  readonly names: Names;
  /** Declarations that go before all lines. */
  readonly prologue: string[] = [];
  readonly parameters: string[] = [];
  /** The first stands for the function's head. */
  readonly lines = [""];
  level = 1;
  loopDepth = 0;
  private readonly inputs = new Map<string, string>();
  /** The values that have waited for their use and read memory, or a loop's variables. */
  private loads: Value[] = [];
  private reads: Value[] = [];

  constructor(
    readonly module: Module,
    readonly func: Op,
  ) {
    this.ir = module.ir;
    this.names = new Names(module.names);
  }

  /** The name of something that the whole function can see. `declare` is called for the first use of each `key`. */
  input(key: string, declare: (identifier: string) => void): string {
    return intern(this.inputs, key, () => {
      const identifier = this.names.claim(key);
      declare(identifier);
      return identifier;
    });
  }

  line(text: string): void {
    const line = INDENTS[this.level] + text;
    // Reading it makes the engine join its pieces, so that they die young.
    if (line.charCodeAt(0)) this.lines.push(line);
  }

  /** Writes a statement that may change memory, or that others run under, after the loads that come before it. */
  effect(text: string): void {
    this.settleLoads();
    this.line(text);
  }

  settleLoads(): void {
    if (!this.loads.length) return;
    for (const value of this.loads) this.settle(value);
    this.loads = [];
  }

  /** Computes now whatever would read one of these variables later. */
  settleReads(variables: ReadonlySet<Value>): void {
    const { expressions, states } = this.module;
    for (const value of this.reads)
      if (expressions[value]?.variables.some((each) => variables.has(each))) this.settle(value);
    this.reads = this.reads.filter((value) => states.get(value) === State.Waiting);
  }

  private settle(value: Value): void {
    if (this.module.states.get(value) === State.Waiting) this.bind(value, this.named(this.use(value), value));
  }

  /** Takes the value's expression, for one use. Poison is zero. */
  use(value: Value): Expression {
    const { ir, module } = this;
    const known = module.expressions[value];
    const state = module.states.get(value);
    if (state === State.Taken) throw new Error("an expression for one use was taken twice");
    if (state === State.Waiting) {
      // Keeping them all would have the collector copy every expression of a large function.
      module.states.set(value, State.Taken);
      module.expressions[value] = undefined;
    }
    if (known) return known;
    const constant = module.constant(ir.type(value), Number(ir.constantBits(value) ?? 0), ir.definingOp(value)!);
    this.bind(value, constant);
    return constant;
  }

  operand(op: Op, index: number): Expression {
    return this.use(this.module.statements.operand(op, index));
  }

  /** The bits of an operand that is written as a literal. */
  constantOperand(op: Op, index: number): number | undefined {
    const value = this.module.statements.operand(op, index);
    return this.ir.isUndefined(value) ? 0 : (this.ir.constantBits(value) as number | undefined);
  }

  /** WGSL evaluates an op on constants itself, and rejects what overflows. This gives it one operand that it cannot. */
  operands(op: Op): Expression[] {
    const operands = new Array<Expression>(this.ir.operandCount(op));
    let areConstant = operands.length > 0;
    for (let i = 0; i < operands.length; i++) {
      operands[i] = this.operand(op, i);
      areConstant &&= operands[i].isConstant;
    }
    if (areConstant) operands[0] = this.named(operands[0]);
    return operands;
  }

  /** A name that holds what the expression is now. It is never constant. */
  named(expression: Expression, model?: Value): Expression {
    const identifier = this.names.claim(model && this.ir.names.get(model));
    this.line(`let ${identifier} = ${expression.text};`);
    return name(identifier);
  }

  /** An expression that may be written more than once. */
  repeatable(expression: Expression): Expression {
    return expression.isSimple ? expression : this.named(expression);
  }

  bind(value: Value, expression: Expression): void {
    this.module.expressions[value] = expression;
    this.module.states.set(value, State.Named);
  }

  /** Gives a value that has no effect its expression, which stands where it is used or else gets a name here. */
  define(value: Value, expression: Expression): void {
    const { statements } = this.module;
    if (!statements.isUsed(value)) return;
    const { readsMemory } = expression;
    const isVariable = readsVariables(expression);
    const nests = statements.isUsedOnce(value, this.loopDepth) && expression.text.length <= LONGEST_NESTED;
    if (nests && readsMemory) this.loads.push(value);
    if (nests && isVariable) this.reads.push(value);
    const isName = expression.isSimple && !isVariable && !expression.isConstant;
    this.bind(value, isName || nests ? expression : this.named(expression, value));
    if (nests) this.module.states.set(value, State.Waiting);
  }

  /** The same for a call that has effects, and so stays where it is. */
  defineInPlace(value: Value, expression: Expression): void {
    this.settleLoads();
    if (this.module.statements.isUsed(value)) this.bind(value, this.named(expression, value));
    else this.line(`_ = ${expression.text};`);
  }
}
