// Reads the attributes of parameters, results, functions and calls.

import * as llvm from "../dialects/llvm/index.ts";
import * as records from "../dialects/llvm/records.ts";
import { type Attr, intAttr, typeAttr, unitAttr } from "../ir/attributes.ts";
import type { EnumAttr } from "../ir/dialect-attributes.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { i64, widthOf } from "../ir/types.ts";
import { toBits, toSigned } from "../numeric/meaning.ts";
import { Ascii } from "../support/ascii.ts";
import { Class } from "../text/scanner.ts";
import type { Reader } from "./reader.ts";

type ValueReader = (p: Reader) => Attr | undefined;

const unit: ValueReader = () => unitAttr;
const type: ValueReader = (p) => typeAttr(p.parenthesized(() => p.type()));
const size: ValueReader = (p) =>
  intAttr(
    i64,
    p.parenthesized(() => p.size()),
  );

/** The text of an optional list in parentheses. */
function argumentText(p: Reader): string {
  if (!p.sees("(")) return "";
  const { at } = p;
  p.skipBrackets();
  return p.slice(at + 1, p.end - 1);
}

const dropped: ValueReader = (p) => void argumentText(p);

function range(p: Reader): Attr {
  p.expect("(");
  const integer = p.type();
  const [lower, upper = lower] = p.commaList(() =>
    toSigned(toBits(p.bigInteger(), widthOf(integer)), widthOf(integer)),
  );
  p.expect(")");
  return records.constantRange.of({ type: typeAttr(integer), lower, upper });
}

interface ParameterAttribute {
  readonly name: string;
  readonly read: ValueReader;
  /** Compiling has a use for it. */
  readonly needed: boolean;
}

function parameters(
  needed: boolean,
  read: ValueReader,
  keywords: string,
  name?: string,
): [string, ParameterAttribute][] {
  return keywords.split(/\s+/).map((keyword) => [keyword, { name: `llvm.${name ?? keyword}`, read, needed }]);
}

const PARAMETER_ATTRIBUTES = new Map([
  ...parameters(true, unit, "noalias readnone readonly writeonly signext zeroext"),
  ...parameters(true, type, "byval byref sret"),
  ...parameters(true, size, "dereferenceable"),
  ...parameters(true, (p) => intAttr(i64, p.alignment()), "align"),
  ...parameters(false, unit, "allocalign allocptr inreg nest nocapture nofree nonnull noundef returned"),
  ...parameters(false, type, "inalloca preallocated elementtype"),
  ...parameters(false, size, "dereferenceable_or_null alignstack"),
  ...parameters(false, range, "range"),
  ...parameters(false, (p) => (argumentText(p) === "none" ? unitAttr : undefined), "captures", "nocapture"),
  ...parameters(
    false,
    dropped,
    "immarg nofpclass initializes writable dead_on_unwind dead_on_return noext swiftself swifterror swiftasync",
  ),
]);

/** The attributes of a parameter or result that come next, under MLIR's names. */
export function readParameterAttributes(p: Reader): Dict {
  let attrs = noAttrs;
  for (;;) {
    if (p.next === Ascii.Quote) {
      p.string();
      if (p.accept("=")) p.string();
      continue;
    }
    const keyword = p.peekKeyword();
    const attribute = keyword && PARAMETER_ATTRIBUTES.get(keyword);
    if (!attribute) return attrs;
    p.expect(keyword);
    const value = attribute.read(p);
    if (attribute.needed || p.faithful) attrs = attrs.with(attribute.name, value);
  }
}

const typeAndAttributes = (p: Reader) => ({ type: p.valueType(), attrs: readParameterAttributes(p) });

/** What stands before the name of a parameter, or the value of an argument. */
export const readParameter = (p: Reader) => p.phrase(p.parameters, typeAndAttributes);

/** An optional calling convention. Those that MLIR does not know are dropped. */
export function readCallingConvention(p: Reader): EnumAttr | undefined {
  const family = llvm.callingConvention;
  const keyword = p.peekKeyword();
  if (p.accept("cc")) return orDefault(family.fromValue(p.size()));
  const number = keyword.endsWith("cc")
    ? family.cases.get(keyword)
    : keyword.includes("_")
      ? family.cases.get(`${keyword}cc`)
      : undefined;
  if (number === undefined && !keyword.endsWith("cc")) return undefined;
  p.expect(keyword);
  return number === undefined ? undefined : orDefault(family.fromValue(number));
}

/** An attribute at its default value is absent. */
export const orDefault = (attr: EnumAttr | undefined): EnumAttr | undefined => (attr?.value ? attr : undefined);

export interface FunctionAttribute {
  readonly name: string;
  /** The text in its parentheses or after its `=`; empty if it has none. */
  readonly value: string;
  readonly quoted: boolean;
}

/** Reads the attributes after a parameter list, up to a keyword that `ends` them. They are kept only where the import is faithful. */
export function readFunctionAttributes(p: Reader, ends: (keyword: string) => boolean): FunctionAttribute[] {
  const found: FunctionAttribute[] = [];
  for (;;) {
    if (p.next === Ascii.Hash && p.isClass(p.at + 1, Class.Digit)) {
      const name = p.name("#");
      if (p.faithful) found.push(...p.faithful.readGroup(p, name));
    } else if (p.next === Ascii.Quote && p.byte(p.nameEnd(p.at)) !== Ascii.Colon) {
      found.push({ name: p.string(), value: p.accept("=") ? p.string() : "", quoted: true });
    } else {
      const name = p.peekKeyword();
      if (!name || ends(name) || p.byte(p.nameEnd(p.at)) === Ascii.Colon) return found;
      p.expect(name);
      found.push({ name, value: p.accept("=") ? String(p.size()) : argumentText(p), quoted: false });
    }
  }
}
