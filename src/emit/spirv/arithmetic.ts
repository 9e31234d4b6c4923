// The instructions for ops that only compute, where Vulkan and OpenCL have the same.
import type { Op } from "../../ir/handles.ts";
import { f16, i1, i32, scalarOf, type Type, vectorType, withScalar } from "../../ir/types.ts";
import type { Body, Writers } from "./body.ts";
import { Decoration, Opcode } from "./numbers.ts";

type Writer = Writers[string];

/** One instruction on the op's one or two operands. */
export const direct =
  (opcode: Opcode): Writer =>
  (body, op) =>
    body.direct(op, opcode);

/** A function of OpenCL.std or GLSL.std.450, on the op's operands. */
export const library =
  (instruction: number): Writer =>
  (body, op) =>
    body.defineList(op, Opcode.ExtInst, [body.module.library(), instruction, ...body.operands(op)]);

const isBool = (type: Type): boolean => scalarOf(type) === i1;

const logic =
  (onIntegers: Opcode, onBools: Opcode): Writer =>
  (body, op) =>
    body.direct(op, isBool(body.ir.resultType(op)) ? onBools : onIntegers);

/** Vulkan fuses whatever is not marked. OpenCL is told by each kernel's execution mode. */
const rounded =
  (opcode: Opcode): Writer =>
  (body, op) => {
    if (body.module.isOpenCl || body.ir.attrs(op).flag("fastmath", "contract")) body.direct(op, opcode);
    else
      body.module.decorate(body.define(op, opcode, body.operand(op, 0), body.operand(op, 1)), Decoration.NoContraction);
  };

export const INTEGER_RELATIONS: Readonly<Record<string, Opcode>> = {
  eq: Opcode.IEqual,
  ne: Opcode.INotEqual,
  ult: Opcode.ULessThan,
  ule: Opcode.ULessThanEqual,
  ugt: Opcode.UGreaterThan,
  uge: Opcode.UGreaterThanEqual,
  slt: Opcode.SLessThan,
  sle: Opcode.SLessThanEqual,
  sgt: Opcode.SGreaterThan,
  sge: Opcode.SGreaterThanEqual,
};

const BOOL_RELATIONS: Readonly<Record<string, Opcode>> = { eq: Opcode.LogicalEqual, ne: Opcode.LogicalNotEqual };

const FLOAT_RELATIONS: Readonly<Record<string, Opcode>> = {
  oeq: Opcode.FOrdEqual,
  one: Opcode.FOrdNotEqual,
  olt: Opcode.FOrdLessThan,
  ole: Opcode.FOrdLessThanEqual,
  ogt: Opcode.FOrdGreaterThan,
  oge: Opcode.FOrdGreaterThanEqual,
  ueq: Opcode.FUnordEqual,
  une: Opcode.FUnordNotEqual,
  ult: Opcode.FUnordLessThan,
  ule: Opcode.FUnordLessThanEqual,
  ugt: Opcode.FUnordGreaterThan,
  uge: Opcode.FUnordGreaterThanEqual,
};

const compareIntegers: Writer = (body, op) => {
  const { ir } = body;
  const relations = isBool(ir.operandType(op, 0)) ? BOOL_RELATIONS : INTEGER_RELATIONS;
  const opcode = relations[ir.attrs(op).keyword("predicate")!] ?? ir.fail(op, "SPIR-V cannot order values of 'i1'");
  body.direct(op, opcode);
};

const compareFloats: Writer = (body, op) => {
  const { ir } = body;
  const predicate = ir.attrs(op).keyword("predicate")!;
  const type = ir.resultType(op);
  if (predicate === "true" || predicate === "false")
    return body.bind(ir.result(op), body.constants.splat(type, Number(predicate === "true")));
  if (predicate in FLOAT_RELATIONS) return body.direct(op, FLOAT_RELATIONS[predicate]);
  const [a, b] = body.operands(op);
  // Vulkan has no OpOrdered.
  const isUnordered = body.emit(
    Opcode.LogicalOr,
    type,
    body.emit(Opcode.IsNan, type, a),
    body.emit(Opcode.IsNan, type, b),
  );
  body.bind(ir.result(op), predicate === "uno" ? isUnordered : body.emit(Opcode.LogicalNot, type, isUnordered));
};

export function fromBool(body: Body, bool: number, type: Type, whenTrue: number): number {
  return body.emit(Opcode.Select, type, bool, body.constants.splat(type, whenTrue), body.constants.splat(type, 0));
}

export function lowestBit(body: Body, integer: number, type: Type): number {
  const masked = body.emit(Opcode.BitwiseAnd, type, integer, body.constants.splat(type, 1));
  return body.emit(Opcode.INotEqual, withScalar(type, i1), masked, body.constants.splat(type, 0));
}

