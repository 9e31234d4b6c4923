// Reads source bytes with no token objects. The MLIR parser and the LLVM IR reader both stand on it.

import { SideTable } from "../ir/handles.ts";
import type { Interned } from "../ir/interned.ts";
import { Ascii } from "../support/ascii.ts";
import { ints } from "../support/ints.ts";
import { MAX_EMULATED_WIDTH, MAX_IMPLIED_BYTES, MAX_NESTING } from "../support/limits.ts";
import { SequenceTable } from "../support/sequence-table.ts";
import type { Source } from "../support/source.ts";

/** A distinct run of bytes in the source, numbered from 1, so that tables can be indexed by it. */
export type Word = number;

/** Classes of bytes, as bits. */
export enum Class {
  Space = 1,
  Digit = 2,
  Hex = 4,
  /** Starts a bare identifier. */
  Letter = 8,
  /** Continues one. */
  Identifier = 16,
  /** Continues a name after `%`, `^`, `#` or `!`. */
  Suffix = 32,
}

const CLASSES = new Uint8Array(256);
const ASCII = String.fromCharCode(...CLASSES.subarray(128).keys());
for (const [bit, pattern] of [/[ \t\r\n]/g, /\d/g, /[\da-f]/gi, /[a-z_]/gi, /[\w$.]/g, /[\w$.-]/g].entries())
  for (const character of ASCII.match(pattern)!) CLASSES[character.charCodeAt(0)] |= 1 << bit;

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", '"': '"', "\\": "\\" };

enum Recent {
  Bits = 11,
}

export class Scanner {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** Always at the start of a token, or at the end. */
  at = 0;
  /** Where the last token ended. */
  end = 0;
  private depth = 0;
  private signBytes = 0;
  /** For the definition being read: how deep it goes, and the bytes that the names in it stand for. */
  private deepest = 0;
  private implied = 0;
  private readonly extents = new Map<Interned, { readonly depth: number; readonly size: number }>();
  private readonly commentStart: number;
  private readonly words = new SequenceTable(256);
  /** The word for each number that `words` gives, and for each place that `placeOf` does. */
  private readonly keyed = new SideTable<number>();
  private readonly numbered = new SideTable<number>();
  /** Short words that were met lately, each as its two integers and its number. */
  private readonly recent = ints(3 << Recent.Bits);
  /** Where each word first stood. */
  private readonly starts = new SideTable<Word>();
  private readonly ends = new SideTable<Word>();
  private readonly texts: (string | undefined)[] = [undefined];

  constructor(
    readonly source: Source,
    private readonly comment: string,
  ) {
    this.bytes = source.bytes;
    this.view = new DataView(source.bytes.buffer, source.bytes.byteOffset, source.bytes.length);
    this.commentStart = comment.charCodeAt(0);
    this.moveTo(0);
  }

  /** Ends a token at `at`, and skips to the next. */
  moveTo(at: number): void {
    this.end = at;
    this.at = this.tokenAfter(at);
  }

  /** Where the first token at or after `at` starts. */
  tokenAfter(at: number): number {
    const { bytes } = this;
    while (at < bytes.length) {
      const byte = bytes[at];
      if (CLASSES[byte] & Class.Space) at++;
      else if (byte === this.commentStart && this.matches(at, this.comment)) {
        while (at < bytes.length && bytes[at] !== Ascii.Newline) at++;
      } else break;
    }
    return at;
  }

  get atEnd(): boolean {
    return this.at >= this.bytes.length;
  }

  /** The byte at an offset; 0 past the end. */
  byte(at: number): number {
    return at < this.bytes.length ? this.bytes[at] : 0;
  }

  isClass(at: number, bits: number): boolean {
    return (CLASSES[this.byte(at)] & bits) !== 0;
  }

  /** The end of the run of such bytes that starts at `at`. */
  skipClass(at: number, bits: number): number {
    const { bytes } = this;
    while (at < bytes.length && CLASSES[bytes[at]] & bits) at++;
    return at;
  }

  matches(at: number, text: string): boolean {
    for (let i = 0; i < text.length; i++) if (this.byte(at + i) !== text.charCodeAt(i)) return false;
    return true;
  }

  /** Whether punctuation or a whole keyword comes next. */
  sees(text: string): boolean {
    if (this.byte(this.at) !== text.charCodeAt(0) || !this.matches(this.at, text)) return false;
    const end = this.at + text.length;
    return !(CLASSES[this.bytes[end - 1]] & Class.Identifier && this.isClass(end, Class.Identifier));
  }

  accept(text: string): boolean {
    if (!this.sees(text)) return false;
    this.moveTo(this.at + text.length);
    return true;
  }

  expect(text: string): void {
    if (this.accept(text)) return;
    if (/^\w/.test(text)) this.fail(`expected '${text}'`);
    this.expected(`'${text}'`);
  }

  fail(message: string, at = this.at): never {
    return this.source.fail(at, message);
  }

