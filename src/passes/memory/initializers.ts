// The bytes that a global starts with.
import * as llvm from "../../dialects/llvm/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import type { Attr } from "../../ir/attributes.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { symbolName } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { fromByteString } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { type Type, type VectorType, widthOf } from "../../ir/types.ts";
import { type Bits, toSigned } from "../../numeric/meaning.ts";
import { partsOf } from "../../rewrite/bytes.ts";
import { forEachPiece, memberAt, scalarBits } from "../composites/shapes.ts";
import { stepsOf } from "./offsets.ts";
import { WORD, wordsIn } from "./roots.ts";

/** A pointer among the bytes: `type` at offset `at` points `addend` bytes into the global `symbol`. */
export interface Relocation {
  readonly at: number;
  readonly type: Type;
  readonly symbol: string;
  readonly addend: number;
}

const ADDRESS_CASTS = [llvm.addrspacecast, llvm.ptrtoint, llvm.inttoptr, llvm.bitcast];

export const hasInitializer = (ir: Ir, global: Op): boolean => ir.attrs(global).has("value") || Boolean(ir.body(global));

/** Padding and undefined values are zero. */
export class Image {
  readonly relocations: Relocation[] = [];
  readonly size: number;
  /** Absent while all are zero, since a zeroed global may be far larger than its text. */
  private content: Uint8Array | undefined = undefined;

  constructor(
    private readonly ir: Ir,
    private readonly layout: DataLayout,
    private readonly global: Op,
  ) {
    const type = ir.attrs(global).typeAt("global_type")!;
    this.size = layout.stride(type);
    const value = ir.attr(global, "value");
    if (value) this.putConstant(value, type, 0);
    else if (ir.body(global)) this.putValue(ir.operand(ir.lastOp(ir.body(global))!, 0), 0);
  }

  get isZero(): boolean {
    return !this.content;
  }

  /** Padded to whole words. */
  get bytes(): Uint8Array {
    if (!this.content) {
      this.ir.checkGrowth(this.global, wordsIn(this.size));
      this.content = new Uint8Array(WORD * Math.max(1, wordsIn(this.size)));
    }
    return this.content;
  }

  /** Little-endian. One word stands for all where they are zero. */
  words(): number[] {
    if (this.isZero) return [0];
    const view = new DataView(this.bytes.buffer);
    return Array.from({ length: view.byteLength / WORD }, (_, i) => view.getUint32(WORD * i, true));
  }

  putBits(bits: Bits, at: number, size: number): void {
    if (!bits && this.isZero) return;
    const { bytes } = this;
    for (let i = 0; i < size; i++) {
      const byte = typeof bits === "bigint" ? Number((bits >> BigInt(8 * i)) & 255n) : i < WORD ? bits >>> (8 * i) : 0;
      bytes[at + (this.layout.bigEndian ? size - 1 - i : i)] = byte;
    }
  }

  private putConstant(attr: Attr, type: Type, at: number): void {
    const isZeroSplat = attr.kind === "dense" && attr.bits.length === 1 && !attr.bits[0];
    if (isZeroSplat || attr.kind === "dialect" || attr.kind === "opaque") return;
    this.ir.checkGrowth(this.global, wordsIn(this.layout.storeSize(type)));
    const scalars = scalarBits(attr, type);
    let next = 0;
    forEachPiece(this.layout, type, at, (piece, offset) => {
      const count = piece.kind === "vector" ? piece.length : 1;
      const bits = piece.kind === "vector" ? this.packed(scalars.slice(next, next + count), piece) : scalars[next];
      this.putBits(bits ?? 0, offset, this.layout.storeSize(piece));
      next += count;
    });
  }

  private packed(lanes: (Bits | undefined)[], type: VectorType): bigint {
    const highFirst = this.layout.bigEndian ? lanes : lanes.reverse();
    return highFirst.reduce<bigint>((bits, lane) => (bits << BigInt(widthOf(type))) | BigInt(lane ?? 0), 0n);
  }

  private putValue(value: Value, at: number): void {
    const { ir, layout } = this;
    const inserts: { part: Value; offset: number }[] = [];
    let base = value;
    for (let step = this.insertion(base); step; step = this.insertion(base)) {
      inserts.push(step);
      base = step.into;
    }
    const op = ir.definingOp(base)!;
    if (ir.constant(base)) this.putConstant(ir.constant(base)!, ir.type(base), at);
    else if (ir.def(op) === vector.fromElements) {
      for (const lane of partsOf(layout, ir.type(base))) this.putValue(ir.operand(op, lane.index), at + lane.offset);
    } else if (ir.def(op) !== llvm.zero && !ir.def(op).has(Trait.Undefined)) this.putAddress(base, at);
    for (const { part, offset } of inserts.reverse()) {
      this.content?.fill(0, at + offset, at + offset + layout.storeSize(ir.type(part)));
      this.putValue(part, at + offset);
    }
  }

  private insertion(value: Value): { into: Value; part: Value; offset: number } | undefined {
    const { ir, layout } = this;
    const op = ir.definingOp(value)!;
    const [def, operands] = [ir.def(op), ir.operands(op)];
    if (def === llvm.insertvalue) {
      return { into: operands[0], part: operands[1], offset: this.offsetAt(ir.type(value), ir.attrs(op).ints("position")!) };
    }
    if (def !== vector.insert && def !== llvm.insertelement) return undefined;
    const [into, part] = def === vector.insert ? [operands[1], operands[0]] : operands;
    const lane = operands.length > 2 ? ir.constantBits(operands[2]) : ir.attrs(op).ints("static_position")![0];
    if (lane === undefined || layout.bitSize(ir.type(part)) % 8) this.refuse(op);
    return { into, part, offset: Number(lane) * layout.storeSize(ir.type(part)) };
  }

  private offsetAt(whole: Type, position: readonly number[]): number {
    let [type, offset] = [whole, 0];
    for (const index of position) {
      const member = memberAt(type, index);
      offset += type.kind === "struct" ? this.layout.memberOffset(type, index) : index * this.layout.stride(member);
      type = member;
    }
    return offset;
  }

  private putAddress(value: Value, at: number): void {
    const { ir, layout } = this;
    const type = ir.type(value);
    let [op, addend] = [ir.definingOp(value)!, 0n];
    while (ir.def(op) === llvm.getelementptr || ADDRESS_CASTS.includes(ir.def(op))) {
      if (ir.def(op) === llvm.getelementptr) addend += this.constantOffset(op);
      op = ir.definingOp(ir.operand(op, 0))!;
    }
    const bits = ir.def(op) === llvm.zero ? 0 : ir.constantBits(ir.result(op));
    if (bits !== undefined) this.putBits(BigInt(bits) + addend, at, layout.storeSize(type));
    else if (ir.def(op) !== llvm.addressof) this.refuse(op);
    else this.relocations.push({ at, type, symbol: ir.attrs(op).symbol("global_name")!, addend: Number(addend) });
  }

  private constantOffset(gep: Op): bigint {
    const { ir } = this;
    const { steps, constant } = stepsOf(ir, this.layout, gep);
    return steps.reduce((sum, [index, stride]) => {
      const bits = ir.constantBits(index) ?? this.refuse(gep);
      return sum + BigInt(toSigned(bits, widthOf(ir.type(index)))) * BigInt(stride);
    }, constant);
  }

  private refuse(op: Op): never {
    const name = fromByteString(symbolName(this.ir, this.global));
    const problem = `the initializer of '${name}' uses '${this.ir.def(op).name}', whose result is not known until launch`;
    return this.ir.fail(op, `${problem}; compute the value in the kernel`);
  }
}
