// Chooses the aliases that head a printed file, in MLIR's order: by depth, then types first, then by name.
import { DistinctAttr } from "../ir/attributes.ts";
import type { Interned, Speller } from "../ir/interned.ts";
import { isType } from "../ir/types.ts";

interface Entry {
  readonly part: Interned;
  readonly children: Entry[];
  /** 0 where it neither has an alias nor holds one. */
  depth: number;
  /** Its text depends on aliases or on the numbering of distinct attributes, which are known only at the end. */
  late: boolean;
  /** Only locations of ops use it, so it is defined after them. */
  deferred: boolean;
  text: string | undefined;
}

export class Aliases {
  private readonly entries = new Map<Interned, Entry>();
  private distincts = 0;

  /** Notes a use. Gives the text, unless that has to wait for `definitions`. */
  use(part: Interned, deferred = false): string | undefined {
    const entry = this.visit(part, deferred);
    return entry.late ? undefined : entry.text;
  }

  private visit(part: Interned, deferred: boolean): Entry {
    const known = this.entries.get(part);
    if (known) {
      if (known.deferred && !deferred) hoist(known);
      return known;
    }
    const { alias } = part;
    const entry: Entry = {
      part,
      children: [],
      depth: alias ? 1 : 0,
      late: !!alias || part instanceof DistinctAttr,
      deferred,
      text: undefined,
    };
    this.entries.set(part, entry);
    const text = part.spell((inner) => {
      const child = this.visit(inner, deferred);
      if (!child.late) return child.text!;
      entry.children.push(child);
      entry.late = true;
      if (child.depth) entry.depth = Math.max(entry.depth, child.depth + 1);
      return "";
    });
    if (!entry.late) entry.text = text;
    return entry;
  }

  /** Names the aliases. Each function gives the lines that go before, or after, the ops. */
  definitions(): { before: () => string; after: () => string } {
    const order = (a: Entry, b: Entry): number => {
      const x = a.part.alias!;
      const y = b.part.alias!;
      return a.depth - b.depth || Number(isType(b.part)) - Number(isType(a.part)) || Number(x > y) - Number(x < y);
    };
    const aliased = [...this.entries.values()].filter(({ part }) => part.alias).sort(order);
    const counts = new Map<string, number>();
    for (const entry of aliased) {
      const stem = entry.part.alias!;
      const count = counts.get(stem) ?? 0;
      counts.set(stem, count + 1);
      entry.text = `${isType(entry.part) ? "!" : "#"}${stem}${count ? `${/\d$/.test(stem) ? "_" : ""}${count}` : ""}`;
    }
    const lines = (deferred: boolean) => (): string =>
      aliased
        .filter((entry) => entry.deferred === deferred)
        .map(({ part, text }) => `${text} = ${this.spellOut(part)}\n`)
        .join("");
    return { before: lines(false), after: lines(true) };
  }

  /** For use after `definitions`, in the order of the output. */
  readonly spell: Speller = (part) => {
    const entry = this.visit(part, true);
    entry.text ??= this.spellOut(part);
    return entry.text;
  };

  private spellOut(part: Interned): string {
    return part instanceof DistinctAttr ? part.spell(this.spell, this.distincts++) : part.spell(this.spell);
  }
}

function hoist(entry: Entry): void {
  entry.deferred = false;
  for (const child of entry.children) if (child.deferred) hoist(child);
}
