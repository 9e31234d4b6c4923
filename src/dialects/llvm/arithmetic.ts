// LLVM's arithmetic, casts, comparisons and select. Each names the arith op that computes the same.

import {
  boolLike,
  boolShapedAs,
  enumAttr,
  flagsAttr,
  optionalAttr,
  sameAs,
  typeSpec,
  unitFlag,
  type ValueSpec,
} from "../../ir/constraints.ts";
import type { Enumeration } from "../../ir/dialect-attributes.ts";
import { defineOp, type OpDef, Trait } from "../../ir/op-def.ts";
import { scalarOf, type Type, widthOf } from "../../ir/types.ts";
import { type Directive, format } from "../../text/format.ts";
import { cast, elementwise, exactFlag, type Flags, type Member, narrows, widens } from "../arith/families.ts";
import * as arith from "../arith/index.ts";
import { fastMath, overflow } from "./enumerations.ts";
import { EXTENT, extent } from "./memory.ts";
import { floats, integers, isAggregate, isLlvmType, isPointer, llvmType, pointers } from "./types.ts";

const { Commutative, MayTrap } = Trait;

export const fastMathAttrs = { fastmathFlags: flagsAttr(fastMath) };

const fastMathFlags: Flags = { attrs: fastMathAttrs, syntax: "" };
const disjointFlag: Flags = { attrs: { isDisjoint: unitFlag }, syntax: "(`disjoint` $isDisjoint^)?" };
const nonNegativeFlag: Flags = { attrs: { nonNeg: unitFlag }, syntax: "(`nneg` $nonNeg^)?" };
const overflowFlags: Flags = {
  attrs: { overflowFlags: flagsAttr(overflow) },
  syntax: "(`overflow` `<` $overflowFlags^ `>`)?",
};

/** Overflow flags follow the operands, and other flags stand before them. */
function withFlags(operands: string, flags: Flags | undefined): string {
  return flags === overflowFlags ? `${operands} ${flags.syntax}` : `${flags?.syntax ?? ""} ${operands}`;
}

function binary(name: string, type: ValueSpec, twin: OpDef, flags?: Flags): OpDef {
  return elementwise(`llvm.${name}`, `${withFlags("$lhs `,` $rhs", flags)} attr-dict \`:\` type($res)`, {
    operands: { lhs: sameAs("res"), rhs: sameAs("res") },
    results: { res: type },
    traits: twin.traits & (Commutative | MayTrap),
    twin,
    flags,
  });
}

export const add = binary("add", integers, arith.addi, overflowFlags);
export const sub = binary("sub", integers, arith.subi, overflowFlags);
export const mul = binary("mul", integers, arith.muli, overflowFlags);
export const udiv = binary("udiv", integers, arith.divui, exactFlag);
export const sdiv = binary("sdiv", integers, arith.divsi, exactFlag);
export const urem = binary("urem", integers, arith.remui);
export const srem = binary("srem", integers, arith.remsi);
export const and = binary("and", integers, arith.andi);
export const or = binary("or", integers, arith.ori, disjointFlag);
export const xor = binary("xor", integers, arith.xori);
export const shl = binary("shl", integers, arith.shli, overflowFlags);
export const lshr = binary("lshr", integers, arith.shrui, exactFlag);
export const ashr = binary("ashr", integers, arith.shrsi, exactFlag);

export const fadd = binary("fadd", floats, arith.addf, fastMathFlags);
export const fsub = binary("fsub", floats, arith.subf, fastMathFlags);
export const fmul = binary("fmul", floats, arith.mulf, fastMathFlags);
export const fdiv = binary("fdiv", floats, arith.divf, fastMathFlags);
export const frem = binary("frem", floats, arith.remf, fastMathFlags);

export const fneg = elementwise("llvm.fneg", "$operand attr-dict `:` type($res)", {
  operands: { operand: sameAs("res") },
  results: { res: floats },
  flags: fastMathFlags,
  twin: arith.negf,
});

/** A predicate in quotes. MLIR spells the constant ones `_true` and `_false`. */
function quotedPredicate(family: Enumeration): Directive {
  const spelling = (keyword: string): string => (keyword === "true" || keyword === "false" ? `_${keyword}` : keyword);
  const predicates = new Map([...family.cases.keys()].map((keyword) => [spelling(keyword), family.of(keyword)]));
  return {
    attrs: ["predicate"],
    parse(p, state) {
      const { at } = p;
      const text = p.string();
      state.set(
        "predicate",
        predicates.get(text) ?? p.fail(`'${text}' is an incorrect value of the 'predicate' attribute`, at),
      );
    },
    print: (p, op) =>
      p
        .write('"')
        .write(spelling(p.ir.attrs(op).keyword("predicate")!))
        .write('"'),
  };
}

