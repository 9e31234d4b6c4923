// What a host needs to know to launch compiled kernels, and what it gives to a launch.
import type { Feature, TargetName } from "./target.ts";

export type Size3 = readonly [number, number, number];

/** Written by `--reflect`. Users store it, so a change of meaning takes a new version. */
export interface Reflection {
  readonly version: 1;
  readonly target: TargetName;
  /** The native features that the code may use, which the device must enable. */
  readonly features: readonly Feature[];
  readonly kernels: readonly KernelReflection[];
}

export interface KernelReflection {
  /** The name in the source. */
  readonly name: string;
  /** The name in the output, which differs where the target's language forbids the source's. */
  readonly entryPoint: string;
  /** Absent where the size is set at pipeline creation, through `WORKGROUP_SIZE_IDS`. */
  readonly workgroupSize?: Size3;
  readonly parameters: readonly Parameter[];
  /** The uniform buffer that the scalar parameters share. */
  readonly uniforms?: { readonly binding: number; readonly size: number };
}

export type Parameter = BufferParameter | ScalarParameter | LocalParameter;

export interface BufferParameter {
  readonly kind: "buffer";
  readonly name: string;
  readonly binding: number;
  readonly access: "read" | "read_write";
  /** The element, spelt as a scalar's `type`, where the source tells it. */
  readonly element?: string;
}

export interface ScalarParameter {
  readonly kind: "scalar";
  readonly name: string;
  /** As in `--arg`: `u32`, `i64`, `f32`, `bf16`; `bytes` for a vector or struct passed by value. */
  readonly type: string;
  /** Its bytes in the uniform buffer. */
  readonly offset: number;
  readonly size: number;
}

export interface LocalParameter {
  readonly kind: "local";
  readonly name: string;
  /** The pipeline constant that gives its length in 32-bit words. */
  readonly constantId: number;
}

/** Pipeline constants: `@id` overrides in WGSL, specialization constants in Vulkan. */
export const WORKGROUP_SIZE_IDS: Size3 = [0, 1, 2];
export const FIRST_LOCAL_ID = 3;
export const DEFAULT_WORKGROUP_SIZE: Size3 = [64, 1, 1];

/** A runtime leaves each buffer's final contents in its `bytes`. */
export type Argument =
  | { readonly kind: "buffer" | "scalar"; readonly bytes: Uint8Array }
  | { readonly kind: "local"; readonly size: number };

export interface Launch {
  /** Invocations in all, and in one workgroup. Each `global` is a multiple of its `local`. */
  readonly global: Size3;
  readonly local: Size3;
  readonly args: readonly Argument[];
}
