// Block order and dominators within one region. The verifier needs them, so they live beside the storage.
import { tabulate } from "../support/lists.ts";
import { type Block, type Op, type Region, SideTable } from "./handles.ts";
import type { Ir } from "./ir.ts";

interface Search {
  /** The reachable blocks in the order first met, with the index there of the one that each was met from. */
  readonly preorder: Block[];
  readonly parents: number[];
  readonly postorder: Block[];
}

/** Where each block stands in the preorder of the latest search that met it. It is never cleared, so check an entry. */
const places = new SideTable<Block>();

/** Working space by place in the preorder, which no call keeps. */
const [remaining, semi, lowest, ancestors, path, sizes, starts, free] = tabulate(8, () => [0]);

function depthFirst(ir: Ir, entry: Block): Search {
  const preorder = [entry];
  const parents = [-1];
  const postorder: Block[] = [];
  places.set(entry, 0);
  // Edges are followed last to first, so that the reverse post-order keeps the order of the source.
  remaining[0] = ir.edgeCount(ir.lastOp(entry) ?? (0 as Op));
  for (let current = 0; current >= 0; ) {
    const block = preorder[current];
    if (remaining[current] === 0) {
      postorder.push(block);
      current = parents[current];
      continue;
    }
    const target = ir.target(ir.edge(ir.lastOp(block)!, --remaining[current]));
    if (placeIn(preorder, target) >= 0) continue;
    parents.push(current);
    current = preorder.push(target) - 1;
    remaining[current] = ir.edgeCount(ir.lastOp(target) ?? (0 as Op));
    places.set(target, current);
  }
  return { preorder, parents, postorder };
}

/** For the latest search; -1 if it did not meet the block. */
function placeIn(preorder: readonly Block[], block: Block): number {
  const place = places.get(block);
  return place < preorder.length && preorder[place] === block ? place : -1;
}

/** The reachable blocks, each after those that dominate it. */
export function reversePostOrder(ir: Ir, region: Region): Block[] {
  const entry = ir.firstBlock(region);
  if (!entry) return [];
  return ir.nextBlock(entry) ? depthFirst(ir, entry).postorder.reverse() : [entry];
}

/** Erases the blocks that cannot be reached, by `erase` if it is given, and gives the others in reverse post-order. */
export function keepReachable(ir: Ir, region: Region, erase = (block: Block) => ir.eraseBlock(block)): Block[] {
  const order = reversePostOrder(ir, region);
  const all = ir.blocks(region);
  if (all.length === order.length) return order;
  const reachable = new Set(order);
  for (const block of all) if (!reachable.has(block)) erase(block);
  return order;
}

/** By Semi-NCA (Georgiadis, "Linear-Time Algorithms for Dominators and Related Problems", 2005). */
export class DominatorTree {
  /** The reachable blocks in reverse post-order. */
  readonly order: readonly Block[];
  /** The same in a pre-order walk of the tree. The next two go by the place here: that of the block above, and how many it dominates. */
  readonly blocks: Block[];
  readonly above: number[];
  private readonly sizes: number[];
  private numbers: Map<Block, number> | undefined = undefined;
  private childLists: Block[][] | undefined = undefined;

  /** The region must have a block. */
  constructor(ir: Ir, region: Region) {
    const { preorder, parents, postorder } = depthFirst(ir, ir.firstBlock(region)!);
    const dominators = immediateDominators(ir, preorder, parents);
    const count = preorder.length;
    this.order = postorder.reverse();
    this.blocks = preorder.slice();
    this.above = dominators.slice();
    this.sizes = dominators.slice();
    for (let i = 0; i < count; i++) sizes[i] = 1;
    for (let i = count - 1; i > 0; i--) sizes[dominators[i]] += sizes[i];
    for (let i = 0; i < count; i++) {
      const start = i && free[dominators[i]];
      if (i) free[dominators[i]] += sizes[i];
      starts[i] = start;
      free[i] = start + 1;
      this.blocks[start] = preorder[i];
      this.above[start] = i && starts[dominators[i]];
      this.sizes[start] = sizes[i];
    }
  }

  private numberOf(block: Block): number | undefined {
    this.numbers ??= new Map(this.blocks.map((each, i) => [each, i]));
    return this.numbers.get(block);
  }

  isReachable(block: Block): boolean {
    return this.numberOf(block) !== undefined;
  }

  /** The blocks that a reachable block immediately dominates, in reverse post-order. */
  children(block: Block): readonly Block[] {
    if (!this.childLists) {
      this.childLists = this.order.map(() => []);
      for (const each of this.order.slice(1)) this.childLists[this.above[this.numberOf(each)!]].push(each);
    }
    return this.childLists[this.numberOf(block)!];
  }

  /** A block dominates itself, and every block dominates an unreachable one. */
  dominates(a: Block, b: Block): boolean {
    const above = this.numberOf(a);
    const below = this.numberOf(b);
    if (above === undefined || below === undefined) return below === undefined;
    return below >= above && below < above + this.sizes[above];
  }
}

/** Turns the parents of the latest search into immediate dominators. */
function immediateDominators(ir: Ir, preorder: readonly Block[], parents: number[]): number[] {
  for (let i = 0; i < preorder.length; i++) {
    semi[i] = lowest[i] = i;
    ancestors[i] = parents[i];
  }
  for (let w = preorder.length - 1; w > 0; w--) {
    for (let edge = ir.firstIncoming(preorder[w]); edge; edge = ir.nextIncoming(edge)) {
      const v = placeIn(preorder, ir.origin(edge));
      if (v < 0) continue;
      // Blocks above w are done. Compress the path through them, carrying down the lowest semidominator.
      let length = 0;
      for (let u = v; u > w && ancestors[u] > w; u = ancestors[u]) path[length++] = u;
      while (length) {
        const u = path[--length];
        lowest[u] = Math.min(lowest[u], lowest[ancestors[u]]);
        ancestors[u] = ancestors[ancestors[u]];
      }
      semi[w] = Math.min(semi[w], lowest[v]);
    }
    lowest[w] = semi[w];
  }
  for (let w = 1; w < preorder.length; w++) while (parents[w] > semi[w]) parents[w] = parents[parents[w]];
  return parents;
}
