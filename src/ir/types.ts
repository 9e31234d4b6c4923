// Every type that the compiler looks into. The types of other dialects are kept as their text.
import { BF16, F16, F32, F64, type FloatFormat } from "../numeric/float-format.ts";
import type { Attr } from "./attributes.ts";
import { Interned, idsOf, intern, quote, type Speller } from "./interned.ts";

export type Type =
  | IntType
  | IndexType
  | FloatType
  | VectorType
  | TensorType
  | MemRefType
  | ComplexType
  | TupleType
  | FunctionType
  | PointerType
  | ArrayType
  | StructType
  | LlvmFunctionType
  | OpaqueType;

/** Only the functions below make types. */
export type {
  ArrayType,
  ComplexType,
  FloatType,
  FunctionType,
  IndexType,
  IntType,
  LlvmFunctionType,
  MemRefType,
  OpaqueType,
  PointerType,
  StructType,
  TensorType,
  TupleType,
  VectorType,
};

export type ShapedType = VectorType | TensorType | MemRefType;
export type Signedness = "" | "s" | "u";

/** The size of a dimension that is not known until run time. */
export const DYNAMIC = -1;

abstract class BaseType extends Interned {}

class IntType extends BaseType {
  readonly kind = "int";
  constructor(
    readonly width: number,
    readonly signedness: Signedness,
  ) {
    super();
  }
  spell(): string {
    return `${this.signedness}i${this.width}`;
  }
}

/** Its width is the data layout's. Constants hold 64 bits. */
class IndexType extends BaseType {
  readonly kind = "index";
  spell(): string {
    return "index";
  }
}

class FloatType extends BaseType {
  readonly kind = "float";
  readonly width: number;
  constructor(readonly format: FloatFormat) {
    super();
    this.width = format.width;
  }
  spell(): string {
    return this.format.name;
  }
}

class VectorType extends BaseType {
  readonly kind = "vector";
  /** Lanes in all dimensions together. */
  readonly length: number;
  /** `scalable` is empty for a fixed-size vector. */
  constructor(
    readonly shape: readonly number[],
    readonly element: Type,
    readonly scalable: readonly boolean[],
  ) {
    super();
    this.length = elementCount(shape);
  }
  spell(inner: Speller): string {
    const sizes = this.shape.map((size, i) => (this.scalable[i] ? `[${size}]x` : `${size}x`));
    return `vector<${sizes.join("")}${inner(this.element)}>`;
  }
}

class TensorType extends BaseType {
  readonly kind = "tensor";
  /** An unranked tensor has no shape. */
  constructor(
    readonly shape: readonly number[] | undefined,
    readonly element: Type,
    readonly encoding?: Attr,
  ) {
    super();
  }
  spell(inner: Speller): string {
    return `tensor<${spellShape(this.shape)}${inner(this.element)}${this.encoding ? `, ${inner(this.encoding)}` : ""}>`;
  }
}

class MemRefType extends BaseType {
  readonly kind = "memref";
  /** An unranked memref has no shape, and the identity layout and default space are absent. */
  constructor(
    readonly shape: readonly number[] | undefined,
    readonly element: Type,
    readonly layout?: Attr,
    readonly space?: Attr,
  ) {
    super();
  }
  spell(inner: Speller): string {
    const layout = this.layout ? `, ${inner(this.layout)}` : "";
    const space = this.space ? `, ${inner(this.space).replace(/ : i64$/, "")}` : "";
    return `memref<${spellShape(this.shape)}${inner(this.element)}${layout}${space}>`;
  }
}

class ComplexType extends BaseType {
  readonly kind = "complex";
  constructor(readonly element: Type) {
    super();
  }
  spell(inner: Speller): string {
    return `complex<${inner(this.element)}>`;
  }
}

class TupleType extends BaseType {
  readonly kind = "tuple";
  constructor(readonly members: readonly Type[]) {
    super();
  }
  override get alias(): string | undefined {
    return this.members.length > 16 ? "tuple" : undefined;
  }
  spell(inner: Speller): string {
    return `tuple<${this.members.map(inner).join(", ")}>`;
  }
}

class FunctionType extends BaseType {
  readonly kind = "function";
  constructor(
    readonly inputs: readonly Type[],
    readonly results: readonly Type[],
  ) {
    super();
  }
  spell(inner: Speller): string {
    const results = this.results.map(inner).join(", ");
    const bare = this.results.length === 1 && this.results[0].kind !== "function";
    return `(${this.inputs.map(inner).join(", ")}) -> ${bare ? results : `(${results})`}`;
  }
}

class PointerType extends BaseType {
  readonly kind = "pointer";
  constructor(readonly space: number) {
    super();
  }
  spell(): string {
    return this.space ? `!llvm.ptr<${this.space}>` : "!llvm.ptr";
  }
}

class ArrayType extends BaseType {
  readonly kind = "array";
  constructor(
    readonly length: number,
    readonly element: Type,
  ) {
    super();
  }
  spell(inner: Speller): string {
    return `!llvm.array<${this.length} x ${insideLlvm(inner)(this.element)}>`;
  }
}

class StructType extends BaseType {
  readonly kind = "struct";
  /** Only a named struct can be opaque, and then it has no members. */
  constructor(
    readonly members: readonly Type[],
    readonly packed: boolean,
    readonly name: string | undefined,
    readonly opaque: boolean,
  ) {
    super();
  }
  spell(inner: Speller): string {
    const members = `${this.packed ? "packed " : ""}(${this.members.map(insideLlvm(inner)).join(", ")})`;
    return `!llvm.struct<${this.name === undefined ? "" : `${quote(this.name)}, `}${this.opaque ? "opaque" : members}>`;
  }
}

