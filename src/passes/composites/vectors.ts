// Vector ops, lane by lane. Lanes are listed in row-major order.

import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import { combiningOp } from "../../dialects/combining.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { noAttrs } from "../../ir/dict.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { elementCount, i1, i32, intType, scalarOf, type Type, type VectorType, widthOf } from "../../ir/types.ts";
import type { Parts } from "../../rewrite/convert.ts";
import { tabulate } from "../../support/lists.ts";
import { overwrite, type Scalars, type Splitting } from "./scalars.ts";
import { scalarCount, scalarTypes } from "./shapes.ts";

const shapeOf = (type: Type): readonly number[] => (type.kind === "vector" ? type.shape : []);

/** The same op on each lane. A scalar operand serves all lanes. */
export const laneWise: Splitting = (op, scalars) => {
  const { ir, build } = scalars;
  const def = ir.def(op) === vector.fma ? vector.fma.spec.twin! : ir.def(op);
  const operands = ir.operands(op).map((_, i) => scalars.operand(op, i));
  const types = ir.types(ir.results(op)).map(scalarOf);
  const lanes = tabulate(scalarCount(ir.resultType(op)), (lane) => {
    const inputs = operands.map((operand) => operand[operand.length > 1 ? lane : 0]);
    if (types.length === 1) return [build.value(def, inputs, types[0], ir.attrs(op))];
    return ir.results(build.op(def, inputs, types, ir.attrs(op)));
  });
  return types.map((_, result) => lanes.map((lane) => lane[result]));
};

/** The integer that a dynamic position was cast from, where there is one. */
export function sourceOfIndex(ir: Ir, index: Value): Value {
  const cast = ir.definedBy(index, arith.indexCastui) ?? ir.definedBy(index, arith.indexCast);
  return cast ? ir.operand(cast, 0) : index;
}

function indexAsWord(build: Build, index: Value): Value {
  const source = sourceOfIndex(build.ir, index);
  return source === index ? build.value(arith.indexCastui, [index], i32) : build.resize(source, i32);
}

/** The runs of lanes that a position may name, each with the condition on which it does. None for poison. */
function choicesAt(build: Build, op: Op, { shape }: VectorType): { first: number; when: Value }[] {
  let choices = [{ first: 0, when: build.int(i1, 1) }];
  for (const [dimension, at] of vector.positionOf(build.ir, op).entries()) {
    const stride = elementCount(shape.slice(dimension + 1));
    if (at === vector.POISON_LANE) return [];
    if (typeof at === "number") {
      choices = choices.map(({ first, when }) => ({ first: first + at * stride, when }));
      continue;
    }
    const index = indexAsWord(build, at.dynamic);
    const tests = tabulate(shape[dimension], (i) => build.compare("eq", index, BigInt(i)));
    choices = choices.flatMap(({ first, when }) =>
      tests.map((test, i) => ({ first: first + i * stride, when: build.and(when, test) })),
    );
  }
  return choices;
}

const poisonLanes = (build: Build, type: Type): Value[] => scalarTypes(type).map((lane) => build.poison(lane));

const extract: Splitting = (op, scalars) => {
  const { ir, build } = scalars;
  const lanes = scalars.operand(op, 0);
  const [fallback, ...others] = choicesAt(build, op, ir.operandType(op, 0) as VectorType);
  if (!fallback) return [poisonLanes(build, ir.resultType(op))];
  const pick = (lane: Value, i: number): Value =>
    others.reduce((chosen, { first, when }) => build.select(when, lanes[first + i], chosen), lane);
  return [lanes.slice(fallback.first, fallback.first + scalarCount(ir.resultType(op))).map(pick)];
};

const insert: Splitting = (op, scalars) => {
  const { ir, build } = scalars;
  const part = scalars.operand(op, 0);
  const lanes = scalars.container(op, 1);
  const choices = choicesAt(build, op, ir.resultType(op) as VectorType);
  for (const { first, when } of choices) {
    overwrite(
      lanes,
      first,
      part.map((lane, i) => build.select(when, lane, lanes[first + i])),
    );
  }
  return [choices.length ? lanes : poisonLanes(build, ir.resultType(op))];
};

/** For each position of `shape` in order, its lane in a vector of the shape `source`, whose dimensions line up with the last. */
function lanesOf(
  shape: readonly number[],
  source: readonly number[],
  coordinate: (at: number, sourceDimension: number) => number,
): number[] {
  let lanes = [0];
  for (let dimension = -Math.max(shape.length, source.length); dimension < 0; dimension++) {
    const inSource = source.length + dimension;
    const step = (lane: number, at: number): number =>
      inSource < 0 ? 0 : lane * source[inSource] + coordinate(at, inSource);
    lanes = lanes.flatMap((lane) => tabulate(shape.at(dimension) ?? 1, (at) => step(lane, at)));
  }
  return lanes;
}

