// Reads attributes, locations and the definitions of aliases.

import {
  type Attr,
  arrayAttr,
  boolAttr,
  DistinctAttr,
  denseArrayAttr,
  opaqueAttr,
  type SymbolAttr,
  stringAttr,
  symbolAttr,
  typeAttr,
  unitAttr,
} from "../ir/attributes.ts";
import type { EnumAttr, Enumeration } from "../ir/dialect-attributes.ts";
import { type Dict, dictOf } from "../ir/dict.ts";
import { SideTable } from "../ir/handles.ts";
import { allInterned, intern } from "../ir/interned.ts";
import { type LocationAttr, locationAttr, unknownLocation } from "../ir/location.ts";
import { f64, i64, type Type, widthOf } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";
import { parseAffine } from "./affine.ts";
import { literalAttr, literalBits, parseDense, parseLiteral, parseSparse } from "./literals.ts";
import { Class, type Word } from "./scanner.ts";
import { TypeParser } from "./type-parser.ts";

/** A dictionary up to this long is remembered by its text. */
const LONGEST_REMEMBERED = 400;

export class AttrParser extends TypeParser {
  /** One more than the id of what each `#name` stands for. */
  private readonly attrAliases = new SideTable<Word>();
  /** Where the last number started that was read as an attribute. */
  numberStart = 0;
  private readonly distincts = new Map<number, DistinctAttr>();
  private readonly dictionaries = new Map<Word, Dict>();

  /** With `type`, a literal has that type and none follows it. */
  attribute(type?: Type): Attr {
    return this.optionalAttribute(type) ?? this.expected("an attribute value");
  }

  optionalAttribute(type?: Type): Attr | undefined {
    if (this.seesNumber) return this.number(type);
    if (this.sees('"')) return stringAttr(this.string(), type ?? this.colonType());
    if (this.sees("@")) return this.symbolReference();
    if (this.sees("#")) return this.nested(() => this.dialectAttribute());
    if (this.sees("[")) return arrayAttr(this.nested(() => this.list("[", "]", () => this.attribute())));
    if (this.sees("{")) return this.dictionary();
    const keyword = this.peekKeyword();
    if (Object.hasOwn(KEYWORD_ATTRS, keyword)) {
      this.expect(keyword);
      return this.nested(() => KEYWORD_ATTRS[keyword](this, type));
    }
    const value = this.optionalType();
    return value && typeAttr(value);
  }

  colonType(): Type | undefined {
    return this.accept(":") ? this.type() : undefined;
  }

  private number(known: Type | undefined): Attr {
    this.numberStart = this.at;
    const literal = parseLiteral(this);
    const type = known ?? this.colonType() ?? (literal.form === "float" ? f64 : i64);
    return literalAttr(this, literal, type);
  }

  dictionary(): Dict {
    // The same few dictionaries stand on most ops. The text up to the first closing brace is the key where that is all of it.
    const limit = Math.min(this.bytes.length, this.at + LONGEST_REMEMBERED);
    let end = this.at;
    while (end < limit && this.bytes[end] !== Ascii.ClosingBrace) end++;
    const word = end < limit ? this.wordAt(this.at, ++end) : 0;
    const known = this.dictionaries.get(word);
    if (known) {
      this.moveTo(end);
      return known;
    }
    const names = new Set<string>();
    const result = dictOf(this.nested(() => this.list("{", "}", () => this.entry(names))));
    if (word && this.end === end) this.dictionaries.set(word, result);
    return result;
  }

  private entry(names: Set<string>): [string, Attr] {
    const start = this.at;
    const name = this.sees('"') ? this.string() : this.keyword("an attribute name");
    if (!name) this.fail("expected valid attribute name", start);
    if (names.has(name)) this.fail(`duplicate key '${name}' in dictionary attribute`, start);
    names.add(name);
    return [name, this.accept("=") ? this.attribute() : unitAttr];
  }

  /** `@name`, without the `@`. */
  symbol(): string {
    if (!this.sees("@")) this.expected("a symbol name such as '@name'");
    this.at++;
    return this.sees('"') ? this.string() : this.keyword("a letter or '_' after '@'");
  }

