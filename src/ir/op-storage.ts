// Ops, values and uses as records in typed arrays. Accessors index the arrays themselves, which keeps them small enough for V8 to inline.
import { grown, ints } from "../support/ints.ts";
import type { Dict } from "./dict.ts";
import { type Block, type Loc, type Op, SideTable, type Use, type Value } from "./handles.ts";
import { allInterned } from "./interned.ts";
import { allOpDefs, type OpDef } from "./op-def.ts";
import { OpField, Place, run, UseField, ValueField } from "./records.ts";
import type { Type } from "./types.ts";

export class OpStorage {
  protected opData: Int32Array;
  protected valueData: Int32Array;
  protected useData: Int32Array;
  /** The kinds of op that have been made, and a flag for each by its id. */
  private readonly kinds: OpDef[] = [];
  private readonly isKind = new SideTable<number>();
  /** The types that the values below that handle have had. */
  private readonly typesMet = new Set<Type>();
  private typesMetBelow = 1;
  private useLimit = 1;
  /** Every op and value handle is below these. */
  opLimit = 1;
  valueLimit = 1;

  /** Pages that are never written cost nothing, so a generous `expectedOps` only saves copying. */
  constructor(expectedOps: number) {
    this.opData = ints(expectedOps * OpField.Size);
    this.valueData = ints(expectedOps * ValueField.Size);
    // In a large function, the arguments of edges can far outnumber the ops.
    this.useData = ints((expectedOps > 100_000 ? 4 : 2) * expectedOps * UseField.Size);
  }

  // Ops

  /** Makes an op that is in no block yet. */
  createOp(def: OpDef, operands: readonly Value[], types: readonly Type[], attrs: Dict, loc: Loc): Op {
    const op = this.createRecord(this.kindOf(def), attrs.id, operands, types.length, loc);
    for (let i = 0; i < types.length; i++) this.createValue(types[i].id, op, i);
    return op;
  }

  /** An op like `model` but for regions and edges, in no block yet. The operands must have the types of the model's. */
  copyOp(model: Op, operands: readonly Value[], loc: Loc): Op {
    const { opData } = this;
    const from = model * OpField.Size;
    const results = this.resultCount(model);
    const op = this.createRecord(opData[from + OpField.Def], opData[from + OpField.Attrs], operands, results, loc);
    this.noteShape(op, this.notedShape(model));
    for (let i = 0; i < results; i++) this.createValue(this.typeId(this.result(model, i)), op, i);
    return op;
  }

  /** The op's results must be the next values that are made. */
  private createRecord(defId: number, attrsId: number, operands: readonly Value[], results: number, loc: Loc): Op {
    const op = this.opLimit++ as Op;
    const at = op * OpField.Size;
    if (at + OpField.Size > this.opData.length) this.opData = grown(this.opData, at + OpField.Size);
    const data = this.opData;
    data[at + OpField.Def] = defId;
    data[at + OpField.Attrs] = attrsId;
    data[at + OpField.Loc] = loc;
    data[at + OpField.Operands] = this.createUses(op, operands);
    data[at + OpField.OperandCount] = operands.length;
    data[at + OpField.Results] = this.valueLimit;
    data[at + OpField.ResultCount] = results;
    return op;
  }

  private kindOf(def: OpDef): number {
    if (!this.isKind.get(def.id)) this.isKind.set(def.id, this.kinds.push(def));
    return def.id;
  }

  /** False if no op has ever been of such a kind, so that a pass need not look for one. */
  mayHold(isSuch: (def: OpDef) => boolean): boolean {
    return this.kinds.some(isSuch);
  }

  /** A set of those among the kinds made so far that are such; undefined if it is empty. */
  kindsThat(isSuch: (def: OpDef) => boolean): Int32Array | undefined {
    let set: Int32Array | undefined;
    for (const def of this.kinds) {
      if (!isSuch(def)) continue;
      set ??= ints((allOpDefs.length >> 5) + 1);
      set[def.id >> 5] |= 1 << def.id;
    }
    return set;
  }

  protected isAmong(op: Op, kinds: Int32Array): boolean {
    const id = this.opData[op * OpField.Size + OpField.Def];
    return ((kinds[id >> 5] >> id) & 1) !== 0;
  }

