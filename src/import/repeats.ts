// Most instructions repeat an earlier one but for the names of their operands. Such a line is recognised in one scan,
// and its op is made from what the earlier one gave, with no parsing.
import type { Dict } from "../ir/dict.ts";
import { SideTable, type Value } from "../ir/handles.ts";
import { type OpDef, Trait } from "../ir/op-def.ts";
import type { Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";
import { SequenceTable } from "../support/sequence-table.ts";
import { type Body, type Local, localAt } from "./body.ts";
import type { Constant, Operand } from "./constants.ts";

/** What a line gave. */
export interface Pattern {
  readonly def: OpDef;
  readonly attrs: Dict;
  readonly results: readonly Type[];
  /** Spares the verifier finding it. */
  readonly opShape: number;
  /** For each operand: the constant, or else the type of the next name on the line. */
  readonly constants: readonly (Constant | undefined)[];
  readonly types: readonly Type[];
}

const LONGEST_LINE = 1000;
/** The bytes that end the scan, or start a name or string. */
const STOPS = Uint8Array.from({ length: 256 }, (_, byte) => Number('\n;!%"'.includes(String.fromCharCode(byte))));

export class Repeats {
  private readonly shapes = new SequenceTable(LONGEST_LINE / 4 + 2);
  private readonly patterns: (Pattern | undefined)[] = [undefined];
  private readonly typeNames = new SideTable<Local>();
  // The line last scanned: the number of its text without names, its end, and its names with their places.
  private shape = 0;
  private isNew = false;
  private end = 0;
  private nameCount = 0;
  private readonly names = new Int32Array(LONGEST_LINE);
  private readonly places = new Int32Array(LONGEST_LINE);

  constructor(private readonly body: Body) {
    const { p } = body;
    for (const { at } of p.outline.types.values()) this.typeNames.set(localAt(p, at + 1, p.nameEnd(at + 1)), 1);
  }

  /** The pattern for the instruction that comes next, if an earlier one was like it. */
  find(): Pattern | undefined {
    this.shape = this.scan();
    this.isNew = this.shape === this.patterns.length;
    if (this.isNew) this.patterns.push(undefined);
    return this.patterns[this.shape];
  }

  /** Numbers the text up to the end of the line or its metadata; 0 if it is of no use. */
  private scan(): number {
    const { p } = this.body;
    const { bytes } = p;
    const { key } = this.shapes;
    const limit = Math.min(bytes.length, p.at + LONGEST_LINE);
    let at = p.at;
    let typeEnd = 0;
    let length = 0;
    let packed = 0;
    this.nameCount = 0;
    for (; at < limit; at++) {
      const byte = bytes[at];
      if (STOPS[byte] && at >= typeEnd) {
        if (byte !== Ascii.Percent) break;
        const end = p.nameEnd(at + 1);
        if (end === at + 1) return 0;
        const name = localAt(p, at + 1, end);
        if (this.typeNames.get(name)) typeEnd = end;
        else {
          this.names[this.nameCount] = name;
          this.places[this.nameCount++] = at;
          at = end - 1;
        }
      }
      packed = (packed << 8) | byte;
      if ((++length & 3) === 0) key[length >> 2] = packed;
    }
    const hasMetadata = p.matches(at - 2, ", !");
    if (at >= limit || bytes[at] === Ascii.Quote || (bytes[at] === Ascii.Bang && !hasMetadata)) return 0;
    this.end = hasMetadata ? at - 2 : at;
    key[0] = length;
    key[(length >> 2) + 1] = packed;
    return this.shapes.number((length >> 2) + 2);
  }

  /** Makes the op for the line that `find` matched. */
  repeat({ def, attrs, results, opShape, constants, types }: Pattern): Value | undefined {
    const { body } = this;
    const operands = new Array<Operand>(types.length);
    for (let i = 0, next = 0; i < types.length; i++) {
      operands[i] = constants[i] ?? body.local(this.names[next], types[i], this.places[next++]);
    }
    body.p.moveTo(this.end);
    const result = results.length
      ? body.make(def, operands, results[0], attrs)
      : void body.emit(def, operands, results, attrs);
    body.ir.noteShape(body.op!, opShape);
    return result;
  }

  /** Remembers the line that `find` did not match, now that it is read, if it gave one op whose operands are its names. */
  learn(): void {
    // Many lines never come again, for their constants.
    if (this.shape && !this.isNew) this.remember();
  }

  private remember(): void {
    const { p, ir, op, operands } = this.body;
    if (!op || !operands || ir.def(op).has(Trait.Terminator) || p.end > this.end || p.at < this.end) return;
    const locals = operands.filter((operand) => typeof operand !== "object");
    if (locals.length !== this.nameCount || locals.some((value, i) => value !== this.body.lookup(this.names[i])))
      return;
    this.patterns[this.shape] = {
      def: ir.def(op),
      attrs: ir.attrs(op),
      results: ir.types(ir.results(op)),
      opShape: ir.shapes.of(op),
      constants: operands.map((operand) => (typeof operand === "object" ? operand : undefined)),
      types: ir.types(ir.operands(op)),
    };
  }
}
