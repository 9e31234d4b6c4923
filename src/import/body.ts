// One function's body while it is read: its names, blocks and phis.

import * as llvm from "../dialects/llvm/index.ts";
import { Builder } from "../ir/builder.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { keepReachable } from "../ir/dominance.ts";
import { type Block, type Op, type Region, SideTable, type Value } from "../ir/handles.ts";
import { fromByteString, intern } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import type { OpDef } from "../ir/op-def.ts";
import type { Type } from "../ir/types.ts";
import { Ascii } from "../support/ascii.ts";

import type { ConstantOps } from "./constant-ops.ts";
import type { Constant, Constants, Operand } from "./constants.ts";
import type { Context } from "./expressions.ts";
import type { Reader } from "./reader.ts";

/** The name of a value or block: twice its word, or for a numbered one twice its number and one. */
export type Local = number;

interface Forward {
  readonly at: number;
  readonly placeholder: Value;
}

/** Reads the local name that starts at `start`, after any `%`. */
export function readLocal(p: Reader, start: number): Local {
  const end = p.nameEnd(start);
  if (end === start) p.expected("a name");
  p.moveTo(end);
  return localAt(p, start, end);
}

export function localAt(p: Reader, start: number, end: number): Local {
  if (p.bytes[start] === Ascii.Quote) return 2 * p.wordAt(start + 1, end - 1);
  let number = 0;
  for (let at = start; at < end; at++) {
    const digit = p.bytes[at] - Ascii.Zero;
    if (digit < 0 || digit > 9) return 2 * p.wordAt(start, end);
    number = 10 * number + digit;
  }
  // Tables are indexed by the number, so one that is out of all proportion counts as a word.
  return number <= 1000 + p.bytes.length ? 2 * number + 1 : 2 * p.wordAt(start, end);
}

export class Body implements Context {
  readonly isConstant = false;
  readonly p: Reader;
  readonly ir: Ir;
  /** The block that takes instructions; none after a terminator. */
  block: Block | undefined = undefined;
  /** Where the instruction being read starts, and the op that it made. */
  at = 0;
  op: Op | undefined = undefined;
  /** The operands of that op, unless it depends on more than the text of the instruction. */
  operands: readonly Operand[] | undefined = undefined;
  private region = 0 as Region;
  private nextNumber = 0;
  private readonly values = new SideTable<Local, Value>();
  private readonly named: Local[] = [];
  private readonly forwards = new Map<Local, Forward>();
  private readonly blocks = new Map<Local, Block>();
  /** Blocks that were named before they were defined, and where. */
  private readonly awaited = new Map<Local, number>();
  /** For each block with phis: the place of its first, and what each predecessor passes. */
  private readonly phis = new Map<Block, { at: number; passed: Map<Block, Value[]> }>();
  /** The values that took the place of placeholders. */
  private readonly settled = new Map<Value, Value>();
  /** In a faithful import, constants are made last, so that they come in mlir-translate's order. */
  private readonly postponed = new Map<Value, Constant>();
  private readonly written = new Map<Op, Value[]>();
  private readonly idleCasts: Op[] = [];

  constructor(
    readonly constants: Constants,
    private readonly constantOps: ConstantOps,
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
    if (this.values.get(local)) p.fail(`multiple definition of local value ${this.spell(local)}`, at);
    this.values.set(local, value);
    this.named.push(local);
    if (!(local & 1)) ir.names.set(value, p.byte(at + 1) === Ascii.Quote ? this.quotedName(at) : p.textOf(local >> 1));
    const forward = this.forwards.size ? this.forwards.get(local) : undefined;
    if (!forward) return;
    this.forwards.delete(local);
    this.requireType(local, value, ir.type(forward.placeholder), forward.at);
    ir.replaceUses(forward.placeholder, value);
    this.settled.set(forward.placeholder, value);
  }

  private quotedName(at: number): string {
    return this.p.readAt(at, () => this.p.name("%"));
  }

  private requireType(name: Local, value: Value, type: Type, at: number): void {
    const actual = this.ir.type(value);
    if (actual !== type)
      this.p.fail(`${this.spell(name)} has type '${actual}', but is used here with type '${type}'`, at);
  }

  operand(type: Type): Operand {
    const { at, next } = this.p;
    return next === Ascii.Percent ? this.local(readLocal(this.p, at + 1), type, at) : this.constants.operand(type);
  }

