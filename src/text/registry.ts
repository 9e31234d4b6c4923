// The dialects that a parser knows.
import type { Attr } from "../ir/attributes.ts";
import { Enumeration } from "../ir/dialect-attributes.ts";
import { intern } from "../ir/interned.ts";
import { defineOp, OpDef, Trait } from "../ir/op-def.ts";
import type { Type } from "../ir/types.ts";
import type { AttrParser } from "./attr-parser.ts";

export interface Dialect {
  readonly name: string;
  readonly ops: readonly OpDef[];
  /** Enumerations spelt `#dialect.name<…>`, besides those that its ops declare. */
  readonly enumerations?: readonly Enumeration[];
  /** Each reads what follows `!dialect.mnemonic` or `#dialect.mnemonic`. With no answer, the text is kept as it is. */
  readonly parseType?: (parser: AttrParser, mnemonic: string) => Type | undefined;
  readonly parseAttr?: (parser: AttrParser, mnemonic: string) => Attr | undefined;
}

/** A dialect that has no types or attributes beyond enumerations, from its module's exports. */
export function plainDialect(name: string, exports: object): Dialect {
  return {
    name,
    ops: Object.values(exports).filter((each) => each instanceof OpDef),
    enumerations: Object.values(exports).filter((each) => each instanceof Enumeration),
  };
}

const unknownOps = new Map<string, OpDef>();

export function unknownOp(name: string): OpDef {
  return intern(unknownOps, name, () =>
    defineOp(name, { traits: Trait.Unknown, regions: "variadic", successors: "variadic" }),
  );
}

export class Registry {
  readonly dialects = new Map<string, Dialect>();
  readonly ops = new Map<string, OpDef>();
  /** By their generic name, such as `arith.fastmath`. */
  readonly enumerations = new Map<string, Enumeration>();

  constructor(dialects: readonly Dialect[]) {
    for (const dialect of dialects) {
      this.dialects.set(dialect.name, dialect);
      for (const family of dialect.enumerations ?? []) this.addEnumeration(family);
      for (const def of dialect.ops) {
        this.ops.set(def.name, def);
        for (const spec of def.attrs.values()) if (spec.enumeration) this.addEnumeration(spec.enumeration);
      }
    }
  }

  private addEnumeration(family: Enumeration): void {
    if (typeof family.spec.generic === "string") this.enumerations.set(family.spec.generic, family);
  }
}
