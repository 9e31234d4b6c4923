// Evaluates ops by their declared meaning, and folds them.
import type { Bits, Evaluate, ScalarShape } from "../numeric/meaning.ts";
import { MAX_EMULATED_WIDTH } from "../support/limits.ts";
import { type Attr, scalarAttr } from "./attributes.ts";
import { denseAttr } from "./dense.ts";
import type { Dict } from "./dict.ts";
import type { Value } from "./handles.ts";
import { idsOf, intern } from "./interned.ts";
import type { Ir } from "./ir.ts";
import type { OpDef } from "./op-def.ts";
import { scalarOf, type Type, widthOf } from "./types.ts";

const evaluators = new Map<string, Evaluate>();

function modifiersOf(attrs: Dict): Set<string> {
  const modifiers = new Set<string>();
  for (const [name, attr] of attrs.entries()) {
    if (attr.kind === "enum")
      for (const keyword of attr.family.cases.keys()) attr.has(keyword) && modifiers.add(keyword);
    else if (attr.kind === "unit" || (attr.kind === "int" && attr.value === 1)) modifiers.add(name);
  }
  return modifiers;
}

/** Computes one lane of result `position` of an op that has a meaning. Indices and pointers are `indexWidth` wide. */
export function evaluator(
  def: OpDef,
  operands: readonly Type[],
  result: Type,
  attrs: Dict,
  position = 0,
  indexWidth = 64,
): Evaluate {
  const shapeOf = (type: Type): ScalarShape => {
    const scalar = scalarOf(type);
    return scalar.kind === "int" || scalar.kind === "float" ? scalar : { width: indexWidth };
  };
  return intern(evaluators, `${def.id},${position},${indexWidth},${result.id},${attrs.id},${idsOf(operands)}`, () =>
    def.meanings![position]({
      operands: operands.map(shapeOf),
      result: shapeOf(result),
      modifiers: modifiersOf(attrs),
    }),
  );
}

/** The constant that result `position` has, if all operands are constants and it is neither poison nor undefined. */
export function foldConstants(
  ir: Ir,
  def: OpDef,
  operands: readonly Value[],
  type: Type,
  attrs: Dict,
  position = 0,
): Attr | undefined {
  if (!def.meanings) return undefined;
  for (let i = 0; i < operands.length; i++) if (!ir.constant(operands[i])) return undefined;
  const types = ir.types(operands);
  if ([type, ...types].some((each) => !widthOf(each) || widthOf(each) > MAX_EMULATED_WIDTH)) return undefined;
  const inputs: (readonly Bits[])[] = [];
  for (const [i, operand] of operands.entries()) {
    const attr = ir.constant(operand)!;
    if (attr.kind !== "int" && attr.kind !== "float" && attr.kind !== "dense") return undefined;
    // An llvm constant may hold an attribute of another type than its own.
    if (scalarOf(attr.type) !== scalarOf(types[i])) return undefined;
    inputs.push(attr.kind === "dense" ? attr.bits : [attr.bits]);
  }
  const evaluate = evaluator(def, types, type, attrs, position);
  const lanes: Bits[] = [];
  for (let lane = 0, count = Math.max(...inputs.map((input) => input.length)); lane < count; lane++) {
    const [a, b, c] = inputs.map((input) => input[input.length > 1 ? lane : 0]);
    const bits = evaluate(a, b, c);
    if (bits === undefined) return undefined;
    lanes.push(bits);
  }
  return type.kind === "vector" || type.kind === "tensor" ? denseAttr(type, lanes) : scalarAttr(type, lanes[0]);
}

/** What an op with one result simplifies to, by its meaning or its own folds. The op need not exist. */
export function fold(
  ir: Ir,
  def: OpDef,
  operands: readonly Value[],
  type: Type,
  attrs: Dict,
): Value | Attr | undefined {
  return foldConstants(ir, def, operands, type, attrs) ?? def.fold?.(ir, operands, type, attrs);
}
