// Reads and writes byte ranges of a value, as loads and stores would if it lay in memory.
//
// Lanes and members are kept apart wherever the range allows. Within one integer, bytes are merged by and/or, which
// spreads poison: a caller that must not spread it freezes what it passes in.
import * as arith from "../dialects/arith/index.ts";
import * as llvm from "../dialects/llvm/index.ts";
import type { Vocabulary } from "../dialects/vocabulary.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import type { Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { type IntType, intType, scalarOf, type Type, widthOf } from "../ir/types.ts";

/** A value that lies `offset` bytes into another. */
export interface Piece {
  readonly offset: number;
  readonly value: Value;
}

/** A member of a struct or array, or a lane of a vector. */
export interface Part {
  readonly index: number;
  readonly offset: number;
  readonly type: Type;
}

/** Whether each member or lane starts at a byte of its own. The lanes of `vector<8xi1>` do not. */
export function hasParts(layout: DataLayout, type: Type): boolean {
  if (type.kind === "vector") return layout.bitSize(type.element) % 8 === 0;
  return type.kind === "struct" || type.kind === "array";
}

/** The parts that have a byte from `start` up to `end`, or all of them, for a type that `hasParts`. */
export function partsOf(layout: DataLayout, type: Type, start = -Infinity, end = Infinity): Part[] {
  const parts: Part[] = [];
  const offer = (index: number, offset: number, part: Type): void => {
    if (offset < end && offset + layout.storeSize(part) > start) parts.push({ index, offset, type: part });
  };
  if (type.kind === "struct") {
    for (const [index, member] of type.members.entries()) offer(index, layout.memberOffset(type, index), member);
  } else if (type.kind === "array" || type.kind === "vector") {
    const step = type.kind === "array" ? layout.stride(type.element) : layout.storeSize(type.element);
    const first = step ? Math.max(0, Math.floor(start / step)) : type.length;
    for (let index = first; index < type.length && index * step < end; index++)
      offer(index, index * step, type.element);
  }
  return parts;
}

export class Bytes {
  private readonly ir: Ir;

  /** `new Bytes(new Vocabulary(build), layout)` builds the core form at `build`'s insertion point. */
  constructor(
    readonly ops: Vocabulary,
    readonly layout: DataLayout,
  ) {
    this.ir = ops.ir;
  }

  /** What a load of `type` gives, `offset` bytes into `value`. */
  extract(value: Value, offset: number, type: Type): Value {
    if (offset === 0 && this.ir.type(value) === type) return value;
    return this.assemble([{ offset: -offset, value }], type);
  }

  /** The value of `type` that these pieces make up. They do not overlap but may stick out. Other bytes are zero. */
  assemble(pieces: readonly Piece[], type: Type): Value {
    const size = this.layout.storeSize(type);
    if (pieces.length === 1) {
      const { offset, value } = pieces[0];
      if (offset === 0 && this.isCastable(this.ir.type(value), type)) return this.cast(value, type);
      const parts = this.partsWithin(pieces[0], size);
      if (parts) return this.assemble(parts, type);
    }
    if (!hasParts(this.layout, type)) return this.fromInteger(this.merge(pieces, size), type);
    const parts = partsOf(this.layout, type).map((part) =>
      this.assemble(this.overlapping(pieces, part.offset, this.layout.storeSize(part.type)), part.type),
    );
    return this.ops.gather(parts, type);
  }

  /** What `into` becomes when `value` is stored `offset` bytes into it. What sticks out is dropped. */
  insert(into: Value, offset: number, value: Value): Value {
    const type = this.ir.type(into);
    const size = this.sizeOf(into);
    const end = offset + this.sizeOf(value);
    if (offset <= 0 && end >= size) return this.extract(value, -offset, type);
    if (!hasParts(this.layout, type)) return this.insertIntoScalar(into, { offset, value });
    return partsOf(this.layout, type, offset, end).reduce((whole, part) => {
      const isCovered = offset <= part.offset && part.offset + this.layout.storeSize(part.type) <= end;
      const replacement = isCovered
        ? this.extract(value, part.offset - offset, part.type)
        : this.insert(this.ops.part(whole, part.index, part.type), offset - part.offset, value);
      return this.ops.withPart(whole, part.index, replacement);
    }, into);
  }

  /** The value of `type` whose every byte is the i8 `byte`, as after a memset. */
  splat(byte: Value, type: Type): Value {
    if (!hasParts(this.layout, type)) return this.fromInteger(this.spread(byte, this.layout.storeSize(type)), type);
    const splats = new Map<Type, Value>();
    const parts = partsOf(this.layout, type).map((part) => {
      if (!splats.has(part.type)) splats.set(part.type, this.splat(byte, part.type));
      return splats.get(part.type)!;
    });
    return this.ops.gather(parts, type);
  }

