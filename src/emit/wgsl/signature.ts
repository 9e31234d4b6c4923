// How a function's scalars are packed into WGSL's parameters and its one result.
import * as nc from "../../dialects/nc/index.ts";
import { attrsAt, signatureOf, symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Type } from "../../ir/types.ts";
import { call, type Expression } from "./expression.ts";
import type { Module } from "./module.ts";

const MOST_PARAMETERS = 255;

/** Scalars that travel as one WGSL value. */
export interface Pack {
  readonly type: string;
  /** What follows the value's name to reach each scalar. */
  readonly selectors: readonly string[];
}

export interface Signature {
  /** Each with the index of its first scalar among the function's arguments. */
  readonly parameters: readonly (Pack & { readonly start: number })[];
  readonly result: Pack | undefined;
  /** The struct that results of different types need. */
  readonly declaration: string | undefined;
}

export function packed({ type }: Pack, scalars: readonly Expression[]): Expression {
  return scalars.length === 1 ? scalars[0] : call(type, ...scalars);
}

function packOf(element: string, count: number): Pack {
  if (count === 1) return { type: element, selectors: [""] };
  if (count <= 4) return { type: `vec${count}<${element}>`, selectors: [".x", ".y", ".z", ".w"].slice(0, count) };
  return { type: `array<${element}, ${count}>`, selectors: Array.from({ length: count }, (_, i) => `[${i}]`) };
}

export function signatureFor(module: Module, func: Op): Signature {
  const { ir } = module;
  const { inputs, results } = signatureOf(ir, func);
  const parameters = startsOf(module, func, inputs).map((start, i, starts) => {
    const count = (starts[i + 1] ?? inputs.length) - start;
    return { start, ...packOf(module.typeName(inputs[start], func), count) };
  });
  if (parameters.length > MOST_PARAMETERS)
    ir.fail(func, `the function has ${parameters.length} parameters, but WGSL allows ${MOST_PARAMETERS}`);
  const types = results.map((type) => module.typeName(type, func));
  if (types.every((type) => type === types[0]))
    return { parameters, result: types.length ? packOf(types[0], types.length) : undefined, declaration: undefined };
  const type = module.names.claim(`${symbolName(ir, func)}_result`);
  const declaration = `struct ${type} {\n${types.map((each, i) => `  r${i}: ${each},\n`).join("")}}`;
  return { parameters, result: { type, selectors: types.map((_, i) => `.r${i}`) }, declaration };
}

/** An exported function gets a parameter for each of the source's: only the first part of one has attributes. */
function startsOf({ ir }: Module, func: Op, inputs: readonly Type[]): number[] {
  const isExported = ir.attrs(func).has(nc.EXPORT);
  const continues = (i: number): boolean =>
    inputs[i] === inputs[i - 1] &&
    (isExported ? !attrsAt(ir, func, "arg_attrs", i).size : inputs.length > MOST_PARAMETERS);
  return [...inputs.keys()].filter((i) => !continues(i));
}
