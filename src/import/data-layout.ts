// Turns a `target datalayout` string into the entries of a `#dlti.dl_spec`.
import { layoutSpec } from "../dialects/dlti/index.ts";
import { type Attr, denseArrayAttr, intAttr, opaqueAttr, stringAttr } from "../ir/attributes.ts";
import { type LayoutEntry, powerOfTwoCeiling } from "../ir/data-layout.ts";
import { denseAttr } from "../ir/dense.ts";
import { intern } from "../ir/interned.ts";
import { floatType, i32, i64, intType, pointerType, type Type, vectorType } from "../ir/types.ts";
import { FLOAT_FORMATS } from "../numeric/float-format.ts";

/** What LLVM assumes where a layout is silent. */
const DEFAULTS = "e-p:64:64:64-S0-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:32:64-f16:16:16-f64:64:64-f128:128:128";

const SPACE_KEYS: Record<string, string> = {
  P: "dlti.program_memory_space",
  G: "dlti.global_memory_space",
  A: "dlti.alloca_memory_space",
};

/** For a module with no layout. Every GPU target aligns an i64 to its size, which LLVM's defaults do not. */
export function layoutForTriple(triple: string): string {
  return /^(spir|spirv32[\w.]*|nvptx|wasm32|riscv32|i\d86|arm(v\w+)?)(-|$)/.test(triple) ? "p:32:32-i64:64" : "i64:64";
}

const sizes = (...bits: number[]): Attr => denseAttr(vectorType([bits.length], i64), bits.map(BigInt));

/** The entry for one token: none where MLIR keeps none, and "invalid" for one that is malformed. */
function entryOf(token: string): LayoutEntry | "invalid" | undefined {
  const [, prefix, rest] = /^([A-Za-z]*)(.*)$/s.exec(token)!;
  if (prefix === "m") return ["dlti.mangling_mode", stringAttr(rest.slice(1))];
  if (!/^[\d:]*$/.test(rest) || !prefix) return "invalid";
  const numbers = rest.split(":").map(Number);
  const [first, abi, preferred = abi] = numbers;
  const isAlignment = (bits: number): boolean => bits >= 8 && Number.isInteger(Math.log2(bits));
  switch (prefix) {
    case "e":
    case "E":
      return ["dlti.endianness", stringAttr(prefix === "e" ? "little" : "big")];
    case "p": {
      const [, size, aligned, liked = aligned, index = size] = numbers;
      return size && isAlignment(aligned) ? [pointerType(first), sizes(size, aligned, liked, index)] : "invalid";
    }
    case "i":
    case "f": {
      const format = FLOAT_FORMATS.find(({ name }) => name === `f${first}`);
      const type = prefix === "i" ? intType(first) : format && floatType(format);
      return type && first && isAlignment(abi) ? [type, sizes(abi, preferred)] : "invalid";
    }
    case "n":
      return ["dlti.legal_int_widths", denseArrayAttr(i32, numbers)];
    case "S":
      return first ? ["dlti.stack_alignment", intAttr(i64, first)] : undefined;
    case "Fi":
    case "Fn":
      return [
        "dlti.function_pointer_alignment",
        opaqueAttr(`#dlti.function_pointer_alignment<${first}, function_dependent = ${prefix === "Fn"}>`),
      ];
    default:
      return first && Object.hasOwn(SPACE_KEYS, prefix)
        ? [SPACE_KEYS[prefix], intAttr(intType(64, "u"), first)]
        : undefined;
  }
}

/** In MLIR's order: types first, each where it was first named. */
function layoutEntries(layout: string, fail: (message: string) => never): LayoutEntry[] {
  const entries = new Map<Type | string, Attr>();
  for (const token of (layout ? `${layout}-${DEFAULTS}` : DEFAULTS).split("-")) {
    const entry = entryOf(token);
    if (entry === "invalid") return fail(`malformed data layout: '${token}'`);
    if (entry && !entries.has(entry[0])) entries.set(...entry);
  }
  return [...entries].sort(([a], [b]) => Number(typeof a === "string") - Number(typeof b === "string"));
}

export interface StatedLayout {
  readonly spec: Attr;
  readonly misaligned: readonly number[];
}

const known = new Map<string, StatedLayout>();

export function readLayout(layout: string, fail: (message: string) => never): StatedLayout {
  return intern(known, layout, () => ({
    spec: layoutSpec(layoutEntries(layout, fail)),
    misaligned: looselyAlignedVectors(layout),
  }));
}

/** The sizes, in bits, of the vectors that a layout aligns to other than their size. MLIR's layouts cannot say that. */
function looselyAlignedVectors(layout: string): number[] {
  const entries = [...layout.matchAll(/(?:^|-)v(\d+):(\d+)/g)].map(([, size, alignment]) => [
    Number(size),
    Number(alignment),
  ]);
  return entries.filter(([size, alignment]) => alignment !== powerOfTwoCeiling(size)).map(([size]) => size);
}
