// Runs a recipe once for each kind of op and operands, and copies what it made for the others of that kind.
//
// A recipe sees of a limb only what `Words` tells: its constant, its known bits, and whether it is the same as another.
// So those are the key, and a stencil is cut from a run on placeholders of which nothing else can be known.
import type { KnownBits } from "../../analysis/known-bits.ts";
import type { Build } from "../../dialects/build.ts";
import type { Dict } from "../../ir/dict.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import type { Type } from "../../ir/types.ts";
import { SequenceTable } from "../../support/sequence-table.ts";
import type { Limbs } from "./recipes/words.ts";

/** It may depend on nothing but the op's shape and these limbs. */
type Compute = (operands: readonly Limbs[]) => Limbs;

interface Step {
  readonly def: OpDef;
  readonly attrs: Dict;
  readonly types: readonly Type[];
  readonly shape: number;
  /** The slot of each operand, and room for their values. */
  readonly sources: readonly number[];
  readonly operands: Value[];
}

interface Stencil {
  /** The operands' limbs, then the results of the steps, then from `firstConstant` the constants. */
  readonly slots: Value[];
  readonly limbCount: number;
  readonly firstConstant: number;
  /** Where those constants may be used. */
  scope: Block;
  readonly steps: readonly Step[];
  /** The slots of the result, and its limbs in the first run, whose known bits hold for every copy. */
  readonly outputs: readonly number[];
  readonly model: Limbs;
}

const MAX_LIMBS = 64;
/** Cutting a stencil costs about as much as this many plain runs. */
const PLAIN_RUNS = 2;

export class Stencils {
  private readonly keys = new SequenceTable(4 * MAX_LIMBS);
  /** For each key: its stencil, or the count of its runs so far. */
  private readonly entries: (Stencil | number)[] = [0];
  /** The limbs of the operands at hand. */
  private readonly limbs: Value[] = [];

  constructor(
    private readonly build: Build,
    private readonly known: KnownBits,
  ) {}

  /** Builds what `compute(operands)` would. */
  run(op: Op, operands: readonly Limbs[], compute: Compute): Limbs {
    const key = this.keyOf(op, operands);
    if (!key) return compute(operands);
    if (key === this.entries.length) this.entries.push(0);
    const entry = this.entries[key];
    if (typeof entry === "object") return this.stamp(entry);
    this.entries[key] = entry + 1;
    return entry === PLAIN_RUNS ? this.cut(key, operands, compute) : compute(operands);
  }

  private keyOf(op: Op, operands: readonly Limbs[]): number {
    const { known, limbs } = this;
    const { ir } = known;
    // A quotient and its remainder share one call, which placeholders would hide.
    if (ir.def(op).has(Trait.MayTrap)) return 0;
    const { key } = this.keys;
    let length = 0;
    let count = 0;
    key[length++] = ir.shapes.of(op);
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (count + operand.length > MAX_LIMBS) return 0;
      key[length++] = operand.length;
      for (let k = 0; k < operand.length; k++) {
        const limb = operand[k];
        limbs[count++] = limb;
        let first = 0;
        while (limbs[first] !== limb) first++;
        const constant = ir.constant(limb);
        key[length++] = constant ? ~constant.id : first;
        key[length++] = known.activeBits(limb);
        key[length++] = known.signedBits(limb);
      }
    }
    return this.keys.number(length);
  }

  /** Runs the recipe on placeholders, notes its ops if they are all plain, and hands them the true operands. */
  private cut(key: number, operands: readonly Limbs[], compute: Compute): Limbs {
    const { build, known } = this;
    const { ir } = build;
    const limbs = operands.flat();
    const blanks = limbs.map((limb) =>
      ir.constant(limb) ? limb : known.assume(ir.createPlaceholder(ir.type(limb)), limb),
    );
    const firstNew = ir.opLimit as Op;
    const model = compute(operands.map((operand) => operand.map((limb) => blanks[limbs.indexOf(limb)])));
    const made: Op[] = [];
    for (let op = firstNew; op < ir.opLimit; op++) if (!ir.def(op).has(Trait.Constant)) made.push(op);
    if (made.every((op) => ir.def(op).has(Trait.Pure | Trait.MayTrap))) {
      const slots = [...blanks, ...made.flatMap((op) => ir.results(op))];
      const firstConstant = slots.length;
      const slotOf = (value: Value): number => (slots.includes(value) ? slots.indexOf(value) : slots.push(value) - 1);
      const steps = made.map((op) => ({
        def: ir.def(op),
        attrs: ir.attrs(op),
        types: ir.types(ir.results(op)),
        shape: ir.shapes.of(op),
        sources: ir.operands(op).map(slotOf),
        operands: ir.operands(op),
      }));
      // Known bits are remembered, so ask while they can rest on nothing but the key.
      for (const limb of model) known.signedBits(limb);
      const outputs = model.map(slotOf);
      // Any other value is the result of an earlier call, which a helper's next caller shares.
      if (slots.slice(firstConstant).every((value) => ir.constant(value)))
        this.entries[key] = {
          slots,
          limbCount: limbs.length,
          firstConstant,
          scope: build.constantScope,
          steps,
          outputs,
          model,
        };
    }
    for (let i = 0; i < limbs.length; i++) ir.replaceUses(blanks[i], limbs[i]);
    return model.map((limb) => limbs[blanks.indexOf(limb)] ?? limb);
  }

  private stamp(stencil: Stencil): Limbs {
    const { build } = this;
    const { ir, block, next, loc } = build;
    const { slots, steps, outputs, model } = stencil;
    if (stencil.scope !== build.constantScope) this.remakeConstants(stencil);
    let filled = 0;
    for (; filled < stencil.limbCount; filled++) slots[filled] = this.limbs[filled];
    for (let i = 0; i < steps.length; i++) {
      const { def, attrs, types, shape, sources, operands: values } = steps[i];
      for (let k = 0; k < sources.length; k++) values[k] = slots[sources[k]];
      const op = ir.createOp(def, values, types, attrs, loc);
      ir.insert(op, block, next);
      ir.noteShape(op, shape);
      for (let k = 0; k < types.length; k++) slots[filled++] = ir.result(op, k);
    }
    const result = new Array<Value>(outputs.length);
    for (let i = 0; i < outputs.length; i++) result[i] = this.known.assume(slots[outputs[i]], model[i]);
    return result;
  }

  private remakeConstants(stencil: Stencil): void {
    const { build } = this;
    const { slots } = stencil;
    for (let i = stencil.firstConstant; i < slots.length; i++)
      slots[i] = build.constant(build.ir.constant(slots[i])!, build.ir.type(slots[i]));
    stencil.scope = build.constantScope;
  }
}
