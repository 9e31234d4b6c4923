// Which values and branches of a structured, lowered function may differ within a workgroup.
import * as nc from "../dialects/nc/index.ts";
import * as scf from "../dialects/scf/index.ts";
import type { Block, Op, Use, Value } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { type OpDef, Trait } from "../ir/op-def.ts";

export interface UniformityOptions {
  /** The module's symbols, for the memories that loads name. */
  readonly symbols: ReadonlyMap<string, Op>;
  /** All who read one shared word get the same, unless they race. WGSL does not know that. */
  readonly trustsSharedMemory?: boolean;
  /** Branches and loops that are taken to be uniform, whatever their conditions are. */
  readonly assumed?: ReadonlySet<Op>;
}

const VARYING_QUERIES = ["global_id", "local_id", "subgroup_id", "subgroup_count", "subgroup_lane"];

const maySource = (def: OpDef): boolean =>
  def === nc.load || def === nc.workItem || def === nc.atomic || def === nc.subgroup || def.has(Trait.Call);

/** The ops in `func` that are, or hold at any depth, an op that `picks` accepts. */
export function holdersOf(ir: Ir, func: Op, picks: (op: Op) => boolean): Set<Op> {
  const holders = new Set<Op>();
  ir.walk(func, (op) => {
    if (!picks(op)) return;
    for (let holder = op; holder !== func && !holders.has(holder); holder = ir.parent(holder)!) holders.add(holder);
  });
  return holders;
}

/** The use that decides an `scf.if`, `scf.index_switch` or `scf.while`. */
export function decidingUse(ir: Ir, op: Op): Use {
  return ir.operandUse(ir.def(op) === scf.whileOp ? ir.lastOp(ir.body(op))! : op, 0);
}

export class Uniformity {
  private readonly varying = new Set<Value>();
  private readonly divergent = new Set<Op>();

  constructor(
    private readonly ir: Ir,
    private readonly func: Op,
    private readonly options: UniformityOptions,
  ) {
    for (const op of ir.opsOfKind(func, maySource)) if (this.isSource(op)) this.varyResults(op);
    // A set's iterator also visits what is added on the way.
    for (const value of this.varying) {
      for (let use = ir.firstUse(value); use; use = ir.nextUse(use)) this.spread(use);
    }
  }

  /** Among the invocations that get there. */
  mayVary(value: Value): boolean {
    return this.varying.has(value);
  }

  /** Whether all invocations run the block, or none. */
  isUniform(block: Block): boolean {
    const { ir } = this;
    for (let op = ir.ownerOf(ir.regionOf(block)); op !== this.func; op = ir.parent(op)!) {
      if (this.divergent.has(op)) return false;
    }
    return true;
  }

  private isSource(op: Op): boolean {
    const { ir, options } = this;
    const def = ir.def(op);
    if (def === nc.workItem) return VARYING_QUERIES.includes(ir.attrs(op).keyword("query")!);
    if (def === nc.atomic || def === nc.subgroup) return true;
    // The functions that are left after inlining only compute.
    if (def.has(Trait.Call)) return !options.trustsSharedMemory;
    const memory = ir.attrs(options.symbols.get(ir.attrs(op).symbol("memory")!)!);
    const space = memory.keyword("space");
    if (space === "private" || space === "parameter" || ir.attrs(op).has("volatile_")) return true;
    return !options.trustsSharedMemory && (space === "workgroup" || memory.has("written") || memory.has("atomic"));
  }

  private varyResults(op: Op): void {
    for (let i = this.ir.resultCount(op) - 1; i >= 0; i--) this.varying.add(this.ir.result(op, i));
  }

  private diverge(op: Op): void {
    if (this.options.assumed?.has(op) || this.divergent.has(op)) return;
    this.divergent.add(op);
    this.varyResults(op);
    if (this.ir.def(op) === scf.whileOp) for (const arg of this.ir.args(this.ir.body(op))) this.varying.add(arg);
  }

  private spread(use: Use): void {
    const { ir } = this;
    const user = ir.user(use);
    const def = ir.def(user);
    const index = ir.operandIndex(use);
    const parent = ir.parent(user)!;
    if (def === scf.ifOp || def === scf.indexSwitch) this.diverge(user);
    else if (def === scf.whileOp) this.varying.add(ir.args(ir.body(user))[index]);
    else if (def === scf.condition && index === 0) this.diverge(parent);
    else if (def === scf.condition)
      this.varying.add(ir.result(parent, index - 1)).add(ir.args(ir.body(parent, 1))[index - 1]);
    else if (def === scf.yieldOp)
      this.varying.add(ir.def(parent) === scf.whileOp ? ir.args(ir.body(parent))[index] : ir.result(parent, index));
    else if (def !== nc.uniform) this.varyResults(user);
  }
}
