// What each kind of `atomicrmw` computes, and the loop that does one by compare-exchange.
import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import type { Value } from "../../ir/handles.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { i1 } from "../../ir/types.ts";
import type { AtomicKind } from "./words.ts";

type Update = (build: Build, old: Value, operand: Value) => Value;

const binary =
  (def: OpDef): Update =>
  (build, old, operand) =>
    build.binary(def, old, operand);

/** By the keyword of `bin_op`. */
export const UPDATES: Readonly<Record<string, Update>> = {
  xchg: (_build, _old, operand) => operand,
  add: binary(arith.addi),
  sub: binary(arith.subi),
  _and: binary(arith.andi),
  _or: binary(arith.ori),
  _xor: binary(arith.xori),
  nand: (build, old, operand) => build.not(build.and(old, operand)),
  max: binary(arith.maxsi),
  min: binary(arith.minsi),
  umax: binary(arith.maxui),
  umin: binary(arith.minui),
  fadd: binary(arith.addf),
  fsub: binary(arith.subf),
  fmax: binary(arith.maxnumf),
  fmin: binary(arith.minnumf),
  fmaximum: binary(arith.maximumf),
  fminimum: binary(arith.minimumf),
  uinc_wrap: (build, old, limit) => build.select(build.compare("ult", old, limit), build.add(old, 1n), 0n),
  udec_wrap(build, old, limit) {
    const wraps = build.or(build.compare("eq", old, 0n), build.compare("ugt", old, limit));
    return build.select(wraps, limit, build.sub(old, 1n));
  },
  usub_cond: (build, old, operand) => build.select(build.compare("uge", old, operand), build.sub(old, operand), old),
  usub_sat: (build, old, operand) => build.select(build.compare("uge", old, operand), build.sub(old, operand), 0n),
};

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