function comparison(name: string, type: ValueSpec, twin: OpDef, flags?: Flags): OpDef {
  const family = twin.attrs.get("predicate")!.enumeration!;
  return elementwise(`llvm.${name}`, "", {
    attrs: { predicate: enumAttr(family) },
    operands: { lhs: type, rhs: sameAs("lhs") },
    results: { res: boolShapedAs("lhs") },
    syntax: format("custom<Predicate> $lhs `,` $rhs attr-dict `:` type($lhs)", { Predicate: quotedPredicate(family) }),
    twin,
    flags,
  });
}

const comparable = typeSpec(
  "integer, pointer or a vector of them",
  (type) => integers.accepts(type) || pointers.accepts(type),
);

/** Its twin takes integers only. */
export const icmp = comparison("icmp", comparable, arith.cmpi);
export const fcmp = comparison("fcmp", floats, arith.cmpf, fastMathFlags);

export const select = elementwise(
  "llvm.select",
  "$condition `,` $trueValue `,` $falseValue attr-dict `:` type($condition) `,` type($res)",
  {
    operands: { condition: boolLike, trueValue: sameAs("res"), falseValue: sameAs("res") },
    results: { res: llvmType },
    flags: fastMathFlags,
    twin: arith.select,
  },
);

export const freeze = defineOp("llvm.freeze", {
  operands: { val: llvmType },
  results: { res: sameAs("val") },
  traits: Trait.Pure,
  syntax: "$val attr-dict `:` type($val)",
});

const castSyntax = (flags?: Flags): string => `${withFlags("$in", flags)} attr-dict \`:\` type($in) \`to\` type($out)`;

function conversion(
  name: string,
  from: ValueSpec,
  to: ValueSpec,
  member: Member & { compatible?: typeof widens } = {},
): OpDef {
  return cast(`llvm.${name}`, { from, to, syntax: castSyntax(member.flags), ...member });
}

export const trunc = conversion("trunc", integers, integers, {
  twin: arith.trunci,
  flags: overflowFlags,
  compatible: narrows,
});
export const zext = conversion("zext", integers, integers, {
  twin: arith.extui,
  flags: nonNegativeFlag,
  compatible: widens,
});
export const sext = conversion("sext", integers, integers, { twin: arith.extsi, compatible: widens });
export const fptrunc = conversion("fptrunc", floats, floats, { twin: arith.truncf });
export const fpext = conversion("fpext", floats, floats, { twin: arith.extf });
export const fptoui = conversion("fptoui", floats, integers, { twin: arith.fptoui });
export const fptosi = conversion("fptosi", floats, integers, { twin: arith.fptosi });
export const uitofp = conversion("uitofp", integers, floats, { twin: arith.uitofp, flags: nonNegativeFlag });
export const sitofp = conversion("sitofp", integers, floats, { twin: arith.sitofp });
export const ptrtoint = conversion("ptrtoint", pointers, integers);
export const inttoptr = conversion("inttoptr", integers, pointers, {
  attrs: { dereferenceable: optionalAttr() },
  syntax: format(`$in ${EXTENT} attr-dict \`:\` type($in) \`to\` type($out)`, { Extent: extent }),
});
export const addrspacecast = conversion("addrspacecast", pointers, pointers);

const nonAggregate = typeSpec("LLVM-compatible non-aggregate type", (type) => isLlvmType(type) && !isAggregate(type));
const totalBits = (type: Type): number => widthOf(type) * (type.kind === "vector" ? type.length : 1);

/** It has no twin, since it may change the number of lanes. */
export const bitcast = defineOp("llvm.bitcast", {
  operands: { in: nonAggregate },
  results: { out: nonAggregate },
  traits: Trait.Pure,
  syntax: castSyntax(),
  verify(ir, op) {
    const from = ir.operandType(op, 0);
    const to = ir.resultType(op);
    if (isPointer(scalarOf(from)) !== isPointer(scalarOf(to))) return "can only cast pointers from and to pointers";
    if (isPointer(scalarOf(from)) && scalarOf(from) !== scalarOf(to))
      return "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead";
    if (isPointer(from) !== isPointer(to)) return "cannot cast between a pointer and a vector of pointers";
    return totalBits(from) && totalBits(to) && totalBits(from) !== totalBits(to)
      ? `cannot cast '${from}' to '${to}', which has another size`
      : undefined;
  },
});
