// Reads LLVM IR into the llvm dialect.
import type { Ir } from "../ir/ir.ts";
import type { Source } from "../support/source.ts";
import type { Faithful } from "./faithful/index.ts";
import { Importer } from "./importer.ts";
import { Reader } from "./reader.ts";

export interface ImportOptions {
  /** Given `faithful` from `narrowc/tools`, keeps all that mlir-translate keeps. Without it, metadata that compiling does not need is skipped. */
  readonly faithful?: Faithful;
}

export function importLlvm(source: Source, options: ImportOptions = {}): Ir {
  const reader = new Reader(source, options.faithful);
  reader.outline.read();
  return new Importer(reader).module();
}
