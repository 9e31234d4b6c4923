// The dictionary attribute. Each op has one, which holds its properties and its other attributes alike.
import { appended } from "../support/lists.ts";
import { SequenceTable } from "../support/sequence-table.ts";
import type { Attr, FloatAttr, IntAttr, StringAttr } from "./attributes.ts";
import { Interned, type Speller, spellName } from "./interned.ts";
import { i1, type Type } from "./types.ts";

/** Dictionaries are interned as a trie, whose links are numbered by a shorter dictionary and the value added to it. */
const links = new SequenceTable(2);
const linked: (Dict | undefined)[] = [undefined];

function linkNumber(shorter: Dict, attr: Attr): number {
  links.key[0] = shorter.id;
  links.key[1] = attr.id;
  const link = links.number(2);
  if (link === linked.length) linked.push(undefined);
  return link;
}

export class Dict extends Interned {
  readonly kind = "dict";
  /** The entry `value`, which holds what a constant op gives. */
  readonly value: Attr | undefined;
  /** That entry, if it is the only one and a number other than a boolean. */
  readonly literal: IntAttr | FloatAttr | undefined;
  /** The entry `sym_name`, if it is a string. */
  readonly symbolName: StringAttr | undefined;
  /** The names of the latest dictionary with one entry more at the end, which the next most often shares. */
  private longerNames: readonly string[] | undefined = undefined;
  /** The next in the trie that differs only in the name of its last entry. */
  private sibling: Dict | undefined = undefined;
  /** What `with` last gave for a change that was not at the end. */
  private latestEdit: Dict | undefined = undefined;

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
    if (attr !== undefined && (!names.length || names[names.length - 1] < name)) return this.append(name, attr);
    if (this.get(name) === attr) return this;
    // It differs from this one in one entry, so if that is the one wanted, it is the answer.
    if (this.latestEdit && this.latestEdit.get(name) === attr) return this.latestEdit;
    let result = noAttrs;
    let i = 0;
    for (; i < names.length && names[i] < name; i++) result = result.append(names[i], values[i]);
    if (attr !== undefined) result = result.append(name, attr);
    for (; i < names.length; i++) if (names[i] !== name) result = result.append(names[i], values[i]);
    this.latestEdit = result;
    return result;
  }

  private append(name: string, attr: Attr): Dict {
    const link = this.size && linkNumber(this, attr);
    const first = link ? linked[link] : attr.firstDict;
    for (let known = first; known; known = known.sibling) if (known.names[this.size] === name) return known;
    if (this.longerNames?.[this.size] !== name) this.longerNames = appended(this.names, name);
    const result = new Dict(this.longerNames, appended(this.values, attr));
    result.sibling = first;
    if (link) linked[link] = result;
    else attr.firstDict = result;
    return result;
  }

  filter(keep: (name: string, attr: Attr) => boolean): Dict {
    let result = noAttrs;
    for (let i = 0; i < this.size; i++)
      if (keep(this.names[i], this.values[i])) result = result.append(this.names[i], this.values[i]);
    return result;
  }

  spell(inner: Speller): string {
    const entry = ([name, attr]: [string, Attr]): string =>
      attr.kind === "unit" ? spellName(name) : `${spellName(name)} = ${inner(attr)}`;
    return `{${this.entries().map(entry).join(", ")}}`;
  }
}

export const noAttrs: Dict = new Dict([], []);

/** From entries with distinct names, which this sorts. */
export function dictOf(entries: [string, Attr][]): Dict {
  return entries
    .sort((a, b) => (a[0] < b[0] ? -1 : 1))
    .reduce((result, [name, attr]) => result.with(name, attr), noAttrs);
}

/** Entries that are undefined are left out. */
export function dict(entries: Readonly<Record<string, Attr | undefined>>): Dict {
  let result = noAttrs;
  for (const name in entries) result = result.with(name, entries[name]);
  return result;
}
