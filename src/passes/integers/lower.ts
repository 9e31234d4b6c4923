// Finds the lowering of an op on emulated integers. Both the compiler's pass and the one with mlir-opt's name use these.

import * as cf from "../../dialects/cf/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import type { Op } from "../../ir/handles.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { widthOf } from "../../ir/types.ts";
import { tabulate } from "../../support/lists.ts";
import { ARITHMETIC, lowerConstant, lowerReduction, meaningOf } from "./arithmetic.ts";
import { CASTS } from "./casts.ts";
import { lowerSwitch, openCountedLoops } from "./control.ts";
import type { Integers, Lowering } from "./integers.ts";
import { limbCount } from "./recipes/limbs.ts";

/** For an op that moves values without looking at them: the same op once for each limb. */
export const limbByLimb: Lowering = (integers, op) => {
  const { ir, build, converter } = integers;
  const def = ir.def(op);
  const attrs = ir.attrs(op);
  const type = ir.resultType(op);
  if (!integers.isEmulated(type)) return undefined;
  const w = integers.words(type);
  const types = ir.results(op).map(() => w.type);
  const operands = ir.operands(op).map((operand) => converter.parts(operand));
  const copies = tabulate(limbCount(w, widthOf(type)), (limb) => {
    const limbs = operands.map((parts) => parts[limb] ?? parts[0]);
    return types.length > 1 ? ir.results(build.op(def, limbs, types, attrs)) : [build.value(def, limbs, w.type, attrs)];
  });
  return types.map((_, result) => copies.map((copy) => copy[result]));
};

/** A constant limb stays one, for recipes to see. */
const freeze: Lowering = ({ ir, build, converter }, op) => [
  converter.operand(op, 0).map((limb) => (ir.constant(limb) ? limb : build.value(llvm.freeze, [limb]))),
];

const zero: Lowering = ({ ir, build, converter }, op) => [
  converter.partsOfType(ir.resultType(op), op)!.map((type) => build.int(type, 0)),
];

const MOVES = [
  ...[vector.extract, vector.insert, vector.broadcast, vector.fromElements, vector.toElements, vector.shuffle],
  ...[vector.shapeCast, vector.extractStridedSlice, vector.insertStridedSlice],
];

const BY_OP = new Map<OpDef, Lowering>([
  ...MOVES.map((def) => [def, limbByLimb] as const),
  [llvm.freeze, freeze],
  [llvm.zero, zero],
  [vector.reduction, lowerReduction],
  [cf.switchOp, lowerSwitch],
  [llvm.switchOp, lowerSwitch],
]);

export function loweringOf(def: OpDef): Lowering | undefined {
  const meaning = meaningOf(def);
  if (meaning) return ARITHMETIC.get(meaning) ?? CASTS.get(meaning);
  return def.has(Trait.Constant) ? lowerConstant : BY_OP.get(def);
}

/** Converts `root`. Recipes make every limb, so the ops whose limbs nothing came to read are removed afterwards. */
export function lowerIntegers(integers: Integers, root: Op): void {
  const { ir } = integers;
  openCountedLoops(integers, root);
  const firstNew = ir.opLimit;
  integers.converter.run(root);
  for (let op = (ir.opLimit - 1) as Op; op >= firstNew; op--) {
    if (!ir.isUsed(op) && ir.resultCount(op) && ir.def(op).has(Trait.Pure)) ir.erase(op);
  }
}
