// Spells values as mlir-runner and C's printf do.
import { spellNested } from "../ir/dense.ts";
import type { Type } from "../ir/types.ts";
import { decode, type Exact } from "../numeric/float.ts";
import { type Bits, bitLength, toSigned } from "../numeric/meaning.ts";
import type { Machine } from "./machine.ts";
import { type Datum, defined, Fault, isList, lanesOf, Pointer, Unknown } from "./values.ts";

/** The magnitude times 10^places, rounded to even. JavaScript's own methods round ties up. */
function scaled({ significand, exponent }: Exact, places: number): bigint {
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  const numerator = significand * factor(exponent, places);
  const denominator = factor(-exponent, -places);
  const quotient = numerator / denominator;
  const twiceRest = 2n * (numerator % denominator);
  return quotient + (twiceRest === denominator ? quotient & 1n : twiceRest > denominator ? 1n : 0n);
}

function fixed(value: Exact, places: number, power = 0): string {
  const digits = String(scaled(value, places - power)).padStart(places + 1, "0");
  return places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

/** The power of ten of the first digit, once the value is rounded to `digits` of them. */
function leadingPower(value: Exact, digits: number): number {
  if (!value.significand) return 0;
  let power = Math.floor((bitLength(value.significand) - 1 + value.exponent) * Math.log10(2));
  while (String(scaled(value, digits - 1 - power)).length > digits) power++;
  return power;
}

function spellMagnitude(value: Exact, style: string, precision: number): string {
  if (value.kind !== "finite") return value.kind === "nan" ? "nan" : "inf";
  if (style === "f") return fixed(value, precision);
  const digits = style === "g" ? precision || 1 : precision + 1;
  const power = leadingPower(value, digits);
  const trimmed = (text: string): string => (style === "g" && text.includes(".") ? text.replace(/\.?0*$/, "") : text);
  if (style === "g" && power >= -4 && power < digits) return trimmed(fixed(value, digits - 1 - power));
  return `${trimmed(fixed(value, digits - 1, power))}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

/** As `%e`, `%f` or `%g` does. */
export function spellFloat(value: Exact, style = "g", precision = 6): string {
  return (value.negative ? "-" : "") + spellMagnitude(value, style, precision);
}

/** The bits of a scalar that is to be printed, or the name of what it holds in their place. */
function printable(machine: Machine, datum: Datum): Bits | string {
  if (datum instanceof Unknown && machine.options.allowPoison) return datum.isPoison ? "poison" : "undef";
  return datum instanceof Pointer ? machine.memory.addressOf(datum) : defined(datum, "the value that is printed");
}

/** As `vector.print` does. */
export function printValue(machine: Machine, datum: Datum, type: Type): string {
  if (type.kind === "vector") {
    const lane = (at: number): string => printValue(machine, lanesOf(datum)[at], type.element);
    const nested = spellNested(type.shape.length ? type.shape : [1], lane);
    return nested.replaceAll("[", "( ").replaceAll("]", " )");
  }
  if (type.kind !== "int" && type.kind !== "index" && type.kind !== "float")
    throw new Fault(`the interpreter cannot print a '${type}'`);
  const bits = printable(machine, datum);
  if (typeof bits === "string") return bits;
  if (type.kind === "float") return spellFloat(decode(type.format, bits));
  const isSigned = type.kind === "int" && type.width > 1 && type.signedness !== "u";
  return String(isSigned ? toSigned(bits, type.width) : bits);
}

const CONVERSION = /%([-+ #0]*)(\d{0,4})(?:\.(\d{0,4}))?(?:v\d+)?(hh|hl|ll|[hlzjtL])?([a-zA-Z%])/g;
const RADIXES: Record<string, number> = { d: 10, i: 10, u: 10, o: 8, x: 16, p: 16 };
const SHORT_WIDTHS: Record<string, number> = { hh: 8, h: 16 };

function convert(machine: Machine, datum: Datum, type: Type, style: string, size: string, precision?: number): string {
  const bits = printable(machine, datum);
  if (typeof bits === "string") return bits;
  if (type.kind === "float" && "efg".includes(style)) return spellFloat(decode(type.format, bits), style, precision);
  if (style === "c") return String.fromCharCode(Number(BigInt(bits) & 255n));
  if (type.kind === "float" || !(style in RADIXES))
    throw new Fault(`the interpreter cannot print a '${type}' with %${style}`);
  const width = SHORT_WIDTHS[size] ?? machine.layout.bitSize(type);
  const value =
    "di".includes(style) && width > 1 ? BigInt.asIntN(width, BigInt(bits)) : BigInt.asUintN(width, BigInt(bits));
  const digits = (value < 0n ? -value : value).toString(RADIXES[style]).padStart(precision ?? 1, "0");
  return (value < 0n ? "-" : style === "p" ? "0x" : "") + digits;
}

function padded(text: string, flags: string, width: number): string {
  if (flags.includes("-")) return text.padEnd(width);
  const [, sign, digits] = /^([-+ ]|0[xX]|)(.*)$/s.exec(text)!;
  return flags.includes("0") ? sign + digits.padStart(width - sign.length, "0") : text.padStart(width);
}

/** As `printf` does, with OpenCL's vectors. `readString` gives the text that a pointer leads to. */
export function printFormatted(
  machine: Machine,
  format: string,
  args: readonly Datum[],
  types: readonly Type[],
  readString: (pointer: Datum) => string,
): string {
  let next = 0;
  return format.replace(CONVERSION, (_, flags: string, width: string, places?: string, size = "", letter = "") => {
    if (letter === "%") return letter;
    if (next >= args.length) throw new Fault("the format asks for more values than are given");
    const datum = args[next];
    const type = types[next++];
    const style = letter.toLowerCase();
    const precision = places === undefined ? undefined : Number(places);
    if (style === "s") return padded(readString(datum).slice(0, precision), flags, Number(width));
    const spell = (lane: Datum): string => {
      const text = convert(machine, lane, type.kind === "vector" ? type.element : type, style, size, precision);
      const sign = "defgi".includes(style) && text[0] !== "-" ? (/\+/.exec(flags) ?? / /.exec(flags))?.[0] : "";
      const whole = (flags.includes("#") && style === "x" && text !== "0" ? "0x" : (sign ?? "")) + text;
      return padded(letter === style ? whole : whole.toUpperCase(), flags, Number(width));
    };
    return isList(datum) ? datum.map(spell).join(",") : spell(datum);
  });
}
