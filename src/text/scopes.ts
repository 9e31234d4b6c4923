// What `%value` and `^block` names mean at the parser's position.
import { type Block, SideTable, type Value } from "../ir/handles.ts";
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

interface RegionScope {
  /** How many names were defined outside it. */
  readonly outerNames: number;
  readonly blocks: Map<Word, Block>;
  /** Blocks that were named before they were defined, and where. */
  readonly awaited: Map<Word, number>;
}

export class Scopes {
  private readonly firstValues = new SideTable<Word, Value>();
  private readonly counts = new SideTable<Word>();
  private readonly inScope: Word[] = [];
  private readonly early = new Map<Word, EarlyUse[]>();
  private readonly regions: RegionScope[] = [];

  constructor(
    private readonly p: Scanner,
    private readonly ir: Ir,
  ) {}

  enter(): void {
    this.regions.push({ outerNames: this.inScope.length, blocks: new Map(), awaited: new Map() });
  }

  leave(): void {
    const { outerNames, awaited } = this.regions.pop()!;
    for (const at of awaited.values()) this.p.fail("reference to an undefined block", at);
    while (this.inScope.length > outerNames) this.firstValues.set(this.inScope.pop()!, 0);
  }

  /** Fails if a value that was used at or after `start` is still undefined. */
  requireDefinedSince(start: number): void {
    for (const uses of this.early.values()) {
      if (uses[0].at >= start)
        this.p.fail(`use of undeclared SSA value name '${this.p.textOf(uses[0].name)}'`, uses[0].at);
    }
  }

  /** The value, or the first result, that a name stands for; 0 if there is none yet. */
  defined(name: Word): Value | 0 {
    return this.firstValues.get(name);
  }

  knownBlock(name: Word): Block | undefined {
    return this.regions[this.regions.length - 1].blocks.get(name);
  }

  resolve(ref: ValueRef, type: Type): Value {
    const first = this.firstValues.get(ref.name);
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
    const { p, ir } = this;
    if (this.firstValues.get(name)) p.fail(`redefinition of SSA value '${p.textOf(name)}'`, at);
    this.firstValues.set(name, first);
    this.counts.set(name, count);
    this.inScope.push(name);
    const uses = this.early.size ? this.early.get(name) : undefined;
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
    const { blocks, awaited } = this.regions[this.regions.length - 1];
    let block = blocks.get(name);
    if (!block) {
      block = this.ir.createBlock();
      blocks.set(name, block);
      awaited.set(name, at);
    }
    return block;
  }

  defineBlock(name: Word, at: number): Block {
    const block = this.useBlock(name, at);
    if (!this.regions[this.regions.length - 1].awaited.delete(name))
      this.p.fail(`redefinition of block '${this.p.textOf(name)}'`, at);
    return block;
  }
}
