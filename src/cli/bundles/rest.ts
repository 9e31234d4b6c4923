// The bundle for every other command line: it picks a command and loads only that.
import packageJson from "../../../package.json" with { type: "json" };
import { UsageError } from "../../support/diagnostic.ts";
import { suggestion } from "../../support/suggest.ts";
import { statusOf } from "../status.ts";

interface Command {
  /** Gives the exit status, if that is not 0. */
  main(args: string[]): Promise<number | undefined>;
}

const COMMANDS: Record<string, () => Promise<Command>> = {
  run: () => import("../run.ts"),
  check: () => import("../check.ts"),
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
    throw new UsageError(`'${name}' is not a command${suggestion(name, ["opt", "compile", ...Object.keys(COMMANDS)])}`);
  return (await COMMANDS[name]()).main(args);
}

/** Gives the exit status, if that is not 0. */
export function main(args: string[]): Promise<number | undefined> {
  return statusOf(dispatch(args));
}
