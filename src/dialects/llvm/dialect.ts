// Registers the llvm dialect.
import { type Dialect, opsAmong } from "../../text/registry.ts";
import * as llvm from "./index.ts";
import { RecordDef } from "./record.ts";
import { parseType } from "./types.ts";

const records = new Map(
  Object.values({ ...llvm.records, ...llvm.di }).flatMap((each) =>
    each instanceof RecordDef ? [[each.mnemonic, each] as const] : [],
  ),
);

export const llvmDialect: Dialect = {
  name: "llvm",
  ops: opsAmong(llvm),
  parseType,
  parseAttr: (p, mnemonic) => records.get(mnemonic)?.read(p),
};
