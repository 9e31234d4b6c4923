// What `narrowc run` asks of a driver.
import type { KernelReflection, Launch } from "../target/reflection.ts";
import type { Feature, TargetName } from "../target/target.ts";

/** A driver or package is missing, or a call to it failed. */
export class RuntimeError extends Error {
  override readonly name = "RuntimeError";
}

export interface Runtime {
  readonly target: TargetName;
  /** What the device has natively. */
  readonly features: readonly Feature[];
  /** What it also has but computes inexactly, and so is emulated unless it is asked for. */
  readonly inexact?: readonly Feature[];
  /** Runs one kernel of WGSL text or SPIR-V words, and leaves the results in the launch's buffers. */
  launch(code: string | Uint32Array, kernel: KernelReflection, launch: Launch): Promise<void>;
  close(): void;
}
