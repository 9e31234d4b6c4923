// No target prints. So that a program's passes can still be checked, it returns a hash of what it would have printed.

import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as func from "../../dialects/func/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as math from "../../dialects/math/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { intAttr, stringAttr, symbolAttr, typeAttr, unitAttr } from "../../ir/attributes.ts";
import { dict } from "../../ir/dict.ts";
import { isKernel, setSignature, signatureOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { i1, i32, i64, intType, memRefType, widthOf } from "../../ir/types.ts";

const NAME = "hash of the output";
const MULTIPLIER = 0x01000193n;

/** All NaNs give the same. */
function bitsOf(b: Build, scalar: Value): Value {
  const type = b.ir.type(scalar);
  if (type.kind === "index") return b.value(arith.indexCastui, [scalar], i32);
  if (type.kind !== "float") return scalar;
  const bits = b.bitcast(scalar, intType(widthOf(type)));
  return b.select(b.value(math.isnan, [scalar], i1), b.int(b.ir.type(bits), 1), bits);
}

function wordsOf(b: Build, value: Value): Value[] {
  const type = b.ir.type(value);
  if (type.kind === "vector") {
    const lanes = b.ir.results(b.op(vector.toElements, [value], new Array(type.length).fill(type.element)));
    return lanes.flatMap((lane) => wordsOf(b, lane));
  }
  const bits = bitsOf(b, value);
  const count = Math.ceil(widthOf(b.ir.type(bits)) / 32);
  return Array.from({ length: count }, (_, i) => b.resize(b.shrU(bits, BigInt(32 * i)), i32));
}

/** Changes only a plain `func.func` in a module that has `vector.print`. */
export function hashPrints(ir: Ir, entry: Op): void {
  const isPrint = (op: Op): boolean => ir.def(op) === vector.print;
  if (ir.def(entry) !== func.func || isKernel(ir, entry) || !ir.holds(isPrint)) return;
  // Workgroup memory is the only kind of global that a shader may write.
  const b = new Build(ir);
  const type = memRefType([], i32, undefined, intAttr(i64, llvm.AddressSpace.Local));
  const attrs = {
    sym_name: stringAttr(NAME),
    sym_visibility: stringAttr("private"),
    type: typeAttr(type),
    initial_value: unitAttr,
  };
  b.before(entry).op(memref.global, [], [], dict(attrs));
  const cell = (): Value => b.value(memref.getGlobal, [], type, dict({ name: symbolAttr(NAME) }));
  const hash = (): Value => b.value(memref.load, [cell()], i32);
  b.atStart(ir.body(entry)).op(memref.store, [b.int(i32, 0), cell()]);
  ir.walk(ir.module, (op) => {
    b.before(op);
    if (isPrint(op)) {
      const words = ir.operands(op).flatMap((value) => wordsOf(b, value));
      b.op(memref.store, [words.reduce((sum, word) => b.add(b.mul(sum, MULTIPLIER), word), hash()), cell()]);
      ir.erase(op);
    } else if (ir.def(op) === func.returnOp && ir.parent(op) === entry)
      ir.setOperands(op, [...ir.operands(op), hash()]);
  });
  const { inputs, results } = signatureOf(ir, entry);
  setSignature(ir, entry, inputs, [...results, i32]);
}
