// The atomic functions of OpenCL 1.x and 2.0.
import * as llvm from "../../../dialects/llvm/index.ts";
import { denseArrayAttr, intAttr } from "../../../ir/attributes.ts";
import { type Dict, dict } from "../../../ir/dict.ts";
import { i1, i32, i64, structType } from "../../../ir/types.ts";
import { Term } from "../term.ts";
import { action, anyOf, type Builtin, builtin, lookUp, pattern } from "./builtin.ts";
import { load, store } from "./memory.ts";
import { constantOr } from "./work-items.ts";

export type Ordering = "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst";

/** By clang's numbers for `memory_order`. */
const ORDERINGS: readonly Ordering[] = ["monotonic", "acquire", "acquire", "release", "acq_rel", "seq_cst"];

const orderingOf = (order: Term | undefined): Ordering => (order && ORDERINGS[constantOr(order, -1)]) || "seq_cst";

/** The ordering of a load or a store, which can have only one half of `acq_rel`. */
function halfOrdering(ordering: Ordering, half: Ordering): Dict {
  return dict({ ordering: llvm.ordering.of(ordering === "monotonic" || ordering === half ? ordering : "seq_cst") });
}

const OPERATIONS: Readonly<Record<string, readonly [signed: string, unsigned: string, float?: string]>> = {
  add: ["add", "add", "fadd"],
  sub: ["sub", "sub", "fsub"],
  min: ["min", "umin", "fmin"],
  max: ["max", "umax", "fmax"],
  and: ["_and", "_and"],
  or: ["_or", "_or"],
  xor: ["_xor", "_xor"],
  xchg: ["xchg", "xchg", "xchg"],
};

const aligned = (value: Term): Dict => dict({ alignment: intAttr(i64, value.width / 8) });

/** Gives the old value. `operation` is LLVM's name for it. */
export function readModifyWrite(operation: string, pointer: Term, value: Term, ordering: Ordering): Term {
  const attrs = aligned(value)
    .with("bin_op", llvm.atomicOperation.of(operation))
    .with("ordering", llvm.ordering.of(ordering));
  return value.with(value.b.value(llvm.atomicrmw, [pointer.value, value.value], value.type, attrs));
}

/** Gives the old value, and whether it had the bits of `expected`. */
export function compareExchange(pointer: Term, expected: Term, value: Term, ordering: Ordering): [Term, Term] {
  const { b } = value;
  const onFailure = ordering === "release" ? "monotonic" : ordering === "acq_rel" ? "acquire" : ordering;
  const attrs = aligned(value)
    .with("success_ordering", llvm.ordering.of(ordering))
    .with("failure_ordering", llvm.ordering.of(onFailure));
  const wanted = value.like(expected).bits();
  const bits = value.bits();
  const pair = b.value(llvm.cmpxchg, [pointer.value, wanted.value, bits.value], structType([bits.type, i1]), attrs);
  const old = bits.with(b.value(llvm.extractvalue, [pair], bits.type, dict({ position: denseArrayAttr(i64, [0]) })));
  return [old.as(value.scalar), old.eq(wanted)];
}

function update(name: string, orderingFrom: (order?: Term) => Ordering): Builtin | undefined {
  const spellings = lookUp(OPERATIONS, name);
  if (!spellings) return undefined;
  return builtin(spellings[2] ? "pni*>n" : "pii*>i", (_, pointer, value, order) => {
    const operation = spellings[value.isFloat ? 2 : pointer.signed ? 0 : 1]!;
    return readModifyWrite(operation, pointer, value, orderingFrom(order));
  });
}

const relaxed = pattern(/^atom(?:ic)?_(add|sub|min|max|and|or|xor|xchg|inc|dec|cmpxchg)$/, (name) => {
  if (name === "cmpxchg")
    return builtin("pii>i", (_, pointer, expected, value) => compareExchange(pointer, expected, value, "monotonic")[0]);
  if (name !== "inc" && name !== "dec") return update(name, () => "monotonic");
  return builtin("p>i", ({ b, result }, pointer) =>
    readModifyWrite(name === "inc" ? "add" : "sub", pointer, Term.constant(b, result, 1), "monotonic"),
  );
});

const compareAndUpdate = builtin("ppni*>i", ({ result }, pointer, expected, value, order) => {
  const [old, succeeds] = compareExchange(pointer, load(value.type, expected), value, orderingOf(order));
  store(old, expected);
  return succeeds.to(result);
});

const ORDERED: Readonly<Record<string, Builtin>> = {
  init: action("pn", (_, pointer, value) => store(value, pointer)),
  load: builtin("pi*>n", ({ result }, pointer, order) =>
    load(result, pointer, halfOrdering(orderingOf(order), "acquire")),
  ),
  store: action("pni*", (_, pointer, value, order) =>
    store(value, pointer, halfOrdering(orderingOf(order), "release")),
  ),
  exchange: update("xchg", orderingOf)!,
  compare_exchange_strong: compareAndUpdate,
  compare_exchange_weak: compareAndUpdate,
  flag_test_and_set: builtin("pi*>i", ({ b, result }, pointer, order) =>
    readModifyWrite("xchg", pointer, Term.constant(b, i32, 1), orderingOf(order))
      .ne(0)
      .to(result),
  ),
  flag_clear: action("pi*", ({ b }, pointer, order) =>
    store(Term.constant(b, i32, 0), pointer, halfOrdering(orderingOf(order), "release")),
  ),
};

const ordered = pattern(/^atomic_(fetch_)?(\w+?)(?:_explicit)?$/, (fetches, name) =>
  fetches ? update(name, orderingOf) : lookUp(ORDERED, name),
);

export const atomicBuiltins = anyOf(relaxed, ordered);
