// Chooses the aliases that head a printed file, in MLIR's order: by depth, then types first, then by name.
import { DistinctAttr } from "../ir/attributes.ts";
import { SideTable } from "../ir/handles.ts";
import type { Interned, Speller } from "../ir/interned.ts";
import { LocationAttr } from "../ir/location.ts";
import { isType } from "../ir/types.ts";

interface Entry {
  readonly part: Interned;
  readonly alias: string | undefined;
  children: Entry[] | undefined;
  /** 0 where it neither has an alias nor holds one. */
  depth: number;
  /** Its text depends on aliases or on the numbering of distinct attributes, which are known only at the end. */
  late: boolean;
  /** Only locations of ops use it, so it is defined after them. */
  deferred: boolean;
  text: string | undefined;
}

export class Aliases {
  private readonly entries: Entry[] = [];
  /** One more than the place there, by the id of the part. */
  private readonly places = new SideTable<number>();
  private distincts = 0;

  /** Notes a use. Gives the text, unless that has to wait for `name`. */
  use(part: Interned, deferred = false): string | undefined {
    const entry = this.visit(part, deferred);
    return entry.late ? undefined : entry.text;
  }

  private visit(part: Interned, deferred: boolean): Entry {
    const place = this.places.get(part.id);
    const known = place && this.entries[place - 1];
    if (known) {
      if (known.deferred && !deferred) hoist(known);
      return known;
    }
    const { alias } = part;
    const entry: Entry = {
      part,
      alias,
      children: undefined,
      depth: alias ? 1 : 0,
      late: !!alias || part instanceof DistinctAttr,
      deferred,
      text: undefined,
    };
    this.places.set(part.id, this.entries.push(entry));
    if (!(part instanceof LocationAttr && part.location.form === "file")) this.visitParts(entry, deferred);
    return entry;
  }

  private visitParts(entry: Entry, deferred: boolean): void {
    const text = entry.part.spell((inner) => {
      const child = this.visit(inner, deferred);
      if (!child.late) return child.text!;
      entry.children ??= [];
      entry.children.push(child);
      entry.late = true;
      if (child.depth) entry.depth = Math.max(entry.depth, child.depth + 1);
      return "";
    });
    if (!entry.late) entry.text = text;
  }

  /** Names the aliases. Gives them in order: those that are not deferred go before the ops, and the others after. */
  name(): Entry[] {
    const byName = (a: Entry, b: Entry): number =>
      Number(isType(b.part)) - Number(isType(a.part)) || (a.alias! < b.alias! ? -1 : 1);
    const aliased = this.entries
      .filter(({ alias }) => alias)
      .sort((a, b) => a.depth - b.depth || (a.alias === b.alias ? 0 : byName(a, b)));
    const counts = new Map<string, number>();
    for (const entry of aliased) {
      const stem = entry.alias!;
      const count = counts.get(stem) ?? 0;
      counts.set(stem, count + 1);
      entry.text = `${isType(entry.part) ? "!" : "#"}${stem}${count ? `${/\d$/.test(stem) ? "_" : ""}${count}` : ""}`;
    }
    return aliased;
  }

  definition({ part, text }: Entry): string {
    return `${text} = ${this.spellOut(part)}\n`;
  }

  /** For use after `name`, in the order of the output. */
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
  for (const child of entry.children ?? []) if (child.deferred) hoist(child);
}
