// Identities of integer ops that need new ops. None makes a type that its input lacked, or keeps a flag that may no longer hold.

import { isConstant } from "../../dialects/arith/folds.ts";
import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { i1, scalarOf, widthOf, withScalar } from "../../ir/types.ts";
import type { Predicate } from "../../numeric/integer.ts";
import { type Rule, rule } from "../../rewrite/rules.ts";
import { opsAmong } from "../../text/registry.ts";

const { addi, subi, muli, andi, ori, xori, shli, shrui, shrsi, extui, extsi, trunci, cmpi, select } = arith;

const predicateOf = (ir: Ir, op: Op): Predicate => ir.attrs(op).keyword("predicate") as Predicate;
const swapped = (predicate: Predicate): Predicate =>
  predicate.replace(/[lg]/, (side) => (side === "l" ? "g" : "l")) as Predicate;
const INVERSES: Record<string, string> = { eq: "ne", ne: "eq", lt: "ge", ge: "lt", le: "gt", gt: "le" };
const inverted = (predicate: Predicate): Predicate =>
  (predicate.slice(0, -2) + INVERSES[predicate.slice(-2)]) as Predicate;
const isEquality = (predicate: Predicate): boolean => predicate === "eq" || predicate === "ne";

/** The `def` that defines `value`, if its second operand is a constant. */
function withConstant(ir: Ir, value: Value, def: OpDef): Op | undefined {
  const op = ir.definedBy(value, def);
  return op && ir.constant(ir.operand(op, 1)) ? op : undefined;
}

const extensionOf = (ir: Ir, value: Value): Op | undefined => ir.definedBy(value, extui) ?? ir.definedBy(value, extsi);

/** `x` where `value` is `x ^ true`. */
function negated(ir: Ir, value: Value): Value | undefined {
  const op = ir.definedBy(value, xori);
  return op && isConstant(ir, ir.operand(op, 1), -1) ? ir.operand(op, 0) : undefined;
}

// c op x  =>  x op c
const constantToTheRight = rule([cmpi, ...opsAmong(arith).filter((def) => def.has(Trait.Commutative))], (ir, op) => {
  if (!ir.constant(ir.operand(op, 0)) || ir.constant(ir.operand(op, 1))) return false;
  ir.setOperands(op, ir.operands(op).reverse());
  if (ir.def(op) === cmpi) ir.setAttr(op, "predicate", arith.integerPredicate.of(swapped(predicateOf(ir, op))));
  return true;
});

// (x op c) op d  =>  x op (c op d)
const joinConstants = rule([addi, muli, andi, ori, xori], (ir, op, b) => {
  const def = ir.def(op);
  const inner = ir.constant(ir.operand(op, 1)) && withConstant(ir, ir.operand(op, 0), def);
  return inner && b.binary(def, ir.operand(inner, 0), b.binary(def, ir.operand(inner, 1), ir.operand(op, 1)));
});

// freeze(x & c) & d  =>  freeze(x) & (c & d)
const joinFrozenMasks = rule(andi, (ir, op, b) => {
  const freeze = ir.constant(ir.operand(op, 1)) && ir.definedBy(ir.operand(op, 0), llvm.freeze);
  const inner = freeze && ir.hasOneUse(ir.result(freeze)) && withConstant(ir, ir.operand(freeze, 0), andi);
  return inner && b.and(b.value(llvm.freeze, [ir.operand(inner, 0)]), b.and(ir.operand(inner, 1), ir.operand(op, 1)));
});

// (x + c) - d  =>  x + (c - d),  (x - c) + d  =>  x + (d - c),  (x - c) - d  =>  x - (c + d)
const joinOffsets = rule([addi, subi], (ir, op, b) => {
  if (!ir.constant(ir.operand(op, 1))) return undefined;
  const [value, d] = ir.operands(op);
  const adds = ir.def(op) === addi;
  const inner = withConstant(ir, value, subi) ?? (adds ? undefined : withConstant(ir, value, addi));
  if (!inner) return undefined;
  const [x, c] = ir.operands(inner);
  return adds ? b.add(x, b.sub(d, c)) : ir.def(inner) === addi ? b.add(x, b.sub(c, d)) : b.sub(x, b.add(c, d));
});

// (c - x) ± d  =>  (c ± d) - x
const joinIntoMinuend = rule([addi, subi], (ir, op, b) => {
  const inner = ir.constant(ir.operand(op, 1)) && ir.definedBy(ir.operand(op, 0), subi);
  return (
    inner &&
    ir.constant(ir.operand(inner, 0)) &&
    b.sub(b.binary(ir.def(op), ir.operand(inner, 0), ir.operand(op, 1)), ir.operand(inner, 1))
  );
});

