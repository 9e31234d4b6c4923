// The tokens of LLVM IR that MLIR does not have.

import type { EnumAttr, Enumeration } from "../ir/dialect-attributes.ts";
import { Ascii } from "../support/ascii.ts";
import type { Source } from "../support/source.ts";
import { Class, Scanner, type Word } from "../text/scanner.ts";

/** The name of a value or block: twice its word, or for a numbered one twice its number and one. */
export type Local = number;

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const setOf = (characters: string): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(characters.includes(String.fromCharCode(byte))));
/** The bytes that matter in skipping to a closing bracket. */
const BRACKETING = setOf('()[]{}";\n');
const ENDS_PHRASE = setOf("%@,\n");

export class Lexer extends Scanner {
  /** Where the name that `localAt` last read ends. */
  localEnd = 0;

  constructor(source: Source) {
    super(source, ";");
  }

  /** The first byte of the next token. */
  get next(): number {
    return this.byte(this.at);
  }

  /** Reads something that stands elsewhere, and comes back. */
  readAt<T>(offset: number, read: () => T): T {
    const { at, end } = this;
    this.moveTo(offset);
    const result = read();
    this.at = at;
    this.end = end;
    return result;
  }

  /** The end of the bare or quoted name that starts at `start`. */
  nameEnd(start: number): number {
    return this.byte(start) === Ascii.Quote ? this.stringEnd(start) : this.skipClass(start, Class.Suffix);
  }

  /** `%name`, `@"a name"` or the like, without the sigil. */
  name(sigil: string): string {
    const end = this.next === sigil.charCodeAt(0) ? this.nameEnd(this.at + 1) : 0;
    if (end <= this.at + 1) this.expected(`a name that starts with '${sigil}'`);
    this.at++;
    return this.next === Ascii.Quote ? this.string() : this.textOf(this.takeWord(end));
  }

  /** The local name that starts at `start`, after any `%`; 0 if there is none. */
  localAt(start: number): Local {
    const { bytes } = this;
    let at = start;
    let number = 0;
    for (; at < bytes.length && bytes[at] >= Ascii.Zero && bytes[at] < Ascii.Colon; at++)
      number = 10 * number + bytes[at] - Ascii.Zero;
    const end = at === start ? this.nameEnd(at) : this.skipClass(at, Class.Suffix);
    this.localEnd = end;
    if (end === start) return 0;
    // Tables are indexed by the number, so one that is out of all proportion counts as a word.
    if (end === at && number <= 1000 + bytes.length) return 2 * number + 1;
    const quotes = bytes[start] === Ascii.Quote ? 1 : 0;
    return 2 * this.wordAt(start + quotes, end - quotes);
  }

  /** Reads the local name that starts at `start`. */
  local(start: number): Local {
    const name = this.localAt(start) || this.expected("a name");
    this.moveTo(this.localEnd);
    return name;
  }

  /** What `read` gives for the text up to the next name, comma or line. It reads the same text only once. */
  phrase<T>(known: Map<Word, T>, read: (p: this) => T): T {
    const { bytes } = this;
    let end = this.at;
    while (end < bytes.length - 1 && !ENDS_PHRASE[bytes[end]]) end++;
    const word = this.wordAt(this.at, Math.min(end + 1, bytes.length));
    let result = known.get(word);
    if (result) this.moveTo(end);
    else {
      result = read(this);
      if (this.at === end) known.set(word, result);
    }
    return result;
  }

  /** Takes a comma, unless metadata follows it. */
  acceptComma(): boolean {
    if (this.next !== Ascii.Comma) return false;
    const { at, end } = this;
    this.moveTo(at + 1);
    if (this.byte(this.at) !== Ascii.Bang) return true;
    this.at = at;
    this.end = end;
    return false;
  }

  /** `(item)`. */
  parenthesized<T>(item: () => T): T {
    this.expect("(");
    const result = item();
    this.expect(")");
    return result;
  }

  /** One keyword of an enumeration. */
  member(family: Enumeration, what: string): EnumAttr {
    return family.cases.has(this.peekKeyword()) ? family.of(this.keyword()) : this.expected(what);
  }

  /** A number that is not negative. */
  size(): number {
    return this.isClass(this.at, Class.Digit) ? this.integer() : this.expected("a number");
  }

  /** An optional `addrspace(N)`. */
  addressSpace(): number | undefined {
    if (!this.accept("addrspace")) return undefined;
    this.expect("(");
    const space = this.size();
    this.expect(")");
    return space;
  }

  /** The number after `align`. */
  alignment(): number {
    const { at } = this;
    const alignment = this.sees("(") ? this.parenthesized(() => this.size()) : this.size();
    const isPowerOfTwo =
      alignment === 2 ** 32 || (alignment > 0 && alignment < 2 ** 32 && (alignment & (alignment - 1)) === 0);
    return isPowerOfTwo ? alignment : this.fail("alignment is not a power of two up to 2^32", at);
  }

  get startsLine(): boolean {
    for (let at = this.end; at < this.at; at++) if (this.bytes[at] === Ascii.Newline) return true;
    return false;
  }

  /** Skips the bracket that comes next, and all up to its partner. */
  skipBrackets(): void {
    const { bytes, next: open } = this;
    const closer = CLOSERS[String.fromCharCode(open)];
    const close = closer.charCodeAt(0);
    let depth = 0;
    let at = this.at;
    let nextOpen = 0;
    let nextClose = 0;
    do {
      while (at < bytes.length && !BRACKETING[bytes[at]]) at++;
      if (at >= bytes.length) this.fail(`expected '${closer}' to close this bracket`);
      const byte = bytes[at];
      if (byte === open) depth++;
      else if (byte === close) depth--;
      else if (byte === Ascii.Quote) at = this.stringEnd(at) - 1;
      else if (byte === Ascii.Semicolon) while (at + 1 < bytes.length && bytes[at + 1] !== Ascii.Newline) at++;
      else if (byte === Ascii.Newline) {
        // No string or comment spans lines, so only those that hold such a bracket need a look.
        if (nextOpen <= at) nextOpen = this.offsetOf(open, at);
        if (nextClose <= at) nextClose = this.offsetOf(close, at);
        at = bytes.lastIndexOf(Ascii.Newline, Math.min(nextOpen, nextClose));
      }
      at++;
    } while (depth);
    this.moveTo(at);
  }

  private offsetOf(byte: number, from: number): number {
    const at = this.bytes.indexOf(byte, from);
    return at < 0 ? this.bytes.length : at;
  }
}
