// Lowers the ops that compute on integers, by calling their recipes.

import { combiningOp } from "../../dialects/combining.ts";
import { denseAttr } from "../../ir/dense.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { intType, type VectorType, widthOf, withScalar } from "../../ir/types.ts";
import * as int from "../../numeric/integer.ts";
import { type Meaning, toBits } from "../../numeric/meaning.ts";
import { tabulate } from "../../support/lists.ts";
import type { Integers, Lowering, Terms } from "./integers.ts";
import { lanesOf } from "./lanes.ts";
import { addWithCarry, compare } from "./recipes/add.ts";
import { RECIPES, type Recipe } from "./recipes/index.ts";
import { constant, limbCount, resize, select, top } from "./recipes/limbs.ts";
import { multiplyExtended, sumOf, type Term } from "./recipes/multiply.ts";
import type { Limbs, Words } from "./recipes/words.ts";

/** What tells an op's arithmetic from all others: the meaning of its last result. */
export const meaningOf = (def: OpDef): Meaning | undefined => def.meanings?.[def.meanings.length - 1];

const NONE: Limbs = [];

function byRecipe(recipe: Recipe): Lowering {
  return (integers, op) => {
    const type = integers.ir.resultType(op);
    const count = integers.ir.operandCount(op);
    const a = integers.operand(op, 0);
    const b = count > 1 ? integers.operand(op, 1) : NONE;
    const c = count > 2 ? integers.operand(op, 2) : NONE;
    const limbs = integers.runner.run(op, [a, b, c], (operands) =>
      recipe(integers.words(type), widthOf(type), operands[0], operands[1], operands[2]),
    );
    return [integers.partsOf(limbs, type)];
  };
}

/** `a * b + c + d` costs no more than the product, so that is the most that waits. */
const MAX_PENDING_TERMS = 2;

function onlyFeedsSum(ir: Ir, op: Op): boolean {
  const result = ir.result(op);
  const user = ir.hasOneUse(result) ? ir.user(ir.firstUse(result)!) : undefined;
  return user !== undefined && meaningOf(ir.def(user)) === int.add && ir.blockOf(user) === ir.blockOf(op);
}

function sum(integers: Integers, op: Op, w: Words, terms: Terms): Limbs {
  return integers.runner.run(op, terms, (parts) => {
    const term = (i: number): Term => ({ value: parts[2 * i], factor: parts[2 * i + 1] });
    return sumOf(w, tabulate(parts.length / 2, term), parts[0].length);
  });
}

/** Where a sum is known to be short, as with a borrow chain written in i128, its upper limbs only repeat its sign. */
function narrowedSum(integers: Integers, op: Op, w: Words, terms: Terms, count: number): Limbs {
  const result = integers.ir.result(op);
  const needed = count > 2 ? limbCount(w, integers.known.signedBits(result)) : count;
  if (needed === count) return sum(integers, op, w, terms);
  const low = sum(
    integers,
    op,
    w,
    terms.map((limbs) => limbs.slice(0, needed)),
  );
  return resize(w, low, count, integers.known.leadingZeros(result) ? w.word(0) : w.signFill(top(low)));
}

/** Lowers an addition or multiplication of several limbs together with the additions around it. */
function summing(termsOf: (integers: Integers, op: Op) => Terms, recipe: Recipe): Lowering {
  const alone = byRecipe(recipe);
  return (integers, op) => {
    const { ir } = integers;
    const w = integers.words(ir.resultType(op));
    const count = limbCount(w, widthOf(ir.resultType(op)));
    if (count === 1) return alone(integers, op);
    const terms = termsOf(integers, op);
    if (terms.length > 2 * MAX_PENDING_TERMS || !onlyFeedsSum(ir, op))
      return [narrowedSum(integers, op, w, terms, count)];
    integers.pendingSums.set(ir.result(op), terms);
    return [NONE];
  };
}

function takeTerms(integers: Integers, op: Op, index: number): Terms {
  const value = integers.ir.operand(op, index);
  const pending = integers.pendingSums.get(value);
  if (pending) integers.pendingSums.delete(value);
  return pending ?? [integers.operand(op, index), NONE];
}

function addends(integers: Integers, op: Op): Terms {
  return takeTerms(integers, op, 0).concat(takeTerms(integers, op, 1));
}

