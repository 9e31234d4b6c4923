// Reads the ways out of a branch, and fits a `cf.switch` to `scf.index_switch`, whose arms have one key each.
import type { Build } from "../../dialects/build.ts";
import * as cf from "../../dialects/cf/index.ts";
import type { Block, Edge, Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { i32, widthOf } from "../../ir/types.ts";
import type { Bits } from "../../numeric/meaning.ts";
import { tabulate } from "../../support/lists.ts";

/** The edges of a terminator that go to one block with the same arguments. */
export interface Case {
  readonly target: Block;
  readonly args: Value[];
  edges: number;
  /** The values of a switch that choose them. */
  readonly values: Bits[];
}

/** In the order of the edges, so a switch's default comes first. */
export function casesOf(ir: Ir, terminator: Op): Case[] {
  const count = ir.edgeCount(terminator);
  const caseOf = (edge: Edge): Case => ({ target: ir.target(edge), args: ir.edgeArgs(edge), edges: 1, values: [] });
  const each = tabulate(count, (i) => caseOf(ir.edge(terminator, i)));
  const isSwitch = ir.def(terminator) === cf.switchOp;
  if (!isSwitch && (count < 2 || each[0].target !== each[1].target)) return each;
  const values = isSwitch ? cf.caseValues(ir, terminator) : [];
  const cases = new Map<string | Block, Case>();
  const seen = new Set<Bits>();
  for (const [i, own] of each.entries()) {
    const found = intern(cases, own.args.length ? `${own.target}:${own.args}` : own.target, () => own);
    if (found !== own) found.edges++;
    if (!i || !values.length) continue;
    const value = values[i - 1];
    if (seen.has(value)) ir.fail(terminator, `the switch has two cases for ${value}; remove one`);
    seen.add(value);
    found.values.push(value);
  }
  return [...cases.values()];
}

/** An i32 that equals `keys[i]` just when `flag` has one of the values of `cases[i]`. */
export function selectorOf(build: Build, flag: Value, cases: readonly Case[]): { selector: Value; keys: number[] } {
  const fits = widthOf(build.ir.type(flag)) <= 32;
  const keys = cases.map(({ values }, i) => (fits ? Number(values[0]) : i + 1));
  let selector = fits ? build.resize(flag, i32) : build.int(i32, 0);
  for (const [i, { values }] of cases.entries()) {
    for (const value of values.slice(fits ? 1 : 0))
      selector = build.select(build.compare("eq", flag, BigInt(value)), build.int(i32, keys[i]), selector);
  }
  return { selector, keys };
}
