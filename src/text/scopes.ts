// What `%value` and `^block` names mean at the parser's position.
import { type Block, type Loc, SideTable, type Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import type { Type } from "../ir/types.ts";
import type { Scanner, Word } from "./scanner.ts";

/** `%name#number`, before its type is known. */
export interface ValueRef {
  readonly name: Word;
  readonly number: number;
  readonly at: number;
}

interface EarlyUse extends ValueRef {
  readonly placeholder: Value;
}

/** An argument of an entry block that an op's syntax names ahead of the region. */
export interface RegionArg {
  readonly ref: ValueRef;
  readonly type: Type;
  readonly loc?: Loc;
}

export class Scopes {
  /** By name: a block, or the first of so many values. The sigil tells which. */
  private readonly meanings = new SideTable<Word>();
  private readonly counts = new SideTable<Word>();
  /** A stack of the names that are given, each with the meaning that it hides. */
  private readonly given = new SideTable<number>();
  private height = 0;
  /** What `height` and the two block counters were outside each open region. */
  private readonly outer: number[] = [];
  /** Blocks are made in order, so those from this one on are of the innermost region. */
  private firstBlock = 0;
  /** Where a block was named, until it is defined, and how many of this region's are so. */
  private readonly awaited = new SideTable<Block>();
  private awaitedCount = 0;
  private readonly early = new Map<Word, EarlyUse[]>();

  constructor(
    private readonly p: Scanner,
    private readonly ir: Ir,
  ) {}

  enter(): void {
    this.outer.push(this.height, this.firstBlock, this.awaitedCount);
    this.firstBlock = this.ir.blockLimit;
    this.awaitedCount = 0;
  }

  leave(): void {
    const { given, outer } = this;
    for (let block = this.firstBlock as Block; this.awaitedCount; block++)
      if (this.awaited.get(block)) this.p.fail("reference to an undefined block", this.awaited.get(block) - 1);
    this.awaitedCount = outer.pop()!;
    this.firstBlock = outer.pop()!;
    for (const height = outer.pop()!; this.height > height; this.height -= 2)
      this.meanings.set(given.get(this.height - 2), given.get(this.height - 1));
  }

  private give(name: Word, meaning: number): void {
    this.given.set(this.height++, name);
    this.given.set(this.height++, this.meanings.get(name));
    this.meanings.set(name, meaning);
  }

  /** Fails if a value that was used at or after `start` is still undefined. */
  requireDefinedSince(start: number): void {
    if (!this.early.size) return;
    for (const uses of this.early.values()) {
      if (uses[0].at >= start)
        this.p.fail(`use of undeclared SSA value name '${this.p.textOf(uses[0].name)}'`, uses[0].at);
    }
  }

  /** The value, or the first result, that a name stands for; 0 if there is none yet. */
  defined(name: Word): Value | 0 {
    return this.meanings.get(name) as Value;
  }

  knownBlock(name: Word): Block | undefined {
    const block = this.meanings.get(name) as Block;
    return block >= this.firstBlock ? block : undefined;
  }

  resolve(ref: ValueRef, type: Type): Value {
    const first = this.meanings.get(ref.name);
    if (first && ref.number >= this.counts.get(ref.name)) this.p.fail("reference to invalid result number", ref.at);
    const value = first ? ((first + ref.number) as Value) : this.placeholder(ref, type);
    if (this.ir.type(value) !== type) {
      this.p.fail(
        `use of value '${this.p.textOf(ref.name)}' expects different type than prior uses: '${type}' vs '${this.ir.type(value)}'`,
        ref.at,
      );
    }
    return value;
  }

  private placeholder(ref: ValueRef, type: Type): Value {
    const uses = this.early.get(ref.name) ?? [];
    const known = uses.find(({ number }) => number === ref.number);
    if (known) return known.placeholder;
    const placeholder = this.ir.createPlaceholder(type);
    this.early.set(ref.name, [...uses, { ...ref, placeholder }]);
    return placeholder;
  }

  /** Names `count` consecutive values. */
  define(name: Word, at: number, first: Value, count = 1): void {
    if (this.meanings.get(name)) this.p.fail(`redefinition of SSA value '${this.p.textOf(name)}'`, at);
    this.give(name, first);
    this.counts.set(name, count);
    if (this.early.size) this.settleEarlyUses(name, at, first, count);
  }

  private settleEarlyUses(name: Word, at: number, first: Value, count: number): void {
    const { p, ir } = this;
    const uses = this.early.get(name);
    if (!uses) return;
    this.early.delete(name);
    for (const use of uses) {
      if (use.number >= count) p.fail("reference to invalid result number", use.at);
      const value = (first + use.number) as Value;
      if (ir.type(value) !== ir.type(use.placeholder)) {
        p.fail(
          `definition of SSA value '${p.textOf(name)}' has type '${ir.type(value)}', but it was used with type '${ir.type(use.placeholder)}'`,
          at,
        );
      }
      ir.replaceUses(use.placeholder, value);
    }
  }

  useBlock(name: Word, at: number): Block {
    const known = this.knownBlock(name);
    if (known) return known;
    const block = this.ir.createBlock();
    this.give(name, block);
    this.awaited.set(block, at + 1);
    this.awaitedCount++;
    return block;
  }

  defineBlock(name: Word, at: number): Block {
    const block = this.useBlock(name, at);
    if (!this.awaited.get(block)) this.p.fail(`redefinition of block '${this.p.textOf(name)}'`, at);
    this.awaited.set(block, 0);
    this.awaitedCount--;
    return block;
  }
}
