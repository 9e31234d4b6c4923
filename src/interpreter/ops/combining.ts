// The ways in which reductions and atomics combine two values, each by the arith op that means it.

import * as arith from "../../dialects/arith/index.ts";
import { combiningOp } from "../../dialects/combining.ts";
import { noAttrs } from "../../ir/dict.ts";
import type { Op } from "../../ir/handles.ts";
import { i1, scalarOf, type Type } from "../../ir/types.ts";
import { toBits } from "../../numeric/meaning.ts";
import type { Compiler } from "../code.ts";
import { type Datum, defined, Fault, isList, type Lane } from "../values.ts";
import { LaneFunction } from "./elementwise.ts";

export type Combine = (old: Datum, value: Datum) => Datum;

/** The kinds of `atomicrmw` that are no single op, on unsigned values. */
const COMPOUND_KINDS: Record<string, (old: bigint, value: bigint) => bigint> = {
  nand: (old, value) => ~(old & value),
  uinc_wrap: (old, value) => (old >= value ? 0n : old + 1n),
  udec_wrap: (old, value) => (old === 0n || old > value ? value : old - 1n),
  usub_cond: (old, value) => (old >= value ? old - value : old),
  usub_sat: (old, value) => (old >= value ? old - value : 0n),
};

export function combiner(c: Compiler, op: Op, kind: string, type: Type): Combine {
  if (["assign", "xchg", "exchange"].includes(kind)) return (_old, value) => value;
  const compound = COMPOUND_KINDS[kind];
  if (compound) {
    const read = (datum: Datum): bigint => BigInt(defined(datum, "an operand of this atomic"));
    return (old, value) => toBits(compound(read(old), read(value)), c.width(type));
  }
  const scalar = scalarOf(type);
  const def = combiningOp(kind, type);
  if (!def) throw new Fault(`the interpreter cannot combine values of type '${type}' by '${kind}'`);
  const lane = new LaneFunction(c, op, def, [scalar, scalar], scalar, noAttrs);
  return (a, b) => (isList(a) ? a.map((each, i) => lane.apply(each, (b as Lane[])[i])) : lane.apply(a, b));
}

/** Tells whether two scalars or pointers are equal, as an i1. */
export function equality(c: Compiler, op: Op, type: Type): Combine {
  const attrs = noAttrs.with("predicate", arith.integerPredicate.of("eq"));
  const lane = new LaneFunction(c, op, arith.cmpi, [type, type], i1, attrs);
  return (a, b) => lane.apply(a, b);
}
