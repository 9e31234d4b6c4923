// Float ops that a target does as one, where fast-math flags allow, and constants narrowed to bf16.
import { fastMath } from "../../dialects/arith/families.ts";
import * as arith from "../../dialects/arith/index.ts";
import { constantOpFor } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as math from "../../dialects/math/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { stringAttr } from "../../ir/attributes.ts";
import { splatBits } from "../../ir/dense.ts";
import { type Dict, dict, noAttrs } from "../../ir/dict.ts";
import { foldConstants } from "../../ir/fold.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { bf16, f32, scalarOf } from "../../ir/types.ts";
import { fromNumber } from "../../numeric/float.ts";
import type { TargetName } from "../../target/target.ts";
import { type Combine, is, match } from "./site.ts";

const FLAGS = ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"] as const;
type Flag = (typeof FLAGS)[number];

function allHave(ir: Ir, ops: readonly Op[], flag: Flag): boolean {
  return ops.every((op) => ir.attrs(op).flag("fastmath", flag) || ir.attrs(op).flag("fastmathFlags", flag));
}

function sharedFlags(ir: Ir, ops: readonly Op[]): Dict {
  return noAttrs.with("fastmath", fastMath.of(...FLAGS.filter((flag) => allHave(ir, ops, flag))));
}

function isOne(ir: Ir, value: Value): boolean {
  const attr = ir.constant(value);
  const type = attr?.kind === "float" || attr?.kind === "dense" ? attr.type : undefined;
  const scalar = type && scalarOf(type);
  return scalar?.kind === "float" && splatBits(attr) === fromNumber(scalar.format, 1);
}

// 1 / sqrt x, sqrt(1 / x)  =>  rsqrt x;  1 / abs(sqrt x)  =>  abs(rsqrt x)
export const rsqrt: Combine = {
  name: "rsqrt",
  roots: [arith.divf, math.sqrt],
  rewrite({ ir, ops, rewriter, target }, op) {
    const isRootLast = is(ir, op, math.sqrt);
    const divide = isRootLast ? match(ir, ir.operand(op, 0), arith.divf) : op;
    if (!divide || !isOne(ir, ir.operand(divide, 0))) return undefined;
    const abs = isRootLast ? undefined : match(ir, ir.operand(divide, 1), math.absf);
    const root = isRootLast ? op : match(ir, abs ? ir.operand(abs, 0) : ir.operand(divide, 1), math.sqrt);
    // sqrt(1 / x) differs from rsqrt x at -0 and -inf.
    const needed: Flag[] = isRootLast ? ["contract", "nsz", "ninf"] : ["contract"];
    if (!root || !needed.every((flag) => allHave(ir, [divide, root], flag))) return undefined;
    if (!target.floatFormats.includes(String(scalarOf(ir.resultType(op))))) return undefined;
    const x = isRootLast ? ir.operand(divide, 1) : ir.operand(root, 0);
    const result = rewriter.value(math.rsqrt, [x], undefined, sharedFlags(ir, [divide, root]));
    return abs ? ops.op(math.absf, [result]) : result;
  },
};

/** How LLVM names each target's instruction. Other tools can read a call of that, but not `nc.fract`. */
const FRACT_INTRINSICS: Partial<Record<TargetName, string>> = {
  pisa: "llvm.pisa.frc",
  wgsl: "llvm.spv.frac",
  vulkan: "llvm.spv.frac",
};

// x - floor x  =>  fract x
export const fract: Combine = {
  name: "fract",
  roots: [arith.subf],
  follows: math.floor,
  rewrite({ ir, rewriter, target, isCompiling }, op) {
    const x = ir.operand(op, 0);
    const floor = match(ir, ir.operand(op, 1), math.floor);
    if (!floor || ir.operand(floor, 0) !== x || scalarOf(ir.type(x)) !== f32) return undefined;
    const intrinsic = FRACT_INTRINSICS[target.name];
    const type = ir.type(x);
    if (!intrinsic || !allHave(ir, [op, floor], "contract")) return undefined;
    if (isCompiling) return rewriter.value(nc.fract, [x]);
    const attrs = dict({ intrin: stringAttr(intrinsic) });
    return llvm.isLlvmType(type) ? rewriter.value(llvm.callIntrinsic, [x], type, attrs) : undefined;
  },
};

// A constant narrowed to bf16 is rounded once, from its own format.
export const foldBf16: Combine = {
  name: "fold-bf16",
  roots: [arith.truncf],
  rewrite({ ir, rewriter }, op) {
    const def = ir.def(op);
    const type = ir.resultType(op);
    const folded = scalarOf(type) === bf16 ? foldConstants(ir, def, ir.operands(op), type, ir.attrs(op)) : undefined;
    return folded && rewriter.constant(folded, type, constantOpFor(def));
  },
};
