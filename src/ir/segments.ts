// Which of an op's operands or results each declared name covers.
import type { Op, Value } from "./handles.ts";
import type { Ir } from "./ir.ts";
import type { NamedValueSpec } from "./op-def.ts";

export const SEGMENT_SIZES = "operandSegmentSizes";

/** Where list `index` starts among `total` values. `index` may be one past the last list. */
export function segmentStart(
  specs: readonly NamedValueSpec[],
  index: number,
  total: number,
  sizes?: readonly number[],
): number {
  let start = 0;
  for (let i = 0; i < index; i++) start += sizes ? sizes[i] : specs[i].count ? total - specs.length + 1 : 1;
  return start;
}

/** The operands or results that are declared under `name`. */
export function valuesNamed(ir: Ir, op: Op, name: string): Value[] {
  const def = ir.def(op);
  const isOperand = def.operands.some((spec) => spec.name === name);
  const specs = isOperand ? def.operands : def.results;
  const values = isOperand ? ir.operands(op) : ir.results(op);
  const sizes = isOperand ? ir.attrs(op).ints(SEGMENT_SIZES) : undefined;
  const index = specs.findIndex((spec) => spec.name === name);
  return values.slice(
    segmentStart(specs, index, values.length, sizes),
    segmentStart(specs, index + 1, values.length, sizes),
  );
}
