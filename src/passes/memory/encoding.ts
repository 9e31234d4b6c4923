// A pointer as an integer, for `ptrtoint` and for keeping it in memory: its root's tag above its signed offset.
//
// Null is zero, and differences and low bits within a root are those of real addresses.
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { i32, intType, type PointerType, widthOf } from "../../ir/types.ts";
import type { Address, AddressBuild } from "./addresses.ts";
import { type Root, WORD } from "./roots.ts";

/** A pointer of under 64 bits has room for only a short tag. */
export const offsetBits = (pointerWidth: number): number => (pointerWidth >= 64 ? 32 : pointerWidth - 8);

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
  const crowded = roots.find(
    (root) => root.space !== "null" && shift < 32 && (root.size ?? Infinity) >= 2 ** (shift - 1),
  );
  if (roots.length > 1 && (crowded || (shift < 32 && roots.some((root) => tagOf(root) > 255)))) {
    const problem = "this pointer went through memory or an integer, and may point into one of several buffers";
    build.ir.fail(op, `${problem}; that needs 64-bit pointers, so compile the source for a 64-bit triple`);
  }
  const tag =
    roots.length > 1
      ? build.resize(build.shrU(build.add(bits, 1n << BigInt(shift - 1)), BigInt(shift)), i32)
      : undefined;
  const start =
    shift < 32 ? build.shl(tag ?? build.word(roots.length && tagOf(roots[0])), BigInt(shift)) : build.word(0);
  const bytes = build.sub(build.resize(bits, i32), start);
  return { roots, tag, base: build.shrS(bytes, BigInt(Math.log2(Math.min(unit, WORD)))), unit, constant: 0 };
}
