// The scf dialect: structured control flow.
import { exactly, integerArrayAttr, integerOrIndex, sameAs, unitFlag, variadic } from "../../ir/constraints.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, type OpDef, Trait } from "../../ir/op-def.ts";
import { i1, i64, index, type Type } from "../../ir/types.ts";
import { typeListFault } from "../../ir/verify-op.ts";
import { executeRegionSyntax, forSyntax, ifSyntax, indexSwitchSyntax, whileSyntax } from "./syntax.ts";

const STRUCTURED = Trait.RecursiveEffects | Trait.Forwards;
const EXIT = Trait.Pure | Trait.Terminator | Trait.Forwards;
const results = { results: variadic() };

export const yieldOp = defineOp("scf.yield", {
  operands: { results: variadic() },
  traits: EXIT,
  parents: ["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"],
  syntax: "attr-dict ($results^ `:` type($results))?",
});

export const condition = defineOp("scf.condition", {
  operands: { condition: exactly(i1), args: variadic() },
  traits: EXIT,
  parents: ["scf.while"],
  syntax: "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
});

/** Checks that a region takes `args` and ends in an `exit` that hands on `passed`. */
function regionFault(
  ir: Ir,
  op: Op,
  region: number,
  args: readonly Type[],
  exit: OpDef,
  passed: readonly Type[],
): string | undefined {
  const block = ir.body(op, region);
  if (!block) return `region #${region} should have one block`;
  const last = ir.lastOp(block);
  if (!last || ir.def(last) !== exit) return `expects region #${region} to terminate with '${exit.name}'`;
  const fault =
    typeListFault("argument", ir.types(ir.args(block)), args) ??
    typeListFault("yielded value", ir.types(ir.operands(last).slice(exit.operands.length - 1)), passed);
  return fault && `region #${region} ${fault}`;
}

const armFault = (ir: Ir, op: Op, region: number): string | undefined =>
  regionFault(ir, op, region, [], yieldOp, ir.types(ir.results(op)));

export const ifOp = defineOp("scf.if", {
  operands: { condition: exactly(i1) },
  results,
  regions: 2,
  traits: STRUCTURED | Trait.SingleBlock,
  syntax: ifSyntax,
  verify(ir, op) {
    if (ir.body(op, 1)) return armFault(ir, op, 0) ?? armFault(ir, op, 1);
    return ir.resultCount(op) ? "must have an else block if defining values" : armFault(ir, op, 0);
  },
});

export const forOp = defineOp("scf.for", {
  attrs: { unsignedCmp: unitFlag },
  operands: {
    lowerBound: integerOrIndex,
    upperBound: sameAs("lowerBound"),
    step: sameAs("lowerBound"),
    initArgs: variadic(),
  },
  results,
  regions: 1,
  traits: STRUCTURED | Trait.SingleBlock,
  syntax: forSyntax,
  verify(ir, op) {
    const carried = ir.types(ir.results(op));
    return (
      typeListFault("initial value", ir.types(ir.operands(op).slice(3)), carried) ??
      regionFault(ir, op, 0, [ir.operandType(op, 0), ...carried], yieldOp, carried)
    );
  },
});

export const whileOp = defineOp("scf.while", {
  operands: { inits: variadic() },
  results,
  regions: 2,
  traits: STRUCTURED | Trait.SingleBlock,
  syntax: whileSyntax,
  verify(ir, op) {
    const before = ir.types(ir.operands(op));
    const after = ir.types(ir.results(op));
    return regionFault(ir, op, 0, before, condition, after) ?? regionFault(ir, op, 1, after, yieldOp, before);
  },
});

export const executeRegion = defineOp("scf.execute_region", {
  attrs: { no_inline: unitFlag },
  results,
  regions: 1,
  traits: STRUCTURED,
  syntax: executeRegionSyntax,
  verify(ir, op) {
    if (!ir.body(op)) return "region needs to have at least one block";
    if (ir.args(ir.body(op)).length) return "region cannot have any arguments";
    const exits = ir
      .blocks(ir.region(op))
      .flatMap((block) => ir.lastOp(block) ?? [])
      .filter((last) => ir.def(last) === yieldOp);
    return exits
      .map((exit) => typeListFault("yielded value", ir.types(ir.operands(exit)), ir.types(ir.results(op))))
      .find(Boolean);
  },
});

/** Region 0 is the default, and region `i + 1` belongs to `cases[i]`. */
export const indexSwitch = defineOp("scf.index_switch", {
  attrs: { cases: integerArrayAttr(i64) },
  operands: { arg: exactly(index) },
  results,
  regions: "variadic",
  traits: STRUCTURED | Trait.SingleBlock,
  syntax: indexSwitchSyntax,
  verify(ir, op) {
    const { bits } = ir.attrs(op).find("cases", "dense-array")!;
    if (bits.length !== ir.regionCount(op) - 1)
      return `has ${ir.regionCount(op) - 1} case regions but ${bits.length} case values`;
    if (new Set(bits).size < bits.length) return "has duplicate case value";
    return ir
      .regions(op)
      .map((_, i) => armFault(ir, op, i))
      .find(Boolean);
  },
});
