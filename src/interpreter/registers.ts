// The register file of a frame.
import type { Datum } from "./values.ts";

declare const signed: unique symbol;

/**
 * Up to 32 bits are kept as a signed number, because the engine boxes an unsigned one from 2^31 up. So a cell may be
 * copied as it is, but its datum comes from `read`.
 */
export type Cell = { readonly [signed]: true };
export type Registers = Cell[];

export const cellOf = (datum: Datum): Cell => (typeof datum === "number" ? datum | 0 : datum) as unknown as Cell;

export function read(registers: Registers, slot: number): Datum {
  const cell: unknown = registers[slot];
  return typeof cell === "number" ? cell >>> 0 : (cell as Datum);
}

export function write(registers: Registers, slot: number, datum: Datum): void {
  registers[slot] = cellOf(datum);
}

export const readAll = (registers: Registers, slots: readonly number[]): Datum[] =>
  slots.map((slot) => read(registers, slot));
