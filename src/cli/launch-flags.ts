// The flags that say what to run and on what, which `run` and `check` share.

import type { InterpreterOptions } from "../interpreter/index.ts";
import { volume } from "../interpreter/invocation.ts";
import {
  checkArgument,
  checkCount,
  checkSizes,
  type Formal,
  formalsOf,
  requiredWorkgroupSize,
} from "../interpreter/signature.ts";
import { type DataLayout, dataLayoutOf } from "../ir/data-layout.ts";
import type { Op } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { floatType, intType, scalarOf, type Type } from "../ir/types.ts";
import { UsageError } from "../support/diagnostic.ts";
import { DEFAULT_WORKGROUP_SIZE, type Launch, type Size3 } from "../target/reflection.ts";
import { type Element, type Given, type Packing, parseArgument } from "./arguments.ts";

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

function parseSize(flag: string, text: string | undefined): Size3 | undefined {
  if (text === undefined) return undefined;
  if (!/^[1-9]\d{0,9}(,[1-9]\d{0,9}){0,2}$/.test(text))
    throw new UsageError(`${flag} takes one to three positive numbers, as in 256 or 16,16, but is given '${text}'`);
  const [x, y = 1, z = 1] = text.split(",").map(Number);
  return [x, y, z];
}

/** The largest divisors, x first, that together stay within the default size. */
function dividingSize(global: Size3): Size3 {
  let room = volume(DEFAULT_WORKGROUP_SIZE);
  const [x, y, z] = global.map((size) => {
    let divisor = room;
    while (size % divisor) divisor--;
    room = Math.floor(room / divisor);
    return divisor;
  });
  return [x, y, z];
}

export function launchSizes(ir: Ir, entry: Op, flags: LaunchFlags): Pick<Launch, "global" | "local"> {
  const stated = parseSize("--local", flags.local) ?? requiredWorkgroupSize(ir, entry);
  const global = parseSize("--global", flags.global) ?? stated ?? [1, 1, 1];
  const local = stated ?? dividingSize(global);
  checkSizes(ir, entry, global, local);
  return { global, local };
}

/** Buffers hold what the module's data layout gives an array of the element. */
export function packingOf(layout: DataLayout): Packing {
  return {
    bigEndian: layout.bigEndian,
    stride: ({ width, format }) => layout.stride(format ? floatType(format) : intType(width)),
  };
}

/** How `--arg` spells an integer, index or float type, or the lanes of a vector of them. */
export function elementOf(layout: DataLayout, type: Type): Element | undefined {
  const scalar = scalarOf(type);
  const width = layout.bitSize(scalar);
  if (scalar.kind === "float") return { name: scalar.format.name, width, format: scalar.format };
  const isUnsigned = scalar.kind === "index" || (scalar.kind === "int" && scalar.signedness === "u");
  return scalar.kind === "int" || isUnsigned ? { name: `${isUnsigned ? "u" : "i"}${width}`, width } : undefined;
}

function parseFor(layout: DataLayout, formal: Formal, text: string): Given {
  const given = parseArgument(text, packingOf(layout));
  const { argument, element } = given;
  if (formal.kind !== "scalar" || argument.kind === "local") return given;
  // A struct that is passed by value may come from a file.
  if (text.startsWith("@")) return { argument: { kind: "scalar", bytes: argument.bytes } };
  const wanted = formal.type && elementOf(layout, formal.type);
  if (argument.kind !== "scalar" || !wanted || (wanted.width === element!.width && wanted.format === element!.format))
    return given;
  throw new UsageError(
    `it has type '${formal.type}', so write ${wanted.format ? "" : `u${wanted.width}:… or `}${wanted.name.replace(/^u/, "i")}:…`,
  );
}

export function parseArguments(ir: Ir, entry: Op, texts: readonly string[] = []): Given[] {
  const [formals, layout] = [formalsOf(ir, entry), dataLayoutOf(ir, entry)];
  checkCount(ir, entry, formals, texts.length);
  return formals.map((formal, i) => {
    let given: Given;
    try {
      given = parseFor(layout, formal, texts[i]);
    } catch (error) {
      const shown = texts[i].length > 40 ? `${texts[i].slice(0, 40)}…` : texts[i];
      throw error instanceof UsageError
        ? new UsageError(`--arg '${shown}', for ${formal.label}: ${error.message}`)
        : error;
    }
    checkArgument(formal, given.argument);
    return given;
  });
}
