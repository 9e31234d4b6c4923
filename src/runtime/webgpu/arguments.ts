// Checks what a caller gives to a launch against the kernel's parameters.
import type { BufferParameter, KernelReflection, Parameter, ScalarParameter, Size3 } from "../../target/reflection.ts";

/** An argument or size is wrong, or the device refused the launch. */
export class LaunchError extends Error {
  override readonly name = "LaunchError";
}

/** An array is copied to the device, and back if the kernel writes it. A `GPUBuffer` stays where it is. */
export type BufferArgument<Elements = ArrayBufferView> =
  Elements | Uint8Array | ArrayBuffer | GPUBuffer | GPUBufferBinding;
/** A view gives the bytes of a vector, a struct, or a float that JavaScript lacks. */
export type ScalarArgument = number | bigint | boolean | ArrayBufferView;
/** The bytes of workgroup memory for a `local` parameter. */
export type LocalArgument = number;
export type KernelArgument = BufferArgument | ScalarArgument | LocalArgument;

export type Size = number | readonly number[];
/** The invocations in all and, optionally, in one workgroup. */
export type Range = Size | { readonly global: Size; readonly local?: Size };

const USUAL_WORKGROUP = 64;
const STORAGE = 0x80;

export function refuse(parameter: Parameter, problem: string): never {
  throw new LaunchError(`parameter '${parameter.name}' ${problem}`);
}

function describe(given: unknown): string {
  if (given === undefined || given === null) return "nothing";
  if (typeof given !== "object") return `the ${typeof given} ${String(given)}`;
  const kind = given.constructor?.name ?? "Object";
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

function expected(parameter: Parameter, wanted: string, given: unknown): never {
  return refuse(parameter, `takes ${wanted}, but got ${describe(given)}`);
}

const bytesOf = (view: ArrayBufferView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

export function bufferFor(parameter: BufferParameter, given: unknown): Uint8Array | GPUBufferBinding {
  if (given instanceof ArrayBuffer) return new Uint8Array(given);
  if (ArrayBuffer.isView(given)) {
    const { element } = parameter;
    const floatWidth = /^Float(\d+)/.exec(given.constructor.name)?.[1];
    const isBytes = given instanceof Uint8Array || given instanceof DataView;
    const fits = floatWidth ? element === `f${floatWidth}` : element !== "f32" && element !== "f64";
    if (element && !fits && !isBytes)
      expected(parameter, `an array of ${element}, or its bytes in a Uint8Array`, given);
    return bytesOf(given);
  }
  const binding = ((given as GPUBufferBinding | undefined)?.buffer ? given : { buffer: given }) as GPUBufferBinding;
  if (binding.buffer?.usage === undefined) expected(parameter, "a typed array or a GPUBuffer", given);
  if (!(binding.buffer.usage & STORAGE)) refuse(parameter, "needs a GPUBuffer with the usage STORAGE");
  return binding;
}

export function scalarFor(parameter: ScalarParameter, given: unknown): Uint8Array {
  const { type, size } = parameter;
  if (ArrayBuffer.isView(given) && given.byteLength === size) return bytesOf(given);
  if (type === "f32" || type === "f64") {
    if (typeof given !== "number") expected(parameter, "a number", given);
    return bytesOf((type === "f32" ? Float32Array : Float64Array).of(given));
  }
  const width = Number(/^[iu](\d+)$/.exec(type)?.[1]);
  if (!width) expected(parameter, `its ${size} bytes in a typed array`, given);
  const isExact = typeof given === "bigint" || typeof given === "boolean" || Number.isSafeInteger(given);
  const value = isExact ? BigInt(given as number) : expected(parameter, "a safe integer or a bigint", given);
  // IR does not always tell whether an integer is signed, so both ranges pass.
  if (value !== BigInt.asIntN(width, value) && value !== BigInt.asUintN(width, value))
    expected(parameter, `an integer of ${width} bits`, given);
  const bits = BigInt.asUintN(width, value);
  return Uint8Array.from({ length: size }, (_, i) => Number((bits >> BigInt(8 * i)) & 255n));
}

export function wordsFor(parameter: Parameter, given: unknown): number {
  if (!Number.isSafeInteger(given) || (given as number) < 0) expected(parameter, "a count of bytes", given);
  return Math.ceil((given as number) / 4) || 1;
}

function size3(what: string, size: Size, least: number): Size3 {
  const counts = typeof size === "number" ? [size] : size;
  if (!Array.isArray(counts) || counts.length > 3 || !counts.every((n) => Number.isSafeInteger(n) && n >= least))
    throw new LaunchError(`the ${what} size must be up to three integers of at least ${least}, but is ${size}`);
  return [counts[0] ?? 1, counts[1] ?? 1, counts[2] ?? 1];
}

/** Without a choice by the kernel or the caller, a workgroup is as large as divides the launch, up to the usual size. */
export function sizesFor(
  kernel: KernelReflection,
  range: Range,
  limits: GPUSupportedLimits,
): { local: Size3; groups: Size3 } {
  const given = typeof range === "object" && "global" in range ? range : { global: range };
  const global = size3("global", given.global, 0);
  const most = limits.maxComputeWorkgroupsPerDimension;
  let width = global[0] > USUAL_WORKGROUP * most ? limits.maxComputeWorkgroupSizeX : USUAL_WORKGROUP;
  while (global[0] % width) width--;
  const local = size3("local", given.local ?? kernel.workgroupSize ?? width, 1);
  if (kernel.workgroupSize && `${local}` !== `${kernel.workgroupSize}`)
    throw new LaunchError(`kernel '${kernel.name}' needs the local size ${kernel.workgroupSize}, but got ${local}`);
  const groups: Size3 = [global[0] / local[0], global[1] / local[1], global[2] / local[2]];
  if (!groups.every(Number.isInteger))
    throw new LaunchError(`the global size ${global} is not a multiple of the local size ${local}`);
  if (groups.some((count) => count > most))
    throw new LaunchError(`that makes ${groups} workgroups, but the device allows ${most} in each dimension`);
  return { local, groups };
}
