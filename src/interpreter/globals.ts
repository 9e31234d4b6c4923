// The memory of globals, made on first use: once for the program, for each workgroup or for each invocation.
import { symbolName } from "../ir/functions.ts";
import type { Op } from "../ir/handles.ts";
import { fromByteString, intern } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import type { Allocation } from "./allocation.ts";
import type { Machine } from "./machine.ts";
import type { Cause, Pointer } from "./values.ts";

export interface Global {
  /** The op that declares it. That also tells it from others, unless it has a `key`. */
  readonly op: Op;
  readonly key?: object;
  readonly name?: string;
  readonly scope: "program" | "workgroup" | "invocation";
  readonly size: number;
  readonly isConstant?: boolean;
  readonly uninitialised?: Cause;
  initialise?(allocation: Allocation): void;
}

export type Instances = Map<Op | object, Pointer>;

export const nameOf = (ir: Ir, symbol: Op): string => `'${fromByteString(symbolName(ir, symbol))}'`;

export const uninitialisedAt = (op: Op): Cause => ({ kind: "undef", op, reason: "this memory is not initialised" });

export class Globals {
  readonly ofProgram: Instances = new Map();
  /** Keeps descriptions that are costly to make. */
  readonly described = new Map<Op, Global>();
  private readonly queue: [Global, Allocation][] = [];

  constructor(private readonly machine: Machine) {}

  /** The instance that the running invocation sees. */
  pointerTo(global: Global): Pointer {
    return this.instances(global.scope).get(global.key ?? global.op) ?? this.create(global);
  }

  pointerToFunction(func: Op): Pointer {
    const { ir, memory } = this.machine;
    return intern(this.ofProgram, func, () => memory.allocate({ name: nameOf(ir, func), op: func, callee: func }, 0));
  }

  private instances(scope: Global["scope"]): Instances {
    const { current } = this.machine;
    if (scope !== "invocation") return scope === "program" ? this.ofProgram : current.groupMemories;
    current.memories ??= new Map();
    return current.memories;
  }

  private create(global: Global): Pointer {
    const { ir, memory } = this.machine;
    const { op, key = op, name = nameOf(ir, op), scope, size, uninitialised } = global;
    const sharing = scope === "program" ? "storage" : scope === "workgroup" ? scope : undefined;
    const pointer = memory.allocate({ name, op, sharing, uninitialised }, size);
    this.instances(scope).set(key, pointer);
    // An initializer may point to further globals. They join the queue, so that a long chain of them needs no stack.
    if (this.queue.push([global, pointer.allocation]) === 1) this.initialiseQueue();
    return pointer;
  }

  private initialiseQueue(): void {
    for (const [global, allocation] of this.queue) {
      global.initialise?.(allocation);
      allocation.isReadOnly = global.isConstant ?? false;
    }
    this.queue.length = 0;
  }
}
