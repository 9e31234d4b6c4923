// Dense elements: the constants of vectors and tensors.
import { type Bits, bytesOf, toBits } from "../numeric/meaning.ts";
import { type Attr, internAttr, scalarAttr, spellScalar } from "./attributes.ts";
import { Interned, type Speller } from "./interned.ts";
import { i1, type ShapedType, type Type, widthOf } from "./types.ts";

/** MLIR prints longer constants as hexadecimal bytes. */
const LONGEST_LISTED = 100;

export class DenseAttr extends Interned {
  readonly kind = "dense";
  /** `bits` is in row-major order, and holds one element for a splat. A complex element takes two entries. */
  constructor(
    readonly type: ShapedType,
    readonly bits: readonly Bits[],
  ) {
    super();
  }

  get isSplat(): boolean {
    return this.bits.length === entriesPerElement(this.type);
  }

  at(lane: number): Bits {
    return this.bits[this.isSplat ? 0 : lane];
  }

  spell(inner: Speller): string {
    return `dense<${this.spellElements(true)}> : ${inner(this.type)}`;
  }

  spellElements(allowHex: boolean): string {
    const { element, shape = [] } = this.type;
    const count = this.bits.length / entriesPerElement(this.type);
    const scalar = element.kind === "complex" ? element.element : element;
    if (allowHex && count > LONGEST_LISTED) return `"0x${spellBytes(scalar, this.bits)}"`;
    const entry = (at: number): string => spellScalar(scalar, this.bits[at]);
    const spellAt = element.kind === "complex" ? (at: number) => `(${entry(2 * at)},${entry(2 * at + 1)})` : entry;
    return count > 1 ? spellNested(shape, spellAt) : count ? spellAt(0) : "";
  }
}

/** Brackets the elements of a shape, given in row-major order. */
export function spellNested(shape: readonly number[], spellAt: (at: number) => string): string {
  let next = 0;
  const level = (depth: number): string =>
    depth === shape.length
      ? spellAt(next++)
      : `[${Array.from({ length: shape[depth] }, () => level(depth + 1)).join(", ")}]`;
  return level(0);
}

function spellBytes(scalar: Type, entries: readonly Bits[]): string {
  const size = Math.ceil(widthOf(scalar) / 8);
  const bytes = new Uint8Array(scalar === i1 ? Math.ceil(entries.length / 8) : entries.length * size);
  entries.forEach((bits, at) => {
    if (scalar === i1) bytes[at >> 3] |= Number(bits) << (at & 7);
    else bytes.set(bytesOf(bits, size), at * size);
  });
  const digits = Array.from({ length: 256 }, (_, byte) => byte.toString(16).toUpperCase().padStart(2, "0"));
  return Array.from(bytes, (byte) => digits[byte]).join("");
}

export function entriesPerElement(type: ShapedType): number {
  return type.element.kind === "complex" ? 2 : 1;
}

export function denseAttr(type: ShapedType, bits: readonly Bits[]): DenseAttr {
  const step = entriesPerElement(type);
  const kept = bits.length > step && bits.every((each, at) => each === bits[at % step]) ? bits.slice(0, step) : bits;
  // Decimal digits of a long bigint are slow to find.
  const key = typeof kept[0] === "bigint" ? kept.map((each) => each.toString(16)) : kept;
  return internAttr(`d${type.id};${key}`, () => new DenseAttr(type, kept));
}

/** The constant of a scalar, vector or tensor type that has these bits in every lane. They are wrapped to fit. */
export function splatAttr(type: Type, value: number | bigint): Attr {
  const bits = toBits(value, widthOf(type));
  return type.kind === "vector" || type.kind === "tensor" ? denseAttr(type, [bits]) : scalarAttr(type, bits);
}

/** The bits of a scalar constant, or those that all lanes share. */
export function splatBits(attr: Attr | undefined): Bits | undefined {
  if (attr?.kind === "int" || attr?.kind === "float") return attr.bits;
  return attr?.kind === "dense" && attr.bits.length === 1 ? attr.bits[0] : undefined;
}
