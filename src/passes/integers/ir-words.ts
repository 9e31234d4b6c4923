// Words that emit IR. An op whose answer follows from constants or known bits is never made.
import type { KnownBits } from "../../analysis/known-bits.ts";
import * as arith from "../../dialects/arith/index.ts";
import type { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as math from "../../dialects/math/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { type Dict, noAttrs } from "../../ir/dict.ts";
import type { Block, Value } from "../../ir/handles.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { i1, i32, scalarOf, type Type, vectorType, widthOf, withScalar } from "../../ir/types.ts";
import * as int from "../../numeric/integer.ts";
import { type Bits, type Meaning, toBits } from "../../numeric/meaning.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import { gather, lanesOf } from "./lanes.ts";
import type { Machine } from "./machine.ts";
import { RECIPES } from "./recipes/index.ts";
import { type Extended, type Flag, type Limbs, type Word, Words } from "./recipes/words.ts";

/** The ops that `binary` and `unary` may be asked for, by their meaning. */
export const WORD_OPS: ReadonlyMap<Meaning, OpDef> = new Map(
  [
    ...[arith.addi, arith.subi, arith.muli, arith.divui, arith.divsi, arith.remui, arith.remsi],
    ...[arith.andi, arith.ori, arith.xori, arith.shli, arith.shrui, arith.shrsi],
    ...[arith.minui, arith.minsi, arith.maxui, arith.maxsi],
    ...[math.absi, math.ctlz, math.cttz, math.ctpop],
  ].map((def) => [def.meanings![0], def]),
);

/** What all words of one run of a pass share. */
export interface WordContext {
  readonly machine: Machine;
  readonly known: KnownBits;
  readonly helpers: Helpers;
}

/** WGSL and SPIR-V allow no more, so a helper that would take more is written out where it is called. */
const MAX_PARAMETERS = 255;

const PREDICATE_ATTRS = new Map(
  int.PREDICATES.map((predicate) => [predicate, noAttrs.with("predicate", arith.integerPredicate.of(predicate))]),
);

export class IrWords extends Words {
  private readonly flagType: Type;
  private readonly allOnes: Bits;
  /** The constants that were asked for in `constantScope`: words by their value, and flags. */
  private readonly constants = new Map<number | bigint | boolean, Value>();
  private constantScope: Block | undefined = undefined;
  /** The last call of each helper, so that a quotient and its remainder share one. */
  private readonly lastCalls = new Map<string, { block: Block; args: Limbs; results: Limbs }>();

  /** `type` is that of a word: an integer, or a vector of them to work on all lanes at once. */
  constructor(
    private readonly context: WordContext,
    private readonly build: Build,
    readonly type: Type,
  ) {
    super(widthOf(type), context.machine.multipliesWide);
    this.flagType = withScalar(type, i1);
    this.allOnes = toBits(-1, this.size);
  }

  word(value: number | bigint): Word {
    return this.constant(value);
  }

  flag(value: boolean): Flag {
    return this.constant(value);
  }

  private constant(value: number | bigint | boolean): Value {
    const { build, constants } = this;
    const scope = build.constantScope;
    if (scope !== this.constantScope) constants.clear();
    this.constantScope = scope;
    let made = constants.get(value);
    if (made) return made;
    made = typeof value === "boolean" ? build.int(this.flagType, Number(value)) : build.int(this.type, value);
    constants.set(value, made);
    return made;
  }

  known(word: Word): Bits | undefined {
    return this.build.ir.constantBits(word);
  }

  activeBits(word: Word): number {
    return this.context.known.activeBits(word);
  }

  signedBits(word: Word): number {
    return this.context.known.signedBits(word);
  }

  binary(meaning: Meaning, a: Word, b: Word): Word {
    const second = this.known(b);
    const bounded = second !== undefined && this.byBounds(meaning, a, b, second);
    return bounded || this.emit(WORD_OPS.get(meaning)!, a, b, second, this.build.ir.type(a), noAttrs);
  }

  /** Asking the builder to fold takes longer than making the op, so it is asked only where an operand invites it. */
  private emit(def: OpDef, a: Word, b: Word, second: Bits | undefined, type: Type, attrs: Dict): Value {
    const { build } = this;
    const mayFold =
      a === b || this.known(a) !== undefined || (second !== undefined && (second <= 1 || second === this.allOnes));
    return mayFold ? build.value(def, [a, b], type, attrs) : build.ir.result(build.op(def, [a, b], [type], attrs));
  }

  /** Masks and shifts by a constant that leave all of a small word, or none of it. */
  private byBounds(meaning: Meaning, a: Word, b: Word, fixed: Bits): Word | undefined {
    if (meaning === int.shrU || meaning === int.shrS)
      return this.activeBits(a) <= fixed && fixed < this.size ? this.word(0) : undefined;
    if (meaning !== int.and || this.activeBits(a) >= this.size) return undefined;
    if (this.activeBits(a) <= this.context.known.trailingZeros(b)) return this.build.int(this.build.ir.type(a), 0);
    return BigInt.asUintN(this.activeBits(a), ~BigInt(fixed)) ? undefined : a;
  }

  unary(meaning: Meaning, a: Word): Word {
    const isNative = this.size <= this.context.machine.widestUnary;
    return isNative ? this.build.value(WORD_OPS.get(meaning)!, [a]) : this.onHalves(meaning, a);
  }

  /** Runs a recipe on the two halves of a 64-bit word. */
  private onHalves(meaning: Meaning, a: Word): Word {
    const { build } = this;
    const narrow = new IrWords(this.context, build, withScalar(this.type, i32));
    const halves = [a, this.shrU(a, 32)].map((half) => build.resize(half, narrow.type));
    const [low, high] = RECIPES.get(meaning)!(narrow, 64, halves, [], []).map((half) => build.resize(half, this.type));
    return this.or(low, this.shl(high, 32));
  }

  reverseBits(a: Word): Word | undefined {
    const { machine } = this.context;
    if (!machine.reversesBits) return undefined;
    return this.size <= machine.widestUnary
      ? this.build.value(llvm.bitreverse, [a])
      : this.onHalves(int.reverseBits, a);
  }

  compare(predicate: int.Predicate, a: Word, b: Word): Flag {
    const bound = this.known(b);
    const bits = bound === undefined ? this.size : this.activeBits(a);
    if (bits < this.size) {
      const isNegative = predicate[0] === "s" && this.activeBits(b) === this.size;
      if (predicate === "slt" && !bound) return this.flag(false);
      if (!isNegative && this.activeBits(b) > bits) return this.flag(/ne|l[te]/.test(predicate));
    }
    return this.emit(arith.cmpi, a, b, bound, this.flagType, PREDICATE_ATTRS.get(predicate)!);
  }

  select(condition: Flag, a: Word, b: Word): Word {
    const { build } = this;
    const fixed = this.known(condition);
    if (fixed !== undefined || a === b) return fixed ? a : b;
    return build.ir.result(build.op(arith.select, [condition, a, b], [build.ir.type(a)]));
  }

  fromFlag(flag: Flag): Word {
    const { build } = this;
    const fixed = this.known(flag);
    return fixed === undefined ? build.ir.result(build.op(arith.extui, [flag], [this.type])) : this.word(fixed);
  }

  addCarry(a: Word, b: Word): Extended {
    const first = this.activeBits(a);
    const second = this.activeBits(b);
    if (!first || !second || Math.max(first, second) < this.size)
      return { low: this.add(a, b), high: this.flag(false) };
    if (this.known(a) === undefined || this.known(b) === undefined)
      return this.extended(arith.adduiExtended, a, b, this.flagType);
    const sum = this.add(a, b);
    return { low: sum, high: this.compare("ult", sum, a) };
  }

  mulWide(a: Word, b: Word): Extended {
    const first = this.activeBits(a);
    const second = this.activeBits(b);
    if (first + second <= this.size || first <= 1 || second <= 1) return { low: this.mul(a, b), high: this.word(0) };
    const x = this.known(a);
    const y = this.known(b);
    if (x === undefined || y === undefined) return this.extended(arith.muluiExtended, a, b, this.type);
    return { low: this.mul(a, b), high: this.word((BigInt(x) * BigInt(y)) >> BigInt(this.size)) };
  }

  /** MLIR lowers these two ops only on scalars and on vectors of one dimension. */
  private extended(def: OpDef, a: Word, b: Word, second: Type): Extended {
    const { build, type } = this;
    if (type.kind !== "vector" || type.shape.length === 1) {
      const op = build.op(def, [a, b], [type, second]);
      return { low: build.ir.result(op, 0), high: build.ir.result(op, 1) };
    }
    const flat = (shaped: Type): Type => vectorType([type.length], scalarOf(shaped));
    const operands = [a, b].map((word) => build.value(vector.shapeCast, [word], flat(type)));
    const [low, high] = build.ir.results(build.op(def, operands, [flat(type), flat(second)]));
    return { low: build.value(vector.shapeCast, [low], type), high: build.value(vector.shapeCast, [high], second) };
  }

  shared(name: string, args: Limbs, body: (w: Words, args: Limbs) => Limbs): Limbs {
    const { block } = this.build;
    const last = this.lastCalls.get(name);
    if (last?.block === block && last.args.every((arg, i) => arg === args[i])) return last.results;
    const results = this.type.kind === "vector" ? this.callForEachLane(name, args, body) : this.call(name, args, body);
    this.lastCalls.set(name, { block, args, results });
    return results;
  }

  private call(name: string, args: Limbs, body: (w: Words, args: Limbs) => Limbs): Limbs {
    const scalar = scalarOf(this.type);
    if (args.length > MAX_PARAMETERS) return body(new IrWords(this.context, this.build, scalar), args);
    return this.context.helpers.call(this.build, `${name}_on_${scalar}`, args, (build, parameters) =>
      body(new IrWords(this.context, build, scalar), parameters),
    );
  }

  private callForEachLane(name: string, args: Limbs, body: (w: Words, args: Limbs) => Limbs): Limbs {
    const lanes = args.map((arg) => lanesOf(this.build, arg));
    const column = (rows: readonly Limbs[], i: number): Limbs => rows.map((row) => row[i]);
    const results = lanes[0].map((_, lane) => this.call(name, column(lanes, lane), body));
    return results[0].map((_, limb) => gather(this.build, column(results, limb), this.type));
  }

  branch(condition: Flag, count: number, then: () => Limbs, otherwise: () => Limbs): Limbs {
    return this.build.if(condition, new Array(count).fill(this.type), then, otherwise);
  }

  loop(initial: Limbs, test: (state: Limbs) => Flag, step: (state: Limbs) => Limbs): Limbs {
    return this.build.while(initial, test, step);
  }
}
