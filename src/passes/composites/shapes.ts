// The scalars inside a struct, array or vector: their order, their types, and where they lie in memory.
import * as llvm from "../../dialects/llvm/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { intern } from "../../ir/interned.ts";
import type { StructType, Type } from "../../ir/types.ts";
import { hasParts, partsOf } from "../../rewrite/bytes.ts";
import { isComposite } from "./legality.ts";

const memberStarts = new Map<StructType, readonly number[]>();

/** The scalars before each member, and then those in all. */
function startsOf(type: StructType): readonly number[] {
  return intern(memberStarts, type, () => {
    const starts = [0];
    for (const member of type.members) starts.push(starts.at(-1)! + scalarCount(member));
    return starts;
  });
}

export function scalarCount(type: Type): number {
  if (type.kind === "struct") return startsOf(type).at(-1)!;
  return type.kind === "array" || type.kind === "vector" ? type.length * scalarCount(type.element) : 1;
}

/** The members, elements or lanes of a composite. An array that holds no scalar has none, however long it is. */
export function membersOf(type: Type): readonly Type[] {
  if (type.kind === "struct") return type.members;
  return scalarCount(type) ? new Array(llvm.memberCount(type)).fill(llvm.memberType(type, 0)) : [];
}

export function scalarTypes(type: Type): Type[] {
  return isComposite(type) ? membersOf(type).flatMap(scalarTypes) : [type];
}

/** The index of the first scalar of the member at a position of `extractvalue`. */
export function firstScalarAt(whole: Type, position: readonly number[]): number {
  let type = whole;
  let first = 0;
  for (const index of position) {
    first += type.kind === "struct" ? startsOf(type)[index] : index * scalarCount(llvm.memberType(type, index)!);
    type = llvm.memberType(type, index)!;
  }
  return first;
}

/** Visits, in order, what has an address of its own: each scalar, and each vector whose lanes are not whole bytes. */
export function forEachPiece(
  layout: DataLayout,
  type: Type,
  offset: number,
  visit: (piece: Type, offset: number) => void,
): void {
  if (!hasParts(layout, type)) return void visit(type, offset);
  if (!scalarCount(type)) return;
  for (const part of partsOf(layout, type)) forEachPiece(layout, part.type, offset + part.offset, visit);
}

/** The scalars of a constant, in order. */
export function scalarContents(contents: llvm.Contents): llvm.Contents[] {
  if (!isComposite(contents.type)) return [contents];
  return scalarCount(contents.type) ? llvm.membersOf(contents).flatMap(scalarContents) : [];
}
