// What a compilation that succeeds has to say.

import type { Op } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { Trait } from "../ir/op-def.ts";
import { scalarOf, type Type } from "../ir/types.ts";
import type { Diagnostic } from "../support/diagnostic.ts";
import type { Feature, Target } from "../target/target.ts";

export function featureWarnings(ir: Ir, target: Target, requested: readonly Feature[] = []): Diagnostic[] {
  return requested
    .filter((feature) => !target.features.has(feature))
    .map((feature) => ({
      file: ir.positionOf(ir.loc(ir.module)).file,
      line: 0,
      column: 0,
      severity: "warning",
      message: `${target.name} cannot express ${feature}, so it is emulated`,
    }));
}

function isEmulated(type: Type, { integerWidths, floatFormats }: Target): boolean {
  if (type.kind === "int") return type.width > 1 && !integerWidths.includes(type.width);
  return type.kind === "float" && !floatFormats.includes(type.format.name);
}

/** A note for each type that the target lacks, at the first op that computes with it. */
export function emulationNotes(ir: Ir, target: Target): Diagnostic[] {
  const seen = new Set<Type>();
  const notes: Diagnostic[] = [];
  const meet = (op: Op, type: Type): void => {
    // Casting an integer only renames its words.
    if (seen.has(type) || (type.kind === "int" && ir.operandCount(op) === 1)) return;
    seen.add(type);
    if (isEmulated(type, target)) notes.push(ir.note(op, `${type} is emulated`));
  };
  if (!ir.valueTypes().some((type) => isEmulated(scalarOf(type), target))) return notes;
  ir.walkShapes(ir.module, (op) => {
    if (!ir.def(op).has(Trait.Elementwise)) return true;
    if (!ir.isUsed(op)) return false;
    meet(op, scalarOf(ir.resultType(op)));
    meet(op, scalarOf(ir.operandType(op, ir.operandCount(op) - 1)));
    return true;
  });
  return notes;
}
