// A growing run of SPIR-V instructions.
import { fromByteString, toByteString } from "../../ir/interned.ts";
import { grown, ints } from "../../support/ints.ts";
import type { Opcode } from "./numbers.ts";

/** An instruction counts its words, with the opcode's, in 16 bits. */
const MOST_WORDS = 0xffff;
/** The members of a constant, which follow its opcode, type and result. */
export const LONGEST_LISTED = MOST_WORDS - 3;
const LONGEST_FIXED = 7;

export class Words {
  length = 0;
  private data: Int32Array;

  constructor(
    private readonly refuse: (message: string) => never,
    expected: number,
  ) {
    this.data = ints(expected);
  }

  /** An instruction with the operands that are given. */
  add(opcode: Opcode, a?: number, b?: number, c?: number, d?: number, e?: number, f?: number): void {
    const data = this.reserve(LONGEST_FIXED);
    const start = this.length;
    let end = start + 1;
    if (a !== undefined) data[end++] = a;
    if (b !== undefined) data[end++] = b;
    if (c !== undefined) data[end++] = c;
    if (d !== undefined) data[end++] = d;
    if (e !== undefined) data[end++] = e;
    if (f !== undefined) data[end++] = f;
    data[start] = ((end - start) << 16) | opcode;
    this.length = end;
  }

  /** An instruction with any number of operands, after its type and result if it has both. */
  addList(opcode: Opcode, operands: readonly number[], typeId = 0, id = 0): void {
    const first = id ? 3 : 1;
    const count = first + operands.length;
    if (count > MOST_WORDS)
      this.refuse(`this needs a SPIR-V instruction of ${count} words, but the most is ${MOST_WORDS}`);
    const data = this.reserve(count);
    data[this.length] = (count << 16) | opcode;
    if (id) {
      data[this.length + 1] = typeId;
      data[this.length + 2] = id;
    }
    for (let i = first; i < count; i++) data[this.length + i] = operands[i - first];
    this.length += count;
  }

  set(position: number, word: number): void {
    this.data[position] = word;
  }

  /** Moves all of `other` to the end of this. */
  take(other: Words): void {
    this.reserve(other.length).set(other.view(), this.length);
    this.length += other.length;
    other.length = 0;
  }

  view(): Int32Array {
    return this.data.subarray(0, this.length);
  }

  private reserve(count: number): Int32Array {
    if (this.length + count > this.data.length) this.data = grown(this.data, this.length + count);
    return this.data;
  }
}

/** Appends a byte string as a literal, which must be UTF-8 and ends at its only zero byte. */
export function withString(operands: number[], bytes: string): number[] {
  const text = /^[ -~]*$/.test(bytes) ? bytes : toByteString(fromByteString(bytes).replaceAll("\0", "\ufffd"));
  for (let start = 0; start <= text.length; start += 4) {
    let word = 0;
    for (let i = Math.min(start + 4, text.length) - 1; i >= start; i--) word = (word << 8) | text.charCodeAt(i);
    operands.push(word);
  }
  return operands;
}