  /** The bytes of a value with no parts, or of a vector of numbers, as one integer of its store size. */
  toInteger(value: Value): Value {
    const type = this.ir.type(value);
    return this.ops.resize(this.cast(value, intType(this.layout.bitSize(type))), bytesType(this.sizeOf(value)));
  }

  fromInteger(integer: Value, type: Type): Value {
    return this.cast(this.ops.resize(integer, intType(this.layout.bitSize(type))), type);
  }

  private sizeOf(value: Value): number {
    return this.layout.storeSize(this.ir.type(value));
  }

  private isCastable(from: Type, to: Type): boolean {
    if (from === to) return true;
    const isPlain = (type: Type): boolean => type.kind === "pointer" || widthOf(type) > 0;
    return isPlain(from) && isPlain(to) && this.layout.bitSize(from) === this.layout.bitSize(to);
  }

  private cast(value: Value, type: Type): Value {
    const from = this.ir.type(value);
    if (from === type) return value;
    const { build } = this.ops;
    const address = intType(this.layout.bitSize(type));
    if (type.kind === "pointer") {
      if (from.kind === "pointer") return build.value(llvm.addrspacecast, [value], type);
      return build.value(llvm.inttoptr, [this.cast(value, address)], type);
    }
    return this.ops.bitcast(from.kind === "pointer" ? build.value(llvm.ptrtoint, [value], address) : value, type);
  }

  /** The parts of a piece that reach into the first `size` bytes, if it has parts. */
  private partsWithin({ offset, value }: Piece, size: number): Piece[] | undefined {
    const type = this.ir.type(value);
    if (!hasParts(this.layout, type)) return undefined;
    return partsOf(this.layout, type, -offset, size - offset).map((part) => ({
      offset: offset + part.offset,
      value: this.ops.part(value, part.index, part.type),
    }));
  }

  /** The pieces that reach into a range, with offsets from its start. */
  private overlapping(pieces: readonly Piece[], start: number, size: number): Piece[] {
    return pieces
      .filter(({ offset, value }) => offset < start + size && offset + this.sizeOf(value) > start)
      .map(({ offset, value }) => ({ offset: offset - start, value }));
  }

  /** An integer of `size` bytes that holds the pieces in their places. */
  private merge(pieces: readonly Piece[], size: number): Value {
    let merged: Value | undefined;
    for (const piece of pieces) {
      const placed = this.place(piece, size);
      merged = merged ? this.ops.op(arith.ori, [merged, placed]) : placed;
    }
    return merged ?? this.ops.int(bytesType(size), 0);
  }

  private place(piece: Piece, size: number): Value {
    const { ops } = this;
    const own = this.sizeOf(piece.value);
    const start = Math.max(0, piece.offset);
    const end = Math.min(size, piece.offset + own);
    const goesWhole = end - start === own && widthOf(scalarOf(this.ir.type(piece.value))) > 0;
    const parts = goesWhole ? undefined : this.partsWithin(piece, size);
    if (parts) return this.merge(parts, size);
    const dropped = this.bitsBelow(start - piece.offset, end - piece.offset, own);
    const integer = this.toInteger(piece.value);
    const kept = ops.resize(dropped ? ops.with(arith.shrui, integer, dropped) : integer, bytesType(end - start));
    const widened = ops.resize(kept, bytesType(size));
    const shift = this.bitsBelow(start, end, size);
    return shift ? ops.with(arith.shli, widened, shift) : widened;
  }

  /** How many bits of an integer of `size` bytes are less significant than its bytes from `start` up to `end`. */
  private bitsBelow(start: number, end: number, size: number): number {
    return 8 * (this.layout.bigEndian ? size - end : start);
  }

  private insertIntoScalar(into: Value, piece: Piece): Value {
    const size = this.sizeOf(into);
    const start = Math.max(0, piece.offset);
    const end = Math.min(size, piece.offset + this.sizeOf(piece.value));
    const below = this.bitsBelow(start, end, size);
    const bits = 8 * (end - start);
    const kept = size > 4 ? ~(((1n << BigInt(bits)) - 1n) << BigInt(below)) : ~((-1 >>> (32 - bits)) << below);
    const old = this.toInteger(into);
    const placed = this.place(piece, size);
    const merged = this.ops.op(arith.ori, [this.ops.with(arith.andi, old, kept), placed]);
    return this.fromInteger(merged, this.ir.type(into));
  }

  private spread(byte: Value, size: number): Value {
    const type = bytesType(size);
    const known = this.ir.constantBits(byte);
    if (known !== undefined) return this.ops.int(type, (((1n << BigInt(type.width)) - 1n) / 255n) * BigInt(known));
    let spread = this.ops.resize(byte, type);
    for (let filled = 8; filled < type.width; filled *= 2)
      spread = this.ops.op(arith.ori, [spread, this.ops.with(arith.shli, spread, filled)]);
    return spread;
  }
}

export function bytesType(size: number): IntType {
  return intType(8 * size);
}
