// Decides which roots hold floats. All others hold plain words.
//
// A GPU may flush a subnormal or change a NaN on its way through an f32. So bits that are only copied, or that
// emulation computes or reads, make their root one of words.
import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { f32 } from "../../ir/types.ts";
import type { Legality } from "../composites/legality.ts";
import { WORD } from "./roots.ts";
import type { Trace } from "./trace.ts";

/** Zero or a normal number, which every target can write as a literal. */
function isPlainFloat(bits: number): boolean {
  const exponent = (bits >>> 23) & 0xff;
  return exponent ? exponent !== 0xff : bits === 0;
}

export function chooseElements(ir: Ir, layout: DataLayout, legality: Legality, trace: Trace): void {
  const note = (pointer: Value, isFloat: boolean): void => {
    for (const root of trace.of(pointer).roots) {
      if (isFloat) root.holdsFloats = true;
      else root.holdsBits = true;
    }
  };
  for (const op of trace.accesses) {
    const def = ir.def(op);
    if (def === llvm.memcpy || def === llvm.memmove) {
      note(ir.operand(op, 0), false);
      note(ir.operand(op, 1), false);
    } else if (def === llvm.memset) {
      if (!clearsWords(ir, op)) note(ir.operand(op, 0), false);
    } else if (!clearsWordsByStore(ir, layout, op)) {
      note(llvm.accessedPointer(ir, op), isFloatAccess(ir, layout, op) && !movesBits(ir, legality, op));
    }
  }
}

/** Zero words suit either kind of root. */
function clearsWords(ir: Ir, memset: Op): boolean {
  const size = Number(ir.constantBits(ir.operand(memset, 2)) ?? 1);
  return (
    ir.constantBits(ir.operand(memset, 1)) === 0 && size % WORD === 0 && llvm.operandAlignment(ir, memset, 0) >= WORD
  );
}

function clearsWordsByStore(ir: Ir, layout: DataLayout, op: Op): boolean {
  if (ir.def(op) !== llvm.store || ir.attrs(op).has("ordering")) return false;
  const isZero = Number(ir.constantBits(ir.operand(op, 0))) === 0 && ir.operandType(op, 0) !== f32;
  return isZero && layout.storeSize(ir.operandType(op, 0)) % WORD === 0 && llvm.alignmentOf(ir, op, layout) >= WORD;
}

function isFloatAccess(ir: Ir, layout: DataLayout, op: Op): boolean {
  const isPlain = (ir.def(op) === llvm.load || ir.def(op) === llvm.store) && !ir.attrs(op).has("ordering");
  return isPlain && llvm.accessedType(ir, op) === f32 && llvm.alignmentOf(ir, op, layout) >= WORD && !layout.bigEndian;
}

function movesBits(ir: Ir, legality: Legality, access: Op): boolean {
  const handlesBits = (op: Op): boolean =>
    [llvm.load, llvm.store, arith.bitcast].includes(ir.def(op)) ||
    ![...ir.operands(op), ...ir.results(op)].every((value) => legality.holds(ir.type(value)));
  if (ir.def(access) === llvm.load) return ir.uses(ir.result(access)).some((use) => handlesBits(ir.user(use)));
  const bits = ir.constantBits(ir.operand(access, 0));
  const source = ir.definingOp(ir.operand(access, 0));
  return bits === undefined ? source !== undefined && handlesBits(source) : !isPlainFloat(Number(bits));
}
