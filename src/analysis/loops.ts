// The loops of a region, reducible or not (Steensgaard, "Sequentializing Program Dependence Graphs for Irreducible
// Programs", 1993). A loop is a strongly connected set of blocks; those inside it remain when edges to its entries are cut.
import { reversePostOrder } from "../ir/dominance.ts";
import type { Block, Region } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { MAX_NESTING } from "../support/limits.ts";

export interface Loop {
  readonly parent: Loop | undefined;
  /** 1 for an outermost loop. */
  readonly depth: number;
  /** The blocks that can be reached from outside it. An irreducible loop has several. */
  readonly entries: readonly Block[];
  /** The blocks outside it that it has edges to. */
  readonly exits: ReadonlySet<Block>;
}

interface Node {
  readonly block: Block;
  readonly order: number;
  readonly successors: Node[];
  /** For an entry, only those outside its loop. */
  predecessors: Node[];
  /** The innermost loop found so far. */
  loop: Loop | undefined;
  isEntry: boolean;
  /** Tarjan's state: when it was met, the earliest that it reaches, and the next successor to follow. */
  met: number;
  lowest: number;
  cursor: number;
}

const UNMET = 0;
const DONE = 2 ** 30;

function nodeFor(block: Block, order: number): Node {
  return {
    block,
    order,
    successors: [],
    predecessors: [],
    loop: undefined,
    isEntry: false,
    met: UNMET,
    lowest: 0,
    cursor: 0,
  };
}

export class LoopForest {
  private readonly nodes = new Map<Block, Node>();

  constructor(ir: Ir, region: Region) {
    const all = reversePostOrder(ir, region).map(nodeFor);
    for (const node of all) this.nodes.set(node.block, node);
    let leadsBack = false;
    for (const node of all) {
      const last = ir.lastOp(node.block)!;
      for (let i = 0; i < ir.edgeCount(last); i++) {
        const successor = this.nodes.get(ir.target(ir.edge(last, i)))!;
        node.successors.push(successor);
        successor.predecessors.push(node);
        leadsBack ||= successor.order <= node.order;
      }
    }
    const work = leadsBack ? [all] : [];
    for (let members = work.pop(); members; members = work.pop()) {
      for (const cycle of cyclesAmong(members)) {
        if (formLoop(cycle).depth > MAX_NESTING)
          ir.fail(ir.lastOp(cycle[0].block)!, `loops are nested more than ${MAX_NESTING} deep`);
        work.push(cycle);
      }
    }
  }

  isReachable(block: Block): boolean {
    return this.nodes.has(block);
  }

  /** A reachable block's place in reverse post-order. */
  orderOf(block: Block): number {
    return this.nodes.get(block)!.order;
  }

  /** The innermost loop that holds a reachable block. */
  loopOf(block: Block): Loop | undefined {
    return this.nodes.get(block)!.loop;
  }

  /** The loop of which a reachable block is an entry. */
  loopEnteredAt(block: Block): Loop | undefined {
    const node = this.nodes.get(block)!;
    return node.isEntry ? node.loop : undefined;
  }

  /** The number of edges to a reachable block, without those that repeat its loop. */
  forwardEdgeCount(block: Block): number {
    return this.nodes.get(block)!.predecessors.length;
  }
}

function formLoop(members: readonly Node[]): Loop {
  const parent = members[0].loop;
  const entries: Block[] = [];
  const exits = new Set<Block>();
  const loop: Loop = { parent, depth: (parent?.depth ?? 0) + 1, entries, exits };
  for (const node of members) node.loop = loop;
  for (const node of members) {
    for (const each of node.successors) if (each.loop !== loop) exits.add(each.block);
    const outside = node.predecessors.filter((each) => each.loop !== loop);
    if (!outside.length) continue;
    node.isEntry = true;
    node.predecessors = outside;
    entries.push(node.block);
  }
  return loop;
}

/** The strongly connected sets that have an edge, by Tarjan's algorithm. Nodes outside `members` are all `DONE`. */
function cyclesAmong(members: readonly Node[]): Node[][] {
  for (const node of members) {
    node.met = node.isEntry ? DONE : UNMET;
    node.cursor = 0;
  }
  const cycles: Node[][] = [];
  const open: Node[] = [];
  const path: Node[] = [];
  const meet = (node: Node): void => {
    node.met = node.lowest = open.push(node);
    path.push(node);
  };
  for (const root of members) {
    if (root.met === UNMET) meet(root);
    for (let node = path.at(-1); node; node = path.at(-1)) {
      const successor = node.successors.at(node.cursor++);
      if (successor?.met === UNMET) meet(successor);
      else if (successor) node.lowest = Math.min(node.lowest, successor.met);
      else {
        path.pop();
        const caller = path.at(-1);
        if (caller) caller.lowest = Math.min(caller.lowest, node.lowest);
        if (node.lowest < node.met) continue;
        if (open.length === node.met && !node.successors.includes(node)) open.pop()!.met = DONE;
        else {
          const component = open.splice(node.met - 1);
          for (const each of component) each.met = DONE;
          cycles.push(component.sort((a, b) => a.order - b.order));
        }
      }
    }
  }
  return cycles;
}
