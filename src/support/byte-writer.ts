// Text output gathered as bytes.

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
    let digits = 1;
    for (let rest = value; rest >= 10; rest = (rest / 10) | 0) digits++;
    const buffer = this.reserve(digits);
    this.length += digits;
    for (let at = this.length, rest = value; digits > 0; digits--, rest = (rest / 10) | 0)
      buffer[--at] = 48 + (rest % 10);
    return this;
  }

  byte(value: number): this {
    this.reserve(1)[this.length++] = value;
    return this;
  }

  /** Writes again what was written from `start` to `end`. */
  repeat(start: number, end: number): this {
    // Four bytes at a time. What is copied past the end is written over later.
    this.reserve(end - start + 3);
    const { view, length } = this;
    for (let i = 0; i < end - start; i += 4) view.setInt32(length + i, view.getInt32(start + i, true), true);
    this.length += end - start;
    return this;
  }

  append(bytes: Uint8Array): this {
    this.reserve(bytes.length).set(bytes, this.length);
    this.length += bytes.length;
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
