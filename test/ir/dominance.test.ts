import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "../../src/api/parse.ts";
import { DominatorTree } from "../../src/ir/dominance.ts";

function reachable(successors, without) {
  const seen = new Set(without === 0 ? [] : [0]);
  for (const block of seen) for (const next of successors[block]) if (next !== without) seen.add(next);
  return seen;
}

test("a block dominates exactly those that cannot be reached without it", () => {
  const graphs = fc
    .integer({ min: 2, max: 14 })
    .chain((size) =>
      fc.array(fc.array(fc.integer({ min: 1, max: size - 1 }), { maxLength: 3 }), { minLength: size, maxLength: size }),
    );
  const property = fc.property(graphs, (successors) => {
    const body = successors.map(
      (targets, i) => `^b${i}: "t.br"()${targets.length ? `[${targets.map((t) => `^b${t}`)}]` : ""} : () -> ()`,
    );
    const ir = parse(`func.func @f() {\n${body.join("\n")}\n}`, { allowUnregistered: true });
    const region = ir.region(ir.firstOp(ir.body(ir.module)));
    const [tree, blocks] = [new DominatorTree(ir, region), ir.blocks(region)];
    for (const [a, above] of blocks.entries()) {
      const without = reachable(successors, a);
      expect(blocks.map((below) => tree.dominates(above, below))).toEqual(blocks.map((_, b) => !without.has(b)));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
