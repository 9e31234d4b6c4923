// Reads calls: of functions, of intrinsics and of inline assembly.

import * as llvm from "../dialects/llvm/index.ts";
import { arrayAttr, denseArrayAttr, intAttr, stringAttr, symbolAttr, typeAttr, unitAttr } from "../ir/attributes.ts";
import type { EnumAttr } from "../ir/dialect-attributes.ts";
import { type Dict, dict, noAttrs } from "../ir/dict.ts";
import { attrListOf } from "../ir/functions.ts";
import type { Value } from "../ir/handles.ts";
import type { OpDef } from "../ir/op-def.ts";
import { i32, type LlvmFunctionType, llvmFunctionType, pointerType, type Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";
import {
  type FunctionAttribute,
  readCallingConvention,
  readFunctionAttributes,
  readParameter,
  readParameterAttributes,
} from "./attributes.ts";
import type { Operand } from "./constants.ts";
import { readFlags, typed } from "./expressions.ts";
import type { Importer } from "./importer.ts";
import { argumentRoles, CONSTRAINED, intrinsicOp, unconstrainedOp } from "./intrinsics.ts";
import { asNode, asText, type Datum } from "./metadata.ts";
import { metadataType } from "./reader.ts";

/** What follows the callee. */
interface Arguments {
  readonly operands: Operand[];
  readonly attrs: Dict[];
  /** The arguments of type `metadata`, which are not among the operands. */
  readonly metadata: Datum[];
  readonly functionAttributes: readonly FunctionAttribute[];
  readonly bundles: readonly { readonly tag: string; readonly operands: readonly Operand[] }[];
}

/** What stands before the callee. */
interface Opening {
  /** The op for a call of a function. */
  readonly def: OpDef;
  /** Fast-math flags, calling convention, tail call kind and the result's attributes. */
  readonly attrs: Dict;
  readonly results: readonly Type[];
  /** Written only where it does not follow from the arguments. */
  readonly type: LlvmFunctionType | undefined;
}

function readArguments(m: Importer): Arguments {
  const { p, body } = m;
  const [operands, attrs, metadata]: [Operand[], Dict[], Datum[]] = [[], [], []];
  p.list("(", ")", () => {
    if (p.acceptEllipsis()) return;
    const { type, attrs: own } = readParameter(p);
    if (type === metadataType && p.next === Ascii.Bang) metadata.push(m.metadata.operand());
    else {
      attrs.push(own);
      operands.push(type === metadataType ? typed(body) : body.operand(type));
    }
  });
  const functionAttributes = readFunctionAttributes(
    p,
    (keyword) => p.startsLine || keyword === "to" || m.isOpcode(keyword),
  );
  const bundle = () => ({ tag: p.string(), operands: p.list("(", ")", () => typed(body)) });
  return { operands, attrs, metadata, functionAttributes, bundles: p.sees("[") ? p.list("[", "]", bundle) : [] };
}

/** Makes the op with those of `given` that it has, and with the operand bundles. */
function emit(
  m: Importer,
  def: OpDef,
  operands: readonly Operand[],
  opening: Opening,
  given: Dict,
  args: Arguments,
): Value | undefined {
  const { bundles } = args;
  let attrs = def === llvm.call ? given : given.filter((name) => def.attrs.has(name));
  if (bundles.length && def.attrs.has("op_bundle_tags")) {
    attrs = attrs.with("op_bundle_tags", arrayAttr(bundles.map(({ tag }) => stringAttr(tag)))).with(
      "op_bundle_sizes",
      denseArrayAttr(
        i32,
        bundles.map((bundle) => bundle.operands.length),
      ),
    );
  }
  const all = attrs.has("op_bundle_tags") ? [...operands, ...bundles.flatMap((bundle) => bundle.operands)] : operands;
  const op = m.body.emit(def, all, opening.results, attrs);
  return opening.results.length ? m.p.ir.result(op) : undefined;
}

/** What follows `call`, or `invoke` up to its `to`. */
export function readCall(m: Importer, tail?: EnumAttr, def = llvm.call): Value | undefined {
  const { p } = m;
  const attrs = readFlags(p, llvm.call)
    .with("CConv", readCallingConvention(p))
    .with("TailCallKind", p.faithful ? tail : undefined)
    .with("res_attrs", attrListOf([readParameterAttributes(p)]));
  const space = p.addressSpace();
  const written = p.type();
  const type = written.kind === "llvm-function" ? written : undefined;
  const opening = { def, attrs, type, results: type?.results ?? (written === llvm.voidType ? [] : [written]) };
  if (p.accept("asm")) return readAssembly(m, opening);
  const isIntrinsic = p.matches(p.at, "@llvm.") || p.matches(p.at, '@"llvm.');
  return isIntrinsic
    ? readIntrinsic(m, opening, p.name("@"))
    : readFunctionCall(m, opening, m.body.operand(pointerType(space)));
}

function readFunctionCall(m: Importer, opening: Opening, callee: Operand): Value | undefined {
  const args = readArguments(m);
  const type =
    opening.type ??
    llvmFunctionType(
      args.operands.map((operand) => m.body.typeOf(operand)),
      opening.results,
    );
  const name = typeof callee === "object" && callee.form === "op" ? callee.attrs.symbol("global_name") : undefined;
  // Old C may call a function as if it had another type, and that takes a call through its address.
  const header = name === undefined ? undefined : m.headers.get(name);
  const isDirect = header?.type === type;
  const attrs = (
    m.p.faithful?.withCallAttributes(opening.attrs, args.functionAttributes, header?.functionAttributes ?? []) ??
    opening.attrs
  )
    .with("callee", isDirect ? symbolAttr(name!) : undefined)
    .with("var_callee_type", type.variadic ? typeAttr(type) : undefined)
    .with("arg_attrs", attrListOf(args.attrs));
  return emit(m, opening.def, isDirect ? args.operands : [callee, ...args.operands], opening, attrs, args);
}

function readIntrinsic(m: Importer, opening: Opening, name: string): Value | undefined {
  const { p } = m;
  const args = readArguments(m);
  const def = intrinsicOp(name);
  if (name.startsWith("llvm.dbg."))
    return void m.debug.record(name.slice("llvm.dbg.".length), args.operands[0], args.metadata.map(asNode));
  if (def === llvm.noaliasScopeDecl) return void m.details?.declareScope(asNode(args.metadata[0]));
  if (name.startsWith(CONSTRAINED) && !p.faithful) return readConstrained(m, opening, name, args);
  if ((def === llvm.lifetimeStart || def === llvm.lifetimeEnd) && args.operands.length === 2)
    return void markLifetime(m, def, args);
  if (args.metadata.length) p.fail(`'${name}' is not supported, since it takes metadata`, m.body.at);
  let attrs = def === llvm.callIntrinsic ? opening.attrs.with("intrin", stringAttr(name)) : opening.attrs;
  const roles = argumentRoles(def, args.operands.length);
  args.operands.forEach((operand, i) => {
    if (!roles[i]) return;
    const isNumber = typeof operand === "object" && operand.form === "scalar";
    attrs = attrs.with(
      roles[i],
      isNumber ? operand.attr : p.fail(`argument ${i + 1} of '${name}' must be a constant`, m.body.at),
    );
  });
  if (def.attrs.has("alignment") && !attrs.has("alignment"))
    attrs = attrs.with("alignment", intAttr(i32, args.attrs[opening.results.length ? 0 : 1]?.int("llvm.align") ?? 1));
  // mlir-translate prints a space for this empty list.
  if (def === llvm.assume && p.faithful) attrs = attrs.with("op_bundle_tags", arrayAttr([]));
  const isOperand = (_: unknown, i: number): boolean => !roles[i];
  return emit(
    m,
    def,
    args.operands.filter(isOperand),
    opening,
    attrs.with("arg_attrs", attrListOf(args.attrs.filter(isOperand))),
    args,
  );
}

/** A GPU rounds to nearest and raises no exceptions, so a constrained operation that allows that is the plain one. */
function readConstrained(m: Importer, opening: Opening, name: string, args: Arguments): Value | undefined {
  const { p, body } = m;
  const def = unconstrainedOp(name) ?? p.fail(`'${name}' is not supported`, body.at);
  const modes = args.metadata.map((mode) => asText(mode) ?? "");
  const rounding = modes.find((mode) => /^round\.(?!tonearest$|dynamic$)/.test(mode));
  if (rounding) p.fail(`'${name}' is not supported with '${rounding}'; only rounding to nearest is`, body.at);
  const predicates = def.attrs.get("predicate")?.enumeration;
  const predicate = predicates?.fromValue(predicates.cases.get(modes[0]) ?? -1);
  return emit(m, def, args.operands, opening, opening.attrs.with("predicate", predicate), args);
}

/** Before LLVM 22 a marker had a size, and took any pointer. Only one on a whole variable means anything. */
function markLifetime({ p: { ir }, body }: Importer, def: OpDef, { operands: [, pointer] }: Arguments): void {
  let op = typeof pointer === "object" ? undefined : ir.definingOp(pointer);
  for (let casts = 0; op && casts < 2 && (ir.def(op) === llvm.bitcast || ir.def(op) === llvm.addrspacecast); casts++)
    op = ir.definingOp(ir.operand(op, 0));
  if (op && ir.def(op) === llvm.alloca) body.emit(def, [ir.result(op)], []);
  body.operands = undefined;
}

function readAssembly(m: Importer, opening: Opening): Value | undefined {
  const { p } = m;
  const flag = (keyword: string) => (p.accept(keyword) ? unitAttr : undefined);
  const flags = dict({
    has_side_effects: flag("sideeffect"),
    is_align_stack: flag("alignstack"),
    asm_dialect: llvm.asmDialect.of(p.accept("inteldialect") ? "intel" : "att"),
    tail_call_kind: opening.attrs.get("TailCallKind"),
  });
  p.accept("unwind");
  const text = stringAttr(p.string());
  p.expect(",");
  const attrs = flags.with("asm_string", text).with("constraints", stringAttr(p.string()));
  const args = readArguments(m);
  const elementTypes = args.attrs.map((each) => noAttrs.with("elementtype", each.get("llvm.elementtype")));
  // In MLIR it always has a result, which may be void.
  const giving = opening.results.length ? opening : { ...opening, results: [llvm.voidType] };
  const result = emit(
    m,
    llvm.inlineAsm,
    args.operands,
    giving,
    attrs.with("operand_attrs", attrListOf(elementTypes)),
    args,
  );
  return giving === opening ? result : undefined;
}
