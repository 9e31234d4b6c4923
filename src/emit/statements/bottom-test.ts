// Moves a loop's update above its last test. Its variables then hold its results too, which saves copies on every turn:
//
//     if done { r = next; break; }          x = next;
//     x = next;                       =>    if done { break; }       and x stands for r
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { Arrival, Assign, If, Statement } from "./statement.ts";

interface BottomTest {
  readonly test: If;
  readonly exitArm: number;
  readonly exit: Statement[];
  readonly update: Assign;
}

const isJust = (statements: readonly Statement[], jump: "break" | "continue"): boolean =>
  statements.length === 2 && statements[0].kind === "assign" && statements[1].kind === jump;

/** An `if` with a jump in one arm and nothing in the other, followed by the opposite jump. */
function bottomTestOf(body: readonly Statement[]): BottomTest | undefined {
  const test = body.at(-3);
  if (test?.kind !== "if") return undefined;
  const arm = test.bodies[0].length ? 0 : 1;
  const after = body.slice(-2);
  if (test.bodies[1 - arm].length) return undefined;
  const exitArm = isJust(after, "continue") ? arm : 1 - arm;
  const [exit, repeat] = exitArm === arm ? [test.bodies[arm], after] : [after, test.bodies[arm]];
  if (!isJust(exit, "break") || !isJust(repeat, "continue")) return undefined;
  return { test, exitArm, exit, update: repeat[0] as Assign };
}

export function updateBeforeTest(ir: Ir, loop: Op, body: Statement[], arrivals: readonly Arrival[]): void {
  const found = bottomTestOf(body);
  if (!found) return;
  const { test, exitArm, exit, update } = found;
  const arrival = arrivals.find(({ assign }) => assign === exit[0])!;
  const copies = update.copies.filter(({ variable, value }) => ir.hasUses(variable) && !ir.isUndefined(value));
  const holders = new Map(copies.map(({ variable, value }) => [value, variable]));
  const changed = new Set(copies.map(({ variable }) => variable));
  const isLost = (value: Value, i: number): boolean =>
    changed.has(value) && !holders.has(value) && ir.hasUses(ir.result(loop, i));
  if (changed.has(test.condition) || arrival.values.some(isLost)) return;
  arrival.values = arrival.values.map((value) => holders.get(value) ?? value);
  const bodies = exitArm ? [[], exit] : [exit, []];
  update.isEarly = true;
  body.splice(-3, 3, update, { kind: "if", op: test.op, condition: test.condition, bodies });
}
