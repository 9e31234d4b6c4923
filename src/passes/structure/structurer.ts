// Rebuilds one region's branches as nested scf ops, after Bahmann and Reissmann ("Perfect Reconstructability of Control
// Flow from Demand Dependence Graphs", 2015), but in one walk and with one label in place of their predicates.
//
// A branch becomes an `scf.if` whose arms note the blocks that they are heading for. A block is placed, once, in the
// innermost arm that has seen all the edges to it, so code after a point where paths meet stays outside their branch.
// If control may be heading elsewhere there, a test of the label guards the block:
//
//       A            A; if a { B; if b { C; next = E } else { next = D } } else { next = D }
//      / \           if next == D { D }
//     B - D          E
//     |   |
//     C - E
//
// A loop is placed like a block. Its body is the first region of an `scf.while`, which repeats if control is heading
// for one of its entries.

import { type Loop, LoopForest } from "../../analysis/loops.ts";
import * as arith from "../../dialects/arith/index.ts";
import * as cf from "../../dialects/cf/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import { denseArrayAttr } from "../../ir/attributes.ts";
import { noAttrs } from "../../ir/dict.ts";
import type { Block, Op, Region, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { i64, index, type Type } from "../../ir/types.ts";
import { MAX_NESTING } from "../../support/limits.ts";
import { concatMap } from "../../support/lists.ts";
import { type Arm, type Arrival, EXIT, type Flow, FlowBuild, flowTo, nowhere } from "./flow.ts";
import { Results } from "./results.ts";
import { casesOf, selectorOf } from "./switches.ts";

/** Branches nest this deep. A block that would go deeper waits for the top of its loop, so long chains stay flat. */
const ROOM = 12;
/** What a loop's body gets however deep it stands. */
const LEAST_ROOM = 3;
/** In ops. Invocations that leave a loop on different turns run a side exit one after the other. */
const LONGEST_SIDE_EXIT = 32;

interface Scope {
  readonly loop: Loop | undefined;
  readonly depth: number;
  /** How many more branches may nest here. */
  readonly room: number;
  /** Directly in the loop's body, or in the region. */
  readonly isTop: boolean;
}

/** The terminator that leaves the region, and what it passes. Any other without successors is never reached. */
export interface Exit {
  readonly def: OpDef;
  readonly types: readonly Type[];
}

type ArmBody = (scope: Scope) => Flow;

export class Structurer {
  private readonly build: FlowBuild;
  private readonly loops: LoopForest;
  private readonly postponed = new Set<Block>();

  constructor(
    private readonly ir: Ir,
    private readonly region: Region,
    private readonly exit: Exit,
  ) {
    this.build = new FlowBuild(ir, region);
    this.loops = new LoopForest(ir, region);
  }

  run(): void {
    const { ir, build, exit } = this;
    const [entry, ...others] = ir.blocks(this.region);
    for (const block of others) if (!this.loops.isReachable(block)) ir.eraseBlock(block);
    const scope: Scope = { loop: undefined, depth: 0, room: ROOM, isTop: true };
    build.atEnd(entry);
    const flow = this.sequence(this.terminator(ir.lastOp(entry)!, scope), scope);
    const values = flow.pending.get(EXIT)?.values ?? exit.types.map((type) => build.poison(type));
    build.op(exit.def, values);
    for (const block of others) ir.eraseBlock(block);
  }

  /** Places all that can be placed here, and tells where control is heading after it. */
  private sequence(start: Flow, scope: Scope): Flow {
    let flow = start;
    for (let next = flow.candidates.pop(); next !== undefined; next = flow.candidates.pop()) {
      if (next === EXIT || !flow.pending.has(next) || !this.isReady(next, flow, scope)) continue;
      if (scope.room <= 0) this.postponed.add(next);
      if (!scope.isTop && this.postponed.has(next)) continue;
      const isAlone = flow.pending.size === this.entriesWith(next).length;
      flow = isAlone ? this.place(next, flow, scope) : this.guard(next, flow, scope);
    }
    return flow;
  }

  /** The blocks that are placed together with this one. */
  private entriesWith(block: Block): readonly Block[] {
    return this.loops.loopEnteredAt(block)?.entries ?? [block];
  }

  private isReady(block: Block, flow: Flow, scope: Scope): boolean {
    const { loops } = this;
    const entered = loops.loopEnteredAt(block);
    if ((entered ? entered.parent : loops.loopOf(block)) !== scope.loop)
      return !entered && this.isSideExit(block, scope.loop);
    return this.entriesWith(block).every((each) => flow.pending.get(each)?.edges === loops.forwardEdgeCount(each));
  }

  /** A short block that only leads out of a loop with other exits. Inside the loop it needs no label, nor results. */
  private isSideExit(block: Block, loop: Loop | undefined): boolean {
    const { ir } = this;
    if (!loop || loop.exits.size < 2 || !loop.exits.has(block) || this.loops.forwardEdgeCount(block) > 1) return false;
    let op = ir.firstOp(block)!;
    for (let count = 0; count < LONGEST_SIDE_EXIT && ir.nextOp(op); count++, op = ir.nextOp(op)!) {
      if (ir.regionCount(op) || ir.def(op).has(Trait.Convergent | Trait.Call | Trait.Unknown)) return false;
    }
    return !ir.nextOp(op) && ir.edgeCount(op) < 2;
  }

  private place(block: Block, flow: Flow, scope: Scope): Flow {
    const loop = this.loops.loopEnteredAt(block);
    return loop ? this.loop(loop, flow, scope) : this.block(block, flow.pending.get(block)!.values, scope);
  }

  private guard(block: Block, flow: Flow, scope: Scope): Flow {
    const entries = this.entriesWith(block);
    const condition = this.build.isHeadingFor(flow, entries);
    const taken = nowhere();
    taken.label = flow.label;
    for (const entry of entries) {
      taken.pending.set(entry, flow.pending.get(entry)!);
      flow.pending.delete(entry);
    }
    const then = this.arm(scope, (inner) => this.place(block, taken, inner));
    if (flow.pending.size > 1) return this.ifElse(condition, then, { block: this.ir.createBlock(), flow }, flow);
    const otherwise = this.arm(scope, () => ({
      pending: flow.pending,
      label: undefined,
      candidates: [...flow.pending.keys()],
    }));
    return this.ifElse(condition, then, otherwise);
  }

  private block(block: Block, values: readonly Value[], scope: Scope): Flow {
    const { ir } = this;
    for (const [i, arg] of ir.args(block).entries()) ir.replaceUses(arg, values[i]);
    const terminator = ir.lastOp(block)!;
    ir.moveOps(ir.firstOp(block), this.build.block);
    return this.terminator(terminator, scope);
  }

  private terminator(op: Op, scope: Scope): Flow {
    const { ir, build } = this;
    const def = ir.def(op);
    const operands = ir.operands(op);
    const cases = casesOf(ir, op);
    ir.erase(op);
    build.loc = ir.loc(op);
    if (!cases.length) return def === this.exit.def ? flowTo(EXIT, operands) : nowhere();
    const flows = cases.map(({ target, args, edges }) => flowTo(target, args, edges));
    if (cases.length === 1) return flows[0];
    const arms = flows.map((flow) => this.arm(scope, () => flow));
    if (def === cf.condBr) return this.ifElse(operands[0], arms[0], arms[1]);
    if (cases.length === 2) return this.ifElse(build.isAnyOf(operands[0], cases[1].values), arms[1], arms[0]);
    const { selector, keys } = selectorOf(build, operands[0], cases.slice(1));
    return this.indexSwitch(selector, keys, arms);
  }

  private arm(scope: Scope, body: ArmBody): Arm {
    const block = this.ir.createBlock();
    const inner: Scope = { loop: scope.loop, depth: scope.depth + 1, room: scope.room - 1, isTop: false };
    return { block, flow: this.build.within(block, () => this.sequence(body(inner), inner)) };
  }

  /** `rest` is the flow of an empty `otherwise`, where that may be large. It is updated in place. */
  private ifElse(condition: Value, then: Arm, otherwise: Arm, rest?: Flow): Flow {
    const { ir, build } = this;
    const { flow, results } = this.join([then, otherwise], condition, rest);
    if (results.types.length || ir.firstOp(then.block) || ir.firstOp(otherwise.block))
      results.yieldInto(build.op(scf.ifOp, [condition], results.types));
    return flow;
  }

  /** The first arm is the default. */
  private indexSwitch(selector: Value, keys: readonly number[], arms: readonly Arm[]): Flow {
    const { flow, results } = this.join(arms);
    const operand = this.build.value(arith.indexCastui, [selector], index);
    const op = this.build.op(
      scf.indexSwitch,
      [operand],
      results.types,
      noAttrs.with("cases", denseArrayAttr(i64, keys)),
    );
    this.ir.createRegions(op, arms.length);
    results.yieldInto(op);
    return flow;
  }

  /** The flow after the arms. It is complete once the results have been delivered. */
  private join(arms: readonly Arm[], condition?: Value, rest?: Flow): { flow: Flow; results: Results } {
    const { build } = this;
    const results = new Results(
      build,
      arms.map((arm) => arm.block),
    );
    const arrivals = new Map<Block, [arm: number, arrival: Arrival][]>();
    for (const [i, arm] of arms.entries()) {
      for (const target of arm.flow === rest ? arrivals.keys() : arm.flow.pending.keys()) {
        const arrival = arm.flow.pending.get(target);
        if (arrival) intern(arrivals, target, () => []).push([i, arrival]);
      }
    }
    const flow = rest ?? nowhere();
    if (rest || arrivals.size > 1) this.joinLabels(arms, condition, results, flow);
    for (const [target, sources] of arrivals) flow.pending.set(target, joinArrivals(sources, results));
    this.propose(flow, [...arrivals.keys()]);
    results.addEscaping(this.build.isWaiting);
    return { flow, results };
  }

  private joinLabels(arms: readonly Arm[], condition: Value | undefined, results: Results, flow: Flow): void {
    if (condition && arms.every((arm) => arm.flow.pending.size === 1)) {
      const [whenTrue, whenFalse] = arms.map((arm) => arm.flow.pending.keys().next().value!);
      flow.label = { condition, whenTrue, whenFalse };
      return;
    }
    const labelOf = (arm: Arm): Value => this.build.within(arm.block, () => this.build.label(arm.flow));
    const labels = concatMap(arms, (arm, i) => (arm.flow.pending.size ? [[i, labelOf(arm)] as const] : []));
    results.merge(labels, (label) => this.setLabel(flow, label));
  }

  private setLabel(flow: Flow, label: Value): void {
    flow.label = label;
    this.ir.names.set(label, "next");
  }

  /** Makes them candidates, to be tried in the order of the source. */
  private propose(flow: Flow, targets: readonly Block[]): void {
    const blocks = targets.filter((target) => target !== EXIT);
    for (const block of blocks.sort((a, b) => this.loops.orderOf(b) - this.loops.orderOf(a)))
      flow.candidates.push(block);
  }

  private loop(loop: Loop, entering: Flow, outer: Scope): Flow {
    const { ir, build } = this;
    build.loc = ir.loc(ir.lastOp(loop.entries[0])!);
    if (outer.depth + 2 * LEAST_ROOM > MAX_NESTING)
      ir.fail(ir.lastOp(loop.entries[0])!, `loops and branches are nested more than ${MAX_NESTING} deep`);
    const initial = this.stateOf(loop, entering);
    const body = ir.createBlock(undefined, ir.types(initial));
    const scope: Scope = { loop, depth: outer.depth + 1, room: Math.max(outer.room - 1, LEAST_ROOM), isTop: true };
    const results = new Results(build, [body]);
    const { flow, carried } = build.within(body, () => {
      const end = this.sequence(this.enter(loop, ir.args(body), scope), scope);
      const repeats = build.isHeadingFor(end, loop.entries);
      const carried = this.stateOf(loop, end).map((value) => results.add([[0, value]]));
      const flow = this.leave(loop, end, results);
      build.op(scf.condition, [repeats, ...results.rows()[0]]);
      return { flow, carried };
    });
    const op = build.op(scf.whileOp, initial, results.types);
    ir.insertBlock(body, ir.region(op, 0));
    build.fill(op, 1, results.types, (args) =>
      build.op(
        scf.yieldOp,
        carried.map((i) => args[i]),
      ),
    );
    results.deliver(op);
    return flow;
  }

  /** What a loop carries: the arguments of its entries and, if there are several, the label. */
  private stateOf({ entries }: Loop, flow: Flow): Value[] {
    const args = concatMap(entries, (entry) => flow.pending.get(entry)!.values);
    return entries.length > 1 ? [...args, this.build.label(flow)] : args;
  }

  private enter({ entries }: Loop, state: readonly Value[], scope: Scope): Flow {
    if (entries.length === 1) return this.block(entries[0], state, scope);
    let taken = 0;
    const arms = entries.map((entry) => {
      const start = taken;
      taken += this.ir.args(entry).length;
      return this.arm(scope, (inner) => this.block(entry, state.slice(start, taken), inner));
    });
    const label = state[taken];
    this.ir.names.set(label, "entry");
    const keys = entries.slice(1).map((entry) => this.build.numberOf(entry));
    if (keys.length > 1) return this.indexSwitch(label, keys, arms);
    return this.ifElse(this.build.isAnyOf(label, keys), arms[1], arms[0]);
  }

  /** The flow after a loop whose body ends with `end`. */
  private leave(loop: Loop, end: Flow, results: Results): Flow {
    const flow = nowhere();
    for (const [target, arrival] of end.pending) {
      if (target === EXIT || this.loops.loopEnteredAt(target) !== loop)
        flow.pending.set(target, joinArrivals([[0, arrival]], results));
    }
    if (flow.pending.size > 1) results.merge([[0, this.build.label(end)]], (label) => this.setLabel(flow, label));
    this.propose(flow, [...flow.pending.keys()]);
    results.addEscaping(this.build.isWaiting);
    return flow;
  }
}

function joinArrivals(sources: readonly (readonly [arm: number, arrival: Arrival])[], results: Results): Arrival {
  const values = [...sources[0][1].values];
  for (const i of values.keys()) {
    results.merge(
      sources.map(([arm, arrival]) => [arm, arrival.values[i]]),
      (value) => {
        values[i] = value;
      },
    );
  }
  return { values, edges: sources.reduce((sum, [, arrival]) => sum + arrival.edges, 0) };
}
