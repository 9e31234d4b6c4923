// Runs a recipe once for each kind of op and operands, and copies what it made for the others of that kind.
//
// A recipe sees of a limb only what `Words` tells: its constant, its known bits, and whether it is the same as another.
// So those are the key, and a stencil is cut from a run on placeholders of which nothing else can be known.
import type { KnownBits } from "../../analysis/known-bits.ts";
import type { Build } from "../../dialects/build.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import { Trait } from "../../ir/op-def.ts";
import { concatMap, tabulate } from "../../support/lists.ts";
import { SequenceTable } from "../../support/sequence-table.ts";
import type { Compute, Runner } from "./integers.ts";
import type { Limbs } from "./recipes/words.ts";

interface Step {
  readonly model: Op;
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
  readonly limbs: Limbs;
}

/** A byte of the key holds the place of a limb, and others its counts of bits. */
const MAX_LIMBS = 64;
const MAX_BITS = 128;
/** Cutting a stencil costs about as much as this many plain runs. */
const PLAIN_RUNS = 2;

export class Stencils implements Runner {
  private readonly keys = new SequenceTable(2 * MAX_LIMBS);
  /** For each key: its stencil, or the count of its runs so far. */
  private readonly entries: (Stencil | number)[] = [0];
  /** The limbs of the operands at hand. */
  private readonly limbs: Value[] = [];

  constructor(
    private readonly build: Build,
    private readonly known: KnownBits,
  ) {}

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
        const active = known.activeBits(limb);
        if (active > MAX_BITS) return 0;
        key[length++] = constant ? ~constant.id : (first << 16) | (active << 8) | known.signedBits(limb);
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
      const slots = concatMap([blanks, ...made.map((op) => ir.results(op))], (values) => values);
      const firstConstant = slots.length;
      const slotsOf = (values: Limbs): number[] =>
        tabulate(values.length, (i) =>
          slots.includes(values[i]) ? slots.indexOf(values[i]) : slots.push(values[i]) - 1,
        );
      const steps = tabulate(made.length, (i) => {
        const operands = ir.operands(made[i]);
        // Copies inherit the shape.
        ir.shapes.of(made[i]);
        return { model: made[i], sources: slotsOf(operands), operands };
      });
      // Known bits are remembered, so ask while they can rest on nothing but the key.
      for (const limb of model) known.signedBits(limb);
      const outputs = slotsOf(model);
      // Any other value is the result of an earlier call, which a helper's next caller shares.
      if (slots.slice(firstConstant).every((value) => ir.constant(value)))
        this.entries[key] = {
          slots,
          limbCount: limbs.length,
          firstConstant,
          scope: build.constantScope,
          steps,
          outputs,
          limbs: [...model],
        };
    }
    for (let i = 0; i < limbs.length; i++) ir.replaceUses(blanks[i], limbs[i]);
    return model.map((limb) => limbs[blanks.indexOf(limb)] ?? limb);
  }

  private stamp(stencil: Stencil): Limbs {
    const { build } = this;
    const { ir, block, next, loc } = build;
    const { slots, steps, outputs, limbs } = stencil;
    if (stencil.scope !== build.constantScope) this.remakeConstants(stencil);
    let filled = 0;
    for (; filled < stencil.limbCount; filled++) slots[filled] = this.limbs[filled];
    for (let i = 0; i < steps.length; i++) {
      const { model, sources, operands } = steps[i];
      for (let k = 0; k < sources.length; k++) operands[k] = slots[sources[k]];
      const op = ir.copyOp(model, operands, loc);
      ir.insert(op, block, next);
      for (let value = ir.result(op); value < ir.valueLimit; value++) slots[filled++] = value;
    }
    const result = new Array<Value>(outputs.length);
    for (let i = 0; i < outputs.length; i++) result[i] = this.known.assume(slots[outputs[i]], limbs[i]);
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
