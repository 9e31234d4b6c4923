// A value with its builder, so that a formula reads as one: `x.mul(x).add(1).sqrt()`.
//
// As in OpenCL C, an integer knows whether it is signed, and the right operand takes the type of the left.

import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import * as math from "../../dialects/math/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { dict } from "../../ir/dict.ts";
import type { Value } from "../../ir/handles.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { type FloatType, i1, intType, scalarOf, type Type, vectorType, widthOf, withScalar } from "../../ir/types.ts";
import { fromNumber } from "../../numeric/float.ts";
import type { FloatFormat } from "../../numeric/float-format.ts";
import type { Predicate } from "../../numeric/float-ops.ts";
import { tabulate } from "../../support/lists.ts";

/** A term, or a constant in every lane. */
export type Like = Term | number | bigint;

export class Term {
  readonly type: Type;

  constructor(
    readonly b: Build,
    readonly value: Value,
    readonly signed = true,
  ) {
    this.type = b.ir.type(value);
  }

  static constant(b: Build, type: Type, number: number | bigint, signed = true): Term {
    const scalar = scalarOf(type);
    const bits = scalar.kind === "float" ? fromNumber(scalar.format, Number(number)) : BigInt(number);
    return new Term(b, b.int(type, bits), signed);
  }

  static vector(lanes: readonly Term[]): Term {
    const values = lanes.map((lane) => lane.value);
    return lanes[0].with(lanes[0].b.value(vector.fromElements, values, vectorType([lanes.length], lanes[0].type)));
  }

  get scalar(): Type {
    return scalarOf(this.type);
  }

  get width(): number {
    return widthOf(this.type);
  }

  get isFloat(): boolean {
    return this.scalar.kind === "float";
  }

  get isVector(): boolean {
    return this.type.kind === "vector";
  }

  get format(): FloatFormat {
    return (this.scalar as FloatType).format;
  }

  /** The least and the greatest value of an integer's type. */
  get range(): [bigint, bigint] {
    const limit = 1n << BigInt(this.signed ? this.width - 1 : this.width);
    return [this.signed ? -limit : 0n, limit - 1n];
  }

  with(value: Value, signed = this.signed): Term {
    return new Term(this.b, value, signed);
  }

  /** `other` as a term of this type. */
  like(other: Like): Term {
    if (!(other instanceof Term)) return Term.constant(this.b, this.type, other, this.signed);
    const converted = other.to(this.scalar, this.signed).shapedAs(this);
    if (converted.type === this.type) return converted;
    return this.b.ir.fail(this.b.next!, `this builtin cannot combine '${this.type}' with '${other.type}'`);
  }

  shapedAs(model: Term): Term {
    if (this.isVector || !model.isVector) return this;
    return this.with(this.b.value(vector.broadcast, [this.value], withScalar(model.type, this.type)));
  }

  /** A scalar is its own one lane. */
  lanes(): Term[] {
    const { b, type, value } = this;
    if (type.kind !== "vector") return [this];
    return tabulate(type.length, (i) =>
      this.with(b.value(vector.extract, [value], type.element, vector.positionAttrs([i]))),
    );
  }

  /** An op whose operands and result all have this type. */
  apply(def: OpDef, ...others: Like[]): Term {
    return this.with(this.b.value(def, [this.value, ...others.map((other) => this.like(other).value)]));
  }

  /** An op that asks something of each lane. */
  test(def: OpDef): Term {
    return this.with(this.b.value(def, [this.value], withScalar(this.type, i1)), false);
  }

  private pick<T>(float: T, signed: T, unsigned = signed): T {
    return this.isFloat ? float : this.signed ? signed : unsigned;
  }

  // Conversions

  /** The same number with lanes of another type. A float that does not fit an integer is poison. */
  to(scalar: Type, signed = this.signed): Term {
    const { b, value } = this;
    const type = withScalar(this.type, scalar);
    if (type === this.type) return this.with(value, signed);
    if (scalar.kind === "float") {
      const resize = scalar.width > this.width ? arith.extf : arith.truncf;
      return this.with(b.value(this.pick(resize, arith.sitofp, arith.uitofp), [value], type), true);
    }
    if (!this.isFloat) return this.with(b.resize(value, type, this.signed), signed);
    return this.with(b.value(signed ? arith.fptosi : arith.fptoui, [value], type), signed);
  }

  /** The same bits with lanes of another type. */
  as(scalar: Type): Term {
    return this.with(this.b.bitcast(this.value, withScalar(this.type, scalar)), true);
  }

  /** The same bits as a signed integer. */
  bits(): Term {
    return this.as(intType(this.width));
  }

  unsigned(): Term {
    return this.with(this.value, false);
  }

