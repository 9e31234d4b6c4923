// Loads and stores of integers whose width is not a power of two. Each piece of a load is read where the load was.
import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { alignmentAt, powerOfTwoCeiling } from "../../ir/data-layout.ts";
import type { Dict } from "../../ir/dict.ts";
import { isOrdered } from "../../ir/effects.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { intType, type Type, vectorType, widthOf } from "../../ir/types.ts";
import { bytesType, type Piece } from "../../rewrite/bytes.ts";
import { MAX_EMULATED_WIDTH } from "../../support/limits.ts";
import type { Target } from "../../target/target.ts";
import { type Combine, integerWidth, is, match, never, type Site, usersOf } from "./site.ts";

/** With logical addressing, `legalize-memory` goes straight to words. */
const hasPointers = (target: Target): boolean => target.addressing === "physical";

const sizeOf = (width: number): number => Math.ceil(width / 8);

/** The width of a load or store of an odd integer that may be cut up, or else 0. */
function oddWidth(ir: Ir, op: Op): number {
  const width = integerWidth(llvm.accessedType(ir, op));
  return width & (width - 1) && width <= MAX_EMULATED_WIDTH && !isOrdered(ir, op) ? width : 0;
}

/** The size of the largest access that fits `room` bytes. Bytes and halves are the last resort of any target. */
function largestAccess(target: Target, room: number): number {
  return Math.max(...[8, 16, ...target.accesses.keys()].map(sizeOf).filter((size) => size <= room));
}

/** Cuts `size` bytes into accesses, largest first. */
function cut(target: Target, size: number): { offset: number; type: Type }[] {
  const cuts = [];
  for (let offset = 0; offset < size; offset += largestAccess(target, size - offset))
    cuts.push({ offset, type: bytesType(largestAccess(target, size - offset)) });
  return cuts;
}

/** These describe the whole access, or the type in the source. */
const pieceAttrs = (ir: Ir, op: Op): Dict => ir.attrs(op).with("tbaa", undefined).with("invariantGroup", undefined);

function addressAt({ ir, rewriter, layout }: Site, op: Op, offset: number): [address: Value, alignment: number] {
  const address = llvm.buildByteOffset(rewriter, llvm.accessedPointer(ir, op), offset);
  return [address, alignmentAt(llvm.alignmentOf(ir, op, layout), offset)];
}

function loadAt(site: Site, load: Op, offset: number, type: Type): Value {
  return llvm.buildLoad(site.rewriter, type, ...addressAt(site, load, offset), pieceAttrs(site.ir, load));
}

function storeAt(site: Site, store: Op, offset: number, value: Value): void {
  llvm.buildStore(site.rewriter, value, ...addressAt(site, store, offset), pieceAttrs(site.ir, store));
}

function loadPieces(site: Site, load: Op, width: number): Piece[] {
  return cut(site.target, sizeOf(width)).map(({ offset, type }) => ({
    offset,
    value: loadAt(site, load, offset, type),
  }));
}

/** The offset of the `size` bytes that lie above the `below` least significant ones, among `total`; and the reverse. */
function mirrored({ layout }: Site, below: number, size: number, total: number): number {
  return layout.bigEndian ? total - below - size : below;
}

// load i56  =>  i32 at 0, i16 at 4 and i8 at 6, and the same for a store
export const expandOddAccess: Combine = {
  name: "expand-odd-access",
  roots: [llvm.load, llvm.store],
  suits: oddWidth,
  gains: hasPointers,
  rewrite(site, op) {
    const { ir, bytes } = site;
    const width = oddWidth(ir, op);
    if (!width) return undefined;
    if (ir.def(op) === llvm.load) return bytes.assemble(loadPieces(site, op, width), ir.resultType(op));
    const whole = bytes.toInteger(ir.operand(op, 0));
    for (const { offset, type } of cut(site.target, sizeOf(width)))
      storeAt(site, op, offset, bytes.extract(whole, offset, type));
    return [];
  },
};

/** The plain stores of a value. */
function storesOf(ir: Ir, value: Value): Op[] {
  if (integerWidth(ir.type(value)) > MAX_EMULATED_WIDTH) return [];
  return usersOf(ir, value).filter((user) => ir.def(user) === llvm.store && !isOrdered(ir, user));
}

/** Stores the loaded `pieces` of an integer of `width` bits, cut off or extended to what `store` takes. */
function storePieces(site: Site, store: Op, pieces: readonly Piece[], width: number, signed: boolean): void {
  const { ir, ops, layout, target } = site;
  const storedWidth = integerWidth(ir.operandType(store, 0));
  const total = sizeOf(storedWidth);
  let done = 0;
  // What lies above the stored width in its last byte is written as zero, as by the store itself.
  const put = (value: Value, size: number): void => {
    const kept = ops.resize(value, intType(Math.min(8 * size, storedWidth - 8 * done)));
    storeAt(site, store, mirrored(site, done, size, total), ops.resize(kept, bytesType(size)));
    done += size;
  };
  const ascending = (layout.bigEndian ? pieces.toReversed() : pieces).map(({ value }) => value);
  const last = ascending.pop()!;
  for (const value of ascending) if (done < total) put(value, Math.min(sizeOf(widthOf(ir.type(value))), total - done));
  if (done === total) return;
  const top = ops.resize(last, intType(width - 8 * done));
  const size = largestAccess(target, total - done);
  const topSize = size < sizeOf(width) - done ? total - done : size;
  put(storedWidth > width ? ops.resize(top, bytesType(topSize), signed) : last, topSize);
  while (done < total) {
    const type = bytesType(largestAccess(target, total - done));
    const sign = signed ? ops.with(arith.shrsi, top, widthOf(ir.type(top)) - 1) : undefined;
    put(sign ? ops.resize(sign, type, true) : ops.int(type, 0), type.width / 8);
  }
}

