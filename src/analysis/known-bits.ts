// How many of an integer's bits are known to be zero, or copies of its sign, by the ops that define it.
//
// Answers hold for every lane of a vector, unless the value is poison. They do not rest on flags such as `nuw` and do
// not look through block arguments, so they stay true while a pass rewrites the code around a value.
import { type Op, SideTable, type Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { scalarOf, widthOf } from "../ir/types.ts";
import * as int from "../numeric/integer.ts";
import { type Bits, bitLength, type Meaning, toSigned } from "../numeric/meaning.ts";

/** How far a question follows operands that have no answer yet. */
const MAX_DEPTH = 12;

/** Make one for each pass: it remembers its answers in tables the size of the module. */
export class KnownBits {
  private readonly active = new Measure(this, ACTIVE);
  private readonly signed = new Measure(this, SIGNED);
  private readonly trailing = new Measure(this, TRAILING);
  private depth = 0;

  constructor(readonly ir: Ir) {}

  /** The value is below 2 to this power. 0 for zero. */
  activeBits(value: Value): number {
    return this.active.of(value);
  }

  leadingZeros(value: Value): number {
    return widthOf(this.ir.type(value)) - this.activeBits(value);
  }

  /** The value is the sign extension of this many low bits. */
  signedBits(value: Value): number {
    return Math.min(this.signed.of(value), this.activeBits(value) + 1);
  }

  /** The value is a multiple of 2 to this power. Its width for zero. */
  trailingZeros(value: Value): number {
    return this.trailing.of(value);
  }

  /** Gives `value` back, with the active and signed bits of `model`, which the caller knows to hold for it. */
  assume(value: Value, model: Value): Value {
    this.active.copy(value, model);
    this.signed.copy(value, model);
    return value;
  }

  /** Applies a rule to the op that defines a value, unless the question has gone too deep. */
  follow(rule: Rule, op: Op, width: number): number | undefined {
    if (this.depth === MAX_DEPTH) return undefined;
    const { ir } = this;
    this.depth++;
    const last = ir.operandCount(op) - 1;
    const answer = rule(this, ir.operand(op, Math.max(0, last - 1)), ir.operand(op, last), width);
    this.depth--;
    return answer;
  }
}

/** Takes an op's last two operands, which for a select are its arms, and the width of its result. */
type Rule = (known: KnownBits, a: Value, b: Value, width: number) => number;

interface Question {
  readonly rules: ReadonlyMap<Meaning | undefined, Rule>;
  unknown(width: number): number;
  constant(bits: Bits, width: number): number;
}

/** The answers to one question. */
class Measure {
  /** One more than each answer. */
  private readonly answers = new SideTable<Value>();

  constructor(
    private readonly known: KnownBits,
    private readonly question: Question,
  ) {}

  of(value: Value): number {
    return (this.answers.get(value) || this.learn(value)) - 1;
  }

  copy(value: Value, model: Value): void {
    this.answers.set(value, this.of(model) + 1);
  }

  private learn(value: Value): number {
    const scalar = scalarOf(this.known.ir.type(value));
    const width = widthOf(scalar);
    const found = scalar.kind === "int" ? this.find(value, width) : undefined;
    const answer = Math.max(0, Math.min(width, found ?? this.question.unknown(width)));
    this.answers.set(value, answer + 1);
    return answer + 1;
  }

  private find(value: Value, width: number): number | undefined {
    const { ir } = this.known;
    const op = ir.definingOp(value);
    if (!op || ir.isErased(op)) return undefined;
    const rule = this.question.rules.get(ir.def(op).meanings?.[ir.position(value)]);
    if (rule) return this.known.follow(rule, op, width);
    const bits = ir.constantBits(value);
    return bits === undefined ? undefined : this.question.constant(bits, width);
  }
}

function rules(...groups: [Meaning[], Rule][]): Question["rules"] {
  return new Map(groups.flatMap(([meanings, rule]) => meanings.map((meaning) => [meaning, rule] as const)));
}

const leastShift = (known: KnownBits, amount: Value): number => Number(known.ir.constantBits(amount) ?? 0);
const greatestShift = (known: KnownBits, amount: Value): number =>
  Number(known.ir.constantBits(amount) ?? 2 ** known.activeBits(amount) - 1);

const ACTIVE: Question = {
  unknown: (width) => width,
  constant: bitLength,
  rules: rules(
    [[int.and, int.minU, int.remU], (k, a, b) => Math.min(k.activeBits(a), k.activeBits(b))],
    [
      [int.or, int.xor, int.select, int.maxU, int.maxS, int.minS],
      (k, a, b) => Math.max(k.activeBits(a), k.activeBits(b)),
    ],
    [[int.add], (k, a, b) => Math.max(k.activeBits(a), k.activeBits(b)) + 1],
    [[int.mul], (k, a, b) => k.activeBits(a) + k.activeBits(b)],
    [[int.mulHighU], (k, a, b, width) => k.activeBits(a) + k.activeBits(b) - width],
    [[int.divU], (k, a, b) => k.activeBits(a) + 1 - bitLength(k.ir.constantBits(b) || 1)],
    [[int.shl], (k, a, b) => k.activeBits(a) + greatestShift(k, b)],
    [[int.shrU], (k, a, b) => k.activeBits(a) - leastShift(k, b)],
    [[int.shrS], (k, a, b, width) => (k.leadingZeros(a) ? k.activeBits(a) - leastShift(k, b) : width)],
    [[int.zeroExtend, int.truncate], (k, a) => k.activeBits(a)],
    [[int.signExtend], (k, a, _, width) => (k.leadingZeros(a) ? k.activeBits(a) : width)],
    [[int.leadingZeros, int.trailingZeros, int.populationCount], (_k, _a, _b, width) => bitLength(width)],
  ),
};

const SIGNED: Question = {
  unknown: (width) => width,
  constant(bits, width) {
    const value = toSigned(bits, width);
    return bitLength(value < 0 ? ~value : value) + 1;
  },
  rules: rules(
    [
      [int.and, int.or, int.xor, int.select, int.minS, int.maxS, int.minU, int.maxU],
      (k, a, b) => Math.max(k.signedBits(a), k.signedBits(b)),
    ],
    [[int.add, int.sub], (k, a, b) => Math.max(k.signedBits(a), k.signedBits(b)) + 1],
    [[int.mul], (k, a, b) => k.signedBits(a) + k.signedBits(b)],
    [[int.shl], (k, a, b) => k.signedBits(a) + greatestShift(k, b)],
    [[int.shrS], (k, a, b) => Math.max(1, k.signedBits(a) - leastShift(k, b))],
    [[int.signExtend, int.truncate, int.remS], (k, a) => k.signedBits(a)],
  ),
};

const TRAILING: Question = {
  unknown: () => 0,
  constant: (bits, width) => (bits ? bitLength(BigInt(bits) & -BigInt(bits)) - 1 : width),
  rules: rules(
    [[int.and], (k, a, b) => Math.max(k.trailingZeros(a), k.trailingZeros(b))],
    [
      [int.or, int.xor, int.add, int.sub, int.select, int.minS, int.maxS, int.minU, int.maxU, int.remU, int.remS],
      (k, a, b) => Math.min(k.trailingZeros(a), k.trailingZeros(b)),
    ],
    [[int.mul], (k, a, b) => k.trailingZeros(a) + k.trailingZeros(b)],
    [[int.shl], (k, a, b) => k.trailingZeros(a) + leastShift(k, b)],
    [[int.shrU, int.shrS], (k, a, b) => k.trailingZeros(a) - greatestShift(k, b)],
    [[int.zeroExtend, int.signExtend, int.truncate], (k, a) => k.trailingZeros(a)],
  ),
};
