// Text output gathered as bytes.

export class ByteWriter {
  private buffer: Uint8Array;
  length = 0;

  constructor(capacity = 4096) {
    this.buffer = new Uint8Array(capacity);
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
    if (this.length + count > this.buffer.length) {
      const larger = new Uint8Array(2 * (this.length + count));
      larger.set(this.bytes());
      this.buffer = larger;
    }
    return this.buffer;
  }
}