// store(load i56)  =>  each piece stored as it was loaded, also through one trunc, zext or sext
export const forwardOddCopy: Combine = {
  name: "forward-odd-copy",
  roots: [llvm.load],
  suits: oddWidth,
  gains: hasPointers,
  rewrite(site, load) {
    const { ir, rewriter } = site;
    const width = oddWidth(ir, load);
    const loaded = ir.result(load);
    if (!width) return undefined;
    const casts = usersOf(ir, loaded).filter((user) => is(ir, user, arith.trunci, arith.extui, arith.extsi));
    const stores = [loaded, ...casts.map((cast) => ir.result(cast))].flatMap((value) => storesOf(ir, value));
    if (!stores.length) return undefined;
    const pieces = loadPieces(site, load, width);
    const whole = site.bytes.assemble(pieces, ir.type(loaded));
    for (const store of stores) {
      rewriter.before(store);
      storePieces(site, store, pieces, width, match(ir, ir.operand(store, 0), arith.extsi) !== undefined);
      rewriter.erase(store);
    }
    return whole;
  },
};

/** The users of an odd load, if they are all casts of this kind. */
function onlyCasts(ir: Ir, load: Op, def: typeof arith.trunci): Op[] | undefined {
  const users = oddWidth(ir, load) ? usersOf(ir, ir.result(load)) : [];
  return users.length && users.every((user) => is(ir, user, def)) ? users : undefined;
}

function replaceCasts({ ir, ops, rewriter }: Site, casts: readonly Op[], value: Value): [] {
  for (const cast of casts) rewriter.replace(cast, [ops.resize(value, ir.resultType(cast))]);
  return [];
}

// trunc(load i56) to i16  =>  load i16
export const narrowTruncatedLoad: Combine = {
  name: "narrow-truncated-load",
  roots: [llvm.load],
  suits: oddWidth,
  rewrite(site, load) {
    const { ir } = site;
    const truncs = onlyCasts(ir, load, arith.trunci);
    if (!truncs) return undefined;
    const size = sizeOf(truncs.reduce((widest, trunc) => Math.max(widest, widthOf(ir.resultType(trunc))), 0));
    const total = sizeOf(oddWidth(ir, load));
    if (size === total) return undefined;
    return replaceCasts(site, truncs, loadAt(site, load, mirrored(site, 0, size, total), bytesType(size)));
  },
};

// zext(load i24)  =>  load i32 & 0xffffff
export const widenExtendedLoad: Combine = {
  name: "widen-extended-load",
  roots: [llvm.load],
  suits: oddWidth,
  gains: never,
  rewrite(site, load) {
    const { ir, ops, layout, target } = site;
    const extensions = onlyCasts(ir, load, arith.extui);
    if (!extensions) return undefined;
    const width = oddWidth(ir, load);
    const size = powerOfTwoCeiling(sizeOf(width));
    const extra = size - sizeOf(width);
    const readable = site.readable.at(llvm.accessedPointer(ir, load), layout);
    if (!target.accesses.has(8 * size) || (extra && readable.size < size)) return undefined;
    // The function may have stored poison next to the value, which must not get into it.
    const wide =
      extra && readable.isSlot
        ? ops.bitcast(ops.freeze(loadAt(site, load, 0, vectorType([size], intType(8)))), bytesType(size))
        : loadAt(site, load, 0, bytesType(size));
    const low = layout.bigEndian ? ops.with(arith.shrui, wide, 8 * extra) : wide;
    return replaceCasts(site, extensions, ops.with(arith.andi, low, (1n << BigInt(width)) - 1n));
  },
};

// store(trunc x to i96)  =>  store of 3 of the 4 lanes of x
export const vectorTruncatedStore: Combine = {
  name: "vector-truncated-store",
  roots: [llvm.store],
  suits: oddWidth,
  // OpenCL may write all four lanes' bytes for a vector of three.
  gains: never,
  rewrite(site, store) {
    const { ir, ops, layout, target } = site;
    const laneWidth = oddWidth(ir, store) / 3;
    const trunc = match(ir, ir.operand(store, 0), arith.trunci);
    if (!trunc || !target.accesses.get(laneWidth)?.includes(3)) return undefined;
    const source = ops.resize(ir.operand(trunc, 0), intType(4 * laneWidth));
    const lanes = ops.bitcast(source, vectorType([4], intType(laneWidth)));
    storeAt(site, store, 0, ops.shuffle(lanes, layout.bigEndian ? [1, 2, 3] : [0, 1, 2]));
    return [];
  },
};
