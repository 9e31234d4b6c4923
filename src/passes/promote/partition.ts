// Decides which values stand for a slot's bytes. The accesses decide; the declared type only fills in where they do not.
import { isAggregate } from "../../dialects/llvm/index.ts";
import { type Access, AccessKind } from "../../dialects/slots/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { i8, intType, scalarOf, type Type, widthOf, withScalar } from "../../ir/types.ts";
import { bytesType, partsOf } from "../../rewrite/bytes.ts";
import { MAX_EMULATED_WIDTH, MAX_SPLIT_BYTES } from "../../support/limits.ts";
import { sortShort } from "../../support/sort.ts";
import type { Slot } from "./slot.ts";

export interface Range {
  readonly offset: number;
  readonly end: number;
}

/** A range of bytes that holds one value, which is no aggregate. */
export interface Cell extends Range {
  readonly type: Type;
}

const byOffset = (a: Range, b: Range): number => a.offset - b.offset;

/** Whether any byte can be read from or written into a value of this type. Not so for i1, which would drop bits. */
export function isByteExact(layout: DataLayout, type: Type): boolean {
  if ((type.kind === "vector" && type.scalable.length) || layout.storeSize(type) > MAX_SPLIT_BYTES) return false;
  const { kind } = scalarOf(type);
  return (kind === "int" || kind === "float" || kind === "pointer") && layout.bitSize(type) % 8 === 0;
}

/** Whether one value of the declared type serves all accesses, and serves them well. */
export function holdsOneValue(layout: DataLayout, slot: Slot): boolean {
  if (slot.isPlain) return true;
  if (!isByteExact(layout, slot.type)) return false;
  const size = layout.storeSize(slot.type);
  const { type, kind } = slot.accesses[0];
  let isAgreed = type !== undefined;
  for (let i = 0; i < slot.accesses.length; i++) {
    const access = slot.accesses[i];
    if (access.kind === AccessKind.Compound || access.end > size || (access.type && isAggregate(access.type)))
      return false;
    isAgreed &&= access.type === type && access.size === size && !access.atomic;
  }
  // If loads and stores agree on another type, that serves better: a pointer must not pass through an integer, nor an integer through a float.
  return !(isAgreed && slot.has(kind === AccessKind.Load ? AccessKind.Store : AccessKind.Load));
}

/** The scalars and vectors in a value of `type` at `offset`, as far as they reach into `within`. */
export function leavesOf(layout: DataLayout, type: Type, offset: number, within: Range): Cell[] {
  if (!isAggregate(type)) return [{ offset, end: offset + layout.storeSize(type), type }];
  return partsOf(layout, type, within.offset - offset, within.end - offset).flatMap((part) =>
    leavesOf(layout, part.type, offset + part.offset, within),
  );
}

/** Adds the cells that a load or store touches. */
export function cellsOf(layout: DataLayout, access: Access, cells: Cell[] = []): Cell[] {
  const { offset, end, type } = access;
  if (isAggregate(type!)) cells.push(...leavesOf(layout, type!, offset, access));
  else cells.push({ offset, end, type: type! });
  return cells;
}

/** Cells that cover a range which is only copied, padding included. Floats go as integers, so that no bit changes. */
export function tile(layout: DataLayout, declared: Type, range: Range): Cell[] {
  const cells: Cell[] = [];
  let at = range.offset;
  const fillUpTo = (end: number): void => {
    while (at < end) {
      // Eight bytes on their own may be a pointer.
      const isLone = at === range.offset && end === range.end && end - at === 8;
      const size = isLone ? 8 : [4, 2, 1].find((size) => at % size === 0 && at + size <= end)!;
      cells.push({ offset: at, end: at + size, type: bytesType(size) });
      at += size;
    }
  };
  for (const { offset, end, type } of leavesOf(layout, declared, 0, range)) {
    if (offset < at || end > range.end || type === i8 || !isByteExact(layout, type)) continue;
    fillUpTo(offset);
    cells.push({ offset, end, type: widthOf(type) ? withScalar(type, intType(widthOf(type))) : type });
    at = end;
  }
  fillUpTo(range.end);
  return cells;
}

