// Most instructions repeat an earlier one but for their names and a closing number. Such a line is recognised in one
// scan, and its op is made from what the earlier one gave, with no parsing.
import { type Dict, noAttrs } from "../ir/dict.ts";
import { type Block, SideTable, type Value } from "../ir/handles.ts";
import { type OpDef, Trait } from "../ir/op-def.ts";
import type { Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";
import { SequenceTable } from "../support/sequence-table.ts";
import { Class } from "../text/scanner.ts";
import type { Body } from "./body.ts";
import type { Constant } from "./constants.ts";
import type { Local } from "./lexer.ts";

/** What a line gave. */
interface Pattern {
  /** None for a phi. */
  readonly def: OpDef | undefined;
  readonly attrs: Dict;
  readonly results: readonly Type[];
  /** Spares the verifier finding it. */
  readonly opShape: number;
  /** For each operand: the constant, or else the type of the next name on the line. */
  readonly constants: readonly (Constant | undefined)[];
  readonly types: readonly Type[];
  /** Filled in anew for each line. */
  readonly values: Value[];
  readonly blocks: Block[];
}

enum Longest {
  Line = 1000,
  /** In digits that a number holds exactly. */
  Literal = 15,
}
const NO_LITERAL = -1;

/** Times a byte, it gives that byte four times. */
enum Each {
  Byte = 0x01010101,
}

export class Repeats {
  private readonly shapes = new SequenceTable(Longest.Line / 2 + 4);
  private readonly patterns: (Pattern | undefined)[] = [undefined];
  private readonly typeNames = new SideTable<Local>();
  // The line last scanned: the number of its text without names, its end, its names with their places, and the
  // number that follows its last name.
  private shape = 0;
  private end = 0;
  private nameCount = 0;
  private readonly names: Local[] = [];
  private readonly places: number[] = [];
  private literal = NO_LITERAL;

  constructor(private readonly body: Body) {
    const { p } = body;
    for (const { at } of p.outline.types.values()) this.typeNames.set(p.localAt(at + 1), 1);
  }

  /** Reads the instruction that comes next, up to its metadata, if an earlier one was like it. */
  repeat(): boolean {
    const { body, names, places, patterns } = this;
    this.shape = this.scan();
    if (this.shape === patterns.length) patterns.push(undefined);
    const pattern = patterns[this.shape];
    if (!pattern) return false;
    const { def, results, constants, types, values, blocks } = pattern;
    const { isNamed } = this;
    let next = isNamed ? 1 : 0;
    for (let i = 0; i < types.length; i++) {
      const isLiteral = this.literal !== NO_LITERAL && i === types.length - 1;
      const constant = isLiteral ? body.constants.integer(types[i], this.literal) : constants[i];
      values[i] = constant ? body.valueOf(constant) : body.local(names[next], types[i], places[next++]);
      if (!def) blocks[i] = body.blockNamed(names[next], places[next++]);
    }
    for (let i = 0; next < this.nameCount; i++) blocks[i] = body.blockNamed(names[next], places[next++]);
    let result: Value;
    if (def) {
      const op = body.add(def, values, results, pattern.attrs);
      if (def.has(Trait.Terminator)) body.endBlock(blocks);
      body.ir.noteShape(op, pattern.opShape);
      result = body.ir.result(op);
    } else result = body.phi(results[0], values, blocks);
    if (results.length) body.define(isNamed ? names[0] : undefined, result, body.at);
    body.p.moveTo(this.end);
    return true;
  }

  /** Whether the line's first name is that of its result. */
  private get isNamed(): boolean {
    return this.nameCount > 0 && this.places[0] === this.body.at;
  }

  /** Numbers the text up to the end of the line or its metadata, four bytes at a time; 0 if it is of no use. */
  private scan(): number {
    const { p } = this.body;
    const { bytes, view } = p;
    const { key } = this.shapes;
    const limit = Math.min(bytes.length - 4, p.at + Longest.Line);
    let length = 0;
    let count = 0;
    this.literal = NO_LITERAL;
    for (let at = p.at; at < limit && length < Longest.Line / 2; ) {
      const four = view.getInt32(at, true);
      // Where a byte is zero, taking one from each sets a top bit that was clear. The lowest such mark is exact.
      const a = four ^ (Each.Byte * Ascii.Percent);
      const b = four ^ (Each.Byte * Ascii.Newline);
      const c = four ^ (Each.Byte * Ascii.Bang);
      const marks = (((a - Each.Byte) & ~a) | ((b - Each.Byte) & ~b) | ((c - Each.Byte) & ~c)) & (Each.Byte << 7);
      if (!marks) {
        key[length++] = four;
        at += 4;
        continue;
      }
      const throughMark = marks ^ (marks - 1);
      key[length++] = four & throughMark;
      at += 3 - (Math.clz32(throughMark) >> 3);
      if (bytes[at] !== Ascii.Percent) {
        this.nameCount = count;
        this.end = bytes[at] === Ascii.Bang ? at - 2 : at;
        return this.shapes.number(length);
      }
      // Quoted names and those of types stay part of the text.
      if (bytes[++at] === Ascii.Quote) continue;
      const name = p.localAt(at);
      if (!name || this.typeNames.get(name)) continue;
      this.names[count] = name;
      this.places[count++] = at - 1;
      at = p.localEnd;
      // No text gives these two, as its first mark would have cut it short.
      key[length++] = Each.Byte * Ascii.Percent;
      if (bytes[at] === Ascii.Comma && p.isClass(at + 2, Class.Digit)) at = this.scanLiteral(at);
      if (this.literal !== NO_LITERAL) key[length++] = Each.Byte * Ascii.Bang;
    }
    return 0;
  }

  /** Passes over the comma and the number after it, if they end the instruction. */
  private scanLiteral(comma: number): number {
    const { p } = this.body;
    const { bytes } = p;
    const end = p.skipClass(comma + 2, Class.Digit);
    const isLast = p.byte(end) === Ascii.Newline || p.matches(end, ", !");
    if (!isLast || bytes[comma + 1] !== Ascii.Space || end - comma - 2 > Longest.Literal) return comma;
    let value = 0;
    for (let at = comma + 2; at < end; at++) value = 10 * value + bytes[at] - Ascii.Zero;
    this.literal = value;
    return end;
  }

  /** Remembers the line that `repeat` left, now that it is read, if its names are just what it gave and took. */
  learn(result: Value | undefined): void {
    const { body, names } = this;
    const { p, ir, op, operands, blocks } = body;
    if (!this.shape || !operands || p.end > this.end || p.at !== p.tokenAfter(this.end)) return;
    if (this.literal !== NO_LITERAL && typeof operands.at(-1) !== "object") return;
    const constants: (Constant | undefined)[] = [];
    const types: Type[] = [];
    let next = p.bytes[body.at] === Ascii.Percent ? 1 : 0;
    if (next && !this.isNamed) return;
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      const isConstant = typeof operand === "object";
      if (!isConstant && operand !== body.lookup(names[next++] ?? 0)) return;
      if (!op && blocks[i] !== body.labelled(names[next++] ?? 0)) return;
      constants.push(isConstant ? operand : undefined);
      types.push(body.typeOf(operand));
    }
    for (let i = 0; op && i < blocks.length; i++) if (blocks[i] !== body.labelled(names[next++] ?? 0)) return;
    if (next !== this.nameCount || (op && ir.resultCount(op) && !result)) return;
    this.patterns[this.shape] = {
      def: op && ir.def(op),
      attrs: op ? ir.attrs(op) : noAttrs,
      results: ir.types(result ? [result] : []),
      opShape: op ? ir.shapes.of(op) : 0,
      constants,
      types,
      values: new Array(types.length),
      blocks: new Array(blocks.length),
    };
  }
}
