// Ops, values, uses, blocks, regions and edges as records in typed arrays, and the primitive edits that keep them linked.
import { grown } from "../support/sequence-table.ts";
import type { Dict } from "./dict.ts";
import { type Block, type Edge, type Loc, type Op, type Region, SideTable, type Use, type Value } from "./handles.ts";
import { internedById } from "./interned.ts";
import { type OpDef, opDefById } from "./op-def.ts";
import type { Type } from "./types.ts";

// The fields of each record. An op's operands, results, regions and edges are each a run of consecutive handles.
enum OpField {
  Def,
  Block,
  Previous,
  Next,
  Operands,
  OperandCount,
  Results,
  ResultCount,
  Attrs,
  Loc,
  Regions,
  Edges,
  Shape,
  Size,
}
/** `Owner` is the op of a result, or minus the block of an argument. `Position` is its index there. */
enum ValueField {
  Type,
  Owner,
  FirstUse,
  Position,
  Size,
}
enum UseField {
  Value,
  User,
  Previous,
  Next,
  Size,
}
enum BlockField {
  Region,
  Previous,
  Next,
  FirstOp,
  LastOp,
  FirstPredecessor,
  Size,
}
enum RegionField {
  Op,
  FirstBlock,
  LastBlock,
  Siblings,
  Size,
}
enum EdgeField {
  Op,
  Target,
  Previous,
  Next,
  Args,
  ArgCount,
  Siblings,
  Size,
}

const ERASED = -1;
const NO_VALUES: readonly Value[] = [];

export class Storage {
  private opData: Int32Array;
  private valueData: Int32Array;
  private useData: Int32Array;
  private blockData = new Int32Array(64 * BlockField.Size);
  private regionData = new Int32Array(16 * RegionField.Size);
  private edgeData = new Int32Array(64 * EdgeField.Size);
  private readonly blockArgs: (readonly Value[])[] = [NO_VALUES];
  /** The kinds of op that have been made, and a flag for each by its id. */
  private readonly kinds: OpDef[] = [];
  private readonly isKind = new SideTable<number>();
  private useLimit = 1;
  private regionLimit = 1;
  private edgeLimit = 1;
  /** Every op and value handle is below these. */
  opLimit = 1;
  valueLimit = 1;

  /** Pages that are never written cost nothing, so a generous `expectedOps` only saves copying. */
  constructor(expectedOps: number) {
    this.opData = new Int32Array(expectedOps * OpField.Size);
    this.valueData = new Int32Array(expectedOps * ValueField.Size);
    this.useData = new Int32Array(2 * expectedOps * UseField.Size);
  }

  // Ops

