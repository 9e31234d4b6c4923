// Registers the dlti dialect.
import { type Dialect, opsAmong } from "../../text/registry.ts";
import * as ops from "./index.ts";

export const dltiDialect: Dialect = { name: "dlti", ops: opsAmong(ops) };
