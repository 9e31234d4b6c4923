// Identities of integer ops that need new ops. None makes a type that its input lacked, or keeps a flag that may no longer hold.

import { isConstant } from "../../dialects/arith/folds.ts";
import {
  addi,
  adduiExtended,
  andi,
  cmpi,
  extsi,
  extui,
  integerPredicate,
  muli,
  mulsiExtended,
  muluiExtended,
  ori,
  select,
  shli,
  shrsi,
  shrui,
  subi,
  trunci,
  xori,
} from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { declaredOps, type OpDef, Trait } from "../../ir/op-def.ts";
import { i1, scalarOf, widthOf, withScalar } from "../../ir/types.ts";
import type { Predicate } from "../../numeric/integer.ts";
import { nestedRule, type Rule, rule } from "../../rewrite/rules.ts";

const predicateOf = (ir: Ir, op: Op): Predicate => ir.attrs(op).keyword("predicate") as Predicate;
const swapped = (predicate: Predicate): Predicate =>
  predicate.replace(/[lg]/, (side) => (side === "l" ? "g" : "l")) as Predicate;
const INVERSES: Record<string, string> = { eq: "ne", ne: "eq", lt: "ge", ge: "lt", le: "gt", gt: "le" };
const inverted = (predicate: Predicate): Predicate =>
  (predicate.slice(0, -2) + INVERSES[predicate.slice(-2)]) as Predicate;
const isEquality = (predicate: Predicate): boolean => predicate === "eq" || predicate === "ne";

const among =
  (...defs: OpDef[]) =>
  (def: OpDef): boolean =>
    defs.includes(def);
const itself = (inner: OpDef, outer: OpDef): boolean => inner === outer;
const constant = (inner: OpDef): boolean => inner.has(Trait.Constant);

/** Whether the op's second operand is a constant. */
const byConstant = (ir: Ir, op: Op): boolean => ir.constant(ir.operand(op, 1)) !== undefined;

/** Whether an xor is `x ^ true`. */
const negates = (ir: Ir, op: Op): boolean => isConstant(ir, ir.operand(op, 1), -1);

// c op x  =>  x op c
const constantToTheRight = nestedRule(
  [cmpi, ...declaredOps("arith").filter((def) => def.has(Trait.Commutative))],
  [constant],
  (ir, op) => {
    if (byConstant(ir, op)) return false;
    ir.setOperands(op, ir.operands(op).reverse());
    if (ir.def(op) === cmpi) ir.setAttr(op, "predicate", integerPredicate.of(swapped(predicateOf(ir, op))));
    return true;
  },
);

// (x op c) op d  =>  x op (c op d)
const joinConstants = nestedRule([addi, muli, andi, ori, xori], [itself, constant], (ir, op, b, inner) => {
  if (!byConstant(ir, inner)) return undefined;
  return b.binary(ir.def(op), ir.operand(inner, 0), b.binary(ir.def(op), ir.operand(inner, 1), ir.operand(op, 1)));
});

// freeze(x & c) & d  =>  freeze(x) & (c & d)
const joinFrozenMasks = nestedRule(andi, [among(llvm.freeze), constant], (ir, op, b, freeze) => {
  const inner = ir.hasOneUse(ir.result(freeze)) && ir.definedBy(ir.operand(freeze, 0), andi);
  if (!inner || !byConstant(ir, inner)) return undefined;
  return b.and(b.value(llvm.freeze, [ir.operand(inner, 0)]), b.and(ir.operand(inner, 1), ir.operand(op, 1)));
});

// (x + c) - d  =>  x + (c - d),  (x - c) + d  =>  x + (d - c),  (x - c) - d  =>  x - (c + d),  (c - x) ± d  =>  (c ± d) - x
const joinOffsets = nestedRule([addi, subi], [among(addi, subi), constant], (ir, op, b, inner) => {
  const [x, y] = ir.operands(inner);
  const d = ir.operand(op, 1);
  if (ir.def(inner) === addi) return ir.def(op) === subi && byConstant(ir, inner) && b.add(x, b.sub(y, d));
  if (byConstant(ir, inner)) return ir.def(op) === addi ? b.add(x, b.sub(d, y)) : b.sub(x, b.add(y, d));
  return ir.constant(x) && b.sub(b.binary(ir.def(op), x, d), y);
});

// (x << c) << d  =>  x << (c + d), while that is less than the width
const joinShifts = nestedRule([shli, shrui, shrsi], [itself, constant], (ir, op, b, inner) => {
  const total = Number(ir.constantBits(ir.operand(op, 1))) + Number(ir.constantBits(ir.operand(inner, 1)));
  const fits = total < widthOf(ir.resultType(op)) && scalarOf(ir.resultType(op)).kind === "int";
  return fits && b.binary(ir.def(op), ir.operand(inner, 0), BigInt(total));
});

