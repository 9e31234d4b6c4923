// How a builtin is declared: the kinds of its parameters, and the ops that stand for a call of it.
import type { Build } from "../../../dialects/build.ts";
import type { Op } from "../../../ir/handles.ts";
import type { Type } from "../../../ir/types.ts";
import type { Target } from "../../../target/target.ts";
import type { Term } from "../term.ts";

export interface Call {
  readonly op: Op;
  readonly b: Build;
  readonly target: Target;
  /** The type of the result, for a builtin that has one. */
  readonly result: Type;
  /** What each parameter points to, where the mangled name tells. */
  readonly pointees: readonly (Type | undefined)[];
  /** The address of workgroup memory for `length` values of a type, which all builtins share. */
  scratch(type: Type, length: number): Term;
}

export interface Builtin {
  /**
   * A pattern over the parameters and, after `>`, the result. Each is a letter, whether scalar or vector: `i` integer,
   * `f` float, `n` either, `p` pointer, `.` anything.
   */
  readonly signature: string;
  /** Gives the result, or the members of a struct. A pointer is signed if what it points to is. */
  expand(call: Call, ...args: Term[]): Term | readonly Term[] | undefined;
}

/** Finds a builtin by its name in the source. */
export type Family = (name: string) => Builtin | undefined;

export function builtin(signature: string, expand: Builtin["expand"]): Builtin {
  return { signature, expand };
}

/** One that needs nothing but its arguments. */
export function pure(signature: string, formula: (...args: Term[]) => Term | readonly Term[]): Builtin {
  return { signature, expand: (_call, ...args) => formula(...args) };
}

/** One that has no result. */
export function action(signature: string, perform: (call: Call, ...args: Term[]) => unknown): Builtin {
  return { signature: `${signature}>`, expand: (call, ...args) => void perform(call, ...args) };
}

export function lookUp<Entry>(entries: Readonly<Record<string, Entry>>, name: string): Entry | undefined {
  return Object.hasOwn(entries, name) ? entries[name] : undefined;
}

export function table(entries: Readonly<Record<string, Builtin>>): Family {
  return (name) => lookUp(entries, name);
}

/** The builtins whose names fit a pattern. `make` gets its groups. */
export function pattern(names: RegExp, make: (...groups: string[]) => Builtin | undefined): Family {
  return (name) => {
    const match = names.exec(name);
    return match ? make(...match.slice(1)) : undefined;
  };
}

export function anyOf(...families: Family[]): Family {
  return (name) => families.reduce<Builtin | undefined>((found, family) => found ?? family(name), undefined);
}
