// The values that an index can take, from constants, masks and counted loops.
//
// This is how `void add(int r[8])` gets its array's length, though C passes only a pointer.
import type { KnownBits } from "../../analysis/known-bits.ts";
import * as arith from "../../dialects/arith/index.ts";
import * as cf from "../../dialects/cf/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { DominatorTree } from "../../ir/dominance.ts";
import { evaluator } from "../../ir/fold.ts";
import type { Block, Edge, Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { i1, widthOf } from "../../ir/types.ts";
import { toBits } from "../../numeric/meaning.ts";

/** Both ends count. They are signed, and far enough from the type's limits that nothing wraps. */
type Range = readonly [low: number, high: number];

const REACH = 8;
const MAX_TURNS = 4096;

/** A loop's counter: the values that it has on entering the header, and the block that its last one never reaches. */
interface Counter {
  readonly first: number;
  readonly step: number;
  readonly turns: number;
  readonly body: Block | undefined;
}

export class Ranges {
  private readonly ir: Ir;
  private readonly dominators: DominatorTree;
  private readonly counters = new Map<Value, Counter | null>();

  constructor(
    private readonly known: KnownBits,
    func: Op,
  ) {
    this.ir = known.ir;
    this.dominators = new DominatorTree(this.ir, this.ir.region(func));
  }

  /** For a use in `block`. */
  of(value: Value, block: Block, reach = REACH): Range | undefined {
    const width = Math.min(widthOf(this.ir.type(value)), 32);
    const range = reach ? this.computed(value, block, reach - 1) : undefined;
    if (range && range[0] >= -(2 ** (width - 1)) && range[1] < 2 ** (width - 1)) return range;
    const bits = this.known.activeBits(value);
    return bits < Math.min(width, 16) ? [0, 2 ** bits - 1] : undefined;
  }

  private computed(value: Value, block: Block, reach: number): Range | undefined {
    const { ir } = this;
    const constant = llvm.constantInteger(ir, value);
    if (constant !== undefined) return [constant, constant];
    const op = ir.definingOp(value);
    if (!op) return this.counted(value, block);
    const def = ir.def(op);
    if (!def.meanings && def !== llvm.freeze) return undefined;
    const [a, b, c] = ir.operands(op).map((operand) => this.of(operand, block, reach));
    if (def === arith.extsi || def === arith.trunci || def === llvm.freeze) return a;
    if (def === arith.extui) return a && a[0] >= 0 ? a : undefined;
    if (def === arith.select) return b && c && [Math.min(b[0], c[0]), Math.max(b[1], c[1])];
    if (def === arith.remui) return b && b[0] > 0 ? [0, b[1] - 1] : undefined;
    if (!a || !b) return undefined;
    const corners = (combine: (x: number, y: number) => number): Range => {
      const results = a.flatMap((x) => b.map((y) => combine(x, y)));
      return [Math.min(...results), Math.max(...results)];
    };
    if (def === arith.addi) return corners((x, y) => x + y);
    if (def === arith.subi) return corners((x, y) => x - y);
    if (def === arith.muli) return corners((x, y) => x * y);
    if (a[0] < 0 || b[0] < 0) return undefined;
    if (def === arith.ori) return [0, a[1] + b[1]];
    if (def === arith.shli) return corners((x, y) => x * 2 ** y);
    if (def === arith.shrui || def === arith.shrsi) return corners((x, y) => Math.floor(x / 2 ** y));
    if (def === arith.remsi) return [0, Math.min(a[1], b[1] - 1)];
    return (def === arith.divui || def === arith.divsi) && b[0] ? corners((x, y) => Math.floor(x / y)) : undefined;
  }

  private counted(arg: Value, block: Block): Range | undefined {
    const counter = intern(this.counters, arg, () => this.findCounter(arg) ?? null);
    if (!counter) return undefined;
    const { first, step, turns, body } = counter;
    const last = first + step * (body && turns && this.dominators.dominates(body, block) ? turns - 1 : turns);
    return [Math.min(first, last), Math.max(first, last)];
  }

  private findCounter(arg: Value): Counter | undefined {
    const { ir } = this;
    const header = ir.definingBlock(arg);
    const edges = ir.incoming(header);
    const back = edges.find((edge) => this.dominators.dominates(header, ir.origin(edge)));
    if (!back || edges.length !== 2) return undefined;
    const first = llvm.constantInteger(ir, ir.edgeArg(edges.find((edge) => edge !== back)!, ir.position(arg)));
    const next = ir.edgeArg(back, ir.position(arg));
    const increment = ir.definedBy(next, arith.addi) ?? ir.definedBy(next, arith.subi);
    const amount = increment && ir.operand(increment, 0) === arg && llvm.constantInteger(ir, ir.operand(increment, 1));
    if (first === undefined || !amount) return undefined;
    const step = ir.def(increment) === arith.addi ? amount : -amount;
    for (const [tested, start] of [
      [arg, first],
      [next, first + step],
    ] as [Value, number][]) {
      for (const { compare, edge } of this.guards(tested, back)) {
        const turns = this.turns(compare, edge, start, step);
        if (turns !== undefined) return { first, step, turns, body: edge === back ? undefined : ir.target(edge) };
      }
    }
    return undefined;
  }

  /** The comparisons of `tested` with a constant that decide an edge which every turn must take. */
  private guards(tested: Value, back: Edge): { compare: Op; edge: Edge }[] {
    const { ir } = this;
    const users = (value: Value): Op[] => ir.uses(value).map((use) => ir.user(use));
    const isTaken = (edge: Edge): boolean =>
      edge === back ||
      (ir.incoming(ir.target(edge)).length === 1 && this.dominators.dominates(ir.target(edge), ir.origin(back)));
    return users(tested)
      .filter((op) => ir.def(op) === arith.cmpi && ir.constant(ir.operand(op, 1)))
      .flatMap((compare) =>
        users(ir.result(compare))
          .filter((branch) => ir.def(branch) === cf.condBr && ir.operand(branch, 0) === ir.result(compare))
          .flatMap((branch) => ir.edges(branch).filter(isTaken))
          .map((edge) => ({ compare, edge })),
      );
  }

  /** How often the edge is taken before it first is not. */
  private turns(compare: Op, edge: Edge, start: number, step: number): number | undefined {
    const { ir } = this;
    const type = ir.operandType(compare, 0);
    const holds = evaluator(arith.cmpi, [type, type], i1, ir.attrs(compare));
    const limit = ir.constantBits(ir.operand(compare, 1))!;
    const wanted = ir.edge(ir.branchOf(edge), 0) === edge ? 1 : 0;
    for (let turns = 0; turns <= MAX_TURNS; turns++) {
      if (holds(toBits(start + turns * step, widthOf(type)), limit, 0) !== wanted) return turns;
    }
    return undefined;
  }
}
