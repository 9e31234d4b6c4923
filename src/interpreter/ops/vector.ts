// Runs the vector ops that move lanes. A vector of any rank is one list of lanes.
import * as vector from "../../dialects/vector/index.ts";
import type { Op } from "../../ir/handles.ts";
import { elementCount, type Type, type VectorType } from "../../ir/types.ts";
import { type Bits, toBits } from "../../numeric/meaning.ts";
import type { Compiler, Executor, Executors } from "../code.ts";
import { scalarCount } from "../codecs.ts";
import { printValue } from "../printing.ts";
import { read, write } from "../registers.ts";
import { type Datum, type Lane, lanesOf, regroup, Unknown } from "../values.ts";
import { combiner } from "./combining.ts";
import { forward } from "./constants.ts";

const shapeOf = (type: Type): readonly number[] => (type.kind === "vector" ? type.shape : []);
const shaped = (type: Type, lanes: readonly Datum[]): Datum => (type.kind === "vector" ? lanes : lanes[0]);

export function coordinatesOf(lane: number, shape: readonly number[]): number[] {
  return shape.map((size, i) => Math.floor(lane / elementCount(shape.slice(i + 1))) % size);
}

function laneAt(coordinates: readonly number[], shape: readonly number[]): number {
  return shape.reduce((lane, size, i) => lane * size + (coordinates[i] ?? 0), 0);
}

/** An op whose every lane is a fixed one among those of its operands, laid end to end. Below zero is poison. */
export function gather(c: Compiler, op: Op, sourceOf: (lane: number) => number): void {
  c.outputs(op);
  const sources = Array.from({ length: scalarCount(c.ir.resultType(op)) }, (_, lane) => sourceOf(lane));
  const unchosen = new Unknown(c.cause("filler", "the mask chooses no lane"));
  c.compute(op, ([first, second = []]) => {
    const lanes = lanesOf(first).concat(lanesOf(second));
    return sources.map((source) => (source < 0 ? unchosen : lanes[source]));
  });
}

/** Finds the first lane at a position. One that is out of range, or not known, makes the result poison. */
export function laneFinder(c: Compiler, shape: readonly number[]): (position: readonly Datum[]) => number | Unknown {
  const outside = new Unknown(c.cause("poison", "the position is outside the vector"));
  return (position) => {
    const unknown = position.find((at) => at instanceof Unknown);
    if (unknown) return unknown.isPoison ? unknown : new Unknown(unknown.cause);
    const coordinates = position.map(Number);
    return coordinates.every((at, i) => at >= 0 && at < shape[i]) ? laneAt(coordinates, shape) : outside;
  };
}

/** The same from the dynamic operands of an extract or insert. */
function positionFinder(c: Compiler, op: Op, whole: Type): (dynamic: Datum[]) => number | Unknown {
  const find = laneFinder(c, shapeOf(whole));
  const position = vector.positionOf(c.ir, op);
  if (position.some((at) => typeof at !== "number"))
    return (dynamic) => find(position.map((at) => (typeof at === "number" ? at : dynamic.shift()!)));
  const fixed = find(position as number[]);
  return () => fixed;
}

export function extracted(whole: Datum, first: number | Unknown, type: Type): Datum {
  if (type.kind !== "vector") return first instanceof Unknown ? first : lanesOf(whole)[first];
  return first instanceof Unknown
    ? new Array(type.length).fill(first)
    : lanesOf(whole).slice(first, first + type.length);
}

export function inserted(whole: Datum, first: number | Unknown, part: Datum): Datum {
  if (first instanceof Unknown) return lanesOf(whole).map(() => first);
  const lanes = lanesOf(whole).slice();
  for (const [i, lane] of lanesOf(part).entries()) lanes[first + i] = lane;
  return lanes;
}

const extract: Executor = (c, op) => {
  const find = positionFinder(c, op, c.ir.operandType(op, 0));
  const type = c.ir.resultType(op);
  c.compute(op, ([whole, ...dynamic]) => extracted(whole, find(dynamic), type));
};

const insert: Executor = (c, op) => {
  const find = positionFinder(c, op, c.ir.resultType(op));
  c.compute(op, ([part, whole, ...dynamic]) => inserted(whole, find(dynamic), part));
};

