// The dlti dialect: the attribute in which a module states its data layout.
import type { LayoutEntry } from "../../ir/data-layout.ts";
import { type AttrDef, type DialectAttr, dialectAttr } from "../../ir/dialect-attributes.ts";
import { quote } from "../../ir/interned.ts";

const specDef: AttrDef = {
  name: "dlti.dl_spec",
  spell(params, inner) {
    const entry = ([key, value]: LayoutEntry): string =>
      `${typeof key === "string" ? quote(key) : inner(key)} = ${inner(value)}`;
    return `<${(params.entries as readonly LayoutEntry[]).map(entry).join(", ")}>`;
  },
};

export function layoutSpec(entries: readonly LayoutEntry[]): DialectAttr {
  return dialectAttr(specDef, { entries });
}
