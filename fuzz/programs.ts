// Runs random programs in the interpreter as they are written, and compares that with what a judge computes.
import {
  compile,
  type Feature,
  type Ir,
  interpret,
  type Launch,
  parse,
  type TargetName,
  verify,
} from "../src/index.ts";
import { runStages } from "../src/passes/manager.ts";
import { compilePipeline } from "../src/pipeline.ts";
import type { Runtime } from "../src/runtime/runtime.ts";
import { describeTarget } from "../src/target/target.ts";
import { type Campaign, describe, type Fault } from "./campaign.ts";
import { Batch, generate, LLVM_FLOATS, type Profile, type Program, SMALL_FLOATS } from "./generator/index.ts";
import { INVOCATIONS } from "./generator/writer.ts";
import { runLlvm, runMlir, validateSpirv } from "./tools.ts";

interface Judge extends Profile {
  /** How many programs share a module, so that they share what starting costs. */
  readonly together: number;
  /** About how many statements each has. */
  readonly size?: number;
  /** The module to run, if not the batch's kernel as it is. */
  textOf?(batch: Batch): string;
  /** Says what the module is compiled for. */
  flags?(variant: number): string;
  /** Leaves its results in `buffers`. */
  run(batch: Batch, ir: Ir, buffers: BigInt64Array[], variant: number): Promise<void> | void;
  close?(): void;
}

export interface Setting {
  readonly target: TargetName;
  readonly features: readonly Feature[];
}

const INTEGERS: readonly Feature[] = ["int8", "int16", "int64"];

export const SETTINGS: readonly Setting[] = [
  { target: "wgsl", features: [] },
  { target: "opencl", features: [...INTEGERS, "float64"] },
  { target: "vulkan", features: [...INTEGERS, "float16", "float64"] },
  { target: "wgsl", features: ["float16"] },
  { target: "opencl", features: [] },
  { target: "vulkan", features: ["int16"] },
  { target: "vulkan", features: ["int64"] },
];

export const flagsOf = ({ target, features }: Setting): string =>
  `--target ${target} --features ${features.join() || "none"}`;

function launchOn(buffers: readonly BigInt64Array[]): Launch {
  const args = buffers.map(({ buffer }) => ({ kind: "buffer", bytes: new Uint8Array(buffer) }) as const);
  return { global: [INVOCATIONS, 1, 1], local: [INVOCATIONS, 1, 1], args };
}

function interpretOn(ir: Ir, buffers: readonly BigInt64Array[]): void {
  const { indefinite } = interpret(ir, { maxSteps: 50_000_000 }).launch(launchOn(buffers));
  if (indefinite.some(Boolean)) throw new Error("undefined bytes are left in a buffer");
}

function difference(expected: readonly BigInt64Array[], found: readonly BigInt64Array[]): string | undefined {
  const hex = (word: bigint): string => `0x${BigInt.asUintN(64, word).toString(16)}`;
  for (const [i, words] of expected.entries()) {
    const at = words.findIndex((word, j) => word !== found[i][j]);
    if (at >= 0) return `word ${at} of buffer ${i} is ${hex(found[i][at])}, but the input gives ${hex(words[at])}`;
  }
  return undefined;
}

async function problemOf(judge: Judge, batch: Batch, text: string, variant: number): Promise<string | undefined> {
  let stage = "as written";
  try {
    const [expected, found] = [batch.buffers(), batch.buffers()];
    const ir = parse(text, { language: batch.language });
    interpretOn(ir, expected);
    stage = judge.flags?.(variant) ?? "judged";
    // Interpreting lowered the builtins for no target in particular, so a judge starts from the text again.
    await judge.run(batch, parse(text, { language: batch.language }), found, variant);
    const problem = difference(expected, found);
    return problem && `${stage}: ${problem}`;
  } catch (error) {
    return `${stage}: ${describe(error)}`;
  }
}

