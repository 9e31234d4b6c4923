// Lowers the ops of a kernel that take or give an emulated integer but do no arithmetic of their own.
import * as llvm from "../../dialects/llvm/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { i32, intType, type PointerType, scalarOf, type Type, widthOf, withScalar } from "../../ir/types.ts";
import type { Parts } from "../../rewrite/convert.ts";
import type { Integers, Lowering } from "./integers.ts";
import { limbByLimb } from "./lower.ts";
import { add } from "./recipes/add.ts";
import { clean, resize } from "./recipes/limbs.ts";
import { shiftLeftBy } from "./recipes/shift.ts";
import type { Limbs, Word, Words } from "./recipes/words.ts";

/** The same op with other operands, and perhaps another type of result. */
function rebuilt({ ir, build }: Integers, op: Op, operands: readonly Value[], type?: Type): Parts[] {
  const copy = build.op(ir.def(op), operands, type ? [type] : ir.types(ir.results(op)), ir.attrs(op));
  return ir.results(copy).map((result) => [result]);
}

/** The low word of an emulated operand, extended to fill it. */
function lowWord(integers: Integers, value: Value, isSigned: boolean): Value {
  const type = integers.ir.type(value);
  if (!integers.isEmulated(type)) return value;
  return integers.cast(integers.converter.parts(value), type, integers.words(type).type, isSigned)[0];
}

/** Offsets, counts and lengths have no more bits than the widest word. */
function withWordOperands(isSigned: boolean): Lowering {
  return (integers, op) => {
    const operands = integers.ir.operands(op).map((operand) => lowWord(integers, operand, isSigned));
    return rebuilt(integers, op, operands);
  };
}

/** Memory has bytes and 16-bit words even where registers lack them. The cast stays beside the access. */
function accessedValue(integers: Integers, op: Op, index: number): Value {
  const type = integers.ir.operandType(op, index);
  return integers.build.resize(integers.converter.operand(op, index)[0], type);
}

const isNarrowAccess = (type: Type): boolean => widthOf(type) === 8 || widthOf(type) === 16;

const load: Lowering = (integers, op) => {
  const type = integers.ir.resultType(op);
  if (!isNarrowAccess(type)) return undefined;
  const [[loaded]] = rebuilt(integers, op, integers.ir.operands(op));
  return [[integers.build.resize(loaded, integers.words(type).type)]];
};

const store: Lowering = (integers, op) =>
  isNarrowAccess(integers.ir.operandType(op, 0))
    ? rebuilt(integers, op, [accessedValue(integers, op, 0), integers.ir.operand(op, 1)])
    : undefined;

const memset: Lowering = (integers, op) => {
  const [address, , ...length] = integers.ir.operands(op);
  const counts = length.map((count) => lowWord(integers, count, false));
  return rebuilt(integers, op, [address, accessedValue(integers, op, 1), ...counts]);
};

/** The legal integer through which an address passes. Addresses that do not fit one are an error. */
function addressType(integers: Integers, op: Op, pointer: Type, integer: Type): Type {
  const { ir, machine } = integers;
  const bits = Math.min(widthOf(integer), dataLayoutOf(ir, op).pointerWidth((scalarOf(pointer) as PointerType).space));
  if (machine.wordSize(bits) < bits) ir.fail(op, `an address of ${bits} bits needs the feature int64 to be an integer`);
  return withScalar(integer, intType(machine.wordSize(bits)));
}

const pointerToInteger: Lowering = (integers, op) => {
  const { ir } = integers;
  const type = addressType(integers, op, ir.operandType(op, 0), ir.resultType(op));
  return [integers.cast(rebuilt(integers, op, ir.operands(op), type)[0], type, ir.resultType(op), false)];
};

const integerToPointer: Lowering = (integers, op) => {
  const type = addressType(integers, op, integers.ir.resultType(op), integers.ir.operandType(op, 0));
  return rebuilt(integers, op, integers.castOperand(op, 0, type, false));
};

const workItem: Lowering = (integers, op) => [
  integers.cast(rebuilt(integers, op, [], i32)[0], i32, integers.ir.resultType(op), false),
];

/** Half a word from each invocation of a sub-group adds up within a word. */
function sumOfHalves(w: Words, limbs: Limbs, across: (word: Word) => Word): Limbs {
  const half = w.size / 2;
  const halves = limbs.flatMap((limb, i) =>
    i < limbs.length - 1 ? [w.lowBits(limb, half), w.shrU(limb, half)] : limb,
  );
  return halves
    .map((piece, i) => shiftLeftBy(w, resize(w, [across(piece)], limbs.length), i * half))
    .reduce((sum, piece) => add(w, sum, piece));
}

const subgroup: Lowering = (integers, op) => {
  const { ir, build } = integers;
  const kind = ir.attrs(op).keyword("kind")!;
  const type = ir.resultType(op);
  if (kind === "shuffle") return limbByLimb(integers, op);
  const w = integers.words(type);
  const across = (word: Word, attrs = ir.attrs(op)): Word => build.value(nc.subgroup, [word], w.type, attrs);
  if (kind.endsWith("add")) return [sumOfHalves(w, integers.operand(op, 0), across)];
  if (!/^[su]m(in|ax)$/.test(kind)) return undefined;
  // From the top limb down, only the invocations that still tie for the extreme take part.
  const limbs = [...clean(w, integers.operand(op, 0), widthOf(type), kind[0] === "s")];
  const isMin = kind.endsWith("min");
  const unsigned = ir.attrs(op).with("kind", nc.subgroupKind.of(isMin ? "umin" : "umax"));
  let ties = w.flag(true);
  for (let i = limbs.length - 1; i >= 0; i--) {
    const own = w.select(ties, limbs[i], w.word(isMin ? -1 : 0));
    limbs[i] = across(own, i === limbs.length - 1 ? undefined : unsigned);
    ties = w.and(ties, w.compare("eq", own, limbs[i]));
  }
  return [limbs];
};

export const KERNEL_OPS: ReadonlyMap<OpDef, Lowering> = new Map([
  [llvm.getelementptr, withWordOperands(true)],
  [llvm.alloca, withWordOperands(false)],
  [llvm.memcpy, withWordOperands(false)],
  [llvm.memmove, withWordOperands(false)],
  [llvm.memset, memset],
  [llvm.memsetInline, memset],
  [llvm.load, load],
  [llvm.store, store],
  [llvm.ptrtoint, pointerToInteger],
  [llvm.inttoptr, integerToPointer],
  [nc.workItem, workItem],
  [nc.subgroup, subgroup],
  [nc.uniform, limbByLimb],
]);
