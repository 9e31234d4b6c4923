// The ops that targets have as library functions, with each target's name for them.
//
// A name stands here only where that function means what the op means. `expand-math` builds the rest from arithmetic.

export interface Intrinsic {
  readonly wgsl?: string;
  /** In GLSL.std.450. */
  readonly vulkan?: string;
  /** In OpenCL.std. */
  readonly opencl?: string;
  /** The shaders' function is too loose, or knows no NaN, so it serves only ops with this fast-math flag. */
  readonly onlyWith?: "afn" | "nnan";
}

const openClOnly = (name: string): [string, Intrinsic] => [`math.${name}`, { opencl: name }];

/** By op name. */
export const INTRINSICS: Readonly<Record<string, Intrinsic>> = {
  "math.absf": { wgsl: "abs", vulkan: "FAbs", opencl: "fabs" },
  "math.sqrt": { wgsl: "sqrt", vulkan: "Sqrt", opencl: "sqrt" },
  "math.rsqrt": { wgsl: "inverseSqrt", vulkan: "InverseSqrt", opencl: "rsqrt" },
  "math.floor": { wgsl: "floor", vulkan: "Floor", opencl: "floor" },
  "math.ceil": { wgsl: "ceil", vulkan: "Ceil", opencl: "ceil" },
  "math.trunc": { wgsl: "trunc", vulkan: "Trunc", opencl: "trunc" },
  "math.roundeven": { wgsl: "round", vulkan: "RoundEven", opencl: "rint" },
  "nc.fract": { wgsl: "fract", vulkan: "Fract" },

  "arith.minnumf": { wgsl: "min", vulkan: "FMin", opencl: "fmin", onlyWith: "nnan" },
  "arith.maxnumf": { wgsl: "max", vulkan: "FMax", opencl: "fmax", onlyWith: "nnan" },
  "math.exp": { wgsl: "exp", vulkan: "Exp", opencl: "exp", onlyWith: "afn" },
  "math.exp2": { wgsl: "exp2", vulkan: "Exp2", opencl: "exp2", onlyWith: "afn" },
  "math.log": { wgsl: "log", vulkan: "Log", opencl: "log", onlyWith: "afn" },
  "math.log2": { wgsl: "log2", vulkan: "Log2", opencl: "log2", onlyWith: "afn" },
  "math.sin": { wgsl: "sin", vulkan: "Sin", opencl: "sin", onlyWith: "afn" },
  "math.cos": { wgsl: "cos", vulkan: "Cos", opencl: "cos", onlyWith: "afn" },
  "math.tan": { wgsl: "tan", vulkan: "Tan", opencl: "tan", onlyWith: "afn" },

  "math.powf": { opencl: "pow" },
  "math.fpowi": { opencl: "pown" },
  ...Object.fromEntries(
    "acos acosh asin asinh atan atan2 atanh cbrt copysign cosh erf erfc expm1 fma log10 log1p round sinh tanh"
      .split(" ")
      .map(openClOnly),
  ),
};
