// Makes memrefs from their types.

import * as llvm from "../dialects/llvm/index.ts";
import { stridedLayout } from "../dialects/memref/layout.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import { DYNAMIC, elementCount, type MemRefType } from "../ir/types.ts";
import type { Global } from "./globals.ts";
import { Fault, type Pointer, View } from "./values.ts";

/** Where the elements of a memref of that type and those sizes lie. A stride that is not given is the dense one. */
function placement(type: MemRefType, sizes: readonly number[]): Omit<View, "base"> {
  const stated = stridedLayout(type, sizes);
  if (!stated) throw new Fault(`the interpreter takes only strided layouts, but this is '${type.layout}'`);
  const strides = stated.strides.map((stride, i) => (Number.isNaN(stride) ? elementCount(sizes.slice(i + 1)) : stride));
  return { offset: stated.offset || 0, sizes, strides };
}

/** A memref in new memory, which `allocate` gives. */
export function newView(
  layout: DataLayout,
  type: MemRefType,
  sizes: readonly number[],
  allocate: (size: number) => Pointer,
): View {
  const { offset, strides } = placement(type, sizes);
  const length = sizes.includes(0) ? 0 : sizes.reduce((last, size, i) => last + (size - 1) * strides[i], offset) + 1;
  return new View(allocate(length * layout.stride(type.element)), offset, sizes, strides);
}

/** The sizes of a memref over `bytes` bytes, which decide the one that is dynamic. */
export function sizesWithin(layout: DataLayout, { shape = [DYNAMIC], element }: MemRefType, bytes: number): number[] {
  if (shape.filter((size) => size === DYNAMIC).length > 1)
    throw new Fault("a buffer's length can decide only one dynamic size of a memref; make the others static");
  const row = layout.stride(element) * Math.abs(elementCount(shape));
  return shape.map((size) => (size === DYNAMIC ? Math.floor(bytes / (row || 1)) : size));
}

const SCOPES: Record<string, Global["scope"]> = {
  workgroup: "workgroup",
  [llvm.AddressSpace.Local]: "workgroup",
  private: "invocation",
};

/** Who shares memory of this type. */
export function scopeOf({ space }: MemRefType): Global["scope"] {
  return SCOPES[space?.kind === "enum" ? space.keyword : space?.kind === "int" ? space.value : ""] ?? "program";
}
