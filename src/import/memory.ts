// Reads the instructions that make and access memory.
import * as llvm from "../dialects/llvm/index.ts";
import { type Attr, intAttr, stringAttr, typeAttr, unitAttr } from "../ir/attributes.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import type { Value } from "../ir/handles.ts";
import { intern } from "../ir/interned.ts";
import { i1, i32, i64, pointerType, structType, type Type } from "../ir/types.ts";
import type { Body } from "./body.ts";
import type { Operand } from "./constants.ts";
import { nextTyped, typed } from "./expressions.ts";
import type { Reader } from "./reader.ts";

const alignments = new Map<number, Attr>();

function aligned(attrs: Dict, alignment: number): Dict {
  return attrs.with(
    "alignment",
    alignments.get(alignment) ?? intern(alignments, alignment, () => intAttr(i64, alignment)),
  );
}

/** An optional `, align N`. */
function readAlignment(p: Reader): number | undefined {
  if (!p.acceptComma()) return undefined;
  p.expect("align");
  return p.alignment();
}

const readVolatile = (p: Reader): Dict => (p.accept("volatile") ? noAttrs.with("volatile_", unitAttr) : noAttrs);

/** An optional `syncscope("…")`, and an ordering for each of `names`. */
function readOrderings(p: Reader, given: Dict, ...names: string[]): Dict {
  const scope = p.accept("syncscope") && p.parenthesized(() => p.string());
  let attrs = scope ? given.with("syncscope", stringAttr(scope)) : given;
  for (const name of names)
    attrs = attrs.with(name, p.member(llvm.ordering, "an ordering such as 'monotonic' or 'seq_cst'"));
  return attrs;
}

/** What follows the operands of a load or store. */
function accessAttrs(p: Reader, attrs: Dict, isAtomic: boolean, type: Type): Dict {
  return aligned(isAtomic ? readOrderings(p, attrs, "ordering") : attrs, readAlignment(p) ?? p.layout.alignment(type));
}

export function load(f: Body): Value {
  const { p } = f;
  const isAtomic = p.accept("atomic");
  const attrs = readVolatile(p);
  const type = p.valueType();
  return f.make(llvm.load, [nextTyped(f)], type, accessAttrs(p, attrs, isAtomic, type));
}

export function store(f: Body): undefined {
  const { p } = f;
  const isAtomic = p.accept("atomic");
  const attrs = readVolatile(p);
  const operands = [typed(f), nextTyped(f)];
  f.emit(llvm.store, operands, [], accessAttrs(p, attrs, isAtomic, f.typeOf(operands[0])));
}

/** LLVM aligns a variable better than its type requires where that costs little. */
function preferredAlignment(p: Reader, type: Type): number {
  if (type.kind === "array") return preferredAlignment(p, type.element);
  return Math.max(p.layout.alignment(type), type.kind === "struct" || (type.kind === "int" && type.width > 32) ? 8 : 1);
}

export function alloca(f: Body): Value {
  const { p } = f;
  const attrs = p.accept("inalloca") ? noAttrs.with("inalloca", unitAttr) : noAttrs;
  p.accept("swifterror");
  const type = p.valueType();
  let count: Operand = f.constants.integer(i32, 1);
  let alignment: number | undefined;
  let space: number | undefined;
  while (p.acceptComma()) {
    if (p.accept("align")) alignment = p.alignment();
    else if (p.sees("addrspace")) space = p.addressSpace();
    else count = typed(f);
  }
  return f.make(
    llvm.alloca,
    [count],
    pointerType(space),
    aligned(attrs.with("elem_type", typeAttr(type)), alignment ?? preferredAlignment(p, type)),
  );
}

export function atomicrmw(f: Body): Value {
  const { p } = f;
  const { cases } = llvm.atomicOperation;
  const volatile = readVolatile(p);
  const number =
    cases.get(p.peekKeyword()) ?? cases.get(`_${p.peekKeyword()}`) ?? p.expected("an atomic operation such as 'add'");
  p.keyword();
  const operands = [typed(f), nextTyped(f)];
  const type = f.typeOf(operands[1]);
  const attrs = readOrderings(p, volatile.with("bin_op", llvm.atomicOperation.fromValue(number)), "ordering");
  return f.make(llvm.atomicrmw, operands, type, aligned(attrs, readAlignment(p) ?? p.layout.storeSize(type)));
}

export function cmpxchg(f: Body): Value {
  const { p } = f;
  const weak = p.accept("weak") ? unitAttr : undefined;
  const flags = readVolatile(p).with("weak", weak);
  const operands = [typed(f), nextTyped(f), nextTyped(f)];
  const type = f.typeOf(operands[1]);
  const attrs = readOrderings(p, flags, "success_ordering", "failure_ordering");
  return f.make(
    llvm.cmpxchg,
    operands,
    structType([type, i1]),
    aligned(attrs, readAlignment(p) ?? p.layout.storeSize(type)),
  );
}

export function fence(f: Body): undefined {
  f.emit(llvm.fence, [], [], readOrderings(f.p, noAttrs, "ordering"));
}

export function vaArg(f: Body): Value {
  const list = typed(f);
  f.p.expect(",");
  return f.make(llvm.vaArg, [list], f.p.valueType(), noAttrs);
}
