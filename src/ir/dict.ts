// The dictionary attribute. Each op has one, which holds its properties and its other attributes alike.
import { SequenceTable } from "../support/sequence-table.ts";
import { sortShort } from "../support/sort.ts";
import type { Attr, FloatAttr, IntAttr, StringAttr } from "./attributes.ts";
import { Interned, type Speller, spellName } from "./interned.ts";
import { i1, type Type } from "./types.ts";

export class Dict extends Interned {
  readonly kind = "dict";
  /** The entry `value`, which holds what a constant op gives. */
  readonly value: Attr | undefined;
  /** That entry, if it is the only one and a number other than a boolean. */
  readonly literal: IntAttr | FloatAttr | undefined;
  /** The entry `sym_name`, if it is a string. */
  readonly symbolName: StringAttr | undefined;
  /** The next that the search for a dictionary tries. */
  sibling: Dict | undefined = undefined;

  /** `names` is sorted. */
  constructor(
    readonly names: readonly string[],
    readonly values: readonly Attr[],
  ) {
    super();
    const value = this.get("value");
    const isNumber = value?.kind === "float" || (value?.kind === "int" && value.type !== i1);
    this.value = value;
    this.symbolName = this.find("sym_name", "string");
    this.literal = isNumber && names.length === 1 ? value : undefined;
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
    const { names, values } = this;
    if (this.get(name) === attr) return this;
    let size = 0;
    let i = 0;
    for (; i < names.length && names[i] < name; i++) size = draft(size, names[i], values[i]);
    if (attr !== undefined) size = draft(size, name, attr);
    for (; i < names.length; i++) if (names[i] !== name) size = draft(size, names[i], values[i]);
    return drafted(size);
  }

  filter(keep: (name: string, attr: Attr) => boolean): Dict {
    return dictOf(this.entries().filter(([name, attr]) => keep(name, attr)));
  }

  spell(inner: Speller): string {
    const entry = ([name, attr]: [string, Attr]): string =>
      attr.kind === "unit" ? spellName(name) : `${spellName(name)} = ${inner(attr)}`;
    return `{${this.entries().map(entry).join(", ")}}`;
  }
}

export const noAttrs: Dict = new Dict([], []);

/** The entries of the dictionary that is wanted, in order. */
const draftNames: string[] = [];
const draftValues: Attr[] = [];
/** Numbers the ids of the first values of a dictionary. Those that share a number are siblings. */
const keys = new SequenceTable(64);
const firsts: (Dict | undefined)[] = [undefined];
/** The names of the latest new dictionary of each size, which the next most often shares. */
const latestNames: (readonly string[] | undefined)[] = [];

function draft(size: number, name: string, attr: Attr): number {
  draftNames[size] = name;
  draftValues[size] = attr;
  return size + 1;
}

function isDrafted<T>(items: readonly T[] | undefined, drafts: readonly T[], size: number): items is readonly T[] {
  if (items?.length !== size) return false;
  for (let i = 0; i < size; i++) if (items[i] !== drafts[i]) return false;
  return true;
}

function drafted(size: number): Dict {
  if (!size) return noAttrs;
  const length = Math.min(size, keys.key.length);
  for (let i = 0; i < length && size > 1; i++) keys.key[i] = draftValues[i].id;
  const key = size > 1 ? keys.number(length) : 0;
  const first = !key ? draftValues[0].firstDict : key < firsts.length ? firsts[key] : undefined;
  for (let known = first; known; known = known.sibling)
    if (isDrafted(known.names, draftNames, size) && isDrafted(known.values, draftValues, size)) return known;
  if (!isDrafted(latestNames[size], draftNames, size)) latestNames[size] = draftNames.slice(0, size);
  const made = new Dict(latestNames[size]!, draftValues.slice(0, size));
  made.sibling = first;
  if (key) firsts[key] = made;
  else draftValues[0].firstDict = made;
  return made;
}

/** From entries with distinct names, which this sorts. */
export function dictOf(entries: [string, Attr][]): Dict {
  sortShort(entries, (a, b) => (a[0] < b[0] ? -1 : 1));
  for (let i = 0; i < entries.length; i++) draft(i, entries[i][0], entries[i][1]);
  return drafted(entries.length);
}

/** Entries that are undefined are left out. */
export function dict(entries: Readonly<Record<string, Attr | undefined>>): Dict {
  const given: [string, Attr][] = [];
  for (const name in entries) if (entries[name]) given.push([name, entries[name]]);
  return dictOf(given);
}
