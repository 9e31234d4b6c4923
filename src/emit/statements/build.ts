// Turns structured ops into statements. Where flags only lead control to the end of a loop or function, it jumps there.
import { holdersOf, Uniformity } from "../../analysis/uniformity.ts";
import * as scf from "../../dialects/scf/index.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { updateBeforeTest } from "./bottom-test.ts";
import { type Facts, only, outcomesOf, type Possible, union } from "./facts.ts";
import { type Distances, Follower } from "./follow.ts";
import { readSwitch } from "./selector.ts";
import type { Arrival, Assign, Declare, Statement } from "./statement.ts";

/** How control leaves statements: to the next op, off their end to an op further out, or only by jumps. */
type Ending = "next" | "falls" | "jumps";

interface Body {
  readonly block: Block | undefined;
  readonly statements: Statement[];
  readonly ending: Ending;
}

/** A value that more arrivals than this give is copied where it is computed, or n exits could take n² copies. */
const MOST_COPIES = 4;

export class StatementBuilder {
  private readonly arrivals = new Map<Op, Arrival[]>();
  /** The blocks whose values have gone out of scope. */
  private readonly closed = new Set<Block | undefined>();
  private readonly uniformity: Uniformity | undefined;
  private readonly possible = (value: Value): Possible | undefined => this.facts.possible(value);
  /** For each variable: its declaration, and the block in which that stands. */
  private readonly variables = new Map<Value, { readonly declare: Declare; readonly block: Block }>();
  /** The copies that come right after an op, for the caller to put in. */
  readonly copiesAfter = new Map<Op, Assign>();

  constructor(
    private readonly ir: Ir,
    private readonly func: Op,
    private readonly facts: Facts,
    private readonly distances: Distances,
    symbols: ReadonlyMap<string, Op>,
  ) {
    const meets = holdersOf(ir, func, (op) => ir.def(op).has(Trait.Convergent)).size > 0;
    this.uniformity = meets ? new Uniformity(ir, func, { symbols }) : undefined;
  }

  build(): Statement[] {
    const { statements } = this.body(this.ir.body(this.func));
    dropFinal(statements, "return");
    return statements;
  }

  private body(block: Block): Body {
    const statements: Statement[] = [];
    return { block, statements, ending: this.facts.scoped(() => this.block(block, statements)) };
  }

  private block(block: Block, out: Statement[]): Ending {
    const { ir, facts } = this;
    for (let op = ir.firstOp(block)!; ; op = ir.nextOp(op)!) {
      const def = ir.def(op);
      if (def === scf.condition) return this.loopTest(op, out);
      if (def === scf.yieldOp || def.has(Trait.Return)) return this.leave(op, out);
      if (def.has(Trait.Terminator)) ir.fail(op, `'${def.name}' is not structured; run lift-cf-to-scf first`);
      if (ir.regionCount(op)) {
        const ending = this.structured(op, out);
        if (ending !== "next") return ending;
      } else if (!def.has(Trait.Constant | Trait.Undefined)) {
        out.push({ kind: "compute", op });
        facts.learn(ir.result(op), outcomesOf(ir, op, this.possible));
      }
    }
  }

  private leave(from: Op, out: Statement[]): Ending {
    const { ir, facts } = this;
    const { kind, op, values } = new Follower(ir, facts, this.distances, this.uniformity).follow(from);
    if (kind === "continue") {
      const copies = ir.args(ir.body(op)).map((variable, i) => ({ variable, value: values[i] }));
      out.push({ kind: "assign", copies });
    } else if (kind !== "return") {
      const assign: Assign = { kind: "assign", copies: [] };
      intern(this.arrivals, op, () => []).push({
        values,
        possible: values.map(this.possible),
        assign,
      });
      if (values.length) out.push(assign);
    }
    if (kind === "fall") return "falls";
    out.push({ kind, values: kind === "return" ? values : [] });
    return "jumps";
  }

  private structured(op: Op, out: Statement[]): Ending {
    const { ir } = this;
    const def = ir.def(op);
    const statements: Statement[] = [];
    let ending: Ending;
    if (def === scf.ifOp) ending = this.branch(op, statements);
    else if (def === scf.indexSwitch) ending = this.switch(op, statements);
    else if (def === scf.whileOp) ending = this.loop(op, statements);
    else return ir.fail(op, `'${def.name}' cannot be written for this target`);
    const arrivals = this.arrivals.get(op);
    if (arrivals) for (const result of ir.results(op)) this.settle(result, arrivals, out);
    for (const statement of statements) out.push(statement);
    return arrivals ? "next" : ending;
  }

  /** A result needs a variable only if its arrivals disagree, or their value is out of scope. */
  private settle(result: Value, arrivals: readonly Arrival[], out: Statement[]): void {
    const { ir, facts } = this;
    const i = ir.position(result);
    const giving = arrivals.filter(({ values }) => !ir.isUndefined(values[i]));
    const first = (giving[0] ?? arrivals[0]).values[i];
    const agree = giving.every(({ values }) => values[i] === first);
    if (agree && this.isInScope(first)) return void facts.alias(result, first);
    if (agree && giving.length > MOST_COPIES && ir.definingOp(first))
      return void this.keepFromBirth(result, first, out);
    this.declare(result, ir.definingBlock(result), out);
    for (const { values, assign } of giving) assign.copies.push({ variable: result, value: values[i] });
    if (giving.length === arrivals.length) facts.learn(result, union(giving.map(({ possible }) => possible[i])));
  }

  private declare(variable: Value, block: Block, out: Statement[]): void {
    const declare: Declare = { kind: "declare", variable };
    this.variables.set(variable, { declare, block });
    out.push(declare);
  }

