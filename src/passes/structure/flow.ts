// Where control is heading at a point of structured code.
import { Build } from "../../dialects/build.ts";
import type { Block, Region, Use, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { i1, i32, type Type, widthOf } from "../../ir/types.ts";
import { type Bits, toBits } from "../../numeric/meaning.ts";

/** Stands for the block that returns. */
export const EXIT = 0 as Block;

/** Edges to one block that have been taken, with the arguments that they pass. */
export interface Arrival {
  readonly values: Value[];
  edges: number;
  /** While arms are joined: the one that it comes from, and the arrival at the same block from an earlier one. */
  arm: number;
  next: Arrival | undefined;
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
  return {
    pending: new Map<Block, Arrival>().set(target, { values, edges, arm: 0, next: undefined }),
    label: undefined,
    candidates: [target],
  };
}

export const onlyTarget = (pending: Flow["pending"]): Block => pending.keys().next().value!;

export function nowhere(): Flow {
  return { pending: new Map(), label: undefined, candidates: [] };
}

/** Builds the labels and tests of one region. Its constants stand at the top of the entry block. */
export class FlowBuild extends Build {
  private readonly entry: Block;
  private readonly numbers = new Map<Block, number>();
  /** By type and then by bits, of which poison has none. */
  private readonly shared = new Map<Type, Map<Bits | undefined, Value>>();

  constructor(
    ir: Ir,
    private readonly region: Region,
  ) {
    super(ir, false);
    this.entry = ir.firstBlock(region)!;
  }

  private once(type: Type, bits?: Bits): Value {
    const known = intern(this.shared, type, () => new Map());
    return known.get(bits) ?? intern(known, bits, () => this.atTop(type, bits));
  }

  private atTop(type: Type, bits: Bits | undefined): Value {
    return this.within(this.entry, () => {
      this.atStart(this.entry);
      return bits === undefined ? super.poison(type) : super.int(type, bits);
    });
  }

  override int(type: Type, value: number | bigint): Value {
    return this.once(type, toBits(value, widthOf(type)));
  }

  override poison(type: Type): Value {
    return this.once(type);
  }

  always(): Value {
    return this.int(i1, 1);
  }

  numberOf(target: Block): number {
    return intern(this.numbers, target, () => this.numbers.size);
  }

  /** The number of the block that control is heading for. */
  label({ pending, label }: Flow): Value {
    if (pending.size === 1) return this.labelFor(onlyTarget(pending));
    if (typeof label !== "object") return label!;
    const arm = (target: Block) => () => [this.labelFor(target)];
    return this.if(label.condition, [i32], arm(label.whenTrue), arm(label.whenFalse))[0];
  }

  private labelFor(target: Block): Value {
    return this.int(i32, this.numberOf(target));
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