function extension(opcode: Opcode, whenTrue: number): Writer {
  return (body, op) => {
    const { ir } = body;
    if (isBool(ir.operandType(op, 0)))
      body.bind(ir.result(op), fromBool(body, body.operand(op, 0), ir.resultType(op), whenTrue));
    else body.direct(op, opcode);
  };
}

const truncate: Writer = (body, op) => {
  const { ir } = body;
  if (isBool(ir.resultType(op))) body.bind(ir.result(op), lowestBit(body, body.operand(op, 0), ir.operandType(op, 0)));
  else body.direct(op, Opcode.UConvert);
};

export function bitcast(body: Body, op: Op): void {
  const { ir, types } = body;
  if (types.id(ir.operandType(op, 0)) === types.id(ir.resultType(op))) body.bind(ir.result(op), body.operand(op, 0));
  else body.direct(op, Opcode.Bitcast);
}

/** A float fills whole words as an f64 does, or as two f16 do. */
const [WORD_PAIR, HALF_PAIR] = [vectorType([2], i32), vectorType([2], f16)];

const wordOfFloat =
  (index: number): Writer =>
  (body, op) => {
    const value = body.operand(op, 0);
    if (body.ir.operandType(op, 0) !== f16)
      body.define(op, Opcode.CompositeExtract, body.emit(Opcode.Bitcast, WORD_PAIR, value), index);
    else if (index) body.bind(body.ir.result(op), body.constants.word(0));
    else
      body.define(op, Opcode.Bitcast, body.emit(Opcode.CompositeConstruct, HALF_PAIR, value, body.constants.zero(f16)));
  };

const floatOfWords: Writer = (body, op) => {
  const [low, high] = body.operands(op);
  if (body.ir.resultType(op) === f16)
    body.define(op, Opcode.CompositeExtract, body.emit(Opcode.Bitcast, HALF_PAIR, low), 0);
  else body.define(op, Opcode.Bitcast, body.emit(Opcode.CompositeConstruct, WORD_PAIR, low, high));
};

/** Before SPIR-V 1.4, a vector is selected lane by lane. */
export function select(body: Body, op: Op): void {
  const { ir } = body;
  const type = ir.resultType(op);
  let condition = body.operand(op, 0);
  if (type.kind === "vector" && ir.operandType(op, 0) === i1) {
    const conditions = body.types.id(withScalar(type, i1));
    condition = body.emitList(Opcode.CompositeConstruct, conditions, new Array(type.length).fill(condition));
  }
  body.define(op, Opcode.Select, condition, body.operand(op, 1), body.operand(op, 2));
}

const freeze: Writer = (body, op) => {
  const { ir } = body;
  const isUndefined = ir.isUndefined(ir.operand(op, 0));
  body.bind(ir.result(op), isUndefined ? body.constants.zero(ir.resultType(op)) : body.operand(op, 0));
};

export const ARITHMETIC_WRITERS: Writers = {
  "arith.addi": direct(Opcode.IAdd),
  "arith.subi": direct(Opcode.ISub),
  "arith.muli": direct(Opcode.IMul),
  "arith.divui": direct(Opcode.UDiv),
  "arith.divsi": direct(Opcode.SDiv),
  "arith.remui": direct(Opcode.UMod),
  "arith.andi": logic(Opcode.BitwiseAnd, Opcode.LogicalAnd),
  "arith.ori": logic(Opcode.BitwiseOr, Opcode.LogicalOr),
  "arith.xori": logic(Opcode.BitwiseXor, Opcode.LogicalNotEqual),
  "arith.shli": direct(Opcode.ShiftLeftLogical),
  "arith.shrui": direct(Opcode.ShiftRightLogical),
  "arith.shrsi": direct(Opcode.ShiftRightArithmetic),
  "arith.cmpi": compareIntegers,
  "arith.select": select,
  "arith.extui": extension(Opcode.UConvert, 1),
  "arith.extsi": extension(Opcode.SConvert, -1),
  "arith.trunci": truncate,
  "arith.bitcast": bitcast,
  "arith.addf": rounded(Opcode.FAdd),
  "arith.subf": rounded(Opcode.FSub),
  "arith.mulf": rounded(Opcode.FMul),
  "arith.divf": rounded(Opcode.FDiv),
  "arith.negf": direct(Opcode.FNegate),
  "arith.cmpf": compareFloats,
  "arith.extf": direct(Opcode.FConvert),
  "arith.truncf": direct(Opcode.FConvert),
  "arith.uitofp": direct(Opcode.ConvertUToF),
  "arith.fptoui": direct(Opcode.ConvertFToU),
  "nc.low_word": wordOfFloat(0),
  "nc.high_word": wordOfFloat(1),
  "nc.from_words": floatOfWords,
  "llvm.freeze": freeze,
};
