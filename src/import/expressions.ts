// The operations that are spelt almost alike as instructions and as constant expressions.

import * as llvm from "../dialects/llvm/index.ts";
import { denseArrayAttr, typeAttr, unitAttr } from "../ir/attributes.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { intern } from "../ir/interned.ts";
import type { OpDef } from "../ir/op-def.ts";
import { i1, i32, i64, scalarOf, type Type, withScalar } from "../ir/types.ts";
import { MAX_PARTS } from "../support/limits.ts";
import type { Constant, Operand } from "./constants.ts";
import type { Reader } from "./reader.ts";

/** Where an operation stands: in a function, or in a constant. */
export interface Context {
  readonly p: Reader;
  /** In a constant, the operands are in parentheses and each has its type. */
  readonly isConstant: boolean;
  operand(type: Type): Operand;
  typeOf(operand: Operand): Type;
  /** `written` also has the operands that became attributes, of which mlir-translate makes constants all the same. */
  make(def: OpDef, operands: readonly Operand[], type: Type, attrs: Dict, written?: readonly Operand[]): Operand;
}

export type Expression = (c: Context) => Operand;

/** Each flag's keyword, and the attribute that it sets or joins. `samesign` has none. */
const FLAGS = new Map<string, readonly string[]>([
  ["exact", ["isExact"]],
  ["disjoint", ["isDisjoint"]],
  ["nneg", ["nonNeg"]],
  ["samesign", []],
  ["nsw", ["overflowFlags"]],
  ["nuw", ["overflowFlags", "noWrapFlags"]],
  ["inbounds", ["noWrapFlags"]],
  ["nusw", ["noWrapFlags"]],
  ...["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "fast"].map(
    (flag) => [flag, ["fastmathFlags"]] as const,
  ),
]);

/** The flags that come next, as far as `def` has attributes for them. */
export function readFlags(p: Reader, def: OpDef): Dict {
  let attrs = noAttrs;
  for (let flag = p.peekKeyword(); FLAGS.has(flag); flag = p.peekKeyword()) {
    p.expect(flag);
    const name = FLAGS.get(flag)!.find((each) => def.attrs.has(each));
    if (!name) continue;
    const family = def.attrs.get(name)!.enumeration;
    const earlier = attrs.find(name, "enum")?.value ?? 0;
    attrs = attrs.with(name, family ? family.fromValue(earlier | family.cases.get(flag)!) : unitAttr);
  }
  return attrs;
}

export const typed = (c: Context): Operand => c.operand(c.p.valueType());

export function nextTyped(c: Context): Operand {
  c.p.expect(",");
  return typed(c);
}

/** The flags, and what stands between them and the operands. */
function opening(c: Context, def: OpDef): Dict {
  let attrs = readFlags(c.p, def);
  const predicates = def.attrs.get("predicate")?.enumeration;
  if (predicates)
    attrs = attrs.with("predicate", c.p.member(predicates, "a predicate of this comparison, such as 'ult'"));
  if (c.isConstant) c.p.expect("(");
  return attrs;
}

function binary(def: OpDef, resultOf = (type: Type): Type => type): Expression {
  return (c) => {
    const attrs = opening(c, def);
    const type = c.p.valueType();
    const lhs = c.operand(type);
    c.p.expect(",");
    return c.make(def, [lhs, c.isConstant ? typed(c) : c.operand(type)], resultOf(type), attrs);
  };
}

function cast(def: OpDef): Expression {
  return (c) => {
    const attrs = opening(c, def);
    const operand = typed(c);
    c.p.expect("to");
    return c.make(def, [operand], c.p.valueType(), attrs);
  };
}

/** One whose operands each have their type. The result's follows from that of operand `source`. */
function listed(def: OpDef, count: number, source: number, resultOf = (type: Type): Type => type): Expression {
  return (c) => {
    const attrs = opening(c, def);
    const operands = [typed(c)];
    while (operands.length < count) operands.push(nextTyped(c));
    return c.make(def, operands, resultOf(c.typeOf(operands[source])), attrs);
  };
}

/** The value of a constant integer, or of a vector of equal ones. */
export function integerOf(operand: Operand | undefined): number | undefined {
  if (typeof operand !== "object") return undefined;
  if (operand.form === "scalar") return operand.attr.kind === "int" ? operand.attr.value : undefined;
  if (operand.form === "zero") return 0;
  const isSplat = operand.form === "aggregate" && operand.parts.every((part) => part === operand.parts[0]);
  return isSplat ? integerOf(operand.parts[0]) : undefined;
}

const indexAttrs = new Map<string, Dict>();

