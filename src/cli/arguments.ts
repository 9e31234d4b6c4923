// Reads the values of `--arg`, and spells a buffer's contents in the same way.
import { decode, fromNumber, toNumber } from "../numeric/float.ts";
import { FLOAT_FORMATS, type FloatFormat } from "../numeric/float-format.ts";
import { type Bits, toBits } from "../numeric/meaning.ts";
import { UsageError } from "../support/diagnostic.ts";
import { suggestion } from "../support/suggest.ts";
import type { Argument } from "../target/reflection.ts";
import { readBytes } from "./io.ts";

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
  const [bytes, size] = [new Uint8Array(length * stride), sizeOf(element)];
  for (const [i, text] of texts.entries()) {
    const value = element.format ? parseFloatBits(text, element, element.format) : parseInteger(text, element);
    let rest = BigInt.asUintN(element.width, BigInt(value));
    for (let byte = 0; byte < size; byte++, rest >>= 8n)
      bytes[i * stride + (bigEndian ? size - 1 - byte : byte)] = Number(rest & 255n);
  }
  return bytes;
}

const NPY_MAGIC = "\x93NUMPY";

function parseNpy(file: Buffer, bigEndian: boolean): Given {
  if (file.length < 12 || file.toString("latin1", 0, 6) !== NPY_MAGIC) throw new UsageError("this is not a .npy file");
  const start = file[6] === 1 ? 10 + file.readUInt16LE(8) : 12 + file.readUInt32LE(8);
  const header = file.toString("latin1", 10, start);
  const [, order, kind, digits] = /'descr': *'([<>|=])([uifb])([1248])'/.exec(header) ?? [];
  const shape = /'shape': *\(([\d, ]*)\)/.exec(header)?.[1].match(/\d+/g) ?? [];
  if (!kind) throw new UsageError("expected a .npy array of integers, floats or booleans");
  if (/'fortran_order': *True/.test(header))
    throw new UsageError("the array is in Fortran order; save numpy.ascontiguousarray of it");
  const size = Number(digits);
  const expected = shape.reduce((product, each) => product * Number(each), size);
  const bytes = new Uint8Array(file.subarray(start));
  if (bytes.length !== expected)
    throw new UsageError(`the array should have ${expected} bytes, but has ${bytes.length}`);
  if ((order === ">") !== bigEndian)
    for (let at = 0; at < bytes.length; at += size) bytes.subarray(at, at + size).reverse();
  return { argument: { kind: "buffer", bytes }, element: parseElement(`${kind === "b" ? "u" : kind}${8 * size}`) };
}

/** A scalar may be a list, for a vector or struct that is passed by value. */
export function parseArgument(text: string, { bigEndian, stride }: Packing): Given {
  if (text.startsWith("@")) {
    const file = Buffer.from(readBytes(text.slice(1)));
    return text.endsWith(".npy")
      ? parseNpy(file, bigEndian)
      : { argument: { kind: "buffer", bytes: new Uint8Array(file) } };
  }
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
  const [step, size] = [stride(element), sizeOf(element)];
  return Array.from({ length: Math.floor(bytes.length / step) }, (_, i) => {
    let bits = 0n;
    for (let byte = 0; byte < size; byte++)
      bits = (bits << 8n) | BigInt(bytes[i * step + (bigEndian ? byte : size - 1 - byte)]);
    return BigInt.asUintN(element.width, bits);
  });
}
