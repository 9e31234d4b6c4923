// Turns the attributes of functions and calls into MLIR's.
import * as llvm from "../../dialects/llvm/index.ts";
import * as records from "../../dialects/llvm/records.ts";
import { type Attr, arrayAttr, boolAttr, intAttr, stringAttr, unitAttr } from "../../ir/attributes.ts";
import { type Dict, dictOf, noAttrs } from "../../ir/dict.ts";
import { intern } from "../../ir/interned.ts";
import { i32 } from "../../ir/types.ts";
import { type FunctionAttribute, readFunctionAttributes } from "../attributes.ts";
import type { Reader } from "../reader.ts";

type Conversion = readonly [name: string, convert: (value: string) => Attr];

const unit = (name: string): Conversion => [name, () => unitAttr];
const named = (convert: Conversion[1], keys: string): [string, Conversion][] =>
  keys.split(/\s+/).map((key) => [key, [key.replaceAll("-", "_"), convert]]);
const numbersIn = (text: string): number[] => text.split(",").map(Number);

const CONVERSIONS = new Map<string, Conversion>([
  ["convergent", unit("convergent")],
  ["noinline", unit("no_inline")],
  ["alwaysinline", unit("always_inline")],
  ["inlinehint", unit("inline_hint")],
  ["nounwind", unit("no_unwind")],
  ["willreturn", unit("will_return")],
  ["optnone", unit("optimize_none")],
  ["uwtable", ["uwtable_kind", (kind) => records.uwtableKind.of({ kind: kind || "async" })]],
  ["frame-pointer", ["frame_pointer", (kind) => records.framePointerKind.of({ kind })]],
  [
    "target-features",
    ["target_features", (list) => records.targetFeatures.of({ features: list ? list.split(",") : undefined })],
  ],
  [
    "vscale_range",
    [
      "vscale_range",
      (text) => {
        const [least, most = least] = numbersIn(text);
        return records.vscaleRange.of({ minRange: intAttr(i32, least || 0), maxRange: intAttr(i32, most || 0) });
      },
    ],
  ],
  ...named((value) => boolAttr(value === "true"), "no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math"),
  ...named(
    stringAttr,
    `target-cpu tune-cpu prefer-vector-width reciprocal-estimates denormal-fp-math denormal-fp-math-f32
    fp-contract instrument-function-entry instrument-function-exit`,
  ),
]);

/** mlir-translate lists these in `passthrough` too. */
const REPEATED = ["target-cpu", "prefer-vector-width", "reciprocal-estimates"];

// What may happen to each kind of memory, as two bits.
const ACCESSES = ["none", "read", "write", "readwrite"];
const ANY_ACCESS = 3;

/** The attributes that `memory(…)` has replaced. */
const OLD_MEMORY = new Map([
  ["readnone", "none"],
  ["readonly", "read"],
  ["writeonly", "write"],
  ["argmemonly", "argmem: readwrite"],
  ["inaccessiblememonly", "inaccessiblemem: readwrite"],
  ["inaccessiblemem_or_argmemonly", "argmem: readwrite, inaccessiblemem: readwrite"],
]);

const memoryText = ({ name, value, quoted }: FunctionAttribute): string | undefined =>
  quoted ? undefined : name === "memory" ? value : OLD_MEMORY.get(name);

/** The effects that all of these attributes allow; undefined where that is any. */
function memoryEffects(attributes: readonly FunctionAttribute[]): Attr | undefined {
  let said = "";
  for (const each of attributes) {
    const text = memoryText(each);
    if (text !== undefined) said += `${text};`;
  }
  return intern(effectsByText, said, effectsOf) ?? undefined;
}

const effectsByText = new Map<string, Attr | null>();

