// The vector ops that take lanes out, put them in, and gather them.
import { denseArrayAttr, scalarAttr } from "../../ir/attributes.ts";
import { anyType, exactly, integerArrayAttr, sameAs, typeSpec, variadic } from "../../ir/constraints.ts";
import { denseAttr } from "../../ir/dense.ts";
import { type Dict, noAttrs } from "../../ir/dict.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, type Fold, type OpDef, Trait } from "../../ir/op-def.ts";
import { elementCount, i64, index, scalarOf, type Type, type VectorType, vectorType } from "../../ir/types.ts";
import { MAX_PARTS } from "../../support/limits.ts";
import { type Directive, format } from "../../text/format.ts";
import type { ValueRef } from "../../text/scopes.ts";

export const anyVector = typeSpec("vector", (type) => type.kind === "vector");
const fixedVector = typeSpec("fixed-length vector", (type) => type.kind === "vector" && !type.scalable.length);

/** In `static_position`, stands for the next index operand. */
export const DYNAMIC_POSITION = -(2 ** 63);
/** In a position or a shuffle's mask, selects poison. */
export const POISON_LANE = -1;

export function positionAttrs(position: readonly number[]): Dict {
  return noAttrs.with("static_position", denseArrayAttr(i64, position));
}

/** The position of an extract or insert: a number where it is static, else the operand that gives it. */
export function positionOf(ir: Ir, op: Op): (number | { readonly dynamic: Value })[] {
  let next = ir.def(op).operands.length - 1;
  return ir
    .attrs(op)
    .ints("static_position")!
    .map((at) => (at === DYNAMIC_POSITION ? { dynamic: ir.operand(op, next++) } : at));
}

const Position: Directive = {
  attrs: ["static_position"],
  parse(p, state, fields) {
    const refs: ValueRef[] = [];
    const position = p.list("[", "]", () => (p.sees("%") && refs.push(p.operand()) ? DYNAMIC_POSITION : p.integer()));
    fields.setOperand("dynamic_position", refs);
    state.set("static_position", denseArrayAttr(i64, position));
  },
  print(p, op) {
    p.write("[")
      .list(positionOf(p.ir, op), (at) => (typeof at === "number" ? p.write(`${at}`) : p.value(at.dynamic)))
      .write("]");
  },
};

function positionFault(ir: Ir, op: Op, { shape, element, scalable }: VectorType, part: Type): string | undefined {
  const position = ir.attrs(op).ints("static_position")!;
  const dynamic = position.filter((at) => at === DYNAMIC_POSITION).length;
  if (dynamic !== ir.operandCount(op) - ir.def(op).operands.length + 1)
    return "mismatch between dynamic and static positions";
  if (position.length > shape.length) return "expected position attribute of rank no greater than vector rank";
  const wrong = position.findIndex((at, i) => at !== DYNAMIC_POSITION && (at < POISON_LANE || at >= shape[i]));
  if (wrong >= 0)
    return `expected position attribute #${wrong + 1} to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)`;
  const wanted =
    position.length === shape.length
      ? element
      : vectorType(shape.slice(position.length), element, scalable.slice(position.length));
  const isLoneLane = wanted === element && part === vectorType([1], element);
  return part === wanted || isLoneLane
    ? undefined
    : `expected the part at that position to have type '${wanted}', but got '${part}'`;
}

/** The first lane, in row-major order, of a position that is static and not poison. */
function firstLane(attrs: Dict, { shape, scalable }: VectorType): number | undefined {
  const position = attrs.ints("static_position")!;
  if (scalable.length || position.some((at) => at < 0)) return undefined;
  return position.reduce((lane, at, i) => lane * shape[i] + at, 0) * elementCount(shape.slice(position.length));
}

const lanesIn = (type: Type): number => (type.kind === "vector" ? type.length : 1);
/** How many inserts a fold looks back through. */
const INSERT_REACH = 64;

const foldExtract: Fold = (ir, [whole], type, attrs) => {
  const wholeType = ir.type(whole) as VectorType;
  const lane = firstLane(attrs, wholeType);
  if (type === wholeType && lane !== undefined) return whole;
  let source = whole;
  for (let steps = 0, op = ir.definedBy(source, insert); op && lane !== undefined && steps < INSERT_REACH; steps++) {
    const written = firstLane(ir.attrs(op), wholeType);
    if (written === lane && ir.operandType(op, 0) === type) return ir.operand(op, 0);
    if (written === undefined || (written < lane + lanesIn(type) && lane < written + lanesIn(ir.operandType(op, 0))))
      break;
    source = ir.operand(op, 1);
    op = ir.definedBy(source, insert);
  }
  const spread = ir.definedBy(source, broadcast);
  if (spread && ir.operandType(spread, 0) === type) return ir.operand(spread, 0);
  if (lane === undefined) return undefined;
  const gathered = ir.definedBy(source, fromElements);
  if (gathered && type.kind !== "vector") return ir.operand(gathered, lane);
  const constant = ir.constant(source);
  if (constant?.kind !== "dense" || constant.type !== wholeType) return undefined;
  if (type.kind !== "vector") return scalarAttr(type, constant.at(lane));
  return denseAttr(type, constant.isSplat ? constant.bits : constant.bits.slice(lane, lane + type.length));
};