// (x << c) << d  =>  x << (c + d), while that is less than the width
const joinShifts = rule([shli, shrui, shrsi], (ir, op, b) => {
  const inner = ir.definedBy(ir.operand(op, 0), ir.def(op));
  const total = inner && Number(ir.constantBits(ir.operand(op, 1))) + Number(ir.constantBits(ir.operand(inner, 1)));
  const fits = total !== undefined && total < widthOf(ir.resultType(op)) && scalarOf(ir.resultType(op)).kind === "int";
  return inner && fits && b.binary(ir.def(op), ir.operand(inner, 0), BigInt(total));
});

// ext(ext x)  =>  ext x, unless zeros follow a sign
const joinExtensions = rule([extui, extsi], (ir, op, b) => {
  const inner = extensionOf(ir, ir.operand(op, 0));
  return (
    inner &&
    (ir.def(inner) === extui || ir.def(op) === extsi) &&
    b.value(ir.def(inner), ir.operands(inner), ir.resultType(op))
  );
});

// trunc(ext x), trunc(trunc x)  =>  one cast of x
const truncateCast = rule(trunci, (ir, op, b) => {
  const inner = extensionOf(ir, ir.operand(op, 0)) ?? ir.definedBy(ir.operand(op, 0), trunci);
  return inner && b.resize(ir.operand(inner, 0), ir.resultType(op), ir.def(inner) === extsi);
});

// ext x == ext y  =>  x == y,  ext x == 0  =>  x == 0
const compareExtensions = rule(cmpi, (ir, op, b) => {
  const left = isEquality(predicateOf(ir, op)) && extensionOf(ir, ir.operand(op, 0));
  if (!left) return undefined;
  const x = ir.operand(left, 0);
  if (isConstant(ir, ir.operand(op, 1), 0)) return b.compare(predicateOf(ir, op), x, 0n);
  const right = ir.definedBy(ir.operand(op, 1), ir.def(left));
  return right && ir.operandType(right, 0) === ir.type(x) && b.compare(predicateOf(ir, op), x, ir.operand(right, 0));
});

// b != false  =>  b,  b == false  =>  !b, and their like
const compareBoolean = rule(cmpi, (ir, op, b) => {
  const known =
    scalarOf(ir.operandType(op, 0)) === i1 && isEquality(predicateOf(ir, op))
      ? ir.constantBits(ir.operand(op, 1))
      : undefined;
  if (known === undefined) return undefined;
  return (known === 1) === (predicateOf(ir, op) === "eq") ? ir.operand(op, 0) : b.not(ir.operand(op, 0));
});

// !(x < y)  =>  x >= y
const invertCompare = rule(xori, (ir, op, b) => {
  const inner = negated(ir, ir.result(op));
  const compare = inner && ir.definedBy(inner, cmpi);
  return compare && b.compare(inverted(predicateOf(ir, compare)), ir.operand(compare, 0), ir.operand(compare, 1));
});

// !c ? x : y  =>  c ? y : x
const selectOnNegation = rule(select, (ir, op) => {
  const condition = negated(ir, ir.operand(op, 0));
  if (condition) ir.setOperands(op, [condition, ir.operand(op, 2), ir.operand(op, 1)]);
  return condition !== undefined;
});

// c ? (c ? x : y) : z  =>  c ? x : z, and the same in the other arm
const selectInSelect = rule(select, (ir, op) =>
  [1, 2].some((arm) => {
    const inner = ir.definedBy(ir.operand(op, arm), select);
    if (!inner || inner === op || ir.operand(inner, 0) !== ir.operand(op, 0)) return false;
    ir.setOperand(op, arm, ir.operand(inner, arm));
    return true;
  }),
);

// c ? 1 : 0  =>  ext c,  c ? 0 : 1  =>  ext !c
const selectBit = rule(select, (ir, op, b) => {
  const [condition, x, y] = ir.operands(op);
  const type = ir.type(x);
  if (scalarOf(type).kind !== "int" || withScalar(type, i1) !== ir.type(condition)) return undefined;
  if (isConstant(ir, x, 1) && isConstant(ir, y, 0)) return b.resize(condition, type);
  return isConstant(ir, x, 0) && isConstant(ir, y, 1) && b.resize(b.not(condition), type);
});

// An extended op whose second result is unused, or must be 0, is a plain one.
const unextend = rule([arith.adduiExtended, arith.muluiExtended, arith.mulsiExtended], (ir, op, b) => {
  const def = ir.def(op);
  const isTrivial =
    isConstant(ir, ir.operand(op, 1), 0) || (def === arith.muluiExtended && isConstant(ir, ir.operand(op, 1), 1));
  if (ir.hasUses(ir.result(op, 1)) && !isTrivial) return undefined;
  return [b.value(def === arith.adduiExtended ? addi : muli, ir.operands(op)), b.int(ir.resultType(op, 1), 0)];
});

export const arithRules: readonly Rule[] = [
  constantToTheRight,
  joinConstants,
  joinFrozenMasks,
  joinOffsets,
  joinIntoMinuend,
  joinShifts,
  joinExtensions,
  truncateCast,
  compareExtensions,
  compareBoolean,
  invertCompare,
  selectOnNegation,
  selectInSelect,
  selectBit,
  unextend,
];
