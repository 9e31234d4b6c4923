// Takes barriers out of branches and loops on which invocations may really disagree, as after `if (id >= n) return;`.
//
// Every invocation then goes through the barrier, and the code between barriers runs under a predicate:
//
//     if (c) { A; barrier; B }       if (c) { A }  barrier;  if (c) { B }
//
// A loop goes on while any invocation is still in it.
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as nc from "../../dialects/nc/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import { intAttr, stringAttr, symbolAttr, typeAttr, unitAttr } from "../../ir/attributes.ts";
import { dict } from "../../ir/dict.ts";
import type { Block, Op, Use, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { i32 } from "../../ir/types.ts";
import { FlowBuild } from "./flow.ts";
import { Results } from "./results.ts";

/** The workgroup word in which invocations tell whether they are still in a loop. */
const BALLOT = "nc.ballot";

export class Predicator {
  private readonly build: FlowBuild;

  /** `holders` are the function's barriers and the ops around them. */
  constructor(
    private readonly ir: Ir,
    func: Op,
    private readonly holders: ReadonlySet<Op>,
    private readonly symbols: Map<string, Op>,
  ) {
    this.build = new FlowBuild(ir, ir.region(func));
  }

  /** Replaces a branch or loop that all invocations reach. */
  replace(op: Op): void {
    this.build.before(op);
    this.structured(op, undefined);
  }

  /** `active` tells whether the invocation would have got here. Where it is false, any other value may be poison. */
  private structured(op: Op, active: Value | undefined): void {
    this.ir.replaceOp(op, this.ir.def(op) === scf.whileOp ? this.loop(op, active) : this.branch(op, active));
  }

  private both(active: Value | undefined, condition: Value): Value {
    return active ? this.build.select(active, condition, 0n) : condition;
  }

  /** For each region of an `scf.if` or `scf.index_switch`, whether it is the one to run. */
  private choices(op: Op): Value[] {
    const { ir, build } = this;
    const operand = ir.operand(op, 0);
    if (ir.def(op) === scf.ifOp) return [operand, build.not(operand)];
    const selector = ir.operand(ir.definingOp(operand)!, 0);
    const cases = ir
      .attrs(op)
      .ints("cases")!
      .map((key) => build.compare("eq", selector, BigInt(key)));
    return [build.not(cases.reduce((a, b) => build.or(a, b))), ...cases];
  }

  private branch(op: Op, active: Value | undefined): Value[] {
    let results: Value[] | undefined;
    for (const [i, choice] of this.choices(op).entries()) {
      if (!this.ir.body(op, i)) continue;
      const taken = this.both(active, choice);
      const values = this.block(this.ir.body(op, i), taken);
      results = results?.map((other, n) => this.build.select(taken, values[n], other)) ?? values;
    }
    return results!;
  }

  /** The new loop also carries whether the invocation is still in it, and the results with which it left. */
  private loop(op: Op, active: Value | undefined): Value[] {
    const { ir, build } = this;
    const count = ir.operandCount(op);
    const unset = ir.results(op).map((result) => build.poison(ir.type(result)));
    const entered = active ?? build.always();
    const initial = [...ir.operands(op), entered, ...unset];
    const loop = build.op(scf.whileOp, initial, ir.types([entered, ...unset]));
    build.fill(loop, 0, ir.types(initial), (state) => {
      const [isIn, ...left] = state.slice(count);
      const [condition, ...values] = this.block(ir.body(op, 0), isIn, state);
      const stays = this.both(isIn, condition);
      const results = values.map((value, i) => build.select(isIn, value, left[i]));
      build.op(scf.condition, [this.any(stays), stays, ...results]);
    });
    build.fill(loop, 1, ir.types(ir.results(loop)), ([stays, ...results]) =>
      build.op(scf.yieldOp, [...this.block(ir.body(op, 1), stays, results), stays, ...results]),
    );
    return ir.results(loop).slice(1);
  }

  /** Moves a block's ops to the insertion point, to run where `active` holds. Gives the operands of its terminator. */
  private block(block: Block, active: Value, args: readonly Value[] = []): Value[] {
    const { ir, build } = this;
    for (const [i, arg] of ir.args(block).entries()) ir.replaceUses(arg, args[i]);
    for (let op = ir.firstOp(block)!; op !== ir.lastOp(block); op = ir.firstOp(block)!) {
      if (!this.endsStretch(op)) this.stretch(block, active);
      else if (ir.regionCount(op)) this.structured(op, active);
      else ir.insert(op, build.block, build.next);
    }
    return ir.operands(ir.lastOp(block)!);
  }

  /** A switch must still see its cast, and an emitter its constants, so these stay outside. */
  private endsStretch(op: Op): boolean {
    const def = this.ir.def(op);
    return this.holders.has(op) || def === arith.indexCastui || def.has(Trait.Terminator | Trait.Constant);
  }

  /** Moves the ops at the start of `block` into an `scf.if`. */
  private stretch(block: Block, active: Value): void {
    const { ir, build } = this;
    const arms = [ir.createBlock(), ir.createBlock()];
    for (let op = ir.firstOp(block)!; !this.endsStretch(op); op = ir.firstOp(block)!) ir.insert(op, arms[0]);
    const isOutside = (use: Use): boolean => {
      let holder = ir.blockOf(ir.user(use));
      while (holder !== block && holder !== arms[0]) holder = ir.blockOf(ir.ownerOf(ir.regionOf(holder)));
      return holder === block;
    };
    const results = new Results(build, arms);
    results.addEscaping(isOutside);
    results.yieldInto(build.op(scf.ifOp, [active], results.types));
  }

  /** Whether the condition holds for any invocation of the workgroup. */
  private any(condition: Value): Value {
    const { build } = this;
    if (!this.symbols.has(BALLOT)) this.symbols.set(BALLOT, declareBallot(this.ir));
    const zero = build.int(i32, 0);
    const atomic = (kind: "exchange" | "or" | "load", value: Value): Value =>
      build.value(nc.atomic, [zero, value], i32, dict({ memory: symbolAttr(BALLOT), kind: nc.atomicKind.of(kind) }));
    const meet = (): Op => build.op(nc.barrier, [], [], dict({ memory: nc.fenced.of("workgroup") }));
    atomic("exchange", zero);
    meet();
    atomic("or", build.resize(condition, i32));
    meet();
    return build.compare("ne", atomic("load", zero), zero);
  }
}

function declareBallot(ir: Ir): Op {
  const attrs = dict({
    sym_name: stringAttr(BALLOT),
    space: nc.space.of("workgroup"),
    element: typeAttr(i32),
    length: intAttr(i32, 1),
    written: unitAttr,
    atomic: unitAttr,
  });
  return new Build(ir).atStart(ir.body(ir.module)).op(nc.memory, [], [], attrs);
}