export const extract: OpDef = defineOp("vector.extract", {
  attrs: { static_position: integerArrayAttr(i64) },
  operands: { source: anyVector, dynamic_position: variadic(exactly(index)) },
  results: { result: anyType },
  traits: Trait.Pure,
  syntax: format("$source `` custom<Position> attr-dict `:` type($result) `from` type($source)", { Position }),
  verify: (ir, op) => positionFault(ir, op, ir.operandType(op, 0) as VectorType, ir.resultType(op)),
  fold: foldExtract,
});

export const insert: OpDef = defineOp("vector.insert", {
  attrs: { static_position: integerArrayAttr(i64) },
  operands: { valueToStore: anyType, dest: anyVector, dynamic_position: variadic(exactly(index)) },
  results: { result: sameAs("dest") },
  traits: Trait.Pure,
  syntax: format("$valueToStore `,` $dest custom<Position> attr-dict `:` type($valueToStore) `into` type($dest)", {
    Position,
  }),
  verify: (ir, op) => positionFault(ir, op, ir.operandType(op, 1) as VectorType, ir.operandType(op, 0)),
  fold(ir, [part, whole], type, attrs) {
    if (type.kind !== "vector" || ir.type(part) === type) return part;
    const lane = firstLane(attrs, type);
    const written = ir.constant(part);
    const old = ir.constant(whole);
    if (lane === undefined || old?.kind !== "dense" || type.length > INSERT_REACH) return undefined;
    if (written?.kind !== "int" && written?.kind !== "float") return undefined;
    return denseAttr(
      type,
      Array.from({ length: type.length }, (_, i) => (i === lane ? written.bits : old.at(i))),
    );
  },
});

export const broadcast = defineOp("vector.broadcast", {
  operands: { source: anyType },
  results: { vector: anyVector },
  traits: Trait.Pure,
  syntax: "$source attr-dict `:` type($source) `to` type($vector)",
  verify(ir, op) {
    const [source, { shape, element }] = [ir.operandType(op, 0), ir.resultType(op) as VectorType];
    const sizes = source.kind === "vector" ? source.shape : [];
    if (scalarOf(source) !== element) return "source and result must have the same element type";
    if (sizes.length > shape.length) return "source rank higher than destination rank";
    const wrong = sizes.findIndex((size, i) => size !== 1 && size !== shape[shape.length - sizes.length + i]);
    return wrong < 0
      ? undefined
      : `dimension mismatch (${sizes[wrong]} vs. ${shape[shape.length - sizes.length + wrong]})`;
  },
  fold(ir, [source], type) {
    const bits = ir.constantBits(source);
    return ir.type(source) === type ? source : bits === undefined ? undefined : denseAttr(type as VectorType, [bits]);
  },
});

/** The vector whose lanes these are, in order. */
function takenApart(ir: Ir, lanes: readonly Value[], type: Type): Value | undefined {
  const first = ir.definingOp(lanes[0]);
  const whole = first && ir.operandCount(first) ? ir.operand(first, 0) : undefined;
  if (!whole || ir.type(whole) !== type) return undefined;
  const laneOf = (value: Value): number | undefined => {
    const op = ir.definedBy(value, extract) ?? ir.definedBy(value, toElements);
    if (!op || ir.operand(op, 0) !== whole) return undefined;
    return ir.def(op) === extract ? firstLane(ir.attrs(op), type as VectorType) : ir.position(value);
  };
  return lanes.every((value, i) => laneOf(value) === i) ? whole : undefined;
}

const countFault = (count: number, type: Type): string | undefined =>
  count === lanesIn(type) ? undefined : `has ${count} elements, but '${type}' has ${lanesIn(type)}`;

export const fromElements: OpDef = defineOp("vector.from_elements", {
  operands: { elements: variadic(sameAs("dest", scalarOf)) },
  results: { dest: fixedVector },
  traits: Trait.Pure,
  syntax: "$elements attr-dict `:` type($dest)",
  verify: (ir, op) => countFault(ir.operandCount(op), ir.resultType(op)),
  fold(ir, lanes, type) {
    const bits = lanes.map((lane) => ir.constantBits(lane));
    return bits.every((each) => each !== undefined) ? denseAttr(type as VectorType, bits) : takenApart(ir, lanes, type);
  },
});

export const toElements: OpDef = defineOp("vector.to_elements", {
  operands: { source: fixedVector },
  results: { elements: variadic(sameAs("source", scalarOf)) },
  traits: Trait.Pure,
  syntax: format("$source attr-dict `:` custom<Type>", {
    Type: {
      parse(p, state, fields) {
        const type = p.type();
        if (lanesIn(type) > MAX_PARTS)
          p.fail(`a vector of more than ${MAX_PARTS} lanes cannot be taken apart`, state.at);
        fields.setType("source", type);
        fields.setType("elements", new Array(lanesIn(type)).fill(scalarOf(type)));
      },
      print: (p, op) => p.typeOf(p.ir.operand(op, 0)),
    },
  }),
  verify: (ir, op) => countFault(ir.resultCount(op), ir.operandType(op, 0)),
});