function product(integers: Integers, op: Op): Terms {
  return [integers.operand(op, 0), integers.operand(op, 1)];
}

function extendedProduct(isSigned: boolean): Lowering {
  return (integers, op) => {
    const type = integers.ir.resultType(op);
    const a = integers.operand(op, 0);
    const b = integers.operand(op, 1);
    return multiplyExtended(integers.words(type), a, b, widthOf(type), isSigned).map((half) =>
      integers.partsOf(half, type),
    );
  };
}

const extendedSum: Lowering = (integers, op) => {
  const type = integers.ir.resultType(op);
  const [sum, carry] = addWithCarry(
    integers.words(type),
    integers.operand(op, 0),
    integers.operand(op, 1),
    widthOf(type),
  );
  return [integers.partsOf(sum, type), [carry]];
};

function compared(integers: Integers, op: Op, predicate: int.Predicate, a: Limbs, b: Limbs): Value {
  const type = integers.ir.operandType(op, 0);
  return compare(integers.words(type), predicate, a, b, widthOf(type));
}

const comparison: Lowering = (integers, op) => [
  integers.runner.run(op, [integers.operand(op, 0), integers.operand(op, 1)], (operands) => [
    compared(integers, op, integers.ir.attrs(op).keyword("predicate") as int.Predicate, operands[0], operands[1]),
  ]),
];

function threeWay(less: int.Predicate, greater: int.Predicate): Lowering {
  return (integers, op) => {
    const type = integers.ir.resultType(op);
    const small = withScalar(type, intType(integers.machine.wordSize(2)));
    const w = integers.words(small);
    const holds = (predicate: int.Predicate): Value =>
      w.fromFlag(compared(integers, op, predicate, integers.operand(op, 0), integers.operand(op, 1)));
    const order = w.sub(holds(greater), holds(less));
    return [integers.cast([order], small, type, true)];
  };
}

const selection: Lowering = (integers, op) => {
  const { ir, converter } = integers;
  if (!integers.isEmulated(ir.resultType(op))) return undefined;
  return [
    select(integers.words(ir.resultType(op)), ir.operand(op, 0), converter.operand(op, 1), converter.operand(op, 2)),
  ];
};

export const ARITHMETIC: ReadonlyMap<Meaning, Lowering> = new Map([
  ...[...RECIPES].map(([meaning, recipe]) => [meaning, byRecipe(recipe)] as const),
  [int.add, summing(addends, RECIPES.get(int.add)!)],
  [int.mul, summing(product, RECIPES.get(int.mul)!)],
  [int.carry, extendedSum],
  [int.mulHighU, extendedProduct(false)],
  [int.mulHighS, extendedProduct(true)],
  [int.compare, comparison],
  [int.threeWayU, threeWay("ult", "ugt")],
  [int.threeWayS, threeWay("slt", "sgt")],
  [int.select, selection],
]);

export const lowerConstant: Lowering = (integers, op) => {
  const attr = integers.ir.attr(op, "value")!;
  const type = integers.ir.resultType(op);
  if ((attr.kind !== "int" && attr.kind !== "dense") || widthOf(attr.type) !== widthOf(type)) return undefined;
  const w = integers.words(type);
  const count = limbCount(w, widthOf(type));
  if (attr.kind === "int") return [constant(w, attr.bits, count)];
  const limb = (i: number): Value => {
    const lanes = attr.bits.map((bits) => toBits(BigInt(bits) >> BigInt(i * w.size), w.size));
    return integers.build.constant(denseAttr(w.type as VectorType, lanes), w.type);
  };
  return [tabulate(count, (i) => limb(i))];
};

export const lowerReduction: Lowering = (integers, op) => {
  const { ir, build } = integers;
  const type = ir.resultType(op);
  const recipe = RECIPES.get(meaningOf(combiningOp(ir.attrs(op).keyword("kind")!, type)!)!)!;
  const limbs = integers.operand(op, 0).map((limb) => lanesOf(build, limb));
  const lanes: Limbs[] = limbs[0].map((_, lane) => limbs.map((limb) => limb[lane]));
  if (ir.operandCount(op) > 1) lanes.push(integers.operand(op, 1));
  return [lanes.reduce((all, lane) => recipe(integers.words(type), widthOf(type), all, lane, NONE))];
};
