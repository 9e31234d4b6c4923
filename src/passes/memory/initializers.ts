// The bytes that a global starts with.
import * as llvm from "../../dialects/llvm/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { WORD, wordsIn } from "./roots.ts";

export interface Image {
  readonly bytes: Uint8Array;
  readonly relocations: readonly llvm.Relocation[];
}

/** Undefined for a global that is all zero or undefined, which may be far larger than its text. */
export function imageOf(ir: Ir, layout: DataLayout, global: Op, contents: llvm.Contents): Image | undefined {
  if (contents.kind === "zero" || contents.kind === "undefined") return undefined;
  ir.checkGrowth(global, wordsIn(layout.stride(contents.type)));
  return llvm.contentsBytes(contents, layout);
}

/** Writes the integer that stands for a relocation's address. */
export function relocate({ bytes }: Image, layout: DataLayout, { at, type }: llvm.Relocation, address: bigint): void {
  const integer = { kind: "scalar", type, bits: BigInt.asUintN(layout.bitSize(type), address) } as const;
  bytes.set(llvm.contentsBytes(integer, layout).bytes.subarray(0, layout.storeSize(type)), at);
}

/** Little-endian, as a GPU reads them. */
export function wordsOf({ bytes }: Image): number[] {
  const padded = new Uint8Array(WORD * Math.max(1, wordsIn(bytes.length)));
  padded.set(bytes);
  const view = new DataView(padded.buffer);
  return Array.from({ length: padded.length / WORD }, (_, i) => view.getUint32(WORD * i, true));
}
