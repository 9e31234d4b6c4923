// Registers the llvm dialect.
import { type Dialect, opsAmong } from "../../text/registry.ts";
import * as ops from "./index.ts";
import { parseType } from "./types.ts";

export const llvmDialect: Dialect = { name: "llvm", ops: opsAmong(ops), parseType };
