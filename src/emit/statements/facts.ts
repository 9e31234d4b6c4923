// What is known about flags and labels at the point that the statement builder has reached.
import * as arith from "../../dialects/arith/index.ts";
import { type Op, SideTable, type Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";

/** The few values that something can have. */
export type Possible = readonly number[];

const MOST_POSSIBLE = 8;

type Test = (a: number, b: number) => number;

const xor: Test = (a, b) => (a ^ b) >>> 0;
const or: Test = (a, b) => (a | b) >>> 0;
const and: Test = (a, b) => (a & b) >>> 0;
const equals: Test = (a, b) => Number(a === b);

/** These are the ops by which `lift-cf-to-scf` reads flags and labels. */
export function testOf(ir: Ir, op: Op): Test | undefined {
  const def = ir.def(op);
  if (def === arith.cmpi) return ir.attrs(op).keyword("predicate") === "eq" ? equals : undefined;
  return def === arith.xori ? xor : def === arith.ori ? or : def === arith.andi ? and : undefined;
}

export function union(sets: readonly (Possible | undefined)[]): Possible | undefined {
  const all: number[] = [];
  for (const set of sets) {
    if (!set || all.length > MOST_POSSIBLE) return undefined;
    for (const each of set) if (!all.includes(each)) all.push(each);
  }
  return all;
}

export function only(possible: Possible | undefined): number | undefined {
  return possible?.length === 1 ? possible[0] : undefined;
}

/** What a test can give, from what its operands can be. */
export function outcomesOf(ir: Ir, op: Op, known: Pick<Facts, "possible">): Possible | undefined {
  const test = testOf(ir, op);
  const left = test && known.possible(ir.operand(op, 0));
  const right = left && known.possible(ir.operand(op, 1));
  if (!right) return undefined;
  if (left.length !== 1 || right.length !== 1) return outcomes(test, left, right);
  const outcome = test(left[0], right[0]);
  return outcome < 2 ? BITS[outcome] : [outcome];
}

const outcomes = (test: Test, left: Possible, right: Possible): Possible | undefined =>
  union(left.map((a) => right.map((b) => test(a, b))));

const BITS: readonly Possible[] = [[0], [1]];
const EITHER: Possible = [0, 1];

export class Facts {
  private readonly aliases = new SideTable<Value, Value>();
  /** By value. */
  private readonly known: (Possible | undefined)[];
  private readonly undo: { readonly value: Value; readonly before: Possible | undefined }[] = [];

  constructor(private readonly ir: Ir) {
    this.known = new Array(ir.valueLimit);
  }

  /** The value that stands for this one in statements. */
  resolve(value: Value): Value {
    return this.aliases.get(value) || value;
  }

  alias(value: Value, same: Value): void {
    this.aliases.set(value, same);
    this.ir.inheritName(same, value);
  }

  possible(value: Value): Possible | undefined {
    const resolved = this.resolve(value);
    if (!this.known[resolved]) {
      const bits = this.ir.constantBits(resolved);
      if (typeof bits === "number") this.known[resolved] = [bits];
    }
    return this.known[resolved];
  }

  /** Records what holds wherever the value is defined. */
  learn(value: Value, possible: Possible | undefined): void {
    if (possible) this.known[value] = possible;
  }

  /** Starts a scope, and gives what `forget` takes to end it. */
  mark(): number {
    return this.undo.length;
  }

  forget(mark: number): void {
    while (this.undo.length > mark) {
      const { value, before } = this.undo.pop()!;
      this.known[value] = before;
    }
  }

  /** Takes an i1 to be `bit` until the scope ends, with what follows for the flag or label that it tests. */
  assume(condition: Value, bit: number): void {
    const { ir } = this;
    const resolved = this.resolve(condition);
    this.narrow(resolved, BITS[bit]);
    const op = ir.definingOp(resolved);
    const test = op && testOf(ir, op);
    if (!test) return;
    const subject = this.resolve(ir.operand(op, 0));
    const before = ir.type(subject) === ir.type(resolved) ? EITHER : this.known[subject];
    const others = before && this.possible(ir.operand(op, 1));
    if (others)
      this.narrow(
        subject,
        before.filter((each) => others.some((other) => test(each, other) === bit)),
      );
  }

  private narrow(value: Value, possible: Possible): void {
    if (this.ir.constant(value)) return;
    this.undo.push({ value, before: this.known[value] });
    this.known[value] = possible;
  }
}
