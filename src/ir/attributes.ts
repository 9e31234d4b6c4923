// Attributes: the constant data on ops.
import { fromNumber } from "../numeric/float.ts";
import { formatFloat } from "../numeric/float-text.ts";
import { type Bits, toBits, toSigned } from "../numeric/meaning.ts";
import { SequenceTable } from "../support/sequence-table.ts";
import type { DenseAttr } from "./dense.ts";
import type { DialectAttr, EnumAttr } from "./dialect-attributes.ts";
import type { Dict } from "./dict.ts";
import { Interned, idsOf, intern, quote, type Speller, spellName } from "./interned.ts";
import type { LocationAttr } from "./location.ts";
import { type FloatType, f64, i1, i64, type Type, widthOf } from "./types.ts";

export type Attr =
  | UnitAttr
  | IntAttr
  | FloatAttr
  | StringAttr
  | TypeAttr
  | SymbolAttr
  | ArrayAttr
  | DenseArrayAttr
  | DistinctAttr
  | OpaqueAttr
  | Dict
  | DenseAttr
  | EnumAttr
  | DialectAttr
  | LocationAttr;

export class UnitAttr extends Interned {
  readonly kind = "unit";
  spell(): string {
    return "unit";
  }
}

/** An integer, index or boolean. */
export class IntAttr extends Interned {
  readonly kind = "int";
  constructor(
    readonly type: Type,
    readonly bits: Bits,
    /** The value as MLIR reads it: signed, but for i1 and unsigned types. Exact up to 2^53. */
    readonly value = Number(readInteger(type, bits)),
  ) {
    super();
  }
  /** Without its type. */
  get literal(): string {
    return this.type !== i1 && Number.isSafeInteger(this.value) ? `${this.value}` : spellScalar(this.type, this.bits);
  }
  spell(inner: Speller): string {
    return this.type === i1 ? this.literal : `${this.literal} : ${inner(this.type)}`;
  }
}

export class FloatAttr extends Interned {
  readonly kind = "float";
  constructor(
    readonly type: FloatType,
    readonly bits: Bits,
  ) {
    super();
  }
  get literal(): string {
    return spellScalar(this.type, this.bits);
  }
  spell(inner: Speller): string {
    return `${this.literal} : ${inner(this.type)}`;
  }
}

export class StringAttr extends Interned {
  readonly kind = "string";
  /** `value` is a byte string. */
  constructor(
    readonly value: string,
    readonly type?: Type,
  ) {
    super();
  }
  spell(inner: Speller): string {
    return this.type ? `${quote(this.value)} : ${inner(this.type)}` : quote(this.value);
  }
}

export class TypeAttr extends Interned {
  readonly kind = "type";
  constructor(readonly value: Type) {
    super();
  }
  spell(inner: Speller): string {
    return inner(this.value);
  }
}

/** `@name`, or `@name::@nested`. */
export class SymbolAttr extends Interned {
  readonly kind = "symbol";
  constructor(
    readonly name: string,
    readonly nested: readonly string[],
  ) {
    super();
  }
  spell(): string {
    return [this.name, ...this.nested].map((name) => `@${spellName(name)}`).join("::");
  }
}

export class ArrayAttr extends Interned {
  readonly kind = "array";
  constructor(readonly elements: readonly Attr[]) {
    super();
  }
  spell(inner: Speller): string {
    return `[${this.elements.map((element) => spellTersely(element, inner)).join(", ")}]`;
  }
}

/** `array<i32: 1, 2>`. */
export class DenseArrayAttr extends Interned {
  readonly kind = "dense-array";
  /** The elements of an integer array, read as `IntAttr.value` is. */
  readonly values: readonly number[];
  constructor(
    readonly element: Type,
    readonly bits: readonly Bits[],
  ) {
    super();
    this.values = bits.map((each) => Number(readInteger(element, each)));
  }
  spell(inner: Speller): string {
    const elements = this.bits.map((each) => spellScalar(this.element, each)).join(", ");
    return `array<${inner(this.element)}${elements && `: ${elements}`}>`;
  }
}

/** Equal only to itself. The printer numbers these in order of appearance. */
export class DistinctAttr extends Interned {
  readonly kind = "distinct";
  constructor(readonly content: Attr) {
    super();
  }
  override get alias(): string | undefined {
    return this.content.kind === "unit" ? undefined : "distinct";
  }
  spell(inner: Speller, number = this.id): string {
    return `distinct[${number}]<${this.content.kind === "unit" ? "" : inner(this.content)}>`;
  }
}

/** An attribute that no pass looks into, known by its text: an affine map, or another dialect's attribute. */
export class OpaqueAttr extends Interned {
  readonly kind = "opaque";
  constructor(
    readonly spelling: string,
    readonly type?: Type,
  ) {
    super();
  }
  override get alias(): string | undefined {
    return /^affine_(map|set)</.exec(this.spelling)?.[1];
  }
  spell(inner: Speller): string {
    return this.type ? `${this.spelling} : ${inner(this.type)}` : this.spelling;
  }
}