  /** Makes an op that is in no block yet. */
  createOp(def: OpDef, operands: readonly Value[], types: readonly Type[], attrs: Dict, loc: Loc): Op {
    const op = this.opLimit++ as Op;
    const at = op * OpField.Size;
    if (at + OpField.Size > this.opData.length) this.opData = grown(this.opData, at + OpField.Size);
    const data = this.opData;
    data[at + OpField.Def] = this.kindOf(def);
    data[at + OpField.Attrs] = attrs.id;
    data[at + OpField.Loc] = loc;
    data[at + OpField.Operands] = this.createUses(op, operands);
    data[at + OpField.OperandCount] = operands.length;
    data[at + OpField.Results] = this.valueLimit;
    data[at + OpField.ResultCount] = types.length;
    for (let i = 0; i < types.length; i++) this.createValue(types[i], op, i);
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

  def(op: Op): OpDef {
    return opDefById(this.opData[op * OpField.Size + OpField.Def]);
  }

  /** Turns the op into another with the same operands and results. */
  setDef(op: Op, def: OpDef): void {
    this.opData[op * OpField.Size + OpField.Def] = this.kindOf(def);
    this.noteShape(op, 0);
  }

  attrs(op: Op): Dict {
    return internedById(this.opData[op * OpField.Size + OpField.Attrs]);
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
    return this.blockOf(op) === ERASED;
  }

  nextOp(op: Op): Op | undefined {
    return (this.opData[op * OpField.Size + OpField.Next] as Op) || undefined;
  }

  previousOp(op: Op): Op | undefined {
    return (this.opData[op * OpField.Size + OpField.Previous] as Op) || undefined;
  }

  /** Puts or moves the op before another in `block`, or at its end. */
  insert(op: Op, block: Block, before?: Op): void {
    if (op === before) return;
    if (this.blockOf(op) > 0) this.detach(op);
    const { opData, blockData } = this;
    const backLink = before ? before * OpField.Size + OpField.Previous : block * BlockField.Size + BlockField.LastOp;
    const backData = before ? opData : blockData;
    const previous = backData[backLink];
    backData[backLink] = op;
    if (previous) opData[previous * OpField.Size + OpField.Next] = op;
    else blockData[block * BlockField.Size + BlockField.FirstOp] = op;
    opData[op * OpField.Size + OpField.Block] = block;
    opData[op * OpField.Size + OpField.Previous] = previous;
    opData[op * OpField.Size + OpField.Next] = before ?? 0;
  }

  private detach(op: Op): void {
    const { opData, blockData } = this;
    const block = this.blockOf(op);
    const previous = opData[op * OpField.Size + OpField.Previous];
    const next = opData[op * OpField.Size + OpField.Next];
    if (previous) opData[previous * OpField.Size + OpField.Next] = next;
    else blockData[block * BlockField.Size + BlockField.FirstOp] = next;
    if (next) opData[next * OpField.Size + OpField.Previous] = previous;
    else blockData[block * BlockField.Size + BlockField.LastOp] = previous;
  }

  /** Removes the op with all that it holds. Whatever still uses its results must go too. */
  erase(op: Op): void {
    if (this.isErased(op)) return;
    if (this.blockOf(op)) this.detach(op);
    const at = op * OpField.Size;
    this.opData[at + OpField.Block] = ERASED;
    this.dropUses(this.opData[at + OpField.Operands], this.opData[at + OpField.OperandCount]);
    this.opData[at + OpField.OperandCount] = 0;
    this.dropEdges(op);
    for (let i = this.regionCount(op) - 1; i >= 0; i--) {
      for (const block of this.blocks(this.region(op, i))) this.eraseBlock(block);
    }
  }

  // Operands and results

  operandCount(op: Op): number {
    return this.opData[op * OpField.Size + OpField.OperandCount];
  }

  operandUse(op: Op, index: number): Use {
    return (this.opData[op * OpField.Size + OpField.Operands] + index) as Use;
  }

  operand(op: Op, index: number): Value {
    return this.used(this.operandUse(op, index));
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
    return this.createValue(type, 0, 0);
  }

  private createValue(type: Type, owner: number, position: number): Value {
    const value = this.valueLimit++ as Value;
    const at = value * ValueField.Size;
    if (at + ValueField.Size > this.valueData.length) this.valueData = grown(this.valueData, at + ValueField.Size);
    this.valueData[at + ValueField.Type] = type.id;
    this.valueData[at + ValueField.Owner] = owner;
    this.valueData[at + ValueField.Position] = position;
    return value;
  }

  type(value: Value): Type {
    return internedById(this.valueData[value * ValueField.Size + ValueField.Type]);
  }

  /** `type(value).id`, without touching the type. */
  typeId(value: Value): number {
    return this.valueData[value * ValueField.Size + ValueField.Type];
  }

  /** The types of all values, and perhaps of some that have gone. */
  valueTypes(): Type[] {
    const isMet = new SideTable<number>();
    const types: Type[] = [];
    for (let value = 1 as Value; value < this.valueLimit; value++) {
      if (!isMet.get(this.typeId(value))) isMet.set(this.typeId(value), types.push(this.type(value)));
    }
    return types;
  }

  setType(value: Value, type: Type): void {
    this.valueData[value * ValueField.Size + ValueField.Type] = type.id;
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

  private createUses(user: Op, values: readonly Value[]): Use {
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
    if (next) useData[next * UseField.Size + UseField.Previous] = use;
  }

  private dropUses(first: number, count: number): void {
    const { useData, valueData } = this;
    for (let use = first; use < first + count; use++) {
      const previous = useData[use * UseField.Size + UseField.Previous];
      const next = useData[use * UseField.Size + UseField.Next];
      if (previous) useData[previous * UseField.Size + UseField.Next] = next;
      else valueData[this.used(use as Use) * ValueField.Size + ValueField.FirstUse] = next;
      if (next) useData[next * UseField.Size + UseField.Previous] = previous;
    }
  }

  private usedValues(first: number, count: number): Value[] {
    const values = new Array<Value>(count);
    for (let i = 0; i < count; i++) values[i] = this.used((first + i) as Use);
    return values;
  }

  // Regions

  /** Gives an op that has none its regions, which start with no blocks. */
  createRegions(op: Op, count: number): void {
    if (!count) return;
    const first = this.regionLimit;
    this.regionLimit += count;
    const needed = this.regionLimit * RegionField.Size;
    if (needed > this.regionData.length) this.regionData = grown(this.regionData, needed);
    for (let i = 0; i < count; i++) this.regionData[(first + i) * RegionField.Size + RegionField.Op] = op;
    this.regionData[first * RegionField.Size + RegionField.Siblings] = count;
    this.opData[op * OpField.Size + OpField.Regions] = first;
    this.noteShape(op, 0);
  }

  regionCount(op: Op): number {
    return this.regionData[this.region(op) * RegionField.Size + RegionField.Siblings];
  }

  region(op: Op, index = 0): Region {
    return (this.opData[op * OpField.Size + OpField.Regions] + index) as Region;
  }

  regions(op: Op): Region[] {
    return run(this.region(op), this.regionCount(op));
  }

  ownerOf(region: Region): Op {
    return this.regionData[region * RegionField.Size + RegionField.Op] as Op;
  }

  firstBlock(region: Region): Block | undefined {
    return (this.regionData[region * RegionField.Size + RegionField.FirstBlock] as Block) || undefined;
  }

  /** A snapshot, so the region may change while it is walked. */
  blocks(region: Region): Block[] {
    const blocks: Block[] = [];
    for (let block = this.firstBlock(region); block; block = this.nextBlock(block)) blocks.push(block);
    return blocks;
  }

  // Blocks

  /** Makes a block at the end of `region`, or in none yet. */
  createBlock(region?: Region, argTypes: readonly Type[] = []): Block {
    const block = (this.blockArgs.push(NO_VALUES) - 1) as Block;
    const needed = (block + 1) * BlockField.Size;
    if (needed > this.blockData.length) this.blockData = grown(this.blockData, needed);
    if (region) this.insertBlock(block, region);
    for (const type of argTypes) this.addArg(block, type);
    return block;
  }

  /** Puts or moves the block before another in `region`, or at its end. */
  insertBlock(block: Block, region: Region, before?: Block): void {
    if (block === before) return;
    this.detachBlock(block);
    const { blockData, regionData } = this;
    const backLink = before
      ? before * BlockField.Size + BlockField.Previous
      : region * RegionField.Size + RegionField.LastBlock;
    const backData = before ? blockData : regionData;
    const previous = backData[backLink];
    backData[backLink] = block;
    if (previous) blockData[previous * BlockField.Size + BlockField.Next] = block;
    else regionData[region * RegionField.Size + RegionField.FirstBlock] = block;
    blockData[block * BlockField.Size + BlockField.Region] = region;
    blockData[block * BlockField.Size + BlockField.Previous] = previous;
    blockData[block * BlockField.Size + BlockField.Next] = before ?? 0;
  }

  private detachBlock(block: Block): void {
    const { blockData, regionData } = this;
    const region = this.regionOf(block);
    if (!region) return;
    const previous = blockData[block * BlockField.Size + BlockField.Previous];
    const next = blockData[block * BlockField.Size + BlockField.Next];
    if (previous) blockData[previous * BlockField.Size + BlockField.Next] = next;
    else regionData[region * RegionField.Size + RegionField.FirstBlock] = next;
    if (next) blockData[next * BlockField.Size + BlockField.Previous] = previous;
    else regionData[region * RegionField.Size + RegionField.LastBlock] = previous;
    blockData[block * BlockField.Size + BlockField.Region] = 0;
  }

  /** Removes the block and its ops. Whatever still branches to it must go too. */
  eraseBlock(block: Block): void {
    for (let op = this.lastOp(block); op; op = this.lastOp(block)) this.erase(op);
    this.detachBlock(block);
  }

  /** 0 for a block that is erased or in no region yet. */
  regionOf(block: Block): Region {
    return this.blockData[block * BlockField.Size + BlockField.Region] as Region;
  }

  nextBlock(block: Block): Block | undefined {
    return (this.blockData[block * BlockField.Size + BlockField.Next] as Block) || undefined;
  }

  firstOp(block: Block): Op | undefined {
    return (this.blockData[block * BlockField.Size + BlockField.FirstOp] as Op) || undefined;
  }

  lastOp(block: Block): Op | undefined {
    return (this.blockData[block * BlockField.Size + BlockField.LastOp] as Op) || undefined;
  }

  /** The block's own list, which `addArg` extends. */
  args(block: Block): readonly Value[] {
    return this.blockArgs[block];
  }

  addArg(block: Block, type: Type): Value {
    const args = this.blockArgs[block];
    const value = this.createValue(type, -block, args.length);
    if (args === NO_VALUES) this.blockArgs[block] = [value];
    else (args as Value[]).push(value);
    return value;
  }

  /** Reorders or drops arguments, or takes over another block's. Edges are the caller's to adjust. */
  setArgs(block: Block, args: readonly Value[]): void {
    this.blockArgs[block] = args.length ? [...args] : NO_VALUES;
    args.forEach((value, i) => {
      this.valueData[value * ValueField.Size + ValueField.Owner] = -block;
      this.valueData[value * ValueField.Size + ValueField.Position] = i;
    });
  }

  // Edges

  /** Replaces the op's successors. `args[i]` goes to `targets[i]`. */
  setSuccessors(op: Op, targets: readonly Block[], args: readonly (readonly Value[])[] = []): void {
    this.dropEdges(op);
    if (!targets.length) return;
    const first = this.edgeLimit;
    this.edgeLimit += targets.length;
    const needed = this.edgeLimit * EdgeField.Size;
    if (needed > this.edgeData.length) this.edgeData = grown(this.edgeData, needed);
    this.edgeData[first * EdgeField.Size + EdgeField.Siblings] = targets.length;
    this.opData[op * OpField.Size + OpField.Edges] = first;
    for (let i = 0; i < targets.length; i++) {
      const edge = (first + i) as Edge;
      this.edgeData[edge * EdgeField.Size + EdgeField.Op] = op;
      this.linkEdge(edge, targets[i]);
      this.setEdgeArgs(edge, args[i] ?? NO_VALUES);
    }
  }

  edgeCount(op: Op): number {
    return this.edgeData[this.edge(op, 0) * EdgeField.Size + EdgeField.Siblings];
  }

  edge(op: Op, index: number): Edge {
    return (this.opData[op * OpField.Size + OpField.Edges] + index) as Edge;
  }

  edges(op: Op): Edge[] {
    return run(this.edge(op, 0), this.edgeCount(op));
  }

  /** The terminator that the edge leaves. */
  branchOf(edge: Edge): Op {
    return this.edgeData[edge * EdgeField.Size + EdgeField.Op] as Op;
  }

  target(edge: Edge): Block {
    return this.edgeData[edge * EdgeField.Size + EdgeField.Target] as Block;
  }

  setTarget(edge: Edge, block: Block): void {
    this.unlinkEdge(edge);
    this.linkEdge(edge, block);
  }

  edgeArgCount(edge: Edge): number {
    return this.edgeData[edge * EdgeField.Size + EdgeField.ArgCount];
  }

  edgeArgUse(edge: Edge, index: number): Use {
    return (this.edgeData[edge * EdgeField.Size + EdgeField.Args] + index) as Use;
  }

  edgeArg(edge: Edge, index: number): Value {
    return this.used(this.edgeArgUse(edge, index));
  }

  edgeArgs(edge: Edge): Value[] {
    return this.usedValues(this.edgeArgUse(edge, 0), this.edgeArgCount(edge));
  }

  /** Takes new storage for the whole list, so add many arguments in one call. */
  setEdgeArgs(edge: Edge, values: readonly Value[]): void {
    this.dropUses(this.edgeArgUse(edge, 0), this.edgeArgCount(edge));
    this.edgeData[edge * EdgeField.Size + EdgeField.Args] = this.createUses(this.branchOf(edge), values);
    this.edgeData[edge * EdgeField.Size + EdgeField.ArgCount] = values.length;
  }

  /** The first of the edges that enter the block, in no particular order. */
  firstIncoming(block: Block): Edge | undefined {
    return (this.blockData[block * BlockField.Size + BlockField.FirstPredecessor] as Edge) || undefined;
  }

  nextIncoming(edge: Edge): Edge | undefined {
    return (this.edgeData[edge * EdgeField.Size + EdgeField.Next] as Edge) || undefined;
  }

  private linkEdge(edge: Edge, target: Block): void {
    const { edgeData, blockData } = this;
    const next = blockData[target * BlockField.Size + BlockField.FirstPredecessor];
    blockData[target * BlockField.Size + BlockField.FirstPredecessor] = edge;
    edgeData[edge * EdgeField.Size + EdgeField.Target] = target;
    edgeData[edge * EdgeField.Size + EdgeField.Previous] = 0;
    edgeData[edge * EdgeField.Size + EdgeField.Next] = next;
    if (next) edgeData[next * EdgeField.Size + EdgeField.Previous] = edge;
  }

  private unlinkEdge(edge: Edge): void {
    const { edgeData, blockData } = this;
    const previous = edgeData[edge * EdgeField.Size + EdgeField.Previous];
    const next = edgeData[edge * EdgeField.Size + EdgeField.Next];
    if (previous) edgeData[previous * EdgeField.Size + EdgeField.Next] = next;
    else blockData[this.target(edge) * BlockField.Size + BlockField.FirstPredecessor] = next;
    if (next) edgeData[next * EdgeField.Size + EdgeField.Previous] = previous;
  }

  private dropEdges(op: Op): void {
    for (let i = this.edgeCount(op) - 1; i >= 0; i--) {
      const edge = this.edge(op, i);
      this.dropUses(this.edgeArgUse(edge, 0), this.edgeArgCount(edge));
      this.unlinkEdge(edge);
    }
    this.opData[op * OpField.Size + OpField.Edges] = 0;
    this.noteShape(op, 0);
  }
}

function run<T extends number>(first: T, count: number): T[] {
  const handles = new Array<T>(count);
  for (let i = 0; i < count; i++) handles[i] = (first + i) as T;
  return handles;
}
