// Constants as plain data, however the IR spells them: as an attribute, or as ops that build them.
import type { Attr } from "../../ir/attributes.ts";
import { type DataLayout, dataLayoutOf } from "../../ir/data-layout.ts";
import { evaluator } from "../../ir/fold.ts";
import { symbolName } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { i1, type Type, widthOf } from "../../ir/types.ts";
import { fromNumber, toNumber } from "../../numeric/float.ts";
import { type Bits, bytesOf, toBits, toSigned } from "../../numeric/meaning.ts";
import { constantInteger, gepDisplacement } from "./access.ts";
import { insertelement, insertvalue } from "./aggregates.ts";
import { add, addrspacecast, bitcast, inttoptr, ptrtoint, sub } from "./arithmetic.ts";
import { zero } from "./constants.ts";
import { getelementptr } from "./memory.ts";
import { addressof } from "./symbols.ts";
import { isAggregate, memberCount, memberType } from "./types.ts";

/** `undefined` covers poison too. It and `zero` may stand for a whole aggregate. An `address` may have an integer type. */
export type Contents =
  | { readonly kind: "undefined" | "zero"; readonly type: Type }
  | { readonly kind: "scalar"; readonly type: Type; readonly bits: Bits }
  | { readonly kind: "address"; readonly type: Type; readonly symbol: string; readonly offset: number }
  | { readonly kind: "members"; readonly type: Type; readonly members: Contents[] };

/** The bits of a number in an attribute, as the type that the constant has. */
function converted(bits: Bits, from: Type, to: Type): Bits {
  if (from === to) return bits;
  if (from.kind === "float" && to.kind === "float") return fromNumber(to.format, toNumber(from.format, bits));
  return toBits(from === i1 || from.kind === "float" ? bits : toSigned(bits, widthOf(from)), widthOf(to));
}

const hasMembers = (type: Type): boolean => isAggregate(type) || type.kind === "vector";

function mapMembers(type: Type, each: (member: Type, index: number) => Contents | undefined): Contents | undefined {
  const members = Array.from({ length: memberCount(type) }, (_, index) => each(memberType(type, index)!, index));
  return members.includes(undefined) ? undefined : { kind: "members", type, members: members as Contents[] };
}

/** The contents that the attribute of a constant or global gives to a value of `type`. */
export function attrContents(attr: Attr, type: Type): Contents | undefined {
  switch (attr.kind) {
    case "int":
    case "float":
      if (!hasMembers(type)) return { kind: "scalar", type, bits: converted(attr.bits, attr.type, type) };
      return attr.bits ? undefined : { kind: "zero", type };
    case "string":
      return mapMembers(type, (member, i) => ({ kind: "scalar", type: member, bits: attr.value.charCodeAt(i) }));
    case "array":
      return mapMembers(type, (member, i) => attr.elements[i] && attrContents(attr.elements[i], member));
    case "symbol":
      return { kind: "address", type, symbol: attr.name, offset: 0 };
    case "dense": {
      if (attr.isSplat && !attr.bits[0]) return { kind: "zero", type };
      let next = 0;
      const fill = (part: Type): Contents | undefined => {
        if (hasMembers(part)) return mapMembers(part, fill);
        if (!attr.isSplat && next >= attr.bits.length) return undefined;
        return { kind: "scalar", type: part, bits: converted(attr.at(next++), attr.type.element, part) };
      };
      const contents = fill(type);
      return attr.isSplat || next === attr.bits.length ? contents : undefined;
    }
    default:
      if (String(attr) === "#llvm.zero") return { kind: "zero", type };
      return ["#llvm.undef", "#llvm.poison"].includes(String(attr)) ? { kind: "undefined", type } : undefined;
  }
}

