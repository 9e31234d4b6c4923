// Reads an `scf.index_switch` as a switch on an i32 whose arms may have several keys.
import * as arith from "../../dialects/arith/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { i32 } from "../../ir/types.ts";

export interface Selection {
  readonly selector: Value;
  readonly keys: number[][];
}

export function readSwitch(ir: Ir, op: Op): Selection {
  const cast = ir.definedBy(ir.operand(op, 0), arith.indexCastui);
  if (!cast || ir.operandType(cast, 0) !== i32) ir.fail(op, "the switch must be on an i32 that is cast to an index");
  const keys = ir.attrs(op).ints("cases")!;
  const selector = ir.operand(cast, 0);
  return ungrouped(ir, selector, keys) ?? { selector, keys: keys.map((key) => [key]) };
}

/** Undoes the `x == other ? key : …` by which `lift-cf-to-scf` sends several values of `x` to one arm. */
function ungrouped(ir: Ir, grouped: Value, firstKeys: readonly number[]): Selection | undefined {
  const arms = new Map(firstKeys.map((key) => [key, [key]]));
  const taken = new Set(firstKeys);
  const tested = new Set<Value>();
  let selector = grouped;
  for (let select = ir.definedBy(selector, arith.select); select; select = ir.definedBy(selector, arith.select)) {
    if (tested.has(selector)) break;
    const test = ir.definedBy(ir.operand(select, 0), arith.cmpi);
    const other = test && ir.attrs(test).keyword("predicate") === "eq" && ir.constantBits(ir.operand(test, 1));
    const arm = arms.get(ir.constantBits(ir.operand(select, 1)) as number);
    if (typeof other !== "number" || !arm || taken.has(other)) return undefined;
    arm.push(other);
    taken.add(other);
    tested.add(ir.operand(test!, 0));
    selector = ir.operand(select, 2);
  }
  if (tested.size !== 1 || !tested.has(selector)) return undefined;
  return { selector, keys: [...arms.values()].map((keys) => keys.sort((a, b) => a - b)) };
}
