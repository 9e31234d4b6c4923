// Folds, applies the identities of each dialect, and prunes, one function at a time.
import type { Op, Region } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { RuleSet } from "../../rewrite/rule-set.ts";
import { Rewriter } from "../../rewrite/rules.ts";
import { booleanOption, choiceOption, definePass, integerOption, type PassContext, type Step, step } from "../pass.ts";
import { arithRules } from "./arith-rules.ts";
import { branchRules } from "./branch-rules.ts";
import { Pruner } from "./prune.ts";
import { regionRules } from "./region-rules.ts";
import { vectorRules } from "./vector-rules.ts";

const RULES = new RuleSet([...arithRules, ...vectorRules, ...branchRules, ...regionRules]);
const ROUNDS = 10;

export const canonicalize = definePass({
  name: "canonicalize",
  summary: "Folds constants, applies identities and removes dead code",
  options: {
    "region-simplify": choiceOption("Removes dead block arguments", ["disabled", "normal", "aggressive"], "normal"),
    "max-iterations": integerOption("Rounds of rules and pruning for each function", ROUNDS),
    "top-down": booleanOption("Taken for mlir-opt's sake; ops are always visited top down", true),
    "test-convergence": booleanOption("Taken for mlir-opt's sake", false),
  },
  run({ ir, root }, options) {
    const rounds = options["max-iterations"];
    const pruning = options["region-simplify"] !== "disabled";
    simplify(ir, root, rounds > 0 ? rounds : Number.POSITIVE_INFINITY, pruning);
  },
});

/** The steps, and then this pass on just the functions to which they added an op. */
export function canonicalizingGrowth([first, ...rest]: readonly Step[]): Step[] {
  let firstNew = 0;
  const start = (context: PassContext): void => {
    firstNew = context.ir.opLimit;
    first.run(context);
  };
  const end = ({ ir, root }: PassContext): void => {
    if (ir.opLimit > firstNew) simplify(ir, root, ROUNDS, true, firstNew);
  };
  return [{ ...first, run: start }, ...rest, { ...step(canonicalize), run: end }];
}

/** Leaves each function whose ops are all older than `firstNew`. */
export function simplify(ir: Ir, root: Op, rounds = ROUNDS, pruning = true, firstNew = 0): void {
  const rewriter = new Rewriter(ir, RULES, { fold: true });
  const pruner = new Pruner(rewriter);
  const scopes = [root];
  let branching: Region[];
  // Last op first, as the rewriter's queue is a stack.
  const gather = (owner: Op): void => {
    for (const region of ir.regions(owner).reverse()) {
      const entry = ir.firstBlock(region);
      if (entry && ir.nextBlock(entry)) {
        // Rules may assume that a definition comes before its uses, which holds only in reachable code.
        pruner.removeUnreachable(region);
        branching.push(region);
      }
      for (const block of ir.blocks(region).reverse()) {
        for (let op = ir.lastOp(block); op; op = ir.previousOp(op)) {
          if (ir.regionCount(op) && ir.def(op).has(Trait.Isolated)) scopes.push(op);
          else {
            if (ir.regionCount(op)) gather(op);
            rewriter.revisit(op);
          }
        }
      }
    }
  };
  for (const scope of scopes) {
    if (firstNew && scope !== root && !ir.holds((op) => op >= firstNew, scope)) continue;
    branching = [];
    gather(scope);
    rewriter.drain();
    for (let round = 0; round < rounds; round++) {
      do pruner.followLostEdges(pruning);
      while (rewriter.drain());
      for (const region of branching) {
        if (pruning) pruner.prune(region);
        else pruner.removeUnreachable(region);
      }
      if (!rewriter.drain()) break;
    }
    rewriter.lostEdges.length = 0;
  }
}
