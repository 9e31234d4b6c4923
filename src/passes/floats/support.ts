// Small conveniences for building and reading float ops.
import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import { type Dict, dict } from "../../ir/dict.ts";
import type { Value } from "../../ir/handles.ts";
import { i1, scalarOf, type Type, withScalar } from "../../ir/types.ts";
import type { Rounding } from "../../numeric/float.ts";
import type { FloatFormat } from "../../numeric/float-format.ts";
import type { Predicate } from "../../numeric/float-ops.ts";

/** The format of a float, or of each lane. */
export function formatOf(type: Type): FloatFormat | undefined {
  const scalar = scalarOf(type);
  return scalar.kind === "float" ? scalar.format : undefined;
}

export function roundingOf(attrs: Dict): Rounding {
  return (attrs.keyword("roundingmode") as Rounding | undefined) ?? "to_nearest_even";
}

export function compareFloats(b: Build, predicate: Predicate, x: Value, y: Value): Value {
  const attrs = dict({ predicate: arith.floatPredicate.of(predicate) });
  return b.value(arith.cmpf, [x, y], withScalar(b.ir.type(x), i1), attrs);
}
