// Where a slot gets a new value, and which of those values reaches a point.
//
// Merges are placed on the iterated dominance frontier (Cytron et al., 1991) and at each op whose regions write. They
// are only candidates: the work for one is done when a read needs it, which gives pruned SSA with no liveness analysis.
import { type Access, AccessKind, carriers } from "../../dialects/slots/index.ts";
import { type Block, type Op, SideTable, type Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { sortShort } from "../../support/sort.ts";
import type { Flow } from "./flow.ts";
import type { Slot } from "./slot.ts";

export enum Origin {
  Unwritten,
  Store,
  /** A new argument of a block. */
  Join,
  /** A new result of an op with regions, or a new argument of one of its regions. */
  Carry,
}

const NONE: readonly Definition[] = [];

/** One value of a slot. It reaches from `start` to `end`, except where a later one does. */
export class Definition {
  value = 0 as Value;
  /** What flows into a merge that is needed, or the value that a partial store changes. */
  inputs: readonly Definition[] = NONE;
  store: Access | undefined = undefined;
  carry: Carry | undefined = undefined;
  /** The definition that this one hides. */
  outer: Definition | undefined = undefined;
  /** The next by position. */
  next: Definition | undefined = undefined;
  /** How much is asked of it, and whether the stored value must be frozen for that. See `freezes.ts`. */
  need = 0;
  freezes = false;

  constructor(
    readonly origin: Origin,
    readonly block: Block,
    readonly start: number,
    readonly end: number,
  ) {}
}

const byStart = (a: Definition, b: Definition): number => a.start - b.start;

/** The definitions that carry a slot through one op. They are needed together or not at all. */
export interface Carry {
  readonly op: Op;
  readonly result: Definition;
  /** One for each region, if the op repeats. */
  readonly args: readonly Definition[];
}

/** Make one for each pass, and `place` one slot after another. */
export class Definitions {
  /** The start of a list of those that can be reached. */
  first: Definition | undefined = undefined;
  private unwritten!: Definition;
  /** From `boundaries[i]` on, `reaching[i]` holds. */
  private readonly boundaries: number[] = [];
  private readonly reaching: Definition[] = [];
  private boundaryCount = 0;
  /** These hold the number of the last slot that marked them, so they are never cleared. */
  private readonly written = new SideTable<Block>();
  private readonly joined = new SideTable<Block>();
  private readonly carried = new SideTable<Op>();
  private mark = 0;

  constructor(
    private readonly ir: Ir,
    private readonly flow: Flow,
  ) {}

  /** False if a merge may be needed where none can go. */
  place(slot: Slot): boolean {
    const { ir, flow } = this;
    const home = ir.blockOf(slot.op);
    this.mark++;
    this.unwritten = new Definition(Origin.Unwritten, home, flow.position(slot.op), flow.end(home));
    const all = [this.unwritten];
    for (let i = slot.accesses.length - 1; i >= 0; i--) {
      const access = slot.accesses[i];
      if (access.kind !== AccessKind.Store || !flow.position(access.op)) continue;
      const block = ir.blockOf(access.op);
      const store = new Definition(Origin.Store, block, flow.position(access.op) + 1, flow.end(block));
      store.store = access;
      all.push(store);
    }
    for (let i = 1; i < all.length; i++) this.addMergesAfter(all[i].block, home, all);
    if (flow.sealed.size && all.some(({ origin, block }) => origin === Origin.Join && flow.sealed.has(block)))
      return false;
    sortShort(all, byStart);
    this.first = all[0];
    this.index(all);
    return true;
  }

  /** What the slot holds just before `op`. */
  before(op: Op): Definition {
    const { boundaries } = this;
    const position = this.flow.position(op);
    let low = 0;
    let high = this.boundaryCount - 1;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (boundaries[middle] <= position) low = middle;
      else high = middle - 1;
    }
    return this.reaching[low];
  }

  /** Adds the merges that a definition in `block` calls for. */
  private addMergesAfter(block: Block, home: Block, all: Definition[]): void {
    const { ir, flow, mark } = this;
    if (this.written.get(block) === mark) return;
    this.written.set(block, mark);
    const homeStart = flow.start(home);
    const homeEnd = flow.end(home);
    for (let link = flow.firstLink(block); link; link = flow.nextLink(link)) {
      const join = flow.linked(link);
      if (this.joined.get(join) === mark) continue;
      this.joined.set(join, mark);
      // The slot is new each time that control passes its op, so nothing reaches a join above that.
      const start = flow.start(join);
      if (start > homeStart && start < homeEnd) all.push(new Definition(Origin.Join, join, start, flow.end(join)));
    }
    if (ir.regionOf(block) !== ir.regionOf(home)) this.carryThrough(ir.ownerOf(ir.regionOf(block)), all);
  }

  private carryThrough(op: Op, all: Definition[]): void {
    const { ir, flow, mark } = this;
    if (this.carried.get(op) === mark) return;
    this.carried.set(op, mark);
    const block = ir.blockOf(op);
    const result = new Definition(Origin.Carry, block, flow.after(op), flow.end(block));
    const entries = carriers.of(ir.def(op))!.repeats ? ir.regions(op).map((region) => ir.firstBlock(region)!) : [];
    const args = entries.map((entry) => new Definition(Origin.Carry, entry, flow.start(entry), flow.end(entry)));
    const carry = { op, result, args };
    for (const definition of [result, ...args]) definition.carry = carry;
    all.push(result, ...args);
  }

  /** Flattens the nested intervals of `sorted` into a list of boundaries. */
  private index(sorted: readonly Definition[]): void {
    this.boundaryCount = 0;
    this.addBoundary(0, this.unwritten);
    let open: Definition | undefined;
    for (let i = 0; i < sorted.length; i++) {
      const definition = sorted[i];
      if (i) sorted[i - 1].next = definition;
      definition.outer = this.closeBefore(definition.start, open);
      open = definition;
      this.addBoundary(definition.start, definition);
    }
    this.closeBefore(this.unwritten.end + 1, open);
  }

  /** Ends the definitions, from `innermost` outwards, that do not reach `position`. Gives the first that does. */
  private closeBefore(position: number, innermost: Definition | undefined): Definition | undefined {
    let open = innermost;
    for (; open && open.end < position; open = open.outer) this.addBoundary(open.end + 1, open.outer ?? this.unwritten);
    return open;
  }

  private addBoundary(position: number, definition: Definition): void {
    this.boundaries[this.boundaryCount] = position;
    this.reaching[this.boundaryCount++] = definition;
  }
}