function getelementptr(c: Context): Operand {
  const { p } = c;
  const flags = readFlags(p, llvm.getelementptr);
  if (p.accept("inrange")) p.list("(", ")", () => p.integer());
  if (c.isConstant) p.expect("(");
  const element = p.type();
  const operands = [nextTyped(c)];
  const written = [...operands];
  const raw: number[] = [];
  let result = c.typeOf(operands[0]);
  let reached: Type | undefined;
  while (p.acceptComma()) {
    p.accept("inrange");
    const type = p.valueType();
    const index = c.operand(type);
    written.push(index);
    if (type.kind === "vector" && result.kind !== "vector") result = withScalar(type, result);
    // mlir-translate makes an operand of each index that may be one.
    const known =
      reached?.kind === "struct" || (!p.faithful && type.kind === "int" && type !== i1) ? integerOf(index) : undefined;
    if (known !== undefined && llvm.fitsConstantIndex(known)) raw.push(known);
    else {
      raw.push(llvm.DYNAMIC_INDEX);
      operands.push(index);
    }
    reached = raw.length === 1 ? element : reached && llvm.memberType(reached, known ?? 0);
  }
  const attrs = intern(indexAttrs, `${flags.id},${element.id},${raw}`, () =>
    flags.with("elem_type", typeAttr(element)).with("rawConstantIndices", denseArrayAttr(i32, raw)),
  );
  return c.make(llvm.getelementptr, operands, result, attrs, written);
}

function member(def: OpDef): Expression {
  return (c) => {
    const { p } = c;
    opening(c, def);
    const operands = def === llvm.insertvalue ? [typed(c), nextTyped(c)] : [typed(c)];
    const { at } = p;
    const position: number[] = [];
    while (p.acceptComma()) position.push(p.size());
    const container = c.typeOf(operands[0]);
    const type = position.length ? llvm.typeAtPosition(container, position) : undefined;
    if (!type) p.fail(`expected the position of a member of '${container}'`, at);
    return c.make(
      def,
      operands,
      def === llvm.insertvalue ? container : type!,
      noAttrs.with("position", denseArrayAttr(i64, position)),
    );
  };
}

function shufflevector(c: Context): Operand {
  opening(c, llvm.shufflevector);
  const operands = [typed(c), nextTyped(c)];
  const { at } = c.p;
  const mask = nextTyped(c);
  const maskType = c.typeOf(mask);
  if (typeof mask !== "object" || maskType.kind !== "vector")
    return c.p.fail("expected a constant vector as the mask", at);
  if (maskType.length > MAX_PARTS) c.p.fail(`a mask may have at most ${MAX_PARTS} lanes`, at);
  const lane = (i: number): Constant => (mask.form === "aggregate" ? mask.parts[i] : mask);
  const lanes = Array.from({ length: maskType.length }, (_, i) => integerOf(lane(i)) ?? -1);
  const type = llvm.shuffledType(c.typeOf(operands[0]), lanes) ?? c.p.fail("only vectors can be shuffled", at);
  return c.make(llvm.shufflevector, operands, type, noAttrs.with("mask", denseArrayAttr(i32, lanes)));
}

const named = (defs: readonly OpDef[], family: (def: OpDef) => Expression): [string, Expression][] =>
  defs.map((def) => [def.name.slice("llvm.".length), family(def)]);

export const EXPRESSIONS: ReadonlyMap<string, Expression> = new Map([
  ...named([llvm.add, llvm.sub, llvm.mul, llvm.udiv, llvm.sdiv, llvm.urem, llvm.srem], binary),
  ...named([llvm.shl, llvm.lshr, llvm.ashr, llvm.and, llvm.or, llvm.xor], binary),
  ...named([llvm.fadd, llvm.fsub, llvm.fmul, llvm.fdiv, llvm.frem], binary),
  ...named([llvm.trunc, llvm.zext, llvm.sext, llvm.fptrunc, llvm.fpext, llvm.fptoui, llvm.fptosi], cast),
  ...named([llvm.uitofp, llvm.sitofp], cast),
  ...named([llvm.ptrtoint, llvm.inttoptr, llvm.bitcast, llvm.addrspacecast], cast),
  ...named([llvm.icmp, llvm.fcmp], (def) => binary(def, (type) => withScalar(type, i1))),
  ...named([llvm.fneg, llvm.freeze], (def) => listed(def, 1, 0)),
  ...named([llvm.extractvalue, llvm.insertvalue], member),
  ["ptrtoaddr", cast(llvm.ptrtoint)],
  ["select", listed(llvm.select, 3, 1)],
  ["extractelement", listed(llvm.extractelement, 2, 0, scalarOf)],
  ["insertelement", listed(llvm.insertelement, 3, 0)],
  ["shufflevector", shufflevector],
  ["getelementptr", getelementptr],
]);
