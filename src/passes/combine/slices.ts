// Recognises values that are lanes of a vector, runs of bits of another value, or vectors made lane by lane.
import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import type { Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { scalarOf, type Type, type VectorType, widthOf } from "../../ir/types.ts";
import { integerOf, match, type Site, shiftOf } from "./site.ts";

/** Longer vectors are left alone, so that no match walks far. */
export const MAX_LANES = 64;

export const BITCASTS = [llvm.bitcast, arith.bitcast, vector.bitcast];

/** A fixed one-dimensional vector of integers or floats. */
export function isPlainVector(type: Type): type is VectorType {
  if (type.kind !== "vector" || type.shape.length !== 1 || type.scalable.length) return false;
  return type.length <= MAX_LANES && (type.element.kind === "int" || type.element.kind === "float");
}

export interface Lane {
  readonly whole: Value;
  readonly index: number;
}

function inRange(ir: Ir, whole: Value, position: number | bigint | undefined): Lane | undefined {
  const type = ir.type(whole);
  const index = Number(position);
  return isPlainVector(type) && index >= 0 && index < type.length ? { whole, index } : undefined;
}

export function laneOf(ir: Ir, value: Value): Lane | undefined {
  const op = match(ir, value, llvm.extractelement, vector.extract, vector.toElements);
  if (!op || ir.type(value).kind === "vector") return undefined;
  const def = ir.def(op);
  const whole = ir.operand(op, 0);
  if (def === llvm.extractelement) return inRange(ir, whole, integerOf(ir, ir.operand(op, 1)));
  return inRange(ir, whole, def === vector.extract ? ir.attrs(op).ints("static_position")![0] : ir.position(value));
}

/** The last insert into a vector: where it went, and what it put there. */
function insertOf(ir: Ir, value: Value): [Lane | undefined, Value] | undefined {
  const op = match(ir, value, llvm.insertelement, vector.insert);
  if (!op) return undefined;
  const [first, second, third] = ir.operands(op);
  return ir.def(op) === llvm.insertelement
    ? [inRange(ir, first, integerOf(ir, third)), second]
    : [inRange(ir, second, ir.attrs(op).ints("static_position")![0]), first];
}

/** The scalars of a vector that is made by `from_elements`, or by inserts into every lane. */
export function lanesOf(ir: Ir, value: Value): Value[] | undefined {
  const type = ir.type(value);
  if (!isPlainVector(type)) return undefined;
  const gathered = ir.definedBy(value, vector.fromElements);
  if (gathered) return ir.operands(gathered);
  const lanes = new Array<Value>(type.length);
  let whole = value;
  let missing = type.length;
  for (let steps = 0; missing && steps < 2 * type.length; steps++) {
    const [place, lane] = insertOf(ir, whole) ?? [];
    if (!place || ir.type(lane!) !== type.element) return undefined;
    if (!lanes[place.index]) missing--;
    lanes[place.index] ??= lane!;
    whole = place.whole;
  }
  return missing ? undefined : lanes;
}

export function bitSizeOf(type: Type): number {
  return widthOf(type) * (type.kind === "vector" ? type.length : 1);
}

/** What a bitcast of numbers takes, or else the value itself. */
export function beforeBitcast(ir: Ir, value: Value): Value {
  const op = match(ir, value, ...BITCASTS);
  const type = op && ir.operandType(op, 0);
  return type && (isPlainVector(type) || (type === scalarOf(type) && widthOf(type))) ? ir.operand(op, 0) : value;
}

/** As many bits of `source` as the value has. `start` counts in the order of memory, in which lane 0 comes first. */
export interface Slice {
  readonly source: Value;
  readonly start: number;
}

/** Where `width` bits, from bit `low` of an integer of `total` bits up, start in the order of memory. */
export function startOf({ layout }: Site, low: number, width: number, total: number): number {
  return layout.bigEndian ? total - low - width : low;
}

export function sliceOf(site: Site, scalar: Value): Slice | undefined {
  const { ir } = site;
  const value = beforeBitcast(ir, scalar);
  const width = widthOf(ir.type(scalar));
  const lane = laneOf(ir, value);
  if (lane) return { source: beforeBitcast(ir, lane.whole), start: lane.index * width };
  const trunc = match(ir, value, arith.trunci);
  if (!trunc || ir.type(value).kind !== "int") return undefined;
  const shift = match(ir, ir.operand(trunc, 0), arith.shrui, arith.shrsi);
  const amount = shift && shiftOf(ir, shift);
  const [source, low] = amount === undefined ? [ir.operand(trunc, 0), 0] : [ir.operand(shift!, 0), amount];
  const total = widthOf(ir.type(source));
  return low + width <= total
    ? { source: beforeBitcast(ir, source), start: startOf(site, low, width, total) }
    : undefined;
}

/** The leaves of a tree of `def`, if there are few. `accepts` can end the search early. */
export function leavesOf(
  ir: Ir,
  root: Value,
  def: typeof arith.ori,
  accepts: (leaf: Value) => boolean,
): Value[] | undefined {
  const leaves: Value[] = [];
  const pending = [root];
  for (let value = pending.pop(), steps = 0; value; value = pending.pop(), steps++) {
    const op = match(ir, value, def);
    if (steps > 4 * MAX_LANES || (!op && !accepts(value))) return undefined;
    if (op) pending.push(ir.operand(op, 0), ir.operand(op, 1));
    else leaves.push(value);
  }
  return leaves;
}
