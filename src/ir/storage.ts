// The rest of storage: blocks, regions and edges, and the primitive edits that keep them linked to the ops.
import { grown, ints } from "../support/ints.ts";
import type { Block, Edge, Op, Region, Use, Value } from "./handles.ts";
import { OpStorage } from "./op-storage.ts";
import { BlockField, EdgeField, OpField, Place, RegionField, run, UseField, ValueField } from "./records.ts";
import type { Type } from "./types.ts";

const NO_VALUES: readonly Value[] = [];

export class Storage extends OpStorage {
  private blockData = ints(64 * BlockField.Size);
  private regionData = ints(16 * RegionField.Size);
  private edgeData = ints(64 * EdgeField.Size);
  private readonly blockArgs: (readonly Value[])[] = [NO_VALUES];
  private regionLimit = 1;
  private edgeLimit = 1;

  // Ops in blocks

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
    const previous = this.opData[(before ?? 0) * OpField.Size + OpField.Previous];
    const last = this.blockData[block * BlockField.Size + BlockField.LastOp];
    this.join(block, before ? previous : last, op);
    this.join(block, op, before ?? 0);
    this.opData[op * OpField.Size + OpField.Block] = block;
  }

  /** Makes two ops neighbours. 0 stands for an end of the block; its record takes the write and is never read. */
  private join(block: Block, previous: number, next: number): void {
    const { opData, blockData } = this;
    const ends = block * BlockField.Size;
    opData[previous * OpField.Size + OpField.Next] = next;
    opData[next * OpField.Size + OpField.Previous] = previous;
    if (!previous) blockData[ends + BlockField.FirstOp] = next;
    if (!next) blockData[ends + BlockField.LastOp] = previous;
  }

  private detach(op: Op): void {
    const at = op * OpField.Size;
    this.join(this.blockOf(op), this.opData[at + OpField.Previous], this.opData[at + OpField.Next]);
  }

  /** Removes the op with all that it holds. Whatever still uses its results must go too. */
  erase(op: Op): void {
    if (this.isErased(op)) return;
    if (this.blockOf(op)) this.detach(op);
    const at = op * OpField.Size;
    this.opData[at + OpField.Block] = Place.Erased;
    this.dropUses(this.opData[at + OpField.Operands], this.opData[at + OpField.OperandCount]);
    this.opData[at + OpField.OperandCount] = 0;
    this.opData[at + OpField.Shape] = 0;
    if (this.opData[at + OpField.Edges]) this.dropEdges(op);
    if (this.opData[at + OpField.Regions]) this.eraseRegions(op);
  }

  private eraseRegions(op: Op): void {
    for (const region of this.regions(op)) for (const block of this.blocks(region)) this.eraseBlock(block);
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
    return this.regionData[this.opData[op * OpField.Size + OpField.Regions] * RegionField.Size];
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

  /** Every block handle is below this. */
  get blockLimit(): number {
    return this.blockArgs.length;
  }

  /** Makes a block at the end of `region`, or in none yet. */
  createBlock(region?: Region, argTypes?: readonly Type[]): Block {
    const block = (this.blockArgs.push(NO_VALUES) - 1) as Block;
    const needed = (block + 1) * BlockField.Size;
    if (needed > this.blockData.length) this.blockData = grown(this.blockData, needed);
    if (region) this.insertBlock(block, region);
    if (argTypes) for (const type of argTypes) this.addArg(block, type);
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
    this.touch(block);
  }

  /** The entry block and its arguments count in a function's shape. */
  private touch(block: Block): void {
    if (this.firstBlock(this.regionOf(block)) === block) this.noteShape(this.ownerOf(this.regionOf(block)), 0);
  }

  override setType(value: Value, type: Type): void {
    super.setType(value, type);
    if (!this.definingOp(value)) this.touch(this.definingBlock(value));
  }

  private detachBlock(block: Block): void {
    const { blockData, regionData } = this;
    const region = this.regionOf(block);
    if (!region) return;
    this.touch(block);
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
    const value = this.createValue(type.id, -block, args.length);
    if (args === NO_VALUES) this.blockArgs[block] = [value];
    else (args as Value[]).push(value);
    this.touch(block);
    return value;
  }

  /** Reorders or drops arguments, or takes over another block's. Edges are the caller's to adjust. */
  setArgs(block: Block, args: readonly Value[]): void {
    this.blockArgs[block] = args.length ? [...args] : NO_VALUES;
    this.touch(block);
    args.forEach((value, i) => {
      this.valueData[value * ValueField.Size + ValueField.Owner] = -block;
      this.valueData[value * ValueField.Size + ValueField.Position] = i;
    });
  }

  // Edges

  /** Replaces the op's successors. `args[i]` goes to `targets[i]`. */
  setSuccessors(op: Op, targets: readonly Block[], args?: readonly (readonly Value[])[]): void {
    if (this.edge(op, 0)) this.dropEdges(op);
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
      this.setEdgeArgs(edge, args?.[i] ?? NO_VALUES);
    }
  }

  edgeCount(op: Op): number {
    return this.edgeData[this.opData[op * OpField.Size + OpField.Edges] * EdgeField.Size];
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
    return this.useData[(this.edgeData[edge * EdgeField.Size + EdgeField.Args] + index) * UseField.Size] as Value;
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
