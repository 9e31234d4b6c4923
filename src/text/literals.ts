// Reads numbers and the element lists of dense and sparse attributes.
import {
  type Attr,
  type FloatAttr,
  type IntAttr,
  intAttr,
  isSmallFor,
  opaqueAttr,
  scalarAttr,
} from "../ir/attributes.ts";
import { DenseAttr, denseAttr, entriesPerElement, spellNested } from "../ir/dense.ts";
import { quote } from "../ir/interned.ts";
import {
  DYNAMIC,
  elementCount,
  i1,
  i64,
  isShaped,
  type ShapedType,
  type Type,
  tensorType,
  widthOf,
} from "../ir/types.ts";
import { fromNumber } from "../numeric/float.ts";
import { type Bits, toBits } from "../numeric/meaning.ts";
import { Class, type Scanner } from "./scanner.ts";
import type { TypeParser } from "./type-parser.ts";

/** A literal whose type comes later. */
export interface Literal {
  readonly at: number;
  readonly form: "integer" | "hex" | "float" | "bool" | "string";
  readonly value: number | bigint | string;
}

export function parseLiteral(p: Scanner): Literal {
  const { at } = p;
  if (!p.isClass(at, Class.Digit)) {
    if (p.sees('"')) return { at, form: "string", value: p.string() };
    if (p.sees("true") || p.sees("false")) return { at, form: "bool", value: p.keyword() === "true" ? 1 : 0 };
  }
  const end = p.floatEnd();
  if (end) return { at, form: "float", value: Number(p.textOf(p.takeWord(end))) };
  return { at, form: p.matches(at, "0x") ? "hex" : "integer", value: p.bigInteger() };
}

export function literalAttr(p: Scanner, literal: Literal, type: Type): IntAttr | FloatAttr {
  const isPlain = literal.form === "integer" && type.kind === "int" && isSmallFor(type, literal.value);
  return isPlain ? intAttr(type, literal.value as number) : scalarAttr(type, literalBits(p, literal, type));
}

export function literalBits(p: Scanner, { at, form, value }: Literal, type: Type): Bits {
  const width = widthOf(type);
  if (typeof value === "string") return p.fail("expected a number", at);
  if (type.kind === "float") {
    if (form === "float") return fromNumber(type.format, value as number);
    if (form !== "hex")
      p.fail(
        "unexpected decimal integer literal for a floating point value; add a trailing dot to make it a float",
        at,
      );
    return BigInt(value) >> BigInt(width)
      ? p.fail("hexadecimal float constant out of range for type", at)
      : toBits(value, width);
  }
  if (type.kind !== "int" && type.kind !== "index")
    p.fail(`${form === "float" ? "floating point value" : "integer literal"} not valid for specified type`, at);
  if (form === "float") p.fail("floating point value not valid for specified type", at);
  if (form === "bool" && width !== 1) p.fail("expected i1 type for 'true' or 'false' values", at);
  const signedness = type.kind === "int" ? type.signedness : "s";
  if (value < 0 && signedness === "u") p.fail("negative integer literal not valid for unsigned integer type", at);
  if (value < 0) p.countSign(width, at);
  const magnitudeBits = value < 0 || signedness === "s" ? width - 1 : width;
  const bound = typeof value === "number" ? 2 ** magnitudeBits : 1n << BigInt(Math.max(0, magnitudeBits));
  if (value < -bound || value >= bound) p.fail("integer constant out of range for attribute", at);
  return toBits(value, width);
}

interface Elements {
  readonly at: number;
  readonly literals: Literal[];
  /** Undefined for a lone element, which fills the type. */
  readonly shape: readonly number[] | undefined;
}

function parseElements(p: Scanner): Elements {
  const { at } = p;
  const literals: Literal[] = [];
  const level = (): number[] => {
    if (p.sees("[")) {
      const start = p.at;
      const rows = p.nested(() => p.list("[", "]", level));
      if (rows.some((row) => row.length !== rows[0].length || row.some((size, i) => size !== rows[0][i]))) {
        p.fail("tensor literal is invalid; ranks are not consistent between elements", start);
      }
      return [rows.length, ...(rows[0] ?? [])];
    }
    if (p.sees("(")) literals.push(...p.list("(", ")", () => parseLiteral(p)));
    else literals.push(parseLiteral(p));
    return [];
  };
  const shape = p.sees(">") ? [] : level();
  return { at, literals, shape: shape.length ? shape : undefined };
}

