// The shapes that arith's ops, and math's, come in. An op states only how it differs from its family.
import { flagsAttr, integerLike, sameAs, unitFlag, type ValueSpec } from "../../ir/constraints.ts";
import { Enumeration } from "../../ir/dialect-attributes.ts";
import { defineOp, type OpDef, type OpSpec, Trait } from "../../ir/op-def.ts";
import { type Type, widthOf } from "../../ir/types.ts";

export const overflow = new Enumeration({
  cases: { none: 0, nsw: 1, nuw: 2 },
  generic: "arith.overflow",
  separator: ", ",
});

export const fastMath = new Enumeration({
  cases: { none: 0, reassoc: 1, nnan: 2, ninf: 4, nsz: 8, arcp: 16, contract: 32, afn: 64, fast: 127 },
  generic: "arith.fastmath",
  separator: ",",
});

/** Attributes that refine an op, with their place in its syntax. */
export interface Flags {
  readonly attrs: OpSpec["attrs"];
  readonly syntax: string;
}

export const overflowFlags: Flags = {
  attrs: { overflowFlags: flagsAttr(overflow) },
  syntax: "(`overflow` `<` $overflowFlags^ `>`)?",
};
export const exactFlag: Flags = { attrs: { isExact: unitFlag }, syntax: "(`exact` $isExact^)?" };
export const fastMathFlags: Flags = {
  attrs: { fastmath: flagsAttr(fastMath) },
  syntax: "(`fastmath` `<` $fastmath^ `>`)?",
};

export interface Member extends OpSpec {
  readonly flags?: Flags;
}

/** An op that works lane by lane. It is pure unless it may trap. `{flags}` in its syntax stands for theirs. */
export function elementwise(name: string, syntax: string, { flags, traits = 0, ...spec }: Member): OpDef {
  return defineOp(name, {
    syntax: syntax.replace("{flags}", flags?.syntax ?? ""),
    ...spec,
    attrs: { ...flags?.attrs, ...spec.attrs },
    traits: traits | Trait.Elementwise | (traits & Trait.MayTrap ? 0 : Trait.Pure),
  });
}

/** An op whose operands, named in order, all have the type of its result. */
export function uniform(name: string, operands: readonly string[], type: ValueSpec, member: Member): OpDef {
  return elementwise(
    name,
    `${operands.map((each) => `$${each}`).join(" `,` ")} {flags} attr-dict \`:\` type($result)`,
    {
      operands: Object.fromEntries(operands.map((each) => [each, { ...type, source: "result" }])),
      results: { result: type },
      ...member,
    },
  );
}

export function integerBinary(name: string, member: Member): OpDef {
  return uniform(name, ["lhs", "rhs"], integerLike, member);
}

/** An op on two integers with two results, under these names. */
export function extended(name: string, results: Record<string, ValueSpec>, syntax: string, member: Member): OpDef {
  const names = Object.keys(results);
  return elementwise(name, `$lhs \`,\` $rhs attr-dict \`:\` ${syntax}`, {
    operands: { lhs: sameAs(names[0]), rhs: sameAs(names[0]) },
    results,
    traits: Trait.Commutative,
    resultName: (_ir, _op, index) => names[index],
    ...member,
  });
}

export interface Cast extends Member {
  readonly from: ValueSpec;
  readonly to: ValueSpec;
  readonly compatible?: (from: Type, to: Type) => boolean;
}

export const widens = (from: Type, to: Type): boolean => widthOf(from) < widthOf(to);
export const narrows = (from: Type, to: Type): boolean => widens(to, from);

export function cast(name: string, { from, to, compatible, ...member }: Cast): OpDef {
  return elementwise(name, "$in {flags} attr-dict `:` type($in) `to` type($out)", {
    operands: { in: from },
    results: { out: to },
    verify(ir, op) {
      const source = ir.operandType(op, 0);
      const result = ir.resultType(op);
      return !compatible || compatible(source, result)
        ? undefined
        : `operand type '${source}' and result type '${result}' are cast incompatible`;
    },
    ...member,
  });
}
