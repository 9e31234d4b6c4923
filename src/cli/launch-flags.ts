// The flags that say what to run and on what, which `run` and `check` share.
import type { InterpreterOptions } from "../interpreter/index.ts";
import { UsageError } from "../support/diagnostic.ts";

/** For `parseArgs`. */
export const LAUNCH_FLAGS = {
  entry: { type: "string" },
  global: { type: "string" },
  local: { type: "string" },
  arg: { type: "string", multiple: true },
  "max-steps": { type: "string" },
  "max-memory": { type: "string" },
  "subgroup-size": { type: "string" },
  "allow-races": { type: "boolean" },
} as const;

export interface LaunchFlags {
  readonly entry?: string;
  readonly global?: string;
  readonly local?: string;
  readonly arg?: readonly string[];
  readonly "max-steps"?: string;
  readonly "max-memory"?: string;
  readonly "subgroup-size"?: string;
  readonly "allow-races"?: boolean;
}

export const LAUNCH_HELP = `  --entry NAME            the kernel or function, where there are several
  --global X[,Y,Z]        invocations in all (default: one workgroup)
  --local X[,Y,Z]         invocations in a workgroup (default: the required size, else a divisor)
  --arg ARG               one for each parameter, in order:
      u32:7  i128:-1  f32:0.5     a scalar of any integer width or float type; 0x… gives its bits
      f32:1,2,3,4                 a vector or struct that is passed by value
      u64[]:1,2,3                 a buffer
      f32[1024]  u8[16]:1,2       a buffer of that length, with zeros after any values
      @FILE                       a buffer of raw bytes, or a NumPy .npy array
      local:BYTES                 workgroup memory
  --max-steps N           the steps that the interpreter gives a call or a workgroup (default 500M)
  --max-memory BYTES      the memory that it may hold (default 2G)
  --subgroup-size N       the size of its sub-groups (default 32)
  --allow-races           let it go on after a data race`;

/** A positive number, which `K`, `M` or `G` multiplies by a power of `base`. */
function parseAmount(flag: string, text: string | undefined, base: number): number | undefined {
  if (text === undefined) return undefined;
  const [, digits, suffix] = /^([1-9]\d{0,15})([KMG]?)$/.exec(text.toUpperCase()) ?? [];
  if (!digits) throw new UsageError(`${flag} takes a positive number such as 64 or 4G, but is given '${text}'`);
  return Number(digits) * base ** ["", "K", "M", "G"].indexOf(suffix);
}

export function interpreterOptions(flags: LaunchFlags): InterpreterOptions {
  return {
    entry: flags.entry,
    maxSteps: parseAmount("--max-steps", flags["max-steps"], 1000),
    maxMemory: parseAmount("--max-memory", flags["max-memory"], 1024),
    subgroupSize: parseAmount("--subgroup-size", flags["subgroup-size"], 1024),
    allowRaces: flags["allow-races"],
  };
}
