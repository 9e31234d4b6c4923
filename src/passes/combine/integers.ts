// Integer work that can be done at a smaller width, or with no compare or select.

import * as arith from "../../dialects/arith/index.ts";
import * as gpu from "../../dialects/gpu/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { i1, scalarOf, widthOf, withScalar } from "../../ir/types.ts";
import { bitLength } from "../../numeric/meaning.ts";
import { type Combine, integerOf, is, match, type Site, shiftOf } from "./site.ts";

const LANE_ID_FUNCTIONS = ["_Z22get_sub_group_local_idv", "llvm.pisa.lane.id"];

function isLaneId(ir: Ir, op: Op): boolean {
  const def = ir.def(op);
  const attrs = ir.attrs(op);
  if (def.has(Trait.Call) || def === llvm.callIntrinsic)
    return LANE_ID_FUNCTIONS.includes(attrs.symbol("callee") ?? attrs.string("intrin") ?? "");
  return def === gpu.laneId || (def === nc.workItem && attrs.keyword("query") === "subgroup_lane");
}

/** The bits that the value may need. A lane id, perhaps after casts that keep it whole, has the target's range. */
function activeBits({ ir, known, target }: Site, value: Value): number {
  const idBits = bitLength(target.maxSubgroupSize - 1);
  let source = value;
  for (let casts = 0; casts < 2 && widthOf(ir.type(source)) > idBits; casts++) {
    const cast = match(ir, source, arith.indexCast, arith.indexCastui, arith.trunci, arith.extui);
    if (cast) source = ir.operand(cast, 0);
  }
  const op = ir.definingOp(source);
  return Math.min(known.activeBits(value), op && isLaneId(ir, op) ? idBits : Infinity);
}

// zext(id << a) << b  =>  zext(id << (a + b))
export const laneIdShift: Combine = {
  name: "lane-id-shift",
  roots: [arith.shli],
  follows: arith.extui,
  rewrite(site, op) {
    const { ir, ops } = site;
    const extension = match(ir, ir.operand(op, 0), arith.extui);
    const inner = extension && match(ir, ir.operand(extension, 0), arith.shli);
    if (!inner) return undefined;
    const id = ir.operand(inner, 0);
    const width = widthOf(ir.resultType(inner));
    const amount = (shiftOf(ir, inner) ?? width) + (shiftOf(ir, op) ?? width);
    if (amount >= width || activeBits(site, id) + amount > width) return undefined;
    return ops.resize(ops.with(arith.shli, id, amount), ir.resultType(op));
  },
};

/** The operands of a commutative op with a constant last, if one is. */
function constantLast(ir: Ir, op: Op): Value[] {
  const operands = ir.operands(op);
  return ir.constant(operands[0]) ? operands.reverse() : operands;
}

// zext(x) & C  =>  zext(x & low bits of C)
export const maskBeforeExtend: Combine = {
  name: "mask-before-extend",
  roots: [arith.andi],
  follows: arith.extui,
  rewrite({ ir, ops }, op) {
    const [extended, mask] = constantLast(ir, op);
    const extension = match(ir, extended, arith.extui);
    if (!extension || !ir.constant(mask) || !ir.hasOneUse(extended)) return undefined;
    const narrow = ir.operand(extension, 0);
    const bits = integerOf(ir, mask);
    const lowMask = bits === undefined ? ops.resize(mask, ir.type(narrow)) : ops.int(ir.type(narrow), bits);
    return ops.resize(ops.op(arith.andi, [narrow, lowMask]), ir.resultType(op));
  },
};

// b == true, b != false  =>  b;  b == false, b != true  =>  !b
export const compareBool: Combine = {
  name: "compare-bool",
  roots: [arith.cmpi],
  suits: (ir, op) => scalarOf(ir.operandType(op, 0)) === i1,
  rewrite({ ir, ops }, op) {
    const predicate = ir.attrs(op).keyword("predicate");
    if (predicate !== "eq" && predicate !== "ne") return undefined;
    const [bool, constant] = constantLast(ir, op);
    const bit = integerOf(ir, constant);
    if (bit === undefined) return undefined;
    return (bit === 1n) === (predicate === "eq") ? bool : ops.with(arith.xori, bool, 1);
  },
};

// (trunc x to i1) ? 1 : 0  =>  x & 1, also in the form zext(trunc x to i1) that canonicalization gives it
export const selectBit: Combine = {
  name: "select-bit",
  roots: [arith.select, arith.extui],
  suits: (ir, op) => scalarOf(ir.operandType(op, 0)) === i1,
  rewrite({ ir, ops }, op) {
    const type = ir.resultType(op);
    const trunc = match(ir, ir.operand(op, 0), arith.trunci);
    if (!trunc || scalarOf(type).kind !== "int" || ir.resultType(trunc) !== withScalar(type, i1)) return undefined;
    if (
      is(ir, op, arith.select) &&
      (integerOf(ir, ir.operand(op, 1)) !== 1n || integerOf(ir, ir.operand(op, 2)) !== 0n)
    )
      return undefined;
    return ops.with(arith.andi, ops.resize(ir.operand(trunc, 0), type), 1);
  },
};
