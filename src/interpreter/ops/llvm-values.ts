// Runs the llvm ops that work on registers and have no meaning of their own.
import * as llvm from "../../dialects/llvm/index.ts";
import type { Op } from "../../ir/handles.ts";
import type { Type, VectorType } from "../../ir/types.ts";
import { toBits } from "../../numeric/meaning.ts";
import type { Compiler, Executor, Executors } from "../code.ts";
import { scalarCount } from "../codecs.ts";
import { read, write } from "../registers.ts";
import { type Datum, isList, lanesOf, mapScalars, type Pointer, partlyKnown, Unknown } from "../values.ts";
import { forward } from "./constants.ts";
import { bitcast, extracted, gather, inserted, laneFinder, step } from "./vector.ts";

const memberAt = (aggregate: Datum, index: number): Datum => (aggregate as Datum[])[index];

const extractValue: Executor = (c, op) => {
  const [[input], [output], position] = [c.inputs(op), c.outputs(op), c.ir.attrs(op).ints("position")!];
  c.step((r) => write(r, output, position.reduce(memberAt, read(r, input))));
};

function withMember(aggregate: Datum, [index, ...rest]: readonly number[], member: Datum): Datum {
  if (index === undefined) return member;
  return (aggregate as Datum[]).with(index, withMember(memberAt(aggregate, index), rest, member));
}

const insertValue: Executor = (c, op) => {
  const position = c.ir.attrs(op).ints("position")!;
  c.compute(op, ([aggregate, member]) => withMember(aggregate, position, member));
};

const finderFor = (c: Compiler, op: Op): ReturnType<typeof laneFinder> =>
  laneFinder(c, (c.ir.operandType(op, 0) as VectorType).shape);

const extractElement: Executor = (c, op) => {
  const find = finderFor(c, op);
  const type = c.ir.resultType(op);
  c.compute(op, ([whole, position]) => extracted(whole, find([position]), type));
};

const insertElement: Executor = (c, op) => {
  const find = finderFor(c, op);
  c.compute(op, ([whole, lane, position]) => inserted(whole, find([position]), lane));
};

const shuffleVector: Executor = (c, op) => {
  const mask = c.ir.attrs(op).ints("mask")!;
  gather(c, op, (lane) => mask[lane]);
};

const freeze: Executor = (c, op) => {
  const { machine } = c;
  const chosen = machine.options.frozenBit ? -1n : 0n;
  const frozen = (datum: Datum, type: Type): Datum => {
    if (isList(datum)) return datum.map((part, i) => frozen(part, llvm.memberType(type, i)!));
    if (!(datum instanceof Unknown)) return datum;
    machine.hasFrozen = true;
    return type.kind === "pointer"
      ? machine.memory.nullPointer
      : toBits(datum.bits | (datum.mask & chosen), c.width(type));
  };
  const type = c.ir.resultType(op);
  c.compute(op, ([value]) => frozen(value, type));
};

const pointerToInteger: Executor = (c, op) => {
  const from = c.width(c.ir.operandType(op, 0));
  const to = c.width(c.ir.resultType(op));
  const convert = (lane: Datum): Datum => {
    if (!(lane instanceof Unknown))
      return toBits(BigInt.asUintN(from, c.machine.memory.addressOf(lane as Pointer)), to);
    return lane.isPoison ? lane : partlyKnown(lane.cause, lane.bits, BigInt.asUintN(from, lane.mask), to);
  };
  c.compute(op, ([pointers]) => mapScalars(pointers, convert));
};

const integerToPointer: Executor = (c, op) => {
  const width = c.width(c.ir.resultType(op));
  const convert = (lane: Datum): Datum =>
    typeof lane === "object" ? lane : c.machine.memory.pointerTo(BigInt.asUintN(width, BigInt(lane)));
  c.compute(op, ([integers]) => mapScalars(integers, convert));
};

const maskPointer: Executor = (c, op) =>
  c.compute(op, ([pointers, masks]) => {
    const lanes = (lanesOf(pointers) as readonly Datum[]).map((pointer, i) => {
      const mask = lanesOf(masks)[i];
      if (pointer instanceof Unknown || mask instanceof Unknown) return mask instanceof Unknown ? mask : pointer;
      const { memory } = c.machine;
      return memory.advance(pointer as Pointer, -(memory.addressOf(pointer as Pointer) & ~BigInt(mask)));
    });
    return isList(pointers) ? lanes : lanes[0];
  });

const interleave: Executor = (c, op) => {
  const half = scalarCount(c.ir.operandType(op, 0));
  gather(c, op, (lane) => (lane % 2) * half + (lane >> 1));
};

const deinterleave: Executor = (c, op) =>
  c.compute(op, ([whole]) => [0, 1].map((parity) => lanesOf(whole).filter((_, lane) => lane % 2 === parity)));

export const llvmValueOps: Executors = [
  [llvm.extractvalue, extractValue],
  [llvm.insertvalue, insertValue],
  [llvm.extractelement, extractElement],
  [llvm.insertelement, insertElement],
  [llvm.shufflevector, shuffleVector],
  [llvm.vectorInterleave2, interleave],
  [llvm.vectorDeinterleave2, deinterleave],
  [llvm.stepvector, step],
  [llvm.freeze, freeze],
  [llvm.bitcast, bitcast],
  [llvm.ptrtoint, pointerToInteger],
  [llvm.inttoptr, integerToPointer],
  [llvm.ptrmask, maskPointer],
  [[llvm.addrspacecast, llvm.launderInvariantGroup, llvm.stripInvariantGroup, llvm.threadlocalAddress], forward],
  [[llvm.expect, llvm.expectWithProbability, llvm.ssaCopy], forward],
];
