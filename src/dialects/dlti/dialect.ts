// Registers the dlti dialect, and reads its layouts.
import type { Attr } from "../../ir/attributes.ts";
import type { LayoutEntry } from "../../ir/data-layout.ts";
import { type AttrDef, dialectAttr } from "../../ir/dialect-attributes.ts";
import { quote } from "../../ir/interned.ts";
import type { Type } from "../../ir/types.ts";
import { MAX_EMULATED_WIDTH } from "../../support/limits.ts";
import type { AttrParser } from "../../text/attr-parser.ts";
import type { Dialect } from "../../text/registry.ts";
import { layoutSpec } from "./index.ts";

/** The older spelling of one entry, which may also stand alone. */
const entryDef: AttrDef = {
  name: "dlti.dl_entry",
  spell(params, inner) {
    const [key, value] = params.entry as LayoutEntry;
    return `<${typeof key === "string" ? quote(key) : inner(key)}, ${inner(value)}>`;
  },
};

function statedWidth(key: Type, value: Attr): number | undefined {
  if (key.kind === "index" && value.kind === "int") return value.value;
  return key.kind === "pointer" && value.kind === "dense" ? Number(value.at(0)) : undefined;
}

function parsePair(p: AttrParser, separator: string): LayoutEntry {
  const key = p.sees('"') ? p.string() : p.type();
  p.expect(separator);
  const { at } = p;
  const value = p.attribute();
  const width = typeof key === "string" ? undefined : statedWidth(key, value);
  if (width !== undefined && !(width >= 1 && width <= MAX_EMULATED_WIDTH))
    p.fail(`the width of '${key}' must be 1 to ${MAX_EMULATED_WIDTH} bits`, at);
  return [key, value];
}

function parseEntry(p: AttrParser): LayoutEntry {
  if (!p.sees("#")) return parsePair(p, "=");
  const { at } = p;
  const attr = p.attribute();
  return attr.kind === "dialect" && attr.def === entryDef
    ? (attr.params.entry as LayoutEntry)
    : p.fail("expected a data layout entry", at);
}

function parseAttr(p: AttrParser, mnemonic: string): Attr | undefined {
  const { at } = p;
  if (mnemonic === "dl_entry")
    return dialectAttr(entryDef, {
      entry: p.list("<", ">", () => parsePair(p, ","))[0] ?? p.fail("expected a key", at),
    });
  if (mnemonic !== "dl_spec") return undefined;
  const entries = p.list("<", ">", () => parseEntry(p));
  const keys = entries.map(([key]) => key);
  const repeated = keys.find((key, i) => keys.indexOf(key) !== i);
  return repeated === undefined ? layoutSpec(entries) : p.fail(`repeated layout entry key: ${repeated}`, at);
}

export const dltiDialect: Dialect = { name: "dlti", ops: [], parseAttr };
