// Shifts and lane moves that only reinterpret bits, and logic over the lanes of a compare.
import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { i1, type Type, type VectorType, vectorType, widthOf } from "../../ir/types.ts";
import { type Combine, hasVectors, integerWidth, is, match, never, type Site, shiftOf } from "./site.ts";
import { BITCASTS, bitSizeOf, laneOf, lanesOf, leavesOf, type Slice, sliceOf, startOf } from "./slices.ts";

const GATHERS = [llvm.insertelement, vector.insert, vector.fromElements];

/** The slice as a lane of a bitcast, if it lies on a lane of a vector that the target has. */
function asLane({ ir, ops, target }: Site, { source, start }: Slice, type: Type): Value | undefined {
  const count = bitSizeOf(ir.type(source)) / widthOf(type);
  if (count === 1) return ops.bitcast(source, type);
  if (start % widthOf(type) || widthOf(type) % 8 || !target.vectorLengths.includes(count)) return undefined;
  return ops.part(ops.bitcast(source, vectorType([count], type)), start / widthOf(type), type);
}

// trunc(x >> k·N) to N bits  =>  lane k of bitcast x
export const truncatedShift: Combine = {
  name: "truncated-shift",
  roots: [arith.trunci],
  gains: never,
  rewrite(site, op) {
    const { ir } = site;
    const shift = match(ir, ir.operand(op, 0), arith.shrui, arith.shrsi);
    const slice = shift && shiftOf(ir, shift) ? sliceOf(site, ir.result(op)) : undefined;
    return slice && asLane(site, slice, ir.resultType(op));
  },
};

// bitcast([v[0], v[1], …])  =>  bitcast v
export const rebuiltVector: Combine = {
  name: "rebuilt-vector",
  roots: BITCASTS,
  rewrite({ ir }, op) {
    const lanes = lanesOf(ir, ir.operand(op, 0))?.map((value) => laneOf(ir, value));
    const whole = lanes?.[0]?.whole;
    if (!whole || ir.type(whole) !== ir.operandType(op, 0)) return undefined;
    if (!lanes.every((lane, i) => lane?.whole === whole && lane.index === i)) return undefined;
    ir.setOperand(op, 0, whole);
    return true;
  },
};

/** The value whose consecutive slices, all of them, make up the vector that `op` gives. */
function slicedValue(site: Site, op: Op): Value | undefined {
  const { ir } = site;
  const type = ir.resultType(op);
  const slices = lanesOf(ir, ir.result(op))?.map((lane) => sliceOf(site, lane));
  const source = slices?.[0]?.source;
  if (!source || bitSizeOf(ir.type(source)) !== bitSizeOf(type)) return undefined;
  return slices.every((slice, i) => slice?.source === source && slice.start === i * widthOf(type)) ? source : undefined;
}

// [trunc x, trunc(x >> N), …]  =>  bitcast x
export const slicedLanes: Combine = {
  name: "sliced-lanes",
  roots: GATHERS,
  gains: hasVectors,
  rewrite(site, op) {
    const source = slicedValue(site, op);
    if (!source || site.ir.type(source).kind === "vector") return undefined;
    return site.ops.bitcast(source, site.ir.resultType(op));
  },
};

interface Packed extends Slice {
  readonly width: number;
  /** Where it starts in the packed integer. */
  readonly place: number;
}

/** Matches `zext(slice of a vector) << n`. */
function packedSlice(site: Site, value: Value): Packed | undefined {
  const { ir } = site;
  const shift = match(ir, value, arith.shli);
  const low = shift ? shiftOf(ir, shift) : 0;
  const extension = match(ir, shift ? ir.operand(shift, 0) : value, arith.extui);
  const slice = extension && sliceOf(site, ir.operand(extension, 0));
  if (!slice || low === undefined || ir.type(slice.source).kind !== "vector") return undefined;
  const width = widthOf(ir.operandType(extension, 0));
  return { width, place: startOf(site, low, width, widthOf(ir.type(value))), ...slice };
}

function packedInteger(site: Site, op: Op): Value | undefined {
  const { ir } = site;
  const type = ir.resultType(op);
  if (!integerWidth(type)) return undefined;
  const leaves = leavesOf(ir, ir.result(op), arith.ori, (leaf) => packedSlice(site, leaf) !== undefined);
  const parts = leaves?.map((leaf) => packedSlice(site, leaf)!).sort((a, b) => a.place - b.place);
  if (!parts) return undefined;
  const [first] = parts;
  let filled = 0;
  for (const { source, start, place, width } of parts) {
    if (source !== first.source || place !== filled || start !== first.start + filled) return undefined;
    filled += width;
  }
  return filled === widthOf(type) ? asLane(site, first, type) : undefined;
}

// zext v[0] | zext v[1] << N | …  =>  bitcast v, or a lane of that; and a vector of all such lanes  =>  bitcast v
export const packedLanes: Combine = {
  name: "packed-lanes",
  roots: [arith.ori, ...GATHERS],
  gains: hasVectors,
  rewrite(site, op) {
    const { ir } = site;
    if (is(ir, op, arith.ori)) return packedInteger(site, op);
    const source = slicedValue(site, op);
    const type = ir.resultType(op);
    const isRegrouped = source && ir.type(source).kind === "vector" && widthOf(ir.type(source)) !== widthOf(type);
    return isRegrouped ? site.ops.bitcast(source, type) : undefined;
  },
};

// c[0] | c[1] | …  =>  any(c), and likewise for and and xor
export const reducePredicates: Combine = {
  name: "reduce-predicates",
  roots: [arith.andi, arith.ori, arith.xori],
  gains: never,
  rewrite({ ir, ops, target }, op) {
    if (ir.resultType(op) !== i1 || !hasVectors(target)) return undefined;
    const def = ir.def(op).spec.twin ?? ir.def(op);
    const leaves = leavesOf(ir, ir.result(op), def, (leaf) => laneOf(ir, leaf) !== undefined);
    const lanes = leaves?.map((leaf) => laneOf(ir, leaf)!);
    const whole = lanes?.[0].whole;
    if (!whole || !match(ir, whole, arith.cmpi, arith.cmpf) || lanes.some((lane) => lane.whole !== whole))
      return undefined;
    const counted = new Set<number>();
    for (const { index } of lanes) if (def !== arith.xori || !counted.delete(index)) counted.add(index);
    if (counted.size < (ir.type(whole) as VectorType).length) return undefined;
    return ops.reduce(def === arith.andi ? "and" : def === arith.ori ? "or" : "xor", whole);
  },
};
