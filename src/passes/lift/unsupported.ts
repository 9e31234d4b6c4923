// Refuses what no lowering can express, while the construct still has its name and its place in the source.
import { CallGraph } from "../../analysis/call-graph.ts";
import * as gpu from "../../dialects/gpu/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { isDeclaration, signatureOf, symbolName, symbolsOf } from "../../ir/functions.ts";
import { type Op, SideTable } from "../../ir/handles.ts";
import { fromByteString } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { functionType } from "../../ir/types.ts";
import type { Target } from "../../target/target.ts";
import { demangle } from "../builtins/demangle.ts";
import { NO_SPACE_QUERIES } from "../builtins/library/address-spaces.ts";

const NO_IMAGES = "images and samplers cannot be compiled; pass the pixels in a buffer";
const NO_VARARGS = "a function with a variable number of arguments cannot be compiled; give it fixed parameters";
const NO_POINTERS = "function pointers cannot be compiled; call the function by name, or choose one with a switch";
const NO_PRINTING = "this target has no output to print to; write the values to a buffer, or run on the interpreter";

const REFUSED = new Map<OpDef, string>([
  [llvm.inlineAsm, "inline assembly cannot be compiled; write it in the source language"],
  [llvm.vastart, NO_VARARGS],
  [llvm.vaArg, NO_VARARGS],
  [llvm.globalCtors, "global constructors cannot be compiled; give the variables constant initial values"],
  [vector.print, NO_PRINTING],
  [gpu.printf, NO_PRINTING],
]);

/** OpenCL's builtins that no target here has. */
const MISSING: readonly (readonly [RegExp, string])[] = [
  [/^((read|write)_image|get_image_|__translate_sampler)/, NO_IMAGES],
  [/^__\w*(read|write|get)_pipe/, "pipes cannot be compiled; pass the data in a buffer"],
  [/^(__to_(global|local|private)|get_fence|__spirv_GenericCastToPtrExplicit.*)$/, NO_SPACE_QUERIES],
  [/^(__enqueue_kernel|get_default_queue$|ndrange_\dD$)/, "a kernel cannot launch kernels; launch them from the host"],
];

const sourceName = (symbol: string): string => fromByteString(demangle(symbol)?.name ?? symbol);
const shown = (symbol: string): string => `'${sourceName(symbol)}'`;

export class Refusals {
  private readonly symbols: ReadonlyMap<string, Op>;
  /** The shapes of the calls that suit their callees. */
  private readonly goodCalls = new SideTable<number>();
  private graph: CallGraph | undefined = undefined;

  constructor(
    private readonly ir: Ir,
    private readonly table: Op,
    private readonly target: Target,
  ) {
    this.symbols = symbolsOf(ir, table);
  }

  check(op: Op): void {
    const fault = this.faultOf(op);
    if (fault) this.ir.fail(op, fault);
  }

  private faultOf(op: Op): string | undefined {
    const { ir } = this;
    const def = ir.def(op);
    if (def.has(Trait.Call)) return this.callFault(op);
    if (def.has(Trait.Function)) return this.signatureFault(op);
    if (def === llvm.callIntrinsic) return `the intrinsic ${shown(ir.attrs(op).string("intrin")!)} cannot be compiled`;
    if (def !== llvm.addressof) return REFUSED.get(def);
    const symbol = this.symbols.get(ir.attrs(op).symbol("global_name")!);
    return symbol && ir.def(symbol).has(Trait.Function) && ir.isUsed(op) ? NO_POINTERS : undefined;
  }

  private signatureFault(func: Op): string | undefined {
    if (isDeclaration(this.ir, func)) return undefined;
    const signature = signatureOf(this.ir, func);
    if (signature.kind === "llvm-function" && signature.variadic) return NO_VARARGS;
    const takesImage = signature.inputs.some((type) => type.kind === "opaque" && /Image|Sampler/.test(type.spelling));
    return takesImage ? NO_IMAGES : undefined;
  }

  private callFault(call: Op): string | undefined {
    const { ir } = this;
    const name = ir.attrs(call).symbol("callee");
    const callee = name === undefined ? undefined : this.symbols.get(name);
    if (name === undefined || !callee || !ir.def(callee).has(Trait.Function)) return NO_POINTERS;
    if (this.isRecursive(callee) && this.isRecursive(ir.enclosing(call, Trait.Function)!))
      return `recursion cannot be compiled, and this call of ${shown(name)} is recursive; write it as a loop`;
    const shape = ir.notedShape(call);
    if (this.goodCalls.get(shape)) return undefined;
    // A fault ends the compilation, so the mark may come first.
    this.goodCalls.set(shape, shape);
    const fault = isDeclaration(ir, callee) ? this.undefinedFault(callee) : undefined;
    if (fault) return fault;
    const signature = signatureOf(ir, callee);
    if (signature.kind === "llvm-function" && signature.variadic)
      return /^(__spirv_ocl_)?printf$/.test(sourceName(name)) ? undefined : NO_VARARGS;
    const passed = functionType(ir.types(llvm.unbundledOperands(ir, call)), ir.types(ir.results(call)));
    return passed === functionType(signature.inputs, signature.results)
      ? undefined
      : `this call does not match the type of ${shown(name)}, which is '${signature}'`;
  }

  private isRecursive(func: Op): boolean {
    this.graph ??= new CallGraph(this.ir, this.table);
    return this.graph.recursive.has(func);
  }

  private undefinedFault(callee: Op): string | undefined {
    const name = symbolName(this.ir, callee);
    const plain = sourceName(name);
    const missing = MISSING.find(([names]) => names.test(plain));
    // With physical addressing, the rest may be linked in later.
    if (missing || this.target.addressing === "physical") return missing?.[1];
    if (/^((__spirv_ocl_)?printf|puts|putchar)$/.test(plain))
      return `${NO_PRINTING}; '#define printf(...) 0' removes the calls`;
    if (/^(malloc|calloc|realloc|free|_Zn[wa]m)$|__rust_(de)?alloc/.test(name))
      return `${shown(name)} needs a heap, which this target does not have; use an array of fixed size or a buffer`;
    return `${shown(name)} is called but not defined, and is no builtin of type '${signatureOf(this.ir, callee)}'; define it in this file`;
  }
}
