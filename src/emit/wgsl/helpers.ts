// The functions that generated code calls. A module gets those that it uses.

export const HELPERS = {
  nc_runtime: `// Keeps a constant from being evaluated, and perhaps rejected, while the shader is compiled.
fn nc_runtime(bits: u32) -> u32 {
  return bits;
}`,

  nc_mul_high: `// The high word of a * b.
fn nc_mul_high(a: u32, b: u32) -> u32 {
  let a0 = a & 0xffffu;
  let a1 = a >> 16u;
  let b0 = b & 0xffffu;
  let b1 = b >> 16u;
  let first = a1 * b0 + ((a0 * b0) >> 16u);
  let second = a0 * b1 + (first & 0xffffu);
  return a1 * b1 + (first >> 16u) + (second >> 16u);
}`,

  nc_mul_high_16: `// The high word of a * b, where b fits in 16 bits.
fn nc_mul_high_16(a: u32, b: u32) -> u32 {
  return ((a >> 16u) * b + (((a & 0xffffu) * b) >> 16u)) >> 16u;
}`,

  nc_is_nan: `// By its bits, since a driver may take x != x to be false.
fn nc_is_nan(x: f32) -> bool {
  return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u;
}`,

  nc_rounded: `// Gives x, in a way that keeps a driver from regrouping it with the sum around it. Only one NaN changes, to another.
fn nc_rounded(x: f32) -> f32 {
  return bitcast<f32>(min(bitcast<u32>(x), 0xfffffffeu));
}`,

  nc_uniform: `var<workgroup> nc_agreed: u32;

// Gives a value on which all invocations agree, so that WGSL can see that they do.
fn nc_uniform(value: u32, invocation: u32) -> u32 {
  if invocation == 0u {
    nc_agreed = value;
  }
  return workgroupUniformLoad(&nc_agreed);
}`,
} as const;

export type Helper = keyof typeof HELPERS;

/** WGSL's own compare-and-exchange may fail for no reason. */
export function compareExchangeHelper(helper: string, memory: string): string {
  return `fn ${helper}(nc_index: u32, nc_value: u32, nc_expected: u32) -> u32 {
  loop {
    let nc_found = atomicCompareExchangeWeak(&${memory}[nc_index], nc_expected, nc_value);
    if nc_found.exchanged || nc_found.old_value != nc_expected {
      return nc_found.old_value;
    }
  }
}`;
}

/** The memory's elements are unsigned, and so would be WGSL's own `atomicMin` and `atomicMax`. */
export function signedExtremeHelper(helper: string, memory: string, extreme: string): string {
  return `fn ${helper}(nc_index: u32, nc_value: u32) -> u32 {
  loop {
    let nc_old = atomicLoad(&${memory}[nc_index]);
    let nc_new = u32(${extreme}(i32(nc_old), i32(nc_value)));
    if nc_new == nc_old || atomicCompareExchangeWeak(&${memory}[nc_index], nc_old, nc_new).exchanged {
      return nc_old;
    }
  }
}`;
}
