// Registers the llvm dialect.
import "./debug-records.ts";
import "./index.ts";
import "./records.ts";
import { declaredOps } from "../../ir/op-def.ts";
import type { Dialect } from "../../text/registry.ts";
import { recordDefs } from "./record.ts";
import { parseType } from "./types.ts";

export const llvmDialect: Dialect = {
  name: "llvm",
  ops: declaredOps("llvm"),
  parseType,
  parseAttr: (p, mnemonic) => recordDefs.get(mnemonic)?.read(p),
};
