// Writes a Kernel module: globals, imported functions, the functions, and then an entry point for each kernel.
import * as func from "../../../dialects/func/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as nc from "../../../dialects/nc/index.ts";
import { isDeclaration, isKernel, signatureOf } from "../../../ir/functions.ts";
import type { Op } from "../../../ir/handles.ts";
import type { Ir } from "../../../ir/ir.ts";
import { Trait } from "../../../ir/op-def.ts";
import { pointerType, scalarOf, type Type, widthOf } from "../../../ir/types.ts";
import { declareEntryPoint, link } from "../linkage.ts";
import type { Module } from "../module.ts";
import { Capability, ExecutionMode, LinkageType, Opcode } from "../numbers.ts";
import { KernelBody } from "./body.ts";
import { isExported } from "./globals.ts";
import { copiedType } from "./parameters.ts";

export function writeOpenCl(module: Module): void {
  const { ir } = module;
  if (module.layout.bigEndian) module.fail("OpenCL code cannot be big-endian; compile the source for spir64");
  const symbols = [...module.symbols.values()];
  const functions = symbols.filter((symbol) => ir.def(symbol) === func.func);
  const [imported, defined] = [true, false].map((wanted) =>
    functions.filter((each) => isDeclaration(ir, each) === wanted),
  );
  const kernels = defined.filter((each) => isKernel(ir, each));
  module.types.isFlat = symbols.some((symbol) => sharesPrivateSpace(ir, symbol));

  const body = new KernelBody(module);
  // The other variables are declared where they are first used.
  for (const symbol of symbols)
    if (ir.def(symbol) === llvm.global && isExported(ir, symbol)) body.globals.declare(symbol);
  for (const each of [...imported, ...defined]) {
    body.writeFunction(each);
    if (isDeclaration(ir, each)) link(module, each, LinkageType.Import);
    else if (!isKernel(ir, each) && isExported(ir, each)) link(module, each, LinkageType.Export);
  }
  for (const kernel of kernels) {
    declareEntryPoint(module, kernel, body.builtIns.interface);
    declareModes(module, kernel);
  }
}

/** In code for a CPU, address space 0 also holds globals and buffers, which OpenCL keeps in global memory. */
function sharesPrivateSpace(ir: Ir, symbol: Op): boolean {
  if (ir.def(symbol) === llvm.global) return !ir.attrs(symbol).int("addr_space");
  if (!ir.def(symbol).has(Trait.Function) || !isKernel(ir, symbol)) return false;
  return signatureOf(ir, symbol).inputs.some((type, i) => type === pointerType() && !copiedType(ir, symbol, i));
}

const inThreeDimensions = (size: readonly number[] | undefined): number[] | undefined =>
  size && [...size, 1, 1, 1].slice(0, 3);

function declareModes(module: Module, kernel: Op): void {
  const attrs = module.ir.attrs(kernel);
  const declare = (mode: ExecutionMode, operands: readonly number[] | undefined): void =>
    operands && module.executionModes.addList(Opcode.ExecutionMode, [module.symbolId(kernel), mode, ...operands]);
  const vectorHint = attrs.find("vec_type_hint", "dialect")?.params.hint as { value: Type } | undefined;
  const subgroupSize = attrs.int("intel_reqd_sub_group_size");
  // What the source lets fuse is an fma by now.
  declare(ExecutionMode.ContractionOff, []);
  declare(ExecutionMode.LocalSize, inThreeDimensions(attrs.ints(nc.WORKGROUP_SIZE)));
  declare(ExecutionMode.LocalSizeHint, inThreeDimensions(attrs.ints("work_group_size_hint")));
  declare(ExecutionMode.VecTypeHint, vectorHint && encodeHint(vectorHint.value));
  if (subgroupSize === undefined) return;
  module.require(Capability.SubgroupDispatch, 1);
  declare(ExecutionMode.SubgroupSize, [subgroupSize]);
}

/** The lanes, over a number that counts from i8 up to i64 and then from f16 up to f64. */
function encodeHint(type: Type): number[] | undefined {
  const scalar = Math.log2(widthOf(type)) - (scalarOf(type).kind === "float" ? 0 : 3);
  if (!Number.isInteger(scalar) || scalar < 0 || widthOf(type) > 64) return undefined;
  return [((type.kind === "vector" ? type.length : 1) << 16) | scalar];
}
