// The computations that Vulkan spells in its own way, mostly through GLSL.std.450.
import { i1, i32, intType, structType, type Type } from "../../../ir/types.ts";
import { INTRINSICS } from "../../../target/intrinsics.ts";
import { direct, library } from "../arithmetic.ts";
import type { Body, Writers } from "../body.ts";
import { Glsl, Opcode } from "../numbers.ts";

const call = (body: Body, instruction: number, a: number, b?: number): number =>
  body.emit(Opcode.ExtInst, i32, body.module.library(), instruction, a, b);

/**
 * An op on integers of signed types. The opcode alone should decide, but spirv-opt, which runs inside some drivers,
 * folds minima, maxima and conversions by the type.
 */
function signed(opcode: Opcode, instruction?: number): Writers[string] {
  const signedType = (type: Type): Type => (type.kind === "int" ? intType(type.width, "s") : type);
  return (body, op) => {
    const { ir } = body;
    const cast = (id: number, from: Type, to: Type): number => (from === to ? id : body.emit(Opcode.Bitcast, to, id));
    const input = ir.operandType(op, 0);
    const output = ir.resultType(op);
    const operands = body.operands(op).map((id) => cast(id, input, signedType(input)));
    if (instruction) operands.unshift(body.module.library(), instruction);
    const result = body.emitList(opcode, body.types.id(signedType(output)), operands);
    body.bind(ir.result(op), cast(result, signedType(output), output));
  };
}

const WRITERS: Writers = {
  "arith.minui": library(Glsl.UMin),
  "arith.maxui": library(Glsl.UMax),
  "arith.minsi": signed(Opcode.ExtInst, Glsl.SMin),
  "arith.maxsi": signed(Opcode.ExtInst, Glsl.SMax),
  "arith.sitofp": signed(Opcode.ConvertSToF),
  "arith.fptosi": signed(Opcode.ConvertFToS),
  "math.absi": library(Glsl.SAbs),
  "math.ctpop": direct(Opcode.BitCount),
  "llvm.intr.bitreverse": direct(Opcode.BitReverse),

  // The searches give -1 for zero, and both of these then give 32.
  "math.ctlz": (body, op) =>
    body.define(op, Opcode.ISub, body.constants.word(31), call(body, Glsl.FindUMsb, body.operand(op, 0))),
  "math.cttz"(body, op) {
    const lowest = call(body, Glsl.FindILsb, body.operand(op, 0));
    body.bind(body.ir.result(op), call(body, Glsl.UMin, lowest, body.constants.word(32)));
  },

  // Vulkan leaves OpSRem undefined for negative operands.
  "arith.remsi"(body, op) {
    const [[a, b], type] = [body.operands(op), body.ir.resultType(op)];
    body.define(op, Opcode.ISub, a, body.emit(Opcode.IMul, type, body.emit(Opcode.SDiv, type, a, b), b));
  },

  "arith.addui_extended"(body, op) {
    const [[a, b], type] = [body.operands(op), body.ir.resultType(op)];
    const pair = body.emit(Opcode.IAddCarry, structType([type, type]), a, b);
    body.define(op, Opcode.CompositeExtract, pair, 0);
    const carry = body.emit(Opcode.CompositeExtract, type, pair, 1);
    body.bind(body.ir.result(op, 1), body.emit(Opcode.INotEqual, i1, carry, body.constants.zero(type)));
  },
  "arith.mului_extended"(body, op) {
    const [[a, b], type] = [body.operands(op), body.ir.resultType(op)];
    body.unpack(op, body.emit(Opcode.UMulExtended, structType([type, type]), a, b));
  },
};

export function glslWriter(name: string): Writers[string] | undefined {
  const intrinsic = INTRINSICS[name]?.vulkan as keyof typeof Glsl | undefined;
  return intrinsic ? library(Glsl[intrinsic]) : WRITERS[name];
}
