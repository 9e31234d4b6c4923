// Statements that branch and call. Every loop counts down, so that every program ends.
import type { Scope, Statement } from "./scope.ts";
import { i32, type Type, type Value } from "./types.ts";
import type { Block, Edge } from "./writer.ts";

export const MAX_DEPTH = 3;

/** The types that a join or a loop carries. */
export function carriedTypes({ random, plan }: Scope): Type[] {
  return Array.from({ length: random.between(1, 2) }, () => random.pick(plan.palette));
}

const valuesOf = (scope: Scope, types: readonly Type[]): Value[] => types.map((type) => scope.get(type));

/** Picks how to choose among that many edges. The function that it gives ends the block. */
function chooser(scope: Scope, count: number): (edges: readonly Edge[]) => void {
  const { random, writer } = scope;
  if (count === 1) return ([edge]) => writer.jump(edge);
  if (count === 2 && !random.oneIn(5)) {
    const condition = scope.condition();
    return ([then, otherwise]) => writer.branch(condition, then, otherwise);
  }
  const selector = scope.resize(scope.below(8), random.pick([4, 8, 32, 32, 33, 64]), "extui");
  return ([otherwise, ...edges]) => {
    // Some targets get two cases.
    const cases = [...edges, ...edges.slice(random.below(count))];
    writer.switch(selector, otherwise, new Map(cases.map((edge, i) => [BigInt((5 * i) % 8), edge])));
  };
}

function join(scope: Scope, block: Block): void {
  scope.writer.begin(block);
  for (const value of block.parameters) scope.keep(value);
}

/** An if or a switch. An arm may be empty, or return. */
function choice(scope: Scope): void {
  const { random, writer } = scope;
  const types = carriedTypes(scope);
  const end = writer.block(types);
  const arms = Array.from({ length: random.pick([1, 2, 2, 3]) }, () => writer.block());
  const edges: Edge[] = arms.map((target) => ({ target, args: [] }));
  if (arms.length === 1 || random.oneIn(3)) edges.push({ target: end, args: valuesOf(scope, types) });
  chooser(scope, edges.length)(edges);
  for (const [i, arm] of arms.entries()) {
    const returns = i < edges.length - 1 && random.oneIn(8);
    const { result } = writer.signature;
    writer.begin(arm);
    const args = scope.nested([], () => valuesOf(scope, !returns ? types : result ? [result] : []));
    if (returns) writer.return(args[0]);
    else writer.jump({ target: end, args });
  }
  join(scope, end);
}

/** Blocks that jump to one another at random until their fuel is spent. One is a loop; more are often irreducible. */
function tangle(scope: Scope): void {
  const { random, writer } = scope;
  const types = carriedTypes(scope);
  const end = writer.block(types);
  const blocks = Array.from({ length: random.pick([1, 1, 2, 3, 4]) }, () => writer.block([i32, ...types]));
  const towards = (targets: readonly Block[], args: readonly Value[]): Edge[] =>
    targets.map((target) => ({ target, args }));
  const entries = blocks.filter((_, i) => i === 0 || random.oneIn(2));
  const first = [random.oneIn(2) ? scope.below(8) : scope.number(i32, 3), ...valuesOf(scope, types)];
  chooser(scope, entries.length)(towards(entries, first));
  for (const [i, block] of blocks.entries()) {
    const [fuel, ...carried] = block.parameters as Value<typeof i32>[];
    const targets = blocks.filter((_, j) => j === (i + 1) % blocks.length || random.oneIn(3));
    const breaks = random.oneIn(3);
    writer.begin(block);
    const { args, choose } = scope.nested(carried, () => ({
      args: valuesOf(scope, types),
      choose: chooser(scope, targets.length + Number(breaks)),
    }));
    const [onward, exit] = [writer.block(), { target: end, args }];
    const left = writer.apply("subi", [fuel, scope.number(i32, 1)]);
    writer.branch(writer.compare("sgt", fuel, scope.number(i32, 0)), { target: onward, args: [] }, exit);
    writer.begin(onward);
    choose([...towards(targets, [left, ...args]), ...(breaks ? [exit] : [])]);
  }
  join(scope, end);
}

function call(scope: Scope): void {
  const callee = scope.random.pick(scope.plan.callees);
  if (callee) scope.keep(scope.writer.call(callee, valuesOf(scope, callee.parameters)));
}

const branching =
  (statement: Statement): Statement =>
  (scope) => {
    if (scope.mayBranch && scope.depth < MAX_DEPTH) statement(scope);
  };

export const FLOW: readonly Statement[] = [
  branching(choice),
  branching(choice),
  branching(tangle),
  branching(tangle),
  call,
  call,
];