  // Arithmetic

  add(other: Like): Term {
    return this.apply(this.pick(arith.addf, arith.addi), other);
  }

  sub(other: Like): Term {
    return this.apply(this.pick(arith.subf, arith.subi), other);
  }

  mul(other: Like): Term {
    return this.apply(this.pick(arith.mulf, arith.muli), other);
  }

  div(other: Like): Term {
    return this.apply(this.pick(arith.divf, arith.divsi, arith.divui), other);
  }

  rem(other: Like): Term {
    return this.apply(this.pick(arith.remf, arith.remsi, arith.remui), other);
  }

  min(other: Like): Term {
    return this.apply(this.pick(arith.minnumf, arith.minsi, arith.minui), other);
  }

  max(other: Like): Term {
    return this.apply(this.pick(arith.maxnumf, arith.maxsi, arith.maxui), other);
  }

  neg(): Term {
    return this.isFloat ? this.apply(arith.negf) : this.like(0).sub(this);
  }

  abs(): Term {
    return this.isFloat ? this.apply(math.absf) : this.signed ? this.apply(math.absi) : this;
  }

  sqrt(): Term {
    return this.apply(math.sqrt);
  }

  /** To the nearest integer, with ties to even. */
  rint(): Term {
    return this.apply(math.roundeven);
  }

  withSignOf(other: Like): Term {
    return this.apply(math.copysign, other);
  }

  // Bits and truth

  and(other: Like): Term {
    return this.apply(arith.andi, other);
  }

  or(other: Like): Term {
    return this.apply(arith.ori, other);
  }

  xor(other: Like): Term {
    return this.apply(arith.xori, other);
  }

  not(): Term {
    return this.xor(-1);
  }

  shl(amount: Like): Term {
    return this.apply(arith.shli, amount);
  }

  shr(amount: Like): Term {
    return this.apply(this.signed ? arith.shrsi : arith.shrui, amount);
  }

  // Comparisons. Of a NaN only `ne` holds.

  compareFloats(predicate: Predicate, other: Like): Term {
    const attrs = dict({ predicate: arith.floatPredicate.of(predicate) });
    const operands = [this.value, this.like(other).value];
    return this.with(this.b.value(arith.cmpf, operands, withScalar(this.type, i1), attrs), false);
  }

  private order(relation: "lt" | "le" | "gt" | "ge", other: Like): Term {
    if (this.isFloat) return this.compareFloats(`o${relation}`, other);
    return this.with(
      this.b.compare(`${this.signed ? "s" : "u"}${relation}`, this.value, this.like(other).value),
      false,
    );
  }

  lt(other: Like): Term {
    return this.order("lt", other);
  }

  le(other: Like): Term {
    return this.order("le", other);
  }

  gt(other: Like): Term {
    return this.order("gt", other);
  }

  ge(other: Like): Term {
    return this.order("ge", other);
  }

  eq(other: Like): Term {
    if (this.isFloat) return this.compareFloats("oeq", other);
    return this.with(this.b.compare("eq", this.value, this.like(other).value), false);
  }

  ne(other: Like): Term {
    if (this.isFloat) return this.compareFloats("une", other);
    return this.with(this.b.compare("ne", this.value, this.like(other).value), false);
  }

  isNan(): Term {
    return this.test(math.isnan);
  }

  isInfinite(): Term {
    return this.test(math.isinf);
  }

  isFinite(): Term {
    return this.test(math.isfinite);
  }

  /** Whether the top bit is set, in an integer or a float. */
  signBit(): Term {
    return this.bits().lt(0);
  }

  // Choices

  /** This, except in the lanes where the condition holds. Poison in the arm that is not chosen does no harm. */
  unless(condition: Term, other: Like): Term {
    const self = this.shapedAs(condition);
    return this.with(this.b.select(condition.value, self.like(other).value, self.value));
  }

  /** `then` where this condition holds. */
  select(then: Term, otherwise: Like): Term {
    return then.like(otherwise).unless(this, then);
  }
}

/** The lane at an index that is not constant. Out of range it is the first. */
export function laneAt(lanes: readonly Term[], index: Term): Term {
  const reachable = lanes.slice(0, 2 ** index.width);
  return reachable.reduce((found, lane, i) => found.unless(index.eq(i), lane));
}

/** Applies a formula for scalars to each lane. */
export function laneByLane(operands: readonly Term[], formula: (...scalars: Term[]) => Term): Term {
  if (!operands[0].isVector) return formula(...operands);
  const lanes = operands.map((operand) => operand.shapedAs(operands[0]).lanes());
  return Term.vector(lanes[0].map((_, i) => formula(...lanes.map((each) => each[i]))));
}
