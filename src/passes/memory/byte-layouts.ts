// Restates in bytes whatever is laid out by a type that the target lacks, so that the layout stays exact.
import type { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Vocabulary } from "../../dialects/vocabulary.ts";
import { type Attr, arrayAttr, intAttr, stringAttr, symbolAttr, typeAttr } from "../../ir/attributes.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { type Dict, dict } from "../../ir/dict.ts";
import { symbolsOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { arrayType, type IntType, i8, i64, intType, pointerType, structType, type Type } from "../../ir/types.ts";
import type { Target } from "../../target/target.ts";
import { Legality, legalityOf } from "../composites/legality.ts";
import { type Image, imageOf } from "./initializers.ts";

const POINTEE_ATTRS = ["llvm.byval", "llvm.byref", "llvm.sret"];

export class ByteLayouts {
  /** The widest integer that the target has, up to a pointer's width. */
  readonly offsetType: IntType;
  private readonly ir: Ir;
  private readonly legality: Legality;
  /** For an initializer made of ops, which must be on types that the target can compute with. */
  private readonly strict: Legality;
  private symbols: Map<string, Op> | undefined = undefined;

  constructor(
    private readonly build: Build,
    private readonly layout: DataLayout,
    private readonly target: Target,
  ) {
    this.ir = build.ir;
    // Memory may hold any integer that the target can load, whether or not it can compute on it.
    this.legality = new Legality({ ...target, integerWidths: [...target.accesses.keys()] }, layout);
    this.strict = legalityOf(target, layout);
    this.offsetType = intType(Math.min(layout.pointerWidth(), target.integerWidths.at(-1)!));
  }

  private isComputable(type: Type): boolean {
    return type.kind === "int" && this.target.integerWidths.includes(type.width);
  }

  private asBytes(type: Type): Type {
    return arrayType(Math.max(1, this.layout.stride(type)), i8);
  }

  private retype(op: Op, name: string, type: Type): void {
    const attrs = this.ir.attrs(op);
    const alignment = attrs.get("alignment") ?? intAttr(i64, this.layout.alignment(attrs.typeAt(name)!));
    this.ir.setAttrs(op, attrs.with(name, typeAttr(type)).with("alignment", alignment));
  }

  alloca(op: Op): void {
    const type = this.ir.attrs(op).typeAt("elem_type")!;
    if (!this.legality.stores(type)) this.retype(op, "elem_type", this.asBytes(type));
    const count = this.ir.operand(op, 0);
    if (!this.isComputable(this.ir.type(count))) this.ir.setOperand(op, 0, this.build.resize(count, this.offsetType));
  }

  /** Of a function or a call. */
  parameters(op: Op): void {
    const restate = (attrs: Dict): Attr => {
      const name = POINTEE_ATTRS.find((each) => attrs.has(each));
      const type = name && attrs.typeAt(name);
      if (!type || this.legality.stores(type)) return attrs;
      const alignment = attrs.get("llvm.align") ?? intAttr(i64, this.layout.alignment(type));
      return attrs.with(name, typeAttr(structType([this.asBytes(type)]))).with("llvm.align", alignment);
    };
    const list = (this.ir.attrs(op).find("arg_attrs", "array")?.elements ?? []) as readonly Dict[];
    const restated = list.map(restate);
    if (restated.some((attrs, i) => attrs !== list[i])) this.ir.setAttr(op, "arg_attrs", arrayAttr(restated));
  }

  getelementptr(op: Op): void {
    const { ir, build, offsetType } = this;
    if (this.legality.stores(ir.attrs(op).typeAt("elem_type")!)) {
      for (let i = 1; i < ir.operandCount(op); i++) {
        if (this.isComputable(ir.operandType(op, i))) continue;
        ir.setOperand(op, i, build.resize(ir.operand(op, i), offsetType, true));
      }
      return;
    }
    const { terms, offset } = llvm.gepDisplacement(ir, op, this.layout);
    const bytes = terms.reduce(
      (sum, { value: index, stride }) =>
        build.add(build.mul(build.resize(index, offsetType, true), BigInt(stride)), sum),
      build.int(offsetType, offset),
    );
    ir.replaceOp(op, [llvm.buildGep(build, ir.operand(op, 0), i8, [{ value: bytes }])]);
  }

  global(op: Op): void {
    const { ir } = this;
    const type = ir.attrs(op).typeAt("global_type")!;
    if ((ir.body(op) ? this.strict : this.legality).stores(type)) return;
    const contents = llvm.initialContents(ir, op);
    if (!contents) return void this.retype(op, "global_type", this.asBytes(type));
    const image = imageOf(ir, this.layout, op, contents);
    if (ir.body(op)) ir.eraseBlock(ir.body(op));
    ir.setAttr(op, "value", undefined);
    if (image?.bytes.length && !image.relocations.length) {
      this.retype(op, "global_type", this.asBytes(type));
      return void ir.setAttr(op, "value", textOf(image.bytes));
    }
    const { build } = this;
    build.atEnd(ir.createBlock(ir.region(op)));
    const blank = contents.kind === "undefined" ? llvm.undef : llvm.zero;
    const value = image?.relocations.length ? this.withPointers(image) : build.value(blank, [], this.asBytes(type));
    build.op(llvm.returnOp, [value]);
    this.retype(op, "global_type", ir.type(value));
  }

  /** A packed struct of the pointers and the bytes between them. */
  private withPointers(image: Image): Value {
    const { build } = this;
    const members: Value[] = [];
    let end = 0;
    const bytesUpTo = (offset: number): void => {
      const attrs = dict({ value: textOf(image.bytes.subarray(end, offset)) });
      if (offset > end) members.push(build.value(llvm.constant, [], arrayType(offset - end, i8), attrs));
    };
    for (const relocation of image.relocations) {
      bytesUpTo(relocation.at);
      members.push(this.pointer(relocation));
      end = relocation.at + this.layout.storeSize(relocation.type);
    }
    bytesUpTo(image.bytes.length);
    return new Vocabulary(build).gather(members, structType(this.ir.types(members), true));
  }

  private pointer({ symbol, offset, type }: llvm.Relocation): Value {
    const { ir, build } = this;
    this.symbols ??= symbolsOf(ir, ir.module);
    const own = pointerType(ir.attrs(this.symbols.get(symbol)!).int("addr_space"));
    const start = build.value(llvm.addressof, [], own, dict({ global_name: symbolAttr(symbol) }));
    const pointer = llvm.buildByteOffset(build, start, offset);
    if (type === own) return pointer;
    return build.value(type.kind === "pointer" ? llvm.addrspacecast : llvm.ptrtoint, [pointer], type);
  }
}

function textOf(bytes: Uint8Array): Attr {
  return stringAttr(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
