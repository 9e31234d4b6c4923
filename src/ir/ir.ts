// One module of IR: its storage, where it came from, and the queries and edits that passes share.
//
// The contract. An op has operands, results, attributes, regions and edges. A region is a list of blocks; a block has
// arguments and ends in a terminator. Every use is dominated by its definition. An edge passes one value for each
// argument of its target, all at once. The edges of an unknown op pass nothing that we know of, so their targets'
// arguments must stay as they are.
import type { Bits } from "../numeric/meaning.ts";
import { CompileError, type Diagnostic, type Position } from "../support/diagnostic.ts";
import { MAX_GROWTH } from "../support/limits.ts";
import type { Source } from "../support/source.ts";
import type { Attr } from "./attributes.ts";
import { splatBits } from "./dense.ts";
import { type Block, type Edge, type Loc, type Op, type Region, SideTable, type Use, type Value } from "./handles.ts";
import { fromByteString } from "./interned.ts";
import type { LocationAttr } from "./location.ts";
import { type OpDef, Trait } from "./op-def.ts";
import { Shapes } from "./shapes.ts";
import { Storage } from "./storage.ts";
import type { Type } from "./types.ts";
import { ValueNames } from "./value-names.ts";

const BYTES_PER_OP = 24;
/** Emulation multiplies ops. Large arrays cost only the pages written, so the larger the input, the more room it gets. */
const spareOps = (read: number): number => Math.min(256 + (read * read) / 2000, 450_000);

export class Ir extends Storage {
  /** The top op, which a reader sets. */
  module = 0 as Op;
  readonly names = new ValueNames();
  /** The locations of block arguments, where a reader keeps them. */
  readonly argLocs = new Map<Value, Loc>();
  /** The text of the file's `{-# … #-}` resources, which is printed back. */
  resources = "";
  readonly shapes = new Shapes(this);
  maxGrowth = MAX_GROWTH;
  /** Reads a line of the files that the input was compiled from, for errors to show. */
  originalLine: ((file: string, line: number) => string | undefined) | undefined = undefined;
  private readonly statedOffsets: number[] = [];
  private readonly statedLocations: LocationAttr[] = [];

  constructor(readonly source: Source) {
    const read = source.bytes.length / BYTES_PER_OP;
    super(Math.ceil(read + spareOps(read)));
  }

  // Queries

  attr(op: Op, name: string): Attr | undefined {
    return this.attrs(op).get(name);
  }

  setAttr(op: Op, name: string, attr: Attr | undefined): void {
    this.setAttrs(op, this.attrs(op).with(name, attr));
  }

  operandType(op: Op, index: number): Type {
    return this.type(this.operand(op, index));
  }

  resultType(op: Op, index = 0): Type {
    return this.type(this.result(op, index));
  }

  types(values: readonly Value[]): Type[] {
    const types = new Array<Type>(values.length);
    for (let i = 0; i < values.length; i++) types[i] = this.type(values[i]);
    return types;
  }

  /** The op that defines `value`, if it is a `def`. */
  definedBy(value: Value, def: OpDef): Op | undefined {
    const op = this.definingOp(value);
    return op && this.def(op) === def ? op : undefined;
  }

  constant(value: Value): Attr | undefined {
    const op = this.definingOp(value);
    return op && this.def(op).has(Trait.Constant) ? this.attrs(op).value : undefined;
  }

  /** The bits of a constant scalar, or of a constant vector whose lanes are equal. */
  constantBits(value: Value): Bits | undefined {
    return splatBits(this.constant(value));
  }

  /** Whether the value is poison or undef. */
  isUndefined(value: Value): boolean {
    const op = this.definingOp(value);
    return op !== undefined && this.def(op).has(Trait.Undefined);
  }

  hasUses(value: Value): boolean {
    return this.firstUse(value) !== undefined;
  }

  hasOneUse(value: Value): boolean {
    const use = this.firstUse(value);
    return use !== undefined && !this.nextUse(use);
  }

