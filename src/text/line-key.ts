// Numbers a line of MLIR so that lines get the same number if they differ only in `%value` and `^block` names,
// in a constant's number, in a closing location, or in the name of the function that they open.

import { Ascii } from "../support/ascii.ts";
import { ints } from "../support/ints.ts";
import { SequenceTable } from "../support/sequence-table.ts";
import { Class, type Scanner, type Word } from "./scanner.ts";

const LONGEST_LINE = 1024;

/** Four equal bytes. */
enum Four {
  Ones = 0x01010101,
  TopBits = Ones << 7,
  Newlines = Ones * 0x0a,
  Percents = Ones * 0x25,
  Ats = Ones * 0x40,
  Carets = Ones * 0x5e,
}

/** Sets the top bit of the first byte that is zero, and of none before it. */
const zeroBytes = (four: number): number => (four - Four.Ones) & ~four;

/** The line that was last scanned. What looks like a name in a string or a comment counts as one. */
export class LineKey {
  /** Where it ends, and where the next token starts. Both stop at a closing `loc(…)`. */
  end = 0;
  next = 0;
  hasLocation = false;
  /** Its `%` and `^` names, with their offsets. */
  nameCount = 0;
  readonly names = ints(LONGEST_LINE);
  readonly offsets = ints(LONGEST_LINE);
  /** Where the number starts that its key leaves out; 0 if there is none. */
  literal = 0;
  /** The symbol that its key leaves out, or 0, and the offset of the brace that then ends it. */
  symbol: Word = 0;
  brace = 0;
  private readonly keys = new SequenceTable(2 * LONGEST_LINE + 4);

  constructor(private readonly p: Scanner) {}

  /** Numbers the rest of the line, reading four bytes at a time. 0 if it cannot be. Lines in another `context` differ. */
  scan(context: number): number {
    const { p, names, offsets } = this;
    const { bytes, view } = p;
    const { key } = this.keys;
    const limit = Math.min(bytes.length - 4, p.at + LONGEST_LINE);
    let at = p.at;
    let count = 0;
    let length = 0;
    let symbolPlace = 0;
    let tail = at;
    let tailKey = 0;
    for (;;) {
      if (at >= limit) return 0;
      const four = view.getInt32(at, true);
      const stops =
        (zeroBytes(four ^ Four.Newlines) |
          zeroBytes(four ^ Four.Percents) |
          zeroBytes(four ^ Four.Carets) |
          zeroBytes(four ^ Four.Ats)) &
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
      const end = p.skipClass(at + 1, stop === Ascii.At ? Class.Identifier : Class.Suffix);
      if (stop === Ascii.At) {
        symbolPlace ||= p.isClass(at + 1, Class.Letter) ? length : -1;
        key[length++] = p.wordAt(at + 1, end);
      } else {
        if (end >= limit || bytes[end] === Ascii.Hash) return 0;
        offsets[count] = at;
        names[count++] = p.wordAt(at, end);
      }
      at = tail = end;
      tailKey = length;
    }
    const location = bytes[at - 1] <= Ascii.ClosingParenthesis ? this.closingLocation(tail, at) : 0;
    if (location) {
      // The key ends as if a newline stood there.
      const kept = (location - tail) & 3;
      length = tailKey + ((location - tail) >> 2);
      key[length] = ((key[length] << (24 - 8 * kept)) & 0xffffff) | (Ascii.Newline << 24);
      length++;
      at = location;
    }
    this.hasLocation = location > 0;
    this.end = at;
    this.nameCount = count;
    this.literal = this.symbol = 0;
    if (symbolPlace > 0) this.leaveOutSymbol(symbolPlace);
    else if (count === 1 && this.leaveOutLiteral()) length = 3;
    this.next = p.tokenAfter(at);
    key[length] = p.byte(this.next) === Ascii.Percent ? Ascii.Percent : this.tokenClass(this.next);
    key[length + 1] = context;
    return this.keys.number(length + 2);
  }

  /** The offset of the last character of a line that ends there, in LF or CRLF. */
  private lastBefore(end: number): number {
    return end - (this.p.bytes[end - 1] === Ascii.Return ? 2 : 1);
  }

  /** Where the space before a `loc(…)` stands that ends the text from `start` to `end`; 0 if there is none. */
  private closingLocation(start: number, end: number): number {
    const { bytes } = this.p;
    let at = this.lastBefore(end);
    if (bytes[at] !== Ascii.ClosingParenthesis) return 0;
    while (at > start && bytes[at] !== Ascii.OpeningParenthesis) at--;
    return at - 4 >= start && this.p.matches(at - 4, " loc") ? at - 4 : 0;
  }

  private leaveOutSymbol(place: number): void {
    this.brace = this.lastBefore(this.end);
    if (this.p.bytes[this.brace] !== Ascii.OpeningBrace) return;
    this.symbol = this.keys.key[place];
    this.keys.key[place] = 0;
  }

  /** Looks, after `%name =`, for the first word that starts as a number does. It must be a decimal one. */
  private leaveOutLiteral(): boolean {
    const { p } = this;
    const { key } = this.keys;
    const nameEnd = p.skipClass(p.at + 1, Class.Suffix);
    if (this.offsets[0] !== p.at) return false;
    let digits = nameEnd;
    while (digits < this.end && !p.isClass(digits, Class.Digit)) digits = p.skipClass(digits, Class.Identifier) + 1;
    const start = p.byte(digits - 1) === Ascii.Minus ? digits - 1 : digits;
    const whole = p.skipClass(digits, Class.Digit);
    const isFloat = p.byte(whole) === Ascii.Dot;
    const end = isFloat ? p.floatEnd(start) : whole;
    // Short numbers come often, and are few.
    if (end - start < 3 || end >= this.end || p.isClass(end, Class.Identifier)) return false;
    this.literal = start;
    // No run of text gives this key, as each ends in a newline. With no type after it, a number's form gives its type.
    key[0] = p.wordAt(nameEnd, start);
    key[1] = p.wordAt(end, this.end);
    key[2] = 2 * p.byte(p.at) + Number(isFloat);
    return true;
  }

  /** Whether an op goes on past its line can depend on the next token. All names with a dot are alike in that, as none is a keyword. */
  private tokenClass(at: number): number {
    const { p } = this;
    const end = p.skipClass(at, Class.Letter);
    if (end === at) return p.byte(at);
    return p.byte(end) === Ascii.Dot ? 0 : -p.wordAt(at, p.skipClass(end, Class.Identifier));
  }
}
