// The computations that OpenCL spells in its own way, mostly through OpenCL.std.
import { i8, i32 } from "../../../ir/types.ts";
import { INTRINSICS } from "../../../target/intrinsics.ts";
import { direct, library } from "../arithmetic.ts";
import type { Writers } from "../body.ts";
import { Opcode, OpenClStd, StorageClass } from "../numbers.ts";
import type { KernelBody } from "./body.ts";

const WRITERS: Writers<KernelBody> = {
  "arith.remsi": direct(Opcode.SRem),
  "arith.sitofp": direct(Opcode.ConvertSToF),
  "arith.fptosi": direct(Opcode.ConvertFToS),
  "arith.remf": library(OpenClStd.fmod),
  "arith.minui": library(OpenClStd.u_min),
  "arith.maxui": library(OpenClStd.u_max),
  "arith.minsi": library(OpenClStd.s_min),
  "arith.maxsi": library(OpenClStd.s_max),
  "math.absi": library(OpenClStd.s_abs),
  "math.ctlz": library(OpenClStd.clz),
  "math.cttz": library(OpenClStd.ctz),
  "math.ctpop": library(OpenClStd.popcount),

  // Drivers turn OpIAddCarry and OpUMulExtended into calls that not all of them define, but know these patterns.
  "arith.addui_extended"(body, op) {
    const [[a, b], carry] = [body.operands(op), body.ir.result(op, 1)];
    body.bind(carry, body.emit(Opcode.ULessThan, body.ir.type(carry), body.define(op, Opcode.IAdd, a, b), a));
  },
  "arith.mului_extended"(body, op) {
    const [[a, b], high] = [body.operands(op), body.ir.result(op, 1)];
    body.define(op, Opcode.IMul, a, b);
    body.bind(high, body.emit(Opcode.ExtInst, body.ir.type(high), body.module.library(), OpenClStd.u_mul_hi, a, b));
  },

  // The one call that stays in the llvm dialect is of printf.
  "llvm.call"(body, op) {
    const { ir, module } = body;
    const [format, ...values] = ir.operands(op);
    if (body.pointerOf(format).storage !== StorageClass.UniformConstant)
      module.fail("OpenCL's printf needs its format in constant memory, which is address space 2");
    const operands = [
      module.library(),
      OpenClStd.printf,
      body.pointerTo(format, i8),
      ...values.map((value) => body.id(value)),
    ];
    const id = body.emitList(Opcode.ExtInst, body.types.id(i32), operands);
    if (ir.resultCount(op)) body.bind(ir.result(op), id);
  },
};

export function openClWriter(name: string): Writers<KernelBody>[string] | undefined {
  const intrinsic = INTRINSICS[name]?.opencl as keyof typeof OpenClStd | undefined;
  return intrinsic ? library(OpenClStd[intrinsic]) : WRITERS[name];
}
