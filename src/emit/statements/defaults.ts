// Drops an arm that only sets results, by making its values their initial ones:
//
//     var r; if c { …; r = y; } else { r = x; }    =>    var r = x; if c { …; r = y; }
//
// It is how a person writes it. Also, SwiftShader's compile time doubles with each two-armed branch in a loop.
import type { Value } from "../../ir/handles.ts";
import type { Declare, If, Statement } from "./statement.ts";

export function hoistDefaults(statements: readonly Statement[]): void {
  for (let position = 1; position < statements.length; position++) {
    const statement = statements[position];
    if (statement.kind !== "if" || !statement.bodies[0].length || !statement.bodies[1].length) continue;
    if (!hoistArm(statement, 1, statements, position)) hoistArm(statement, 0, statements, position);
  }
}

function hoistArm({ bodies }: If, arm: number, statements: readonly Statement[], position: number): boolean {
  const first = bodies[arm][0];
  if (bodies[arm].length > 1 || first.kind !== "assign") return false;
  const declares = new Map<Value, Declare>();
  for (let at = position - 1; at >= 0; at--) {
    const before = statements[at];
    if (before.kind !== "declare") break;
    declares.set(before.variable, before);
  }
  if (!first.copies.every(({ variable }) => declares.has(variable))) return false;
  for (const { variable, value } of first.copies) declares.get(variable)!.initial = value;
  bodies[arm] = [];
  return true;
}
