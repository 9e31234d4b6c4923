// Where control is heading at a point of structured code.
import { Build } from "../../dialects/build.ts";
import type { Block, Region, Use, Value } from "../../ir/handles.ts";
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
  label: Value | Choice | undefined;
  /** The pending blocks that have gained edges, and so may be ready to place. The last is tried first. */
  readonly candidates: Block[];
}

/** The finished body of a region, still without its terminator. */
export interface Arm {
  readonly block: Block;
  readonly flow: Flow;
}

export function flowTo(target: Block, values: Value[], edges = 1): Flow {
  return { pending: new Map<Block, Arrival>().set(target, { values, edges }), label: undefined, candidates: [target] };
}

export function nowhere(): Flow {
  return { pending: new Map(), label: undefined, candidates: [] };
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

  always(): Value {
    return this.int(i1, 1);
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
    if (pending.size === targets.length) return this.always();
    if (typeof label === "object") return label.whenTrue === targets[0] ? label.condition : this.not(label.condition);
    return this.isAnyOf(
      label!,
      targets.map((target) => this.numberOf(target)),
    );
  }

  isAnyOf(value: Value, constants: readonly (number | bigint)[]): Value {
    const tests = constants.map((each) => this.compare("eq", value, BigInt(each)));
    return tests.reduce((a, b) => this.or(a, b));
  }

  /** Whether the use is in a block that has not been placed yet. */
  readonly isWaiting = (use: Use): boolean => {
    const { ir } = this;
    let block = ir.blockOf(ir.user(use));
    for (let region = ir.regionOf(block); region !== this.region; region = ir.regionOf(block)) {
      if (!region) return false;
      block = ir.blockOf(ir.ownerOf(region));
    }
    return block !== this.entry;
  };
}
