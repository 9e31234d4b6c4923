// The builder that passes use: arithmetic by name, and folding as ops are made.
import type { Attr } from "../ir/attributes.ts";
import { Builder } from "../ir/builder.ts";
import { splatAttr } from "../ir/dense.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import { fold } from "../ir/fold.ts";
import type { Block, Op, Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { type OpDef, Trait } from "../ir/op-def.ts";
import { i1, type Type, widthOf, withScalar } from "../ir/types.ts";
import type { Predicate } from "../numeric/integer.ts";
import * as arith from "./arith/index.ts";
import { registry } from "./index.ts";
import * as scf from "./scf/index.ts";
import * as ub from "./ub/index.ts";

/** A value, or a constant of the other operand's type. */
export type Operand = Value | bigint;

/** Code in the llvm dialect stays in it. */
export function constantOpFor(def: OpDef): OpDef {
  return (def.dialect === "llvm" && registry.ops.get("llvm.mlir.constant")) || arith.constant;
}

export class Build extends Builder {
  /** The constants at the top of `constantHome`, the entry block of the function that was last built in. */
  private readonly constants = new Map<Attr, Value>();
  private constantHome: Block | undefined = undefined;
  /** The end of the run of constants that already stood at the top, which keep their order. */
  private lastAtTop: Op | undefined = undefined;
  private homeKnownFor: Block | undefined = undefined;

  /** With `folding`, trivial ops are never made, and each constant is made once, at the top of its function. */
  constructor(
    ir: Ir,
    readonly folding = true,
  ) {
    super(ir);
  }

  override value(def: OpDef, operands: readonly Value[], type?: Type, attrs: Dict = noAttrs): Value {
    const resultType = type ?? this.ir.type(operands[operands.length - 1]);
    const folded = this.folding ? fold(this.ir, def, operands, resultType, attrs) : undefined;
    if (typeof folded === "object") return this.constant(folded, resultType, constantOpFor(def));
    return folded ?? super.value(def, operands, resultType, attrs);
  }

  constant(attr: Attr, type: Type, def: OpDef = arith.constant): Value {
    const known = this.folding ? this.sharedConstant(attr, type, def) : undefined;
    if (known) return known;
    const op = this.op(def, [], [type], noAttrs.with("value", attr));
    return this.folding ? this.share(op) : this.ir.result(op);
  }

  private sharedConstant(attr: Attr, type: Type, def: OpDef): Value | undefined {
    const { ir } = this;
    const known = this.constants.get(attr);
    return known && ir.definingBlock(known) === this.home() && ir.type(known) === type && ir.definedBy(known, def)
      ? known
      : undefined;
  }

  /** The value that stands for a constant op in the function at hand: one seen before, or this one, moved to the top. */
  protected share(op: Op): Value {
    const { ir } = this;
    const attr = ir.attrs(op).value!;
    const home = this.home();
    const known = this.sharedConstant(attr, ir.resultType(op), ir.def(op));
    if (known || !home) return known ?? ir.result(op);
    const previous = ir.previousOp(op);
    const isAtTop = previous && ir.blockOf(op) === home && previous === this.lastAtTop;
    if (isAtTop || ir.firstOp(home) === op) this.lastAtTop = op;
    else ir.insert(op, home, ir.firstOp(home));
    this.constants.set(attr, ir.result(op));
    return ir.result(op);
  }

  /** A constant that was made here may be used again, further on, for as long as this stays the same. */
  get constantScope(): Block {
    return (this.folding && this.home()) || this.block;
  }

  private home(): Block | undefined {
    const { ir } = this;
    if (this.homeKnownFor === this.block) return this.constantHome;
    let region = ir.regionOf(this.block);
    while (region && !ir.def(ir.ownerOf(region)).has(Trait.Isolated | Trait.Unknown))
      region = ir.regionOf(ir.blockOf(ir.ownerOf(region)));
    this.homeKnownFor = this.block;
    this.constantHome =
      region && !ir.def(ir.ownerOf(region)).has(Trait.SymbolTable) ? ir.firstBlock(region) : undefined;
    return this.constantHome;
  }

  /** An integer, or the bits of a float, in every lane of `type`. */
  int(type: Type, value: number | bigint): Value {
    return this.constant(splatAttr(type, value), type);
  }

  poison(type: Type): Value {
    return this.value(ub.poison, [], type);
  }

  private like(model: Value, operand: Operand): Value {
    return typeof operand === "bigint" ? this.int(this.ir.type(model), operand) : operand;
  }

  binary(def: OpDef, a: Value, b: Operand): Value {
    return this.value(def, [a, this.like(a, b)]);
  }

  add(a: Value, b: Operand): Value {
    return this.binary(arith.addi, a, b);
  }

  sub(a: Value, b: Operand): Value {
    return this.binary(arith.subi, a, b);
  }

  mul(a: Value, b: Operand): Value {
    return this.binary(arith.muli, a, b);
  }

  and(a: Value, b: Operand): Value {
    return this.binary(arith.andi, a, b);
  }

  or(a: Value, b: Operand): Value {
    return this.binary(arith.ori, a, b);
  }

  xor(a: Value, b: Operand): Value {
    return this.binary(arith.xori, a, b);
  }

  not(a: Value): Value {
    return this.xor(a, -1n);
  }

  shl(a: Value, b: Operand): Value {
    return this.binary(arith.shli, a, b);
  }

  shrU(a: Value, b: Operand): Value {
    return this.binary(arith.shrui, a, b);
  }

  shrS(a: Value, b: Operand): Value {
    return this.binary(arith.shrsi, a, b);
  }

  compare(predicate: Predicate, a: Value, b: Operand): Value {
    const attrs = noAttrs.with("predicate", arith.integerPredicate.of(predicate));
    return this.value(arith.cmpi, [a, this.like(a, b)], withScalar(this.ir.type(a), i1), attrs);
  }

  select(condition: Value, a: Value, b: Operand): Value {
    return this.value(arith.select, [condition, a, this.like(a, b)]);
  }

  /** Extends or truncates an integer to `type`. */
  resize(value: Value, type: Type, signed = false): Value {
    const growth = widthOf(type) - widthOf(this.ir.type(value));
    return growth ? this.value(growth < 0 ? arith.trunci : signed ? arith.extsi : arith.extui, [value], type) : value;
  }

  /** Between an integer and a float of its width, lane by lane. */
  bitcast(value: Value, type: Type): Value {
    return this.ir.type(value) === type ? value : this.value(arith.bitcast, [value], type);
  }

  /** An `scf.if`. Each arm gives the values that it yields. */
  if(
    condition: Value,
    types: readonly Type[],
    then: () => readonly Value[],
    otherwise?: () => readonly Value[],
  ): Value[] {
    const op = this.op(scf.ifOp, [condition], types);
    this.fill(op, 0, [], () => this.op(scf.yieldOp, then()));
    if (otherwise) this.fill(op, 1, [], () => this.op(scf.yieldOp, otherwise()));
    return this.ir.results(op);
  }

  /** An `scf.while` that carries `initial` through `step` for as long as `test` holds. */
  while(
    initial: readonly Value[],
    test: (state: readonly Value[]) => Value,
    step: (state: readonly Value[]) => readonly Value[],
  ): Value[] {
    const types = this.ir.types(initial);
    const op = this.op(scf.whileOp, initial, types);
    this.fill(op, 0, types, (state) => this.op(scf.condition, [test(state), ...state]));
    this.fill(op, 1, types, (state) => this.op(scf.yieldOp, step(state)));
    return this.ir.results(op);
  }

  /** Gives one of an op's regions a block, and builds in it. */
  fill(op: Op, region: number, argTypes: readonly Type[], build: (args: readonly Value[]) => unknown): void {
    const block = this.ir.createBlock(this.ir.region(op, region), argTypes);
    this.within(block, () => build(this.ir.args(block)));
  }
}
