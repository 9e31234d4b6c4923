// `narrowc/node`: what the library can do only under Node, which is to read files, run clang and open a device.
import { readFileSync } from "node:fs";
import { type Compilation, type CompileOptions, compile } from "../api/compile.ts";
import { type ParseOptions, parse } from "../api/parse.ts";
import type { Ir } from "../ir/ir.ts";
import type { TargetName } from "../target/target.ts";
import { type ClangOptions, importC, needsClang } from "./clang/index.ts";

export { RuntimeError } from "./runtime.ts";
export { openVulkan } from "./vulkan/index.ts";
export { openDevice } from "./webgpu/index.ts";
export type { ClangOptions };

/** Reads `.mlir` and `.ll`, and through clang `.cl` and `.c`. */
export function parseFile(path: string, options: ParseOptions & ClangOptions = {}): Ir {
  // Reading comes first, so that a missing file is the same error in every language.
  const bytes = readFileSync(path);
  const detailed = { keepDetails: true, file: path, ...options };
  return needsClang(path) ? importC(path, detailed) : parse(bytes, detailed);
}

export function compileFile<Name extends TargetName>(
  path: string,
  options: CompileOptions<Name> & ClangOptions,
): Compilation<Name> {
  return compile(parseFile(path, options), options);
}
