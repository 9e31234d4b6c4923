// Finds slots, and follows each one's pointer to everything that is done with it.
import { Build } from "../../dialects/build.ts";
import {
  Access,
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
  func: Op;
  readonly layout: DataLayout;
  /** Builds nothing but what is asked for, as upstream does. */
  readonly ops: Vocabulary;
  readonly bytes: Bytes;
  /** Loads that only move bytes on. Unlike a load in the source, they must keep the poison of each byte to itself. */
  readonly transfers: Set<Op>;
  /** What ops do with a pointer, by their shape and the operand, where those decide it. */
  readonly roles: (Role | undefined)[];
}

/** An access, or how far a derived pointer is. */
type Role = Access | number;

export function forEachScope({ ir, root }: PassContext, visit: (scope: Scope, slotOps: Op[]) => void): void {
  attachSlotModels();
  const kinds = ir.kindsThat((def) => slots.of(def) !== undefined);
  if (!kinds) return;
  const build = new Build(ir, false);
  const transfers = new Set<Op>();
  let scope: Scope | undefined;
  for (const func of functionsIn(ir, root)) {
    const found = ir.opsAmong(func, kinds, []);
    if (!found.length) continue;
    if (scope && ir.blockOf(func) === ir.blockOf(scope.func) && ir.def(func) === ir.def(scope.func)) scope.func = func;
    else {
      const ops = vocabularyFor(ir.def(func), build);
      const layout = dataLayoutOf(ir, ir.parent(func));
      scope = { ir, func, layout, ops, bytes: new Bytes(ops, layout), transfers, roles: [] };
    }
    visit(scope, found);
  }
}

const NO_OPS: Op[] = [];

/** Most lists of a slot stay empty, and share one array while they are. */
function pushed(ops: Op[], op: Op): Op[] {
  if (ops === NO_OPS) return [op];
  ops.push(op);
  return ops;
}

/** All that is done with a pointer that does not escape. */
export class Uses {
  readonly accesses: Access[] = [];
  markers = NO_OPS;
  /** The ops that derive other pointers from it, each after the one that it derives from. */
  views = NO_OPS;
  choices = NO_OPS;
  /** A bit for each `AccessKind` among the accesses. */
  private kinds = 0;

  add(access: Access): void {
    this.accesses.push(access);
    this.kinds |= 1 << access.kind;
  }

  has(kind: AccessKind): boolean {
    return (this.kinds & (1 << kind)) !== 0;
  }
}

export class Slot extends Uses {
  /** Each access is a load or store of all of it, as its own type. */
  isPlain = true;

  constructor(
    readonly op: Op,
    readonly model: SlotModel,
    readonly type: Type,
  ) {
    super();
  }

  get hasBulk(): boolean {
    return this.has(AccessKind.Fill) || this.has(AccessKind.CopyIn) || this.has(AccessKind.CopyOut);
  }
}

/** Undefined if the slot must stay as it is: it escapes, or an access is volatile, out of bounds or out of reach. */
export function traceSlot(scope: Scope, op: Op, isWanted?: (type: Type) => boolean): Slot | undefined {
  const { ir } = scope;
  const model = slots.of(ir.def(op))!;
  const type = model.contents(ir, op);
  if (!type || (isWanted && !isWanted(type))) return undefined;
  const home = ir.regionOf(ir.blockOf(op));
  if (ir.def(ir.ownerOf(home)).has(Trait.Graph | Trait.Unknown)) return undefined;
  const slot = new Slot(op, model, type);
  if (!trace(scope, ir.result(op), slot)) return undefined;
  let size = -1;
  for (let i = 0; i < slot.accesses.length; i++) {
    const access = slot.accesses[i];
    if (ir.regionOf(ir.blockOf(access.op)) !== home && !runsInOrder(ir, access.op, home)) return undefined;
    if (access.type === type && access.offset === 0) continue;
    if (size < 0) size = model.size(ir, op, scope.layout);
    if (access.offset < 0 || !(access.end <= size) || (access.atomic && access.offset)) return undefined;
    slot.isPlain = false;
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

function roleOf({ ir, layout, roles }: Scope, op: Op, operand: number): Role | undefined {
  const key = operand >>> 1 ? 0 : 2 * ir.shapes.of(op) + operand;
  const known = key < roles.length ? roles[key] : undefined;
  if (known !== undefined) return known;
  const model = accesses.of(ir.def(op));
  const role = model ? model.describe(ir, op, operand, layout) : views.of(ir.def(op))?.(ir, op, layout);
  if (key > 1 && (model ? model.isByShape : ir.operandCount(op) === 1)) {
    while (roles.length <= key) roles.push(undefined);
    roles[key] = role;
  }
  return role;
}

/** Triples of a derived pointer, its offset, and how many choices it has passed. */
const pending: number[] = [];

/** Adds the uses of `root` to `found`, with offsets from it. False if it escapes. */
export function trace(scope: Scope, root: Value, found: Uses): boolean {
  const { ir } = scope;
  let height = 0;
  for (let pointer = root, offset = 0, choicesPassed = 0; ; ) {
    for (let use = ir.firstUse(pointer); use; use = ir.nextUse(use)) {
      const op = ir.user(use);
      const role = roleOf(scope, op, ir.operandIndex(use));
      if (typeof role === "object") {
        if (role.kind === AccessKind.Marker) found.markers = pushed(found.markers, op);
        else found.add(new Access(op, role.kind, role.offset + offset, role.size, role.type, role.atomic));
        continue;
      }
      const isChoice = role === undefined && choices.of(ir.def(op)) && choicesPassed < MAX_CHOICES_IN_A_ROW;
      const derived = isChoice ? offset : offset + (role ?? Number.NaN);
      if (!Number.isSafeInteger(derived)) return false;
      if (isChoice) found.choices = pushed(found.choices, op);
      else found.views = pushed(found.views, op);
      pending[height++] = ir.result(op);
      pending[height++] = derived;
      pending[height++] = isChoice ? choicesPassed + 1 : choicesPassed;
    }
    if (!height) return true;
    choicesPassed = pending[--height];
    offset = pending[--height];
    pointer = pending[--height] as Value;
  }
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
  for (let i = 0; i < markers.length; i++) {
    if (ir.isErased(markers[i])) continue;
    const model = accesses.of(ir.def(markers[i]))!;
    ops.build.before(markers[i]);
    if (model.release) model.release(ops, markers[i]);
    else ir.erase(markers[i]);
  }
  for (let i = 0; i < views.length; i++) ir.erase(views[i]);
}