  /** Points to the end of the last token where the next is on another line, since that is where something is missing. */
  expected(what: string): never {
    const broken = this.end > 0 && (this.atEnd || this.bytes.subarray(this.end, this.at).includes(Ascii.Newline));
    const stray = this.byte(this.at) > 126 || (!this.atEnd && this.byte(this.at) < 32);
    if (stray)
      this.fail(
        `expected ${what}, but found a character that is not ASCII text; the input must be UTF-8, with other names in quotes`,
      );
    return this.fail(`expected ${what}`, broken ? this.end : this.at);
  }

  /** Guards the stack around a construct that can hold itself. */
  nested<T>(parse: () => T): T {
    if (++this.depth > this.deepest) this.reach(this.depth, this.at);
    const result = parse();
    this.depth--;
    return result;
  }

  /** Reads what a name stands for. Names inside names must not get round the limits. */
  defining<T extends Interned>(parse: () => T): T {
    const { at, deepest, implied } = this;
    this.deepest = this.depth;
    this.implied = 0;
    const part = parse();
    // What is printed under an alias is never written out.
    if (part.alias) this.implied = 0;
    if (this.implied > MAX_IMPLIED_BYTES)
      this.fail(`this is over ${MAX_IMPLIED_BYTES} bytes long with its names written out`, at);
    const depth = this.deepest - this.depth;
    if (!part.alias || depth > 1) this.extents.set(part, { depth, size: this.implied + this.at - at });
    this.deepest = deepest;
    this.implied = implied;
    return part;
  }

  /** Gives back what `defining` has read, which the name at `at` stands for. `taken` levels have been counted for the name itself. */
  mention<T extends Interned>(part: T, at: number, taken = 0): T {
    const extent = this.extents.size ? this.extents.get(part) : undefined;
    if (!extent) return part;
    this.reach(this.depth - taken + extent.depth, at);
    this.implied += extent.size;
    return part;
  }

  /** A negative constant fills its type with ones, however few digits it has. */
  countSign(width: number, at: number): void {
    if (width > MAX_EMULATED_WIDTH) this.signBytes += width / 8;
    if (this.signBytes > MAX_IMPLIED_BYTES)
      this.fail(`negative constants of over ${MAX_EMULATED_WIDTH} bits may take ${MAX_IMPLIED_BYTES} bytes in all`, at);
  }

  private reach(depth: number, at: number): void {
    if (depth > MAX_NESTING) this.fail(`nesting is deeper than the limit of ${MAX_NESTING}`, at);
    this.deepest = Math.max(this.deepest, depth);
  }

  /** One or more items with commas between. */
  commaList<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  /** Any number of items between brackets. */
  list<T>(open: string, close: string, item: () => T): T[] {
    this.expect(open);
    if (this.accept(close)) return [];
    const items = this.commaList(item);
    if (!this.accept(close)) this.expected(`',' or '${close}'`);
    return items;
  }

  // Words

  /** The word that the bytes from `start` to `end` spell. */
  wordAt(start: number, end: number): Word {
    const { recent } = this;
    const length = end - start;
    if (length > 7 || length === 0 || start + 8 > this.bytes.length) return this.lookUp(start, end);
    // A short word fits in two integers, with its length in the spare byte.
    const low = this.view.getInt32(start, true) << (length < 4 ? 32 - 8 * length : 0);
    const high = (length > 4 ? this.view.getInt32(start + 4, true) << (64 - 8 * length) : 0) | length;
    const slot = 3 * (Math.imul(low ^ Math.imul(high, 31), 0x9e3779b1) >>> (32 - Recent.Bits));
    if (recent[slot] !== low || recent[slot + 1] !== high) {
      recent[slot] = low;
      recent[slot + 1] = high;
      recent[slot + 2] = this.lookUp(start, end);
    }
    return recent[slot + 2];
  }

  private lookUp(start: number, end: number): Word {
    const { key } = this.words;
    const length = end - start;
    if (length > 4 * (key.length - 1)) return this.longWord(start, end);
    const place = this.placeOf(start, end);
    if (place) {
      if (!this.numbered.get(place)) this.numbered.set(place, this.addWord(start, end));
      return this.numbered.get(place);
    }
    key[0] = length;
    let count = 1;
    for (let at = start; at < end; at += 4) key[count++] = this.fourAt(at) << (at + 4 > end ? 8 * (at + 4 - end) : 0);
    return this.keyedWord(count, start, end);
  }

  private keyedWord(length: number, start: number, end: number): Word {
    const key = this.words.number(length);
    if (!this.keyed.get(key)) this.keyed.set(key, this.addWord(start, end));
    return this.keyed.get(key);
  }

  /** `%12` and `#loc12` come by the million and in order, so they have places in a table; 0 for any other word. */
  private placeOf(start: number, end: number): number {
    const digits = start + (this.byte(start) === Ascii.Percent ? 1 : this.matches(start, "#loc") ? 4 : 0);
    if (digits === start || this.byte(digits) === Ascii.Zero || this.skipClass(digits, Class.Digit) < end) return 0;
    let number = 0;
    for (let at = digits; at < end; at++) number = 10 * number + this.bytes[at] - Ascii.Zero;
    return number && 16 * number < this.bytes.length ? 2 * number + Number(digits > start + 1) : 0;
  }