  /** The value that has this name, or the placeholder for one that is used before it is defined. */
  lookup(name: Local): Value | undefined {
    return this.values.get(name) || this.forwards.get(name)?.placeholder;
  }

  local(name: Local, type: Type, at: number): Value {
    let value = this.lookup(name);
    if (!value) {
      value = this.ir.createPlaceholder(type);
      this.forwards.set(name, { at, placeholder: value });
    }
    this.requireType(name, value, type, at);
    return value;
  }

  typeOf(operand: Operand): Type {
    return typeof operand === "object" ? operand.type : this.ir.type(operand);
  }

  valueOf(operand: Operand): Value {
    if (typeof operand !== "object") return operand;
    if (!this.p.faithful) return this.constantOps.valueOf(operand, this.at);
    const placeholder = this.ir.createPlaceholder(operand.type);
    this.postponed.set(placeholder, operand);
    return placeholder;
  }

  /** The value that an operand is once the whole body is read. */
  finalValue(operand: Operand): Value {
    return typeof operand === "object"
      ? this.constantOps.valueOf(operand, this.at)
      : (this.settled.get(operand) ?? operand);
  }

  private valuesOf(operands: readonly Operand[]): Value[] {
    const values = new Array<Value>(operands.length);
    for (let i = 0; i < operands.length; i++) values[i] = this.valueOf(operands[i]);
    return values;
  }

  emit(def: OpDef, operands: readonly Operand[], types: readonly Type[], attrs: Dict = noAttrs): Op {
    this.op = this.ir.createOp(def, this.valuesOf(operands), types, attrs, this.at);
    this.operands = operands;
    this.ir.insert(this.op, this.block!);
    return this.op;
  }

  make(def: OpDef, operands: readonly Operand[], type: Type, attrs: Dict, written?: readonly Operand[]): Value {
    const op = this.emit(def, operands, [type], attrs);
    if (written && this.p.faithful) this.written.set(op, this.valuesOf(written));
    // Typed pointers leave such casts behind.
    if (def === llvm.bitcast && !this.p.faithful && this.typeOf(operands[0]) === type) this.idleCasts.push(op);
    return this.ir.result(op);
  }

  // Blocks

  /** Starts a function. Gives its entry block. */
  open(region: Region): Block {
    this.region = region;
    this.nextNumber = 0;
    this.block = undefined;
    const entry = this.ir.createBlock(region);
    this.constantOps.startIn(entry);
    return entry;
  }

  /** `%name`, as a block. */
  label(): Block {
    const { p } = this;
    const { at } = p;
    if (p.next !== Ascii.Percent) p.expected("a block name such as '%entry'");
    const name = readLocal(p, at + 1);
    const known = this.blocks.get(name);
    if (known) return known;
    this.awaited.set(name, at);
    return intern(this.blocks, name, () => this.ir.createBlock());
  }

  startBlock(name: Local | undefined, at: number): void {
    const { ir, blocks } = this;
    if (this.block) this.p.fail("expected an instruction that ends the block before this, such as 'br' or 'ret'", at);
    const local = this.numbered(name);
    if (blocks.has(local) && !this.awaited.delete(local))
      this.p.fail(`multiple definition of label ${this.spell(local)}`, at);
    const isEntry = !blocks.size;
    this.block = isEntry ? ir.firstBlock(this.region)! : (blocks.get(local) ?? ir.createBlock());
    blocks.set(local, this.block);
    if (!isEntry) ir.insertBlock(this.block, this.region);
  }

  /** Ends the block. What the edges pass is filled in from the phis. */
  branch(def: OpDef, operands: readonly Operand[], targets: readonly Block[], attrs?: Dict): void {
    this.ir.setSuccessors(this.emit(def, operands, [], attrs), targets);
    this.block = undefined;
  }

  /** Reads the `[value, %block]` pairs of a phi, which becomes an argument of the block. */
  phi(type: Type): Value {
    const { p, ir } = this;
    const block = this.block!;
    if (ir.firstOp(block) || block === ir.firstBlock(this.region))
      p.fail("a phi must stand at the start of a block that is not the entry", this.at);
    const { passed } = intern(this.phis, block, () => ({ at: this.at, passed: new Map<Block, Value[]>() }));
    const position = ir.args(block).length;
    for (let more = p.sees("["); more; more = p.acceptComma()) {
      p.expect("[");
      const value = this.valueOf(this.operand(type));
      p.expect(",");
      intern(passed, this.label(), () => [])[position] = value;
      p.expect("]");
    }
    return ir.addArg(block, type);
  }