  private symbolReference(): SymbolAttr {
    const name = this.symbol();
    const nested: string[] = [];
    while (this.accept("::")) nested.push(this.symbol());
    return symbolAttr(name, nested);
  }

  /** One keyword of an enumeration, or a list of its flags. */
  enumeration(family: Enumeration): EnumAttr {
    const separator = family.spec.separator?.trim();
    let value = 0;
    do {
      const start = this.at;
      const keyword = this.sees('"') ? this.string() : this.peekKeyword() && this.keyword();
      value |= family.cases.get(keyword) ?? this.fail(`expected one of: ${[...family.cases.keys()].join(", ")}`, start);
    } while (separator && this.accept(separator));
    return family.fromValue(value)!;
  }

  /** A name with its sigil, such as `#`. */
  private suffixWord(): Word {
    const end = this.skipClass(this.at + 1, Class.Suffix);
    return end > this.at + 1 ? this.takeWord(end) : this.fail("expected a name after this character");
  }

  protected attrAlias(word: Word): Attr | undefined {
    return this.attrAliases.get(word) ? (allInterned[this.attrAliases.get(word) - 1] as Attr) : undefined;
  }

  protected aliasDefinition(): void {
    const start = this.at;
    const isType = this.sees("!");
    const word = this.suffixWord();
    const name = (): string => this.textOf(word).slice(1);
    if (this.holdsDot(start, this.end)) this.fail("names with a '.' are reserved for dialect-defined names", start);
    if (isType ? this.typeAliases.has(name()) : this.attrAlias(word))
      this.fail(`redefinition of ${isType ? "type" : "attribute"} alias id '${name()}'`, start);
    this.expect("=");
    const part = this.defining(() => (isType ? this.type() : this.attribute()));
    if (isType) this.typeAliases.set(name(), part as Type);
    else this.attrAliases.set(word, part.id + 1);
  }

  protected holdsDot(start: number, end: number): boolean {
    while (start < end && this.bytes[start] !== Ascii.Dot) start++;
    return start < end;
  }

  private dialectAttribute(): Attr {
    const start = this.at;
    const word = this.suffixWord();
    const hasBody = this.matches(this.end, "<");
    const known = hasBody ? undefined : this.attrAlias(word);
    if (known) return this.mention(known, start, 1);
    const name = this.textOf(word).slice(1);
    if (!hasBody && !name.includes(".")) this.fail(`undefined symbol alias id '${name}'`, start);
    const parsed = this.dialectSymbol(name, start, (dialect, mnemonic) => {
      const family = this.registry.enumerations.get(`${dialect}.${mnemonic}`);
      if (!family) return this.registry.dialects.get(dialect)!.parseAttr?.(this, mnemonic);
      if (!family.spec.spaced) this.expect("<");
      const attr = this.enumeration(family);
      if (!family.spec.spaced) this.expect(">");
      return attr;
    });
    return parsed ?? opaqueAttr(this.opaqueText("#", name), this.colonType());
  }

  protected parseDialectType(dialect: string, mnemonic: string): Type | undefined {
    return this.registry.dialects.get(dialect)!.parseType?.(this, mnemonic);
  }

  protected aliased(text: string, at: number): Attr | Type | undefined {
    return text[0] === "!" ? this.typeAliases.get(text.slice(1)) : this.attrAlias(this.wordAt(at, at + text.length));
  }

  /** What follows `distinct`. */
  distinct(): Attr {
    const start = this.at;
    this.expect("[");
    const number = this.integer();
    this.expect("]");
    const [content = unitAttr] = this.list("<", ">", () => this.attribute());
    const attr = intern(this.distincts, number, () => new DistinctAttr(content));
    return attr.content === content
      ? attr
      : this.fail(`referenced attribute does not match previous definition: ${attr.content}`, start);
  }

  /** What follows `loc`. */
  parenthesizedLocation(): LocationAttr {
    this.expect("(");
    const location = this.location();
    this.expect(")");
    return location;
  }