  /** Whether any result is used. */
  isUsed(op: Op): boolean {
    for (let i = this.resultCount(op) - 1; i >= 0; i--) if (this.hasUses(this.result(op, i))) return true;
    return false;
  }

  /** This and the next three are snapshots, so the IR may change while they are walked. */
  uses(value: Value): Use[] {
    const uses: Use[] = [];
    for (let use = this.firstUse(value); use; use = this.nextUse(use)) uses.push(use);
    return uses;
  }

  ops(block: Block): Op[] {
    const ops: Op[] = [];
    for (let op = this.firstOp(block); op; op = this.nextOp(op)) ops.push(op);
    return ops;
  }

  incoming(block: Block): Edge[] {
    const edges: Edge[] = [];
    for (let edge = this.firstIncoming(block); edge; edge = this.nextIncoming(edge)) edges.push(edge);
    return edges;
  }

  outgoing(block: Block): Edge[] {
    const last = this.lastOp(block);
    return last ? this.edges(last) : [];
  }

  /** The block that the edge leaves. */
  origin(edge: Edge): Block {
    return this.blockOf(this.branchOf(edge));
  }

  /** The entry block of a region that has one. */
  body(op: Op, region = 0): Block {
    return this.firstBlock(this.region(op, region))!;
  }

  /** The op whose region holds this one. */
  parent(op: Op): Op | undefined {
    const block = this.blockOf(op);
    return (block > 0 && this.ownerOf(this.regionOf(block))) || undefined;
  }

  /** The nearest op, from this one outwards, with any of these traits. */
  enclosing(op: Op, traits: number): Op | undefined {
    let found: Op | undefined = op;
    while (found && !this.def(found).has(traits)) found = this.parent(found);
    return found;
  }

  /**
   * Visits the ops inside `root`, each before those that it holds, unless `visit` answers "skip".
   * `visit` may erase the op and add ops around it, which are not visited; it must leave the op after it in place.
   * Given `done`, it works as `walkShapes` does, and keeps the shapes there.
   */
  walk(root: Op, visit: (op: Op) => unknown, done?: SideTable<number>): void {
    for (let i = 0, count = this.regionCount(root); i < count; i++) {
      for (let block = this.firstBlock(this.region(root, i)); block; block = this.nextBlock(block)) {
        for (let op = this.firstOp(block), next = op; op; op = next) {
          next = this.nextOp(op);
          const shape = this.notedShape(op);
          if (done?.get(shape)) continue;
          const answer = visit(op);
          if (!this.regionCount(op)) {
            if (answer && shape) done?.set(shape, 1);
          } else if (answer !== "skip") this.walk(op, visit, done);
        }
      }
    }
  }

  /** As `walk`, but once `visit` answers true for an op, it is spared the later ops of that shape that hold no others. */
  walkShapes(root: Op, visit: (op: Op) => boolean): void {
    this.walk(root, visit, new SideTable());
  }

  /** The ops inside `root` that have any of these traits, in the order of `walk`, which is slower. */
  opsWith(root: Op, traits: number): Op[] {
    return this.opsOfKind(root, (def) => def.has(traits));
  }

  /** The same for the ops of such a kind. */
  opsOfKind(root: Op, isSuch: (def: OpDef) => boolean): Op[] {
    const kinds = this.kindsThat(isSuch);
    return kinds ? this.opsAmong(root, kinds, []) : [];
  }

  /** `kinds` comes from `kindsThat`. */
  opsAmong(root: Op, kinds: Int32Array, found: Op[]): Op[] {
    for (let i = 0, count = this.regionCount(root); i < count; i++) {
      for (let block = this.firstBlock(this.region(root, i)); block; block = this.nextBlock(block)) {
        for (let op = this.firstOp(block); op; op = this.nextOp(op)) {
          if (this.isAmong(op, kinds)) found.push(op);
          if (this.region(op)) this.opsAmong(op, kinds, found);
        }
      }
    }
    return found;
  }

