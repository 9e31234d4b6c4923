// Works out the results that an scf op needs, once its arms are built, and ends the arms with them.
import type { Build } from "../../dialects/build.ts";
import * as scf from "../../dialects/scf/index.ts";
import { noAttrs } from "../../ir/dict.ts";
import type { Block, Op, Use, Value } from "../../ir/handles.ts";
import type { Type } from "../../ir/types.ts";

/** What each arm gives for one result. An arm that is missing has nothing to say. */
export type Sources = readonly { readonly arm: number; readonly value: Value }[];
type Receiver = (value: Value) => void;

/** Collects the results of an op that is about to be made from `blocks`. `build` must make poison at the function's top. */
export class Results {
  readonly types: Type[] = [];
  private readonly columns: Sources[] = [];
  private readonly deliveries: { readonly column: number; readonly receive: Receiver }[] = [];
  private columnOf: Map<Value, number> | undefined = undefined;

  constructor(
    private readonly build: Build,
    private readonly blocks: readonly Block[],
  ) {}

  /** `receive` gets what stands for the sources after the op. That takes no result if they agree on an outer value. */
  merge(sources: Sources, receive: Receiver): void {
    const { arm, value } = sources[0];
    let agree = this.build.ir.definingBlock(value) !== this.blocks[arm];
    for (let i = 1; i < sources.length; i++) agree &&= sources[i].value === value;
    if (agree) receive(value);
    else this.deliveries.push({ column: this.add(sources), receive });
  }

  /** The index of a result that has these sources. */
  add(sources: Sources): number {
    const { value } = sources[0];
    if (sources.length === 1) {
      this.columnOf ??= new Map();
      const known = this.columnOf.get(value);
      if (known !== undefined) return known;
      this.columnOf.set(value, this.columns.length);
    }
    this.types.push(this.build.ir.type(value));
    return this.columns.push(sources) - 1;
  }

  /** Hands out the values that have later uses. Dominance ensures that they read them only if set. */
  addEscaping(isLater: (use: Use) => boolean): void {
    const { ir } = this.build;
    for (let arm = 0; arm < this.blocks.length; arm++) {
      const block = this.blocks[arm];
      for (const arg of ir.args(block)) this.addIfEscaping(arm, arg, isLater);
      for (let op = ir.firstOp(block); op; op = ir.nextOp(op))
        for (let i = 0; i < ir.resultCount(op); i++) this.addIfEscaping(arm, ir.result(op, i), isLater);
    }
  }

  private addIfEscaping(arm: number, value: Value, isLater: (use: Use) => boolean): void {
    const { ir } = this.build;
    let use = ir.firstUse(value);
    while (use && !isLater(use)) use = ir.nextUse(use);
    if (use) this.handOut(arm, value, ir.uses(value).filter(isLater));
  }

  private handOut(arm: number, value: Value, uses: readonly Use[]): void {
    const { ir } = this.build;
    this.merge([{ arm, value }], (result) => {
      for (const use of uses) ir.setUse(use, result);
      ir.inheritName(result, value);
    });
  }

  /** What each arm gives for each result: poison where it has nothing to say. */
  rows(): Value[][] {
    const { columns } = this;
    const rows = this.blocks.map(() => new Array<Value>(columns.length));
    for (let i = 0; i < columns.length; i++) {
      for (const { arm, value } of columns[i]) rows[arm][i] = value;
      if (columns[i].length < rows.length) for (const row of rows) row[i] ??= this.build.poison(this.types[i]);
    }
    return rows;
  }

  /** Ends each block with a yield, and makes it a region of `op`. An `else` with nothing in it is left out. */
  yieldInto(op: Op): void {
    const { build } = this;
    const { ir } = build;
    ir.checkGrowth(op, this.blocks.length * this.columns.length);
    const rows = this.rows();
    for (let arm = 0; arm < rows.length; arm++) {
      const block = this.blocks[arm];
      if (arm && !this.columns.length && !ir.firstOp(block) && ir.def(op) === scf.ifOp) continue;
      ir.insert(ir.createOp(scf.yieldOp, rows[arm], [], noAttrs, build.loc), block);
      ir.insertBlock(block, ir.region(op, arm));
    }
    this.deliver(op);
  }

  deliver(op: Op): void {
    for (const { column, receive } of this.deliveries) receive(this.build.ir.result(op, column));
  }
}
