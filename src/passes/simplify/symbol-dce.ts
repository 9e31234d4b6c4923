// Removes private symbols that no public one reaches.
import { isPrivate, symbolsNamedBy } from "../../analysis/symbol-uses.ts";
import { type Op, SideTable } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { definePass } from "../pass.ts";

export const symbolDce = definePass({
  name: "symbol-dce",
  summary: "Removes private symbols that nothing uses",
  run: ({ ir, root, count }) =>
    count(
      "num-dce'd",
      removeDeadSymbols(ir, root, () => true),
    ),
});

/** Removes those of the unreached private symbols that `mayRemove` allows, and counts them. */
export function removeDeadSymbols(ir: Ir, root: Op, mayRemove: (symbol: Op) => boolean): number {
  // By bare name, across nested tables: a clash only keeps a symbol that could have gone.
  const unreached = new Map<string, Op[]>();
  const reached: Op[] = [];
  const reach = (op: Op): true => {
    for (const name of symbolsNamedBy(ir, op)) {
      for (const symbol of unreached.get(name) ?? []) reached.push(symbol);
      unreached.delete(name);
    }
    return true;
  };
  const isTable = (op: Op): boolean => ir.def(op).has(Trait.SymbolTable);
  if (!isTable(root)) return 0;
  ir.walk(root, (op) => {
    const name = ir.attrs(op).string("sym_name");
    const isCandidate =
      name !== undefined && ir.def(op).has(Trait.Symbol) && isPrivate(ir, op) && !ir.isUsed(op) && mayRemove(op);
    if (isCandidate) unreached.set(name, [...(unreached.get(name) ?? []), op]);
    else reached.push(op);
    return isTable(op) ? undefined : "skip";
  });
  const done = new SideTable<number>();
  reach(root);
  for (let op = reached.pop(); op && unreached.size; op = reached.pop()) {
    reach(op);
    if (!isTable(op)) ir.walk(op, reach, done);
  }
  let count = 0;
  for (const dead of unreached.values()) {
    for (const op of dead) ir.erase(op);
    count += dead.length;
  }
  return count;
}
