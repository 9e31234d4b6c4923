// Which software recipe computes each float op.
import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import * as math from "../../dialects/math/index.ts";
import type { Dict } from "../../ir/dict.ts";
import type { Value } from "../../ir/handles.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { intType, type Type, widthOf } from "../../ir/types.ts";
import type { Rounding } from "../../numeric/float.ts";
import { E8M0, isShortened } from "../../numeric/float-format.ts";
import type { Predicate } from "../../numeric/float-ops.ts";
import { add, multiply, multiplyAdd, subtract } from "./soft/arithmetic.ts";
import { convert, fromInteger, scaled, toInteger, toIntegral } from "./soft/conversion.ts";
import { divide, remainder, squareRoot } from "./soft/division.ts";
import { Encoding, wordsFor } from "./soft/encoding.ts";
import {
  absolute,
  clamp,
  compare,
  copySign,
  extreme,
  extremeNumber,
  isFiniteNumber,
  isNormal,
  negate,
} from "./soft/order.ts";
import { formatOf, roundingOf } from "./support.ts";

/** An op on scalars, without its values. */
export interface Operation {
  readonly def: OpDef;
  readonly inputs: readonly Type[];
  readonly output: Type;
  readonly attrs: Dict;
}

interface Setting extends Operation {
  /** The formats of the first operand and of the result. Where one is an integer, both are the other's. */
  readonly from: Encoding;
  readonly to: Encoding;
}

/** Takes and gives floats as the words of their `Encoding`, and integers as they are. */
type Recipe = (setting: Setting, operands: readonly Value[]) => Value;

const inFormat =
  (recipe: (e: Encoding, ...operands: Value[]) => Value): Recipe =>
  ({ from }, operands) =>
    recipe(from, ...operands);

const integral = (rounding: Rounding): Recipe => inFormat((e, x) => toIntegral(e, x, rounding));
const conversion: Recipe = ({ from, to, attrs }, [x]) => convert(from, to, x, roundingOf(attrs));

/** Only the exponent of a scale counts. */
function scaling(divides: boolean): Recipe {
  return ({ from, to, inputs, attrs }, [x, scale]) => {
    const [given, powers] = [formatOf(inputs[1])!, E8M0].map((format) => new Encoding(from.b, format));
    const power = given.format === E8M0 ? scale : convert(given, powers, absolute(given, scale), "toward_zero");
    return to.pack(scaled(from, x, powers, power, divides), { rounding: roundingOf(attrs) });
  };
}

/** These take a few integer ops, so they need no function. */
const SHORT = new Map<OpDef, Recipe>([
  [arith.negf, inFormat(negate)],
  [math.absf, inFormat(absolute)],
  [math.copysign, inFormat(copySign)],
  [math.isnan, inFormat((e, x) => e.isNan(x))],
  [math.isinf, inFormat((e, x) => e.isInfinite(x))],
  [math.isfinite, inFormat(isFiniteNumber)],
  [math.isnormal, inFormat(isNormal)],
]);

const RECIPES = new Map<OpDef, Recipe>([
  ...SHORT,
  [arith.addf, inFormat(add)],
  [arith.subf, inFormat(subtract)],
  [arith.mulf, inFormat(multiply)],
  [arith.divf, inFormat(divide)],
  [arith.remf, inFormat(remainder)],
  [math.sqrt, inFormat(squareRoot)],
  [math.fma, inFormat(multiplyAdd)],
  [arith.cmpf, ({ from, attrs }, [x, y]) => compare(from, attrs.keyword("predicate") as Predicate, x, y)],
  [arith.minimumf, inFormat((e, x, y) => extreme(e, "slt", x, y))],
  [arith.maximumf, inFormat((e, x, y) => extreme(e, "sgt", x, y))],
  [arith.minnumf, inFormat((e, x, y) => extremeNumber(e, "slt", x, y))],
  [arith.maxnumf, inFormat((e, x, y) => extremeNumber(e, "sgt", x, y))],
  [math.clampf, inFormat(clamp)],
  [math.floor, integral("downward")],
  [math.ceil, integral("upward")],
  [math.trunc, integral("toward_zero")],
  [math.round, integral("to_nearest_away")],
  [math.roundeven, integral("to_nearest_even")],
  [arith.extf, conversion],
  [arith.truncf, conversion],
  [arith.scalingExtf, scaling(false)],
  [arith.scalingTruncf, scaling(true)],
  [arith.sitofp, inFormat((e, x) => fromInteger(e, x, true))],
  [arith.uitofp, inFormat((e, x) => fromInteger(e, x, false))],
  [arith.fptosi, ({ from, output }, [x]) => toInteger(from, x, output, true)],
  [arith.fptoui, ({ from, output }, [x]) => toInteger(from, x, output, false)],
]);

export const hasRecipe = (def: OpDef): boolean => RECIPES.has(def);

export function isShort({ def, inputs, output }: Operation): boolean {
  return SHORT.has(def) || (def === arith.extf && isShortened(formatOf(output)!, formatOf(inputs[0])!));
}

/** Such as `addf_f64`, `cmpf_olt_bf16` or `truncf_upward_f32_f16`. Operations with one name have one body. */
export function nameOf({ def, inputs, output, attrs }: Operation): string {
  const keyword = attrs.keyword("predicate") ?? attrs.keyword("roundingmode");
  const isCast = def.results[0].name === "out";
  const types = isCast ? [...inputs, output] : [inputs[0]];
  return [def.name.slice(def.dialect.length + 1), ...(keyword ? [keyword] : []), ...types].join("_");
}

/** Builds the operation on integers: each float comes and goes as the integer of its bits. */
export function compute(b: Build, operation: Operation, operands: readonly Value[]): Value {
  const { def, inputs, output } = operation;
  const source = formatOf(inputs[0]);
  const result = formatOf(output);
  const from = new Encoding(b, source ?? result!);
  const to = new Encoding(b, result ?? source!);
  const words = operands.map((value, i) =>
    formatOf(inputs[i]) ? b.resize(value, wordsFor(widthOf(inputs[i]))) : value,
  );
  return b.resize(RECIPES.get(def)!({ from, to, ...operation }, words), intType(widthOf(output)));
}
