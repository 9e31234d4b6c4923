// Rewrites slots until each holds one value and has only loads and stores, or is known to stay in memory.
import { AccessKind } from "../../dialects/slots/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { bytesType } from "../../rewrite/bytes.ts";
import { MAX_SPLIT_BYTES } from "../../support/limits.ts";
import { expandBulk, unfoldChoice } from "./expand.ts";
import { type Cell, holdsOneValue, tile } from "./partition.ts";
import { isSlot, rootsOf, type Scope, type Slot, traceSlot } from "./slot.ts";
import { copiesWithin, isOnlyCopied, split, unpackCompounds } from "./split.ts";

/** Make one for each pass. */
export class Preparation {
  private scope!: Scope;
  private candidates: Op[] = [];
  private listed: Set<Op> | undefined = undefined;
  private ready: Slot[] = [];
  /** Slots that are put off, to be split and to have their fills and copies expanded, in that order. */
  private readonly toSplit: Op[] = [];
  private readonly toExpand = new Set<Op>();
  private readonly contained = new Map<Op, boolean>();

  constructor(private readonly poisonInMemory: boolean) {}

  /** Gives the slots that are ready. It may add to `candidates`, which are distinct. */
  run(scope: Scope, candidates: Op[]): Slot[] {
    this.scope = scope;
    this.candidates = candidates;
    this.ready = [];
    for (let i = 0; i < candidates.length; i++) this.examine(candidates[i], false);
    if (this.toSplit.length || this.toExpand.size || this.contained.size) this.finish();
    return this.ready;
  }

  private finish(): void {
    for (const op of this.toSplit) this.examine(op, true);
    for (const op of this.toExpand) this.expand(op);
    this.toSplit.length = 0;
    this.toExpand.clear();
    this.contained.clear();
    this.listed = undefined;
  }

  private examine(op: Op, isLastCall: boolean): void {
    const { scope } = this;
    const slot = scope.ir.isErased(op) ? undefined : traceSlot(scope, op);
    if (!slot) return;
    if (slot.choices.length) {
      if (this.unfoldChoices(slot)) this.examine(op, isLastCall);
    } else if (holdsOneValue(scope.layout, slot)) {
      if (slot.hasBulk) this.toExpand.add(op);
      else this.ready.push(slot);
    } else if (isOnlyCopied(slot) && !isLastCall) {
      this.toSplit.push(op);
    } else if (copiesWithin(slot).length) {
      if (this.expandCopiesWithin(slot)) this.examine(op, isLastCall);
    } else if (unpackCompounds(scope, slot)) {
      this.examine(op, isLastCall);
    } else for (const part of split(scope, slot) ?? []) this.examine(part, isLastCall);
  }

  /** Whether the op is a slot that does not escape. */
  private isContained(op: Op | undefined): boolean {
    if (!isSlot(this.scope.ir, op)) return false;
    if (!this.contained.has(op)) this.contained.set(op, traceSlot(this.scope, op) !== undefined);
    return this.contained.get(op)!;
  }

  private readonly mayHoldPoison = (pointer: Value): boolean =>
    this.poisonInMemory && !rootsOf(this.scope.ir, pointer).every((root) => this.isContained(root));

  private unfoldChoices(slot: Slot): boolean {
    const { scope } = this;
    if (slot.accesses.some((access) => access.atomic || access.size > MAX_SPLIT_BYTES)) return false;
    const roots = slot.choices.flatMap((choice) => rootsOf(scope.ir, scope.ir.result(choice)));
    if (!roots.every((root) => this.isContained(root))) return false;
    // The other arms may have had to wait for this slot.
    this.listed ??= new Set(this.candidates);
    for (const root of roots) if (!this.listed.has(root!) && this.listed.add(root!)) this.candidates.push(root!);
    for (const choice of slot.choices) unfoldChoice(scope, slot, choice, this.mayHoldPoison);
    return true;
  }

  private expandCopiesWithin(slot: Slot): boolean {
    const { scope } = this;
    const copies = copiesWithin(slot);
    if (copies.some(({ size }) => size > MAX_SPLIT_BYTES)) return false;
    for (const copy of copies) expandBulk(scope, slot.model, copy, tile(scope.layout, slot.type, copy), () => false);
    return true;
  }

  private expand(op: Op): void {
    const { scope } = this;
    const slot = traceSlot(scope, op)!;
    const size = scope.layout.storeSize(slot.type);
    const isTakenApart = slot.accesses.some(
      (access) =>
        access.kind === AccessKind.CopyOut ||
        access.size < size ||
        (access.kind === AccessKind.Load && access.type!.kind === "vector"),
    );
    for (const access of slot.accesses) {
      if (!access.isBulk || scope.ir.isErased(access.op)) continue;
      const type = access.size === size ? slot.type : bytesType(access.size);
      const cell: Cell = { offset: access.offset, end: access.end, type };
      expandBulk(scope, slot.model, access, [cell], isTakenApart ? this.mayHoldPoison : () => false);
    }
    this.examine(op, true);
  }
}
