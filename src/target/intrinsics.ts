// The ops that targets have as library functions, with each target's name for them.
//
// A name stands here only where that function means what the op means. `expand-math` builds the rest from these.

export interface Intrinsic {
  readonly wgsl?: string;
  /** In GLSL.std.450. */
  readonly vulkan?: string;
  /** In OpenCL.std. */
  readonly opencl?: string;
}

/** By op name. */
export const INTRINSICS: Readonly<Record<string, Intrinsic>> = {
  "math.absf": { wgsl: "abs", vulkan: "FAbs", opencl: "fabs" },
  "math.sqrt": { wgsl: "sqrt", vulkan: "Sqrt", opencl: "sqrt" },
  "math.rsqrt": { wgsl: "inverseSqrt", vulkan: "InverseSqrt", opencl: "rsqrt" },
  "math.floor": { wgsl: "floor", vulkan: "Floor", opencl: "floor" },
  "math.ceil": { wgsl: "ceil", vulkan: "Ceil", opencl: "ceil" },
  "math.trunc": { wgsl: "trunc", vulkan: "Trunc", opencl: "trunc" },
  "math.roundeven": { wgsl: "round", vulkan: "RoundEven", opencl: "rint" },
  "math.exp2": { wgsl: "exp2", vulkan: "Exp2", opencl: "exp2" },
  "math.log2": { wgsl: "log2", vulkan: "Log2", opencl: "log2" },
};
