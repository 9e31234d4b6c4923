// Runs nc: the memories of lowered kernels, work-item queries, barriers and sub-group ops.
import * as nc from "../../dialects/nc/index.ts";
import type { Op } from "../../ir/handles.ts";
import { i32 } from "../../ir/types.ts";
import { toBits } from "../../numeric/meaning.ts";
import { type Compiler, type Executor, type Executors, Segment } from "../code.ts";
import type { Global } from "../globals.ts";
import { type Invocation, type Meeting, volume } from "../invocation.ts";
import type { Sharing } from "../races.ts";
import { read, readAll, write } from "../registers.ts";
import { type Datum, defined, Fault, mapScalars, Pointer, Unknown } from "../values.ts";
import { addAcquire, addLoad, addStore, addUpdate, exchanger, type Locate } from "./access.ts";
import { combiner } from "./combining.ts";
import { writeElements, zeroOf } from "./constants.ts";

/** What memory holds before it is written. As on a GPU it is fixed, so part of a word can be merged into it. */
const LEFTOVER_BYTE = 0xa5;

function scopeOfMemory(space: string): Global["scope"] {
  return space === "workgroup" ? space : space === "private" ? "invocation" : "program";
}

function locator(c: Compiler, op: Op, position: number): Locate {
  const { ir, machine } = c;
  const memory = machine.symbol(op, "memory");
  const index = c.inputs(op)[position];
  const attrs = ir.attrs(memory);
  const space = attrs.keyword("space")!;
  const initial = attrs.get("initial");
  const global: Global = {
    op: memory,
    scope: scopeOfMemory(space),
    size: 4 * (attrs.int("length") ?? 0),
    isConstant: space === "constant",
    initialise(allocation) {
      if (initial) writeElements(machine, allocation, initial, attrs.typeAt("element")!);
      else allocation.bytes.fill(LEFTOVER_BYTE);
    },
  };
  return (r) =>
    new Pointer(machine.globals.pointerTo(global).allocation, 4 * defined<number>(read(r, index), "the index"));
}

const isAtomic = (c: Compiler, op: Op): boolean => c.ir.attrs(c.machine.symbol(op, "memory")).has("atomic");

const atomic: Executor = (c, op) => {
  const [kind, locate, [, value, expected]] = [c.ir.attrs(op).keyword("kind")!, locator(c, op, 0), c.inputs(op)];
  if (kind === "load") return addLoad(c, op, locate, true);
  if (kind !== "compare_exchange") return addUpdate(c, op, locate, kind, value);
  const [exchange, [output]] = [exchanger(c, op, i32), c.outputs(op)];
  c.step((r) => write(r, output, exchange(locate(r), read(r, expected), read(r, value))[0]), 8);
};

const QUERIES = {
  global_id: ({ grid, id }, dimension) => grid.globalId(id, dimension),
  local_id: ({ grid, id }, dimension) => grid.localId(id)[dimension],
  group_id: ({ grid, id }, dimension) => grid.groupId(id)[dimension],
  local_size: ({ grid }, dimension) => grid.local[dimension],
  group_count: ({ grid }, dimension) => grid.groups[dimension],
  global_size: ({ grid }, dimension) => grid.global[dimension],
  global_offset: () => 0,
  dimensions: ({ grid }) => grid.dimensions,
  subgroup_id: ({ subgroup }) => subgroup,
  subgroup_count: ({ grid }) => Math.ceil(volume(grid.local) / grid.subgroupSize),
  subgroup_size: ({ grid }) => grid.subgroupSize,
  subgroup_lane: ({ lane }) => lane,
} satisfies Record<string, (invocation: Invocation, dimension: number) => number>;

export type Query = keyof typeof QUERIES;

export function addQuery(c: Compiler, op: Op, query: Query, dimension: number): void {
  const [{ machine }, [output], width, answer] = [c, c.outputs(op), c.width(c.ir.resultType(op)), QUERIES[query]];
  c.step((r) => write(r, output, toBits(answer(machine.current, dimension), width)), 4);
}

