// Registers the dlti dialect, and reads its layouts.
import type { Attr } from "../../ir/attributes.ts";
import type { LayoutEntry } from "../../ir/data-layout.ts";
import { type AttrDef, dialectAttr } from "../../ir/dialect-attributes.ts";
import { quote } from "../../ir/interned.ts";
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

function parsePair(p: AttrParser, separator: string): LayoutEntry {
  const key = p.sees('"') ? p.string() : p.type();
  p.expect(separator);
  return [key, p.attribute()];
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
