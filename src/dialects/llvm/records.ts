// The llvm dialect's attributes for functions, loops and alias analysis.
import { attribute, flag, RecordDef, required } from "./record.ts";

export const vecTypeHint = new RecordDef("vec_type_hint", { hint: required(attribute), is_signed: flag });