/** Halves a batch that fails, until the programs at fault stand alone. */
async function faultsIn(judge: Judge, programs: readonly Program[], variant: number): Promise<Fault[]> {
  if (!programs.length) return [];
  const batch = new Batch(programs);
  const text = judge.textOf?.(batch) ?? batch.kernel();
  const problem = await problemOf(judge, batch, text, variant);
  if (!problem) return [];
  const faults: Fault[] = [];
  const middle = programs.length >> 1;
  for (const half of middle ? [programs.slice(0, middle), programs.slice(middle)] : [])
    faults.push(...(await faultsIn(judge, half, variant)));
  if (faults.length) return faults;
  const args = batch.buffers().map((words) => `--arg i64[]:${words}`);
  const comment = `${batch.language === "llvm" ? ";" : "//"} --global ${INVOCATIONS} ${args.join(" ")}\n`;
  const extension = batch.language === "llvm" ? "ll" : "mlir";
  return [{ seed: programs[0].seed, problem, text: comment + text, extension }];
}

function judgedBy(judge: Judge): Campaign {
  const stride = 2 * judge.together;
  return {
    stride,
    async run(seeds) {
      const programs = seeds.map((seed) => generate(seed, judge, judge.size));
      const faults: Fault[] = [];
      for (const language of ["llvm", "mlir"]) {
        const batch = programs.filter((program) => program.language === language);
        faults.push(...(await faultsIn(judge, batch, Math.floor(seeds[0] / stride))));
      }
      return faults;
    },
    close: judge.close,
  };
}

const settingFor = (variant: number): Setting => SETTINGS[variant % SETTINGS.length];

function interpretLowered(ir: Ir, buffers: readonly BigInt64Array[], variant: number): void {
  const { target, features } = settingFor(variant);
  runStages(ir, compilePipeline({ target: describeTarget(target, features) }));
  verify(ir);
  interpretOn(ir, buffers);
}

/** The interpreter, after a target's whole pipeline. Seeds take the settings in turn. */
export const afterPipeline = (): Campaign =>
  judgedBy({
    floats: [...LLVM_FLOATS, ...LLVM_FLOATS, ...SMALL_FLOATS],
    together: 1,
    flags: (variant) => flagsOf(settingFor(variant)),
    run: (_batch, ir, buffers, variant) => interpretLowered(ir, buffers, variant),
  });

/** The same for longer programs, after LLVM's optimiser has added its flags, intrinsics and odd types. */
export const afterOptimiser = (): Campaign =>
  judgedBy({
    floats: LLVM_FLOATS,
    together: 4,
    size: 10,
    // LLVM 22's optimiser miscompiles some of them, so what it leaves is taken for the original.
    textOf: (batch) => (batch.language === "llvm" ? runLlvm(["opt", "-O2", "-S"], batch.kernel()) : batch.kernel()),
    flags: (variant) => flagsOf(settingFor(variant)),
    run: (_batch, ir, buffers, variant) => interpretLowered(ir, buffers, variant),
  });

/** lli and mlir-runner, on what LLVM 22 gets right. They check the interpreter, and the generator too. */
export const onProcessor = (): Campaign =>
  judgedBy({
    floats: ["f16", "f32", "f64"],
    allows: (op, { width }) => !(/floordivsi|itofp|fpto/.test(op) && width > 64) && !(op === "fma" && width === 16),
    together: 50,
    run(batch, _ir, buffers) {
      const printed = batch.language === "llvm" ? runLlvm(["lli", "-O0"], batch.host()) : runMlir(batch.host());
      const words = printed.trim().split("\n").map(BigInt);
      for (const buffer of buffers) buffer.set(words.splice(0, buffer.length));
    },
  });

/** Shaders' own floats are not exact, so there every format but f32 is emulated, and f32 is kept to small numbers. */
export function onDriver(runtime: Runtime): Campaign {
  const { target } = runtime;
  const native = runtime.features.filter((feature) => target === "opencl" || INTEGERS.includes(feature));
  const setting = (variant: number): Setting => ({ target, features: variant % 2 ? [] : native });
  return judgedBy({
    floats: [...LLVM_FLOATS.filter((name) => target === "opencl" || name !== "f32"), ...SMALL_FLOATS.slice(0, 2)],
    together: target === "opencl" ? 20 : 5,
    flags: (variant) => flagsOf(setting(variant)),
    async run(_batch, ir, buffers, variant) {
      const { code, reflection } = compile(ir, setting(variant));
      if (typeof code !== "string") validateSpirv(code, target);
      await runtime.launch(code, reflection.kernels[0], launchOn(buffers));
    },
    close: () => runtime.close(),
  });
}
