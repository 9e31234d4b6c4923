// What a combine is, what it is given, and the ways of matching that llvm and arith ops share.

import type { KnownBits } from "../../analysis/known-bits.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Vocabulary } from "../../dialects/vocabulary.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { splatBits } from "../../ir/dense.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { type Type, widthOf } from "../../ir/types.ts";
import { toSigned } from "../../numeric/meaning.ts";
import type { Bytes } from "../../rewrite/bytes.ts";
import type { Rewrite, Rewriter } from "../../rewrite/rules.ts";
import type { Target } from "../../target/target.ts";
import type { ReadableBytes } from "./readable.ts";

/** The op's surroundings. `ops` and `bytes` build through `rewriter`, in the op's own dialect. */
export interface Site {
  readonly ir: Ir;
  readonly rewriter: Rewriter;
  readonly ops: Vocabulary;
  readonly bytes: Bytes;
  readonly layout: DataLayout;
  readonly target: Target;
  /** The result goes on to `compile`'s later passes, so it may hold `nc` ops. */
  readonly isCompiling: boolean;
  readonly known: KnownBits;
  readonly readable: ReadableBytes;
}

export interface Combine {
  readonly name: string;
  /** The ops that it starts from. An arith or math op stands for its llvm twin too. */
  readonly roots: readonly OpDef[];
  /** Whether the rest of `compile` makes better code of the result. The default is that it does. */
  gains?(target: Target): boolean;
  /** False if no op of this one's shape is of use as a root. */
  suits?(ir: Ir, op: Op): unknown;
  /** The op that must give one of the root's operands. */
  readonly follows?: OpDef;
  rewrite(site: Site, op: Op): ReturnType<Rewrite>;
}

/** For a result that later passes would only take apart again, or build as well themselves. */
export const never = (): boolean => false;

export const hasVectors = (target: Target): boolean => target.vectorLengths.length > 0;

/** Whether `op` is one of these, or the llvm twin of one. */
export function is(ir: Ir, op: Op, ...defs: OpDef[]): boolean {
  const def = ir.def(op);
  return defs.includes(def.spec.twin ?? def);
}

/** The op that defines `value`, if it `is` one of these. */
export function match(ir: Ir, value: Value, ...defs: OpDef[]): Op | undefined {
  const op = ir.definingOp(value);
  return op && is(ir, op, ...defs) ? op : undefined;
}

export function usersOf(ir: Ir, value: Value): Op[] {
  return ir.uses(value).map((use) => ir.user(use));
}

/** The unsigned value of an integer constant, or of every lane. */
export function integerOf(ir: Ir, value: Value): bigint | undefined {
  if (ir.definedBy(value, llvm.zero)) return 0n;
  const attr = ir.constant(value);
  const bits = splatBits(attr);
  if (bits === undefined || (attr?.kind !== "int" && attr?.kind !== "dense")) return undefined;
  // An llvm constant may hold an attribute of another width than its own.
  return BigInt.asUintN(widthOf(ir.type(value)), BigInt(toSigned(bits, widthOf(attr.type))));
}

/** The constant amount of a shift, if it is less than the width. */
export function shiftOf(ir: Ir, shift: Op): number | undefined {
  const amount = integerOf(ir, ir.operand(shift, 1));
  return amount !== undefined && amount < widthOf(ir.resultType(shift)) ? Number(amount) : undefined;
}

/** The width of a scalar integer, and 0 for any other type. */
export function integerWidth(type: Type): number {
  return type.kind === "int" ? type.width : 0;
}
