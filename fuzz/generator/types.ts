// The types of generated values. They are kept apart from the compiler's, so that the two cannot share a fault.
import { intern } from "../../src/ir/interned.ts";
import { FLOAT_FORMATS, type FloatFormat } from "../../src/numeric/float-format.ts";

/** An integer or a float, or with `lanes` a vector of them. */
export interface Numeric {
  readonly kind: "int" | "float";
  readonly width: number;
  readonly lanes: number;
  readonly format?: FloatFormat;
}

/** It always points to `REACH` initialised bytes, at a multiple of `ALIGNMENT`. */
export interface Pointer {
  readonly kind: "pointer";
  readonly space: number;
}

export interface Aggregate {
  readonly kind: "struct" | "packed" | "array";
  readonly members: readonly Type[];
}

export type Type = Numeric | Pointer | Aggregate;

export interface Value<T extends Type = Type> {
  readonly text: string;
  readonly type: T;
  /** A value that nothing has read is written to the output before it goes out of scope. */
  isRead?: boolean;
}

export const REACH = 32;
export const ALIGNMENT = 8;

const numerics = new Map<string, Numeric>();

export const int = (width: number, lanes = 0): Numeric =>
  intern(numerics, `${lanes} ${width}`, () => ({ kind: "int", width, lanes }));

export function float(name: string, lanes = 0): Numeric {
  const format = FLOAT_FORMATS.find((each) => each.name === name)!;
  return intern(numerics, `${lanes} ${name}`, () => ({ kind: "float", width: format.width, lanes, format }));
}

export const [i1, i8, i32, i64] = [int(1), int(8), int(32), int(64)];
export const [PRIVATE, GLOBAL, GENERIC] = [0, 1, 4].map((space): Pointer => ({ kind: "pointer", space }));

export const isNumeric = (type: Type): type is Numeric => type.kind === "int" || type.kind === "float";
export const isAggregate = (type: Type): type is Aggregate => "members" in type;
export const withLanes = (type: Numeric, lanes: number): Numeric =>
  type.format ? float(type.format.name, lanes) : int(type.width, lanes);
export const bitsOf = ({ width, lanes }: Numeric): number => width * (lanes || 1);
