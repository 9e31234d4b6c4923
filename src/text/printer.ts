// Prints MLIR text, byte for byte as mlir-opt does. Custom syntaxes call the public methods.

import { type Attr, type FloatAttr, type IntAttr, spellScalar } from "../ir/attributes.ts";
import type { Dict } from "../ir/dict.ts";
import type { Block, Edge, Loc, Op, Region, Value } from "../ir/handles.ts";
import { type Interned, intern, quote, type Speller, spellName, toByteString } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import { type LocationAttr, locationAttr, unknownLocation } from "../ir/location.ts";
import type { OpDef } from "../ir/op-def.ts";
import type { Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";
import { ByteWriter } from "../support/byte-writer.ts";
import { Aliases } from "./aliases.ts";
import { syntaxOf } from "./format.ts";
import { Numbering } from "./numbering.ts";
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
  private readonly gaps: ((inner: Speller) => string)[] = [];
  private readonly gapOffsets: number[] = [];
  /** What is left of each dictionary after each list of names is taken out. */
  private readonly remainders = new Map<readonly string[], Map<Dict, Dict>>();
  private readonly indents = ["\n"];
  private depth = 0;
  private defaultDialect = "builtin";

  constructor(
    readonly ir: Ir,
    root: Op,
    private readonly options: PrintOptions,
  ) {
    super(root === ir.module ? 4096 + 96 * ir.opLimit : 4096);
    this.numbering = new Numbering(ir, root, options.generic ?? false);
    this.stencils = new Stencils(this);
  }

  file(root: Op): Uint8Array {
    this.op(root);
    this.write("\n");
    if (!this.gaps.length && !this.ir.resources) return this.bytes();
    const { before, after } = this.aliases.definitions();
    const body = this.bytes();
    const out = new ByteWriter(2 * body.length).write(before());
    for (const [i, gap] of this.gaps.entries()) {
      out.append(body.subarray(this.gapOffsets[i - 1] ?? 0, this.gapOffsets[i])).write(gap(this.aliases.spell));
    }
    out.append(body.subarray(this.gapOffsets.at(-1) ?? 0)).write(after());
    return out.write(this.ir.resources && `\n${this.ir.resources}`).bytes();
  }

  /** Starts a line at the op's own depth, or `deeper` levels in. */
  newline(deeper = 0): this {
    const depth = this.depth + deeper;
    this.stencils.spoil();
    this.indents[depth] ??= `\n${"  ".repeat(depth)}`;
    return this.write(this.indents[depth]);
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
  spelled(spell: (inner: Speller) => string, deferred = false): this {
    let late = false;
    const text = spell((part) => {
      const known = this.aliases.use(part, deferred);
      late ||= known === undefined;
      return known ?? "";
    });
    if (!late) return this.write(text);
    this.stencils.spoil();
    this.gaps.push(spell);
    this.gapOffsets.push(this.length);
    return this;
  }

  private part(part: Interned): this {
    const text = this.aliases.use(part);
    return text === undefined ? this.spelled((inner) => inner(part)) : this.write(text);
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
    this.write(spellScalar(attr.type, attr.bits));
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
    return this.write("@").write(spellName(name));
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
    const { ir, length } = this;
    const id = this.numbering.ids[value];
    this.byte(Ascii.Percent);
    if (id < 0) this.write(this.numbering.names[~id]);
    else {
      this.number(id);
      const op = ir.definingOp(value);
      if (op && ir.resultCount(op) > 1) this.write("#").number(ir.position(value));
    }
    this.stencils.hole(length, value);
    return this;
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
    return locationAttr({ form: "file", file: toByteString(this.ir.source.name), line, column: loc - start + 1 });
  }

  // Ops, blocks and regions

  private op(op: Op): void {
    const { ir } = this;
    const def = ir.def(op);
    const location = this.options.debugInfo ? this.locationOf(ir.loc(op)) : undefined;
    if (location) this.aliases.use(location, true);
    this.results(op);
    const shape = def.dialect === this.defaultDialect ? 0 : ir.shapes.of(op);
    if (!this.stencils.print(shape, op)) this.spelledOp(op, def, shape);
    if (location) this.trailingLocation(location);
  }

  private trailingLocation(location: LocationAttr): void {
    this.spelled((inner) => ` loc(${inner(location)})`, true);
  }

  private spelledOp(op: Op, def: OpDef, shape: number): void {
    this.stencils.begin(shape, op);
    const syntax = this.options.generic ? undefined : syntaxOf(def);
    const short = def.dialect === this.defaultDialect && def.name.lastIndexOf(".") === def.dialect.length;
    if (syntax) syntax.print(this.write(short ? def.name.slice(def.dialect.length + 1) : def.name), op);
    else this.genericOp(op);
    this.stencils.end(shape);
  }

  private results(op: Op): void {
    const count = this.ir.resultCount(op);
    if (!count) return;
    const id = this.numbering.ids[this.ir.result(op)];
    if (count === 1) this.value(this.ir.result(op));
    else if (id < 0) this.values(this.ir.results(op));
    else this.write("%").number(id).write(":").number(count);
    this.write(" = ");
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

  region(region: Region, { entryArgs = true, terminators = true, emptyBlock = false }: RegionStyle = {}): this {
    const { ir, defaultDialect } = this;
    const entry = ir.firstBlock(region);
    this.defaultDialect = ir.def(ir.ownerOf(region)).spec.defaultDialect ?? "";
    this.write("{");
    for (let block = entry; block; block = ir.nextBlock(block)) {
      if (block !== entry || (entryArgs && ir.args(block).length) || (emptyBlock && !ir.firstOp(block)))
        this.header(block, block === entry);
      this.depth++;
      const hidden = terminators ? undefined : ir.lastOp(block);
      for (let op = ir.firstOp(block); op && op !== hidden; op = ir.nextOp(op)) this.newline().op(op);
      this.depth--;
    }
    this.defaultDialect = defaultDialect;
    return this.newline().write("}");
  }

  private header(block: Block, isEntry: boolean): void {
    const { ir, numbering } = this;
    this.newline().label(block);
    if (ir.args(block).length)
      this.write("(")
        .list(ir.args(block), (arg) => this.argument(arg))
        .write(")");
    this.write(":");
    const origins = ir.incoming(block).map((edge) => ir.origin(edge));
    if (origins.length > 1) this.write("  // ").number(origins.length).write(" preds: ");
    else if (origins.length) this.write("  // pred: ");
    else if (!isEntry) this.write("  // no predecessors");
    this.list(
      origins.sort((a, b) => numbering.blocks.get(a) - numbering.blocks.get(b)),
      (origin) => this.label(origin),
    );
  }
}
