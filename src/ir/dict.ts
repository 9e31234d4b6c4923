// The dictionary attribute. Each op has one, which holds its properties and its other attributes alike.
import type { Attr } from "./attributes.ts";
import { Interned, intern, type Speller, spellName } from "./interned.ts";
import type { Type } from "./types.ts";

interface Transition {
  readonly name: string;
  readonly result: Dict;
  readonly next: Transition | undefined;
}

export class Dict extends Interned {
  readonly kind = "dict";
  /** Remembers what `with` gave, so that building an op's attributes makes no key. */
  private transitions: Map<Attr, Transition> | undefined = undefined;

  /** `names` is sorted. */
  constructor(
    readonly names: readonly string[],
    readonly values: readonly Attr[],
  ) {
    super();
  }

  get size(): number {
    return this.names.length;
  }

  get(name: string): Attr | undefined {
    const { names } = this;
    for (let i = 0; i < names.length; i++) if (names[i] === name) return this.values[i];
    return undefined;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** The entry, if it is of that kind. */
  find<Kind extends Attr["kind"]>(name: string, kind: Kind): Extract<Attr, { kind: Kind }> | undefined {
    const attr = this.get(name);
    return attr?.kind === kind ? (attr as Extract<Attr, { kind: Kind }>) : undefined;
  }

  int(name: string): number | undefined {
    return this.find(name, "int")?.value;
  }

  ints(name: string): readonly number[] | undefined {
    return this.find(name, "dense-array")?.values;
  }

  string(name: string): string | undefined {
    return this.find(name, "string")?.value;
  }

  symbol(name: string): string | undefined {
    return this.find(name, "symbol")?.name;
  }

  typeAt(name: string): Type | undefined {
    return this.find(name, "type")?.value;
  }

  /** The keyword of an enumeration. An entry with its default value is absent. */
  keyword(name: string): string | undefined {
    return this.find(name, "enum")?.keyword;
  }

  /** Whether a set of flags, such as `fastmath`, holds `keyword`. */
  flag(name: string, keyword: string): boolean {
    return this.find(name, "enum")?.has(keyword) ?? false;
  }

  entries(): [string, Attr][] {
    return this.names.map((name, i) => [name, this.values[i]]);
  }

  /** The dictionary with that entry set, or removed if `attr` is undefined. */
  with(name: string, attr: Attr | undefined): Dict {
    if (!attr) return this.has(name) ? this.filter((other) => other !== name) : this;
    this.transitions ??= new Map();
    const first = this.transitions.get(attr);
    for (let known = first; known; known = known.next) if (known.name === name) return known.result;
    const result = dictOf([...this.entries().filter(([other]) => other !== name), [name, attr]]);
    this.transitions.set(attr, { name, result, next: first });
    return result;
  }

  filter(keep: (name: string, attr: Attr) => boolean): Dict {
    const kept = this.entries().filter(([name, attr]) => keep(name, attr));
    return kept.length === this.size ? this : dictOf(kept);
  }

  spell(inner: Speller): string {
    const entry = ([name, attr]: [string, Attr]): string =>
      attr.kind === "unit" ? spellName(name) : `${spellName(name)} = ${inner(attr)}`;
    return `{${this.entries().map(entry).join(", ")}}`;
  }
}

const table = new Map<string, Dict>();

/** From entries with distinct names, which this sorts. */
export function dictOf(entries: [string, Attr][]): Dict {
  entries.sort((a, b) => (a[0] < b[0] ? -1 : 1));
  let key = "";
  for (const [name, attr] of entries) key += `${attr.id},${name.length},${name}`;
  return intern(
    table,
    key,
    () =>
      new Dict(
        entries.map((entry) => entry[0]),
        entries.map((entry) => entry[1]),
      ),
  );
}

export const noAttrs = dictOf([]);

/** Entries that are undefined are left out. */
export function dict(entries: Readonly<Record<string, Attr | undefined>>): Dict {
  let result = noAttrs;
  for (const name in entries) result = result.with(name, entries[name]);
  return result;
}
