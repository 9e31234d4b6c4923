// The arith op behind each kind of reduction and atomic update, under the names that the dialects have for it.
import type { OpDef } from "../ir/op-def.ts";
import { scalarOf, type Type } from "../ir/types.ts";
import * as arith from "./arith/index.ts";

type Kind = readonly [OpDef, ...string[]];

const INTEGER_KINDS: readonly Kind[] = [
  [arith.addi, "add", "addi"],
  [arith.subi, "sub"],
  [arith.muli, "mul", "muli"],
  [arith.andi, "and", "andi", "_and"],
  [arith.ori, "or", "ori", "_or"],
  [arith.xori, "xor", "xori", "_xor"],
  [arith.minui, "minui", "minu", "umin"],
  [arith.maxui, "maxui", "maxu", "umax"],
  [arith.minsi, "minsi", "mins", "smin", "min"],
  [arith.maxsi, "maxsi", "maxs", "smax", "max"],
];

const FLOAT_KINDS: readonly Kind[] = [
  [arith.addf, "add", "addf", "fadd"],
  [arith.subf, "fsub"],
  [arith.mulf, "mul", "mulf"],
  [arith.minnumf, "minnumf", "fmin"],
  [arith.maxnumf, "maxnumf", "fmax"],
  [arith.minimumf, "minimumf", "fminimum"],
  [arith.maximumf, "maximumf", "fmaximum"],
];

/** Undefined where no single op combines values of that type in that way. */
export function combiningOp(kind: string, type: Type): OpDef | undefined {
  return (scalarOf(type).kind === "float" ? FLOAT_KINDS : INTEGER_KINDS).find((entry) => entry.includes(kind))?.[0];
}