/** The members of an aggregate or vector, also where it is zero or undefined as a whole. */
export function membersOf(contents: Contents): Contents[] {
  if (contents.kind === "members") return contents.members;
  const kind = contents.kind === "zero" ? "zero" : "undefined";
  return Array.from({ length: memberCount(contents.type) }, (_, i) => ({ kind, type: memberType(contents.type, i)! }));
}

const isInsertion = (ir: Ir, op: Op): boolean => ir.def(op) === insertvalue || ir.def(op) === insertelement;

/** What `value` holds, if constants alone decide that. Each call gives a tree of its own. */
export function contentsOf(ir: Ir, value: Value): Contents | undefined {
  const insertions: Op[] = [];
  let op = ir.definingOp(value);
  for (; op && isInsertion(ir, op); op = ir.definingOp(ir.operand(op, 0))) insertions.push(op);
  const base = op && computedContents(ir, op);
  if (!base) return undefined;
  const root = [base];
  for (const insertion of insertions.reverse()) {
    const member = contentsOf(ir, ir.operand(insertion, 1));
    const position = ir.attrs(insertion).ints("position") ?? [constantInteger(ir, ir.operand(insertion, 2)) ?? -1];
    let siblings = root;
    let index = 0;
    for (const next of position) {
      const members = membersOf(siblings[index]);
      siblings[index] = { kind: "members", type: siblings[index].type, members };
      [siblings, index] = [members, next];
    }
    if (!member || !siblings[index]) return undefined;
    siblings[index] = member;
  }
  return root[0];
}

/** Constant expressions are shallow, and a function's long chains of uses are not to be followed. */
const DEEPEST_EXPRESSION = 8;

function computedContents(ir: Ir, op: Op, depth = 0): Contents | undefined {
  const def = ir.def(op);
  const type = ir.resultType(op);
  if (def.has(Trait.Constant)) return attrContents(ir.attr(op, "value")!, type);
  if (def.has(Trait.Undefined)) return { kind: "undefined", type };
  if (def === zero) return { kind: "zero", type };
  if (def === addressof) return { kind: "address", type, symbol: ir.attrs(op).symbol("global_name")!, offset: 0 };
  const isCast = def === addrspacecast || def === ptrtoint || def === inttoptr;
  if (def === getelementptr || isCast) return addressContents(ir, op, depth);
  const isArithmetic = (def.meanings || def === bitcast) && ir.resultCount(op) === 1 && type.kind !== "vector";
  return isArithmetic && depth < DEEPEST_EXPRESSION ? arithmeticContents(ir, op, depth) : undefined;
}

function arithmeticContents(ir: Ir, op: Op, depth: number): Contents | undefined {
  const def = ir.def(op);
  const type = ir.resultType(op);
  const inputs: Contents[] = [];
  for (const operand of ir.operands(op)) {
    const definition = ir.definingOp(operand);
    const input = definition && computedContents(ir, definition, depth + 1);
    if (!input || input.kind === "undefined" || hasMembers(input.type)) return undefined;
    inputs.push(input);
  }
  if (inputs.some((input) => input.kind === "address"))
    return def === add || def === sub ? displaced(type, def === sub, inputs) : undefined;
  const [a, b, c] = inputs.map((input) =>
    input.kind === "scalar" ? input.bits : toBits(0, widthOf(input.type) || 64),
  );
  const bits = def === bitcast ? a : evaluator(def, ir.types(ir.operands(op)), type, ir.attrs(op))(a, b, c);
  return bits === undefined ? undefined : { kind: "scalar", type, bits };
}

/** An address plus or minus a number, or the distance between two addresses in one symbol. */
function displaced(type: Type, subtracts: boolean, [a, b]: readonly Contents[]): Contents | undefined {
  if (a.kind !== "address") return subtracts ? undefined : displaced(type, false, [b, a]);
  if (b.kind === "address")
    return subtracts && a.symbol === b.symbol
      ? { kind: "scalar", type, bits: toBits(a.offset - b.offset, widthOf(type)) }
      : undefined;
  const amount = b.kind === "scalar" ? Number(toSigned(b.bits, widthOf(type))) : 0;
  return { ...a, offset: subtracts ? a.offset - amount : a.offset + amount };
}