const broadcast: Splitting = (op, scalars) => {
  const lanes = scalars.operand(op, 0);
  const source = shapeOf(scalars.ir.operandType(op, 0));
  const picked = lanesOf(shapeOf(scalars.ir.resultType(op)), source, (at, dimension) => at % source[dimension]);
  return [picked.map((lane) => lanes[lane])];
};

function slicedLanes(ir: Ir, op: Op, part: Type, whole: Type): number[] {
  const offsets = vector.sliceList(ir, op, "offsets");
  return lanesOf(shapeOf(part), shapeOf(whole), (at, dimension) => at + (offsets[dimension] ?? 0));
}

const extractSlice: Splitting = (op, scalars) => {
  const { ir } = scalars;
  const lanes = scalars.operand(op, 0);
  return [slicedLanes(ir, op, ir.resultType(op), ir.operandType(op, 0)).map((lane) => lanes[lane])];
};

const insertSlice: Splitting = (op, scalars) => {
  const { ir } = scalars;
  const part = scalars.operand(op, 0);
  const lanes = [...scalars.operand(op, 1)];
  for (const [i, lane] of slicedLanes(ir, op, ir.operandType(op, 0), ir.resultType(op)).entries()) {
    lanes[lane] = part[i];
  }
  return [lanes];
};

const shuffle: Splitting = (op, scalars) => {
  const { ir, build } = scalars;
  const lanes = [...scalars.operand(op, 0), ...scalars.operand(op, 1)];
  const { shape, element } = ir.resultType(op) as VectorType;
  const row = elementCount(shape.slice(1));
  const rowAt = (at: number): Value[] =>
    at === vector.POISON_LANE ? new Array(row).fill(build.poison(element)) : lanes.slice(at * row, (at + 1) * row);
  return [ir.attrs(op).ints("mask")!.flatMap(rowAt)];
};

/** In order, from the accumulator on, since float sums depend on that. */
const reduction: Splitting = (op, scalars) => {
  const { ir, build } = scalars;
  const type = ir.resultType(op);
  const def = combiningOp(ir.attrs(op).keyword("kind")!, type)!;
  const attrs = noAttrs.with("fastmath", type.kind === "float" ? ir.attr(op, "fastmath") : undefined);
  const lanes = [...ir.operands(op).slice(1), ...scalars.operand(op, 0)];
  return [[lanes.reduce((sum, lane) => build.value(def, [sum, lane], type, attrs))]];
};

/** The bits of `lanes` as lanes of another type. Lane 0 holds the low bits, or on a big-endian layout the high ones. */
export function regroup({ ir, build, layout }: Scalars, lanes: Parts, element: Type): Value[] {
  const from = widthOf(ir.type(lanes[0]));
  const to = widthOf(element);
  const lowFirst = (list: Value[]): Value[] => (layout.bigEndian ? list.reverse() : list);
  const source = lowFirst(lanes.map((lane) => build.bitcast(lane, intType(from))));
  const laneAt = (start: number): Value => {
    let bits = build.int(intType(to), 0);
    for (let i = Math.floor(start / from); i * from < start + to; i++) {
      const lead = i * from - start;
      const piece = build.resize(build.shrU(source[i], BigInt(Math.max(0, -lead))), intType(to));
      bits = build.or(bits, build.shl(piece, BigInt(Math.max(0, lead))));
    }
    return build.bitcast(bits, element);
  };
  return lowFirst(tabulate((lanes.length * from) / to, (lane) => laneAt(lane * to)));
}

const bitcast: Splitting = (op, scalars) => {
  const lanes = scalars.operand(op, 0);
  const element = scalarOf(scalars.ir.resultType(op));
  return [element.kind === "pointer" ? [...lanes] : regroup(scalars, lanes, element)];
};

export const VECTOR_SPLITTINGS = new Map<OpDef, Splitting>([
  [vector.extract, extract],
  [vector.insert, insert],
  [vector.broadcast, broadcast],
  [vector.extractStridedSlice, extractSlice],
  [vector.insertStridedSlice, insertSlice],
  [vector.shuffle, shuffle],
  [vector.reduction, reduction],
  [vector.bitcast, bitcast],
  [llvm.bitcast, bitcast],
  [vector.shapeCast, (op, scalars) => [[...scalars.operand(op, 0)]]],
  [vector.fromElements, (op, { ir }) => [ir.operands(op)]],
  [vector.toElements, (op, scalars) => scalars.operand(op, 0).map((lane) => [lane])],
]);