function parseElementsType(p: TypeParser, known: Type | undefined): ShapedType {
  if (!known) p.expect(":");
  const start = p.at;
  const type = known ?? p.type();
  if (!isShaped(type)) return p.fail("elements literal must be a shaped type", start);
  return type.shape && !type.shape.includes(DYNAMIC)
    ? type
    : p.fail("elements literal type must have static shape", start);
}

function bitsFromHex(p: Scanner, { at, value }: Literal, scalar: Type, count: number, step: number): Bits[] {
  const text = String(value);
  if (!/^0x[\da-f]*$/i.test(text) || text.length % 2)
    p.fail("expected string containing hex digits starting with `0x`", at);
  const byte = (i: number): number => Number.parseInt(text.slice(2 + 2 * i, 4 + 2 * i), 16);
  const length = text.length / 2 - 1;
  const size = Math.ceil(widthOf(scalar) / 8);
  if (scalar === i1 && length === 1 && byte(0) % 255 === 0) return [byte(0) & 1];
  if (scalar === i1 && length === Math.ceil(count / 8))
    return Array.from({ length: count }, (_, i) => (byte(i >> 3) >> (i & 7)) & 1);
  if (scalar === i1 || (length !== count * size && length !== step * size))
    p.fail("elements hex data size is invalid for provided type", at);
  return Array.from({ length: length / size }, (_, i) => {
    let digits = "0x";
    for (let k = (i + 1) * size; k > i * size; k--) digits += text.slice(2 * k, 2 * k + 2);
    return toBits(size > 4 ? BigInt(digits) : Number(digits), widthOf(scalar));
  });
}

/** A dense attribute of numbers, or for other elements, which are strings, their text. */
function resolveElements(p: Scanner, { at, literals, shape }: Elements, type: ShapedType): DenseAttr | string {
  const step = entriesPerElement(type);
  const count = elementCount(type.shape!) * step;
  if (shape && `${shape}` !== `${type.shape}`)
    p.fail(
      `inferred shape of elements literal ([${shape.join(", ")}]) does not match type ([${type.shape!.join(", ")}])`,
      at,
    );
  const scalar = type.element.kind === "complex" ? type.element.element : type.element;
  const isNumeric = ["int", "index", "float"].includes(scalar.kind);
  if (isNumeric && !shape && literals[0]?.form === "string")
    return denseAttr(type, bitsFromHex(p, literals[0], scalar, count, step));
  if (literals.length !== (shape || !literals.length ? count : step))
    p.fail(`parsed ${literals.length} elements, but type ('${type}') expects ${count}`, at);
  if (isNumeric)
    return denseAttr(
      type,
      literals.map((literal) => literalBits(p, literal, scalar)),
    );
  const strings = literals.map(({ form, value, at }) =>
    form === "string" ? quote(String(value)) : p.fail("expected a string", at),
  );
  return new Set(strings).size > 1 ? spellNested(type.shape!, (i) => strings[i]) : (strings[0] ?? "");
}

/** What follows `dense`. */
export function parseDense(p: TypeParser, known?: Type): Attr {
  p.expect("<");
  const elements = parseElements(p);
  p.expect(">");
  const type = parseElementsType(p, known);
  const resolved = resolveElements(p, elements, type);
  return resolved instanceof DenseAttr ? resolved : opaqueAttr(`dense<${resolved}>`, type);
}

/** What follows `sparse`. */
export function parseSparse(p: TypeParser, known?: Type): Attr {
  p.expect("<");
  if (p.accept(">")) return opaqueAttr("sparse<>", parseElementsType(p, known));
  const indices = parseElements(p);
  p.expect(",");
  const values = parseElements(p);
  p.expect(">");
  const type = parseElementsType(p, known);
  const rank = type.shape!.length;
  const indexShape = indices.shape ?? [1, rank];
  const valueShape = values.shape ?? [indexShape[0]];
  const isShapeRight = valueShape.length === 1 && valueShape[0] === indexShape[0] && (indexShape[1] ?? 1) === rank;
  if (!isShapeRight || indexShape.length > 2)
    p.fail("the indices and values of a sparse literal do not match its shape", indices.at);
  const outside = indices.literals.find(({ value }, i) => Number(value) < 0 || Number(value) >= type.shape![i % rank]);
  if (outside) p.fail("sparse index is not contained within the value shape", outside.at);
  const spell = (part: DenseAttr | string, hex: boolean): string =>
    part instanceof DenseAttr ? part.spellElements(hex) : part;
  const indexText = spell(resolveElements(p, indices, tensorType(indexShape, i64)), false);
  const valueText = spell(resolveElements(p, values, tensorType(valueShape, type.element)), true);
  return opaqueAttr(indexShape[0] && rank ? `sparse<${indexText}, ${valueText}>` : "sparse<>", type);
}
