// Finds slots, and follows each one's pointer to everything that is done with it.
import { Build } from "../../dialects/build.ts";
import {
  type Access,
  AccessKind,
  accesses,
  attachSlotModels,
  carriers,
  choices,
  type Place,
  type SlotModel,
  slots,
  views,
} from "../../dialects/slots/index.ts";
import { type Vocabulary, vocabularyFor } from "../../dialects/vocabulary.ts";
import { alignmentAt, type DataLayout, dataLayoutOf } from "../../ir/data-layout.ts";
import { functionsIn } from "../../ir/functions.ts";
import type { Op, Region, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import type { Type } from "../../ir/types.ts";
import { Bytes } from "../../rewrite/bytes.ts";
import type { PassContext } from "../pass.ts";

/** Each choice in a row can double the accesses behind it. */
const MAX_CHOICES_IN_A_ROW = 4;

/** One function that has slots, and the tools to rewrite it. */
export interface Scope {
  readonly ir: Ir;
  readonly func: Op;
  readonly layout: DataLayout;
  /** Builds nothing but what is asked for, as upstream does. */
  readonly ops: Vocabulary;
  readonly bytes: Bytes;
  /** Loads that only move bytes on. Unlike a load in the source, they must keep the poison of each byte to itself. */
  readonly transfers: Set<Op>;
}

export function forEachScope({ ir, root }: PassContext, visit: (scope: Scope, slotOps: Op[]) => void): void {
  attachSlotModels();
  const [build, transfers] = [new Build(ir, false), new Set<Op>()];
  for (const func of functionsIn(ir, root)) {
    const found = ir.opsOfKind(func, (def) => def.has(Trait.Allocates) && !!slots.of(def));
    if (!found.length) continue;
    const [ops, layout] = [vocabularyFor(ir.def(func), build), dataLayoutOf(ir, func)];
    visit({ ir, func, layout, ops, bytes: new Bytes(ops, layout), transfers }, found);
  }
}

/** All that is done with a pointer that does not escape. */
export class Uses {
  readonly accesses: Access[] = [];
  readonly markers: Op[] = [];
  /** The ops that derive other pointers from it, each after the one that it derives from. */
  readonly views: Op[] = [];
  readonly choices: Op[] = [];
}

export class Slot extends Uses {
  constructor(
    readonly op: Op,
    readonly model: SlotModel,
    readonly type: Type,
    readonly size: number,
  ) {
    super();
  }

  isWhole(access: Access): boolean {
    return access.type === this.type && access.offset === 0;
  }
}

/** Undefined if the slot must stay as it is: it escapes, or an access is volatile, out of bounds or out of reach. */
export function traceSlot(scope: Scope, op: Op): Slot | undefined {
  const { ir } = scope;
  const model = slots.of(ir.def(op))!;
  const contents = model.contents(ir, op, scope.layout);
  const home = ir.regionOf(ir.blockOf(op));
  if (!contents || ir.def(ir.ownerOf(home)).has(Trait.Graph | Trait.Unknown)) return undefined;
  const slot = new Slot(op, model, contents.type, contents.size);
  if (!trace(scope, ir.result(op), slot)) return undefined;
  for (const access of slot.accesses) {
    const isInBounds = slot.isWhole(access) || (access.offset >= 0 && access.end <= slot.size);
    if (!isInBounds || (access.atomic && access.offset) || !runsInOrder(ir, access.op, home)) return undefined;
  }
  return slot;
}

/** Whether every op between `op` and the region around it says how it runs its regions. */
function runsInOrder(ir: Ir, op: Op, home: Region): boolean {
  for (let region = ir.regionOf(ir.blockOf(op)); region !== home; ) {
    const owner = ir.ownerOf(region);
    if (!carriers.of(ir.def(owner))) return false;
    region = ir.regionOf(ir.blockOf(owner));
  }
  return true;
}

interface Derived {
  readonly pointer: Value;
  readonly offset: number;
  readonly choicesPassed: number;
}

/** Adds the uses of `root` to `found`, with offsets from it. False if it escapes. */
export function trace({ ir, layout }: Scope, root: Value, found: Uses): boolean {
  const pending: Derived[] = [{ pointer: root, offset: 0, choicesPassed: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { pointer, offset, choicesPassed } = next;
    for (let use = ir.firstUse(pointer); use; use = ir.nextUse(use)) {
      const op = ir.user(use);
      const def = ir.def(op);
      const access = accesses.of(def)?.describe(ir, op, ir.operandIndex(use), layout);
      if (access?.kind === AccessKind.Marker) {
        found.markers.push(op);
      } else if (access) {
        access.offset += offset;
        found.accesses.push(access);
      } else if (choices.of(def) && choicesPassed < MAX_CHOICES_IN_A_ROW) {
        found.choices.push(op);
        pending.push({ pointer: ir.result(op), offset, choicesPassed: choicesPassed + 1 });
      } else {
        const step = views.of(def)?.(ir, op, layout);
        if (step === undefined || !Number.isSafeInteger(offset + step)) return false;
        found.views.push(op);
        pending.push({ pointer: ir.result(op), offset: offset + step, choicesPassed });
      }
    }
  }
  return true;
}

/** The ops that `pointer` is derived from by views and choices; undefined stands for a block's argument. */
export function rootsOf(ir: Ir, pointer: Value, choicesLeft = MAX_CHOICES_IN_A_ROW): (Op | undefined)[] {
  let op = ir.definingOp(pointer);
  // In unreachable code, views can form a cycle.
  for (let steps = 0; op && views.of(ir.def(op)) && steps < ir.opLimit; steps++) op = ir.definingOp(ir.operand(op, 0));
  if (!op || !choicesLeft || !choices.of(ir.def(op))) return [op];
  return [1, 2].flatMap((arm) => rootsOf(ir, ir.operand(op, arm), choicesLeft - 1));
}

export function isSlot(ir: Ir, op: Op | undefined): op is Op {
  return op !== undefined && slots.of(ir.def(op)) !== undefined;
}

export function advance({ pointer, offset, alignment }: Place, distance: number): Place {
  return { pointer, offset: offset + distance, alignment: alignmentAt(alignment ?? 1, distance) };
}

/** Removes the markers and views of a pointer that is going away. */
export function dropMarkersAndViews({ ir, ops }: Scope, { markers, views }: Uses): void {
  for (const marker of markers) {
    if (ir.isErased(marker)) continue;
    const model = accesses.of(ir.def(marker))!;
    ops.build.before(marker);
    if (model.release) model.release(ops, marker);
    else ir.erase(marker);
  }
  for (const view of views) ir.erase(view);
}
