// Where the elements of a memref lie.
import { DYNAMIC, type MemRefType } from "../../ir/types.ts";

/** In elements. NaN stands for what is known only at run time. */
export interface StridedLayout {
  readonly strides: readonly number[];
  readonly offset: number;
}

const STRIDED = /^strided<\[(.*)\](?:, offset: (.*))?>$/;

/** Undefined for a layout that is neither the identity nor strided. `sizes` may fill in the dynamic ones. */
export function stridedLayout(type: MemRefType, sizes = type.shape): StridedLayout | undefined {
  if (!sizes) return undefined;
  if (type.layout) {
    const [, strides, offset = "0"] = STRIDED.exec(String(type.layout)) ?? [];
    return strides === undefined
      ? undefined
      : { strides: strides ? strides.split(",").map(Number) : [], offset: Number(offset) };
  }
  const product = (count: number, size: number): number => (size === DYNAMIC ? Number.NaN : count * size);
  return { strides: sizes.map((_, i) => sizes.slice(i + 1).reduce(product, 1)), offset: 0 };
}
