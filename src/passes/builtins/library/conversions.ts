// `convert_TYPE`, with saturation and directed rounding.
import * as arith from "../../../dialects/arith/index.ts";
import * as math from "../../../dialects/math/index.ts";
import { dict } from "../../../ir/dict.ts";
import { type FloatType, scalarOf, type Type, withScalar } from "../../../ir/types.ts";
import { negateIf, saturate } from "../formulas/exact.ts";
import type { Term } from "../term.ts";
import { builtin, pattern } from "./builtin.ts";

const DIRECTED = { rtz: "toward_zero", rtp: "upward", rtn: "downward" } as const;
const TO_INTEGER = { rte: math.roundeven, rtp: math.ceil, rtn: math.floor };

const isDirected = (rounding: string | undefined): rounding is keyof typeof DIRECTED =>
  !!rounding && rounding !== "rte";

/** `rounding` is OpenCL's suffix. */
export function convertFloat(x: Term, scalar: FloatType, rounding?: string): Term {
  if (!isDirected(rounding) || scalar.width >= x.width) return x.to(scalar);
  const attrs = dict({ roundingmode: arith.roundingMode.of(DIRECTED[rounding]) });
  return x.with(x.b.value(arith.truncf, [x.value], withScalar(x.type, scalar), attrs));
}

/** Drops the bits that do not fit, converts exactly, and steps away from zero where the direction asks for it. */
function convertInteger(x: Term, scalar: FloatType, rounding?: string): Term {
  const precision = scalar.format.fractionBits + 1;
  if (!isDirected(rounding) || x.width <= precision) return x.to(scalar);
  const size = x.abs().unsigned();
  const dropped = size.like(x.width).sub(size.apply(math.ctlz)).max(precision).sub(precision);
  const kept = size.shr(dropped).shl(dropped);
  const converted = kept.to(scalar);
  const overflows = converted.isInfinite();
  const isNegative = x.lt(0);
  const isAway = rounding === "rtz" ? isNegative.like(0) : rounding === "rtn" ? isNegative : isNegative.not();
  const steps = isAway.and(kept.ne(size).or(overflows));
  return negateIf(isNegative, converted.bits().sub(overflows).add(steps).as(scalar));
}

/** An integer of another type, or the nearest one that it has. */
export function clampInteger(x: Term, scalar: Type, signed: boolean): Term {
  const [[least, greatest], [low, high]] = [x.to(scalar, signed).range, x.range];
  const raised = least > low ? x.max(least) : x;
  return (greatest < high ? raised.min(greatest) : raised).to(scalar, signed);
}

export const conversionBuiltins = pattern(
  /^convert_(u?)(?:char|short|int|long|half|float|double)\d*(_sat)?(?:_(rt[ezpn]))?$/,
  (unsigned, saturates, rounding) =>
    builtin("n>n", ({ result }, x) => {
      const scalar = scalarOf(result);
      if (scalar.kind === "float") return (x.isFloat ? convertFloat : convertInteger)(x, scalar, rounding);
      if (!x.isFloat) return saturates ? clampInteger(x, scalar, !unsigned) : x.to(scalar);
      const round = TO_INTEGER[rounding as keyof typeof TO_INTEGER];
      // Without `_sat` the value of an overflow is ours to choose, but it must be one.
      return saturate(round ? x.apply(round) : x, scalar, !unsigned);
    }),
);
