// The pre-legalizer combiner: rewrites that are best made while odd accesses and wide shifts still exist.
import { KnownBits } from "../../analysis/known-bits.ts";
import { Vocabulary, vocabularyFor } from "../../dialects/vocabulary.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { Bytes } from "../../rewrite/bytes.ts";
import { RuleSet } from "../../rewrite/rule-set.ts";
import { type Rewrite, Rewriter, rule } from "../../rewrite/rules.ts";
import { describeTarget } from "../../target/target.ts";
import { booleanOption, choose, definePass, listOption, type Option, type PassContext, targetOption } from "../pass.ts";
import { foldBf16, fract, rsqrt } from "./floats.ts";
import { compareBool, laneIdShift, maskBeforeExtend, selectBit } from "./integers.ts";
import { packedLanes, rebuiltVector, reducePredicates, slicedLanes, truncatedShift } from "./lanes.ts";
import {
  expandOddAccess,
  forwardOddCopy,
  narrowTruncatedLoad,
  vectorTruncatedStore,
  widenExtendedLoad,
} from "./odd-accesses.ts";
import { ReadableBytes } from "./readable.ts";
import { type Combine, match, type Site } from "./site.ts";

/** The first that applies to an op is taken, so `expand-odd-access` gets what the other memory rules leave. */
const COMBINES: readonly Combine[] = [
  narrowTruncatedLoad,
  widenExtendedLoad,
  forwardOddCopy,
  vectorTruncatedStore,
  expandOddAccess,
  truncatedShift,
  rebuiltVector,
  packedLanes,
  slicedLanes,
  reducePredicates,
  rsqrt,
  fract,
  foldBf16,
  laneIdShift,
  maskBeforeExtend,
  compareBool,
  selectBit,
];

const ROOTS = [...new Set(COMBINES.flatMap(({ roots }) => roots))];
const byRoot = new Map<OpDef, readonly Combine[]>();
const findCombines = (def: OpDef): Combine[] =>
  COMBINES.filter(({ roots }) => roots.includes(def) || roots.includes(def.spec.twin!));
const startingAt = (def: OpDef): readonly Combine[] => intern(byRoot, def, findCombines);

/** Whether the op has the operand that one of these needs. */
function anyFollows(ir: Ir, op: Op, combines: readonly Combine[]): boolean {
  for (let k = 0; k < combines.length; k++) {
    const { follows } = combines[k];
    if (!follows) return true;
    for (let i = ir.operandCount(op) - 1; i >= 0; i--) if (match(ir, ir.operand(op, i), follows)) return true;
  }
  return false;
}

function ruleList(summary: string): Option<readonly string[]> {
  const list = listOption(summary);
  const names = COMBINES.map(({ name }) => name);
  return { ...list, parse: (text) => list.parse(text).map((name) => choose(names, name)) };
}

/** Gives what applies the chosen combines inside an op. */
function combiner(
  { ir, count }: PassContext,
  { target, isCompiling }: Pick<Site, "target" | "isCompiling">,
  isChosen: (combine: Combine) => boolean,
): (root: Op) => void {
  const known = new KnownBits(ir);
  const readable = new ReadableBytes(ir);
  let func: Op | undefined;
  let own: Site;
  let core: Site;
  const enter = (next: Op): void => {
    const layout = dataLayoutOf(ir, next);
    const isAlike = func && ir.def(func) === ir.def(next) && own.layout === layout;
    const siteFor = (ops: Vocabulary): Site => {
      return { ir, rewriter, target, isCompiling, known, readable, layout, ops, bytes: new Bytes(ops, layout) };
    };
    func = next;
    if (!isAlike) [own, core] = [siteFor(vocabularyFor(ir.def(func), rewriter)), siteFor(new Vocabulary(rewriter))];
  };
  const suiting = (op: Op): readonly Combine[] =>
    startingAt(ir.def(op)).filter((combine) => isChosen(combine) && (combine.suits?.(ir, op) ?? true));
  const apply = (op: Op): ReturnType<Rewrite> => {
    const owner = ir.enclosing(op, Trait.Function);
    if (!owner) return undefined;
    if (owner !== func) enter(owner);
    for (const combine of suiting(op)) {
      const outcome = combine.rewrite(ir.def(op).dialect === "llvm" ? own : core, op);
      if (!outcome) continue;
      count(combine.name);
      return outcome;
    }
    return undefined;
  };
  const rewriter = new Rewriter(ir, new RuleSet([rule(ROOTS, (_, op) => apply(op))], true), {});
  return (root) => {
    if (root !== ir.module) return rewriter.run(root);
    // Few ops are roots or dead, and the others need no place in the queue.
    const ops: Op[] = [];
    const byShape = new Map<number, readonly Combine[]>();
    ir.walkShapes(root, (op) => {
      const shape = ir.notedShape(op);
      const combines = (shape && byShape.get(shape)) || suiting(op);
      byShape.set(shape, combines);
      if (anyFollows(ir, op, combines)) ops.push(op);
      return !combines.length;
    });
    for (let i = ops.length - 1; i >= 0; i--) rewriter.revisit(ops[i]);
    for (let value = 1 as Value; value < ir.valueLimit; value++) {
      const op = ir.hasUses(value) ? undefined : ir.definingOp(value);
      if (op && ir.blockOf(op) > 0) rewriter.revisit(op);
    }
    rewriter.drain();
  };
}

export const preLegalizeCombine = definePass({
  name: "pre-legalize-combine",
  summary: "Rewrites odd accesses and lane arithmetic into what the target does well",
  options: {
    target: { ...targetOption, fallback: describeTarget("pisa") },
    only: ruleList("the rules to apply, in place of all"),
    disable: ruleList("rules to leave out"),
    "gains-only": booleanOption("leave out the rules that do not help `compile` for this target", false),
  },
  approximates: (ir) =>
    ir.holds((op) => ["fastmath", "fastmathFlags"].some((name) => ir.attrs(op).flag(name, "contract"))),
  run(context, { target, only, disable, "gains-only": gainsOnly }) {
    const isChosen = ({ name, gains }: Combine): boolean =>
      (!only.length || only.includes(name)) && !disable.includes(name) && (!gainsOnly || (gains?.(target) ?? true));
    const combineIn = context.tables(() => combiner(context, { target, isCompiling: gainsOnly }, isChosen));
    combineIn(context.root);
  },
});
