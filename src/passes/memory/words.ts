// Reads and writes any run of bytes, at any alignment, through accesses of whole words.
//
// Bytes travel as lists of i32 in memory order: byte k is bits 8·(k mod 4) and up of word k div 4. No word is touched
// that holds none of the bytes, and a write never disturbs the bytes around it.

import * as llvm from "../../dialects/llvm/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { symbolAttr, unitAttr } from "../../ir/attributes.ts";
import { type Dict, noAttrs } from "../../ir/dict.ts";
import type { Block, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import { i32, type Type } from "../../ir/types.ts";
import { tabulate } from "../../support/lists.ts";
import { type Address, type AddressBuild, advanced } from "./addresses.ts";
import { type Root, WORD, wordsIn } from "./roots.ts";

export const FULL = 0xffffffff;

/** Bytes to write. `bits` is zero outside `mask`. */
export interface Masked {
  readonly bits: Value;
  readonly mask: number;
}

/** The mask of word `word` in a run of `size` bytes. */
export function maskOf(size: number, word: number): number {
  const bytes = size - word * WORD;
  return bytes >= WORD ? FULL : 2 ** (8 * bytes) - 1;
}

/** Where an address falls: `shift` bits into word `index`, which is from `least` to `most` bytes. */
export interface Place {
  readonly index: Value;
  readonly shift: Value;
  readonly least: number;
  readonly most: number;
}

export function isWholeWords({ unit, constant }: Address, size: number): boolean {
  return unit === WORD && constant % WORD === 0 && size % WORD === 0;
}

/** The root of an access that needs no shift and no choice, as most do. */
function soleRoot(address: Address, size: number): Root | undefined {
  const { roots } = address;
  return roots.length === 1 && roots[0].space !== "null" && isWholeWords(address, size) ? roots[0] : undefined;
}

export type AtomicKind = Parameters<typeof nc.atomicKind.of>[0];

export class Words {
  /** Where this function accesses each root. */
  readonly indices = new Map<Root, { readonly index: Value; readonly block: Block }[]>();
  /** The words loaded in each block since their root was last written, so that neighbouring bytes share a load. */
  private readonly loaded = new Map<Root, Map<Value, Value>>();

  constructor(
    readonly build: AddressBuild,
    private readonly tagOf: (root: Root) => number,
  ) {}

  forgetLoads(): void {
    if (this.loaded.size) this.loaded.clear();
  }

  place(address: Address): Place {
    const { build } = this;
    const { unit, constant } = address;
    const least = constant & (unit - 1);
    const index = build.countInside(address, WORD);
    if (unit === WORD) return { index, shift: build.word(8 * least), least, most: least };
    const step = build.and(build.count(address, unit), build.word(WORD / unit - 1));
    const shift = build.or(build.mul(step, build.word(8 * unit)), build.word(8 * least));
    return { index, shift, least, most: least + WORD - unit };
  }

  /** The bytes of the last word that lie past `size` are arbitrary. */
  read(address: Address, size: number): Value[] {
    const root = soleRoot(address, size);
    if (root) return this.wordIndices(address, size).map((index) => this.load(root, index));
    return this.readShifted(address, size);
  }

  private wordIndices(address: Address, size: number): Value[] {
    return tabulate(size / WORD, (i) => this.build.count(advanced(address, i * WORD), WORD));
  }

  private readShifted(address: Address, size: number): Value[] {
    const { index, shift, least, most } = this.place(address);
    const indices = tabulate(wordsIn(least + size), (i) => this.nthWord(address, index, i));
    // Whether the bytes reach one more word depends on the offset. If they do not, this names the last again.
    if (wordsIn(most + size) > indices.length) indices.push(this.build.countInside(advanced(address, size - 1), WORD));
    const types = new Array<Type>(wordsIn(size)).fill(i32);
    return this.dispatch(address, types, (root) => {
      const words = indices.map((each) => this.load(root, each));
      if (!most) return words;
      const defined = root.startsUndefined && words.length > 1 ? words.map((word) => this.freeze(word)) : words;
      return types.map((_, i) => this.shiftDown(defined[i], defined[i + 1], shift));
    });
  }

  /** Unless they are whole aligned words, the bits must not be poison. */
  write(address: Address, words: readonly Masked[]): void {
    const root = words.every(({ mask }) => mask === FULL) && soleRoot(address, WORD);
    if (!root) return void this.writeShifted(address, words);
    const indices = this.wordIndices(address, words.length * WORD);
    for (let i = 0; i < words.length; i++) this.store(root, indices[i], words[i].bits);
  }

  private writeShifted(address: Address, words: readonly Masked[]): void {
    const { build } = this;
    const { index, shift, least, most } = this.place(address);
    const none: Masked = { bits: build.word(0), mask: 0 };
    const moved = [...words, none].map((high, i) => {
      const low = i ? words[i - 1] : none;
      const maskAt = (bytes: number): number => (high.mask << (8 * bytes)) | (bytes && low.mask >>> (32 - 8 * bytes));
      if (!high.mask && !maskAt(most) && !maskAt(least)) return undefined;
      const isFull = high.mask === FULL && low.mask === FULL;
      return {
        index: this.nthWord(address, index, i),
        bits: this.shiftUp(high.bits, low.bits, shift),
        mask: isFull ? build.word(FULL) : this.shiftUp(build.word(high.mask), build.word(low.mask), shift),
        // Past the end, a word that gets no byte may lie outside the root.
        isDoubtful: i === words.length && !maskAt(least),
      };
    });
    this.dispatch(address, [], (root) => {
      for (const word of moved) {
        if (!word) continue;
        const store = (): Value[] => this.storeMasked(root, word.index, word.bits, word.mask);
        if (word.isDoubtful) build.if(build.compare("ne", word.mask, 0n), [], store);
        else store();
      }
      return [];
    });
  }

  private nthWord(address: Address, first: Value, n: number): Value {
    return address.unit === WORD ? this.build.count(advanced(address, n * WORD), WORD) : this.build.plus(first, n);
  }

  /** The low word of `high:low >> shift`. */
  private shiftDown(low: Value, high: Value | undefined, shift: Value): Value {
    const { build } = this;
    const kept = build.shrU(low, shift);
    return high === undefined
      ? kept
      : build.or(
          kept,
          this.carried(high, shift, (x, by) => build.shl(x, by)),
        );
  }

  /** The high word of `high:low << shift`. */
  private shiftUp(high: Value, low: Value, shift: Value): Value {
    const { build } = this;
    if (shift === build.word(0)) return high;
    return build.or(
      build.shl(high, shift),
      this.carried(low, shift, (x, by) => build.shrU(x, by)),
    );
  }

  /** Moves `word` by 32 less `shift`, in two steps where that may be all of 32. */
  private carried(word: Value, shift: Value, move: (word: Value, by: Value) => Value): Value {
    const { build } = this;
    const known = build.ir.constantBits(shift);
    if (known === 0 || build.ir.constantBits(word) === 0) return build.word(0);
    if (known !== undefined) return move(word, build.word(32 - Number(known)));
    return move(move(word, build.word(8)), build.sub(build.word(24), shift));
  }

  /** Poison in one byte must not reach the others that come to share its word. */
  freeze(value: Value): Value {
    const { build } = this;
    return build.ir.constant(value) || build.ir.definedBy(value, llvm.freeze)
      ? value
      : build.value(llvm.freeze, [value]);
  }

  private storeMasked(root: Root, index: Value, bits: Value, mask: Value): Value[] {
    const { build } = this;
    const known = build.ir.constantBits(mask);
    if (known === FULL) this.store(root, index, bits);
    else if (root.isShared) {
      // Clearing only the bits that must end up clear lets invocations that write the same value do so in any order.
      const kept = build.or(build.not(mask), bits);
      if (build.ir.constantBits(kept) !== FULL) this.atomic("and", root, index, kept);
      if (build.ir.constantBits(bits) !== 0) this.atomic("or", root, index, bits);
    } else {
      const kept = build.and(this.freeze(this.load(root, index)), build.not(mask));
      this.store(root, index, build.or(kept, bits));
    }
    return [];
  }

  /** Runs `access` on the root that the address is in, found by a binary search on its tag. */
  dispatch(address: Address, types: readonly Type[], access: (root: Root) => readonly Value[]): Value[] {
    const { build } = this;
    const roots = address.roots.filter((root) => root.space !== "null");
    // No valid program gets here.
    if (!roots.length) return types.map((type) => build.poison(type));
    const search = (first: number, end: number): readonly Value[] => {
      if (end - first === 1) return access(roots[first]);
      const middle = (first + end) >> 1;
      const isBelow = build.compare("ult", address.tag!, build.word(this.tagOf(roots[middle])));
      return build.if(
        isBelow,
        types,
        () => search(first, middle),
        () => search(middle, end),
      );
    };
    if (roots.length > 1) roots.sort((a, b) => this.tagOf(a) - this.tagOf(b));
    return [...search(0, roots.length)];
  }

  load(root: Root, index: Value, isVolatile = false): Value {
    const { build } = this;
    const at = build.ir.constantBits(index);
    if (root.space === "constant" && typeof at === "number" && at < wordsIn(root.size!)) {
      return build.word(root.initial![root.initial!.length > 1 ? at : 0]);
    }
    const loaded = isVolatile ? undefined : intern(this.loaded, root, () => new Map<Value, Value>());
    const earlier = loaded?.get(index);
    if (earlier && build.ir.definingBlock(earlier) === build.block) return earlier;
    const attrs = this.naming(root, index).with("volatile_", isVolatile ? unitAttr : undefined);
    const word = build.bitcast(build.value(nc.load, [index], root.element, attrs), i32);
    loaded?.set(index, word);
    return word;
  }

  store(root: Root, index: Value, word: Value, isVolatile = false): void {
    const attrs = this.naming(root, index).with("volatile_", isVolatile ? unitAttr : undefined);
    this.build.op(nc.store, [this.build.bitcast(word, root.element), index], [], attrs);
    this.noteWrite(root);
  }

  atomic(kind: AtomicKind, root: Root, index: Value, ...operands: Value[]): Value {
    root.atomic = true;
    this.noteWrite(root);
    const attrs = this.naming(root, index).with("kind", nc.atomicKind.of(kind));
    return this.build.value(nc.atomic, [index, ...operands], i32, attrs);
  }

  private noteWrite(root: Root): void {
    root.written = true;
    this.loaded.delete(root);
  }

  private naming(root: Root, index: Value): Dict {
    intern(this.indices, root, () => []).push({ index, block: this.build.block });
    root.naming ??= noAttrs.with("memory", symbolAttr(root.symbol));
    return root.naming;
  }
}
