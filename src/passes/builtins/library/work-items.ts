// Where an invocation stands in the launch, and barriers and fences.
import type { Build } from "../../../dialects/build.ts";
import * as nc from "../../../dialects/nc/index.ts";
import { intAttr, unitAttr } from "../../../ir/attributes.ts";
import { dict } from "../../../ir/dict.ts";
import type { Value } from "../../../ir/handles.ts";
import { i32, scalarOf, type Type } from "../../../ir/types.ts";
import type { Target } from "../../../target/target.ts";
import { Term } from "../term.ts";
import { action, anyOf, type Builtin, builtin, lookUp, pattern, table } from "./builtin.ts";

export type Query = Parameters<typeof nc.workItemQuery.of>[0];

interface Place {
  readonly b: Build;
  readonly target: Target;
}

export const DIMENSIONS = [0, 1, 2];

export function askWorkItem(b: Build, query: Query, dimension = 0, type: Type = i32): Value {
  return b.value(
    nc.workItem,
    [],
    type,
    dict({ dimension: intAttr(i32, dimension), query: nc.workItemQuery.of(query) }),
  );
}

export function workItem({ b, target }: Place, query: Query, dimension = 0, type: Type = i32): Term {
  // Shaders count in 32 bits, and saying so spares most index arithmetic its emulation.
  const native = target.addressing === "logical" ? i32 : type;
  return new Term(b, askWorkItem(b, query, dimension, native), false).to(type);
}

/** An index that counts along x first. */
export function linear(place: Place, index: (dimension: number) => Term, size: Query): Term {
  const [x, y, z] = DIMENSIONS.map(index);
  const extent = (dimension: number): Term => workItem(place, size, dimension, x.type);
  return z.mul(extent(1)).add(y).mul(extent(0)).add(x);
}

export function localIndex(place: Place, type: Type = i32): Term {
  return linear(place, (dimension) => workItem(place, "local_id", dimension, type), "local_size");
}

export function localCount(place: Place, type: Type = i32): Term {
  return DIMENSIONS.map((dimension) => workItem(place, "local_size", dimension, type)).reduce((a, b) => a.mul(b));
}

/** The last sub-group of a workgroup may be short. */
export function subgroupCount(place: Place): Term {
  const full = workItem(place, "subgroup_size");
  return full.min(localCount(place).sub(full.mul(workItem(place, "subgroup_id"))));
}

/** Beyond the third dimension, sizes are 1 and positions 0. */
function along(query: Query): Builtin {
  return builtin("i>i", (call, dimension) => {
    const known = call.b.ir.constantBits(dimension.value);
    if (known !== undefined && known < DIMENSIONS.length) return workItem(call, query, Number(known), call.result);
    const beyond = Term.constant(call.b, call.result, /size|count/.test(query) ? 1 : 0);
    if (known !== undefined) return beyond;
    return DIMENSIONS.reduce(
      (other, each) => other.unless(dimension.eq(each), workItem(call, query, each, call.result)),
      beyond,
    );
  });
}

const fixed = (query: Query, dimension = 0): Builtin =>
  builtin(">i", (call) => workItem(call, query, dimension, call.result));

/** As OpenCL numbers them, and `nc.fenced` too. */
export const LOCAL_MEMORY = 1;
export const GLOBAL_MEMORY = 2;
export const ALL_MEMORY = 3;

export function synchronize(b: Build, scope: "workgroup" | "subgroup" | "invocation", memory: number): void {
  const attrs = dict({
    memory: memory ? nc.fenced.fromValue(memory) : undefined,
    subgroup: scope === "subgroup" ? unitAttr : undefined,
  });
  b.op(scope === "invocation" ? nc.fence : nc.barrier, [], [], attrs);
}

export const constantOr = (term: Term, fallback: number): number =>
  Number(term.b.ir.constantBits(term.value) ?? fallback);

const meeting = (scope: Parameters<typeof synchronize>[1]): Builtin =>
  action("i+", ({ b }, flags) => synchronize(b, scope, constantOr(flags, ALL_MEMORY) & ALL_MEMORY));

export const workItemBuiltins = table({
  get_global_id: along("global_id"),
  get_local_id: along("local_id"),
  get_group_id: along("group_id"),
  get_global_size: along("global_size"),
  get_local_size: along("local_size"),
  get_enqueued_local_size: along("local_size"),
  get_num_groups: along("group_count"),
  get_global_offset: along("global_offset"),
  get_work_dim: fixed("dimensions"),
  get_local_linear_id: builtin(">i", (call) => localIndex(call, call.result)),
  get_global_linear_id: builtin(">i", (call) => {
    const ask = (query: Query, dimension: number): Term => workItem(call, query, dimension, call.result);
    return linear(call, (dimension) => ask("global_id", dimension).sub(ask("global_offset", dimension)), "global_size");
  }),
  get_sub_group_id: fixed("subgroup_id"),
  get_sub_group_local_id: fixed("subgroup_lane"),
  get_sub_group_size: builtin(">i", (call) => subgroupCount(call)),
  get_max_sub_group_size: fixed("subgroup_size"),
  get_num_sub_groups: fixed("subgroup_count"),
  get_enqueued_num_sub_groups: fixed("subgroup_count"),

  barrier: meeting("workgroup"),
  work_group_barrier: meeting("workgroup"),
  sub_group_barrier: meeting("subgroup"),
  mem_fence: meeting("invocation"),
  read_mem_fence: meeting("invocation"),
  write_mem_fence: meeting("invocation"),
  atomic_work_item_fence: meeting("invocation"),
});

const VENDOR_QUERIES: Readonly<Record<string, Query>> = {
  tid: "local_id",
  ntid: "local_size",
  ctaid: "group_id",
  nctaid: "group_count",
  "workitem.id": "local_id",
  "workgroup.id": "group_id",
};

/** What CUDA, HIP and Rust's GPU targets call, without the `llvm.` in front. */
export const vendorIntrinsics = anyOf(
  pattern(/^(?:nvvm\.read\.ptx\.sreg|amdgcn)\.(.+)\.([xyz])$/, (name, axis) => {
    const query = lookUp(VENDOR_QUERIES, name);
    return query && fixed(query, "xyz".indexOf(axis));
  }),
  pattern(/^(nvvm\.barrier0|nvvm\.barrier\.cta\.sync\.aligned\.all|amdgcn\.s\.barrier)$/, () =>
    action("i?", ({ b }) => synchronize(b, "workgroup", ALL_MEMORY)),
  ),
);

/** A builtin of one dimension, with all three where the result is a vector. */
export function inEachDimension(single: Builtin): Builtin {
  return builtin(">i", (call) => {
    const lane = (dimension: number): Term =>
      single.expand({ ...call, result: scalarOf(call.result) }, Term.constant(call.b, i32, dimension)) as Term;
    return Term.vector(DIMENSIONS.map(lane));
  });
}
