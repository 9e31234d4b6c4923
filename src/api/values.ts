// Values as text: reads them as `--arg` gives them, and spells buffers and results in the same way.

import { memberType } from "../dialects/llvm/index.ts";
import type { Result } from "../interpreter/index.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import { floatType, intType, scalarOf, type Type } from "../ir/types.ts";
import { decode, fromNumber, toNumber } from "../numeric/float.ts";
import { FLOAT_FORMATS, type FloatFormat } from "../numeric/float-format.ts";
import { type Bits, toBits } from "../numeric/meaning.ts";
import { UsageError } from "../support/diagnostic.ts";
import { suggestion } from "../support/suggest.ts";
import type { Argument } from "../target/reflection.ts";

/** The type of a scalar, or of a buffer's elements. */
export interface Element {
  /** As in `--arg`: `u32`, `i64`, `bf16`. */
  readonly name: string;
  readonly width: number;
  readonly format?: FloatFormat;
}

/** An argument, with the type that it was given in. Raw bytes have none. */
export interface Given {
  readonly argument: Argument;
  readonly element?: Element;
}

/** How an element lies in a buffer. */
export interface Packing {
  readonly bigEndian: boolean;
  stride(element: Element): number;
}

const MAX_WIDTH = 65_536;
const MAX_BUFFER = 2 ** 31 - 1;
const FORMS = "expected u32:7, u64[]:1,2,3, f32[1024], @FILE or local:BYTES";

const sizeOf = ({ width }: Element): number => Math.ceil(width / 8);

/** Buffers hold what the module's data layout gives an array of the element. */
export function packingOf(layout: DataLayout): Packing {
  return {
    bigEndian: layout.bigEndian,
    stride: ({ width, format }) => layout.stride(format ? floatType(format) : intType(width)),
  };
}

/** How `--arg` spells an integer, index or float type, or the lanes of a vector of them. */
export function elementOf(layout: DataLayout, type: Type): Element | undefined {
  const scalar = scalarOf(type);
  const width = layout.bitSize(scalar);
  if (scalar.kind === "float") return { name: scalar.format.name, width, format: scalar.format };
  const isUnsigned = scalar.kind === "index" || (scalar.kind === "int" && scalar.signedness === "u");
  return scalar.kind === "int" || isUnsigned ? { name: `${isUnsigned ? "u" : "i"}${width}`, width } : undefined;
}

export function parseElement(name: string): Element {
  const format = FLOAT_FORMATS.find((each) => each.name === name);
  if (format) return { name, width: format.width, format };
  const width = Number(/^[ui]([1-9]\d*)$/.exec(name)?.[1]);
  if (width <= MAX_WIDTH) return { name, width };
  const known = ["u8", "u32", "i32", "u64", "i64", ...FLOAT_FORMATS.map((each) => each.name)];
  throw new UsageError(`'${name}' is not a type such as u8, i32, u128 or f32${suggestion(name, known)}`);
}

function parseInteger(text: string, { name, width }: Element): bigint {
  const [, sign, digits] =
    /^([-+]?)(\d+|0x[\da-f]+|0b[01]+)$/i.exec(text.replace(/^true$/, "1").replace(/^false$/, "0")) ?? [];
  if (!digits) throw new UsageError(`'${text}' is not an integer`);
  const value = sign === "-" ? -BigInt(digits) : BigInt(digits);
  // Hexadecimal and binary give the bits, so they may set the sign.
  const isSigned = name[0] === "i" && width > 1 && (sign === "-" || /^\d+$/.test(digits));
  const low = isSigned ? -(1n << BigInt(width - 1)) : 0n;
  const high = low + (1n << BigInt(width)) - 1n;
  if (value < low || value > high) throw new UsageError(`${text} is outside the range of ${name}, ${low} to ${high}`);
  return value;
}

