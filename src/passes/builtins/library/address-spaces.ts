// The functions that ask a generic pointer for its address space.
import * as arith from "../../../dialects/arith/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as nc from "../../../dialects/nc/index.ts";
import { dict } from "../../../ir/dict.ts";
import { i1, pointerType, type Type } from "../../../ir/types.ts";
import { Term } from "../term.ts";
import { anyOf, builtin, type Call, pattern, table } from "./builtin.ts";
import { GLOBAL_MEMORY, LOCAL_MEMORY } from "./work-items.ts";

export const NO_SPACE_QUERIES =
  "a generic pointer cannot be asked for its address space; cast it to the one that it is known to have";

function narrowed({ b, op, target }: Call, pointer: Term, type: Type): Term {
  if (target.addressing === "logical") b.ir.fail(op, NO_SPACE_QUERIES);
  return new Term(b, b.value(nc.narrowPointer, [pointer.value], type));
}

export const addressSpaceBuiltins = anyOf(
  pattern(/^(__)?to_(global|local|private)$|^__spirv_GenericCastToPtrExplicit/, () =>
    builtin("pi?>p", (call, pointer) => narrowed(call, pointer, call.result)),
  ),
  table({
    get_fence: builtin("p>i", (call, pointer) => {
      const { b, result } = call;
      const local = narrowed(call, pointer, pointerType(llvm.AddressSpace.Local));
      const operands = [local.value, b.value(llvm.zero, [], local.type)];
      const isLocal = b.value(llvm.icmp, operands, i1, dict({ predicate: arith.integerPredicate.of("ne") }));
      return Term.constant(b, result, GLOBAL_MEMORY).unless(new Term(b, isLocal), LOCAL_MEMORY);
    }),
  }),
);
