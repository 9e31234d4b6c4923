// Makes the ops that give constants, once each, at the start of a function or initializer.
import * as llvm from "../dialects/llvm/index.ts";
import { type Attr, denseArrayAttr, intAttr } from "../ir/attributes.ts";
import { denseAttr } from "../ir/dense.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { type Block, type Op, SideTable, type Value } from "../ir/handles.ts";
import type { OpDef } from "../ir/op-def.ts";
import { elementCount, i32, i64, type ShapedType, type Type, tensorType, vectorType, widthOf } from "../ir/types.ts";
import { type Bits, toBits } from "../numeric/meaning.ts";
import type { Constant, Constants } from "./constants.ts";

/** The builtin type that holds the numbers of nested arrays and vectors. */
function denseType(type: Type): ShapedType | undefined {
  const shape: number[] = [];
  let inner = type;
  for (; inner.kind === "array"; inner = inner.element) shape.push(inner.length);
  const element = inner.kind === "vector" ? inner.element : inner;
  if (element === type || (element.kind !== "int" && element.kind !== "float")) return undefined;
  if (inner.kind !== "vector") return tensorType(shape, element);
  return shape.length ? (shape.includes(0) ? undefined : vectorType([...shape, inner.length], element)) : inner;
}

/** Adds the numbers of a constant to `bits`, and says whether it holds nothing else. */
function flatten(constant: Constant, bits: Bits[]): boolean {
  if (constant.form === "aggregate") return constant.parts.every((part) => flatten(part, bits));
  if (constant.form === "scalar") bits.push(constant.attr.bits);
  else if (constant.form === "bytes") for (const character of constant.attr.value) bits.push(character.charCodeAt(0));
  else return false;
  return true;
}

/** The attribute that says all of a constant, if there is one. */
export function constantAttr(constant: Constant): Attr | undefined {
  if (constant.form === "scalar" || constant.form === "bytes") return constant.attr;
  const type = denseType(constant.type);
  if (!type) return undefined;
  if (constant.form === "zero")
    return denseAttr(type, elementCount(type.shape!) ? [toBits(0, widthOf(type.element))] : []);
  const bits: Bits[] = [];
  return flatten(constant, bits) ? denseAttr(type, bits) : undefined;
}

export class ConstantOps {
  private block = 0 as Block;
  private last: Op | undefined = undefined;
  private loc = 0;
  /** Values below this belong to earlier functions. */
  private firstValue = 0;
  private readonly values = new SideTable<number, Value>();

  constructor(readonly constants: Constants) {}

  startIn(block: Block): void {
    this.block = block;
    this.last = undefined;
    this.firstValue = this.constants.p.ir.valueLimit;
  }

  /** `loc` is the place of the first use. */
  valueOf(constant: Constant, loc: number): Value {
    const known = this.values.get(constant.id);
    return known >= this.firstValue ? (known as Value) : this.place(constant, loc);
  }

  protected place(constant: Constant, loc: number): Value {
    this.loc = loc;
    const value = this.create(constant);
    this.values.set(constant.id, value);
    return value;
  }

  private create(constant: Constant): Value {
    const { type } = constant;
    const earlier = constant.form === "scalar" && this.values.get(constant.id);
    if (earlier) return this.again(earlier, type);
    const attr = constantAttr(constant);
    if (attr) return this.add(llvm.constant, [], type, noAttrs.with("value", attr));
    switch (constant.form) {
      case "op":
        return this.add(
          constant.def,
          constant.parts.map((part) => this.valueOf(part, this.loc)),
          type,
          constant.attrs,
        );
      case "aggregate":
        return this.assemble(type, constant.parts);
      default:
        return this.add(
          constant.form === "zero" ? llvm.zero : constant.form === "undef" ? llvm.undef : llvm.poison,
          [],
          type,
        );
    }
  }

  /** Copies a number that an earlier function has, which spares finding its attributes and shape. */
  private again(earlier: Value, type: Type): Value {
    const { ir } = this.constants.p;
    const original = ir.definingOp(earlier)!;
    const value = this.add(llvm.constant, [], type, ir.attrs(original));
    ir.noteShape(this.last!, ir.shapes.of(original));
    return value;
  }

  private assemble(type: Type, parts: readonly Constant[]): Value {
    const members = parts.map((part) => this.valueOf(part, this.loc));
    return members.reduce(
      (whole, member, i) => {
        if (type.kind !== "vector")
          return this.add(llvm.insertvalue, [whole, member], type, noAttrs.with("position", denseArrayAttr(i64, [i])));
        const lane = this.add(llvm.constant, [], i32, noAttrs.with("value", intAttr(i32, i)));
        return this.add(llvm.insertelement, [whole, member, lane], type);
      },
      this.add(llvm.undef, [], type),
    );
  }

  private add(def: OpDef, operands: readonly Value[], type: Type, attrs: Dict = noAttrs): Value {
    const { ir } = this.constants.p;
    const op = ir.createOp(def, operands, [type], attrs, this.loc);
    ir.insert(op, this.block, this.last ? ir.nextOp(this.last) : ir.firstOp(this.block));
    this.last = op;
    return ir.result(op);
  }
}
