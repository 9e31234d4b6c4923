// Replaces a slot by one slot for each cell of its partition.
import { type Access, AccessKind, accesses, type Place } from "../../dialects/slots/index.ts";
import { alignmentAt } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { Type } from "../../ir/types.ts";
import type { Piece } from "../../rewrite/bytes.ts";
import { type Cell, cellsOf, firstEndingAfter, overlapping, partition } from "./partition.ts";
import { advance, dropMarkersAndViews, type Scope, type Slot, type Uses } from "./slot.ts";

interface NewSlot extends Cell {
  readonly pointer: Value;
}

/** Whether only fills and copies touch the slot. It is best split last, when the other sides have cut them up. */
export function isOnlyCopied(slot: Slot): boolean {
  return !slot.has(AccessKind.Load) && !slot.has(AccessKind.Store) && !slot.has(AccessKind.Compound);
}

/** The copies that have both ends in the slot, by their reading end. */
export function copiesWithin(slot: Slot): Access[] {
  if (!slot.has(AccessKind.CopyOut)) return [];
  const targets = new Set(slot.accesses.filter(({ kind }) => kind === AccessKind.CopyIn).map(({ op }) => op));
  return slot.accesses.filter(({ kind, op }) => kind === AccessKind.CopyOut && targets.has(op));
}

/** Gives the new slots, or undefined if it must stay. It may have no choices, compounds or copies within it. */
export function split(scope: Scope, slot: Slot): Op[] | undefined {
  const { ir } = scope;
  const cells = partition(scope.layout, slot);
  if (!cells) return undefined;
  const parts: NewSlot[] = [];
  for (let i = 0; i < cells.length; i++) parts.push(allocate(scope, slot, cells[i], cells.length));
  for (let i = 0; i < slot.accesses.length; i++) {
    const access = slot.accesses[i];
    if (redirect(ir, access, parts)) continue;
    scope.ops.build.before(access.op);
    if (access.isBulk) splitBulk(scope, access, parts);
    else splitTransfer(scope, slot, access, parts);
    ir.checkGrowth(slot.op);
    ir.erase(access.op);
  }
  if (parts.length === 1 && parts[0].offset === 0) keepDeclarations(scope, slot, parts[0].pointer);
  dropMarkersAndViews(scope, slot);
  ir.erase(slot.op);
  return parts.map(({ pointer }) => ir.definingOp(pointer)!);
}

/** Replaces each compound access by its loads and stores, and says whether there was one. */
export function unpackCompounds({ ir, ops, layout }: Scope, uses: Uses): boolean {
  if (!uses.has(AccessKind.Compound)) return false;
  for (const { op, kind } of uses.accesses) {
    if (kind !== AccessKind.Compound || ir.isErased(op)) continue;
    ops.build.before(op);
    ir.replaceOp(op, accesses.of(ir.def(op))!.unpack!(ops, op, layout));
  }
  return true;
}

function allocate({ ir, ops }: Scope, slot: Slot, { offset, end, type }: Cell, count: number): NewSlot {
  ops.build.after(slot.op);
  const pointer = slot.model.allocate(ops, slot.op, type);
  const name = ir.names.get(ir.result(slot.op));
  if (name) ir.names.set(pointer, count > 1 ? `${name}.${offset}` : name);
  return { offset, end, type, pointer };
}

/** A debugger can still find a variable that is not cut up. */
function keepDeclarations({ ir }: Scope, slot: Slot, pointer: Value): void {
  const follows = (marker: Op): boolean => !!accesses.of(ir.def(marker))!.follow;
  for (const marker of slot.markers) if (follows(marker)) ir.setOperand(marker, 0, pointer);
  slot.markers = slot.markers.filter((marker) => !follows(marker));
}

function placeIn({ layout }: Scope, part: NewSlot, offset: number, type?: Type): Place {
  const inner = offset - part.offset;
  const alignment = alignmentAt(layout.alignment(part.type), inner);
  return { pointer: part.pointer, offset: inner, alignment: type === part.type ? undefined : alignment };
}

/** Keeps an access that takes one part as it is, where its model can. */
function redirect(ir: Ir, { op, offset, type }: Access, parts: readonly NewSlot[]): boolean {
  const model = accesses.of(ir.def(op))!;
  const index = firstEndingAfter(parts, offset);
  if (!model.redirect || index === parts.length || parts[index].offset !== offset || parts[index].type !== type)
    return false;
  model.redirect(ir, op, parts[index].pointer);
  return true;
}

function splitTransfer(scope: Scope, { model }: Slot, access: Access, parts: readonly NewSlot[]): void {
  const { ir, ops, bytes, layout, transfers } = scope;
  const cells = cellsOf(layout, access);
  const pieces: Piece[] = [];
  for (let i = 0; i < cells.length; i++) {
    const { offset, type } = cells[i];
    const place = placeIn(scope, parts[firstEndingAfter(parts, offset)], offset, type);
    if (access.kind === AccessKind.Store) {
      model.store(ops, place, bytes.extract(ir.operand(access.op, 0), offset - access.offset, type), layout);
      continue;
    }
    const value = model.load(ops, place, type, layout);
    if (transfers.has(access.op)) transfers.add(ir.definingOp(value)!);
    pieces.push({ offset: offset - access.offset, value });
  }
  if (access.kind === AccessKind.Load) ir.replaceUses(ir.result(access.op), bytes.assemble(pieces, access.type!));
}

function splitBulk(scope: Scope, access: Access, parts: readonly NewSlot[]): void {
  const { ir, ops } = scope;
  const model = accesses.of(ir.def(access.op))!.bulk!;
  const destination = model.destination(ir, access.op);
  const source = model.source(ir, access.op);
  for (const part of overlapping(parts, access)) {
    const start = Math.max(part.offset, access.offset);
    const own = placeIn(scope, part, start);
    const distance = start - access.offset;
    const size = Math.min(part.end, access.end) - start;
    if (access.kind === AccessKind.CopyOut) model.rebuild(ops, access.op, advance(destination, distance), own, size);
    else model.rebuild(ops, access.op, own, typeof source === "object" ? advance(source, distance) : source, size);
  }
}
