// Replaces the loads and stores of a prepared slot by SSA values.
import { type Access, AccessKind, accesses } from "../../dialects/slots/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { type Carry, type Definition, type Definitions, Origin } from "./definitions.ts";
import { type Edits, exitsOf } from "./edits.ts";
import { storesToFreeze } from "./freezes.ts";
import type { Scope, Slot } from "./slot.ts";

export class Promotion {
  /** The merges that some read needs. One stands for all the definitions of a carry. */
  private readonly merges: Definition[] = [];
  private readonly declarations: readonly Op[];

  /** `definitions` has placed this slot. */
  constructor(
    private readonly scope: Scope,
    private readonly slot: Slot,
    private readonly definitions: Definitions,
    private readonly edits: Edits,
  ) {
    this.declarations = slot.markers.filter((marker) => accesses.of(scope.ir.def(marker))!.follow);
  }

  /** Gives how many merges it made. */
  run(): number {
    const { scope, slot, definitions, edits } = this;
    const isPlain = slot.accesses.every((access) => slot.isWhole(access));
    this.connect(isPlain);
    const frozen = isPlain ? undefined : storesToFreeze(scope, slot, definitions);
    for (const store of definitions.stores) this.write(store, frozen?.has(store.store!) ?? false);
    for (const access of slot.accesses) {
      if (access.kind === AccessKind.Load) this.read(access);
      edits.erase(access.op);
    }
    for (const merge of this.merges) this.feed(merge);
    if (this.declarations.length) for (const merge of this.merges) this.followMerge(merge);
    return this.merges.length;
  }

  /** Finds the inputs of the partial stores, and of each merge that they or the loads depend on. */
  private connect(isPlain: boolean): void {
    const { scope, slot, definitions } = this;
    const { ir } = scope;
    for (const { kind, op } of slot.accesses) if (kind === AccessKind.Load) this.need(op);
    for (const definition of isPlain ? [] : definitions.stores) {
      const { size, op } = definition.store!;
      if (size < scope.layout.storeSize(slot.type)) definition.inputs = [this.need(op)];
    }
    for (const merge of this.merges) {
      const inputs: Definition[] = [];
      const { carry, block } = merge;
      if (carry) for (const source of [carry.op, ...exitsOf(ir, carry.op)]) inputs.push(this.need(source));
      else
        for (let edge = ir.firstIncoming(block); edge; edge = ir.nextIncoming(edge))
          inputs.push(this.need(ir.branchOf(edge)));
      merge.inputs = inputs;
      if (carry) for (const arg of carry.args) arg.inputs = inputs;
    }
  }

  private feed({ block, carry, inputs }: Definition): void {
    const values = carry ? [] : this.edits.passedTo(block);
    for (const input of inputs) values.push(this.valueOf(input));
    if (carry) this.edits.carry(carry.op, carry.result.value, values);
  }

  private need(op: Op): Definition {
    const definition = this.definitions.before(op);
    if (definition.value || definition.origin < Origin.Join) return definition;
    if (definition.carry) this.openCarry(definition.carry);
    else {
      this.addArg(definition);
      this.merges.push(definition);
    }
    return definition;
  }

  private openCarry({ result, args }: Carry): void {
    for (const arg of args) this.addArg(arg);
    result.value = this.named(this.scope.ir.createPlaceholder(this.slot.type));
    this.merges.push(result);
  }

  private addArg(definition: Definition): void {
    definition.value = this.named(this.scope.ir.addArg(definition.block, this.slot.type));
  }

  private named(value: Value): Value {
    const { ir } = this.scope;
    if (!ir.constant(value)) ir.inheritName(value, ir.result(this.slot.op));
    return value;
  }

  private valueOf(definition: Definition): Value {
    const { ops } = this.scope;
    if (!definition.value) {
      ops.build.before(this.slot.op).atStart(definition.block);
      definition.value = this.slot.model.initial(ops, this.slot.type);
    }
    return definition.value;
  }

  private write(definition: Definition, freezes: boolean): void {
    const { ir, ops, bytes } = this.scope;
    const { op, offset } = definition.store!;
    const old = definition.inputs.length ? this.valueOf(definition.inputs[0]) : undefined;
    ops.build.before(op);
    const stored = freezes ? ops.freeze(ir.operand(op, 0)) : ir.operand(op, 0);
    definition.value = this.named(old ? bytes.insert(old, offset, stored) : bytes.extract(stored, 0, this.slot.type));
    this.follow(definition.value);
  }

  private read({ op, offset, type }: Access): void {
    const { ir, ops, bytes } = this.scope;
    const value = this.valueOf(this.definitions.before(op));
    ops.build.before(op);
    this.edits.replace(ir.result(op), bytes.extract(value, offset, type!));
  }

  private followMerge(merge: Definition): void {
    const { build } = this.scope.ops;
    for (const { block, value } of merge.carry?.args ?? [merge]) {
      build.atStart(block);
      this.follow(value);
    }
    if (!merge.carry) return;
    build.after(merge.carry.op);
    this.follow(merge.value);
  }

  /** Tells a debugger, at the insertion point, that the variable now has this value. */
  private follow(value: Value): void {
    const { ir, ops } = this.scope;
    for (const declaration of this.declarations) accesses.of(ir.def(declaration))!.follow!(ops, declaration, value);
  }
}
