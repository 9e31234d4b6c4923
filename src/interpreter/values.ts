// What a register holds, and how poison and undef pass through computations.
import type { Op } from "../ir/handles.ts";
import { type Bits, type Evaluate, toBits } from "../numeric/meaning.ts";
import type { Allocation } from "./allocation.ts";

/** Where poison or undef came from. */
export interface Cause {
  /** A `filler` is poison that was written out for a lane or member that nobody needs, as the fourth of a float3. */
  readonly kind: "poison" | "filler" | "undef";
  readonly op: Op;
  readonly reason: string;
}

/** A scalar that is poison, or has undef in the bits of `mask`. `bits` holds its other bits. */
export class Unknown {
  constructor(
    readonly cause: Cause,
    readonly bits = 0n,
    readonly mask = -1n,
  ) {}

  get isPoison(): boolean {
    return this.cause.kind !== "undef";
  }
}

/** A pointer remembers its allocation, so that it cannot stray into a neighbour. */
export class Pointer {
  constructor(
    readonly allocation: Allocation,
    readonly offset: number,
  ) {}
}

/** A memref. Its offset and strides count elements. */
export class View {
  constructor(
    readonly base: Pointer,
    readonly offset: number,
    readonly sizes: readonly number[],
    readonly strides: readonly number[],
  ) {}
}

export type Lane = Bits | Unknown;
/** A vector is the list of its lanes in row-major order, and an aggregate that of its members. */
export type Datum = Lane | Pointer | View | readonly Datum[];

export interface Remark {
  readonly op: Op;
  readonly message: string;
}

/** The program did something undefined. The machine adds where. */
export class Fault extends Error {
  constructor(
    message: string,
    readonly remarks: readonly Remark[] = [],
  ) {
    super(message);
  }
}

export function causeRemark({ kind, op, reason }: Cause): Remark {
  return { op, message: `the ${kind === "undef" ? "undefined value" : "poison"} comes from here: ${reason}` };
}

/** Gives `datum`, unless it is poison or undef. `what` is its role, as in "the condition". */
export function defined<Known extends Datum = Bits>(datum: Datum, what: string): Known {
  if (!(datum instanceof Unknown)) return datum as Known;
  throw new Fault(`${what} is ${datum.isPoison ? "poison" : "undefined"}`, [causeRemark(datum.cause)]);
}

export const isList = (datum: Datum): datum is readonly Datum[] => Array.isArray(datum);

export function lanesOf(datum: Datum): readonly Lane[] {
  return (isList(datum) ? datum : [datum]) as readonly Lane[];
}

/** Maps each scalar of a vector or aggregate, or the scalar itself. */
export function mapScalars(datum: Datum, map: (scalar: Datum) => Datum): Datum {
  return isList(datum) ? datum.map((part) => mapScalars(part, map)) : map(datum);
}

const bitsOf = (lane: Lane): bigint => (lane instanceof Unknown ? lane.bits : BigInt(lane));

/** The low `width` bits of a value whose `mask` bits are undef. */
export function partlyKnown(cause: Cause | undefined, bits: bigint, mask: bigint, width: number): Lane {
  const unknown = BigInt.asUintN(width, mask);
  return unknown ? new Unknown(cause!, BigInt.asUintN(width, bits & ~unknown), unknown) : toBits(bits, width);
}

/** The same bits as lanes of another width. Poison spreads to each lane that it touches. */
export function regroup(lanes: readonly Lane[], from: number, to: number, bigEndian: boolean): Lane[] {
  const ordered = bigEndian ? lanes.toReversed() : lanes;
  const regrouped: Lane[] = [];
  for (let start = 0; start < lanes.length * from; start += to) {
    let bits = 0n;
    let mask = 0n;
    let unknown: Unknown | undefined;
    for (let i = Math.floor(start / from); i * from < start + to; i++) {
      const lane = ordered[i];
      const shift = BigInt(i * from - start);
      bits |= bitsOf(lane) << shift;
      if (!(lane instanceof Unknown)) continue;
      mask |= BigInt.asUintN(from, lane.mask) << shift;
      if (!unknown?.isPoison) unknown = lane;
    }
    regrouped.push(unknown?.isPoison ? unknown : partlyKnown(unknown?.cause, bits, mask, to));
  }
  return bigEndian ? regrouped.reverse() : regrouped;
}

/** Bits to try in place of undef: the extremes, two stripes, and the other operands, which `x == 5` needs. */
function trialPatterns(width: number, operands: readonly Lane[]): bigint[] {
  const sign = 1n << BigInt(width - 1);
  const stripes = (sign << 1n) / 3n;
  return [0n, -1n, stripes, ~stripes, sign, ~sign, ...operands.map(bitsOf)];
}

/**
 * Evaluates an op on operands with undef bits, by trying values for them: a bit of the result is undef if it changes.
 * That is exact for bitwise ops, and never calls a bit undef that is not. Gives undefined if a trial has no value.
 */
export function evaluateOnUndef(
  evaluate: Evaluate,
  operands: readonly Lane[],
  widths: readonly number[],
  resultWidth: number,
): Lane | undefined {
  const patterns = widths.map((width) => trialPatterns(width, operands));
  const count = patterns[0].length;
  let ones = 0n;
  let zeros = 0n;
  for (let trial = 0; trial < 2 * count; trial++) {
    // The first round gives all operands the same pattern, and the second gives them different ones.
    const [a, b, c] = operands.map((lane, i) => {
      if (!(lane instanceof Unknown)) return lane;
      const pattern = patterns[i][(trial < count ? trial : trial + i) % count];
      return toBits(lane.bits | (pattern & lane.mask), widths[i]);
    });
    const result = evaluate(a, b, c);
    if (result === undefined) return undefined;
    ones |= BigInt(result);
    zeros |= ~BigInt(result);
  }
  return partlyKnown(operands.find((lane) => lane instanceof Unknown)?.cause, ones, ones & zeros, resultWidth);
}
