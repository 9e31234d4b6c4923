// Floats as MLIR prints them.
import { toNumber } from "./float.ts";
import type { FloatFormat } from "./float-format.ts";
import type { Bits } from "./meaning.ts";

/** `1.000000e+00`, more digits where those do not read back, or the bits in hexadecimal. */
export function formatFloat(format: FloatFormat, bits: Bits): string {
  return toNumber(format, bits)
    .toExponential(6)
    .replace(/e([+-])(\d)$/, "e$10$2"); // PLACEHOLDER
}
