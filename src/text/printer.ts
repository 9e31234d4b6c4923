// Prints MLIR text, byte for byte as mlir-opt does. Custom syntaxes call the public methods.

import type { Attr, FloatAttr, IntAttr } from "../ir/attributes.ts";
import type { Dict } from "../ir/dict.ts";
import type { Block, Edge, Loc, Op, Region, Value } from "../ir/handles.ts";
import { type Interned, intern, quote, type Speller, spellName, toByteString } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import { type LocationAttr, locationAttr, unknownLocation } from "../ir/location.ts";
import { dialectId, type OpDef } from "../ir/op-def.ts";
import type { Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";
import { ByteWriter } from "../support/byte-writer.ts";
import { sortShort } from "../support/sort.ts";
import { Aliases } from "./aliases.ts";
import { syntaxOf } from "./format.ts";
import { Id, Naming, Numbering } from "./numbering.ts";
import { genericForm } from "./properties.ts";
import { Stencils } from "./stencils.ts";

export interface PrintOptions {
  readonly generic?: boolean;
  readonly debugInfo?: boolean;
}

export interface RegionStyle {
  /** False where the op's own syntax has named the entry block's arguments. */
  readonly entryArgs?: boolean;
  readonly terminators?: boolean;
  /** Shows the label of an entry block that has no ops. */
  readonly emptyBlock?: boolean;
}

const PLAIN: RegionStyle = {};
const BODY: RegionStyle = { entryArgs: false };
const ascending = (a: number, b: number): number => a - b;
const NO_NAMES: readonly string[] = [];

export function printBytes(ir: Ir, root: Op = ir.module, options: PrintOptions = {}): Uint8Array {
  return new Printer(ir, root, options).file(root);
}

export function print(ir: Ir, root: Op = ir.module, options: PrintOptions = {}): string {
  return new TextDecoder().decode(printBytes(ir, root, options));
}

export class Printer extends ByteWriter {
  private readonly numbering: Numbering;
  private readonly stencils: Stencils;
  private readonly aliases = new Aliases();
  /** Text that waits for the aliases, and where it goes. */
  readonly gaps: (Interned | ((inner: Speller) => string))[] = [];
  private readonly gapOffsets: number[] = [];
  /** What is left of each dictionary after each list of names is taken out. */
  private readonly remainders = new Map<readonly string[], Map<Dict, Dict>>();
  private readonly fileName: string;
  private depth = 0;
  private defaultDialect = dialectId("builtin");

  constructor(
    readonly ir: Ir,
    root: Op,
    private readonly options: PrintOptions,
  ) {
    super(root === ir.module ? 4096 + (options.debugInfo ? 300 : 200) * ir.opLimit : 4096);
    this.numbering = new Numbering(ir, root, options.generic ?? false);
    this.stencils = new Stencils(this);
    this.fileName = options.debugInfo ? toByteString(ir.source.name) : "";
  }

  file(root: Op): Uint8Array {
    this.op(root);
    this.write("\n");
    if (!this.gaps.length && !this.ir.resources) return this.bytes();
    // The whole is written again after the draft, with the gaps filled.
    const { aliases, gaps, gapOffsets, length } = this;
    const aliased = aliases.name();
    for (const entry of aliased) if (!entry.deferred) this.write(aliases.definition(entry));
    for (let i = 0; i < gaps.length; i++) {
      const gap = gaps[i];
      this.repeat(i && gapOffsets[i - 1], gapOffsets[i]).write(
        typeof gap === "function" ? gap(aliases.spell) : aliases.spell(gap),
      );
    }
    this.repeat(gapOffsets.at(-1) ?? 0, length);
    for (const entry of aliased) if (entry.deferred) this.write(aliases.definition(entry));
    return this.write(this.ir.resources && `\n${this.ir.resources}`)
      .bytes()
      .subarray(length);
  }

  /** Starts a line at the op's own depth, or `deeper` levels in. */
  newline(deeper = 0): this {
    this.stencils.spoil();
    return this.indented(2 * (this.depth + deeper));
  }

  list<T>(items: readonly T[], each: (item: T, index: number) => unknown): this {
    for (let i = 0; i < items.length; i++) {
      if (i) this.write(", ");
      each(items[i], i);
    }
    return this;
  }

  // Types and attributes

  /** Text that is made from types or attributes in some other way than their own. */
  spelled(spell: (inner: Speller) => string): this {
    let late = false;
    const text = spell((part) => {
      const known = this.aliases.use(part);
      late ||= known === undefined;
      return known ?? "";
    });
    return late ? this.gap(spell) : this.write(text);
  }

  gap(filling: Printer["gaps"][number]): this {
    this.stencils.gapHole(this.gaps.push(filling) - 1);
    this.gapOffsets.push(this.length);
    return this;
  }

  private part(part: Interned): this {
    const text = this.aliases.use(part);
    return text === undefined ? this.gap(part) : this.write(text);
  }

  type(type: Type): this {
    return this.part(type);
  }

  attr(attr: Attr): this {
    return this.stencils.isLiteral(attr) ? this.literal(attr).write(" : ").type(attr.type) : this.part(attr);
  }

  /** The number of a constant, without its type. */
  literal(attr: IntAttr | FloatAttr): this {
    const { length } = this;
    this.write(attr.literal);
    this.stencils.literalHole(length);
    return this;
  }

  types(types: readonly Type[]): this {
    return this.list(types, (type) => this.type(type));
  }

  /** One type bare; any other number in parentheses. */
  resultTypes(types: readonly Type[]): this {
    return types.length === 1 && types[0].kind !== "function"
      ? this.type(types[0])
      : this.write("(").types(types).write(")");
  }

  symbol(name: string): this {
    const { length } = this;
    this.byte(Ascii.At).write(spellName(name));
    this.stencils.symbolHole(length, name);
    return this;
  }

  /** ` {…}` with the op's attributes, but for those `shown`, which must be the same list each time. */
  attrDict(op: Op, shown: readonly string[] = NO_NAMES, withKeyword = false): this {
    const attrs = this.ir.attrs(op);
    if (attrs.size <= shown.length && attrs.names.every((name) => shown.includes(name))) return this;
    const remainders = this.remainders.get(shown) ?? intern(this.remainders, shown, () => new Map());
    const rest =
      remainders.get(attrs) ?? intern(remainders, attrs, () => attrs.filter((name) => !shown.includes(name)));
    return this.dictionary(rest, withKeyword ? " attributes " : " ");
  }

  /** `prefix` and the dictionary, unless that is empty. */
  dictionary(attrs: Dict, prefix = " "): this {
    return attrs.size ? this.write(prefix).attr(attrs) : this;
  }

  // Values

  value(value: Value): this {
    const { length } = this;
    this.name(value);
    this.stencils.hole(length, value);
    return this;
  }

  /** `value`, for a stencil to call. */
  name(value: Value): void {
    const id = this.numbering.ids[value];
    if ((id & Id.Mask) === Naming.Number) this.marked(Ascii.Percent, id >> Id.Bits);
    else this.longName(value, id & Id.Mask, id >> Id.Bits);
  }

  private longName(value: Value, naming: Naming, number: number): void {
    if (naming === Naming.Argument) this.write("%arg").number(number);
    else if (naming === Naming.Text) this.byte(Ascii.Percent).write(this.numbering.names[number]);
    else this.marked(Ascii.Percent, number).marked(Ascii.Hash, this.ir.position(value));
  }

  values(values: readonly Value[]): this {
    for (let i = 0; i < values.length; i++) (i ? this.write(", ") : this).value(values[i]);
    return this;
  }

  typeOf(value: Value): this {
    return this.type(this.ir.type(value));
  }

  typesOf(values: readonly Value[]): this {
    for (let i = 0; i < values.length; i++) (i ? this.write(", ") : this).typeOf(values[i]);
    return this;
  }

  /** `%a, %b : type, type`. */
  typedValues(values: readonly Value[]): this {
    return this.values(values).write(" : ").typesOf(values);
  }

  functionalType(inputs: readonly Value[], results: readonly Value[]): this {
    return this.write("(").typesOf(inputs).write(") -> ").resultTypes(this.ir.types(results));
  }

  /** `%arg: type {attributes} loc(…)`. */
  argument(arg: Value, attrs?: Dict): this {
    this.value(arg).write(": ").typeOf(arg);
    if (attrs) this.dictionary(attrs);
    if (!this.options.debugInfo) return this;
    this.stencils.spoil();
    // MLIR gives the location of an argument in full, and so puts its alias ahead of the ops.
    const location = this.locationOf(this.ir.argLocs.get(arg));
    this.aliases.use(location);
    return this.write(" ").spelled((inner) => location.spell(inner));
  }

  private locationOf(loc: Loc | undefined): LocationAttr {
    if (loc === undefined) return unknownLocation;
    const stated = this.ir.statedLocation(loc);
    if (stated) return stated;
    const { line, start } = this.ir.source.lineAt(loc);
    return locationAttr({ form: "file", file: this.fileName, line, column: loc - start + 1 });
  }

  // Ops, blocks and regions

  private op(op: Op): void {
    const { ir } = this;
    const location = this.options.debugInfo ? this.locationOf(ir.loc(op)) : undefined;
    if (location) this.aliases.use(location, true);
    const results = ir.resultCount(op);
    if (results === 1) this.name(ir.result(op));
    else if (results) this.results(op);
    const shape = ir.notedShape(op) || ir.shapes.of(op);
    // An op drops its dialect's name where that is the default.
    const kind = shape && 2 * shape + Number(ir.def(op).dialectId === this.defaultDialect);
    if (!this.stencils.print(kind, op)) this.spelledOp(op, ir.def(op), kind);
    if (location) this.write(" loc(").gap(location).write(")");
  }

  private spelledOp(op: Op, def: OpDef, kind: number): void {
    this.stencils.begin(kind, op);
    if (this.ir.resultCount(op)) this.write(" = ");
    const syntax = this.options.generic ? undefined : syntaxOf(def);
    const short = def.dialectId === this.defaultDialect && def.name.lastIndexOf(".") === def.dialect.length;
    if (syntax) syntax.print(this.write(short ? def.name.slice(def.dialect.length + 1) : def.name), op);
    else this.genericOp(op);
    this.stencils.end();
  }

  private results(op: Op): void {
    const { ir } = this;
    const id = this.numbering.ids[ir.result(op)];
    if ((id & Id.Mask) === Naming.Member)
      this.marked(Ascii.Percent, id >> Id.Bits).marked(Ascii.Colon, ir.resultCount(op));
    else for (let i = 0; i < ir.resultCount(op); i++) (i ? this.write(", ") : this).name(ir.result(op, i));
  }

  private genericOp(op: Op): void {
    const { ir } = this;
    const { operands, properties, attrs } = genericForm(ir, op);
    this.write(quote(ir.def(op).name))
      .write("(")
      .values(operands)
      .write(")");
    if (ir.edgeCount(op))
      this.write("[")
        .list(ir.edges(op), (edge) => this.label(ir.target(edge)))
        .write("]");
    if (properties) this.write(" <").attr(properties).write(">");
    if (ir.regionCount(op))
      this.write(" (")
        .list(ir.regions(op), (region) => this.region(region, { emptyBlock: true }))
        .write(")");
    this.dictionary(attrs).write(" : ").functionalType(operands, ir.results(op));
  }

  label(block: Block): this {
    const { length } = this;
    this.write("^bb").number(this.numbering.blocks.get(block));
    this.stencils.hole(length, -block);
    return this;
  }

  /** `^block`, or `^block(%a : type)`. */
  edge(edge: Edge): this {
    this.label(this.ir.target(edge));
    return this.ir.edgeArgCount(edge) ? this.write("(").typedValues(this.ir.edgeArgs(edge)).write(")") : this;
  }

  region(region: Region, style: RegionStyle = PLAIN): this {
    const { ir, defaultDialect } = this;
    const entry = ir.firstBlock(region);
    this.stencils.spoil();
    this.defaultDialect = ir.def(ir.ownerOf(region)).innerDialectId;
    this.byte(Ascii.OpeningBrace);
    for (let block = entry; block; block = ir.nextBlock(block)) {
      if (
        block !== entry ||
        (style.entryArgs !== false && ir.args(block).length) ||
        (style.emptyBlock && !ir.firstOp(block))
      )
        this.header(block, block === entry);
      this.ops(ir.firstOp(block), style.terminators === false ? ir.lastOp(block) : undefined);
    }
    this.defaultDialect = defaultDialect;
    return this.newline().byte(Ascii.ClosingBrace);
  }

  /** The op's one region, if it has a block, as the last thing in its syntax. The arguments have been named. */
  body(op: Op): this {
    if (!this.ir.firstBlock(this.ir.region(op))) return this;
    this.stencils.end(true);
    return this.byte(Ascii.Space).region(this.ir.region(op), BODY);
  }

  private ops(first: Op | undefined, end: Op | undefined): void {
    this.depth++;
    for (let op = first; op && op !== end; op = this.ir.nextOp(op)) this.indented(2 * this.depth).op(op);
    this.depth--;
  }

  private header(block: Block, isEntry: boolean): void {
    const { ir, numbering } = this;
    const args = ir.args(block);
    this.newline().label(block);
    for (let i = 0; i < args.length; i++) this.write(i ? ", " : "(").argument(args[i]);
    this.write(args.length ? "):" : ":");
    const origins: number[] = [];
    for (let edge = ir.firstIncoming(block); edge; edge = ir.nextIncoming(edge))
      origins.push(numbering.blocks.get(ir.origin(edge)));
    if (origins.length > 1) this.write("  // ").number(origins.length).write(" preds: ");
    else if (origins.length) this.write("  // pred: ");
    else if (!isEntry) this.write("  // no predecessors");
    sortShort(origins, ascending);
    for (let i = 0; i < origins.length; i++) this.write(i ? ", ^bb" : "^bb").number(origins[i]);
  }
}
