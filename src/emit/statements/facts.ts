// What is known about flags and labels at the point that the statement builder has reached.
import * as arith from "../../dialects/arith/index.ts";
import { type Op, SideTable, type Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";

/** The few values that something can have. */
export type Possible = readonly number[];

const MOST_POSSIBLE = 8;

type Test = (a: number, b: number) => number;

const LOGIC = new Map<OpDef, Test>([
  [arith.xori, (a, b) => (a ^ b) >>> 0],
  [arith.ori, (a, b) => (a | b) >>> 0],
  [arith.andi, (a, b) => (a & b) >>> 0],
]);
const equals: Test = (a, b) => Number(a === b);

/** These are the ops by which `lift-cf-to-scf` reads flags and labels. */
function testOf(ir: Ir, op: Op): Test | undefined {
  const def = ir.def(op);
  return def === arith.cmpi && ir.attrs(op).keyword("predicate") === "eq" ? equals : LOGIC.get(def);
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
export function outcomesOf(ir: Ir, op: Op, possible: (value: Value) => Possible | undefined): Possible | undefined {
  const test = testOf(ir, op);
  const left = test && possible(ir.operand(op, 0));
  const right = left && possible(ir.operand(op, 1));
  return test && left && right && outcomes(test, left, right);
}

function outcomes(test: Test, left: Possible, right: Possible): Possible | undefined {
  return union(left.map((a) => right.map((b) => test(a, b))));
}

export class Facts {
  private readonly aliases = new SideTable<Value, Value>();
  private readonly known = new Map<Value, Possible | undefined>();
  private readonly undo: [Value, Possible | undefined][] = [];

  constructor(private readonly ir: Ir) {}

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
    const bits = this.ir.constantBits(resolved);
    return typeof bits === "number" ? [bits] : this.known.get(resolved);
  }

  /** Records what holds wherever the value is defined. */
  learn(value: Value, possible: Possible | undefined): void {
    if (possible) this.known.set(value, possible);
  }

  /** Runs `visit`, then forgets what was assumed in it. */
  scoped<T>(visit: () => T): T {
    const { length } = this.undo;
    const result = visit();
    while (this.undo.length > length) this.known.set(...this.undo.pop()!);
    return result;
  }

  /** Takes an i1 to be `bit` until the scope ends, with what follows for the flag or label that it tests. */
  assume(condition: Value, bit: number): void {
    const { ir } = this;
    const resolved = this.resolve(condition);
    this.narrow(resolved, [bit]);
    const test = ir.definingOp(resolved);
    if (!test || !testOf(ir, test)) return;
    const subject = this.resolve(ir.operand(test, 0));
    const before = ir.type(subject) === ir.type(resolved) ? [0, 1] : this.known.get(subject);
    const agrees = (each: number): boolean =>
      outcomesOf(ir, test, (value) => (this.resolve(value) === subject ? [each] : this.possible(value)))?.includes(
        bit,
      ) ?? true;
    if (before) this.narrow(subject, before.filter(agrees));
  }

  private narrow(value: Value, possible: Possible): void {
    this.undo.push([value, this.known.get(value)]);
    this.known.set(value, possible);
  }
}
