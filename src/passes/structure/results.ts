// Works out the results that an scf op needs, once its arms are built, and ends the arms with them.
import type { Build } from "../../dialects/build.ts";
import * as scf from "../../dialects/scf/index.ts";
import type { Block, Op, Use, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Type } from "../../ir/types.ts";

/** A value that an arm gives, by the arm's index. */
export type Source = readonly [arm: number, value: Value];
type Receiver = (value: Value) => void;

/** Collects the results of an op that is about to be made from `blocks`. `build` must make poison at the function's top. */
export class Results {
  readonly types: Type[] = [];
  private readonly columns: { readonly sources: readonly Source[]; readonly receivers: Receiver[] }[] = [];
  private readonly columnOf = new Map<Value, number>();

  constructor(
    private readonly build: Build,
    private readonly blocks: readonly Block[],
  ) {}

  /** `receive` gets what stands for the sources after the op. That takes no result if they agree on an outer value. */
  merge(sources: readonly Source[], receive: Receiver): void {
    const [arm, value] = sources[0];
    const isOuter = this.build.ir.definingBlock(value) !== this.blocks[arm];
    if (isOuter && sources.every((source) => source[1] === value)) receive(value);
    else this.columns[this.add(sources)].receivers.push(receive);
  }

  /** The index of a result that has these sources. */
  add(sources: readonly Source[]): number {
    const value = sources[0][1];
    const create = (): number => {
      this.types.push(this.build.ir.type(value));
      return this.columns.push({ sources, receivers: [] }) - 1;
    };
    return sources.length === 1 ? intern(this.columnOf, value, create) : create();
  }

  /** Hands out the values that have later uses. Dominance ensures that they read them only if set. */
  addEscaping(isLater: (use: Use) => boolean): void {
    const { ir } = this.build;
    const visit = (arm: number, value: Value): void => {
      let waiting: Use[] | undefined;
      for (let use = ir.firstUse(value); use; use = ir.nextUse(use)) {
        if (!isLater(use)) continue;
        waiting ??= [];
        waiting.push(use);
      }
      if (!waiting) return;
      this.merge([[arm, value]], (result) => {
        for (const use of waiting) ir.setUse(use, result);
        ir.inheritName(result, value);
      });
    };
    for (const [arm, block] of this.blocks.entries()) {
      for (const arg of ir.args(block)) visit(arm, arg);
      for (let op = ir.firstOp(block); op; op = ir.nextOp(op)) {
        for (let i = 0; i < ir.resultCount(op); i++) visit(arm, ir.result(op, i));
      }
    }
  }

  /** What each arm gives for each result: poison where it has nothing to say. */
  rows(): Value[][] {
    const rows = this.blocks.map(() => new Array<Value>(this.columns.length));
    for (const [i, { sources }] of this.columns.entries()) {
      for (const [arm, value] of sources) rows[arm][i] = value;
      for (const row of rows) row[i] ??= this.build.poison(this.types[i]);
    }
    return rows;
  }

  /** Ends each block with a yield, and makes it a region of `op`. An `else` with nothing in it is left out. */
  yieldInto(op: Op): void {
    const { build } = this;
    const { ir } = build;
    ir.checkGrowth(op, this.blocks.length * this.columns.length);
    for (const [arm, row] of this.rows().entries()) {
      const block = this.blocks[arm];
      if (arm && !row.length && !ir.firstOp(block) && ir.def(op) === scf.ifOp) continue;
      build.within(block, () => build.op(scf.yieldOp, row));
      ir.insertBlock(block, ir.region(op, arm));
    }
    this.deliver(op);
  }

  deliver(op: Op): void {
    for (const [i, { receivers }] of this.columns.entries()) {
      for (const receive of receivers) receive(this.build.ir.result(op, i));
    }
  }
}
