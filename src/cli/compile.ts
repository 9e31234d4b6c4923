// `narrowc compile`.
import { mkdirSync, statSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { parseArgs } from "node:util";
import { type CompileOptions, compile, OUTPUT_TARGETS } from "../api/compile.ts";
import { disassemble } from "../emit/spirv/disassemble.ts";
import { choose, parseFeatures, parseInteger } from "../passes/pass.ts";
import { UsageError } from "../support/diagnostic.ts";
import { DUMP_FLAGS, Instruments } from "./instruments.ts";
import { FileError, writeOutput } from "./io.ts";
import { CLANG_FLAGS, load } from "./load.ts";

const HELP = `Usage: narrowc compile FILE... --target wgsl|vulkan|opencl [OPTIONS]

Compiles MLIR (.mlir), LLVM IR (.ll), or through clang OpenCL C and C (.cl, .c).

  -o OUT                  where the output goes; a folder when there are several files.
                          SPIR-V is assembly for a .spvasm file or a terminal, else binary
  --features LIST         what is native: int8,int16,int64,float16,float64,subgroups, or none
  --export FUNCTION       emit a plain function for your own shaders to call
  --reflect OUT.json      describe bindings and launches; a folder when there are several files
  --saturate-fp8-truncf   clamp finite values that overflow an 8-bit float
  --max-growth OPS        the ops that inlining and expansion may add
  -D NAME[=VALUE], -I DIR, -O LEVEL    for clang
  --mlir-print-ir-after-all, --mlir-timing, --verify-each and their kin, as in 'narrowc opt'

Examples:
  narrowc compile hash.cl --target wgsl -o hash.wgsl --reflect hash.json
  narrowc compile field.ll --target wgsl --export multiply
  narrowc compile *.ll --target vulkan --features int64 -o build`;

/** For `parseArgs`: the flags that choose how code is generated. */
export const CODE_FLAGS = {
  features: { type: "string" },
  "saturate-fp8-truncf": { type: "boolean" },
  "max-growth": { type: "string" },
} as const;

export function codeOptions(flags: {
  features?: string;
  "saturate-fp8-truncf"?: boolean;
  "max-growth"?: string;
}): Omit<CompileOptions, "target"> {
  return {
    features: flags.features === undefined ? undefined : parseFeatures(flags.features),
    saturateFp8: flags["saturate-fp8-truncf"],
    maxGrowth: flags["max-growth"] === undefined ? undefined : parseInteger(flags["max-growth"]),
  };
}

const FLAGS = {
  target: { type: "string" },
  output: { type: "string", short: "o", default: "-" },
  export: { type: "string", multiple: true },
  reflect: { type: "string" },
  "verify-each": { type: "boolean" },
  help: { type: "boolean", short: "h" },
  ...CODE_FLAGS,
  ...CLANG_FLAGS,
  ...DUMP_FLAGS,
} as const;

export async function main(args: string[]): Promise<undefined> {
  const { values: flags, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (flags.help) return void console.log(HELP);
  if (!flags.target) throw new UsageError("expected --target wgsl, --target vulkan or --target opencl");
  const target = choose(OUTPUT_TARGETS, flags.target);
  const options = { ...codeOptions(flags), target, exports: flags.export, verifyEach: flags["verify-each"] };
  const files = positionals.length ? positionals : ["-"];
  const stem = (file: string): string => basename(file, extname(file));
  if (files.length > 1 && flags.output === "-") throw new UsageError("with several files, -o must name a folder");
  if (new Set(files.map(stem)).size < files.length)
    throw new UsageError("two files have the same name, so their outputs would too");

  const folders = new Set<string>();
  const placed = (path: string, file: string, extension: string): string => {
    if (files.length === 1 && !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
    folders.add(path);
    return join(path, stem(file) + extension);
  };
  // Nothing is written until everything has compiled.
  const outputs = new Map<string, string | Uint8Array>();
  const instruments = new Instruments(flags);
  for (const [i, file] of files.entries()) {
    instruments.progress(`[${i + 1}/${files.length}] ${file}`);
    const ir = instruments.timed("Parser", () => load(file, flags));
    const { code, reflection } = compile(ir, { ...options, ...instruments.watching(ir) });
    const path = placed(flags.output, file, target === "wgsl" ? ".wgsl" : ".spv");
    const readable = path.endsWith(".spvasm") || (path === "-" && process.stdout.isTTY);
    outputs.set(
      path,
      typeof code === "string"
        ? code
        : readable
          ? disassemble(code)
          : new Uint8Array(code.buffer, code.byteOffset, code.byteLength),
    );
    if (flags.reflect)
      outputs.set(placed(flags.reflect, file, ".json"), `${JSON.stringify(reflection, undefined, 2)}\n`);
  }
  instruments.finish();
  for (const folder of folders) {
    try {
      mkdirSync(folder, { recursive: true });
    } catch (error) {
      throw new FileError("create", folder, error);
    }
  }
  for (const [path, content] of outputs) writeOutput(path, content);
}