  /** Ends a function. Blocks that cannot be reached are dropped, since their code need not obey SSA's rules. */
  close(): void {
    const { p, ir } = this;
    if (this.block || !this.blocks.size)
      p.fail("expected an instruction that ends the block, such as 'br' or 'ret'", p.end - 1);
    for (const [name, at] of this.awaited) p.fail(`use of undefined label ${this.spell(name)}`, at);
    for (const [name, { at }] of this.forwards) p.fail(`use of undefined value ${this.spell(name)}`, at);
    for (const [block, { at, passed }] of this.phis) this.passArguments(block, passed, at);
    keepReachable(ir, this.region);
    if (p.faithful) for (const block of this.phis.keys()) this.detourInvokes(block);
    if (this.postponed.size) this.placeConstants();
    for (const cast of this.idleCasts) if (!ir.isErased(cast)) ir.replaceOp(cast, [ir.operand(cast, 0)]);
  }

  /** Forgets the function's names. */
  reset(): void {
    for (const name of this.named) this.values.set(name, 0);
    this.named.length = this.idleCasts.length = 0;
    for (const table of [this.blocks, this.phis, this.settled, this.postponed, this.written])
      if (table.size) table.clear();
  }

  private passArguments(block: Block, passed: ReadonlyMap<Block, Value[]>, at: number): void {
    const { ir } = this;
    for (let edge = ir.firstIncoming(block); edge; edge = ir.nextIncoming(edge)) {
      const values = passed.get(ir.origin(edge));
      const args: Value[] = [];
      for (let i = 0; i < ir.args(block).length; i++)
        args.push(this.finalValue(values?.[i] ?? this.missingValue(ir.origin(edge), at)));
      ir.setEdgeArgs(edge, args);
    }
  }

  private missingValue(predecessor: Block, at: number): never {
    const [name] = [...this.blocks].find(([, each]) => each === predecessor)!;
    return this.p.fail(`each phi of this block needs a value for its predecessor ${this.spell(name)}`, at);
  }

  /** An op cannot pass its own result, so an invoke that does gets a block on that edge. */
  private detourInvokes(block: Block): void {
    const { ir } = this;
    for (const edge of ir.incoming(block)) {
      const [branch, args] = [ir.branchOf(edge), ir.edgeArgs(edge)];
      if (!ir.resultCount(branch) || !args.includes(ir.result(branch))) continue;
      const detour = ir.createBlock();
      ir.insertBlock(detour, this.region, block);
      new Builder(ir).before(branch).atEnd(detour).branch(llvm.br, [], [block], [args]);
      ir.setTarget(edge, detour);
      ir.setEdgeArgs(edge, []);
    }
  }

  private placeConstants(): void {
    const { ir } = this;
    for (const block of firstEdgeOrder(ir, ir.firstBlock(this.region)!)) {
      for (const op of ir.ops(block)) {
        const passed = ir.edges(op).flatMap((edge) => ir.edgeArgs(edge));
        const own = [...(this.written.get(op) ?? []), ...ir.operands(op)];
        for (const value of ir.def(op) === llvm.condBr ? [...passed, ...own] : [...own, ...passed]) {
          const constant = this.postponed.get(value);
          if (constant) ir.replaceUses(value, this.constantOps.valueOf(constant, ir.loc(op)));
        }
      }
    }
  }
}

/** LLVM's reverse post-order, which follows each block's first edge first. */
export function firstEdgeOrder(ir: Ir, entry: Block): Block[] {
  const seen = new Set([entry]);
  const path = [{ block: entry, edges: ir.outgoing(entry).reverse() }];
  const postorder: Block[] = [];
  while (path.length) {
    const edge = path[path.length - 1].edges.pop();
    const block = edge && ir.target(edge);
    if (!block) postorder.push(path.pop()!.block);
    else if (!seen.has(block)) {
      seen.add(block);
      path.push({ block, edges: ir.outgoing(block).reverse() });
    }
  }
  return postorder.reverse();
}