function readInteger(type: Type, bits: Bits): number | bigint {
  const unsigned = type === i1 || (type.kind === "int" && type.signedness === "u");
  return unsigned ? bits : toSigned(bits, widthOf(type));
}

export function spellScalar(type: Type, bits: Bits): string {
  if (type.kind === "float") return formatFloat(type.format, bits);
  return String(type === i1 ? bits !== 0 : readInteger(type, bits));
}

/** Leaves out the type of an i64 or f64, which is what a bare number means. */
export function spellTersely(attr: Attr, inner: Speller): string {
  if (attr.kind !== "int" && attr.kind !== "float") return inner(attr);
  const { literal } = attr;
  return attr.type === i64 || (attr.type === f64 && !literal.startsWith("0x")) ? literal : inner(attr);
}

const table = new Map<string | Type, Attr>();
const strings = new Map<string, StringAttr>();
/** Scalars whose bits fit 31, numbered by those and their type. */
const smallNumbers = new SequenceTable(2);
const smallScalars: (IntAttr | FloatAttr)[] = [];
const largeScalars = new Map<Type, Map<number | string, IntAttr | FloatAttr>>();

export function internAttr<T extends Attr>(key: string | Type, create: () => T): T {
  return intern(table, key, create) as T;
}

/** An integer or float from its bits, which must be in the form that `Bits` describes. */
export function scalarAttr(type: Type, bits: Bits): IntAttr | FloatAttr {
  const key = typeof bits === "number" ? bits : bigKey(bits);
  if (typeof key === "number" && key < 2 ** 31) return smallScalar(type, key | 0);
  const ofType = largeScalars.get(type) ?? intern(largeScalars, type, () => new Map());
  const known = ofType.get(key);
  if (known) return known;
  const attr = type.kind === "float" ? new FloatAttr(type, bits) : new IntAttr(type, bits);
  ofType.set(key, attr);
  return attr;
}

function smallScalar(type: Type, small: number): IntAttr | FloatAttr {
  smallNumbers.key[0] = type.id;
  smallNumbers.key[1] = small;
  const index = smallNumbers.number(2) - 1;
  if (index < smallScalars.length) return smallScalars[index];
  const isWide = widthOf(type) > 32;
  const bits = isWide ? BigInt(small) : small;
  smallScalars.push(
    type.kind === "float" ? new FloatAttr(type, bits) : new IntAttr(type, bits, isWide ? small : undefined),
  );
  return smallScalars[index];
}

/** Whether an integer type of any signedness holds the number as it is. Most numbers are such, and need no bigint. */
export function isSmallFor(type: Type, value: unknown): value is number {
  return typeof value === "number" && (value | 0) === value && Math.clz32(value) > Math.max(0, 32 - widthOf(type));
}

/** V8 hashes bigints slowly, and only by their low 64 bits. */
function bigKey(bits: bigint): number | string {
  return bits <= Number.MAX_SAFE_INTEGER ? Number(bits) : bits.toString(16);
}

/** Wraps `value` to the type's width. */
export function intAttr(type: Type, value: number | bigint): IntAttr {
  return (
    isSmallFor(type, value) ? smallScalar(type, value | 0) : scalarAttr(type, toBits(value, widthOf(type)))
  ) as IntAttr;
}

export function floatAttr(type: FloatType, value: number): FloatAttr {
  return scalarAttr(type, fromNumber(type.format, value)) as FloatAttr;
}

export function boolAttr(value: boolean): IntAttr {
  return intAttr(i1, value ? 1 : 0);
}

export function stringAttr(value: string, type?: Type): StringAttr {
  if (type) return internAttr(`"${type.id};${value}`, () => new StringAttr(value, type));
  return strings.get(value) ?? intern(strings, value, () => new StringAttr(value));
}

export function typeAttr(value: Type): TypeAttr {
  return internAttr(value, () => new TypeAttr(value));
}

export function symbolAttr(name: string, nested: readonly string[] = []): SymbolAttr {
  return internAttr(
    nested.length ? `:${JSON.stringify([name, nested])}` : `@${name}`,
    () => new SymbolAttr(name, nested),
  );
}

export function arrayAttr(elements: readonly Attr[]): ArrayAttr {
  return internAttr(`[${idsOf(elements)}`, () => new ArrayAttr(elements));
}

/** `values` are wrapped to the element's width; for floats they are the bits. */
export function denseArrayAttr(element: Type, values: readonly (number | bigint)[]): DenseArrayAttr {
  const bits = values.map((value) => toBits(value, widthOf(element)));
  return internAttr(`a${element.id};${bits}`, () => new DenseArrayAttr(element, bits));
}

export function opaqueAttr(spelling: string, type?: Type): OpaqueAttr {
  return internAttr(`#${type?.id};${spelling}`, () => new OpaqueAttr(spelling, type));
}

export const unitAttr = new UnitAttr();

/** The type of a constant's value, where the attribute has one. */
export function typeOfAttr(attr: Attr): Type | undefined {
  return "type" in attr ? attr.type : undefined;
}
