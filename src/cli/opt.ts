// `narrowc opt`, which takes mlir-opt's command line.

import { parseArgs } from "node:util";
import { parse } from "../api/parse.ts";
import { parsePipeline, parseStep, runStages, type Stage } from "../passes/manager.ts";
import { booleanOption, type Pass, parseInteger } from "../passes/pass.ts";
import { CompileError, type Diagnostic, UsageError } from "../support/diagnostic.ts";
import { Source } from "../support/source.ts";
import { suggestion } from "../support/suggest.ts";
import { printBytes } from "../text/printer.ts";
import { unexpected } from "./expected-diagnostics.ts";
import { DUMP_FLAGS, Instruments } from "./instruments.ts";
import { readSource, report, SMALL_HEAP, writeOutput } from "./io.ts";

const SPLIT_MARKER = "// -----";

const FLAGS = {
  o: { type: "string" },
  "pass-pipeline": { type: "string" },
  "max-growth": { type: "string" },
  "split-input-file": { type: "boolean" },
  "verify-diagnostics": { type: "boolean" },
  "verify-each": { type: "boolean" },
  "allow-unregistered-dialect": { type: "boolean" },
  "mlir-print-op-generic": { type: "boolean" },
  "mlir-print-debuginfo": { type: "boolean" },
  "mlir-disable-threading": { type: "boolean" },
  help: { type: "boolean" },
  ...DUMP_FLAGS,
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>["values"];

const HELP = `Usage: narrowc opt [FILE] [-o OUT] [--PASS[=OPTIONS]]... [OPTIONS]

Reads MLIR or LLVM IR, runs the passes in the order given, and prints MLIR. Flags take one dash or two.

  --pass-pipeline=PIPELINE       passes with nesting: 'builtin.module(func.func(sroa,mem2reg{region-simplify=false}))'
  --split-input-file             treat each part between '${SPLIT_MARKER}' lines as a file
  --verify-diagnostics           check errors against '// expected-error {{…}}' comments
  --verify-each=false            do not verify after each pass
  --allow-unregistered-dialect   keep ops, types and attributes of unknown dialects
  --mlir-print-op-generic        print the generic form
  --mlir-print-debuginfo         print locations
  --mlir-print-ir-before=PASS, --mlir-print-ir-after=PASS, --mlir-print-ir-before-all, --mlir-print-ir-after-all
  --mlir-timing, --mlir-pass-statistics
  --max-growth=OPS               the ops that inlining and expansion may add

Examples:
  narrowc opt --sroa --mem2reg input.mlir
  narrowc opt --arith-emulate-wide-int=widest-int-supported=16 --canonicalize input.mlir

Passes:`;

/** A run that names no pass need not set them up. */
const loadPasses = async (): Promise<readonly Pass[]> => (await import("../passes/index.ts")).passes;

function help(passes: readonly Pass[]): string {
  const lines = passes.flatMap(({ name, summary, options = {} }) => [
    `  --${name.padEnd(34)} ${summary}`,
    ...Object.entries(options).map(([option, each]) => `      ${option.padEnd(32)}   ${each.summary}`),
  ]);
  return [HELP, ...lines].join("\n");
}

/** mlir-opt takes one dash or two. File names stay as they are: that after `-o`, and all after `--`. */
function withTwoDashes(args: readonly string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.map((arg, i) => {
    if (i > end || /^--?o$/.test(args[i - 1] ?? "")) return arg;
    return arg === "-h" ? "--help" : arg.replace(/^-p(?==|$)/, "-pass-pipeline").replace(/^-(?=[a-z])/, "--");
  });
}

async function readCommandLine(args: string[]): Promise<{ flags: Flags; files: string[]; stages: Stage[] }> {
  const spelled = withTwoDashes(args);
  const { values, positionals, tokens } = parseArgs({ args: spelled, options: FLAGS, strict: false, tokens: true });
  const stages: Stage[] = [];
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, value } = token;
    const type = Object.hasOwn(FLAGS, name) ? FLAGS[name as keyof Flags].type : undefined;
    const passes = type && name !== "pass-pipeline" ? [] : await loadPasses();
    if (type === "boolean") values[name] = booleanOption(name, true).parse(value ?? "");
    else if (type && value === undefined) throw new UsageError(`'--${name}' needs a value`);
    else if (name === "pass-pipeline") stages.push(...parsePipeline(passes, value!));
    else if (passes.some((pass) => pass.name === name)) stages.push(parseStep(passes, name, value));
    else if (!type) {
      const names = [...passes.map((pass) => pass.name), ...Object.keys(FLAGS)];
      throw new UsageError(
        `'--${name}' is not a pass or an option${suggestion(
          `--${name}`,
          names.map((each) => `--${each}`),
        )}`,
      );
    }
  }
  return { flags: values as Flags, files: positionals, stages };
}

