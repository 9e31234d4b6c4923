// Floats as MLIR prints them.
import { decode, type Exact, encode, finite, fromNumber } from "./float.ts";
import { divide } from "./float-exact.ts";
import type { FloatFormat } from "./float-format.ts";
import { type Bits, bitLength } from "./meaning.ts";

/** digits × 10^exponent. */
interface Decimal {
  readonly digits: string;
  readonly exponent: number;
}

const SHORT_PRECISION = 6;
/** More zeros than this between the digits and the point call for an exponent. */
const MAX_PADDING = 3;

/** LLVM's estimate of log10(2), on which its digits depend. */
const decimalsIn = (bits: number): number => Math.floor((bits * 59) / 196);

/** Every digit of a value, with the bits that they take as one integer. */
interface Expansion extends Decimal {
  readonly bits: number;
}

const powersOfFive: bigint[] = [];

function expand(value: Exact): Expansion {
  if (!value.significand) return { digits: "0", exponent: 0, bits: 0 };
  const zeros = bitLength(value.significand & -value.significand) - 1;
  const twos = value.exponent + zeros;
  const fives = Math.max(-twos, 0);
  powersOfFive[fives] ??= 5n ** BigInt(fives);
  const whole = (value.significand << BigInt(value.exponent + fives)) * powersOfFive[fives];
  return { digits: whole.toString(), exponent: -fives, bits: bitLength(whole) };
}

function withoutLast(digit: string, digits: string, end: number): string {
  let length = end;
  while (length > 0 && digits[length - 1] === digit) length--;
  return digits.slice(0, length);
}

/** LLVM cuts off most of the spare digits before it rounds, and where it cuts them all it does not round. */
function shorten({ digits: all, exponent, bits }: Expansion, precision: number): Decimal {
  const left = all.length - Math.max(0, decimalsIn(bits - Math.ceil((precision * 196) / 59)));
  const roundsUp = left > precision && all[precision] >= "5";
  const kept = withoutLast(roundsUp ? "9" : "0", all, Math.min(left, precision));
  if (!kept) return roundsUp ? { digits: "1", exponent: exponent + all.length } : { digits: "0", exponent: 0 };
  const digits = roundsUp ? kept.slice(0, -1) + (Number(kept.at(-1)) + 1) : kept;
  return { digits, exponent: exponent + all.length - kept.length };
}

function readsBack(format: FloatFormat, bits: Bits, negative: boolean, { digits, exponent }: Decimal): boolean {
  if (format.width <= 64) return fromNumber(format, Number(`${negative ? "-" : ""}${digits}e${exponent}`)) === bits;
  const numerator = finite(negative, BigInt(digits) * 10n ** BigInt(Math.max(exponent, 0)));
  return encode(format, divide(numerator, finite(false, 10n ** BigInt(Math.max(-exponent, 0))))) === bits;
}

function scientific({ digits, exponent }: Decimal, places: number, mark: string, exponentPlaces: number): string {
  const power = exponent + digits.length - 1;
  const spelledPower = (power < 0 ? "-" : "+") + String(Math.abs(power)).padStart(exponentPlaces, "0");
  return `${digits[0]}.${digits.slice(1).padEnd(places, "0")}${mark}${spelledPower}`;
}

/** Undefined for a whole number that would be written with no point. */
function spellInFull(decimal: Decimal, precision: number): string | undefined {
  const { digits, exponent } = decimal;
  const point = digits.length + exponent;
  if (exponent > MAX_PADDING || point > precision || 1 - point > MAX_PADDING) return scientific(decimal, 1, "E", 1);
  if (exponent >= 0) return undefined;
  return point > 0 ? `${digits.slice(0, point)}.${digits.slice(point)}` : `0.${"0".repeat(-point)}${digits}`;
}

function spellMagnitude(format: FloatFormat, bits: Bits, value: Exact): string | undefined {
  const all = expand(value);
  const short = shorten(all, SHORT_PRECISION);
  if (readsBack(format, bits, value.negative, short)) return scientific(short, SHORT_PRECISION, "e", 2);
  const precision = 2 + decimalsIn(format.fractionBits + 1);
  return spellInFull(shorten(all, precision), precision);
}

/** `1.000000e+00`, more digits where those do not read back, or the bits in hexadecimal. */
export function formatFloat(format: FloatFormat, bits: Bits): string {
  const value = decode(format, bits);
  const magnitude = value.kind === "finite" && spellMagnitude(format, bits, value);
  if (!magnitude) return `0x${bits.toString(16).toUpperCase()}`;
  return value.negative ? `-${magnitude}` : magnitude;
}
