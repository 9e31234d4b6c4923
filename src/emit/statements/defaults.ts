// Drops an arm that only sets results, by making its values their initial ones:
//
//     var r; if c { …; r = y; } else { r = x; }    =>    var r = x; if c { …; r = y; }
//
// It is how a person writes it. Also, SwiftShader's compile time doubles with each two-armed branch in a loop.
import type { Value } from "../../ir/handles.ts";
import type { Declare, If, Statement } from "./statement.ts";

export function hoistDefaults(statements: readonly Statement[]): void {
  for (const [position, statement] of statements.entries()) {
    if (statement.kind !== "if" || statement.bodies.some((body) => !body.length)) continue;
    const declares = new Map<Value, Declare>();
    for (let at = position - 1, before = statements[at]; before?.kind === "declare"; before = statements[--at])
      declares.set(before.variable, before);
    if (!hoistArm(statement, 1, declares)) hoistArm(statement, 0, declares);
  }
}

function hoistArm({ bodies }: If, arm: number, declares: ReadonlyMap<Value, Declare>): boolean {
  const [first] = bodies[arm];
  if (bodies[arm].length > 1 || first.kind !== "assign") return false;
  if (!first.copies.every(({ variable }) => declares.has(variable))) return false;
  for (const { variable, value } of first.copies) declares.get(variable)!.initial = value;
  bodies[arm] = [];
  return true;
}
