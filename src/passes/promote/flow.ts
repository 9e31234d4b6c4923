// Numbers a function's ops so that dominance is a matter of intervals, and finds its dominance frontiers.
//
// Blocks are numbered in pre-order of the dominator tree, and regions within their op. What a point dominates is then
// everything from its position up to the `end` of its block.
import { DominatorTree } from "../../ir/dominance.ts";
import { type Block, type Op, type Region, SideTable } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";

/** Make one for each pass. Whatever cannot be reached is at position 0. */
export class Flow {
  private readonly positions = new SideTable<Op>();
  private readonly afters = new SideTable<Op>();
  private readonly starts = new SideTable<Block>();
  private readonly ends = new SideTable<Block>();
  private readonly dominators = new SideTable<Block, Block>();
  /** Each block's frontier is a list of links, from its first on. A link is a block of the frontier. */
  private readonly firstLinks = new SideTable<Block>();
  private readonly nextLinks = new SideTable<number>();
  private readonly linkedBlocks = new SideTable<number, Block>();
  private linkCount = 0;
  /** The blocks that an unknown op branches to, which can take no new argument. */
  readonly sealed = new Set<Block>();
  private next = 0;
  private numbered: Op | undefined = undefined;
  private opLimit = 0;

  constructor(private readonly ir: Ir) {}

  /** Even, so that there is a position just after each op. */
  position(op: Op): number {
    return this.positions.get(op);
  }

  /** The position after an op with regions, and after all that it holds. */
  after(op: Op): number {
    return this.afters.get(op);
  }

  start(block: Block): number {
    return this.starts.get(block);
  }

  end(block: Block): number {
    return this.ends.get(block);
  }

  /** The first link of enough of the block's frontier to give its iterated one. This and `nextLink` end in 0. */
  firstLink(block: Block): number {
    return this.firstLinks.get(block);
  }

  nextLink(link: number): number {
    return this.nextLinks.get(link);
  }

  linked(link: number): Block {
    return this.linkedBlocks.get(link) as Block;
  }

  /** Numbers the function, unless that is done and no op has been made since. */
  update(func: Op): void {
    if (func === this.numbered && this.ir.opLimit === this.opLimit) return;
    this.numbered = func;
    this.opLimit = this.ir.opLimit;
    this.next = 2;
    this.linkCount = 0;
    this.numberRegions(func);
  }

  private numberRegions(op: Op): void {
    const { ir } = this;
    for (let i = 0, count = ir.regionCount(op); i < count; i++) {
      const entry = ir.body(op, i);
      if (entry && ir.nextBlock(entry)) this.numberGraph(ir.region(op, i));
      else if (entry) this.numberBlock(entry);
    }
  }

  private numberBlock(block: Block): void {
    const { ir } = this;
    this.firstLinks.set(block, 0);
    this.starts.set(block, this.advance());
    for (let op = ir.firstOp(block); op; op = ir.nextOp(op)) {
      this.positions.set(op, this.advance());
      if (!ir.regionCount(op)) continue;
      this.numberRegions(op);
      this.afters.set(op, this.advance());
    }
    this.ends.set(block, this.advance());
  }

  private advance(): number {
    this.next += 2;
    return this.next;
  }

  private numberGraph(region: Region): void {
    const { blocks, above } = new DominatorTree(this.ir, region);
    for (let i = 0; i < blocks.length; i++) {
      this.numberBlock(blocks[i]);
      this.dominators.set(blocks[i], blocks[above[i]]);
    }
    for (let i = blocks.length - 1; i > 0; i--) {
      const dominator = blocks[above[i]];
      this.ends.set(dominator, Math.max(this.end(dominator), this.end(blocks[i])));
      this.addToFrontiers(blocks[i], dominator);
    }
  }

  /** From Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm", 2001. */
  private addToFrontiers(join: Block, dominator: Block): void {
    const { ir } = this;
    for (let edge = ir.firstIncoming(join); edge; edge = ir.nextIncoming(edge)) {
      if (ir.def(ir.branchOf(edge)).has(Trait.Unknown)) this.sealed.add(join);
      let runner = ir.origin(edge);
      if (!this.start(runner)) continue;
      while (runner !== dominator) {
        const first = this.firstLink(runner);
        const latest = this.linked(first);
        if (latest === join) break;
        // An inner loop's header is in this frontier, and the join will be in the header's. Only the iterated frontier
        // matters, so going straight there keeps a deep nest of loops linear.
        if (latest && this.dominatesStrictly(latest, runner) && this.dominatesStrictly(dominator, latest)) {
          runner = latest;
          continue;
        }
        this.firstLinks.set(runner, ++this.linkCount);
        this.nextLinks.set(this.linkCount, first);
        this.linkedBlocks.set(this.linkCount, join);
        runner = this.dominators.get(runner) as Block;
      }
    }
  }

  private dominatesStrictly(above: Block, below: Block): boolean {
    return this.start(above) < this.start(below) && this.start(below) < this.end(above);
  }
}