function parseFloatBits(text: string, element: Element, format: FloatFormat): Bits {
  if (/^0x/i.test(text)) return parseInteger(text, element);
  if (!/^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)$/i.test(text))
    throw new UsageError(`'${text}' is not a number`);
  const kind = /inf/i.test(text) ? "infinite" : /nan/i.test(text) ? "nan" : "finite";
  const bits = fromNumber(format, Number(text.replace(/inf.*/i, "Infinity")));
  if (decode(format, bits).kind !== kind) throw new UsageError(`${text} is outside the range of ${element.name}`);
  return bits;
}

function packValues(
  texts: readonly string[],
  element: Element,
  stride: number,
  length: number,
  bigEndian: boolean,
): Uint8Array {
  if (length * stride > MAX_BUFFER) throw new UsageError(`a buffer has at most ${MAX_BUFFER} bytes`);
  const bytes = new Uint8Array(length * stride);
  const size = sizeOf(element);
  for (const [i, text] of texts.entries()) {
    const value = element.format ? parseFloatBits(text, element, element.format) : parseInteger(text, element);
    let rest = BigInt.asUintN(element.width, BigInt(value));
    for (let byte = 0; byte < size; byte++, rest >>= 8n)
      bytes[i * stride + (bigEndian ? size - 1 - byte : byte)] = Number(rest & 255n);
  }
  return bytes;
}

/** A scalar may be a list, for a vector or struct that is passed by value. */
export function parseArgument(text: string, { bigEndian, stride }: Packing): Given {
  if (text.startsWith("local:")) {
    if (!/^local:[1-9]\d{0,8}$/.test(text)) throw new UsageError("expected a number of bytes after 'local:'");
    return { argument: { kind: "local", size: Number(text.slice("local:".length)) } };
  }
  const [, name, count, list] = /^(\w+)(?:\[(\d*)\])?(?::(.*))?$/s.exec(text) ?? [];
  if (!name || (!count && list === undefined) || (count === undefined && !list)) throw new UsageError(FORMS);
  const element = parseElement(name);
  const texts = list?.trim() ? list.split(",").map((each) => each.trim()) : [];
  const length = count ? Number(count) : texts.length;
  if (texts.length > length) throw new UsageError(`${texts.length} values do not fit a buffer of ${length}`);
  const isLoneScalar = count === undefined && length === 1;
  const bytes = packValues(texts, element, isLoneScalar ? sizeOf(element) : stride(element), length, bigEndian);
  return { argument: { kind: count === undefined ? "scalar" : "buffer", bytes }, element };
}

/** A float gets the fewest digits that read back as the same. */
export function spellValue(bits: bigint, { name, width, format }: Element): string {
  if (!format) return String(name[0] === "i" && width > 1 ? BigInt.asIntN(width, bits) : bits);
  const value = toNumber(format, toBits(bits, width));
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "inf").toLowerCase();
  if (Number.isSafeInteger(value)) return Object.is(value, -0) ? "-0" : String(value);
  for (let digits = 1; digits < 17; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (BigInt(fromNumber(format, rounded)) === bits) return String(rounded);
  }
  return String(value);
}

export function unpackValues(bytes: Uint8Array, element: Element, { bigEndian, stride }: Packing): bigint[] {
  const step = stride(element);
  const size = sizeOf(element);
  return Array.from({ length: Math.floor(bytes.length / step) }, (_, i) => {
    let bits = 0n;
    for (let byte = 0; byte < size; byte++)
      bits = (bits << 8n) | BigInt(bytes[i * step + (bigEndian ? byte : size - 1 - byte)]);
    return BigInt.asUintN(element.width, bits);
  });
}

export function spellResult(layout: DataLayout, result: Result, type: Type): string {
  if (Array.isArray(result))
    return `( ${result.map((part, i) => spellResult(layout, part, memberType(type, i)!)).join(", ")} )`;
  if (typeof result !== "bigint") return "poison" in result && result.poison ? "poison" : "undef";
  const element = elementOf(layout, type);
  return element ? spellValue(result, element) : `0x${result.toString(16)}`;
}