/** The index of the first of these sorted, disjoint ranges that ends after `offset`. */
export function firstEndingAfter(ranges: readonly Range[], offset: number): number {
  let low = 0;
  let high = ranges.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ranges[middle].end > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Those of the sorted, disjoint `ranges` that share a byte with `range`. */
export function overlapping<Each extends Range>(ranges: readonly Each[], { offset, end }: Range): Each[] {
  const first = firstEndingAfter(ranges, offset);
  let last = first;
  while (last < ranges.length && ranges[last].offset < end) last++;
  return ranges.slice(first, last);
}

interface Cluster<Member> {
  readonly offset: number;
  end: number;
  readonly members: Member[];
}

/** Groups ranges that overlap, in order of offset. */
function clustersOf<Member extends Range>(ranges: Member[]): Cluster<Member>[] {
  const clusters: Cluster<Member>[] = [];
  sortShort(ranges, byOffset);
  for (let i = 0; i < ranges.length; i++) {
    const range = ranges[i];
    const last = i ? clusters[clusters.length - 1] : undefined;
    if (last && range.offset < last.end) {
      last.end = Math.max(last.end, range.end);
      last.members.push(range);
    } else clusters.push({ offset: range.offset, end: range.end, members: [range] });
  }
  return clusters;
}

function typeOf(layout: DataLayout, { offset, end, members }: Cluster<Cell>, isCut: boolean): Type | undefined {
  const { type } = members[0];
  let isAgreed = true;
  for (let i = 0; i < members.length; i++) {
    const member = members[i];
    const keepsType = member.type.kind === "pointer" || member.type.kind === "vector";
    if (keepsType && member.offset === offset && member.end === end && isByteExact(layout, member.type))
      return member.type;
    isAgreed &&= member.type === type && member.offset === offset;
  }
  if (isAgreed && (!isCut || isByteExact(layout, type))) return type;
  return 8 * (end - offset) <= MAX_EMULATED_WIDTH ? bytesType(end - offset) : undefined;
}

/** The bytes that are copied out and lie in no cell, cut wherever a fill or copy starts or ends. */
function uncovered(cells: readonly Cell[], bulk: readonly Access[]): Range[] {
  const copied = clustersOf(bulk.filter(({ kind }) => kind === AccessKind.CopyOut));
  if (!copied.length) return [];
  const cuts = [...new Set([...cells, ...bulk].flatMap(({ offset, end }) => [offset, end]))].sort((a, b) => a - b);
  return cuts
    .slice(1)
    .map((end, i) => ({ offset: cuts[i], end }))
    .filter((range) => overlapping(copied, range).length && !overlapping(cells, range).length);
}

/** Disjoint cells, in order, that hold every byte that is stored or read. Undefined if there would be too many. */
export function partition(layout: DataLayout, slot: Slot): Cell[] | undefined {
  const touched: Cell[] = [];
  const bulk: Access[] = [];
  for (let i = 0; i < slot.accesses.length; i++) {
    const access = slot.accesses[i];
    if (access.isBulk) bulk.push(access);
    else if (access.atomic || access.size > MAX_SPLIT_BYTES) return undefined;
    else cellsOf(layout, access, touched);
  }
  const cut = bulk.length ? clustersOf(bulk) : undefined;
  const clusters = clustersOf(touched);
  const cells: Cell[] = [];
  for (let i = 0; i < clusters.length; i++) {
    const type = typeOf(layout, clusters[i], !!cut && overlapping(cut, clusters[i]).length > 0);
    if (!type) return undefined;
    cells.push({ offset: clusters[i].offset, end: clusters[i].end, type });
  }
  return cut ? withCopiedBytes(layout, slot, cells, bulk) : cells;
}

function withCopiedBytes(layout: DataLayout, slot: Slot, cells: Cell[], bulk: readonly Access[]): Cell[] | undefined {
  const rest = uncovered(cells, bulk);
  if (!rest.length) return cells;
  if (rest.reduce((size, { offset, end }) => size + end - offset, 0) > MAX_SPLIT_BYTES) return undefined;
  return [...cells, ...rest.flatMap((range) => tile(layout, slot.type, range))].sort(byOffset);
}
