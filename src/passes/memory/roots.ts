// Roots: the buffers, globals and allocas that pointers point into, each of which becomes one `nc.memory`.
import * as nc from "../../dialects/nc/index.ts";
import { intAttr, stringAttr, typeAttr, unitAttr } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import { denseAttr } from "../../ir/dense.ts";
import { type Dict, dict } from "../../ir/dict.ts";
import type { Op } from "../../ir/handles.ts";
import { f32, i32, tensorType } from "../../ir/types.ts";

export const WORD = 4;
/** Offsets are compared as signed words, so that a pointer just before its root stays below it. */
export const MAX_ROOT_BYTES = 2 ** 31 - 1;

export const wordsIn = (bytes: number): number => Math.ceil(bytes / WORD);

/** The spaces of `nc.memory`, and two for pointers that have no memory. */
export type Space = "storage" | "uniform" | "workgroup" | "private" | "constant" | "parameter" | "null" | "untraced";

/** Where a parameter stands in its function, and in a launch. */
export interface Placement {
  readonly owner: string;
  readonly parameter: number;
  readonly binding?: number;
  readonly offset?: number;
  readonly constantId?: number;
}

export interface RootSpec {
  readonly space: Space;
  /** The function, global or alloca that declares it. For an untraced pointer, the op that made it. */
  readonly origin: Op;
  /** Completes "the pointer comes from …", and is the subject of other messages. */
  readonly description: string;
  readonly size?: number;
  readonly placement?: Placement;
  /** A parameter that is the function's own copy. */
  readonly isByValue?: boolean;
}

export class Root {
  space: Space;
  readonly origin: Op;
  readonly description: string;
  readonly isByValue: boolean;
  placement: Placement | undefined;
  /** In bytes, where it is known before a launch. */
  size: number | undefined;
  /** Its first contents, as little-endian words. One word stands for all. */
  initial: readonly number[] | undefined = undefined;
  /** Workgroup memory that the source initializes, which neither kind of shader can declare. */
  startsZeroed = false;
  /** The roots that pointers in its first contents point into. */
  readonly pointees: Root[] = [];
  /** Tells it from others at run time; 0 until one is needed, and for null. */
  tag = 0;

  /** The attributes of a plain access, once there is one. */
  naming: Dict | undefined = undefined;

  // What its accesses have shown.
  holdsFloats = false;
  holdsBits = false;
  written = false;
  atomic = false;

  constructor(
    spec: RootSpec,
    readonly symbol = "",
  ) {
    this.space = spec.space;
    this.origin = spec.origin;
    this.description = spec.description;
    this.isByValue = spec.isByValue ?? false;
    this.size = spec.size;
    this.placement = spec.placement;
  }

  get element(): typeof i32 | typeof f32 {
    return this.holdsFloats && !this.holdsBits ? f32 : i32;
  }

  /** Whether other invocations may write to it meanwhile. */
  get isShared(): boolean {
    return this.space === "storage" || this.space === "workgroup";
  }

  /** Whether some of its words may be undefined. */
  get startsUndefined(): boolean {
    return this.space === "workgroup" || (this.space === "private" && !this.initial);
  }
}

export function declareMemory(build: Builder, root: Root): void {
  const { space, element, placement, initial } = root;
  if (space === "null" || space === "untraced") return;
  const count = (value: number | undefined) => (value === undefined ? undefined : intAttr(i32, value));
  const length = root.size === undefined ? undefined : Math.max(1, wordsIn(root.size));
  // In the order of their names, which is how a dictionary grows fastest.
  const attrs = dict({
    atomic: root.atomic ? unitAttr : undefined,
    binding: count(placement?.binding),
    constant_id: count(placement?.constantId),
    element: typeAttr(element),
    initial: initial && denseAttr(tensorType([length!], element), initial),
    length: count(length),
    offset: count(placement?.offset),
    owner: placement && stringAttr(placement.owner),
    parameter: count(placement?.parameter),
    space: nc.space.of(space),
    sym_name: stringAttr(root.symbol),
    written: root.written ? unitAttr : undefined,
  });
  build.loc = build.ir.loc(root.origin);
  build.op(nc.memory, [], [], attrs);
}
