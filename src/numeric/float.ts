// Exact arithmetic on the bits of any float format.
import type { FloatFormat } from "./float-format.ts";
import type { Bits } from "./meaning.ts";

const scratch = new DataView(new ArrayBuffer(8));

/** Rounds once, to nearest even. */
export function fromNumber(format: FloatFormat, value: number): Bits {
  if (format.name === "f64") return scratch.setFloat64(0, value) ?? scratch.getBigUint64(0);
  if (format.name === "f32") return scratch.setFloat32(0, value) ?? scratch.getUint32(0);
  throw new Error("PLACEHOLDER");
}

export function toNumber(format: FloatFormat, bits: Bits): number {
  if (format.name === "f64") return scratch.setBigUint64(0, BigInt(bits)) ?? scratch.getFloat64(0);
  if (format.name === "f32") return scratch.setUint32(0, Number(bits)) ?? scratch.getFloat32(0);
  throw new Error("PLACEHOLDER");
}
