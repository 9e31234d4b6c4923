// Reads and writes the scalars of a value in its bytes, and follows them through a signature that a pass has split.
import type { Indefinite, Input, Result } from "../../interpreter/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Type } from "../../ir/types.ts";
import { bytesOf } from "../../numeric/meaning.ts";
import { isComposite } from "../../passes/composites/legality.ts";
import { membersOf, scalarTypes } from "../../passes/composites/shapes.ts";

export interface Scalar {
  readonly type: Type;
  readonly width: number;
  /** Where it starts in the value, counting from the least significant bit. */
  readonly bit: number;
}

export function scalarsIn(layout: DataLayout, type: Type, bit = 0): Scalar[] {
  if (!isComposite(type)) return [{ type, width: layout.bitSize(type), bit }];
  return membersOf(type).flatMap((member, i) => {
    if (type.kind === "struct") return scalarsIn(layout, member, bit + 8 * layout.memberOffset(type, i));
    return scalarsIn(
      layout,
      member,
      bit + i * (type.kind === "vector" ? layout.bitSize(member) : 8 * layout.stride(member)),
    );
  });
}

export function bitsOfBytes(layout: DataLayout, bytes: Uint8Array): bigint {
  return (layout.bigEndian ? bytes : bytes.toReversed()).reduce((bits, byte) => (bits << 8n) | BigInt(byte), 0n);
}

export function bytesOfBits(layout: DataLayout, bits: bigint, length: number): Uint8Array {
  const bytes = bytesOf(bits, length);
  return layout.bigEndian ? bytes.reverse() : bytes;
}

/** Takes from `parts` the widths of those that stand for one scalar: its limbs, low first, or itself in a wider type. */
function takeParts(layout: DataLayout, parts: Type[], whole: Type): number[] {
  const widths: number[] = [];
  for (let covered = 0; parts.length && covered < layout.bitSize(whole); covered += widths.at(-1)!)
    widths.push(layout.bitSize(parts.shift()!));
  return widths;
}

/** The arguments for parameters of the types `now`, which were of the types `before` when `given` was made for them. */
export function splitArguments(
  layout: DataLayout,
  given: readonly Uint8Array[],
  before: readonly Type[],
  now: readonly Type[],
): Input[] {
  const parts = now.flatMap(scalarTypes);
  const limbs = given.flatMap((bytes, i) =>
    scalarsIn(layout, before[i]).flatMap(({ type, width, bit }) => {
      let rest = BigInt.asUintN(width, bitsOfBytes(layout, bytes) >> BigInt(bit));
      return takeParts(layout, parts, type).map((partWidth) => {
        const limb = BigInt.asUintN(partWidth, rest);
        rest >>= BigInt(partWidth);
        return limb;
      });
    }),
  );
  const take = (type: Type): Input => (isComposite(type) ? membersOf(type).map(take) : (limbs.shift() ?? 0n));
  return now.map(take);
}

/** The scalars of results of the types `now`, as those of the types `before`. */
export function joinResults(
  layout: DataLayout,
  results: readonly Result[],
  before: readonly Type[],
  now: readonly Type[],
): Indefinite[] {
  const flatten = (result: Result): Indefinite[] => {
    if (Array.isArray(result)) return result.flatMap(flatten);
    return [typeof result === "bigint" ? { poison: false, bits: result, mask: 0n } : (result as Indefinite)];
  };
  const limbs = results.flatMap(flatten);
  const parts = now.flatMap(scalarTypes);
  return before.flatMap(scalarTypes).map((type) => {
    let poison = false;
    let bits = 0n;
    let mask = 0n;
    let shift = 0n;
    for (const width of takeParts(layout, parts, type)) {
      const limb = limbs.shift()!;
      poison ||= limb.poison;
      bits |= limb.bits << shift;
      mask |= limb.mask << shift;
      shift += BigInt(width);
    }
    const width = layout.bitSize(type);
    return { poison, bits: BigInt.asUintN(width, bits), mask: BigInt.asUintN(width, mask) };
  });
}