  def(op: Op): OpDef {
    return allOpDefs[this.opData[op * OpField.Size + OpField.Def]];
  }

  /** Turns the op into another with the same operands and results. */
  setDef(op: Op, def: OpDef): void {
    this.opData[op * OpField.Size + OpField.Def] = this.kindOf(def);
    this.noteShape(op, 0);
  }

  attrs(op: Op): Dict {
    return allInterned[this.opData[op * OpField.Size + OpField.Attrs]] as Dict;
  }

  setAttrs(op: Op, attrs: Dict): void {
    this.opData[op * OpField.Size + OpField.Attrs] = attrs.id;
    this.noteShape(op, 0);
  }

  /** What `noteShape` was last given; 0 after any edit that may change the shape. See `shapes.ts`. */
  notedShape(op: Op): number {
    return this.opData[op * OpField.Size + OpField.Shape];
  }

  noteShape(op: Op, shape: number): void {
    this.opData[op * OpField.Size + OpField.Shape] = shape;
  }

  loc(op: Op): Loc {
    return this.opData[op * OpField.Size + OpField.Loc];
  }

  setLoc(op: Op, loc: Loc): void {
    this.opData[op * OpField.Size + OpField.Loc] = loc;
  }

  /** The block of an op that is in one. */
  blockOf(op: Op): Block {
    return this.opData[op * OpField.Size + OpField.Block] as Block;
  }

  isErased(op: Op): boolean {
    return this.opData[op * OpField.Size + OpField.Block] === Place.Erased;
  }

  // Operands and results

  operandCount(op: Op): number {
    return this.opData[op * OpField.Size + OpField.OperandCount];
  }

  operandUse(op: Op, index: number): Use {
    return (this.opData[op * OpField.Size + OpField.Operands] + index) as Use;
  }

  operand(op: Op, index: number): Value {
    return this.useData[(this.opData[op * OpField.Size + OpField.Operands] + index) * UseField.Size] as Value;
  }

  operands(op: Op): Value[] {
    return this.usedValues(this.operandUse(op, 0), this.operandCount(op));
  }

  setOperand(op: Op, index: number, value: Value): void {
    this.setUse(this.operandUse(op, index), value);
  }

  setOperands(op: Op, values: readonly Value[]): void {
    this.dropUses(this.operandUse(op, 0), this.operandCount(op));
    this.opData[op * OpField.Size + OpField.Operands] = this.createUses(op, values);
    this.opData[op * OpField.Size + OpField.OperandCount] = values.length;
  }

  resultCount(op: Op): number {
    return this.opData[op * OpField.Size + OpField.ResultCount];
  }

  result(op: Op, index = 0): Value {
    return (this.opData[op * OpField.Size + OpField.Results] + index) as Value;
  }

  results(op: Op): Value[] {
    return run(this.result(op), this.resultCount(op));
  }

  // Values and uses

  /** A value with no owner. It stands for one that is used before it is defined. */
  createPlaceholder(type: Type): Value {
    return this.createValue(type.id, 0, 0);
  }

  protected createValue(typeId: number, owner: number, position: number): Value {
    const value = this.valueLimit++ as Value;
    const at = value * ValueField.Size;
    if (at + ValueField.Size > this.valueData.length) this.valueData = grown(this.valueData, at + ValueField.Size);
    this.valueData[at + ValueField.Type] = typeId;
    this.valueData[at + ValueField.Owner] = owner;
    this.valueData[at + ValueField.Position] = position;
    return value;
  }

  type(value: Value): Type {
    return allInterned[this.valueData[value * ValueField.Size + ValueField.Type]] as Type;
  }

  /** `type(value).id`, without touching the type. */
  typeId(value: Value): number {
    return this.valueData[value * ValueField.Size + ValueField.Type];
  }

  /** The types of all values, and perhaps of some that have gone. */
  valueTypes(): Type[] {
    const { typesMet, valueData } = this;
    for (let latest = -1; this.typesMetBelow < this.valueLimit; this.typesMetBelow++) {
      const id = valueData[this.typesMetBelow * ValueField.Size];
      if (id !== latest) typesMet.add(allInterned[id] as Type);
      latest = id;
    }
    return [...typesMet];
  }

