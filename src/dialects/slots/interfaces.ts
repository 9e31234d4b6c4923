// What memory promotion asks of ops. Offsets and sizes are in bytes.
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { type OpDef, OpInterface } from "../../ir/op-def.ts";
import type { Type } from "../../ir/types.ts";
import type { Vocabulary } from "../vocabulary.ts";

/** An address that need not have been computed yet. */
export interface Place {
  readonly pointer: Value;
  readonly offset: number;
  /** Undefined where it is at least what the accessed type wants. */
  readonly alignment: number | undefined;
}

/** An op that makes memory of the function's own, and the ops that go with that kind of memory. */
export interface SlotModel {
  /** What it holds, as far as accesses may be promoted. Undefined if none may. */
  contents(ir: Ir, op: Op): Type | undefined;
  /** The bytes that those contents take, with padding. */
  size(ir: Ir, op: Op, layout: DataLayout): number;
  /** Another slot like `op`, for one value of `type`. */
  allocate(ops: Vocabulary, op: Op, type: Type): Value;
  /** What a slot holds before it is written. */
  initial(ops: Vocabulary, type: Type): Value;
  load(ops: Vocabulary, place: Place, type: Type, layout: DataLayout): Value;
  store(ops: Vocabulary, place: Place, value: Value, layout: DataLayout): void;
}

export const slots = new OpInterface<SlotModel>();

/** An op whose result points into its first operand. Gives how far, if that is a constant. With no other operand, its shape decides. */
export type ViewModel = (ir: Ir, op: Op, layout: DataLayout) => number | undefined;

export const views = new OpInterface<ViewModel>();

/** An op whose operands are a condition and the two values that it chooses from. */
export const choices = new OpInterface<true>();

export enum AccessKind {
  /** Gives the value as its result. */
  Load,
  /** Takes the value as its first operand. */
  Store,
  Fill,
  CopyIn,
  CopyOut,
  /** Stands for several loads and stores, which `unpack` makes. */
  Compound,
  /** Neither reads nor writes. */
  Marker,
}

/** What one op does through one of its operands. */
export class Access {
  /** `size` is infinite where it is not known. Only a load or store has a `type`. */
  constructor(
    readonly op: Op,
    readonly kind: AccessKind,
    readonly offset = 0,
    readonly size = 0,
    readonly type: Type | undefined = undefined,
    /** It may go with its slot, but is never moved to another or cut up. */
    readonly atomic = false,
  ) {}

  get end(): number {
    return this.offset + this.size;
  }

  /** A fill or a copy, which can be cut anywhere. */
  get isBulk(): boolean {
    return this.kind >= AccessKind.Fill && this.kind <= AccessKind.CopyOut;
  }
}

export interface AccessModel {
  /** Undefined if the pointer escapes through this operand, or the op must stay. */
  describe(ir: Ir, op: Op, operand: number, layout: DataLayout): Access | undefined;
  /** Whether that depends only on the op's shape. */
  readonly isByShape?: boolean;
  readonly bulk?: BulkModel;
  /** For a load or store: turns it into what the slot's model would build for all of another slot. */
  redirect?(ir: Ir, op: Op, pointer: Value): void;
  /** For a compound: builds the loads and stores that it stands for, and gives its results. */
  unpack?(ops: Vocabulary, op: Op, layout: DataLayout): Value[];
  /** For a marker that must outlive the slot: makes it let go of the pointer. Other markers are erased. */
  release?(ops: Vocabulary, op: Op): void;
  /** For a marker that names the slot for a debugger: says that it now holds `value`. */
  follow?(ops: Vocabulary, op: Op, value: Value): void;
}

export interface BulkModel {
  destination(ir: Ir, op: Op): Place;
  /** Where a copy reads, or the byte that a fill writes. */
  source(ir: Ir, op: Op): Place | Value;
  /** Builds the same op for other places. */
  rebuild(ops: Vocabulary, op: Op, destination: Place, source: Place | Value, size: number): void;
}

export const accesses = new OpInterface<AccessModel>();

/**
 * An op that runs its regions and can carry one more value through them: as a last operand of each exit and a last
 * result, and if it repeats, also as a last operand of its own and a last argument of each region.
 */
export interface CarrierModel {
  readonly repeats: boolean;
  /** The terminators that leave a region. A region with no block stands for one that holds only the first of these. */
  readonly exits: readonly OpDef[];
}

export const carriers = new OpInterface<CarrierModel>();