const broadcast: Executor = (c, op) => {
  const from = shapeOf(c.ir.operandType(op, 0));
  const to = shapeOf(c.ir.resultType(op));
  gather(c, op, (lane) => {
    const trailing = coordinatesOf(lane, to).slice(to.length - from.length);
    return laneAt(
      trailing.map((at, i) => at % from[i]),
      from,
    );
  });
};

const shuffle: Executor = (c, op) => {
  const mask = c.ir.attrs(op).ints("mask")!;
  const row = scalarCount(c.ir.resultType(op)) / mask.length;
  gather(c, op, (lane) => mask[Math.floor(lane / row)] * row + (lane % row));
};

const extractSlice: Executor = (c, op) => {
  const whole = shapeOf(c.ir.operandType(op, 0));
  const part = shapeOf(c.ir.resultType(op));
  const offsets = vector.sliceList(c.ir, op, "offsets");
  gather(c, op, (lane) =>
    laneAt(
      coordinatesOf(lane, part).map((at, i) => at + (offsets[i] ?? 0)),
      whole,
    ),
  );
};

const insertSlice: Executor = (c, op) => {
  const given = shapeOf(c.ir.operandType(op, 0));
  const whole = shapeOf(c.ir.resultType(op));
  const part = [...whole.slice(given.length).fill(1), ...given];
  const offsets = vector.sliceList(c.ir, op, "offsets");
  gather(c, op, (lane) => {
    const inPart = coordinatesOf(lane, whole).map((at, i) => at - offsets[i]);
    return inPart.every((at, i) => at >= 0 && at < part[i]) ? laneAt(inPart, part) : elementCount(part) + lane;
  });
};

const toElements: Executor = (c, op) => {
  const [[input], outputs] = [c.inputs(op), c.outputs(op)];
  c.step((r) => {
    for (let i = 0; i < outputs.length; i++) write(r, outputs[i], (read(r, input) as Lane[])[i]);
  }, outputs.length);
};

/** Between any scalars or vectors of one size. */
export const bitcast: Executor = (c, op) => {
  const from = c.ir.operandType(op, 0);
  const to = c.ir.resultType(op);
  const [fromWidth, toWidth, { bigEndian }] = [c.width(from), c.width(to), c.machine.layout];
  if (fromWidth === toWidth && (from.kind === "vector") === (to.kind === "vector")) return forward(c, op);
  c.compute(op, ([source]) => {
    const lanes = lanesOf(source);
    return shaped(to, fromWidth === toWidth ? lanes : regroup(lanes, fromWidth, toWidth, bigEndian));
  });
};

const reduction: Executor = (c, op) => {
  const combine = combiner(c, op, c.ir.attrs(op).keyword("kind")!, c.ir.resultType(op));
  c.compute(op, ([source, ...start]) => [...start, ...lanesOf(source)].reduce(combine));
};

export const step: Executor = (c, op) =>
  c.constant(op, (type) =>
    Array.from({ length: (type as VectorType).length }, (_, i): Bits => toBits(i, c.width(type))),
  );

const PUNCTUATION: Record<string, string> = { newline: "\n", no_punctuation: "", comma: ", ", open: "( ", close: " )" };

const print: Executor = (c, op) => {
  const { ir, machine } = c;
  const after = ir.attrs(op).string("stringLiteral") ?? PUNCTUATION[ir.attrs(op).keyword("punctuation") ?? "newline"];
  c.compute(op, (operands) => {
    machine.print(operands.length ? printValue(machine, operands[0], ir.operandType(op, 0)) + after : after);
    return undefined;
  });
};

export const vectorOps: Executors = [
  [vector.extract, extract],
  [vector.insert, insert],
  [vector.broadcast, broadcast],
  [vector.fromElements, (c, op) => c.compute(op, (lanes) => lanes)],
  [vector.toElements, toElements],
  [vector.shuffle, shuffle],
  [vector.shapeCast, forward],
  [vector.bitcast, bitcast],
  [vector.extractStridedSlice, extractSlice],
  [vector.insertStridedSlice, insertSlice],
  [vector.reduction, reduction],
  [vector.step, step],
  [vector.print, print],
];