  setType(value: Value, type: Type): void {
    this.valueData[value * ValueField.Size + ValueField.Type] = type.id;
    this.typesMet.add(type);
    const definer = this.definingOp(value);
    if (definer) this.noteShape(definer, 0);
    for (let use = this.firstUse(value); use; use = this.nextUse(use)) this.noteShape(this.user(use), 0);
  }

  /** The op whose result this is; undefined for a block's argument. */
  definingOp(value: Value): Op | undefined {
    const owner = this.valueData[value * ValueField.Size + ValueField.Owner];
    return owner > 0 ? (owner as Op) : undefined;
  }

  definingBlock(value: Value): Block {
    const owner = this.valueData[value * ValueField.Size + ValueField.Owner];
    return owner > 0 ? this.blockOf(owner as Op) : ((0 - owner) as Block);
  }

  /** Its index among its op's results or its block's arguments. */
  position(value: Value): number {
    return this.valueData[value * ValueField.Size + ValueField.Position];
  }

  firstUse(value: Value): Use | undefined {
    return (this.valueData[value * ValueField.Size + ValueField.FirstUse] as Use) || undefined;
  }

  nextUse(use: Use): Use | undefined {
    return (this.useData[use * UseField.Size + UseField.Next] as Use) || undefined;
  }

  used(use: Use): Value {
    return this.useData[use * UseField.Size + UseField.Value] as Value;
  }

  user(use: Use): Op {
    return this.useData[use * UseField.Size + UseField.User] as Op;
  }

  /** Which of its user's operands this is; -1 for the argument of an edge. */
  operandIndex(use: Use): number {
    const op = this.user(use);
    const index = use - this.operandUse(op, 0);
    return index >= 0 && index < this.operandCount(op) ? index : -1;
  }

  setUse(use: Use, value: Value): void {
    if (this.typeId(value) !== this.typeId(this.used(use))) this.noteShape(this.user(use), 0);
    this.dropUses(use, 1);
    this.linkUse(use, value);
  }

  /** Makes each use of `old` a use of another value. */
  protected moveUses(old: Value, value: Value): void {
    const isAlike = this.typeId(old) === this.typeId(value);
    for (let use = this.firstUse(old), next = use; use; use = next) {
      next = this.nextUse(use);
      if (!isAlike) this.noteShape(this.user(use), 0);
      this.linkUse(use, value);
    }
    this.valueData[old * ValueField.Size + ValueField.FirstUse] = 0;
  }

  protected createUses(user: Op, values: readonly Value[]): Use {
    const first = this.useLimit;
    this.noteShape(user, 0);
    this.useLimit += values.length;
    if (this.useLimit * UseField.Size > this.useData.length)
      this.useData = grown(this.useData, this.useLimit * UseField.Size);
    for (let i = 0; i < values.length; i++) {
      this.useData[(first + i) * UseField.Size + UseField.User] = user;
      this.linkUse(first + i, values[i]);
    }
    return first as Use;
  }

  private linkUse(use: number, value: Value): void {
    const { useData, valueData } = this;
    const next = valueData[value * ValueField.Size + ValueField.FirstUse];
    valueData[value * ValueField.Size + ValueField.FirstUse] = use;
    useData[use * UseField.Size + UseField.Value] = value;
    useData[use * UseField.Size + UseField.Previous] = 0;
    useData[use * UseField.Size + UseField.Next] = next;
    useData[next * UseField.Size + UseField.Previous] = use;
  }

  /** Record 0 takes the writes for a neighbour that is not there. */
  protected dropUses(first: number, count: number): void {
    const { useData, valueData } = this;
    for (let at = first * UseField.Size, end = at + count * UseField.Size; at < end; at += UseField.Size) {
      const previous = useData[at + UseField.Previous];
      const next = useData[at + UseField.Next];
      useData[previous * UseField.Size + UseField.Next] = next;
      useData[next * UseField.Size + UseField.Previous] = previous;
      if (!previous) valueData[useData[at] * ValueField.Size + ValueField.FirstUse] = next;
    }
  }

  protected usedValues(first: number, count: number): Value[] {
    const values = new Array<Value>(count);
    for (let i = 0; i < count; i++) values[i] = this.used((first + i) as Use);
    return values;
  }
}
