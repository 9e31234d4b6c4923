// Turns fills, copies and accesses through a choice of pointers into plain loads and stores.
import { type Access, AccessKind, accesses, type Place, type SlotModel } from "../../dialects/slots/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { i8, type Type, vectorType, widthOf } from "../../ir/types.ts";
import { type Cell, tile } from "./partition.ts";
import { advance, dropMarkersAndViews, type Scope, type Slot, trace, Uses } from "./slot.ts";
import { unpackCompounds } from "./split.ts";

/** Whether a copy from this pointer must go byte by byte, as some bytes may be poison and a later read could tell. */
export type MayHoldPoison = (pointer: Value) => boolean;

/** Replaces a fill or copy by one store for each of `cells`, which cover it. All is read before anything is written. */
export function expandBulk(
  scope: Scope,
  model: SlotModel,
  access: Access,
  cells: readonly Cell[],
  mayHoldPoison: MayHoldPoison,
): void {
  const { ir, ops, bytes, layout } = scope;
  const bulk = accesses.of(ir.def(access.op))!.bulk!;
  const destination = bulk.destination(ir, access.op);
  const source = bulk.source(ir, access.op);
  const bytewise = typeof source === "object" && access.kind === AccessKind.CopyIn && mayHoldPoison(source.pointer);
  ops.build.before(access.op);
  const values = cells.map(({ offset, type }) =>
    typeof source === "object"
      ? transfer(scope, model, advance(source, offset - access.offset), type, bytewise)
      : bytes.splat(source, type),
  );
  for (const [i, { offset }] of cells.entries())
    model.store(ops, advance(destination, offset - access.offset), values[i], layout);
  ir.erase(access.op);
}

/** A load that only moves bytes on. */
function transfer(scope: Scope, model: SlotModel, place: Place, type: Type, bytewise: boolean): Value {
  const { ir, ops, layout, transfers } = scope;
  const loaded = bytewise && widthOf(type) && widthOf(type) !== 8 ? vectorType([layout.storeSize(type)], i8) : type;
  const value = model.load(ops, place, loaded, layout);
  transfers.add(ir.definingOp(value)!);
  return loaded === type ? value : ops.bitcast(ops.freeze(value), type);
}

/**
 * Makes each access through `choice` access both arms and choose between the values. Both arms must point into slots
 * that do not escape, with every access in bounds; `slot` is one of them.
 */
export function unfoldChoice(scope: Scope, slot: Slot, choice: Op, mayHoldPoison: MayHoldPoison): void {
  const { ir, layout } = scope;
  if (ir.isErased(choice)) return;
  const usesNow = (): Uses => {
    const uses = new Uses();
    trace(scope, ir.result(choice), uses);
    return uses;
  };
  for (const later of usesNow().choices) unfoldChoice(scope, slot, later, mayHoldPoison);
  unpackCompounds(scope, usesNow());
  for (const access of usesNow().accesses) {
    if (access.isBulk && !ir.isErased(access.op))
      expandBulk(scope, slot.model, access, tile(layout, slot.type, access), mayHoldPoison);
  }
  const uses = usesNow();
  for (const access of uses.accesses) accessBothArms(scope, slot.model, choice, access);
  dropMarkersAndViews(scope, uses);
  ir.erase(choice);
}

function accessBothArms(scope: Scope, model: SlotModel, choice: Op, { op, kind, offset, type }: Access): void {
  const { ir, ops, layout } = scope;
  const [condition, ...arms] = ir.operands(choice);
  const places = arms.map((pointer): Place => ({ pointer, offset, alignment: 1 }));
  const choose = (values: Value[]): Value => ops.build.value(ir.def(choice), [condition, ...values]);
  ops.build.before(op);
  if (kind === AccessKind.Load) {
    const read = (place: Place): Value =>
      scope.transfers.has(op) ? transfer(scope, model, place, type!, false) : model.load(ops, place, type!, layout);
    ir.replaceOp(op, [choose(places.map(read))]);
    return;
  }
  // The arms may overlap, so each is read just before it is written.
  for (const [arm, place] of places.entries()) {
    const stored = ir.operand(op, 0);
    const old = transfer(scope, model, place, type!, false);
    model.store(ops, place, choose(arm ? [old, stored] : [stored, old]), layout);
  }
  ir.erase(op);
}
