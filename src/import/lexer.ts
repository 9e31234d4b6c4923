// The tokens of LLVM IR that MLIR does not have.

import type { EnumAttr, Enumeration } from "../ir/dialect-attributes.ts";
import { Ascii } from "../support/ascii.ts";
import type { Source } from "../support/source.ts";
import { Class, Scanner } from "../text/scanner.ts";

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
/** The bytes that matter in skipping to a closing bracket. */
const BRACKETING = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number('()[]{}";'.includes(String.fromCharCode(byte))),
);

export class Lexer extends Scanner {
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
    if (!this.matches(this.at, sigil) || this.nameEnd(this.at + 1) === this.at + 1)
      this.expected(`a name that starts with '${sigil}'`);
    this.at++;
    return this.next === Ascii.Quote ? this.string() : this.textOf(this.takeWord(this.nameEnd(this.at)));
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
    do {
      while (at < bytes.length && !BRACKETING[bytes[at]]) at++;
      if (at >= bytes.length) this.fail(`expected '${closer}' to close this bracket`);
      const byte = bytes[at];
      if (byte === open) depth++;
      else if (byte === close) depth--;
      else if (byte === Ascii.Quote) at = this.stringEnd(at) - 1;
      else if (byte === Ascii.Semicolon) while (at + 1 < bytes.length && bytes[at + 1] !== Ascii.Newline) at++;
      at++;
    } while (depth);
    this.moveTo(at);
  }
}
