// An input file as bytes, and the way from a byte offset to a line and column.
import { Ascii } from "./ascii.ts";
import { CompileError, type Position } from "./diagnostic.ts";

const decoder = new TextDecoder();

export class Source {
  readonly bytes: Uint8Array;
  /** As far as they have been asked for. The last is past the end once all are known. */
  private readonly lineStarts = [0];

  /** `firstLine` numbers a part that was cut from a longer file. */
  constructor(
    readonly name: string,
    content: string | Uint8Array,
    readonly firstLine = 1,
  ) {
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    const mark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
    const text = new Uint8Array(bytes.buffer, bytes.byteOffset + mark, bytes.length - mark);
    // If lines end in a bare return, the first comment must not swallow the rest.
    const hasBareReturns = !text.includes(Ascii.Newline) && text.includes(Ascii.Return);
    this.bytes = hasBareReturns ? text.map((byte) => (byte === Ascii.Return ? Ascii.Newline : byte)) : text;
  }

  text(start: number, end: number): string {
    return decoder.decode(this.bytes.subarray(start, end));
  }

  position(offset: number): Position {
    const { line, start } = this.lineAt(offset);
    const end = this.bytes.indexOf(Ascii.Newline, start);
    const lineText = this.text(start, end < 0 ? this.bytes.length : end).replace(/\r$/, "");
    return { file: this.name, line, column: this.text(start, offset).length + 1, lineText };
  }

  /** The number of the line that holds `offset`, and the offset at which it starts. */
  lineAt(offset: number): { line: number; start: number } {
    for (let last = this.lineStarts.at(-1)!; last <= offset; this.lineStarts.push(last))
      last = this.bytes.indexOf(Ascii.Newline, last) + 1 || Infinity;
    let low = 0;
    let high = this.lineStarts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.lineStarts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + this.firstLine, start: this.lineStarts[low] };
  }

  fail(offset: number, message: string): never {
    throw CompileError.at(this.position(offset), message);
  }
}