class LlvmFunctionType extends BaseType {
  readonly kind = "llvm-function";
  /** `results` is empty for void. */
  constructor(
    readonly inputs: readonly Type[],
    readonly results: readonly Type[],
    readonly variadic: boolean,
  ) {
    super();
  }
  spell(inner: Speller): string {
    const spell = insideLlvm(inner);
    const inputs = [...this.inputs.map(spell), ...(this.variadic ? ["..."] : [])];
    return `!llvm.func<${this.results.length ? spell(this.results[0]) : "void"} (${inputs.join(", ")})>`;
  }
}

/** A type known only by its text: `none`, `!llvm.void`, `!other.thing<…>`. */
class OpaqueType extends BaseType {
  readonly kind = "opaque";
  constructor(readonly spelling: string) {
    super();
  }
  spell(): string {
    return this.spelling;
  }
}

function spellShape(shape: readonly number[] | undefined): string {
  return shape ? shape.map((size) => (size === DYNAMIC ? "?x" : `${size}x`)).join("") : "*x";
}

/** Inside an llvm type, other llvm types drop their prefix. */
export function insideLlvm(inner: Speller): Speller {
  return (part) => inner(part).replace(/^!llvm\./, "");
}

const table = new Map<string | number | FloatFormat, Type>();
const signless: IntType[] = [];

function type<T extends Type>(key: string | number | FloatFormat, create: () => T): T {
  return intern(table, key, create) as T;
}

export function intType(width: number, signedness: Signedness = ""): IntType {
  if (signedness || width > 4096) return type(`${signedness}i${width}`, () => new IntType(width, signedness));
  signless[width] ??= new IntType(width, "");
  return signless[width];
}

export function floatType(format: FloatFormat): FloatType {
  return type(format, () => new FloatType(format));
}

export function vectorType(shape: readonly number[], element: Type, scalable: readonly boolean[] = []): VectorType {
  const flags = scalable.includes(true) ? scalable : [];
  return type(`v${shape};${element.id};${flags}`, () => new VectorType(shape, element, flags));
}

export function tensorType(shape: readonly number[] | undefined, element: Type, encoding?: Attr): TensorType {
  return type(`t${shape};${element.id};${encoding?.id}`, () => new TensorType(shape, element, encoding));
}

export function memRefType(
  shape: readonly number[] | undefined,
  element: Type,
  layout?: Attr,
  space?: Attr,
): MemRefType {
  return type(
    `m${shape};${element.id};${layout?.id};${space?.id}`,
    () => new MemRefType(shape, element, layout, space),
  );
}

export function complexType(element: Type): ComplexType {
  return type(`c${element.id}`, () => new ComplexType(element));
}

export function tupleType(members: readonly Type[]): TupleType {
  return type(`(${idsOf(members)}`, () => new TupleType(members));
}

export function functionType(inputs: readonly Type[], results: readonly Type[]): FunctionType {
  return type(`f${idsOf(inputs)};${idsOf(results)}`, () => new FunctionType(inputs, results));
}

export function pointerType(space = 0): PointerType {
  return type(space, () => new PointerType(space));
}

export function arrayType(length: number, element: Type): ArrayType {
  return type(`a${length};${element.id}`, () => new ArrayType(length, element));
}

export function structType(members: readonly Type[], packed = false, name?: string): StructType {
  const key = `{${idsOf(members)};${packed}${name === undefined ? "" : `;${name}`}`;
  return type(key, () => new StructType(members, packed, name, false));
}

export function opaqueStructType(name: string): StructType {
  return type(`}${name}`, () => new StructType([], false, name, true));
}

export function llvmFunctionType(
  inputs: readonly Type[],
  results: readonly Type[],
  variadic = false,
): LlvmFunctionType {
  return type(`l${idsOf(inputs)};${idsOf(results)};${variadic}`, () => new LlvmFunctionType(inputs, results, variadic));
}

export function opaqueType(spelling: string): OpaqueType {
  return type(`!${spelling}`, () => new OpaqueType(spelling));
}

export const i1 = intType(1);
export const i8 = intType(8);
export const i16 = intType(16);
export const i32 = intType(32);
export const i64 = intType(64);
export const index = new IndexType();
export const f16 = floatType(F16);
export const bf16 = floatType(BF16);
export const f32 = floatType(F32);
export const f64 = floatType(F64);
export const none = opaqueType("none");

export function isType(part: unknown): part is Type {
  return part instanceof BaseType;
}

export function isShaped(type: Type): type is ShapedType {
  return type.kind === "vector" || type.kind === "tensor" || type.kind === "memref";
}

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

/** The element of a vector or tensor; any other type is its own. */
export function scalarOf(type: Type): Type {
  return type.kind === "vector" || type.kind === "tensor" ? type.element : type;
}

/** The vector or tensor of the same shape with another element; for any other type, that element. */
export function withScalar(type: Type, element: Type): Type {
  if (type.kind === "vector") return vectorType(type.shape, element, type.scalable);
  return type.kind === "tensor" ? tensorType(type.shape, element, type.encoding) : element;
}

/** The bits of an integer or float, or of each lane; 64 for an index and 0 for the rest. */
export function widthOf(type: Type): number {
  const scalar = scalarOf(type);
  return scalar.kind === "int" || scalar.kind === "float" ? scalar.width : scalar.kind === "index" ? 64 : 0;
}
