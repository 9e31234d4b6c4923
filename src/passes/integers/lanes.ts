// Takes vectors apart and puts them together. A scalar counts as one lane.
import type { Build } from "../../dialects/build.ts";
import * as vector from "../../dialects/vector/index.ts";
import { scalarAttr } from "../../ir/attributes.ts";
import type { Value } from "../../ir/handles.ts";
import { type Type, vectorType, widthOf } from "../../ir/types.ts";
import { concatMap, tabulate } from "../../support/lists.ts";

/** In row-major order. */
export function lanesOf(build: Build, value: Value): readonly Value[] {
  const { ir } = build;
  const type = ir.type(value);
  if (type.kind !== "vector") return [value];
  const gathered = ir.definedBy(value, vector.fromElements);
  if (gathered) return ir.operands(gathered);
  const types = new Array<Type>(type.length).fill(type.element);
  const fixed = ir.constant(value);
  if (fixed?.kind === "dense") return types.map((lane, i) => build.constant(scalarAttr(lane, fixed.at(i)), lane));
  return ir.results(build.op(vector.toElements, [value], types));
}

export function gather(build: Build, lanes: readonly Value[], type: Type): Value {
  return type.kind === "vector" ? build.value(vector.fromElements, lanes, type) : lanes[0];
}

/** The first lane of each value, then the second of each, and so on. */
export function interleave(build: Build, values: readonly Value[]): readonly Value[] {
  const lanes = values.map((value) => lanesOf(build, value));
  return concatMap(lanes[0], (_, lane) => lanes.map((each) => each[lane]));
}

/** Deals lanes out in turn to `count` values of `type`. */
export function deinterleave(build: Build, lanes: readonly Value[], count: number, type: Type): readonly Value[] {
  if (type.kind !== "vector") return lanes;
  const hand = (first: number): Value[] => tabulate(type.length, (lane) => lanes[first + lane * count]);
  return tabulate(count, (first) => gather(build, hand(first), type));
}

/** The same bits as lanes of another type, in the order of `vector.bitcast`. */
export function reinterpret(build: Build, lanes: readonly Value[], element: Type): readonly Value[] {
  const source = build.ir.type(lanes[0]);
  if (source === element) return lanes;
  const whole = gather(build, lanes, vectorType([lanes.length], source));
  const length = (lanes.length * widthOf(source)) / widthOf(element);
  return lanesOf(build, build.value(vector.bitcast, [whole], vectorType([length], element)));
}
