// Runs constants, and casts that change nothing.
import * as builtin from "../../dialects/builtin/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as ub from "../../dialects/ub/index.ts";
import type { Attr } from "../../ir/attributes.ts";
import { arrayType, type Type } from "../../ir/types.ts";
import { toBits } from "../../numeric/meaning.ts";
import type { Allocation } from "../allocation.ts";
import type { Compiler, Executor, Executors } from "../code.ts";
import { checkHoldable, filled } from "../codecs.ts";
import type { Machine } from "../machine.ts";
import { type Datum, Fault, Unknown } from "../values.ts";

export function zeroOf({ layout, memory }: Machine, type: Type): Datum {
  return filled(type, (scalar) => (scalar.kind === "pointer" ? memory.nullPointer : toBits(0, layout.bitSize(scalar))));
}

function valueOfContents(c: Compiler, contents: llvm.Contents): Datum {
  const { type } = contents;
  switch (contents.kind) {
    case "scalar":
      return type.kind === "index" ? toBits(contents.bits, c.width(type)) : contents.bits;
    case "members":
      return contents.members.map((member) => valueOfContents(c, member));
    case "zero":
      return zeroOf(c.machine, type);
    case "undefined":
      return undefOf(c, type);
    case "address":
      throw new Fault("the interpreter cannot read a symbol in a constant; use 'llvm.mlir.addressof'");
  }
}

/** A splat is short in the input however long it is in memory, but each element is made apart unless it is zero. */
export function checkSplat(attr: Attr | undefined, type: Type): void {
  if (attr?.kind === "dense" && attr.isSplat && attr.bits[0]) checkHoldable(type);
}

function contentsOf(attr: Attr, type: Type): llvm.Contents {
  checkSplat(attr, type);
  const contents = llvm.attrContents(attr, type);
  if (!contents) throw new Fault("the interpreter cannot read this kind of constant");
  return contents;
}

function undefOf(c: Compiler, type: Type): Datum {
  const lane = new Unknown(c.cause("undef", "it is written out"));
  return filled(type, () => lane);
}

/** Fills memory that is all zeros with an array of `element`. */
export function writeElements({ layout }: Machine, to: Allocation, elements: Attr, element: Type): void {
  const contents = contentsOf(elements, arrayType(to.bytes.length / layout.stride(element), element));
  if (contents.kind !== "zero") to.bytes.set(llvm.contentsBytes(contents, layout).bytes);
}

export const constant: Executor = (c, op) =>
  c.constant(op, (type) => valueOfContents(c, contentsOf(c.ir.attr(op, "value")!, type)));

const poison: Executor = (c, op) =>
  c.constant(op, (type) => {
    const isWhole = type.kind !== "vector" && type.kind !== "array" && type.kind !== "struct";
    const lane = new Unknown(c.cause(isWhole ? "poison" : "filler", "it is written out"));
    return filled(type, () => lane);
  });

/** For casts that change no value. */
export const forward: Executor = (c, op) => c.move(c.inputs(op)[0], c.outputs(op)[0], 1);

/** What a partial lowering leaves between an index and the integer of its width. */
const conversionCast: Executor = (c, op) => {
  const types = c.ir.types([...c.ir.operands(op), ...c.ir.results(op)]);
  const [from, to] = types;
  const isScalar = (type: Type): boolean => type.kind === "int" || type.kind === "index";
  const keepsValue = from === to || (types.every(isScalar) && c.width(from) === c.width(to ?? from));
  if (types.length !== 2 || !c.ir.operandCount(op) || !keepsValue)
    throw new Fault("the interpreter cannot tell what this cast does to a value");
  forward(c, op);
};

export const constantOps: Executors = [
  [[ub.poison, llvm.poison], poison],
  [llvm.undef, (c, op) => c.constant(op, (type) => undefOf(c, type))],
  [llvm.zero, (c, op) => c.constant(op, (type) => zeroOf(c.machine, type))],
  [builtin.unrealizedConversionCast, conversionCast],
];
