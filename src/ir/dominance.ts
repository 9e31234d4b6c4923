// Block order and dominators within one region. The verifier needs them, so they live beside the storage.
import { type Block, type Region, SideTable } from "./handles.ts";
import type { Ir } from "./ir.ts";

interface Search {
  /** The reachable blocks in the order first met, with the index there of the one that each was met from. */
  readonly preorder: Block[];
  readonly parents: number[];
  readonly postorder: Block[];
}

/** Where each block stands in the preorder of the latest search that met it. It is never cleared, so check an entry. */
const places = new SideTable<Block>();

function depthFirst(ir: Ir, entry: Block): Search {
  const search: Search = { preorder: [entry], parents: [0], postorder: [] };
  places.set(entry, 0);
  const edgesOf = (block: Block): number => ir.edgeCount(ir.lastOp(block) ?? (0 as never));
  // Edges are followed last to first, so that the reverse post-order keeps the order of the source.
  const remaining = [edgesOf(entry)];
  for (let current = 0; current >= 0; ) {
    const block = search.preorder[current];
    if (remaining[current] === 0) {
      search.postorder.push(block);
      current = current ? search.parents[current] : -1;
      continue;
    }
    const target = ir.target(ir.edge(ir.lastOp(block)!, --remaining[current]));
    const place = places.get(target);
    if (place < search.preorder.length && search.preorder[place] === target) continue;
    search.parents.push(current);
    remaining.push(edgesOf(target));
    current = search.preorder.push(target) - 1;
    places.set(target, current);
  }
  return search;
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
  private readonly search: Search;
  private readonly numbers = new Map<Block, number>();
  private readonly dominators: number[];
  /** Each block's place in a pre-order walk of the tree, and the size of its subtree. */
  private readonly starts: number[];
  private readonly sizes: number[];
  private childLists: Block[][] | undefined;

  /** The region must have a block. */
  constructor(ir: Ir, region: Region) {
    this.search = depthFirst(ir, ir.firstBlock(region)!);
    this.order = this.search.postorder.reverse();
    for (const block of this.search.preorder) this.numbers.set(block, this.numbers.size);
    this.dominators = immediateDominators(ir, this.search, this.numbers);
    const count = this.order.length;
    this.sizes = new Array(count).fill(1);
    for (let i = count - 1; i > 0; i--) this.sizes[this.dominators[i]] += this.sizes[i];
    this.starts = new Array(count).fill(0);
    const taken: number[] = new Array(count).fill(1);
    for (let i = 1; i < count; i++) {
      const parent = this.dominators[i];
      this.starts[i] = this.starts[parent] + taken[parent];
      taken[parent] += this.sizes[i];
    }
  }

  isReachable(block: Block): boolean {
    return this.numbers.has(block);
  }

  /** Undefined for the entry and for unreachable blocks. */
  immediateDominator(block: Block): Block | undefined {
    const number = this.numbers.get(block);
    return number ? this.search.preorder[this.dominators[number]] : undefined;
  }

  /** The blocks that a reachable block immediately dominates, in reverse post-order. */
  children(block: Block): readonly Block[] {
    const { numbers } = this;
    if (!this.childLists) {
      this.childLists = this.order.map(() => []);
      for (const each of this.order.slice(1)) this.childLists[this.dominators[numbers.get(each)!]].push(each);
    }
    return this.childLists[numbers.get(block)!];
  }

  /** A block dominates itself, and every block dominates an unreachable one. */
  dominates(a: Block, b: Block): boolean {
    const above = this.numbers.get(a);
    const below = this.numbers.get(b);
    if (above === undefined || below === undefined) return below === undefined;
    const distance = this.starts[below] - this.starts[above];
    return distance >= 0 && distance < this.sizes[above];
  }
}

function immediateDominators(ir: Ir, { preorder, parents }: Search, numbers: ReadonlyMap<Block, number>): number[] {
  const semi = preorder.map((_, i) => i);
  const lowest = semi.slice();
  const ancestors = parents.slice();
  const path: number[] = [];
  for (let w = preorder.length - 1; w > 0; w--) {
    for (let edge = ir.firstIncoming(preorder[w]); edge; edge = ir.nextIncoming(edge)) {
      const v = numbers.get(ir.origin(edge));
      if (v === undefined) continue;
      // Blocks above w are done. Compress the path through them, carrying down the lowest semidominator.
      for (let u = v; u > w && ancestors[u] > w; u = ancestors[u]) path.push(u);
      for (let u = path.pop(); u !== undefined; u = path.pop()) {
        lowest[u] = Math.min(lowest[u], lowest[ancestors[u]]);
        ancestors[u] = ancestors[ancestors[u]];
      }
      semi[w] = Math.min(semi[w], lowest[v]);
    }
    lowest[w] = semi[w];
  }
  const dominators = parents.slice();
  for (let w = 1; w < preorder.length; w++) {
    while (dominators[w] > semi[w]) dominators[w] = dominators[dominators[w]];
  }
  return dominators;
}
