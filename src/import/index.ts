// Reads LLVM IR into the llvm dialect.
import type { Ir } from "../ir/ir.ts";
import type { Source } from "../support/source.ts";

export interface ImportOptions {
  /** Keeps all that mlir-translate keeps. Without it, metadata that compiling does not need is skipped. */
  readonly faithful?: boolean;
}

export function importLlvm(source: Source, _options: ImportOptions = {}): Ir {
  return source.fail(0, "PLACEHOLDER");
}
