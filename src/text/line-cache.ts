// Most lines of a large file repeat an earlier one but for their `%value` and `^block` names, or a constant's number.
// The parser reads each distinct line once, and its repeats are built from what that gave, with no grammar involved.

import { scalarAttr } from "../ir/attributes.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { type Block, type Op, SideTable, type Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import type { OpDef } from "../ir/op-def.ts";
import { literalOf } from "../ir/shapes.ts";
import type { Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";
import { SequenceTable } from "../support/sequence-table.ts";
import { literalBits, parseLiteral } from "./literals.ts";
import { Class, type Scanner } from "./scanner.ts";
import type { Scopes } from "./scopes.ts";

/** Values to pass on: for each, which of the line's names gives it and the id of the type that it must have. */
interface ValueList {
  readonly names: readonly number[];
  readonly types: readonly number[];
  /** Filled anew for each op. */
  readonly values: Value[];
}

interface Template {
  readonly def: OpDef;
  readonly attrs: Dict;
  readonly shape: number;
  /** The type of the line's number, where that differs from line to line. */
  readonly literalType: Type | undefined;
  readonly results: readonly Type[];
  readonly operands: ValueList;
  readonly targets: readonly number[];
  readonly edgeArgs: readonly ValueList[];
}

const LONGEST_LINE = 1024;
const SIGHTINGS = 4;

/** Four equal bytes. */
enum Four {
  Ones = 0x01010101,
  TopBits = Ones << 7,
  Newlines = Ones * 0x0a,
  Quotes = Ones * 0x22,
  Percents = Ones * 0x25,
  Carets = Ones * 0x5e,
}

/** Sets the top bit of the first byte that is zero, and of none before it. */
const zeroBytes = (four: number): number => (four - Four.Ones) & ~four;

export class LineCache {
  private readonly lines = new SequenceTable(LONGEST_LINE + 2);
  private readonly templates: Template[] = [];
  /** By the number of a line: how often it was read, and one more than the index of its template. */
  private readonly sightings = new SideTable<number>();
  private readonly templateAt = new SideTable<number>();
  // The line that was last scanned: its number, where it ends, where the next token starts, and its names with their offsets.
  private line = 0;
  private lineEnd = 0;
  private next = 0;
  private nameCount = 0;
  private literalStart = 0;
  /** 0 where the line has no such number. */
  private literalEnd = 0;
  private readonly names = new Int32Array(LONGEST_LINE);
  private readonly offsets = new Int32Array(LONGEST_LINE);

  constructor(
    private readonly p: Scanner,
    private readonly ir: Ir,
    private readonly scopes: Scopes,
  ) {}

  /** Builds the op whose name comes next, if its line is known and its operands are defined with the right types. */
  replay(): Op | undefined {
    const { p, ir } = this;
    this.line = this.scan();
    const known = this.templateAt.get(this.line);
    if (!known) return undefined;
    const template = this.templates[known - 1];
    if (!this.fill(template.operands)) return undefined;
    const { targets, edgeArgs } = template;
    for (let i = 0; i < edgeArgs.length; i++) if (!this.fill(edgeArgs[i])) return undefined;
    const { at } = p;
    const attrs = template.literalType ? this.literalAttrs(template.literalType) : template.attrs;
    const op = ir.createOp(template.def, template.operands.values, template.results, attrs, at);
    if (targets.length) this.link(op, template);
    ir.noteShape(op, template.shape);
    p.end = this.lineEnd;
    p.at = this.next;
    return op;
  }

  private literalAttrs(type: Type): Dict {
    const { p } = this;
    p.at = this.literalStart;
    return noAttrs.with("value", scalarAttr(type, literalBits(p, parseLiteral(p), type)));
  }

  private link(op: Op, { targets, edgeArgs }: Template): void {
    const blocks = targets.map((name) => this.scopes.useBlock(this.names[name], this.offsets[name]));
    this.ir.setSuccessors(
      op,
      blocks,
      edgeArgs.map(({ values }) => values),
    );
  }

  private fill({ names, types, values }: ValueList): boolean {
    for (let i = 0; i < names.length; i++) {
      const value = this.scopes.defined(this.names[names[i]]);
      if (!value || this.ir.typeId(value) !== types[i]) return false;
      values[i] = value;
    }
    return true;
  }

  /** Numbers the rest of the line without its names, reading four bytes at a time. 0 if it cannot be cached. */
  private scan(): number {
    const { p, names, offsets } = this;
    const { bytes, view } = p;
    const { key } = this.lines;
    const limit = Math.min(bytes.length - 4, p.at + LONGEST_LINE);
    let at = p.at;
    let count = 0;
    let length = 0;
    let quoted = false;
    for (;;) {
      if (at >= limit) return 0;
      const four = view.getInt32(at, true);
      const stops =
        (zeroBytes(four ^ Four.Newlines) |
          zeroBytes(four ^ Four.Percents) |
          zeroBytes(four ^ Four.Carets) |
          zeroBytes(four ^ Four.Quotes)) &
        Four.TopBits;
      if (stops === 0) {
        key[length++] = four;
        at += 4;
        continue;
      }
      const spareBits = Math.clz32(stops & -stops);
      key[length++] = four << spareBits;
      at += 3 - (spareBits >> 3);
      const stop = bytes[at];
      if (stop === Ascii.Newline) break;
      if (stop === Ascii.Quote || quoted) {
        if (bytes[at - 1] === Ascii.Backslash) return 0;
        quoted = quoted !== (stop === Ascii.Quote);
        at++;
        continue;
      }
      const end = p.skipClass(at + 1, Class.Suffix);
      if (p.byte(end) === Ascii.Hash) return 0;
      offsets[count] = at;
      names[count++] = p.wordAt(at, end);
      at = end;
    }
    this.lineEnd = at;
    this.nameCount = count;
    this.next = p.tokenAfter(at);
    this.literalEnd = 0;
    if (count === 0 && this.findLiteral()) {
      // No run of text gives this key, as each ends in a newline. With no type after it, a number's form gives its type.
      key[0] = p.wordAt(p.at, this.literalStart);
      key[1] = p.wordAt(this.literalEnd, at);
      key[2] = Number(p.byte(p.skipClass(this.literalStart + 1, Class.Digit)) === Ascii.Dot);
      length = 3;
    }
    key[length] = this.tokenClass(this.next);
    return this.lines.number(length + 1);
  }

  /** Looks for a decimal number that stands right after the op's name. */
  private findLiteral(): boolean {
    const { p } = this;
    const { at } = p;
    p.at = this.literalStart = p.skipClass(at, Class.Identifier) + 1;
    const end = p.seesNumber ? p.floatEnd() || p.skipClass(p.at + 1, Class.Digit) : 0;
    p.at = at;
    this.literalEnd = end < this.lineEnd && !p.isClass(end, Class.Identifier) ? end : 0;
    return this.literalEnd > 0;
  }

  /** Whether an op goes on past its line can depend on the next token. All names with a dot are alike in that, as none is a keyword. */
  private tokenClass(at: number): number {
    const { p } = this;
    const end = p.skipClass(at, Class.Letter);
    if (end === at) return p.byte(at);
    return p.byte(end) === Ascii.Dot ? 0 : -p.wordAt(at, p.skipClass(end, Class.Identifier));
  }

  /** Offers the op that the parser has just read where `replay` gave none. A line is learnt once it has come often enough to repay that. */
  learn(op: Op): void {
    const { p, ir, line } = this;
    if (!line || this.templateAt.get(line) || ir.regionCount(op) || ir.loc(op) < 0) return;
    this.sightings.set(line, this.sightings.get(line) + 1);
    if (this.sightings.get(line) < SIGHTINGS || p.end > this.lineEnd || p.at <= this.lineEnd) return;
    const template = this.literalEnd && !literalOf(ir, op) ? undefined : this.templateOf(op);
    if (template) this.templateAt.set(line, this.templates.push(template));
  }

  /** None unless each name of the line stands for a different operand or successor. */
  private templateOf(op: Op): Template | undefined {
    const { ir, scopes } = this;
    const names = [...this.names.subarray(0, this.nameCount)];
    const named: (Value | 0)[] = names.map((name) => scopes.defined(name));
    const blocks: (Block | undefined)[] = names.map((name) => scopes.knownBlock(name));
    const listOf = (values: Value[]): ValueList => ({
      names: values.map((value) => named.indexOf(value)),
      types: values.map((value) => ir.typeId(value)),
      values,
    });
    const operands = listOf(ir.operands(op));
    const edgeArgs = ir.edges(op).map((edge) => listOf(ir.edgeArgs(edge)));
    const targets = ir.edges(op).map((edge) => blocks.indexOf(ir.target(edge)));
    const used = new Set([...operands.names, ...targets, ...edgeArgs.flatMap((list) => list.names)]);
    if (used.size !== names.length || used.has(-1)) return undefined;
    return {
      def: ir.def(op),
      attrs: ir.attrs(op),
      shape: ir.shapes.of(op),
      literalType: this.literalEnd ? literalOf(ir, op)!.type : undefined,
      results: ir.types(ir.results(op)),
      operands,
      targets,
      edgeArgs,
    };
  }
}