/** Follows getelementptrs and pointer casts to a symbol or a number. */
function addressContents(ir: Ir, last: Op, depth: number): Contents | undefined {
  const type = ir.resultType(last);
  const layout = dataLayoutOf(ir, last);
  let offset = 0;
  let op: Op | undefined = last;
  for (
    ;
    op && [getelementptr, addrspacecast, ptrtoint, inttoptr].includes(ir.def(op));
    op = ir.definingOp(ir.operand(op, 0))
  ) {
    const step = ir.def(op) === getelementptr ? gepDisplacement(ir, op, layout) : undefined;
    if (step?.terms.length || ir.resultType(op).kind === "vector") return undefined;
    offset += step?.offset ?? 0;
  }
  const base = op && computedContents(ir, op, depth + 1);
  if (base?.kind === "address") return { ...base, type, offset: base.offset + offset };
  if (!base || base.kind === "undefined") return base && { kind: "undefined", type };
  const address = BigInt(base.kind === "scalar" ? base.bits : 0) + BigInt(offset);
  return address ? { kind: "scalar", type, bits: toBits(address, layout.bitSize(type)) } : { kind: "zero", type };
}

/** What a global holds at first; undefined for a declaration. */
export function initialContents(ir: Ir, global: Op): Contents | undefined {
  const value = ir.attr(global, "value");
  const body = ir.body(global);
  if (!value && !body) return undefined;
  const contents = value
    ? attrContents(value, ir.attrs(global).typeAt("global_type")!)
    : contentsOf(ir, ir.operand(ir.lastOp(body)!, 0));
  return (
    contents ??
    ir.fail(
      global,
      `the initializer of '${symbolName(ir, global)}' is not numbers and addresses that fit its type; correct it, or compute it at run time`,
    )
  );
}

/** An address that belongs `at` a byte offset. */
export interface Relocation {
  readonly at: number;
  readonly type: Type;
  readonly symbol: string;
  readonly offset: number;
}

/** The bytes in memory. Padding, undefined parts and the places of addresses are zero. */
export function contentsBytes(
  contents: Contents,
  layout: DataLayout,
): { bytes: Uint8Array; relocations: Relocation[] } {
  const bytes = new Uint8Array(layout.stride(contents.type));
  const relocations: Relocation[] = [];
  const put = (bits: Bits, at: number, size: number): void => {
    const lowFirst = bytesOf(bits, size);
    bytes.set(layout.bigEndian ? lowFirst.reverse() : lowFirst, at);
  };
  const place = (part: Contents, at: number): void => {
    const { type } = part;
    if (part.kind === "address") relocations.push({ at, type, symbol: part.symbol, offset: part.offset });
    if (part.kind === "scalar") put(part.bits, at, layout.storeSize(type));
    if (part.kind !== "members") return;
    if (type.kind === "vector" && widthOf(type) % 8) put(packedLanes(part.members, layout), at, layout.storeSize(type));
    else part.members.forEach((member, i) => void place(member, at + memberOffset(type, i, layout)));
  };
  place(contents, 0);
  return { bytes, relocations };
}

function memberOffset(type: Type, index: number, layout: DataLayout): number {
  if (type.kind === "struct") return layout.memberOffset(type, index);
  const element = memberType(type, index)!;
  return index * (type.kind === "vector" ? layout.storeSize(element) : layout.stride(element));
}

function packedLanes(lanes: readonly Contents[], layout: DataLayout): bigint {
  const mostSignificantFirst = layout.bigEndian ? lanes : [...lanes].reverse();
  return mostSignificantFirst.reduce(
    (bits, lane) => (bits << BigInt(widthOf(lane.type))) | BigInt(lane.kind === "scalar" ? lane.bits : 0),
    0n,
  );
}
