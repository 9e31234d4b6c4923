// The `narrowc` command: picks a subcommand, and turns errors into messages and exit statuses.
import packageJson from "../../package.json" with { type: "json" };
import { RuntimeError } from "../runtime/runtime.ts";
import { CompileError, UsageError } from "../support/diagnostic.ts";
import { suggestion } from "../support/suggest.ts";
import { FileError, report } from "./io.ts";

interface Command {
  /** Gives the exit status, if that is not 0. */
  main(args: string[]): Promise<number | undefined>;
}

const COMMANDS: Record<string, () => Promise<Command>> = {
  opt: () => import("./opt.ts"),
  compile: () => import("./compile.ts"),
  run: () => import("./run.ts"),
  check: () => import("./check.ts"),
};

const HELP = `narrowc makes ordinary code run on GPUs that lack its types.

Usage: narrowc COMMAND [FILE] [OPTIONS]

  compile   turn MLIR, LLVM IR, OpenCL C or C into WGSL or SPIR-V
  run       run a kernel or a program, in the interpreter or on a driver
  opt       run passes on MLIR, as mlir-opt does
  check     find the first pass that changes what a program computes

Examples:
  narrowc compile hash.cl --target wgsl -o hash.wgsl
  narrowc run hash.ll --global 4 --arg 'u64[]:1,2,3,4' --on webgpu
  narrowc opt --sroa --mem2reg input.mlir

'narrowc COMMAND --help' lists a command's options.`;

async function dispatch([name, ...args]: string[]): Promise<number | undefined> {
  if (name === "--version" || name === "--help" || name === "-h")
    return void console.log(name === "--version" ? packageJson.version : HELP);
  if (name === undefined) throw new UsageError(`expected a command\n\n${HELP}`);
  if (!Object.hasOwn(COMMANDS, name))
    throw new UsageError(`'${name}' is not a command${suggestion(name, Object.keys(COMMANDS))}`);
  return (await COMMANDS[name]()).main(args);
}

function statusFor(error: unknown): number {
  const isUsage = error instanceof UsageError || (error as NodeJS.ErrnoException).code?.startsWith("ERR_PARSE_ARGS");
  if (error instanceof CompileError) report(error.message);
  else if (isUsage || error instanceof RuntimeError || error instanceof FileError)
    report(`narrowc: error: ${(error as Error).message}`);
  else {
    report(`narrowc: internal error: ${process.env.NARROWC_TRACE ? (error as Error).stack : error}`);
    report("This is a fault in narrowc. Please report it, with the input and the trace that NARROWC_TRACE=1 gives.");
  }
  return isUsage ? 2 : 1;
}

/** Gives the exit status, if that is not 0. */
export function main(args: string[]): Promise<number | undefined> {
  return dispatch(args).catch(statusFor);
}
