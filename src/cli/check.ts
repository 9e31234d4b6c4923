// `narrowc check`.
import { parseArgs } from "node:util";
import { type CheckResult, check, DEFAULT_INPUTS, type Finding } from "../api/check/index.ts";
import { launchSizes, parseArguments } from "../api/launch-text.ts";
import { parse } from "../api/parse.ts";
import { elementOf, packingOf, parseElement, spellValue, unpackValues } from "../api/values.ts";
import { type Formal, findEntry, formalsOf } from "../interpreter/signature.ts";
import { type DataLayout, dataLayoutOf } from "../ir/data-layout.ts";
import type { Op } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { choose, parseInteger } from "../passes/pass.ts";
import { formatDiagnostic, UsageError } from "../support/diagnostic.ts";
import type { Argument, Launch } from "../target/reflection.ts";
import { readArgument } from "./argument-files.ts";
import { CODE_FLAGS, codeOptions } from "./compile.ts";
import { report, writeOutput } from "./io.ts";
import { interpreterOptions, LAUNCH_FLAGS, LAUNCH_HELP } from "./launch-flags.ts";
import { CLANG_FLAGS, load } from "./load.ts";

const HELP = `Usage: narrowc check FILE [--target wgsl|vulkan|opencl] [OPTIONS]

Interprets a program before and after each pass, and names the first pass that changes a result.
Without --arg, it makes up edge and random inputs.

  --target TARGET         whose passes to check (default: wgsl)
  --pass-pipeline LIST    check these passes instead, written as for 'narrowc opt'
  --inputs N              how many inputs to make up (default: ${DEFAULT_INPUTS}, or fewer if they run long)
  --seed N                make up other inputs
  -o OUT                  where a reproducer goes (default: standard output)
${LAUNCH_HELP}
  --features LIST, --saturate-fp8-truncf, --max-growth OPS, -D, -I, -O    as in 'narrowc compile'

Examples:
  narrowc check hash.cl --target vulkan
  narrowc check hash.cl --global 4 --arg 'u64[]:1,2,3,4'
  narrowc check gcd.mlir --entry gcd --pass-pipeline 'arith-emulate-wide-int, canonicalize'`;

const FLAGS = {
  target: { type: "string" },
  "pass-pipeline": { type: "string" },
  inputs: { type: "string" },
  seed: { type: "string", default: "0" },
  output: { type: "string", short: "o", default: "-" },
  help: { type: "boolean", short: "h" },
  ...LAUNCH_FLAGS,
  ...CODE_FLAGS,
  ...CLANG_FLAGS,
} as const;

/** A longer input is not shown, but only the reproducer's. */
const LONGEST_SHOWN = 2000;

const quoted = (word: string): string => (/^[\w.,:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const counted = (count: number, one: string, many: string): string => `${count} ${count === 1 ? one : many}`;

/** As `--arg` takes it. Floats are given by their bits, which keeps those of a NaN. */
function spellArgument(layout: DataLayout, { type }: Formal, arg: Argument): string {
  if (arg.kind === "local") return `local:${arg.size}`;
  const known = type && elementOf(layout, type.kind === "memref" ? type.element : type);
  const element = known ?? parseElement(arg.bytes.length % 4 ? "u8" : "u32");
  const isLoneScalar = arg.kind === "scalar" && arg.bytes.length === Math.ceil(element.width / 8);
  const packing = { ...packingOf(layout), ...(isLoneScalar && { stride: () => arg.bytes.length }) };
  const values = unpackValues(arg.bytes, element, packing);
  const texts = values.map((bits) => (element.format ? `0x${bits.toString(16)}` : spellValue(bits, element)));
  if (arg.kind === "scalar") return `${element.name}:${texts}`;
  const used = values.findLastIndex(Boolean) + 1;
  return `${element.name}[${values.length}]${used ? `:${texts.slice(0, used)}` : ""}`;
}

function spellLaunch(ir: Ir, entry: Op, { global, local, args }: Launch): string {
  const formals = formalsOf(ir, entry);
  const sizes = `${global}` === "1,1,1" ? [] : [`--global ${global} --local ${local}`];
  const flags = args.map((arg, i) => `--arg ${quoted(spellArgument(dataLayoutOf(ir, entry), formals[i], arg))}`);
  return [...sizes, ...flags].join(" ");
}

function reportFinding(ir: Ir, entry: Op, result: CheckResult, finding: Finding, output: string): void {
  const { pass, pipeline, problem, launch, reproducer } = finding;
  const message = `pass ${result.passes}, '${pass}', changes what '${result.entry}' computes: ${problem}`;
  const input = spellLaunch(ir, entry, launch);
  report(formatDiagnostic({ ...ir.note(entry, message), severity: "error" }));
  if (input && input.length <= LONGEST_SHOWN) report(`note: the input is ${input}`);
  report(`note: a small reproducer and its input ${output === "-" ? "follow" : `are in '${output}'`}`);
  const flags = `--entry ${quoted(result.entry)} --pass-pipeline ${quoted(pipeline)} ${spellLaunch(ir, entry, reproducer.launch)}`;
  const comments = [`narrowc check FILE ${flags}`.trim(), reproducer.problem].map((text) => text.replace(/^/gm, "// "));
  writeOutput(output, `${comments.join("\n")}\n${reproducer.text}`);
}

export async function main(args: string[]): Promise<number | undefined> {
  const { values: flags, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (flags.help) return void console.log(HELP);
  if (positionals.length > 1)
    throw new UsageError(`expected one file, but found also '${positionals[1]}'; each argument needs its own --arg`);
  if (flags.target && flags["pass-pipeline"] !== undefined)
    throw new UsageError("--target and --pass-pipeline both say which passes to check; give one of them");
  const target = choose(["wgsl", "vulkan", "opencl"], flags.target ?? "wgsl");
  const inputs = flags.inputs === undefined ? undefined : parseInteger(flags.inputs);
  if (inputs !== undefined && inputs < 1) throw new UsageError("--inputs takes a positive number");
  const ir = load(positionals[0], flags);
  const read = (): Ir => Object.assign(parse(ir.source, { keepDetails: true }), { originalLine: ir.originalLine });
  const entry = findEntry(ir, flags.entry);
  const sizes = flags.arg || flags.global || flags.local ? launchSizes(ir, entry, flags) : undefined;
  const given = flags.arg && parseArguments(ir, entry, flags.arg, readArgument).map(({ argument }) => argument);
  const result = check(read, {
    ...codeOptions(flags),
    ...interpreterOptions(flags),
    target,
    pipeline: flags["pass-pipeline"],
    launches: given && [{ ...sizes!, args: given }],
    inputs,
    seed: parseInteger(flags.seed),
    sizes,
  });
  if (result.finding) {
    reportFinding(ir, entry, result, result.finding, flags.output);
    return 1;
  }
  const extent = `${counted(result.passes, "pass", "passes")}, ${counted(result.inputs, "input", "inputs")}`;
  console.log(`no pass changes what '${result.entry}' computes (${extent})`);
  for (const pass of result.approximate)
    console.log(`'${pass}' rounds approximate operations in its own way, as it may, so its results were not compared`);
  return undefined;
}
