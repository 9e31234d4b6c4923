// Picks shortcuts for the commonest ops on 32 bits, which spare the calls and boxed numbers of their meanings.
// A shortcut only ever gives what the meaning does. In any doubt it gives nothing, and the op's step decides.
import * as float from "../numeric/float-ops.ts";
import * as int from "../numeric/integer.ts";
import type { Evaluate, Meaning } from "../numeric/meaning.ts";

export enum Kind {
  /** No shortcut. */
  Step,
  // These two copy cells of any type.
  Move,
  Select,
  /** Calls the meaning. */
  Evaluate,
  // These hold for fewer bits too.
  And,
  Or,
  Xor,
  CompareU,
  // These need all 32.
  CompareS,
  Add,
  Sub,
  Mul,
  DivU,
  DivS,
  RemU,
  RemS,
  MinU,
  MinS,
  MaxU,
  MaxS,
  Shl,
  ShrU,
  ShrS,
  LeadingZeros,
  FunnelLeft,
  FunnelRight,
  NegF,
  AbsF,
  AddF,
  SubF,
  MulF,
  DivF,
  SqrtF,
  MinF,
  MaxF,
}

/** What an op promises, on pain of poison. */
export enum Flag {
  NoSignedWrap = 1,
  NoUnsignedWrap = 2,
  Other = 4,
}

const KINDS = new Map<Meaning, Kind>([
  [int.and, Kind.And],
  [int.or, Kind.Or],
  [int.xor, Kind.Xor],
  [int.add, Kind.Add],
  [int.sub, Kind.Sub],
  [int.mul, Kind.Mul],
  [int.divU, Kind.DivU],
  [int.divS, Kind.DivS],
  [int.remU, Kind.RemU],
  [int.remS, Kind.RemS],
  [int.minU, Kind.MinU],
  [int.minS, Kind.MinS],
  [int.maxU, Kind.MaxU],
  [int.maxS, Kind.MaxS],
  [int.shl, Kind.Shl],
  [int.shrU, Kind.ShrU],
  [int.shrS, Kind.ShrS],
  [int.funnelLeft, Kind.FunnelLeft],
  [int.funnelRight, Kind.FunnelRight],
  [int.leadingZeros, Kind.LeadingZeros],
  [float.neg, Kind.NegF],
  [float.abs, Kind.AbsF],
  [float.add, Kind.AddF],
  [float.sub, Kind.SubF],
  [float.mul, Kind.MulF],
  [float.div, Kind.DivF],
  [float.sqrt, Kind.SqrtF],
  [float.minNum, Kind.MinF],
  [float.maxNum, Kind.MaxF],
]);

export interface Shortcut {
  readonly kind: Kind;
  /** For a comparison, its results for less, equal and greater, from the lowest bit up. */
  readonly flags?: number;
  readonly evaluate?: Evaluate;
}

/** For an op whose operands and result have at most 32 bits. `width` is that of its first operand. */
export function shortcutFor(
  meaning: Meaning,
  evaluate: Evaluate,
  width: number,
  modifiers: ReadonlySet<string>,
): Shortcut {
  let kind = KINDS.get(meaning) ?? Kind.Evaluate;
  let flags =
    (modifiers.has("nsw") ? Flag.NoSignedWrap : 0) |
    (modifiers.has("nuw") ? Flag.NoUnsignedWrap : 0) |
    (["isExact", "isDisjoint", "is_zero_poison"].some((name) => modifiers.has(name)) ? Flag.Other : 0);
  if (meaning === int.compare) {
    kind = [...modifiers].some((name) => /^s[lg][te]$/.test(name)) ? Kind.CompareS : Kind.CompareU;
    flags = Number(evaluate(0, 1, 0)) + 2 * Number(evaluate(0, 0, 0)) + 4 * Number(evaluate(1, 0, 0));
  }
  const isExactDivision = flags && (kind === Kind.DivU || kind === Kind.DivS);
  return { kind: (width === 32 || kind < Kind.CompareS) && !isExactDivision ? kind : Kind.Evaluate, flags, evaluate };
}
