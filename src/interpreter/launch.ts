// Runs a function over a grid, one workgroup after another.
import * as gpu from "../dialects/gpu/index.ts";
import type { Op } from "../ir/handles.ts";
import type { MemRefType } from "../ir/types.ts";
import type { Launch } from "../target/reflection.ts";
import { type Instances, uninitialisedAt } from "./globals.ts";
import { Grid, Invocation, volume } from "./invocation.ts";
import type { Machine } from "./machine.ts";
import { runWorkgroup } from "./scheduler.ts";
import { type Datum, Fault } from "./values.ts";
import { newView, sizesWithin } from "./views.ts";

/** Gives an argument of the running invocation. */
export type Supplier = () => Datum;

const SUBGROUP_SIZE = 32;
const MAX_WORKGROUP_SIZE = 65_536;
const MAX_INVOCATIONS = 2 ** 31 - 1;

/** The memory that a `gpu.func` declares, which follows its parameters. */
function attributions(machine: Machine, func: Op): Supplier[] {
  const { ir, layout, globals } = machine;
  if (ir.def(func) !== gpu.func) return [];
  return Object.entries(gpu.attributionsOf(ir, func)).flatMap(([space, values]) =>
    values.map((value) => {
      const type = ir.type(value) as MemRefType;
      const scope = space === "workgroup" ? space : "invocation";
      const global = { op: func, key: {}, name: `a ${type}`, scope, uninitialised: uninitialisedAt(func) } as const;
      return () =>
        newView(layout, type, sizesWithin(layout, type, 0), (size) => globals.pointerTo({ ...global, size }));
    }),
  );
}

/** Gives what the last invocation returns. `startGroup` is called as each workgroup is about to run. */
export function runGrid(
  machine: Machine,
  func: Op,
  sizes: Pick<Launch, "global" | "local">,
  parameters: readonly Supplier[],
  startGroup?: () => void,
): readonly Datum[] {
  const { memory, options, current: host } = machine;
  const total = volume(sizes.global);
  const groupSize = volume(sizes.local);
  if (total > MAX_INVOCATIONS || groupSize > MAX_WORKGROUP_SIZE)
    throw new Fault(
      `the interpreter runs at most ${MAX_INVOCATIONS} invocations, ${MAX_WORKGROUP_SIZE} to a workgroup`,
    );
  if (host.frame && volume(host.grid.global) > 1) throw new Fault("a kernel cannot launch another");
  const grid = new Grid(sizes, options.subgroupSize ?? SUBGROUP_SIZE);
  const code = machine.code(func);
  const suppliers = [...parameters, ...attributions(machine, func)];
  const firstTurn = machine.turn + 1;
  const release = (instances?: Instances): void =>
    instances?.forEach(({ allocation }) => void memory.release(allocation));
  memory.nameInvocation = (id) => grid.name(id);
  let results: readonly Datum[] = [];
  for (let start = 0; start < total; start += groupSize) {
    const groupMemories: Instances = new Map();
    const group = Array.from({ length: groupSize }, (_, i) => new Invocation(grid, start + i, groupMemories));
    for (const invocation of group) {
      machine.current = invocation;
      if (invocation === group[0]) startGroup?.();
      invocation.horizon.anyone = firstTurn;
      machine.enter(
        code,
        suppliers.map((supply) => supply()),
      );
    }
    runWorkgroup(machine, group, total > 1 && !options.allowRaces);
    for (const invocation of group) release(invocation.memories);
    release(groupMemories);
    results = group[groupSize - 1].results;
  }
  machine.current = host;
  memory.horizon = undefined;
  return results;
}
