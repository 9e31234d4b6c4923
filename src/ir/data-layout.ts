// Sizes, alignments and byte order, as LLVM computes them from a module's `dlti.dl_spec`.
import type { Attr } from "./attributes.ts";
import type { Op } from "./handles.ts";
import { intern } from "./interned.ts";
import type { Ir } from "./ir.ts";
import { index, isType, pointerType, type StructType, type Type } from "./types.ts";

/** The `entries` parameter of `#dlti.dl_spec`. */
export type LayoutEntry = readonly [key: Type | string, value: Attr];

interface StructLayout {
  readonly offsets: readonly number[];
  readonly size: number;
  readonly alignment: number;
}

export const alignUp = (offset: number, alignment: number): number => Math.ceil(offset / alignment) * alignment;
export const powerOfTwoCeiling = (n: number): number => (n <= 1 ? 1 : 2 ** Math.ceil(Math.log2(n)));

/** The alignment that is known `offset` bytes past an address with this one. */
export function alignmentAt(alignment: number, offset: number): number {
  return offset % alignment === 0 ? alignment : offset & -offset;
}

/** All sizes and alignments are in bytes, unless the name says bits. */
export class DataLayout {
  readonly bigEndian: boolean;
  readonly indexWidth: number;
  private readonly entries: ReadonlyMap<Type | string, Attr>;
  /** The widths of integers that have an entry, ascending, each with its alignment. */
  private readonly integers: [number, number][] = [];
  private readonly structs = new Map<StructType, StructLayout>();
  private readonly alignments = new Map<Type, number>();

  constructor(entries: readonly LayoutEntry[]) {
    this.entries = new Map(entries);
    const order = this.entries.get("dlti.endianness");
    this.bigEndian = order?.kind === "string" && order.value === "big";
    const width = this.entries.get(index);
    this.indexWidth = width?.kind === "int" ? width.value : 64;
    for (const [key] of entries) {
      if (isType(key) && key.kind === "int") this.integers.push([key.width, this.field(key, 0)! / 8]);
    }
    this.integers.sort((a, b) => a[0] - b[0]);
  }

  private field(type: Type, position: number): number | undefined {
    const entry = this.entries.get(type);
    return entry?.kind === "dense" ? Number(entry.at(position)) : undefined;
  }

  private pointerField(space: number, position: number): number {
    return this.field(pointerType(space), position) ?? this.field(pointerType(), position) ?? 64;
  }

  pointerWidth(space = 0): number {
    return this.pointerField(space, 0);
  }

  /** The bits that hold its value. The lanes of a vector are packed. 0 for a type with no size. */
  bitSize(type: Type): number {
    switch (type.kind) {
      case "int":
      case "float":
        return type.width;
      case "index":
        return this.indexWidth;
      case "pointer":
        return this.pointerWidth(type.space);
      case "vector":
        return type.length * this.bitSize(type.element);
      case "complex":
        return 16 * this.stride(type.element);
      case "array":
        return 8 * type.length * this.stride(type.element);
      case "struct":
        return 8 * this.struct(type).size;
      default:
        return 0;
    }
  }

  /** The bytes that a store writes. */
  storeSize(type: Type): number {
    return Math.ceil(this.bitSize(type) / 8);
  }

  /** The distance between neighbours in an array, and so the size of an alloca: 4 for i24. */
  stride(type: Type): number {
    return alignUp(this.storeSize(type), this.alignment(type));
  }

  alignment(type: Type): number {
    return this.alignments.get(type) ?? intern(this.alignments, type, () => this.findAlignment(type));
  }

  memberOffset(type: StructType, member: number): number {
    return this.struct(type).offsets[member];
  }

  private findAlignment(type: Type): number {
    const natural = (): number => powerOfTwoCeiling(this.storeSize(type));
    switch (type.kind) {
      case "int":
      case "index": {
        const width = this.bitSize(type);
        const entry = this.integers.find(([listed]) => listed >= width) ?? this.integers.at(-1);
        return entry?.[1] ?? Math.min(natural(), 4);
      }
      case "float":
        return (this.field(type, 0) ?? 8 * natural()) / 8;
      case "pointer":
        return this.pointerField(type.space, 1) / 8;
      case "array":
      case "complex":
        return this.alignment(type.element);
      case "struct":
        return this.struct(type).alignment;
      default:
        return natural();
    }
  }

  private struct(type: StructType): StructLayout {
    return intern(this.structs, type, () => {
      let end = 0;
      let alignment = 1;
      const offsets = type.members.map((member) => {
        const needed = type.packed ? 1 : this.alignment(member);
        const offset = alignUp(end, needed);
        end = offset + this.stride(member);
        alignment = Math.max(alignment, needed);
        return offset;
      });
      return { offsets, size: alignUp(end, alignment), alignment };
    });
  }
}

const layouts = new Map<Attr | undefined, DataLayout>();

/** The layout of the nearest module around `op` that states one, or MLIR's default. */
export function dataLayoutOf(ir: Ir, op: Op = ir.module): DataLayout {
  let spec: Attr | undefined;
  for (let at: Op | undefined = op; at && !spec; at = ir.parent(at)) spec = ir.attr(at, "dlti.dl_spec");
  return layoutFor(spec);
}

/** `spec` is a `#dlti.dl_spec`. */
export function layoutFor(spec: Attr | undefined): DataLayout {
  const entries = spec?.kind === "dialect" ? (spec.params.entries as readonly LayoutEntry[]) : [];
  return intern(layouts, spec, () => new DataLayout(entries));
}
