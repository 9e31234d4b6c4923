// Turns a file named on the command line into IR.
import { type ParseOptions, parse } from "../api/parse.ts";
import type { Ir } from "../ir/ir.ts";
import { type ClangOptions, importC, needsClang } from "../runtime/clang/index.ts";
import { readSource } from "./io.ts";

/** For `parseArgs`: the flags that go to clang. */
export const CLANG_FLAGS = {
  define: { type: "string", short: "D", multiple: true },
  include: { type: "string", short: "I", multiple: true },
  optimize: { type: "string", short: "O" },
} as const;

export type { ClangOptions };

export function load(path: string | undefined, options: ClangOptions & ParseOptions): Ir {
  // Reading comes first, so that a missing file is the same error in every language.
  const source = readSource(path);
  const detailed = { keepDetails: true, ...options };
  return path && needsClang(path) ? importC(path, detailed) : parse(source, detailed);
}
