// The IR is addressed by integer handles. None is 0, so a handle is truthy and `undefined` stands for "no such".
import { grown, ints } from "../support/ints.ts";

declare const brand: unique symbol;
type Handle<Name> = number & { readonly [brand]: Name };

export type Op = Handle<"op">;
/** An op's result or a block's argument. */
export type Value = Handle<"value">;
/** One operand of an op, or one argument of an edge. */
export type Use = Handle<"use">;
export type Block = Handle<"block">;
export type Region = Handle<"region">;
/** A terminator's way to one successor, with the arguments that it passes. */
export type Edge = Handle<"edge">;

/** A byte offset into the source, or below zero an entry in the table of stated locations. */
export type Loc = number;

const NO_ENTRIES = ints(0);
const LEAST_ENTRIES = 256;

/** A number or handle for each handle, 0 until set. It costs as much as the module, so make one a pass, not one a function. */
export class SideTable<Key extends number, Entry extends number = number> {
  private entries = NO_ENTRIES;

  get(key: Key): Entry | 0 {
    return (key < this.entries.length ? this.entries[key] : 0) as Entry | 0;
  }

  set(key: Key, entry: Entry | 0): void {
    if (key >= this.entries.length) this.reach(key);
    this.entries[key] = entry;
  }

  private reach(key: Key): void {
    this.entries = grown(this.entries, Math.max(key + 1, LEAST_ENTRIES));
  }
}