  /** Makes `result` hold an inner value from where that is computed. A variable is just declared further out. */
  private keepFromBirth(result: Value, value: Value, out: Statement[]): void {
    const { ir } = this;
    const inner = this.variables.get(value);
    this.declare(inner ? value : result, ir.definingBlock(result), out);
    if (inner) {
      inner.declare.hasMoved = true;
      this.facts.alias(result, value);
    } else {
      const after = intern(this.copiesAfter, ir.definingOp(value)!, (): Assign => ({ kind: "assign", copies: [] }));
      after.copies.push({ variable: result, value });
    }
  }

  private isInScope(value: Value): boolean {
    const { ir } = this;
    if (ir.constant(value) || ir.isUndefined(value)) return true;
    const outside = (block: Block): Block => ir.blockOf(ir.ownerOf(ir.regionOf(block)));
    const top = ir.body(this.func);
    let block = this.variables.get(value)?.block ?? ir.definingBlock(value);
    // What a loop carries is declared before it.
    if (block !== top && !ir.definingOp(value)) block = outside(block);
    while (block !== top && !this.closed.has(block)) block = outside(block);
    return block === top;
  }

  private arm(op: Op, bit: number): Body {
    const { ir, facts } = this;
    const block = ir.body(op, 1 - bit);
    const statements: Statement[] = [];
    const ending = facts.scoped(() => {
      facts.assume(ir.operand(op, 0), bit);
      return block ? this.block(block, statements) : this.leave(op, statements);
    });
    return { block, statements, ending };
  }

  private branch(op: Op, out: Statement[]): Ending {
    const condition = this.facts.resolve(this.ir.operand(op, 0));
    const known = only(this.facts.possible(condition));
    if (known !== undefined) return append(out, this.arm(op, known));
    const arms = [this.arm(op, 1), this.arm(op, 0)];
    const shared = takeSharedJump(arms);
    const early = shared ? undefined : earlyExit(arms);
    const bodies = arms.map((arm, i) => (early === 1 - i ? [] : arm.statements));
    out.push({ kind: "if", op, condition, bodies });
    for (const [i, arm] of arms.entries()) if (early !== 1 - i) this.closed.add(arm.block);
    if (shared) out.push(shared);
    if (early === undefined) return shared ? "jumps" : "falls";
    this.facts.assume(condition, early);
    return append(out, arms[1 - early]);
  }

  private switch(op: Op, out: Statement[]): Ending {
    const { selector, keys } = readSwitch(this.ir, op);
    const arms = this.ir.regions(op).map((region) => this.body(this.ir.firstBlock(region)!));
    const shared = takeSharedJump(arms);
    const bodies = arms.map((arm) => arm.statements);
    out.push({ kind: "switch", op, selector: this.facts.resolve(selector), keys, bodies });
    for (const arm of arms) this.closed.add(arm.block);
    if (shared) out.push(shared);
    return arms.every((arm) => arm.ending === "jumps") ? "jumps" : "falls";
  }

  private loop(op: Op, out: Statement[]): Ending {
    const { ir } = this;
    const before = ir.body(op);
    for (const [i, variable] of ir.args(before).entries())
      out.push({ kind: "declare", variable, initial: this.facts.resolve(ir.operand(op, i)) });
    const { statements } = this.body(before);
    updateBeforeTest(ir, op, statements, this.arrivals.get(op) ?? []);
    dropFinal(statements, "continue");
    this.closed.add(before).add(ir.body(op, 1));
    out.push({ kind: "loop", op, bodies: [statements], hasBreak: this.arrivals.has(op) });
    return "jumps";
  }

  private loopTest(op: Op, out: Statement[]): Ending {
    const { ir, facts } = this;
    const [condition, ...values] = ir.operands(op).map((value) => facts.resolve(value));
    const known = only(facts.possible(condition));
    if (known === 0) return this.leave(op, out);
    if (known === undefined) {
      const exit: Statement[] = [];
      facts.scoped(() => {
        facts.assume(condition, 0);
        this.leave(op, exit);
      });
      out.push({ kind: "if", op, condition, bodies: [[], exit] });
      facts.assume(condition, 1);
    }
    const after = ir.body(ir.parent(op)!, 1);
    for (const [i, arg] of ir.args(after).entries()) facts.alias(arg, values[i]);
    return this.block(after, out);
  }
}

function append(out: Statement[], { statements, ending }: Body): Ending {
  for (const statement of statements) out.push(statement);
  return ending;
}

/** The arm that is best written as an early exit, with the other after it and not in an `else`. */
function earlyExit(arms: readonly Body[]): number | undefined {
  const [first, second] = arms.map((arm) => arm.ending === "jumps");
  if (first && second) return arms[0].statements.length <= arms[1].statements.length ? 0 : 1;
  return first ? 0 : second ? 1 : undefined;
}

function endsWith(statements: readonly Statement[], kind: Statement["kind"]): boolean {
  const last = statements.at(-1);
  return last?.kind === kind && "values" in last && !last.values.length;
}

/** Removes and gives the jump that all arms end with, if they do. */
function takeSharedJump(arms: readonly Body[]): Statement | undefined {
  const jump = arms[0].statements.at(-1);
  if (!jump || !arms.every((arm) => endsWith(arm.statements, jump.kind))) return undefined;
  for (const arm of arms) arm.statements.pop();
  return jump;
}

function dropFinal(statements: Statement[], kind: "continue" | "return"): void {
  if (endsWith(statements, kind)) statements.pop();
}
