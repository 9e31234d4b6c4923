// Where control is heading at a point of structured code, and how that is handed out of the regions that end there.
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as scf from "../../dialects/scf/index.ts";
import type { Block, Op, Region, Use, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { i1, i32, type Type } from "../../ir/types.ts";

/** Stands for the block that returns. */
export const EXIT = 0 as Block;

/** Edges to one block that have been taken, with the arguments that they pass. */
export interface Arrival {
  readonly values: Value[];
  edges: number;
}

/** A label that need not be computed, because a condition tells the same. */
export interface Choice {
  readonly condition: Value;
  readonly whenTrue: Block;
  readonly whenFalse: Block;
}

export interface Flow {
  /** The blocks that control may be heading for. None, if it cannot get here. */
  readonly pending: Map<Block, Arrival>;
  /** Which of them it is, where there are several. */
  label?: Value | Choice;
  /** The pending blocks that have gained edges, and so may be ready to place. The last is tried first. */
  readonly candidates: Block[];
}

/** The finished body of a region, still without its terminator. */
export interface Arm {
  readonly block: Block;
  readonly flow: Flow;
}

export function flowTo(target: Block, values: Value[], edges = 1): Flow {
  return { pending: new Map([[target, { values, edges }]]), candidates: [target] };
}

export function nowhere(): Flow {
  return { pending: new Map(), candidates: [] };
}

/** Builds the labels and tests of one region. Its constants stand at the top of the entry block. */
export class FlowBuild extends Build {
  private readonly entry: Block;
  private readonly numbers = new Map<Block, number>();
  private readonly shared = new Map<string | Type, Value>();

  constructor(
    ir: Ir,
    private readonly region: Region,
  ) {
    super(ir, false);
    this.entry = ir.firstBlock(region)!;
  }

  private once(key: string | Type, create: () => Value): Value {
    return intern(this.shared, key, () => this.within(this.entry, () => this.atStart(this.entry) && create()));
  }

  override int(type: Type, value: number | bigint): Value {
    return this.once(`${type.id}:${value}`, () => super.int(type, value));
  }

  override poison(type: Type): Value {
    return this.once(type, () => super.poison(type));
  }

  numberOf(target: Block): number {
    return intern(this.numbers, target, () => this.numbers.size);
  }

  /** The number of the block that control is heading for. */
  label({ pending, label }: Flow): Value {
    const constant = (target: Block): Value => this.int(i32, this.numberOf(target));
    if (pending.size === 1) return constant(pending.keys().next().value!);
    if (typeof label !== "object") return label!;
    const arm = (target: Block) => () => [constant(target)];
    return this.if(label.condition, [i32], arm(label.whenTrue), arm(label.whenFalse))[0];
  }

  /** Whether control is heading for one of these pending blocks. */
  isHeadingFor(flow: Flow, targets: readonly Block[]): Value {
    const { pending, label } = flow;
    if (pending.size === targets.length) return this.int(i1, 1);
    if (typeof label === "object") return label.whenTrue === targets[0] ? label.condition : this.not(label.condition);
    return this.isAnyOf(
      label!,
      targets.map((target) => this.numberOf(target)),
    );
  }

  isAnyOf(value: Value, constants: readonly (number | bigint)[]): Value {
    const tests = constants.map((each) => this.compare("eq", value, BigInt(each)));
    return tests.reduce((a, b) => this.binary(arith.ori, a, b));
  }

  /** Whether the use is in a block that has not been placed yet. */
  isWaiting(use: Use): boolean {
    const { ir } = this;
    let block = ir.blockOf(ir.user(use));
    for (let region = ir.regionOf(block); region !== this.region; region = ir.regionOf(block)) {
      if (!region) return false;
      block = ir.blockOf(ir.ownerOf(region));
    }
    return block !== this.entry;
  }
}

/** A value that an arm gives, by the arm's index. */
export type Source = readonly [arm: number, value: Value];
type Receiver = (value: Value) => void;

/** Collects the results of an op that is about to be made from `blocks`. */
export class Results {
  readonly types: Type[] = [];
  private readonly columns: { readonly sources: readonly Source[]; readonly receivers: Receiver[] }[] = [];
  private readonly columnOf = new Map<Value, number>();

  constructor(
    private readonly build: FlowBuild,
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

  /** Hands out the values that blocks still to be placed use. Dominance ensures that they read them only if set. */
  addEscaping(): void {
    const { ir } = this.build;
    const visit = (arm: number, value: Value): void => {
      let waiting: Use[] | undefined;
      for (let use = ir.firstUse(value); use; use = ir.nextUse(use)) {
        if (!this.build.isWaiting(use)) continue;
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
