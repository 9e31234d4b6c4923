// Evaluates ops by their declared meaning, and folds them.
import type { Bits, Evaluate, Meaning, ScalarShape } from "../numeric/meaning.ts";
import { MAX_EMULATED_WIDTH } from "../support/limits.ts";
import { SequenceTable } from "../support/sequence-table.ts";
import { type Attr, scalarAttr } from "./attributes.ts";
import { denseAttr } from "./dense.ts";
import type { Dict } from "./dict.ts";
import type { Value } from "./handles.ts";
import type { Ir } from "./ir.ts";
import { type Fold, type OpDef, Trait } from "./op-def.ts";
import { scalarOf, type Type, widthOf } from "./types.ts";

/** An op with a meaning has at most three operands. */
const signatures = new SequenceTable(8);
const evaluators: (Evaluate | undefined)[] = [undefined];

export function modifiersOf(attrs: Dict): Set<string> {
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
  const { key } = signatures;
  let length = 0;
  for (const part of [def.id, position, indexWidth, result.id, attrs.id]) key[length++] = part;
  for (const operand of operands) key[length++] = operand.id;
  const signature = signatures.number(length);
  const shapeOf = (type: Type): ScalarShape => {
    const scalar = scalarOf(type);
    return scalar.kind === "int" || scalar.kind === "float" ? scalar : { width: indexWidth };
  };
  evaluators[signature] ??= def.meanings![position]({
    operands: operands.map(shapeOf),
    result: shapeOf(result),
    modifiers: modifiersOf(attrs),
  });
  return evaluators[signature];
}

const isFoldable = (type: Type): boolean => widthOf(type) > 0 && widthOf(type) <= MAX_EMULATED_WIDTH;

/** The lanes of a constant, or the one that all share. */
function lanesOf(attr: Attr, type: Type): readonly Bits[] | undefined {
  if (attr.kind !== "int" && attr.kind !== "float" && attr.kind !== "dense") return undefined;
  // An llvm constant may hold an attribute of another type than its own.
  if (!isFoldable(type) || scalarOf(attr.type) !== scalarOf(type)) return undefined;
  return attr.kind === "dense" ? attr.bits : [attr.bits];
}

const laneOf = (lanes: readonly Bits[] | undefined, lane: number): Bits => lanes?.[lanes.length > 1 ? lane : 0] as Bits;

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
  return isFoldable(type) ? evaluateLanes(ir, def, operands, type, attrs, position) : undefined;
}

function evaluateLanes(
  ir: Ir,
  def: OpDef,
  operands: readonly Value[],
  type: Type,
  attrs: Dict,
  position: number,
): Attr | undefined {
  const inputs: (readonly Bits[])[] = [];
  let count = 0;
  for (const operand of operands) {
    const input = lanesOf(ir.constant(operand)!, ir.type(operand));
    if (!input) return undefined;
    inputs.push(input);
    count = Math.max(count, input.length);
  }
  const evaluate = evaluator(def, ir.types(operands), type, attrs, position);
  const lanes: Bits[] = [];
  for (let lane = 0; lane < count; lane++) {
    const bits = evaluate(laneOf(inputs[0], lane), laneOf(inputs[1], lane), laneOf(inputs[2], lane));
    if (bits === undefined) return undefined;
    lanes.push(bits);
  }
  return type.kind === "vector" || type.kind === "tensor" ? denseAttr(type, lanes) : scalarAttr(type, lanes[0]);
}

const shallowFolds = new Map<Fold, readonly Meaning[]>();

/** Declares that a fold needs a constant operand, one operand twice in a row, or one that has one of these meanings. */
export function shallow(fold: Fold, ...through: Meaning[]): Fold {
  shallowFolds.set(fold, through);
  return fold;
}

/** Whether an operand from an `inner` is reason to try folding; with none, whether it needs no reason. */
export function mayFoldThrough(def: OpDef, inner: OpDef | undefined): boolean {
  const through = def.fold ? shallowFolds.get(def.fold) : [];
  if (!through || def.has(Trait.Constant)) return true;
  if (!inner || !(def.meanings || def.fold)) return false;
  return inner.has(Trait.Constant) || through.some((meaning) => inner.meanings?.includes(meaning));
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
