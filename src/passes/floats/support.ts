// Small conveniences for building and reading float ops.
import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import { dict } from "../../ir/dict.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { i1, scalarOf, type Type, withScalar } from "../../ir/types.ts";
import type { Rounding } from "../../numeric/float.ts";
import type { FloatFormat } from "../../numeric/float-format.ts";
import type { Predicate } from "../../numeric/float-ops.ts";

/** The format of a float, or of each lane. */
export function formatOf(type: Type): FloatFormat | undefined {
  const scalar = scalarOf(type);
  return scalar.kind === "float" ? scalar.format : undefined;
}

export function roundingOf(ir: Ir, op: Op): Rounding {
  return (ir.attrs(op).keyword("roundingmode") as Rounding | undefined) ?? "to_nearest_even";
}

export function compareFloats(b: Build, predicate: Predicate, x: Value, y: Value): Value {
  const attrs = dict({ predicate: arith.floatPredicate.of(predicate) });
  return b.value(arith.cmpf, [x, y], withScalar(b.ir.type(x), i1), attrs);
}
