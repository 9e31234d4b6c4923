// Which symbols an op names.
import type { Attr } from "../ir/attributes.ts";
import type { Param } from "../ir/dialect-attributes.ts";
import type { Op } from "../ir/handles.ts";
import { intern } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import { isType } from "../ir/types.ts";

const NONE: readonly string[] = [];
const known = new Map<Attr, readonly string[]>();

function namesIn(param: Param): readonly string[] {
  if (typeof param !== "object" || isType(param)) return NONE;
  if (!("kind" in param)) return param.flatMap(namesIn);
  switch (param.kind) {
    case "symbol":
      return [param.name, ...param.nested];
    case "dict":
      return known.get(param) ?? intern(known, param, () => namesIn(param.values));
    case "array":
      return namesIn(param.elements);
    case "dialect":
      return intern(known, param, () => [...new Set(namesIn(Object.values(param.params)))]);
    case "opaque":
      return [...param.spelling.matchAll(/@([\w$.]+)|@"([^"]*)"/g)].map((match) => match[1] ?? match[2]);
    default:
      return NONE;
  }
}

const isPlain = ({ kind }: Attr): boolean => kind === "int" || kind === "enum" || kind === "float";

/** The names in the op's own attributes. Each part of a nested reference counts. */
export function symbolsNamedBy(ir: Ir, op: Op): readonly string[] {
  const attrs = ir.attrs(op);
  return attrs.values.every(isPlain) ? NONE : namesIn(attrs);
}

export function isPrivate(ir: Ir, symbol: Op): boolean {
  return ir.attrs(symbol).string("sym_visibility") === "private";
}
