// One thread of a launch: where it stands in the grid, and its stack of frames.
import type { Op } from "../ir/handles.ts";
import type { Launch, Size3 } from "../target/reflection.ts";
import type { Allocation } from "./allocation.ts";
import type { Code, Segment } from "./code.ts";
import type { Instances } from "./globals.ts";
import { Horizon } from "./races.ts";
import type { Registers } from "./registers.ts";
import type { Datum } from "./values.ts";

export interface Call {
  readonly op: Op;
  /** The caller's registers that take the results. */
  readonly outputs: readonly number[];
}

export interface Frame {
  readonly code: Code;
  readonly registers: Registers;
  readonly caller: Frame | undefined;
  readonly call: Call | undefined;
  readonly depth: number;
  /** What is released when it returns. */
  readonly allocations: Allocation[];
  /** Where it goes on. */
  next: Segment;
}

/** An op at which invocations wait for one another. */
export interface Meeting {
  readonly op: Op;
  readonly scope: "workgroup" | "sub-group";
  /** Does the op's work, once all have arrived. */
  resolve(members: readonly Invocation[]): void;
}

export const volume = ([x, y, z]: Size3): number => x * y * z;

function coordinates(index: number, [x, y]: Size3): Size3 {
  return [index % x, Math.floor(index / x) % y, Math.floor(index / (x * y))];
}

export class Grid {
  readonly global: Size3;
  readonly local: Size3;
  readonly groups: Size3;

  constructor(
    { global, local }: Pick<Launch, "global" | "local">,
    readonly subgroupSize: number,
  ) {
    this.global = global;
    this.local = local;
    this.groups = [global[0] / local[0], global[1] / local[1], global[2] / local[2]];
  }

  get dimensions(): number {
    return Math.max(1, 1 + this.global.findLastIndex((size) => size > 1));
  }

  localId(id: number): Size3 {
    return coordinates(id % volume(this.local), this.local);
  }

  groupId(id: number): Size3 {
    return coordinates(Math.floor(id / volume(this.local)), this.groups);
  }

  globalId(id: number, dimension: number): number {
    return this.groupId(id)[dimension] * this.local[dimension] + this.localId(id)[dimension];
  }

  name(id: number): string {
    const ids = Array.from({ length: this.dimensions }, (_, dimension) => this.globalId(id, dimension));
    return `invocation ${ids.length > 1 ? `(${ids.join(", ")})` : ids[0]}`;
  }
}

export class Invocation {
  /** Absent once it has finished. */
  frame: Frame | undefined = undefined;
  waiting: Meeting | undefined = undefined;
  results: readonly Datum[] = [];
  /** Its own copies of private globals. */
  memories: Instances | undefined = undefined;
  readonly horizon: Horizon;
  /** Its sub-group's place in the workgroup, and its own in the sub-group. */
  readonly subgroup: number;
  readonly lane: number;

  /** `id` counts workgroup by workgroup. `groupMemories` is shared by the workgroup. */
  constructor(
    readonly grid: Grid,
    readonly id: number,
    readonly groupMemories: Instances,
  ) {
    const inGroup = id % volume(grid.local);
    this.subgroup = Math.floor(inGroup / grid.subgroupSize);
    this.lane = inGroup % grid.subgroupSize;
    this.horizon = new Horizon(id, id - inGroup, id - this.lane, id - this.lane + grid.subgroupSize);
  }
}
