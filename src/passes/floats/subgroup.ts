// Sub-group ops on software floats, which the device can shuffle but not combine.
import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import * as nc from "../../dialects/nc/index.ts";
import { dict } from "../../ir/dict.ts";
import type { Value } from "../../ir/handles.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { i32 } from "../../ir/types.ts";
import { askWorkItem } from "../builtins/library/work-items.ts";

/** Combines the lanes in order. `combine` computes a float op on bits. */
export function combineLanes(
  b: Build,
  kind: string,
  bits: Value,
  combine: (def: OpDef, x: Value, y: Value) => Value,
): Value {
  const type = b.ir.type(bits);
  const def = kind === "fmin" ? arith.minnumf : kind === "fmax" ? arith.maxnumf : arith.addf;
  const own = askWorkItem(b, "subgroup_lane");
  // The last sub-group of a workgroup may be short, so its lanes are counted.
  const count = b.value(nc.subgroup, [b.int(i32, 1)], i32, dict({ kind: nc.subgroupKind.of("add") }));
  const end = kind === "inclusive_add" ? b.add(own, 1n) : kind === "exclusive_add" ? own : count;
  const [, total] = b.while(
    [b.int(i32, 0), def === arith.addf ? b.int(type, 0) : bits],
    ([lane]) => b.compare("ult", lane, count),
    ([lane, sofar]) => {
      const theirs = b.value(nc.subgroup, [bits, lane], type, dict({ kind: nc.subgroupKind.of("shuffle") }));
      return [b.add(lane, 1n), b.select(b.compare("ult", lane, end), combine(def, sofar, theirs), sofar)];
    },
  );
  return total;
}
