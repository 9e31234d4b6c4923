// One function's body while it is read: its names, blocks and phis.

import * as llvm from "../dialects/llvm/index.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { keepReachable } from "../ir/dominance.ts";
import { type Block, type Op, type Region, SideTable, type Value } from "../ir/handles.ts";
import { fromByteString } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import type { OpDef } from "../ir/op-def.ts";
import type { Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";

import { ConstantOps } from "./constant-ops.ts";
import type { Constants, Operand } from "./constants.ts";
import type { Context } from "./expressions.ts";
import type { Local } from "./lexer.ts";
import type { Reader } from "./reader.ts";

/** The phis of one block: the place of the first, and what each predecessor passes. */
interface Phis {
  readonly block: Block;
  readonly at: number;
  readonly origins: Block[];
  readonly passed: Value[][];
}

const NO_BLOCKS: readonly Block[] = [];

export class Body implements Context {
  readonly isConstant = false;
  readonly p: Reader;
  readonly ir: Ir;
  /** The block that takes instructions; none after a terminator. */
  block: Block | undefined = undefined;
  /** Where the instruction being read starts, and the op that it made. */
  at = 0;
  op: Op | undefined = undefined;
  /** The operands and blocks that it names, unless it depends on more than its text. */
  operands: readonly Operand[] | undefined = undefined;
  blocks = NO_BLOCKS;
  protected region = 0 as Region;
  private nextNumber = 0;
  // Handles only grow, so entries below the function's first value and block are those of earlier functions.
  private readonly values = new SideTable<Local, Value>();
  private readonly labels = new SideTable<Local, Block>();
  private firstValue = 0;
  protected entry = 0 as Block;
  /** The names that were used before they were defined, each followed by where, and how many are yet to come. */
  private earlyValues: number[] = [];
  private earlyLabels: number[] = [];
  private awaited = 0;
  /** Whether some block came before all that branch to it. */
  private mayBeUnreachable = false;
  protected phis: Phis[] = [];
  /** Each block's index among the `origins` that last held it, and its name. */
  private readonly originPlaces = new SideTable<Block>();
  private readonly blockNames = new SideTable<Block, Local>();
  /** The values that took the place of placeholders. */
  private readonly settled = new Map<Value, Value>();
  /** Typed pointers leave casts behind that change nothing. */
  protected idleCasts: Op[] = [];

  constructor(
    readonly constants: Constants,
    readonly constantOps = new ConstantOps(constants),
  ) {
    this.p = constants.p;
    this.ir = this.p.ir;
  }

  private spell(name: Local): string {
    return `'%${name & 1 ? name >> 1 : fromByteString(this.p.textOf(name >> 1))}'`;
  }

  /** An unnamed value or block takes the next number. */
  private numbered(name: Local | undefined): Local {
    const local = name ?? 2 * this.nextNumber + 1;
    if (local & 1) this.nextNumber = (local >> 1) + 1;
    return local;
  }

  // Values

  define(name: Local | undefined, value: Value, at: number): void {
    const { p, ir } = this;
    const local = this.numbered(name);
    const earlier = this.lookup(local);
    if (earlier) this.settle(local, earlier, value, at);
    this.values.set(local, value);
    if (!(local & 1)) ir.names.set(value, p.bytes[at + 1] === Ascii.Quote ? this.quotedName(at) : p.textOf(local >> 1));
  }

  private settle(name: Local, placeholder: Value, value: Value, at: number): void {
    const { ir, earlyValues } = this;
    if (ir.definingBlock(placeholder)) this.p.fail(`multiple definition of local value ${this.spell(name)}`, at);
    if (ir.type(value) !== ir.type(placeholder)) {
      const place = earlyValues.findIndex((each, i) => each === name && !(i & 1));
      this.mistyped(name, value, ir.type(placeholder), earlyValues[place + 1]);
    }
    this.awaited--;
    ir.replaceUses(placeholder, value);
    this.settled.set(placeholder, value);
  }

  private quotedName(at: number): string {
    return this.p.readAt(at, () => this.p.name("%"));
  }

  private mistyped(name: Local, value: Value, type: Type, at: number): never {
    return this.p.fail(
      `${this.spell(name)} has type '${this.ir.type(value)}', but is used here with type '${type}'`,
      at,
    );
  }

  operand(type: Type): Operand {
    const { at, next } = this.p;
    return next === Ascii.Percent ? this.local(this.p.local(at + 1), type, at) : this.constants.operand(type);
  }

  /** The value that has this name, or the placeholder for one that is used before it is defined. */
  lookup(name: Local): Value | undefined {
    const value = this.values.get(name);
    return value >= this.firstValue ? (value as Value) : undefined;
  }

  local(name: Local, type: Type, at: number): Value {
    const value = this.lookup(name) ?? this.placeholder(name, type, at);
    return this.ir.type(value) === type ? value : this.mistyped(name, value, type, at);
  }

  private placeholder(name: Local, type: Type, at: number): Value {
    const value = this.ir.createPlaceholder(type);
    this.values.set(name, value);
    this.earlyValues.push(name, at);
    this.awaited++;
    return value;
  }

  typeOf(operand: Operand): Type {
    return typeof operand === "object" ? operand.type : this.ir.type(operand);
  }

  valueOf(operand: Operand): Value {
    return typeof operand === "object" ? this.constantOps.valueOf(operand, this.at) : operand;
  }

  /** The value that an operand is once the whole body is read. */
  finalValue(operand: Operand): Value {
    return typeof operand === "object"
      ? this.constantOps.valueOf(operand, this.at)
      : (this.settled.get(operand) ?? operand);
  }

  protected valuesOf(operands: readonly Operand[]): Value[] {
    const values = new Array<Value>(operands.length);
    for (let i = 0; i < operands.length; i++) values[i] = this.valueOf(operands[i]);
    return values;
  }

  /** The next statement starts here, and perhaps a block with no label. */
  startStatement(): void {
    this.at = this.p.at;
    this.op = undefined;
    if (!this.block) this.startBlock(undefined, this.at);
  }

  add(def: OpDef, values: readonly Value[], types: readonly Type[], attrs: Dict): Op {
    const { ir } = this;
    const op = ir.createOp(def, values, types, attrs, this.at);
    ir.insert(op, this.block!);
    if (def === llvm.bitcast && ir.type(values[0]) === types[0]) this.idleCasts.push(op);
    this.op = op;
    return op;
  }

  emit(def: OpDef, operands: readonly Operand[], types: readonly Type[], attrs: Dict = noAttrs): Op {
    this.operands = operands;
    this.blocks = NO_BLOCKS;
    return this.add(def, this.valuesOf(operands), types, attrs);
  }

  make(def: OpDef, operands: readonly Operand[], type: Type, attrs: Dict, _written?: readonly Operand[]): Value {
    return this.ir.result(this.emit(def, operands, [type], attrs));
  }

  // Blocks

  /** Starts a function. Gives its entry block. */
  open(region: Region): Block {
    this.region = region;
    this.nextNumber = 0;
    this.block = undefined;
    this.firstValue = this.ir.valueLimit;
    this.entry = this.ir.createBlock(region);
    this.mayBeUnreachable = false;
    this.earlyValues = [];
    this.earlyLabels = [];
    this.phis = [];
    this.idleCasts = [];
    this.constantOps.startIn(this.entry);
    return this.entry;
  }

  /** `%name`, as a block. */
  label(): Block {
    const { p } = this;
    const { at } = p;
    if (p.next !== Ascii.Percent) p.expected("a block name such as '%entry'");
    return this.blockNamed(p.local(at + 1), at);
  }

  labelled(name: Local): Block | undefined {
    const block = this.labels.get(name);
    return block >= this.entry ? (block as Block) : undefined;
  }

  blockNamed(name: Local, at: number): Block {
    let block = this.labelled(name);
    if (!block) {
      block = this.ir.createBlock();
      this.labels.set(name, block);
      this.earlyLabels.push(name, at);
      this.awaited++;
    }
    return block;
  }

  startBlock(name: Local | undefined, at: number): void {
    const { ir, entry } = this;
    if (this.block) this.p.fail("expected an instruction that ends the block before this, such as 'br' or 'ret'", at);
    const local = this.numbered(name);
    if (ir.firstOp(entry)) {
      this.block = this.blockNamed(local, at);
      if (ir.regionOf(this.block)) this.p.fail(`multiple definition of label ${this.spell(local)}`, at);
      ir.insertBlock(this.block, this.region);
      this.awaited--;
      if (!ir.firstIncoming(this.block)) this.mayBeUnreachable = true;
    } else this.block = entry;
    this.labels.set(local, this.block);
    this.blockNames.set(this.block, local);
  }

  branch(def: OpDef, operands: readonly Operand[], targets: readonly Block[], attrs?: Dict): void {
    this.emit(def, operands, [], attrs);
    this.blocks = targets;
    this.endBlock(targets);
  }

  /** Makes the latest op a branch. What its edges pass is filled in from the phis. */
  endBlock(targets: readonly Block[]): void {
    this.ir.setSuccessors(this.op!, targets);
    this.block = undefined;
  }

  /** A phi becomes an argument of the block. `values[i]` comes from `origins[i]`. */
  phi(type: Type, values: readonly Value[], origins: readonly Block[]): Value {
    const { ir, originPlaces } = this;
    const block = this.block!;
    if (ir.firstOp(block) || block === this.entry)
      this.p.fail("a phi must stand at the start of a block that is not the entry", this.at);
    const position = ir.args(block).length;
    if (!position) this.phis.push({ block, at: this.at, origins: [], passed: [] });
    const phis = this.phis[this.phis.length - 1];
    for (let i = 0; i < values.length; i++) {
      if (!this.passedBy(origins[i], phis)) {
        originPlaces.set(origins[i], phis.origins.push(origins[i]) - 1);
        phis.passed.push([]);
      }
      phis.passed[originPlaces.get(origins[i])][position] = values[i];
    }
    return ir.addArg(block, type);
  }

  private passedBy(origin: Block, { origins, passed }: Phis): Value[] | undefined {
    const place = this.originPlaces.get(origin);
    return place < origins.length && origins[place] === origin ? passed[place] : undefined;
  }

  /** Ends a function. Blocks that cannot be reached are dropped, since their code need not obey SSA's rules. */
  close(): void {
    const { p, ir, phis, idleCasts } = this;
    if (this.block || !ir.firstOp(this.entry))
      p.fail("expected an instruction that ends the block, such as 'br' or 'ret'", p.end - 1);
    if (this.awaited) {
      this.requireAll("label", this.earlyLabels, (name) => ir.regionOf(this.labelled(name)!));
      this.requireAll("value", this.earlyValues, (name) => ir.definingBlock(this.lookup(name)!));
    }
    for (let i = 0; i < phis.length; i++) this.passArguments(phis[i]);
    if (this.mayBeUnreachable) keepReachable(ir, this.region);
    for (const cast of idleCasts) if (!ir.isErased(cast)) ir.replaceOp(cast, [ir.operand(cast, 0)]);
  }

  private requireAll(kind: string, early: readonly number[], isDefined: (name: Local) => unknown): void {
    for (let i = 0; i < early.length; i += 2)
      if (!isDefined(early[i])) this.p.fail(`use of undefined ${kind} ${this.spell(early[i])}`, early[i + 1]);
  }

  private passArguments(phis: Phis): void {
    const { ir } = this;
    const { block, at, origins } = phis;
    for (let i = 0; i < origins.length; i++) this.originPlaces.set(origins[i], i);
    for (let edge = ir.firstIncoming(block); edge; edge = ir.nextIncoming(edge)) {
      const values = this.passedBy(ir.origin(edge), phis);
      const args = new Array<Value>(ir.args(block).length);
      for (let i = 0; i < args.length; i++)
        args[i] = this.finalValue(values?.[i] ?? this.missingValue(ir.origin(edge), at));
      ir.setEdgeArgs(edge, args);
    }
  }

  private missingValue(predecessor: Block, at: number): never {
    const name = this.spell(this.blockNames.get(predecessor));
    return this.p.fail(`each phi of this block needs a value for its predecessor ${name}`, at);
  }
}