  /** Whether any op inside `root` is such. */
  holds(isSuch: (op: Op) => boolean, root = this.module): boolean {
    let found = false;
    this.walk(root, (op) => {
      found ||= isSuch(op);
    });
    return found;
  }

  // Edits

  replaceUses(old: Value, replacement: Value): void {
    if (old === replacement) return;
    this.moveUses(old, replacement);
    this.names.inherit(replacement, old);
  }

  inheritName(heir: Value, from: Value): void {
    this.names.inherit(heir, from);
  }

  /** Replaces each result and erases the op. */
  replaceOp(op: Op, values: readonly Value[]): void {
    for (let i = 0; i < values.length; i++) this.replaceUses(this.result(op, i), values[i]);
    this.erase(op);
  }

  /** Drops the arguments that `drop` picks, and what each edge passes for them. */
  removeArgs(block: Block, drop: (arg: Value) => boolean): void {
    const kept = this.args(block).filter((arg) => !drop(arg));
    if (kept.length === this.args(block).length) return;
    for (const edge of this.incoming(block)) {
      this.setEdgeArgs(
        edge,
        kept.map((arg) => this.edgeArg(edge, this.position(arg))),
      );
    }
    this.setArgs(block, kept);
  }

  /** Moves `first` and the ops after it into `block`, before an op there or at its end. */
  moveOps(first: Op | undefined, block: Block, before?: Op): void {
    for (let op = first; op; ) {
      const next = this.nextOp(op);
      this.insert(op, block, before);
      op = next;
    }
  }

  /** Moves all blocks of `from` into `to`, before a block there or at its end. */
  moveBlocks(from: Region, to: Region, before?: Block): void {
    for (const block of this.blocks(from)) this.insertBlock(block, to, before);
  }

  /** Moves `op` and the ops after it to a new block, which follows theirs. */
  splitBlock(op: Op): Block {
    const head = this.blockOf(op);
    const tail = this.createBlock();
    this.insertBlock(tail, this.regionOf(head), this.nextBlock(head));
    this.moveOps(op, tail);
    return tail;
  }

  // Locations and errors

  /** A location for text at `offset` that says where it came from. */
  statedLoc(offset: number, location: LocationAttr): Loc {
    this.statedOffsets.push(offset);
    return -this.statedLocations.push(location);
  }

  restate(loc: Loc, location: LocationAttr): void {
    this.statedLocations[-loc - 1] = location;
  }

  offsetOf(loc: Loc): number {
    return loc < 0 ? this.statedOffsets[-loc - 1] : loc;
  }

  statedLocation(loc: Loc): LocationAttr | undefined {
    return loc < 0 ? this.statedLocations[-loc - 1] : undefined;
  }

  /** In the original source where the input names one, else in the input. */
  positionOf(loc: Loc): Position {
    const stated = this.statedLocation(loc)?.filePosition;
    if (!stated?.line) return this.source.position(this.offsetOf(loc));
    const file = fromByteString(stated.file);
    return { file, line: stated.line, column: stated.column || 1, lineText: this.originalLine?.(file, stated.line) };
  }

  note(op: Op, message: string): Diagnostic {
    const { file, line, column, lineText } = this.positionOf(this.loc(op));
    return { file, line, column, lineText, severity: "note", message };
  }

  fail(op: Op, message: string, notes: readonly Diagnostic[] = []): never {
    const position = this.positionOf(this.loc(op));
    const inInput = this.source.position(this.offsetOf(this.loc(op)));
    const here: Diagnostic[] =
      position.lineText === undefined ? [{ ...inInput, severity: "note", message: "in this IR" }] : [];
    throw CompileError.at(position, message, [...here, ...notes]);
  }

  /** Passes that multiply ops call this as they go, with the number that they are about to add. */
  checkGrowth(op: Op, adding = 0): void {
    if (this.opLimit + adding <= this.maxGrowth + (8 * this.source.bytes.length) / BYTES_PER_OP) return;
    this.fail(op, `the program grows by more than ${this.maxGrowth} ops here; raise --max-growth to allow that`);
  }
}
