// One object in memory: its bytes, and for each whether it is poison or undef.
import type { Op } from "../ir/handles.ts";
import { intern } from "../ir/interned.ts";
import type { Bits } from "../numeric/meaning.ts";
import type { History, Sharing } from "./races.ts";
import { type Cause, type Lane, type Pointer, partlyKnown, Unknown } from "./values.ts";

/** Numbers causes, so that a byte's shadow fits an integer: the cause, above eight bits that say which bits are undef. */
export class Causes {
  private readonly numbers = new Map<Cause, number>();
  private readonly list: Cause[] = [];

  shadowOf(cause: Cause, mask = 0xff): number {
    return (intern(this.numbers, cause, () => this.list.push(cause) - 1) << 8) | mask;
  }

  causeOf(shadow: number): Cause {
    return this.list[shadow >>> 8];
  }
}

export interface Description {
  /** How errors name it, as in "the buffer 'out'". */
  readonly name: string;
  /** The op that makes it. */
  readonly op?: Op;
  /** Absent where only one invocation can reach it. */
  readonly sharing?: Sharing;
  /** What its bytes are before they are written, if not zeros. */
  readonly uninitialised?: Cause;
  /** The function that a pointer to it calls. */
  readonly callee?: Op;
  readonly onHeap?: boolean;
}

/** A copy of some bytes, with what is known of them. */
export interface Span {
  readonly bytes: Uint8Array;
  readonly shadow?: Int32Array;
}

export class Allocation {
  /** 0 for each defined byte. Absent while all are. */
  shadow: Int32Array | undefined = undefined;
  /** Given when the program first looks at an address in it. */
  address: bigint | undefined = undefined;
  /** The pointers last stored, by offset. One counts only while the bytes there still spell its address. */
  pointers: Map<number, Pointer> | undefined = undefined;
  history: History | undefined = undefined;
  isLive = true;
  isReadOnly = false;

  constructor(
    readonly description: Description,
    readonly bytes: Uint8Array,
    private readonly causes: Causes,
  ) {
    if (description.uninitialised) this.forget(0, bytes.length, description.uninitialised);
  }

  causeAt(at: number): Cause | undefined {
    return this.shadow?.[at] ? this.causes.causeOf(this.shadow[at]) : undefined;
  }

  /** Makes bytes poison or undef. What they held stays, so that a buffer's padding comes back as it was given. */
  forget(at: number, size: number, cause: Cause): void {
    this.needShadow().fill(this.causes.shadowOf(cause), at, at + size);
  }

  read(at: number, width: number, bigEndian: boolean): Lane {
    const size = (width + 7) >> 3;
    const bits = width <= 32 ? this.readWord(at, size, bigEndian) : this.readWide(at, size, bigEndian);
    const { shadow } = this;
    if (shadow) for (let i = 0; i < size; i++) if (shadow[at + i]) return this.readUnknown(at, width, bigEndian, bits);
    if (width === 8 * size) return bits;
    return typeof bits === "number" ? bits & ~(-1 << width) : BigInt.asUintN(width, bits);
  }

  write(at: number, width: number, bigEndian: boolean, lane: Lane): void {
    const size = (width + 7) >> 3;
    if (typeof lane === "number") this.writeWord(at, size, bigEndian, lane);
    else if (typeof lane === "bigint") this.writeWide(at, size, bigEndian, lane);
    else this.writeUnknown(at, width, bigEndian, lane);
  }

  readSpan(at: number, size: number): Span {
    return { bytes: this.bytes.slice(at, at + size), shadow: this.shadow?.slice(at, at + size) };
  }

  writeSpan(at: number, { bytes, shadow }: Span): void {
    this.bytes.set(bytes, at);
    if (shadow?.some(Boolean)) this.needShadow().set(shadow, at);
    else this.shadow?.fill(0, at, at + bytes.length);
  }

  fill(at: number, size: number, byte: Lane): void {
    if (!size) return;
    this.write(at, 8, false, byte);
    this.bytes.fill(this.bytes[at], at, at + size);
    this.shadow?.fill(this.shadow[at], at, at + size);
  }

  private needShadow(): Int32Array {
    this.shadow ??= new Int32Array(this.bytes.length);
    return this.shadow;
  }

  private readWord(at: number, size: number, bigEndian: boolean): number {
    const { bytes } = this;
    if (size === 4 && !bigEndian)
      return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
    let word = 0;
    for (let i = 0; i < size; i++) word = (word << 8) | bytes[bigEndian ? at + i : at + size - 1 - i];
    return word >>> 0;
  }

  private writeWord(at: number, size: number, bigEndian: boolean, word: number): void {
    const { bytes, shadow } = this;
    for (let i = 0; i < size; i++) bytes[bigEndian ? at + size - 1 - i : at + i] = word >>> (8 * i);
    if (shadow) for (let i = 0; i < size; i++) shadow[at + i] = 0;
  }

  private readWide(at: number, size: number, bigEndian: boolean): bigint {
    let bits = 0n;
    for (let low = (size - 1) & ~3; low >= 0; low -= 4) {
      const count = Math.min(4, size - low);
      bits = (bits << 32n) | BigInt(this.readWord(at + (bigEndian ? size - low - count : low), count, bigEndian));
    }
    return bits;
  }

  private writeWide(at: number, size: number, bigEndian: boolean, bits: bigint): void {
    for (let low = 0, rest = bits; low < size; low += 4, rest >>= 32n) {
      const count = Math.min(4, size - low);
      this.writeWord(at + (bigEndian ? size - low - count : low), count, bigEndian, Number(rest & 0xffffffffn));
    }
  }

  private readUnknown(at: number, width: number, bigEndian: boolean, bits: Bits): Lane {
    const size = (width + 7) >> 3;
    const shadow = this.shadow!;
    let alike = 1;
    while (alike < size && shadow[at + alike] === shadow[at]) alike++;
    if (alike === size && (shadow[at] & 0xff) === 0xff) return new Unknown(this.causes.causeOf(shadow[at]));
    let cause: Cause | undefined;
    let mask = 0n;
    for (let i = 0; i < size; i++) {
      const position = bigEndian ? at + i : at + size - 1 - i;
      cause = this.causeAt(position) ?? cause;
      if (cause && cause.kind !== "undef") return new Unknown(cause);
      mask = (mask << 8n) | BigInt(shadow[position] & 0xff);
    }
    return partlyKnown(cause, BigInt(bits), mask, width);
  }

  private writeUnknown(at: number, width: number, bigEndian: boolean, { cause, bits, mask }: Unknown): void {
    const size = (width + 7) >> 3;
    if (mask === -1n) return void this.forget(at, size, cause);
    const shadow = this.needShadow();
    for (let i = 0; i < size; i++) {
      const position = bigEndian ? at + size - 1 - i : at + i;
      const unknown = Number((mask >> BigInt(8 * i)) & 0xffn);
      this.bytes[position] = (this.bytes[position] & unknown) | Number((bits >> BigInt(8 * i)) & 0xffn);
      shadow[position] = unknown && this.causes.shadowOf(cause, unknown);
    }
  }
}
