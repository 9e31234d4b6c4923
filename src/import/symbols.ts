// Reads globals, aliases and the headers of functions.

import * as llvm from "../dialects/llvm/index.ts";
import * as records from "../dialects/llvm/records.ts";
import { type Attr, denseArrayAttr, intAttr, stringAttr, symbolAttr, typeAttr, unitAttr } from "../ir/attributes.ts";
import type { Enumeration } from "../ir/dialect-attributes.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { attrListOf } from "../ir/functions.ts";
import { i32, i64, type LlvmFunctionType, llvmFunctionType, type Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";
import {
  type FunctionAttribute,
  orDefault,
  readCallingConvention,
  readFunctionAttributes,
  readParameter,
  readParameterAttributes,
} from "./attributes.ts";
import { type Constant, symbolNamed } from "./constants.ts";
import { typed } from "./expressions.ts";
import type { Importer } from "./importer.ts";
import type { Local } from "./lexer.ts";
import { type Attachments, asConstant, asNumber, attached, type Node } from "./metadata.ts";
import type { Entity } from "./outline.ts";
import type { Reader } from "./reader.ts";

/** MLIR keeps all comdats in one op with this name. */
export const COMDAT_TABLE = "__llvm_global_comdat";

const cases = (name: string, family: Enumeration): [string, readonly [string, Attr | undefined]][] =>
  [...family.cases.keys()].filter(Boolean).map((keyword) => [keyword, [name, orDefault(family.of(keyword))]]);

/** The keywords that say how a symbol links, each with the attribute that it sets. */
const LINKING = new Map<string, readonly [string, Attr | undefined] | undefined>([
  ...cases("linkage", llvm.linkage),
  ...cases("visibility_", llvm.visibility),
  ...cases("unnamed_addr", llvm.unnamedAddress),
  ["dso_local", ["dso_local", unitAttr]],
  ["thread_local", ["thread_local_", unitAttr]],
  ...["dso_preemptable", "dllimport", "dllexport"].map((keyword) => [keyword, undefined] as const),
]);

function readLinking(p: Reader, given = noAttrs): Dict {
  let attrs = given;
  while (LINKING.has(p.peekKeyword())) {
    const keyword = p.keyword();
    const setting = LINKING.get(keyword);
    if (setting) attrs = attrs.with(setting[0], setting[1]);
    if (keyword === "thread_local" && p.sees("(")) p.skipBrackets();
  }
  if (attrs === given) return attrs;
  const link = attrs.keyword("linkage");
  const isLocal = link === "internal" || link === "private" || (attrs.has("visibility_") && link !== "extern_weak");
  return isLocal ? attrs.with("dso_local", unitAttr) : attrs;
}

/** One of `section "…"`, `align N` and `comdat`, which functions and globals share. */
function readPlacement(p: Reader, symbol: string): [string, Attr | undefined] | undefined {
  if (p.accept("section")) return ["section", stringAttr(p.string())];
  if (p.accept("align")) return ["alignment", intAttr(i64, p.alignment())];
  if (p.accept("partition") || p.accept("code_model")) return ["partition", void p.string()];
  const { at } = p;
  if (!p.accept("comdat")) return undefined;
  const name = p.sees("(") ? p.parenthesized(() => p.name("$")) : symbol;
  if (!p.outline.comdats.has(name)) p.fail(`use of undefined comdat '$${name}'`, at);
  return ["comdat", p.faithful ? symbolAttr(COMDAT_TABLE, [name]) : undefined];
}

export interface Global {
  readonly name: string;
  readonly at: number;
  readonly isAlias: boolean;
  readonly attrs: Dict;
  /** The initializer, or what an alias stands for. */
  readonly value: Constant | undefined;
  readonly functionAttributes: readonly FunctionAttribute[];
  readonly attachments: Attachments;
}

/** What follows the `=` of a global or an alias. */
export function readGlobal(m: Importer, name: string, { at, end }: Entity): Global {
  const { p } = m;
  const isDeclaration = p.sees("external") || p.sees("extern_weak");
  let attrs = readLinking(p).with("sym_name", stringAttr(symbolNamed(name)));
  const space = p.addressSpace();
  p.accept("externally_initialized");
  if (p.sees("ifunc")) p.fail("'ifunc' is not supported: a GPU has no dynamic linker");
  const isAlias = p.accept("alias");
  if (p.accept("constant")) attrs = attrs.with("constant", unitAttr);
  else if (!isAlias && !p.accept("global")) p.expected("'global' or 'constant'");
  const type = isAlias ? p.type() : p.valueType();
  attrs = attrs
    .with(isAlias ? "alias_type" : "global_type", typeAttr(type))
    .with("addr_space", space ? intAttr(i32, space) : undefined);
  const value = isAlias ? readAliasee(m) : isDeclaration ? undefined : m.constants.operand(type);
  const attachments: [string, Node][] = [];
  while (p.accept(",")) {
    const placement = readPlacement(p, name);
    if (placement) attrs = attrs.with(...placement);
    else if (p.next === Ascii.Bang) attachments.push(m.metadata.attachment());
    else p.keyword("a property of the global, such as 'align'");
  }
  const functionAttributes = readFunctionAttributes(p, () => p.at >= end || p.startsLine);
  return { name, at, isAlias, attrs, value, attachments, functionAttributes };
}

function readAliasee({ p, constants }: Importer): Constant {
  p.expect(",");
  return constants.untypedExpression() ?? (typed(constants) as Constant);
}

export interface Header {
  readonly name: string;
  readonly entity: Entity;
  readonly type: LlvmFunctionType;
  readonly attrs: Dict;
  readonly functionAttributes: readonly FunctionAttribute[];
  readonly attachments: Attachments;
  readonly parameters: readonly { readonly name: Local | undefined; readonly at: number }[];
  /** Where its `{` is; none for a declaration. */
  readonly bodyAt: number | undefined;
}

const CLAUSES = ["section", "partition", "comdat", "align", "gc", "prefix", "prologue", "personality"];

/** What stands before a function's name. */
export interface Opening {
  readonly attrs: Dict;
  readonly result: Type;
}

function readOpening(p: Reader): Opening {
  const attrs = readLinking(p)
    .with("CConv", readCallingConvention(p))
    .with("res_attrs", attrListOf([readParameterAttributes(p)]));
  return { attrs, result: p.type() };
}

/** What follows `define` or `declare`, up to the body. */
export function readHeader(m: Importer, entity: Entity): Header {
  const { p } = m;
  const attachments: [string, Node][] = [];
  const readAttachments = (): void => {
    while (p.at < entity.end && p.next === Ascii.Bang) attachments.push(m.metadata.attachment());
  };
  readAttachments();
  const opening = p.phrase(m.openings, readOpening);
  const name = p.name("@");
  const { type, parameters, argAttrs } = readParameters(p, opening.result);
  let attrs = readLinking(p, opening.attrs).with("function_type", typeAttr(type)).with("arg_attrs", argAttrs);
  p.addressSpace();
  const functionAttributes: FunctionAttribute[] = [];
  while (!p.sees("{")) {
    functionAttributes.push(...readFunctionAttributes(p, (keyword) => p.at >= entity.end || CLAUSES.includes(keyword)));
    if (!CLAUSES.includes(p.peekKeyword())) break;
    attrs = attrs.with(...(readPlacement(p, name) ?? readCodeClause(m)));
  }
  readAttachments();
  const isDefinition = p.matches(entity.at, "define");
  if (isDefinition ? !p.sees("{") : p.at !== entity.end)
    p.expected(isDefinition ? "'{' to start the body" : "the end of this declaration");
  const bodyAt = isDefinition ? p.at : undefined;
  attrs = withKernelHints(attrs, attachments).with("sym_name", stringAttr(symbolNamed(name)));
  return { name, entity, type, attrs, functionAttributes, attachments, parameters, bodyAt };
}

function readParameters(p: Reader, result: Type) {
  const inputs: Type[] = [];
  const dicts: Dict[] = [];
  const parameters: { name: Local | undefined; at: number }[] = [];
  let variadic = false;
  p.list("(", ")", () => {
    variadic = p.acceptEllipsis();
    if (variadic) return;
    const { type, attrs } = readParameter(p);
    inputs.push(type);
    dicts.push(attrs);
    const { at } = p;
    parameters.push({ at, name: p.next === Ascii.Percent ? p.local(at + 1) : undefined });
  });
  return {
    type: llvmFunctionType(inputs, result === llvm.voidType ? [] : [result], variadic),
    parameters,
    argAttrs: attrListOf(dicts),
  };
}

/** One of `gc`, `prefix`, `prologue` and `personality`. */
function readCodeClause({ p, constants }: Importer): [string, Attr | undefined] {
  const keyword = p.keyword();
  if (keyword === "gc") return ["garbageCollector", stringAttr(p.string())];
  const constant = typed(constants) as Constant;
  return [
    keyword,
    keyword === "personality" && p.faithful && constant.form === "op" ? constant.attrs.get("global_name") : undefined,
  ];
}

/** Adds what OpenCL's attributes say of a kernel. */
function withKernelHints(given: Dict, attachments: Attachments): Dict {
  if (!attachments.length) return given;
  let attrs = given;
  for (const name of ["reqd_work_group_size", "work_group_size_hint"]) {
    const sizes = attached(attachments, name)?.items.map((item) => asNumber(item) ?? 1);
    if (sizes) attrs = attrs.with(name, denseArrayAttr(i32, sizes));
  }
  const lanes = asNumber(attached(attachments, "intel_reqd_sub_group_size")?.items[0]);
  const [hint, isSigned] = attached(attachments, "vec_type_hint")?.items ?? [];
  const type = asConstant(hint)?.type;
  return attrs
    .with("intel_reqd_sub_group_size", lanes === undefined ? undefined : intAttr(i32, lanes))
    .with(
      "vec_type_hint",
      type && records.vecTypeHint.of({ hint: typeAttr(type), is_signed: asNumber(isSigned) ? true : undefined }),
    );
}