/** Makes the invocation wait here for the others. */
function addMeeting(c: Compiler, meeting: Meeting): void {
  const [{ machine }, next] = [c, new Segment()];
  next.cost += 16;
  c.end(() => {
    machine.current.waiting = meeting;
    machine.current.frame!.next = next;
    return undefined;
  }, next);
}

export function addBarrier(c: Compiler, op: Op, scope: Meeting["scope"], ordered: readonly Sharing[]): void {
  const resolve = (members: readonly Invocation[]): void => {
    const anyone = members.reduce((latest, { horizon }) => Math.max(latest, horizon.anyone), 0);
    for (const { horizon } of members) {
      horizon.anyone = anyone;
      for (const sharing of ordered)
        horizon[scope === "workgroup" ? "group" : "subgroup"][sharing] = c.machine.turn + 1;
    }
  };
  addMeeting(c, { op, scope, resolve });
}

/** An op that gives each member's results from the operands of all. */
export function addCollective(
  c: Compiler,
  op: Op,
  scope: Meeting["scope"],
  compute: (operands: readonly Datum[][], member: number) => Datum[],
): void {
  const inputs = c.inputs(op);
  const outputs = c.outputs(op);
  const resolve = (members: readonly Invocation[]): void => {
    const files = members.map(({ frame }) => frame!.registers);
    const operands = files.map((registers) => readAll(registers, inputs));
    for (const [member, registers] of files.entries())
      for (const [i, result] of compute(operands, member).entries()) write(registers, outputs[i], result);
  };
  addMeeting(c, { op, scope, resolve });
}

const barrier: Executor = (c, op) => {
  const attrs = c.ir.attrs(op);
  const ordered = (["workgroup", "storage"] as const).filter((sharing) => attrs.flag("memory", sharing));
  addBarrier(c, op, attrs.has("subgroup") ? "sub-group" : "workgroup", ordered);
};

/** What a member of the sub-group gets, from each member's value. */
function subgroupFunction(c: Compiler, op: Op): (values: Datum[], member: number, lane: Datum) => Datum {
  const kind = c.ir.attrs(op).keyword("kind")!;
  const type = c.ir.resultType(op);
  if (kind === "shuffle") {
    const missing = new Unknown(c.cause("undef", "the sub-group has no such lane"));
    return (values, member, lane) =>
      values[defined<number>(lane, "the lane")] ?? mapScalars(values[member], () => missing);
  }
  if (kind === "all" || kind === "any") {
    const holds = (value: Datum): boolean => Boolean(defined(value, "the predicate"));
    return (values) => toBits(Number(kind === "all" ? values.every(holds) : values.some(holds)), c.width(type));
  }
  const combine = combiner(c, op, kind.replace(/^..clusive_/, ""), type);
  if (kind === "inclusive_add") return (values, member) => values.slice(0, member + 1).reduce(combine);
  if (kind === "exclusive_add")
    return (values, member) => values.slice(0, member).reduce(combine, zeroOf(c.machine, type));
  return (values) => values.reduce(combine);
}

const subgroup: Executor = (c, op) => {
  const compute = subgroupFunction(c, op);
  addCollective(c, op, "sub-group", (operands, member) => [
    compute(
      operands.map(([value]) => value),
      member,
      operands[member][1],
    ),
  ]);
};

const uniform: Executor = (c, op) =>
  addCollective(c, op, "workgroup", (operands, member) => {
    const [[first], [own]] = [operands[0], operands[member]];
    if (own instanceof Unknown || first instanceof Unknown || own === first) return [own];
    throw new Fault(`a barrier depends on this value, but the workgroup disagrees on it: ${first} and ${own}`);
  });

export const ncOps: Executors = [
  [nc.load, (c, op) => addLoad(c, op, locator(c, op, 0), isAtomic(c, op))],
  [nc.store, (c, op) => addStore(c, op, locator(c, op, 1), isAtomic(c, op))],
  [nc.atomic, atomic],
  [nc.workItem, (c, op) => addQuery(c, op, c.ir.attrs(op).keyword("query") as Query, c.ir.attrs(op).int("dimension")!)],
  [nc.barrier, barrier],
  [nc.fence, addAcquire],
  [nc.subgroup, subgroup],
  [nc.uniform, uniform],
];
