// A function as statements: what scf becomes in a language that has variables, `break`, `continue` and `return`.
import type { Op, Value } from "../../ir/handles.ts";
import type { Possible } from "./facts.ts";

export type Statement = Compute | Declare | Assign | If | Switch | Loop | Jump;

/** An op without regions. Constants and poison get none. */
export interface Compute {
  readonly kind: "compute";
  readonly op: Op;
}

/** Makes a variable of an scf op's result, or of what a loop carries. */
export interface Declare {
  readonly kind: "declare";
  readonly variable: Value;
  initial: Value | undefined;
  /** It is declared further out instead, and this statement is dropped. */
  hasMoved: boolean;
}

/**
 * Copies all at once. It comes last before a jump or before the end of the op whose results it sets, or right after
 * the op that it copies from.
 */
export interface Assign {
  readonly kind: "assign";
  /** The exception: it updates a loop's variables before the last test, which may use what was computed from them. */
  isEarly: boolean;
  copies: { readonly variable: Value; readonly value: Value }[];
}

export interface If {
  readonly kind: "if";
  readonly op: Op;
  readonly condition: Value;
  /** When the condition is true, and when it is false. */
  readonly bodies: Statement[][];
}

export interface Switch {
  readonly kind: "switch";
  readonly op: Op;
  /** An i32. */
  readonly selector: Value;
  /** The first is the default. None has a `break` for a loop outside it. */
  readonly bodies: Statement[][];
  /** The values that choose each body after the first. */
  readonly keys: readonly (readonly number[])[];
}

/** Repeats its one body until that jumps out. */
export interface Loop {
  readonly kind: "loop";
  readonly op: Op;
  readonly bodies: Statement[][];
  readonly hasBreak: boolean;
}

export interface Jump {
  readonly kind: "break" | "continue" | "return";
  readonly values: readonly Value[];
}

/** One way to the end of an op, with the statement that will set its results. */
export interface Arrival {
  values: readonly Value[];
  readonly possible: readonly (Possible | undefined)[];
  readonly assign: Assign;
}
