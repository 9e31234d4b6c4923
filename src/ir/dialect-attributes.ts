// Attributes that a dialect declares: enumerations, and records with a syntax of their own.
import { type Attr, internAttr } from "./attributes.ts";
import { Interned, intern, type Speller } from "./interned.ts";
import type { Type } from "./types.ts";

export interface EnumSpec<Keyword extends string> {
  /** Each keyword with its number. A list counts from 0. */
  readonly cases: readonly Keyword[] | Readonly<Record<Keyword, number>>;
  /** How the generic form spells it: the name in `#arith.overflow<nsw>`, or the type in `2 : i64`. */
  readonly generic: string | Type;
  /** Makes the cases bits that combine, and stands between their keywords. */
  readonly separator?: string;
  /** Spelt `#gpu<dim x>` and not `#gpu.dim<x>`. */
  readonly spaced?: boolean;
}

export class Enumeration<Keyword extends string = string> {
  readonly cases: ReadonlyMap<string, number>;
  private readonly attrs = new Map<number, EnumAttr>();

  constructor(readonly spec: EnumSpec<Keyword>) {
    const { cases } = spec;
    this.cases = new Map(Array.isArray(cases) ? cases.map((keyword, i) => [keyword, i]) : Object.entries(cases));
  }

  /** One case, or several flags together. */
  of(...keywords: Keyword[]): EnumAttr {
    let value = 0;
    for (const keyword of keywords) value |= this.cases.get(keyword)!;
    return this.fromValue(value)!;
  }

  fromValue(value: number): EnumAttr | undefined {
    const known = this.attrs.get(value);
    if (known) return known;
    const keywords = this.keywordsOf(value);
    return keywords && intern(this.attrs, value, () => new EnumAttr(this, value, keywords));
  }

  private keywordsOf(value: number): string[] | undefined {
    const cases = [...this.cases];
    const exact = cases.find(([, number]) => number === value);
    if (exact || !this.spec.separator) return exact && [exact[0]];
    const flags = cases.filter(([, bits]) => bits !== 0 && (value & bits) === bits);
    return flags.reduce((rest, [, bits]) => rest & ~bits, value) ? undefined : flags.map(([keyword]) => keyword);
  }
}

export class EnumAttr extends Interned {
  readonly kind = "enum";
  /** The case, or the flags as they are printed. */
  readonly keyword: string;

  constructor(
    readonly family: Enumeration,
    readonly value: number,
    readonly keywords: readonly string[],
  ) {
    super();
    this.keyword = keywords.join(family.spec.separator);
  }

  has(keyword: string): boolean {
    const bits = this.family.cases.get(keyword);
    if (bits === undefined) return false;
    return this.family.spec.separator && bits ? (this.value & bits) === bits : this.value === bits;
  }

  spell(): string {
    const { generic, spaced } = this.family.spec;
    if (typeof generic !== "string") return `${this.value} : ${generic}`;
    return spaced ? `#${generic.replace(".", "<")} ${this.keyword}>` : `#${generic}<${this.keyword}>`;
  }
}

export type Param = Attr | Type | string | number | bigint | boolean | undefined | readonly Param[];
export type Params = Readonly<Record<string, Param>>;

export interface AttrDef {
  /** With its dialect: `llvm.di_file`. */
  readonly name: string;
  /** The stem of the alias under which it is printed, if any. */
  readonly alias?: string;
  /** What follows the name, brackets included. */
  spell(params: Params, inner: Speller): string;
}

export class DialectAttr extends Interned {
  readonly kind = "dialect";
  constructor(
    readonly def: AttrDef,
    readonly params: Params,
  ) {
    super();
  }
  override get alias(): string | undefined {
    return this.def.alias;
  }
  spell(inner: Speller): string {
    return `#${this.def.name}${this.def.spell(this.params, inner)}`;
  }
}

function keyOf(param: Param): string {
  if (param instanceof Interned) return `#${param.id}`;
  if (typeof param === "object") return `[${param.map(keyOf)}]`;
  return typeof param === "string" ? JSON.stringify(param) : String(param);
}

export function dialectAttr(def: AttrDef, params: Params): DialectAttr {
  const names = Object.keys(params).filter((name) => params[name] !== undefined);
  const key = `<${def.name};${names.sort().map((name) => `${name}=${keyOf(params[name])}`)}`;
  return internAttr(key, () => new DialectAttr(def, params));
}
