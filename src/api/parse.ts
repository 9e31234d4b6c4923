// From text to verified IR.
import { dialects, registry } from "../dialects/index.ts";
import { type ImportOptions, importLlvm } from "../import/index.ts";
import type { Ir } from "../ir/ir.ts";
import { verify } from "../ir/verify.ts";
import { CompileError, UsageError } from "../support/diagnostic.ts";
import { Source } from "../support/source.ts";
import { Parser } from "../text/parser.ts";
import { type Dialect, Registry } from "../text/registry.ts";
import type { ParseOptions as MlirOptions } from "../text/type-parser.ts";

export type Input = string | Uint8Array | ArrayBuffer | Source;

export interface ParseOptions extends MlirOptions, ImportOptions {
  /** Names the input in errors. */
  readonly file?: string;
  /** By default the file's extension decides, or failing that the first line of code. */
  readonly language?: "mlir" | "llvm";
  /** Dialects of your own. */
  readonly dialects?: readonly Dialect[];
}

const BINARY_FORMATS = [
  { magic: [0x4d, 0x4c, 0xef, 0x52], advice: "MLIR bytecode; turn it into text with 'mlir-opt FILE'" },
  { magic: [0x42, 0x43, 0xc0, 0xde], advice: "LLVM bitcode; turn it into text with 'llvm-dis FILE'" },
  { magic: [0xde, 0xc0, 0x17, 0x0b], advice: "LLVM bitcode; turn it into text with 'llvm-dis FILE'" },
];
const LLVM_START =
  /^\s*(;|[@$]|(define|declare|target|source_filename|attributes|module asm)\b|%\S+\s*=\s*type\b|!\S+\s*=\s*(distinct |!\{))/;

function languageOf(source: Source): "mlir" | "llvm" {
  if (source.name.endsWith(".mlir")) return "mlir";
  return source.name.endsWith(".ll") || LLVM_START.test(source.text(0, 4096)) ? "llvm" : "mlir";
}

function sourceOf(input: Input, file = "<input>"): Source {
  if (input instanceof Source) return input;
  if (typeof input === "string" || ArrayBuffer.isView(input)) return new Source(file, input);
  if (input?.byteLength === undefined) throw new UsageError("expected the input as a string or as bytes");
  return new Source(file, new Uint8Array(input));
}

/** Reads MLIR or LLVM IR. Throws a `CompileError` if it is not valid. */
export function parse(input: Input, options: ParseOptions = {}): Ir {
  const source = sourceOf(input, options.file);
  const binary = BINARY_FORMATS.find(({ magic }) => magic.every((byte, i) => source.bytes[i] === byte));
  if (binary) throw CompileError.at({ file: source.name, line: 1, column: 1 }, `this is ${binary.advice}`);
  if (!options.language && /\.cl?$/i.test(source.name))
    throw new UsageError(`'${source.name}' needs clang; read it with 'narrowc/node' or 'narrowc/plugin'`);
  const known = options.dialects ? new Registry([...dialects, ...options.dialects]) : registry;
  const ir =
    (options.language ?? languageOf(source)) === "llvm"
      ? importLlvm(source, options)
      : new Parser(source, known, options).file();
  verify(ir);
  return ir;
}
