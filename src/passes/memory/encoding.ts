// A pointer as an integer, for `ptrtoint` and for keeping it in memory: its root's tag above its signed offset.
//
// Null is zero, and differences and low bits within a root are those of real addresses.
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { i32, intType, type PointerType, widthOf } from "../../ir/types.ts";
import { type Address, type AddressBuild, addressIn } from "./addresses.ts";
import type { Root } from "./roots.ts";

/** An integer below this is not an address, but null with an offset, such as Rust's pointer to an empty slice. */
export const NULL_PAGE = 4096;
/** A pointer of under 64 bits has room for only a short tag. */
const SHORT_TAG_BITS = 8;

export const offsetBits = (pointerWidth: number): number => (pointerWidth >= 64 ? 32 : pointerWidth - SHORT_TAG_BITS);

export function encode(
  build: AddressBuild,
  layout: DataLayout,
  address: Address,
  tag: Value,
  type: PointerType,
): Value {
  const integer = intType(layout.bitSize(type));
  const start = build.shl(build.resize(tag, integer), BigInt(offsetBits(integer.width)));
  return build.add(start, build.resize(build.count(address, 1), integer, true));
}

/** `bits` is known to be a multiple of `unit` bytes into one of `roots`. */
export function decode(
  build: AddressBuild,
  op: Op,
  bits: Value,
  { roots, unit }: Pick<Address, "roots" | "unit">,
  tagOf: (root: Root) => number,
): Address {
  const shift = offsetBits(widthOf(build.ir.type(bits)));
  const overflows = (root: Root): boolean =>
    root.space !== "null" && ((root.size ?? Infinity) >= 2 ** (shift - 1) || tagOf(root) >= 2 ** SHORT_TAG_BITS);
  const targets = roots.filter((root) => root.space !== "null");
  if (shift < 32 && targets.length > 1 && roots.some(overflows)) {
    const problem = "this pointer went through memory or an integer, and may point into one of several buffers";
    build.ir.fail(op, `${problem}; that needs 64-bit pointers, so compile the source for a 64-bit triple`);
  }
  let tag = build.word(targets.length && tagOf(targets[0]));
  if (targets.length > 1) {
    // Rounding makes up for what a negative offset borrowed.
    tag = build.resize(build.shrU(build.add(bits, 1n << BigInt(shift - 1)), BigInt(shift)), i32);
  } else if (roots.length > 1) tag = build.select(build.compare("uge", bits, BigInt(NULL_PAGE)), tag, 0n);
  const low = build.resize(bits, i32);
  const bytes = shift < 32 ? build.sub(low, build.shl(tag, BigInt(shift))) : low;
  return addressIn(
    { roots, tag: roots.length > 1 ? tag : undefined },
    build.shrS(bytes, BigInt(Math.log2(unit))),
    unit,
  );
}
