// Turns structured ops into statements. Where flags only lead control to the end of a loop or function, it jumps there.
import { Uniformity } from "../../analysis/uniformity.ts";
import * as scf from "../../dialects/scf/index.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { updateBeforeTest } from "./bottom-test.ts";
import { type Facts, only, outcomesOf, union } from "./facts.ts";
import type { Follower } from "./follow.ts";
import { readSwitch } from "./selector.ts";
import type { Arrival, Assign, Declare, Jump, Statement } from "./statement.ts";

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
  /** For each variable: its declaration, and the block in which that stands. */
  private readonly variables = new Map<Value, { readonly declare: Declare; readonly block: Block }>();
  /** The copies that come right after an op, for the caller to put in. */
  readonly copiesAfter = new Map<Op, Assign>();

  constructor(
    private readonly ir: Ir,
    private readonly func: Op,
    private readonly facts: Facts,
    private readonly follower: Follower,
    symbols: ReadonlyMap<string, Op>,
  ) {
    const meets = ir.opsWith(func, Trait.Convergent).length > 0;
    this.uniformity = meets ? new Uniformity(ir, func, { symbols }) : undefined;
  }

  build(): Statement[] {
    const { statements } = this.body(this.ir.body(this.func));
    dropFinal(statements, "return");
    return statements;
  }

  private body(block: Block): Body {
    const statements: Statement[] = [];
    const mark = this.facts.mark();
    const ending = this.block(block, statements);
    this.facts.forget(mark);
    return { block, statements, ending };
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
        facts.learn(ir.result(op), outcomesOf(ir, op, facts));
      }
    }
  }

  private leave(from: Op, out: Statement[]): Ending {
    const { ir, facts } = this;
    this.follower.follow(from, this.uniformity);
    const { kind, op, values } = this.follower;
    if (kind === "continue")
      out.push(assignment(ir.args(ir.body(op)).map((variable, i) => ({ variable, value: values[i] }))));
    else if (kind !== "return") {
      const assign = assignment([]);
      intern(this.arrivals, op, () => []).push({
        values,
        possible: values.map((value) => facts.possible(value)),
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
    if (arrivals) for (let i = 0; i < ir.resultCount(op); i++) this.settle(ir.result(op, i), arrivals, out);
    append(out, statements);
    return arrivals ? "next" : ending;
  }

  /** A result needs a variable only if its arrivals disagree, or their value is out of scope. */
  private settle(result: Value, arrivals: readonly Arrival[], out: Statement[]): void {
    const { ir, facts } = this;
    const i = ir.position(result);
    let first = arrivals[0].values[i];
    let giving = 0;
    let agree = true;
    for (const { values } of arrivals) {
      if (ir.isUndefined(values[i])) continue;
      if (!giving++) first = values[i];
      agree &&= values[i] === first;
    }
    if (agree && this.isInScope(first)) return void facts.alias(result, first);
    if (agree && giving > MOST_COPIES && ir.definingOp(first)) return void this.keepFromBirth(result, first, out);
    this.declare(result, ir.definingBlock(result), out);
    for (const { values, assign } of arrivals)
      if (!ir.isUndefined(values[i])) assign.copies.push({ variable: result, value: values[i] });
    if (giving === arrivals.length) facts.learn(result, union(arrivals.map(({ possible }) => possible[i])));
  }

  private declare(variable: Value, block: Block, out: Statement[]): void {
    const declare = declaration(variable);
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
      const after = intern(this.copiesAfter, ir.definingOp(value)!, () => assignment([]));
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
    const mark = facts.mark();
    facts.assume(ir.operand(op, 0), bit);
    const ending = block ? this.block(block, statements) : this.leave(op, statements);
    facts.forget(mark);
    return { block, statements, ending };
  }

  private branch(op: Op, out: Statement[]): Ending {
    const condition = this.facts.resolve(this.ir.operand(op, 0));
    const known = only(this.facts.possible(condition));
    if (known !== undefined) return continueWith(out, this.arm(op, known));
    const arms = [this.arm(op, 1), this.arm(op, 0)];
    const shared = takeSharedJump(arms);
    const early = shared ? undefined : earlyExit(arms);
    const bodies = [early === 1 ? [] : arms[0].statements, early === 0 ? [] : arms[1].statements];
    out.push({ kind: "if", op, condition, bodies });
    if (early !== 1) this.closed.add(arms[0].block);
    if (early !== 0) this.closed.add(arms[1].block);
    if (shared) out.push(shared);
    if (early === undefined) return shared ? "jumps" : "falls";
    this.facts.assume(condition, early);
    return continueWith(out, arms[1 - early]);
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
    for (const variable of ir.args(before))
      out.push(declaration(variable, this.facts.resolve(ir.operand(op, ir.position(variable)))));
    const { statements } = this.body(before);
    updateBeforeTest(ir, op, statements, this.arrivals.get(op) ?? []);
    dropFinal(statements, "continue");
    this.closed.add(before).add(ir.body(op, 1));
    out.push({ kind: "loop", op, bodies: [statements], hasBreak: this.arrivals.has(op) });
    return "jumps";
  }

  private loopTest(op: Op, out: Statement[]): Ending {
    const { ir, facts } = this;
    const condition = facts.resolve(ir.operand(op, 0));
    const known = only(facts.possible(condition));
    if (known === 0) return this.leave(op, out);
    if (known === undefined) {
      const exit: Statement[] = [];
      const mark = facts.mark();
      facts.assume(condition, 0);
      this.leave(op, exit);
      facts.forget(mark);
      out.push({ kind: "if", op, condition, bodies: [[], exit] });
      facts.assume(condition, 1);
    }
    const after = ir.body(ir.parent(op)!, 1);
    for (const arg of ir.args(after)) facts.alias(arg, facts.resolve(ir.operand(op, 1 + ir.position(arg))));
    return this.block(after, out);
  }
}

const declaration = (variable: Value, initial?: Value): Declare => ({
  kind: "declare",
  variable,
  initial,
  hasMoved: false,
});
const assignment = (copies: Assign["copies"]): Assign => ({ kind: "assign", isEarly: false, copies });

function append(out: Statement[], statements: readonly Statement[]): void {
  for (let i = 0; i < statements.length; i++) out.push(statements[i]);
}

function continueWith(out: Statement[], { statements, ending }: Body): Ending {
  append(out, statements);
  return ending;
}

/** The arm that is best written as an early exit, with the other after it and not in an `else`. */
function earlyExit(arms: readonly Body[]): number | undefined {
  const first = arms[0].ending === "jumps";
  const second = arms[1].ending === "jumps";
  if (first && second) return arms[0].statements.length <= arms[1].statements.length ? 0 : 1;
  return first ? 0 : second ? 1 : undefined;
}

function endsWith(statements: readonly Statement[], kind: Jump["kind"]): boolean {
  const last = statements.at(-1);
  return last?.kind === kind && !(last as Jump).values.length;
}

/** Removes and gives the jump that all arms end with, if they do. */
function takeSharedJump(arms: readonly Body[]): Statement | undefined {
  if (arms[0].ending !== "jumps") return undefined;
  const jump = arms[0].statements.at(-1);
  if (!jump || !("values" in jump) || !arms.every((arm) => endsWith(arm.statements, jump.kind))) return undefined;
  for (const arm of arms) arm.statements.pop();
  return jump;
}

function dropFinal(statements: Statement[], kind: "continue" | "return"): void {
  if (endsWith(statements, kind)) statements.pop();
}
