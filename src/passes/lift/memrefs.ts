// A memref becomes a pointer to its buffer. Its type gives the strides, so no descriptor is needed.
import type { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import { stridedLayout } from "../../dialects/memref/layout.ts";
import * as vector from "../../dialects/vector/index.ts";
import { boolAttr, intAttr, opaqueAttr, typeAttr } from "../../ir/attributes.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { dict } from "../../ir/dict.ts";
import { symbolName } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import {
  arrayType,
  DYNAMIC,
  elementCount,
  i8,
  i32,
  index,
  intType,
  type MemRefType,
  pointerType,
  scalarOf,
  type Type,
  type VectorType,
  withScalar,
} from "../../ir/types.ts";
import type { Target } from "../../target/target.ts";
import { compareExchange, readModifyWrite } from "../builtins/library/atomics.ts";
import { addressOfShared, defineShared, element } from "../builtins/library/memory.ts";
import { Term } from "../builtins/term.ts";

export interface Context {
  /** Stands before the op. */
  readonly b: Build;
  readonly layout: DataLayout;
  readonly target: Target;
}

/**
 * Gives what replaces the op's results. Every value has its lowered type by then; `types` are those that the operands and
 * then the results had.
 */
export type Lowering = (context: Context, op: Op, types: readonly Type[]) => readonly Value[];

/** By the keyword of `#gpu.address_space` or `#spirv.storage_class`, or by NVVM's and ROCDL's number. */
const SPACES: readonly [RegExp, number][] = [
  [/<global>|StorageBuffer|CrossWorkgroup|^1\b/, llvm.AddressSpace.Global],
  [/workgroup|^3\b/i, llvm.AddressSpace.Local],
  [/private|Function|^5\b/i, llvm.AddressSpace.Private],
];

/** A memref that names no space may be anywhere. */
export function spaceOf({ space }: MemRefType, otherwise: number = llvm.AddressSpace.Generic): number {
  return SPACES.find(([spelling]) => spelling.test(String(space)))?.[1] ?? otherwise;
}

export function loweredType(layout: DataLayout, type: Type): Type {
  if (type.kind === "memref") return pointerType(spaceOf(type));
  return scalarOf(type) === index ? withScalar(type, intType(layout.indexWidth)) : type;
}

export function castPointer(b: Build, pointer: Value, type: Type): Value {
  return b.ir.type(pointer) === type ? pointer : b.value(llvm.addrspacecast, [pointer], type);
}

function bufferType({ b, layout }: Context, op: Op, type: MemRefType): Type {
  if (!type.shape || type.shape.includes(DYNAMIC) || type.layout)
    return b.ir.fail(op, `'${type}' must have a static shape and no layout here`);
  return arrayType(elementCount(type.shape), loweredType(layout, type.element));
}

function stridesOf({ b }: Context, op: Op, type: MemRefType): { strides: readonly number[]; offset: number } {
  const found = stridedLayout(type);
  if (found && ![...found.strides, found.offset].some(Number.isNaN)) return found;
  return b.ir.fail(op, `the strides of '${type}' are not static; only its first dimension may be dynamic`);
}

/** The address of the element that an op names with its operands from `position` on. */
function addressOf(context: Context, op: Op, type: Type, position: number): Term {
  const { b, layout } = context;
  const [pointer, ...indices] = b.ir.operands(op).slice(position);
  const { strides, offset } = stridesOf(context, op, type as MemRefType);
  const start = Term.constant(b, loweredType(layout, index), offset);
  const linear = indices.reduce((sum, each, i) => sum.add(start.with(each).mul(strides[i])), start);
  // The pointer from before a cast says which memory this is.
  const cast = b.ir.definedBy(pointer, llvm.addrspacecast);
  const base = new Term(b, cast ? b.ir.operand(cast, 0) : pointer);
  return element(base, loweredType(layout, (type as MemRefType).element), linear);
}

/** The pieces in which memory holds a vector: the whole where its lanes are packed as in a register, else each lane. */
function piecesOf(context: Context, op: Op, type: MemRefType, whole: VectorType, position: number): [Type, Term[]] {
  const { b, layout } = context;
  const first = addressOf(context, op, type, position);
  const isPacked = whole.shape.length === 1 && layout.bitSize(whole.element) === 8 * layout.stride(whole.element);
  if (isPacked || type.element.kind === "vector") return [whole, [first]];
  const strides = stridesOf(context, op, type).strides.slice(-whole.shape.length);
  const offsets = whole.shape.reduce<number[]>(
    (outer, size, i) => outer.flatMap((start) => Array.from({ length: size }, (_, at) => start + at * strides[i])),
    [0],
  );
  return [whole.element, offsets.map((offset) => element(first, whole.element, Term.constant(b, i32, offset)))];
}

const alignmentFor = ({ b, layout }: Context, op: Op, type: Type): number =>
  b.ir.attrs(op).int("alignment") ?? layout.alignment(loweredType(layout, (type as MemRefType).element));

const loadVector: Lowering = (context, op, [type]) => {
  const { b } = context;
  const whole = b.ir.resultType(op) as VectorType;
  const [piece, addresses] = piecesOf(context, op, type as MemRefType, whole, 0);
  const values = addresses.map((address) => llvm.buildLoad(b, piece, address.value, alignmentFor(context, op, type)));
  return piece === whole ? values : [b.value(vector.fromElements, values, whole)];
};

const storeVector: Lowering = (context, op, [, type]) => {
  const { b } = context;
  const value = b.ir.operand(op, 0);
  const whole = b.ir.operandType(op, 0) as VectorType;
  const [piece, addresses] = piecesOf(context, op, type as MemRefType, whole, 1);
  const values =
    piece === whole
      ? [value]
      : b.ir.results(
          b.op(
            vector.toElements,
            [value],
            addresses.map(() => piece),
          ),
        );
  for (const [i, address] of addresses.entries())
    llvm.buildStore(b, values[i], address.value, alignmentFor(context, op, type));
  return [];
};

/** New workgroup or private memory. The latter goes to the top of the function, so that it can be promoted. */
function allocate(context: Context, op: Op, type: MemRefType): Value {
  const { b, layout } = context;
  const func = b.ir.enclosing(op, Trait.Function)!;
  const buffer = bufferType(context, op, type);
  if (spaceOf(type) === llvm.AddressSpace.Local) {
    const name = defineShared(b, `${symbolName(b.ir, func)}_shared`, buffer);
    return castPointer(b, addressOfShared(b, name), loweredType(layout, type));
  }
  const entry = b.ir.body(func);
  const slot = b.within(entry, () => {
    const one = llvm.buildConstant(b.atStart(entry), i32, 1);
    return llvm.buildAlloca(b, buffer, one, b.ir.attrs(op).int("alignment"));
  });
  return castPointer(b, slot, loweredType(layout, type));
}

const lowerGlobal: Lowering = (context, op) => {
  const old = context.b.ir.attrs(op);
  const type = old.typeAt("type") as MemRefType;
  const attrs = old
    .filter((name) => llvm.global.attrs.has(name))
    .with("global_type", typeAttr(bufferType(context, op, type)))
    .with("addr_space", intAttr(i32, spaceOf(type, llvm.AddressSpace.Global)))
    .with("linkage", old.string("sym_visibility") === "private" ? llvm.linkage.of("internal") : undefined);
  const initial = old.get("initial_value");
  const value = initial?.kind === "unit" ? opaqueAttr("#llvm.undef") : initial;
  context.b.op(llvm.global, [], [], attrs.with("value", value));
  return [];
};

const getGlobal: Lowering = ({ b }, op, [type]) => {
  const pointer = pointerType(spaceOf(type as MemRefType, llvm.AddressSpace.Global));
  const address = b.value(llvm.addressof, [], pointer, dict({ global_name: b.ir.attr(op, "name") }));
  return [castPointer(b, address, b.ir.resultType(op))];
};

const ATOMICS: Readonly<Record<string, string>> = {
  addf: "fadd",
  addi: "add",
  andi: "_and",
  assign: "xchg",
  maximumf: "fmaximum",
  maxnumf: "fmax",
  maxs: "max",
  maxu: "umax",
  minimumf: "fminimum",
  minnumf: "fmin",
  mins: "min",
  minu: "umin",
  ori: "_or",
  xori: "_xor",
};

const lowerAtomic: Lowering = (context, op, [, type]) => {
  const { b } = context;
  const address = addressOf(context, op, type, 1);
  const value = new Term(b, b.ir.operand(op, 0));
  const operation = ATOMICS[b.ir.attrs(op).keyword("kind")!];
  if (operation) return [readModifyWrite(operation, address, value, "monotonic").value];
  // Nothing multiplies atomically, so try until no other invocation has come between.
  const attempt = (guess: Term): Value[] =>
    compareExchange(address, guess, guess.mul(value), "monotonic").map((each) => each.value);
  const [old] = b.while(
    attempt(value.like(0)),
    ([, isDone]) => b.not(isDone),
    ([seen]) => attempt(value.with(seen)),
  );
  return [old];
};

const lowerCopy: Lowering = (context, op, types) => {
  const { b, layout } = context;
  const [size] = types.map((type) => layout.stride(bufferType(context, op, type as MemRefType)));
  b.op(llvm.memcpy, [...b.ir.operands(op).reverse(), b.int(i32, size)], [], dict({ isVolatile: boolAttr(false) }));
  return [];
};

const lowerDim: Lowering = ({ b }, op, [type]) => {
  const position = new Term(b, b.ir.operand(op, 1));
  const known = b.ir.constantBits(position.value);
  const { shape = [DYNAMIC] } = type as MemRefType;
  if (shape.some((size, i) => size === DYNAMIC && Number(known ?? i) === i))
    b.ir.fail(op, `a kernel is not told the dynamic sizes of '${type}'; pass the size as a parameter`);
  return [shape.reduce((found, size, i) => found.unless(position.eq(i), size), position.like(0)).value];
};

const samePlace: Lowering = ({ b }, op) => [castPointer(b, b.ir.operand(op, 0), b.ir.resultType(op))];

const noHeap: Lowering = ({ b }, op) => b.ir.fail(op, "a kernel has no heap; use memref.alloca, or pass a buffer");

export const MEMREF_LOWERINGS: readonly (readonly [OpDef, Lowering])[] = [
  [memref.alloca, (context, op, types) => [allocate(context, op, types.at(-1) as MemRefType)]],
  [memref.alloc, noHeap],
  [memref.dealloc, noHeap],
  [memref.global, lowerGlobal],
  [memref.getGlobal, getGlobal],
  [
    memref.load,
    (context, op, [type]) => {
      const { value } = addressOf(context, op, type, 0);
      return [llvm.buildLoad(context.b, context.b.ir.resultType(op), value, alignmentFor(context, op, type))];
    },
  ],
  [
    memref.store,
    (context, op, [, type]) => {
      const { value } = addressOf(context, op, type, 1);
      llvm.buildStore(context.b, context.b.ir.operand(op, 0), value, alignmentFor(context, op, type));
      return [];
    },
  ],
  [vector.load, loadVector],
  [vector.store, storeVector],
  [memref.atomicRmw, lowerAtomic],
  [memref.copy, lowerCopy],
  [memref.dim, lowerDim],
  [
    memref.rank,
    ({ b }, op, [type]) => {
      const shape = (type as MemRefType).shape ?? b.ir.fail(op, "a kernel is not told the rank of an unranked memref");
      return [b.int(b.ir.resultType(op), shape.length)];
    },
  ],
  [memref.cast, samePlace],
  [memref.memorySpaceCast, samePlace],
  [memref.assumeAlignment, samePlace],
  [
    memref.view,
    ({ b }, op) => {
      const [base, shift] = b.ir.operands(op).map((operand) => new Term(b, operand));
      return [element(base, i8, shift).value];
    },
  ],
];
