// Reads a getelementptr as a sum of scaled indices and a constant, in bytes.
//
// A word index has 32 bits, so a byte offset matters modulo 2^34. Arithmetic on wider integers is exact in that sense;
// on narrower ones it is only where it cannot wrap.
import type { KnownBits } from "../../analysis/known-bits.ts";
import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { widthOf } from "../../ir/types.ts";
import { toSigned } from "../../numeric/meaning.ts";
import { WORD } from "./roots.ts";

const OFFSET_BITS = 34;
/** How many ops are looked through, so that the work for one index is bounded. */
const REACH = 6;

/** `(index >> zeros) * scale`, where the bits shifted out are known to be zero. */
export interface Term {
  readonly index: Value;
  readonly signed: boolean;
  readonly zeros: number;
  readonly scale: number;
}

export interface Offset {
  readonly terms: readonly Term[];
  readonly constant: number;
}

/** The largest of 1, 2 and 4 that divides `bytes`. */
export const unitOf = (bytes: number): number => (bytes | WORD) & -(bytes | WORD);

export function offsetOf(known: KnownBits, layout: DataLayout, gep: Op): Offset {
  const { terms, offset: constant } = llvm.gepDisplacement(known.ir, gep, layout);
  const offset = { terms: [] as Term[], constant: times(constant, 1) };
  for (const { value, stride } of terms) addIndex(known, offset, value, stride);
  return offset;
}

const wrap = (bytes: bigint): number => Number(BigInt.asIntN(OFFSET_BITS, bytes));

function times(a: number, b: number): number {
  return Math.abs(a * b) < 2 ** OFFSET_BITS ? a * b : wrap(BigInt(a) * BigInt(b));
}

function numberIn(ir: Ir, value: Value, signed: boolean): number | undefined {
  const bits = ir.constantBits(value);
  if (bits === undefined) return undefined;
  const number = signed ? toSigned(bits, widthOf(ir.type(value))) : bits;
  return typeof number === "bigint" ? wrap(number) : number;
}

/** Moves the constant factors and addends of an index into the offset's own. */
function addIndex(known: KnownBits, offset: { terms: Term[]; constant: number }, start: Value, stride: number): void {
  const { ir } = known;
  let index = start;
  let scale = stride;
  let signed = true;
  for (let steps = 0, op = ir.definingOp(index); op && steps < REACH; steps++, op = ir.definingOp(index)) {
    const def = ir.def(op);
    const isWide = widthOf(ir.type(index)) >= OFFSET_BITS;
    if (def === arith.extui || (def === arith.extsi && (signed || isWide))) {
      signed = def === arith.extsi;
      index = ir.operand(op, 0);
      continue;
    }
    const step = linearStep(known, op, signed, isWide || ir.attrs(op).flag("overflowFlags", signed ? "nsw" : "nuw"));
    if (!step) break;
    offset.constant += times(step.addend, scale);
    scale = times(step.factor, scale);
    index = ir.operand(op, 0);
  }
  const constant = numberIn(ir, index, signed);
  if (constant !== undefined) offset.constant += times(constant, scale);
  else if (scale) {
    const wanted = Math.log2(WORD / unitOf(scale));
    const zeros = wanted && Math.min(wanted, lowZeros(known, index));
    offset.terms.push({ index, signed, zeros, scale: scale * 2 ** zeros });
  }
}

/** The op as `first operand * factor + addend`. `cannotWrap` says that its wrapping need not be feared. */
function linearStep(
  known: KnownBits,
  op: Op,
  signed: boolean,
  cannotWrap: boolean,
): { factor: number; addend: number } | undefined {
  const { ir } = known;
  const def = ir.def(op);
  const constant = ir.operandCount(op) === 2 ? numberIn(ir, ir.operand(op, 1), signed) : undefined;
  if (constant === undefined) return undefined;
  if (def === arith.addi && cannotWrap) return { factor: 1, addend: constant };
  if (def === arith.addi || def === arith.ori) {
    const fillsZeros = constant >= 0 && constant < 2 ** lowZeros(known, ir.operand(op, 0));
    return fillsZeros ? { factor: 1, addend: constant } : undefined;
  }
  if (!cannotWrap) return undefined;
  if (def === arith.subi) return { factor: 1, addend: -constant };
  if (def === arith.muli) return { factor: constant, addend: 0 };
  return def === arith.shli && constant >= 0 && constant < 32 ? { factor: 2 ** constant, addend: 0 } : undefined;
}

/** Short of the sign bit, so that a constant which fits in them changes no sign. */
function lowZeros(known: KnownBits, value: Value): number {
  return Math.min(known.trailingZeros(value), widthOf(known.ir.type(value)) - 1, 31);
}
