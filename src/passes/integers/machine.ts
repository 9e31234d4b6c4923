// What integer emulation needs to know about the code that it may emit.
import type { Build } from "../../dialects/build.ts";
import type { Value } from "../../ir/handles.ts";
import type { Type } from "../../ir/types.ts";

export interface Machine {
  isLegal(width: number): boolean;
  /** The size of the words in which an integer of this width is held or computed. */
  wordSize(width: number): number;
  /** The widest word that has `abs` and the bit counts. */
  readonly widestUnary: number;
  readonly reversesBits: boolean;
  /** Whether one instruction gives the high word of a product. */
  readonly multipliesWide: boolean;
  /** The bits of a float whose width is not legal for an integer, as legal integers of one type, lowest first. */
  splitFloat(build: Build, value: Value): readonly Value[];
  /** The width of those integers. */
  floatPieceWidth(floatWidth: number): number;
  joinFloat(build: Build, pieces: readonly Value[], type: Type): Value;
}
