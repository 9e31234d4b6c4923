// The llvm dialect's enumerations, with MLIR's keywords and numbers.
import { Enumeration } from "../../ir/dialect-attributes.ts";
import { i32, i64 } from "../../ir/types.ts";

export const overflow = new Enumeration({ cases: { none: 0, nsw: 1, nuw: 2 }, generic: i32, separator: ", " });

export const fastMath = new Enumeration({
  cases: { none: 0, nnan: 1, ninf: 2, nsz: 4, arcp: 8, contract: 16, afn: 32, reassoc: 64, fast: 127 },
  generic: "llvm.fastmath",
  separator: ", ",
});

/** `inbounds` includes `nusw`, which is not printed beside it. */
export const noWrap = new Enumeration({
  cases: { none: 0, inbounds: 3, nusw: 2, nuw: 4, "inbounds|nuw": 7 },
  generic: i32,
  separator: "|",
});

export const ordering = new Enumeration({
  cases: { not_atomic: 0, unordered: 1, monotonic: 2, acquire: 4, release: 5, acq_rel: 6, seq_cst: 7 },
  generic: i64,
});

export const atomicOperation = new Enumeration({
  cases: `xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond usub_sat
    fmaximum fminimum`.split(/\s+/),
  generic: i64,
});

export const linkage = new Enumeration({
  cases: `external available_externally linkonce linkonce_odr weak weak_odr appending internal private extern_weak
    common`.split(/\s+/),
  generic: "llvm.linkage",
});

export const visibility = new Enumeration({ cases: ["default", "hidden", "protected"], generic: i64 });
export const unnamedAddress = new Enumeration({ cases: ["", "local_unnamed_addr", "unnamed_addr"], generic: i64 });
export const tailCall = new Enumeration({
  cases: ["none", "tail", "musttail", "notail"],
  generic: "llvm.tailcallkind",
});
export const asmDialect = new Enumeration({ cases: ["att", "intel"], generic: i64 });

export const comdatKind = new Enumeration({
  cases: ["any", "exactmatch", "largest", "nodeduplicate", "samesize"],
  generic: i64,
});

/** Keywords from the number `first` on. */
const numbered = (first: number, keywords: string): [string, number][] =>
  keywords.split(/\s+/).map((keyword, i) => [keyword, first + i]);

export const callingConvention = new Enumeration({
  cases: Object.fromEntries([
    ...numbered(0, "ccc"),
    ...numbered(8, "fastcc coldcc cc_10 cc_11"),
    ...numbered(
      13,
      "anyregcc preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc",
    ),
    ...numbered(64, "x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc"),
    ...numbered(71, "ptx_kernelcc ptx_devicecc"),
    ...numbered(
      75,
      `spir_funccc spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc
      avr_intrcc avr_signalcc avr_builtincc amdgpu_vscc amdgpu_gscc amdgpu_pscc amdgpu_cscc amdgpu_kernelcc x86_regcallcc
      amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc aarch64_vectorcallcc aarch64_sve_vectorcallcc
      wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc`,
    ),
  ]),
  generic: "llvm.cconv",
});
