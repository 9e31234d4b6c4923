// What each kind of `atomicrmw` computes, and the loop that does one by compare-exchange.
import type { Build } from "../../dialects/build.ts";
import { combiningOp } from "../../dialects/combining.ts";
import type { Value } from "../../ir/handles.ts";
import { i1 } from "../../ir/types.ts";
import type { AtomicKind } from "./words.ts";

type Update = (build: Build, old: Value, operand: Value) => Value;

/** The kinds that no single op computes. */
const COMPOUND: Readonly<Record<string, Update>> = {
  xchg: (_build, _old, operand) => operand,
  nand: (build, old, operand) => build.not(build.and(old, operand)),
  uinc_wrap: (build, old, limit) => build.select(build.compare("ult", old, limit), build.add(old, 1n), 0n),
  udec_wrap(build, old, limit) {
    const wraps = build.or(build.compare("eq", old, 0n), build.compare("ugt", old, limit));
    return build.select(wraps, limit, build.sub(old, 1n));
  },
  usub_cond: (build, old, operand) => build.select(build.compare("uge", old, operand), build.sub(old, operand), old),
  usub_sat: (build, old, operand) => build.select(build.compare("uge", old, operand), build.sub(old, operand), 0n),
};

/** `kind` is the keyword of `bin_op`. */
export function applyUpdate(kind: string, build: Build, old: Value, operand: Value): Value {
  return COMPOUND[kind]?.(build, old, operand) ?? build.binary(combiningOp(kind, build.ir.type(old))!, old, operand);
}

/** The kinds that GPUs have as instructions, with their names in `nc.atomic`. */
export const NATIVE_UPDATES: Readonly<Record<string, AtomicKind | undefined>> = {
  xchg: "exchange",
  add: "add",
  sub: "sub",
  _and: "and",
  _or: "or",
  _xor: "xor",
  max: "smax",
  min: "smin",
  umax: "umax",
  umin: "umin",
};

/** Retries `exchange`, which gives the bits that it found, until those are the ones it expected. Gives them. */
export function untilExchanged(build: Build, guess: Value, exchange: (expected: Value) => Value): Value {
  const [old] = build.while(
    [guess, build.int(i1, 1)],
    ([, isPending]) => isPending,
    ([expected]) => {
      const found = exchange(expected);
      return [found, build.compare("ne", found, expected)];
    },
  );
  return old;
}
