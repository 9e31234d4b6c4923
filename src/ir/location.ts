// Locations that the input states, as `loc(…)` or as debug info.
import { SequenceTable } from "../support/sequence-table.ts";
import { type Attr, internAttr, stringAttr } from "./attributes.ts";
import { Interned, idsOf, quote, type Speller } from "./interned.ts";

export interface FileLocation {
  readonly form: "file";
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly end?: { readonly line: number; readonly column: number };
}

export type Location =
  | { readonly form: "unknown" }
  | FileLocation
  | { readonly form: "name"; readonly name: string; readonly child?: LocationAttr }
  | { readonly form: "callsite"; readonly callee: LocationAttr; readonly caller: LocationAttr }
  | { readonly form: "fused"; readonly parts: readonly LocationAttr[]; readonly metadata?: Attr };

export class LocationAttr extends Interned {
  readonly kind = "location";
  constructor(readonly location: Location) {
    super();
  }

  override get alias(): string {
    return "loc";
  }

  /** The place that an error should point to. */
  get filePosition(): FileLocation | undefined {
    const { location } = this;
    if (location.form === "file") return location;
    if (location.form === "name") return location.child?.filePosition;
    if (location.form === "callsite") return location.callee.filePosition;
    return location.form === "fused" ? location.parts.map((part) => part.filePosition).find(Boolean) : undefined;
  }

  spell(inner: Speller): string {
    return `loc(${spellLocation(this.location, inner)})`;
  }
}

function spellLocation(location: Location, inner: Speller): string {
  const part = (attr: LocationAttr): string => inner(attr).replace(/^loc\((.*)\)$/s, "$1");
  switch (location.form) {
    case "unknown":
      return "unknown";
    case "file": {
      const { file, line, column, end } = location;
      return `${stringAttr(file).toString()}:${line}:${column}${end ? ` to ${end.line === line ? "" : end.line}:${end.column}` : ""}`;
    }
    case "name":
      return location.child ? `${quote(location.name)}(${part(location.child)})` : quote(location.name);
    case "callsite":
      return `callsite(${part(location.callee)} at ${part(location.caller)})`;
    case "fused":
      return `fused${location.metadata ? `<${inner(location.metadata)}>` : ""}[${location.parts.map(part).join(", ")}]`;
  }
}

/** Nearly all locations are places in a file, which are numbered without a string for each. */
const places = new SequenceTable(3);
const placeAttrs: LocationAttr[] = [];

export function locationAttr(location: Location): LocationAttr {
  if (location.form !== "file" || location.end || Math.max(location.line, location.column) >= 2 ** 31)
    return spelledAttr(location);
  places.key[0] = stringAttr(location.file).id;
  places.key[1] = location.line;
  places.key[2] = location.column;
  const index = places.number(3) - 1;
  if (index === placeAttrs.length) placeAttrs.push(new LocationAttr(location));
  return placeAttrs[index];
}

function spelledAttr(location: Location): LocationAttr {
  return internAttr(`L${spellLocation(location, (part) => idsOf([part]))}`, () => new LocationAttr(location));
}

export const unknownLocation = locationAttr({ form: "unknown" });