  private location(): LocationAttr {
    const start = this.at;
    if (this.sees('"')) {
      const name = this.string();
      return this.accept(":") ? this.fileLocation(name) : this.namedLocation(name);
    }
    const inner = (): LocationAttr => this.nested(() => this.location());
    if (this.sees("#")) {
      const attr = this.attribute();
      return attr.kind === "location" ? attr : this.fail(`expected location, but found '${attr}'`, start);
    }
    if (this.accept("unknown")) return unknownLocation;
    if (this.accept("callsite")) {
      this.expect("(");
      const callee = inner();
      this.expect("at");
      const caller = inner();
      this.expect(")");
      return locationAttr({ form: "callsite", callee, caller });
    }
    if (this.accept("fused")) {
      const [metadata] = this.sees("<") ? this.list("<", ">", () => this.attribute()) : [];
      return fuse(this.list("[", "]", inner), metadata);
    }
    return this.expected("location instance");
  }

  private namedLocation(name: string): LocationAttr {
    const child = this.sees("(") ? this.nested(() => this.parenthesizedLocation()) : undefined;
    return locationAttr({ form: "name", name, child: child === unknownLocation ? undefined : child });
  }

  private fileLocation(file: string): LocationAttr {
    const line = this.integer();
    const column = this.accept(":") ? this.integer() : 0;
    if (!this.accept("to")) return locationAttr({ form: "file", file, line, column });
    const endLine = this.sees(":") ? line : this.integer();
    this.expect(":");
    const end = { line: endLine, column: this.integer() };
    return locationAttr({
      form: "file",
      file,
      line,
      column,
      end: endLine === line && end.column === column ? undefined : end,
    });
  }
}

/** As MLIR does: nested lists with the same metadata are flattened, and repeats and unknowns dropped. */
function fuse(locations: readonly LocationAttr[], metadata: Attr | undefined): LocationAttr {
  const flat = locations.flatMap((each) =>
    each.location.form === "fused" && each.location.metadata === metadata ? each.location.parts : each,
  );
  const parts = [...new Set(flat)].filter((each) => each !== unknownLocation);
  if (!metadata && parts.length < 2) return parts[0] ?? unknownLocation;
  return locationAttr({ form: "fused", parts: parts.length ? parts : [unknownLocation], metadata });
}

function parseDenseArray(p: AttrParser): Attr {
  p.expect("<");
  const start = p.at;
  const element = p.type();
  if ((element.kind !== "int" && element.kind !== "float") || (widthOf(element) % 8 && widthOf(element) !== 1)) {
    p.fail(`expected an integer or float type of whole bytes, got '${element}'`, start);
  }
  const bits = p.accept(":") ? p.commaList(() => literalBits(p, parseLiteral(p), element)) : [];
  p.expect(">");
  return denseArrayAttr(element, bits);
}

function parseStrided(p: AttrParser): Attr {
  const size = (): string => (p.accept("?") ? "?" : String(p.bigInteger()));
  p.expect("<");
  const strides = p.list("[", "]", size);
  let offset = "0";
  if (p.accept(",")) {
    p.expect("offset");
    p.expect(":");
    offset = size();
  }
  p.expect(">");
  return opaqueAttr(`strided<[${strides.join(", ")}]${offset === "0" ? "" : `, offset: ${offset}`}>`);
}

const KEYWORD_ATTRS: Record<string, (p: AttrParser, type: Type | undefined) => Attr> = {
  true: () => boolAttr(true),
  false: () => boolAttr(false),
  unit: () => unitAttr,
  array: parseDenseArray,
  dense: parseDense,
  sparse: parseSparse,
  strided: parseStrided,
  dense_resource: (p, type) =>
    opaqueAttr(`dense_resource${p.sees("<") ? p.balancedText() : p.expected("'<'")}`, type ?? p.colonType()),
  affine_map: (p) => opaqueAttr(parseAffine(p, "map")),
  affine_set: (p) => opaqueAttr(parseAffine(p, "set")),
  distinct: (p) => p.distinct(),
  loc: (p) => p.parenthesizedLocation(),
};
