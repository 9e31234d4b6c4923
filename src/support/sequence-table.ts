// Numbers sequences of integers, so that equal ones get the same number, with no string or object made for a key.
import { grown, ints } from "./ints.ts";

export class SequenceTable {
  /** The sequence to look up is written here first. */
  readonly key: Int32Array;
  private slots = ints(32);
  /** Each sequence as its number, hash, length and elements. Slots hold offsets into it. */
  private pool = ints(128);
  private poolEnd = 1;
  private count = 0;

  constructor(longest: number) {
    this.key = ints(longest);
  }

  /** The number, from 1 up, of the first `length` elements of `key`. */
  number(length: number): number {
    const { key, slots, pool } = this;
    let hash = length;
    for (let i = 0; i < length; i++) hash = Math.imul(hash ^ key[i], 0x9e3779b1) ^ (hash >>> 15);
    hash ^= hash >>> 16;
    for (let slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const at = slots[slot];
      if (!at) return this.add(slot, hash, length);
      if (pool[at + 1] !== hash || pool[at + 2] !== length) continue;
      let same = 0;
      while (same < length && pool[at + 3 + same] === key[same]) same++;
      if (same === length) return pool[at];
    }
  }

  private add(slot: number, hash: number, length: number): number {
    const at = this.poolEnd;
    this.poolEnd += 3 + length;
    if (this.poolEnd > this.pool.length) this.pool = grown(this.pool, this.poolEnd);
    const { pool, key } = this;
    pool[at] = ++this.count;
    pool[at + 1] = hash;
    pool[at + 2] = length;
    for (let i = 0; i < length; i++) pool[at + 3 + i] = key[i];
    this.slots[slot] = at;
    if (2 * this.count > this.slots.length) this.spread();
    return this.count;
  }

  private spread(): void {
    const { pool } = this;
    const slots = ints(4 * this.slots.length);
    for (let at = 1; at < this.poolEnd; at += 3 + pool[at + 2]) {
      let slot = pool[at + 1] & (slots.length - 1);
      while (slots[slot]) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = at;
    }
    this.slots = slots;
  }
}
