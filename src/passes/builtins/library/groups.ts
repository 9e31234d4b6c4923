// What the invocations of a sub-group or a workgroup compute together.
import * as nc from "../../../dialects/nc/index.ts";
import { dict } from "../../../ir/dict.ts";
import type { Value } from "../../../ir/handles.ts";
import { i32, intType } from "../../../ir/types.ts";
import { type Like, Term } from "../term.ts";
import { anyOf, builtin, type Call, pattern } from "./builtin.ts";
import { element, load, store } from "./memory.ts";
import { LOCAL_MEMORY, linear, localCount, localIndex, subgroupCount, synchronize, workItem } from "./work-items.ts";

export interface Group {
  readonly index: Term;
  readonly count: Term;
  /** At least `count`, and plainly the same in the whole workgroup. */
  readonly capacity: Term;
  /** The `value` of the invocation at index `from`. All must ask together. */
  exchange(value: Term, from: Term): Term;
}

type Kind = Parameters<typeof nc.subgroupKind.of>[0];

function subgroupOp(kind: Kind, value: Term, lane?: Term): Term {
  const operands = lane ? [value.value, lane.to(i32).value] : [value.value];
  return value.with(value.b.value(nc.subgroup, operands, value.type, dict({ kind: nc.subgroupKind.of(kind) })));
}

/** Only words cross lanes on every target. */
function shuffle(value: Term, from: Term): Term {
  if (value.isVector) return Term.vector(value.lanes().map((lane) => shuffle(lane, from)));
  const bits = value.bits().unsigned();
  let result = bits.like(0);
  for (let at = 0; at < value.width; at += 32)
    result = result.or(bits.like(subgroupOp("shuffle", bits.shr(at).to(i32), from)).shl(at));
  return value.with(result.as(value.scalar).value);
}

export function subgroup(place: Pick<Call, "b" | "target">): Group {
  const index = workItem(place, "subgroup_lane");
  const capacity = workItem(place, "subgroup_size");
  return { index, count: subgroupCount(place), capacity, exchange: shuffle };
}

/** This many invocations offer their values at once. Those of a larger workgroup take turns. */
const SLOTS = 256;

function workgroup(call: Call): Group {
  const { b } = call;
  const index = localIndex(call);
  const count = localCount(call);
  const exchange = (value: Term, from: Term): Term => {
    const type = intType(value.width);
    const shared = call.scratch(type, SLOTS);
    const slot = (owner: Term): Term => element(shared, type, owner.and(SLOTS - 1));
    const turn = ([first, received]: readonly Value[]): Value[] => {
      const offers = (owner: Term): Value => owner.to(i32).and(-SLOTS).eq(index.with(first)).value;
      b.if(offers(index), [], () => {
        store(value.bits(), slot(index));
        return [];
      });
      synchronize(b, "workgroup", LOCAL_MEMORY);
      const [latest] = b.if(
        offers(from),
        [type],
        () => [load(type, slot(from)).value],
        () => [received],
      );
      synchronize(b, "workgroup", LOCAL_MEMORY);
      return [index.with(first).add(SLOTS).value, latest];
    };
    const start = [index.like(0).value, value.bits().value];
    const [, received] = b.while(start, ([first]) => index.with(first).lt(count).value, turn);
    return value.with(value.with(received).as(value.scalar).value);
  };
  return { index, count, capacity: count, exchange };
}

export type Combine = (earlier: Term, later: Term) => Term;

/** Hillis and Steele's inclusive scan. */
function scan({ index, capacity, exchange }: Group, value: Term, combine: Combine): Term {
  const [, total] = value.b.while(
    [index.like(1).value, value.value],
    ([distance]) => index.with(distance).lt(capacity).value,
    (state) => {
      const distance = index.with(state[0]);
      const partial = value.with(state[1]);
      const reaches = index.ge(distance);
      const earlier = exchange(partial, index.unless(reaches, index.sub(distance)));
      return [distance.shl(1).value, partial.unless(reaches, combine(earlier, partial)).value];
    },
  );
  return value.with(total);
}

export function reduce(group: Group, value: Term, combine: Combine): Term {
  return group.exchange(scan(group, value, combine), group.count.sub(1));
}

const OPERATIONS: Readonly<Record<string, { combine: Combine; neutral(x: Term): Like }>> = {
  add: { combine: (a, b) => a.add(b), neutral: () => 0 },
  mul: { combine: (a, b) => a.mul(b), neutral: () => 1 },
  min: { combine: (a, b) => a.min(b), neutral: (x) => (x.isFloat ? Infinity : x.range[1]) },
  max: { combine: (a, b) => a.max(b), neutral: (x) => (x.isFloat ? -Infinity : x.range[0]) },
};

/** The kind of `nc.subgroup` that does it all, where there is one. */
function nativeKind(form: string, operation: string, x: Term): Kind | undefined {
  if (x.width !== 32 || operation === "mul") return undefined;
  if (operation === "add") return (form === "reduce" ? "add" : `${form.replace("scan_", "")}_add`) as Kind;
  return form === "reduce" ? (`${x.isFloat ? "f" : x.signed ? "s" : "u"}${operation}` as Kind) : undefined;
}

const groupOf = (call: Call, scope: string): Group => (scope === "sub" ? subgroup(call) : workgroup(call));

const collectives = pattern(
  /^(sub|work)_group_(reduce|scan_inclusive|scan_exclusive)_(add|mul|min|max)$/,
  (scope, form, operation) =>
    builtin("n>n", (call, x) => {
      const kind = scope === "sub" ? nativeKind(form, operation, x) : undefined;
      if (kind) return subgroupOp(kind, x);
      const [group, { combine, neutral }] = [groupOf(call, scope), OPERATIONS[operation]];
      if (form === "reduce") return reduce(group, x, combine);
      const inclusive = scan(group, x, combine);
      if (form === "scan_inclusive") return inclusive;
      return group.exchange(inclusive, group.index.max(1).sub(1)).unless(group.index.eq(0), neutral(x));
    }),
);

const votes = pattern(/^(sub|work)_group_(all|any)$/, (scope, kind) =>
  builtin("i>i", (call, x) => {
    if (scope === "sub") return x.like(subgroupOp(kind as Kind, x.ne(0)));
    return reduce(workgroup(call), x.like(x.ne(0)), (a, b) => (kind === "all" ? a.and(b) : a.or(b)));
  }),
);

const shuffles = pattern(/^sub_group_(?:broadcast|shuffle(?:_(xor|up|down))?)$/, (mode) =>
  builtin("ni>n", (call, x, lane) => {
    if (!mode) return shuffle(x, lane);
    const own = workItem(call, "subgroup_lane");
    const from = mode === "xor" ? own.xor(lane) : mode === "up" ? own.sub(lane) : own.add(lane);
    return shuffle(x, from.unless(from.ge(subgroupCount(call)), own));
  }),
);

const broadcast = pattern(/^work_group_broadcast$/, () =>
  builtin("ni{1,3}>n", (call, x, ...position) => {
    const from = linear(call, (dimension) => position[dimension] ?? position[0].like(0), "local_size");
    return workgroup(call).exchange(x, from);
  }),
);

export const groupBuiltins = anyOf(collectives, votes, shuffles, broadcast);