function effectsOf(said: string): Attr | null {
  const texts = said.replace(/[\s_]/g, "").split(";").slice(0, -1);
  const allowed = (kind: string, text: string): number => {
    const parts = text.split(",").map((part) => part.split(":"));
    const access =
      parts.find(([place]) => place === kind.toLowerCase())?.[1] ?? parts.find((part) => part.length === 1)?.[0];
    return Math.max(0, ACCESSES.indexOf(access ?? "none"));
  };
  const bits = records.MEMORY_KINDS.map((kind) => texts.reduce((all, text) => all & allowed(kind, text), ANY_ACCESS));
  if (bits.every((each) => each === ANY_ACCESS)) return null;
  return records.memoryEffects.of(Object.fromEntries(records.MEMORY_KINDS.map((kind, i) => [kind, ACCESSES[bits[i]]])));
}

const ALLOCATION_KINDS = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];

/** The number that LLVM stores for an attribute. */
function storedValue({ name, value, quoted }: FunctionAttribute): string {
  if (quoted) return value;
  if (name === "allockind")
    return String(
      ALLOCATION_KINDS.reduce((bits, kind, i) => (value.split(/[",]/).includes(kind) ? bits | (1 << i) : bits), 0),
    );
  const [size, count = 2 ** 32 - 1] = numbersIn(value);
  return name === "allocsize" ? String(size * 2 ** 32 + count) : value;
}

/** Attributes as strings, in LLVM's order: flags, then those with numbers, then quoted ones by name. */
export function passthrough(attributes: readonly FunctionAttribute[]): Attr | undefined {
  const rank = ({ quoted, value }: FunctionAttribute): number => (quoted ? 2 : value ? 1 : 0);
  const distinct = [...new Map(attributes.map((each) => [each.name, each])).values()];
  distinct.sort((a, b) => rank(a) - rank(b) || (rank(a) ? Number(a.name > b.name) - Number(a.name < b.name) : 0));
  const spell = (each: FunctionAttribute): Attr =>
    each.value ? arrayAttr([stringAttr(each.name), stringAttr(storedValue(each))]) : stringAttr(each.name);
  return distinct.length ? arrayAttr(distinct.map(spell)) : undefined;
}

export function withFunctionAttributes(given: Dict, attributes: readonly FunctionAttribute[]): Dict {
  const added = intern(functionAttrsByText, JSON.stringify(attributes), () => functionAttrs(attributes));
  return dictOf([...given.entries().filter(([name]) => !added.has(name)), ...added.entries()]);
}

/** Most functions of a module have the same ones. */
const functionAttrsByText = new Map<string, Dict>();

function functionAttrs(attributes: readonly FunctionAttribute[]): Dict {
  let attrs = noAttrs.with("memory_effects", memoryEffects(attributes));
  for (const { name, value } of attributes) {
    const [key, convert] = CONVERSIONS.get(name) ?? [];
    if (key) attrs = attrs.with(key, convert?.(value));
  }
  const rest = attributes.filter(
    (each) => memoryText(each) === undefined && (!CONVERSIONS.has(each.name) || REPEATED.includes(each.name)),
  );
  return attrs.with("passthrough", passthrough(rest));
}

/** A call keeps its own flags, and the memory effects that both it and its callee allow. */
export function withCallAttributes(
  given: Dict,
  own: readonly FunctionAttribute[],
  callee: readonly FunctionAttribute[],
): Dict {
  let attrs = given.with("memory_effects", memoryEffects([...own, ...callee]));
  for (const { name } of own) {
    const [key] = CONVERSIONS.get(name) ?? [];
    if (key && llvm.call.attrs.has(key)) attrs = attrs.with(key, unitAttr);
  }
  return attrs;
}

/** The attributes that `#name` stands for. */
export function readGroup(p: Reader, name: string): FunctionAttribute[] {
  const read = (): FunctionAttribute[] => {
    p.expect("{");
    const found = readFunctionAttributes(p, () => false);
    p.expect("}");
    return found;
  };
  const group = p.outline.attributeGroups.get(name);
  return group ? p.readEntity(group, () => p.nested(read)) : [];
}
