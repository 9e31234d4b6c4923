// Replaces the loads and stores of a prepared slot by SSA values.
import { type Access, AccessKind, accesses } from "../../dialects/slots/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { type Carry, type Definition, type Definitions, Origin } from "./definitions.ts";
import { type Edits, exitsOf } from "./edits.ts";
import { markFreezes } from "./freezes.ts";
import type { Scope, Slot } from "./slot.ts";

const NO_OPS: readonly Op[] = [];

/** Make one for each pass. */
export class Promotion {
  private scope!: Scope;
  private slot!: Slot;
  /** The first so many are the merges that some read needs. One stands for all the definitions of a carry. */
  private readonly merges: Definition[] = [];
  private mergeCount = 0;
  /** What each load reads, by its place among the accesses. */
  private readonly reads: (Definition | undefined)[] = [];
  private declarations = NO_OPS;

  constructor(
    private readonly ir: Ir,
    private readonly definitions: Definitions,
    private readonly edits: Edits,
  ) {}

  /** `definitions` has just placed this slot. Gives how many merges it made. */
  run(scope: Scope, slot: Slot): number {
    const { ir, definitions, edits, reads, merges } = this;
    const { accesses: all, markers } = slot;
    this.scope = scope;
    this.slot = slot;
    this.mergeCount = 0;
    this.declarations = markers.length ? markers.filter((marker) => accesses.of(ir.def(marker))!.follow) : NO_OPS;
    for (let i = 0; i < all.length; i++) reads[i] = all[i].kind === AccessKind.Load ? this.need(all[i].op) : undefined;
    if (!slot.isPlain) this.connectPartialStores();
    for (let i = 0; i < this.mergeCount; i++) this.connect(merges[i]);
    if (!slot.isPlain) markFreezes(scope, slot, reads);
    for (let each = definitions.first; each; each = each.next) if (each.store) this.write(each);
    for (let i = 0; i < all.length; i++) {
      if (reads[i]) this.read(all[i], this.valueOf(reads[i]!));
      edits.erase(all[i].op);
    }
    for (let i = 0; i < this.mergeCount; i++) this.feed(merges[i]);
    for (let i = 0; i < this.mergeCount && this.declarations.length; i++) this.followMerge(merges[i]);
    return this.mergeCount;
  }

  private connectPartialStores(): void {
    const size = this.scope.layout.storeSize(this.slot.type);
    for (let each = this.definitions.first; each; each = each.next)
      if (each.store && each.store.size < size) each.inputs = [this.need(each.store.op)];
  }

  /** Finds the inputs of a merge, which may need further merges. */
  private connect(merge: Definition): void {
    const { ir } = this;
    const { carry, block } = merge;
    const inputs: Definition[] = [];
    merge.inputs = inputs;
    if (carry) {
      for (const source of [carry.op, ...exitsOf(ir, carry.op)]) inputs.push(this.need(source));
      for (const arg of carry.args) arg.inputs = inputs;
    } else
      for (let edge = ir.firstIncoming(block); edge; edge = ir.nextIncoming(edge))
        inputs.push(this.need(ir.branchOf(edge)));
  }

  private feed({ block, carry, inputs }: Definition): void {
    const values = carry ? [] : this.edits.passedTo(block);
    for (let i = 0; i < inputs.length; i++) values.push(this.valueOf(inputs[i]));
    if (carry) this.edits.carry(carry.op, carry.result.value, values);
  }

  private need(op: Op): Definition {
    const definition = this.definitions.before(op);
    if (definition.value || definition.origin < Origin.Join) return definition;
    if (definition.carry) this.openCarry(definition.carry);
    else {
      this.addArg(definition);
      this.merges[this.mergeCount++] = definition;
    }
    return definition;
  }

  private openCarry({ result, args }: Carry): void {
    for (const arg of args) this.addArg(arg);
    result.value = this.named(this.ir.createPlaceholder(this.slot.type));
    this.merges[this.mergeCount++] = result;
  }

  private addArg(definition: Definition): void {
    definition.value = this.named(this.ir.addArg(definition.block, this.slot.type));
  }

  private named(value: Value): Value {
    const { ir } = this;
    const pointer = ir.result(this.slot.op);
    if (ir.names.has(pointer) && !ir.constant(value)) ir.inheritName(value, pointer);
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

  private write(definition: Definition): void {
    const { ir, ops, bytes } = this.scope;
    const { op, offset } = definition.store!;
    let value = ir.operand(op, 0);
    if (!this.slot.isPlain) {
      const old = definition.inputs.length ? this.valueOf(definition.inputs[0]) : undefined;
      ops.build.before(op);
      if (definition.freezes) value = ops.freeze(value);
      value = old ? bytes.insert(old, offset, value) : bytes.extract(value, 0, this.slot.type);
    }
    definition.value = this.named(value);
    if (!this.declarations.length) return;
    ops.build.before(op);
    this.follow(value);
  }

  private read({ op, offset, type }: Access, value: Value): void {
    const { ir, ops, bytes } = this.scope;
    if (!this.slot.isPlain) ops.build.before(op);
    this.edits.replace(ir.result(op), this.slot.isPlain ? value : bytes.extract(value, offset, type!));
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
