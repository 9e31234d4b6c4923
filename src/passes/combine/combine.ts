// The pre-legalizer combiner: rewrites that are best made while odd accesses and wide shifts still exist.
import { KnownBits } from "../../analysis/known-bits.ts";
import { Vocabulary, vocabularyFor } from "../../dialects/vocabulary.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import { functionsIn } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { Bytes } from "../../rewrite/bytes.ts";
import { Rewriter, RuleSet, rule } from "../../rewrite/rules.ts";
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
import type { Combine, Site } from "./site.ts";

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

function ruleList(summary: string): Option<readonly string[]> {
  const list = listOption(summary);
  const names = COMBINES.map(({ name }) => name);
  return { ...list, parse: (text) => list.parse(text).map((name) => choose(names, name)) };
}

/** Gives what applies these combines to one function. */
function combiner(
  { ir, count }: PassContext,
  { target, isCompiling }: Pick<Site, "target" | "isCompiling">,
  combines: readonly Combine[],
): (func: Op) => void {
  let siteOf: (op: Op) => Site;
  const rules = combines.map(({ name, roots, rewrite }) => rule(roots, (_, op) => rewrite(siteOf(op), op), name));
  const rewriter = new Rewriter(ir, new RuleSet(rules, true), { fired: ({ name }) => count(name!) });
  const [known, readable] = [new KnownBits(ir), new ReadableBytes(ir)];
  return (func) => {
    const layout = dataLayoutOf(ir, func);
    const siteFor = (ops: Vocabulary): Site => {
      return { ir, rewriter, target, isCompiling, known, readable, layout, ops, bytes: new Bytes(ops, layout) };
    };
    const [own, core] = [siteFor(vocabularyFor(ir.def(func), rewriter)), siteFor(new Vocabulary(rewriter))];
    siteOf = (op) => (ir.def(op).dialect === "llvm" ? own : core);
    rewriter.run(func);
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
    const combineIn = context.tables(() =>
      combiner(context, { target, isCompiling: gainsOnly }, COMBINES.filter(isChosen)),
    );
    for (const func of functionsIn(context.ir, context.root)) combineIn(func);
  },
});
