// Turns a file named on the command line into IR.
import { type ParseOptions, parse } from "../api/parse.ts";
import type { Ir } from "../ir/ir.ts";
import { readSource } from "./io.ts";

/** For `parseArgs`: the flags that go to clang. */
export const CLANG_FLAGS = {
  define: { type: "string", short: "D", multiple: true },
  include: { type: "string", short: "I", multiple: true },
  optimize: { type: "string", short: "O" },
} as const;

export interface ClangOptions {
  readonly define?: readonly string[];
  readonly include?: readonly string[];
  readonly optimize?: string;
}

export function load(path: string | undefined, options: ClangOptions & ParseOptions): Ir {
  return parse(readSource(path), { keepDetails: true, ...options }); // PLACEHOLDER: .cl and .c
}