function split(source: Source): Source[] {
  const bytes = Buffer.from(source.bytes.buffer, source.bytes.byteOffset, source.bytes.length);
  const starts = [0];
  for (let at = bytes.indexOf(SPLIT_MARKER); at >= 0; at = bytes.indexOf(SPLIT_MARKER, at + 1)) {
    if (!/[-/]/.test(source.text(at + SPLIT_MARKER.length, at + SPLIT_MARKER.length + 1)) && at) starts.push(at);
  }
  // Each part but the first starts with its marker, which reads as a comment.
  return starts.map(
    (start, i) => new Source(source.name, source.bytes.subarray(start, starts[i + 1]), source.lineAt(start).line),
  );
}

export async function main(args: string[]): Promise<number | undefined> {
  const { flags, files, stages } = await readCommandLine(args);
  if (flags.help) return void console.log(help(await loadPasses()));
  if (files.length > 1) throw new UsageError(`expected one input file, but got ${files.length}`);
  const maxGrowth = flags["max-growth"] === undefined ? undefined : parseInteger(flags["max-growth"]);
  const style = { generic: flags["mlir-print-op-generic"], debugInfo: flags["mlir-print-debuginfo"] };
  const reading = {
    allowUnregistered: flags["allow-unregistered-dialect"],
    keepDetails: style.debugInfo,
    faithful: files[0]?.endsWith(".mlir") ? undefined : (await import("../import/faithful/index.ts")).faithful,
  };
  const instruments = new Instruments(flags, style);
  let failed = false;

  const transform = (source: Source): Uint8Array => {
    const ir = instruments.timed("Parser", () => parse(source, reading));
    ir.maxGrowth = maxGrowth ?? ir.maxGrowth;
    runStages(ir, stages, { verifyEach: flags["verify-each"] ?? true, ...instruments.watching(ir) });
    return instruments.timed("Output", () => printBytes(ir, ir.module, style));
  };
  const attempt = (source: Source): Uint8Array[] => {
    let output: Uint8Array[] = [];
    let faults: readonly Diagnostic[] = [];
    try {
      // mlir-opt ends its output with an empty line.
      output = [transform(source), Buffer.from("\n")];
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      faults = error.diagnostics;
    }
    if (flags["verify-diagnostics"]) faults = unexpected(source, faults);
    if (faults.length) report(new CompileError(faults).message);
    failed ||= faults.length > 0;
    return output;
  };

  const source = readSource(files[0], files[0]?.endsWith(".ll") ? undefined : SMALL_HEAP);
  const parts = (flags["split-input-file"] ? split(source) : [source]).flatMap((part, i) => [
    ...(i ? [Buffer.from(`${SPLIT_MARKER}\n`)] : []),
    ...attempt(part),
  ]);
  instruments.finish();
  const path = flags.o ?? "-";
  if (!failed || path === "-") writeOutput(path, parts);
  return failed ? 1 : undefined;
}
