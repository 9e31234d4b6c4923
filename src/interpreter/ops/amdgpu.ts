// Runs the amdgpu ops that pack and unpack 8-bit floats.
import { laneSources } from "../../dialects/amdgpu/index.ts";
import * as arith from "../../dialects/arith/index.ts";
import { noAttrs } from "../../ir/dict.ts";
import { scalarOf } from "../../ir/types.ts";
import type { Executor } from "../code.ts";
import { type Datum, lanesOf, Unknown } from "../values.ts";
import { LaneFunction } from "./elementwise.ts";

export const byLaneSources: Executor = (c, op) => {
  const { ir } = c;
  const type = ir.resultType(op);
  const sources = laneSources.of(ir.def(op))!(ir, op);
  const unset = new Unknown(c.cause("undef", "the op leaves the lane unset"));
  const readers = sources.map((source): ((operands: Datum[]) => Datum) => {
    if (!source) return () => unset;
    const from = scalarOf(ir.operandType(op, source.operand));
    const to = scalarOf(type);
    const read = (operands: Datum[]): Datum => lanesOf(operands[source.operand])[source.lane];
    if (from === to) return read;
    const conversion = new LaneFunction(c, op, arith.extf, [from], to, noAttrs);
    return (operands) => conversion.apply(read(operands));
  });
  c.compute(op, (operands) => (type.kind === "vector" ? readers.map((read) => read(operands)) : readers[0](operands)));
};