// ext(ext x)  =>  ext x, unless zeros follow a sign
const joinExtensions = nestedRule(
  [extui, extsi],
  [(inner, outer) => inner === extui || inner === outer],
  (ir, op, b, inner) => b.value(ir.def(inner), ir.operands(inner), ir.resultType(op)),
);

// trunc(ext x), trunc(trunc x)  =>  one cast of x
const truncateCast = nestedRule(trunci, [among(extui, extsi, trunci)], (ir, op, b, inner) =>
  b.resize(ir.operand(inner, 0), ir.resultType(op), ir.def(inner) === extsi),
);

// ext x == ext y  =>  x == y,  ext x == 0  =>  x == 0
const compareExtensions = nestedRule(cmpi, [among(extui, extsi)], (ir, op, b, left) => {
  if (!isEquality(predicateOf(ir, op))) return undefined;
  const x = ir.operand(left, 0);
  if (isConstant(ir, ir.operand(op, 1), 0)) return b.compare(predicateOf(ir, op), x, 0n);
  const right = ir.definedBy(ir.operand(op, 1), ir.def(left));
  return right && ir.operandType(right, 0) === ir.type(x) && b.compare(predicateOf(ir, op), x, ir.operand(right, 0));
});

// b != false  =>  b,  b == false  =>  !b, and their like
const compareBoolean = nestedRule(cmpi, [undefined, constant], (ir, op, b) => {
  const known = ir.constantBits(ir.operand(op, 1));
  if (known === undefined || scalarOf(ir.operandType(op, 0)) !== i1 || !isEquality(predicateOf(ir, op)))
    return undefined;
  return (known === 1) === (predicateOf(ir, op) === "eq") ? ir.operand(op, 0) : b.not(ir.operand(op, 0));
});

// !(x < y)  =>  x >= y
const invertCompare = nestedRule(
  xori,
  [among(cmpi), constant],
  (ir, op, b, compare) =>
    negates(ir, op) && b.compare(inverted(predicateOf(ir, compare)), ir.operand(compare, 0), ir.operand(compare, 1)),
);

// !c ? x : y  =>  c ? y : x
const selectOnNegation = nestedRule(select, [among(xori)], (ir, op, _, inner) => {
  if (!negates(ir, inner)) return false;
  ir.setOperands(op, [ir.operand(inner, 0), ir.operand(op, 2), ir.operand(op, 1)]);
  return true;
});

// c ? (c ? x : y) : z  =>  c ? x : z, and the same in the other arm
const selectInSelect = (arm: number, ...pattern: Rule["pattern"]): Rule =>
  nestedRule(select, pattern, (ir, op) => {
    const inner = ir.definingOp(ir.operand(op, arm))!;
    if (ir.operand(inner, 0) !== ir.operand(op, 0)) return false;
    ir.setOperand(op, arm, ir.operand(inner, arm));
    return true;
  });

// c ? 1 : 0  =>  ext c,  c ? 0 : 1  =>  ext !c
const selectBit = nestedRule(select, [undefined, constant, constant], (ir, op, b) => {
  const [condition, x, y] = ir.operands(op);
  const type = ir.type(x);
  if (scalarOf(type).kind !== "int" || withScalar(type, i1) !== ir.type(condition)) return undefined;
  if (isConstant(ir, x, 1) && isConstant(ir, y, 0)) return b.resize(condition, type);
  return isConstant(ir, x, 0) && isConstant(ir, y, 1) && b.resize(b.not(condition), type);
});

// An extended op whose second result is unused, or must be 0, is a plain one.
const unextend = rule([adduiExtended, muluiExtended, mulsiExtended], (ir, op, b) => {
  const def = ir.def(op);
  const isTrivial =
    isConstant(ir, ir.operand(op, 1), 0) || (def === muluiExtended && isConstant(ir, ir.operand(op, 1), 1));
  if (ir.hasUses(ir.result(op, 1)) && !isTrivial) return undefined;
  return [b.value(def === adduiExtended ? addi : muli, ir.operands(op)), b.int(ir.resultType(op, 1), 0)];
});

export const arithRules: readonly Rule[] = [
  constantToTheRight,
  joinConstants,
  joinFrozenMasks,
  joinOffsets,
  joinShifts,
  joinExtensions,
  truncateCast,
  compareExtensions,
  compareBoolean,
  invertCompare,
  selectOnNegation,
  selectInSelect(1, undefined, itself),
  selectInSelect(2, undefined, undefined, itself),
  selectBit,
  unextend,
];
