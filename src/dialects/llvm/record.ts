// Attributes that are records of named fields, as `#llvm.di_basic_type<name = "int", sizeInBits = 32>` is.
// One table row describes each; this reads and prints them all.
import type { Attr } from "../../ir/attributes.ts";
import { type AttrDef, type DialectAttr, dialectAttr, type Param, type Params } from "../../ir/dialect-attributes.ts";
import { quote, type Speller, spellName } from "../../ir/interned.ts";
import type { AttrParser } from "../../text/attr-parser.ts";

/** How one field's value is spelt. Reading gives undefined for its default, which is not printed. */
export interface Field {
  read(p: AttrParser): Param;
  spell(value: Param, inner: Speller): string;
  /** It is printed even at its default, and must be given. */
  readonly required?: boolean;
}

export const required = (field: Field): Field => ({ ...field, required: true });

export const text: Field = { read: (p) => p.string(), spell: (value) => quote(value as string) };
export const integer: Field = { read: (p) => p.bigInteger(), spell: String };
export const keyword: Field = { read: (p) => p.keyword(), spell: String };
/** A keyword, in quotes where it is not an identifier. */
export const symbolic: Field = {
  read: (p) => (p.sees('"') ? p.string() : p.keyword()),
  spell: (value) => spellName(value as string),
};
export const attribute: Field = { read: (p) => p.attribute(), spell: (value, inner) => inner(value as Attr) };

export const boolean: Field = {
  read: (p) => p.accept("true") || (!p.accept("false") && p.expected("'true' or 'false'")),
  spell: String,
};

/** The same field, but absent where it has the value `fallback`. */
export function defaulted(field: Field, fallback: Param): Field {
  return {
    ...field,
    read(p) {
      const value = field.read(p);
      return value === fallback ? undefined : value;
    },
  };
}

export const count = defaulted(integer, 0);
export const flag = defaulted(boolean, false);

/** A record of a known kind, which may drop its name where it has no alias. */
export function nested(kind: () => RecordDef): Field {
  return {
    read: (p) => (p.sees("<") ? p.nested(() => kind().read(p)) : p.attribute()),
    spell(value, inner) {
      const spelt = inner(value as Attr);
      return spelt.startsWith(`#${kind().name}<`) ? spelt.slice(kind().name.length + 1) : spelt;
    },
  };
}

/** Items with commas between and no brackets, which end where the next field or the record does. */
export function listOf(item: Field): Field {
  return {
    read(p) {
      const items = [item.read(p)];
      while (p.sees(",") && !startsField(p)) {
        p.expect(",");
        items.push(item.read(p));
      }
      return items;
    },
    spell: (value, inner) => (value as readonly Param[]).map((each) => item.spell(each, inner)).join(", "),
  };
}

function startsField(p: AttrParser): boolean {
  const { at, end } = p;
  p.expect(",");
  const isField = p.peekKeyword() !== "" && p.keyword() !== "" && p.sees("=");
  [p.at, p.end] = [at, end];
  return isField;
}

export function bracketed(open: string, close: string, item: Field): Field {
  return {
    read(p) {
      const items = p.sees(">") ? [] : p.list(open, close, () => item.read(p));
      return items.length ? items : undefined;
    },
    spell: (value, inner) =>
      `${open}${((value ?? []) as readonly Param[]).map((each) => item.spell(each, inner)).join(", ")}${close}`,
  };
}

export interface RecordOptions {
  /** MLIR prints it under an alias that is named as it is. */
  readonly aliased?: boolean;
  /** Its fields have no names in the text, and this stands between them. */
  readonly separator?: string;
  /** With no fields set, it has no brackets. */
  readonly mayBeBare?: boolean;
}

/** Each one that is declared, by its mnemonic. */
export const recordDefs = new Map<string, RecordDef>();

export class RecordDef implements AttrDef {
  readonly name: string;
  readonly alias: string | undefined;
  private readonly fields: ReadonlyMap<string, Field>;
  private readonly mayBeBare: boolean;

  constructor(
    readonly mnemonic: string,
    fields: Readonly<Record<string, Field>>,
    private readonly options: RecordOptions = {},
  ) {
    recordDefs.set(mnemonic, this);
    this.name = `llvm.${mnemonic}`;
    this.alias = options.aliased ? mnemonic : undefined;
    this.fields = new Map(Object.entries(fields));
    this.mayBeBare = options.mayBeBare ?? !this.fields.size;
  }

  of(params: Params): DialectAttr {
    return dialectAttr(this, params);
  }

  isComplete(params: Params): boolean {
    return [...this.fields].every(([name, field]) => !field.required || params[name] !== undefined);
  }

  spell(params: Params, inner: Speller): string {
    const { separator } = this.options;
    const parts: string[] = [];
    for (const [name, field] of this.fields) {
      if (params[name] !== undefined || field.required)
        parts.push(`${separator ? "" : `${name} = `}${field.spell(params[name], inner)}`);
    }
    return this.mayBeBare && !parts.length ? "" : `<${parts.join(separator ?? ", ")}>`;
  }

  /** What follows its name. */
  read(p: AttrParser): DialectAttr {
    const { at } = p;
    const params: Record<string, Param> = {};
    if (this.mayBeBare && !p.sees("<")) return this.of(params);
    if (this.options.separator) this.readInOrder(p, params, this.options.separator.trim());
    else p.list("<", ">", () => this.readNamed(p, params));
    for (const [name, field] of this.fields) {
      if (field.required && !(name in params))
        p.fail(`'#${this.name}' is missing its required parameter '${name}'`, at);
    }
    return this.of(params);
  }

  private readInOrder(p: AttrParser, params: Record<string, Param>, separator: string): void {
    let before = "<";
    for (const [name, field] of this.fields) {
      p.expect(before);
      params[name] = field.read(p);
      before = separator;
    }
    p.expect(">");
  }

  private readNamed(p: AttrParser, params: Record<string, Param>): void {
    const { at } = p;
    const name = p.keyword("a parameter name");
    const field = this.fields.get(name);
    if (!field || name in params)
      p.fail(`duplicate or unknown parameter '${name}'; '#${this.name}' has ${[...this.fields.keys()].join(", ")}`, at);
    p.expect("=");
    params[name] = field!.read(p);
  }
}
