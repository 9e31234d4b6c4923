// Text output gathered as bytes.
import { Ascii } from "./ascii.ts";

/** The digits of each number below 1000, first lowest, and in the top byte one more than how many they are. */
const SMALL_NUMBERS = new Int32Array(1000);
for (let n = 0; n < 1000; n++) {
  const before = n < 10 ? 1 << 24 : SMALL_NUMBERS[(n / 10) | 0];
  SMALL_NUMBERS[n] = before + (1 << 24) + ((Ascii.Zero + (n % 10)) << (8 * ((before >> 24) - 1)));
}

export class ByteWriter {
  private buffer: Uint8Array;
  private view: DataView;
  length = 0;

  constructor(capacity = 4096) {
    this.buffer = new Uint8Array(capacity);
    this.view = new DataView(this.buffer.buffer);
  }

  /** `text` is a byte string: one character a byte. */
  write(text: string): this {
    const buffer = this.reserve(text.length);
    const at = this.length;
    for (let i = 0; i < text.length; i++) buffer[at + i] = text.charCodeAt(i);
    this.length = at + text.length;
    return this;
  }

  /** A whole number below 2^31. */
  number(value: number): this {
    const buffer = this.reserve(10);
    let digits = 1;
    for (let bound = 10; bound <= value && digits < 10; bound *= 10) digits++;
    this.length += digits;
    for (let at = this.length, rest = value; digits > 0; digits--) {
      const tens = (rest / 10) | 0;
      buffer[--at] = Ascii.Zero + rest - 10 * tens;
      rest = tens;
    }
    return this;
  }

  /** One byte and then a number, as in `%12`. */
  marked(mark: Ascii, value: number): this {
    if (value >= 1000) return this.byte(mark).number(value);
    this.reserve(4);
    this.view.setInt32(this.length, (SMALL_NUMBERS[value] << 8) | mark, true);
    this.length += SMALL_NUMBERS[value] >> 24;
    return this;
  }

  /** A line break and so many spaces. */
  indented(spaces: number): this {
    const { length } = this;
    this.reserve(spaces + 4)[length] = Ascii.Newline;
    for (let i = 0; i < spaces; i += 4) this.view.setInt32(length + 1 + i, Ascii.Space * 0x01010101, true);
    this.length += 1 + spaces;
    return this;
  }

  byte(value: number): this {
    this.reserve(1)[this.length++] = value;
    return this;
  }

  /** Writes again what was written from `start` to `end`. */
  repeat(start: number, end: number): this {
    // Eight bytes at a time. What is copied past the end is written over later.
    const { length } = this;
    this.reserve(end - start + 7);
    const { view } = this;
    for (let from = start, to = length; from < end; from += 8, to += 8) {
      view.setInt32(to, view.getInt32(from, true), true);
      view.setInt32(to + 4, view.getInt32(from + 4, true), true);
    }
    this.length = length + end - start;
    return this;
  }

  /** What was written, not copied. */
  bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  private reserve(count: number): Uint8Array {
    if (this.length + count > this.buffer.length) this.grow(2 * (this.length + count));
    return this.buffer;
  }

  private grow(capacity: number): void {
    const larger = new Uint8Array(capacity);
    larger.set(this.bytes());
    this.buffer = larger;
    this.view = new DataView(larger.buffer);
  }
}