  private fourAt(at: number): number {
    if (at + 4 <= this.bytes.length) return this.view.getInt32(at, true);
    return this.byte(at) | (this.byte(at + 1) << 8) | (this.byte(at + 2) << 16);
  }

  /** A word too long for a key is known by its two halves. */
  private longWord(start: number, end: number): Word {
    const middle = (start + end) >>> 1;
    this.words.key.set([-1, this.wordAt(start, middle), this.wordAt(middle, end)]);
    return this.keyedWord(3, start, end);
  }

  private addWord(start: number, end: number): Word {
    this.starts.set(this.texts.length, start);
    this.ends.set(this.texts.length, end);
    return this.texts.push(undefined) - 1;
  }

  textOf(word: Word): string {
    this.texts[word] ??= this.slice(this.starts.get(word), this.ends.get(word));
    return this.texts[word];
  }

  /** The bytes as a byte string. */
  slice(start: number, end: number): string {
    let text = "";
    if (end - start < 12) {
      for (let at = start; at < end; at++) text += String.fromCharCode(this.bytes[at]);
      return text;
    }
    for (let at = start; at < end; at += 4096) {
      text += String.fromCharCode.apply(null, this.bytes.subarray(at, Math.min(end, at + 4096)) as unknown as number[]);
    }
    return text;
  }

  /** Takes the bytes from here to `end` as a word. */
  takeWord(end: number): Word {
    const word = this.wordAt(this.at, end);
    this.moveTo(end);
    return word;
  }

  /** Where the bare identifier that comes next ends; `at` if there is none. */
  identifierEnd(): number {
    return this.isClass(this.at, Class.Letter) ? this.skipClass(this.at, Class.Identifier) : this.at;
  }

  /** The bare identifier that comes next, or "". It is not consumed. */
  peekKeyword(): string {
    const end = this.identifierEnd();
    return end > this.at ? this.textOf(this.wordAt(this.at, end)) : "";
  }

  keyword(what = "a keyword"): string {
    const end = this.identifierEnd();
    return end > this.at ? this.textOf(this.takeWord(end)) : this.expected(what);
  }

  // Literals

  /** The end of the quoted string that starts at `start`. */
  stringEnd(start: number): number {
    for (let at = start + 1; at < this.bytes.length && this.bytes[at] !== Ascii.Newline; at++) {
      if (this.bytes[at] === Ascii.Quote) return at + 1;
      if (this.bytes[at] === Ascii.Backslash) at++;
    }
    return this.fail("expected '\"' to end this string", start);
  }

  /** A quoted string, as a byte string. */
  string(): string {
    const start = this.at;
    if (this.byte(start) !== Ascii.Quote) this.expected("a string");
    const end = this.stringEnd(start);
    const text = this.textOf(this.wordAt(start + 1, end - 1));
    this.moveTo(end);
    if (!text.includes("\\")) return text;
    return text.replace(/\\([\da-f]{2}|.)/gis, (_, code: string, offset: number) => {
      if (code.length === 2) return String.fromCharCode(Number.parseInt(code, 16));
      return ESCAPES[code] ?? this.fail("unknown escape in string literal", start + 1 + offset);
    });
  }

  get seesNumber(): boolean {
    return this.isClass(this.sees("-") ? this.at + 1 : this.at, Class.Digit);
  }

  /** A decimal or hexadecimal integer with an optional minus: a number where that is exact, else a bigint. */
  bigInteger(): number | bigint {
    const negative = this.accept("-");
    const start = this.at;
    const hex = this.matches(start, "0x") && this.isClass(start + 2, Class.Hex);
    const end = hex ? this.skipClass(start + 2, Class.Hex) : this.skipClass(start, Class.Digit);
    if (end === start) this.fail("expected integer value");
    this.moveTo(end);
    if (hex || end - start > 15) {
      const value = BigInt(this.slice(start, end));
      const signed = negative ? -value : value;
      return value <= Number.MAX_SAFE_INTEGER ? Number(signed) : signed;
    }
    let value = 0;
    for (let at = start; at < end; at++) value = value * 10 + this.bytes[at] - Ascii.Zero;
    return negative ? 0 - value : value;
  }

  integer(): number {
    const start = this.at;
    const value = this.bigInteger();
    return typeof value === "number" ? value : this.fail("integer value too large", start);
  }

  /** The end of the literal such as `-1.5e3` that starts there; 0 if there is none. */
  floatEnd(start = this.at): number {
    const first = this.byte(start) === Ascii.Minus ? start + 1 : start;
    const dot = this.skipClass(first, Class.Digit);
    if (dot === first || !this.matches(dot, ".")) return 0;
    const end = this.skipClass(dot + 1, Class.Digit);
    if (!this.matches(end, "e") && !this.matches(end, "E")) return end;
    const exponent = this.matches(end + 1, "+") || this.matches(end + 1, "-") ? end + 2 : end + 1;
    return this.isClass(exponent, Class.Digit) ? this.skipClass(exponent, Class.Digit) : end;
  }
}
