// `narrowc run`.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile } from "../api/compile.ts";
import { interpret } from "../api/interpret.ts";
import { launchSizes, parseArguments } from "../api/launch-text.ts";
import {
  type Element,
  type Packing,
  packingOf,
  parseElement,
  spellResult,
  spellValue,
  unpackValues,
} from "../api/values.ts";
import { spellFloat } from "../interpreter/printing.ts";
import { findEntry } from "../interpreter/signature.ts";
import { dataLayoutOf } from "../ir/data-layout.ts";
import { isKernel, signatureOf, symbolName } from "../ir/functions.ts";
import type { Op } from "../ir/handles.ts";
import { fromByteString } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import { f32 } from "../ir/types.ts";
import { decode } from "../numeric/float.ts";
import { choose } from "../passes/pass.ts";
import { type Runtime, RuntimeError } from "../runtime/runtime.ts";
import { UsageError } from "../support/diagnostic.ts";
import type { Launch } from "../target/reflection.ts";
import { describeTarget } from "../target/target.ts";
import { readArgument } from "./argument-files.ts";
import { CODE_FLAGS, codeOptions } from "./compile.ts";
import { FileError, standardOutput, writeOutput } from "./io.ts";
import { interpreterOptions, LAUNCH_FLAGS, LAUNCH_HELP } from "./launch-flags.ts";
import { CLANG_FLAGS, load } from "./load.ts";

const HELP = `Usage: narrowc run FILE [--on interpreter|webgpu|vulkan|opencl] [OPTIONS]

Runs a kernel or a function, and prints its output, its results and the buffers that changed.

  --on RUNTIME            the default is the interpreter, which needs no driver and reports undefined behaviour
${LAUNCH_HELP}
  --out DIR               write each buffer to DIR/arg<N>.bin instead of printing it
  --features LIST         what is native on a driver (default: what the device reports)
  --saturate-fp8-truncf, --max-growth OPS, -D, -I, -O    as in 'narrowc compile'

Examples:
  narrowc run hash.cl --global 4 --arg 'u64[]:1,2,3,4'
  narrowc run saxpy.ll --on webgpu --global 1024 --arg @y.npy --arg @x.npy --arg f32:2 --out results
  narrowc run gcd.mlir --entry gcd --arg u128:1071 --arg u128:462
  narrowc run program.mlir`;

const FLAGS = {
  on: { type: "string", default: "interpreter" },
  out: { type: "string" },
  help: { type: "boolean", short: "h" },
  ...LAUNCH_FLAGS,
  ...CODE_FLAGS,
  ...CLANG_FLAGS,
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>["values"];

const DRIVERS = {
  webgpu: async () => (await import("../runtime/webgpu/index.ts")).openWebGpu(),
  vulkan: async () => (await import("../runtime/vulkan/index.ts")).openVulkan(),
  opencl: async () => (await import("../runtime/opencl/index.ts")).openOpenCl(),
} satisfies Record<string, () => Promise<Runtime>>;

const OUTPUT_CHUNK = 1 << 14;

function runInInterpreter(ir: Ir, launch: Launch, flags: Flags): void {
  let pending = "";
  const flush = (): void => {
    standardOutput().write(pending);
    pending = "";
  };
  const write = (text: string): void => {
    pending += text;
    if (pending.length > OUTPUT_CHUNK || process.stdout.isTTY) flush();
  };
  const interpreter = interpret(ir, { ...interpreterOptions(flags), ...codeOptions(flags), write });
  const { inputs, results: types } = signatureOf(ir, interpreter.entry);
  try {
    for (const [i, result] of interpreter.launch(launch).results.entries()) {
      // What mlir-runner can run prints as it does there.
      if (!inputs.length && types.length === 1 && types[0] === f32 && typeof result === "bigint")
        write(`${spellFloat(decode(f32.format, Number(result)), "e")}\n`);
      else write(`${spellResult(dataLayoutOf(ir, interpreter.entry), result, types[i])}\n`);
    }
  } finally {
    flush();
  }
}

async function runOnDriver(
  ir: Ir,
  entry: Op,
  launch: Launch,
  open: () => Promise<Runtime>,
  flags: Flags,
): Promise<void> {
  const name = fromByteString(symbolName(ir, entry));
  if (!isKernel(ir, entry)) ir.fail(entry, `'${name}' is not a kernel, so it runs only with --on interpreter`);
  const { features, ...options } = codeOptions(flags);
  const runtime = await open();
  try {
    const { target } = runtime;
    const present = [...runtime.features, ...(runtime.inexact ?? [])];
    const lacking = features?.filter(
      (feature) => !present.includes(feature) && describeTarget(target, [feature]).features.size,
    );
    if (lacking?.length)
      throw new RuntimeError(`the device lacks ${lacking.join(", ")}; take that out of --features to have it emulated`);
    const { code, reflection } = compile(ir, {
      ...options,
      target,
      features: features ?? runtime.features,
      entry: name,
    });
    await runtime.launch(code, reflection.kernels.find((kernel) => kernel.name === name)!, launch);
  } finally {
    runtime.close();
  }
}

/** The same form as `--arg` takes. A buffer that was given as raw bytes is shown as bytes. */
function spellBuffer(bytes: Uint8Array, packing: Packing, element: Element = parseElement("u8")): string {
  const values = unpackValues(bytes, element, packing).map((bits) => spellValue(bits, element));
  return `${element.name}[]:${values.join(",")}`;
}

function writeBuffers(folder: string, { args }: Launch): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new FileError("create", folder, error);
  }
  for (const [i, arg] of args.entries()) if (arg.kind === "buffer") writeOutput(join(folder, `arg${i}.bin`), arg.bytes);
}

export async function main(args: string[]): Promise<undefined> {
  const { values: flags, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (flags.help) return void console.log(HELP);
  if (positionals.length > 1)
    throw new UsageError(`expected one file, but found also '${positionals[1]}'; each argument needs its own --arg`);
  const on = choose(["interpreter", "webgpu", "vulkan", "opencl"], flags.on);
  const ir = load(positionals[0], flags);
  const entry = findEntry(ir, flags.entry);
  const given = parseArguments(ir, entry, flags.arg, readArgument);
  const launch = { ...launchSizes(ir, entry, flags), args: given.map(({ argument }) => argument) };
  const packing = packingOf(dataLayoutOf(ir, entry));
  const before = launch.args.map((arg) =>
    arg.kind === "buffer" && flags.out === undefined ? arg.bytes.slice() : undefined,
  );

  if (on === "interpreter") runInInterpreter(ir, launch, flags);
  else await runOnDriver(ir, entry, launch, DRIVERS[on], flags);

  if (flags.out !== undefined) return void writeBuffers(flags.out, launch);
  for (const [i, { argument, element }] of given.entries()) {
    if (argument.kind === "buffer" && Buffer.compare(before[i]!, argument.bytes))
      standardOutput().write(`arg${i} = ${spellBuffer(argument.bytes, packing, element)}\n`);
  }
}
