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
import type { Ir } from "../../ir/ir.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { i64, index, type Type } from "../../ir/types.ts";
import { MAX_NESTING } from "../../support/limits.ts";
import { concatMap } from "../../support/lists.ts";
import { type Arm, type Arrival, EXIT, type Flow, FlowBuild, flowTo, nowhere, onlyTarget } from "./flow.ts";
import { Results } from "./results.ts";
import { casesOf, selectorOf } from "./switches.ts";

/** Branches nest this deep. A block that would branch deeper waits for the top of its loop, so long chains stay flat. */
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
      if (next === EXIT || !flow.pending.has(next)) continue;
      const loop = this.loops.loopEnteredAt(next);
      if (!this.isReady(next, loop, flow, scope)) continue;
      const isAlone = flow.pending.size === (loop?.entries.length ?? 1);
      const nests = loop || !isAlone || this.ir.edgeCount(this.ir.lastOp(next)!) > 1;
      if (nests && scope.room <= 0) this.postponed.add(next);
      if (!scope.isTop && this.postponed.has(next)) continue;
      flow = isAlone ? this.place(next, loop, flow, scope) : this.guard(next, loop, flow, scope);
    }
    return flow;
  }

  /** `entered` is the loop that the block is an entry of, whose entries are placed together. */
  private isReady(block: Block, entered: Loop | undefined, flow: Flow, scope: Scope): boolean {
    if (entered) return entered.parent === scope.loop && entered.entries.every((each) => this.hasAllEdges(each, flow));
    return this.loops.loopOf(block) === scope.loop ? this.hasAllEdges(block, flow) : this.isSideExit(block, scope.loop);
  }

  private hasAllEdges(block: Block, flow: Flow): boolean {
    return flow.pending.get(block)?.edges === this.loops.forwardEdgeCount(block);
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

  private place(block: Block, loop: Loop | undefined, flow: Flow, scope: Scope): Flow {
    return loop ? this.loop(loop, flow, scope) : this.block(block, flow.pending.get(block)!.values, scope);
  }

  private guard(block: Block, loop: Loop | undefined, flow: Flow, scope: Scope): Flow {
    const entries = loop?.entries ?? [block];
    const condition = this.build.isHeadingFor(flow, entries);
    const taken = nowhere();
    taken.label = flow.label;
    for (const entry of entries) {
      taken.pending.set(entry, flow.pending.get(entry)!);
      flow.pending.delete(entry);
    }
    const then = this.arm(scope, (inner) => this.place(block, loop, taken, inner));
    if (flow.pending.size > 1) return this.ifElse(condition, then, { block: this.ir.createBlock(), flow }, flow);
    const otherwise = this.arm(scope, {
      pending: flow.pending,
      label: undefined,
      candidates: [onlyTarget(flow.pending)],
    });
    return this.ifElse(condition, then, otherwise);
  }

  private block(block: Block, values: readonly Value[], scope: Scope): Flow {
    const { ir } = this;
    const args = ir.args(block);
    for (let i = 0; i < args.length; i++) ir.replaceUses(args[i], values[i]);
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
    if (cases.length === 1) return flowTo(cases[0].target, cases[0].args, cases[0].edges);
    const arms = cases.map(({ target, args, edges }) => this.arm(scope, flowTo(target, args, edges)));
    if (def === cf.condBr) return this.ifElse(operands[0], arms[0], arms[1]);
    if (cases.length === 2) return this.ifElse(build.isAnyOf(operands[0], cases[1].values), arms[1], arms[0]);
    const { selector, keys } = selectorOf(build, operands[0], cases.slice(1));
    return this.indexSwitch(selector, keys, arms);
  }

  /** `start` is where control is heading at its start, or places its first block. */
  private arm(scope: Scope, start: Flow | ((scope: Scope) => Flow)): Arm {
    const { build } = this;
    const { block: home, loc } = build;
    const block = this.ir.createBlock();
    const inner: Scope = { loop: scope.loop, depth: scope.depth + 1, room: scope.room - 1, isTop: false };
    build.atEnd(block);
    const flow = this.sequence(typeof start === "function" ? start(inner) : start, inner);
    build.atEnd(home).loc = loc;
    return { block, flow };
  }

  /** `rest` is the flow of an empty `otherwise`, where that may be large. It is updated in place. */
  private ifElse(condition: Value, then: Arm, otherwise: Arm, rest?: Flow): Flow {
    const { ir, build } = this;
    const results = new Results(build, [then.block, otherwise.block]);
    const flow = this.join([then, otherwise], results, condition, rest);
    if (results.types.length || ir.firstOp(then.block) || ir.firstOp(otherwise.block))
      results.yieldInto(build.op(scf.ifOp, [condition], results.types));
    return flow;
  }

  /** The first arm is the default. */
  private indexSwitch(selector: Value, keys: readonly number[], arms: readonly Arm[]): Flow {
    const results = new Results(
      this.build,
      arms.map((arm) => arm.block),
    );
    const flow = this.join(arms, results);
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
  private join(arms: readonly Arm[], results: Results, condition?: Value, rest?: Flow): Flow {
    // The first arm's flow is done with, so it collects the arrivals of all. Each list is built from its end.
    const flow = rest ?? arms[0].flow;
    const arrivals = arms[0].flow.pending;
    if (rest || !haveOneTarget(arms)) this.joinLabels(arms, condition, results, flow);
    for (let arm = 1; arm < arms.length; arm++) {
      const { pending } = arms[arm].flow;
      for (const target of (rest ? arrivals : pending).keys()) {
        const arrival = pending.get(target);
        if (!arrival) continue;
        arrival.arm = arm;
        arrival.next = arrivals.get(target);
        arrivals.set(target, arrival);
      }
    }
    this.settle(arrivals, results, flow);
    results.addEscaping(this.build.isWaiting);
    return flow;
  }

  /** Makes the arrivals pending after the op, and their blocks candidates, to be tried in the order of the source. */
  private settle(arrivals: Flow["pending"], results: Results, flow: Flow): void {
    const blocks: Block[] = [];
    arrivals.forEach((arrival, target) => {
      joinArrivals(arrival, results);
      if (arrivals !== flow.pending) flow.pending.set(target, arrival);
      if (target !== EXIT) blocks.push(target);
    });
    if (blocks.length > 1) blocks.sort((a, b) => this.loops.orderOf(b) - this.loops.orderOf(a));
    for (const block of blocks) flow.candidates.push(block);
  }

  private joinLabels(arms: readonly Arm[], condition: Value | undefined, results: Results, flow: Flow): void {
    const { build } = this;
    if (condition && arms.every((arm) => arm.flow.pending.size === 1)) {
      flow.label = {
        condition,
        whenTrue: onlyTarget(arms[0].flow.pending),
        whenFalse: onlyTarget(arms[1].flow.pending),
      };
      return;
    }
    const labels = concatMap(arms, ({ block, flow }, arm) =>
      flow.pending.size ? [{ arm, value: build.within(block, () => build.label(flow)) }] : [],
    );
    results.merge(labels, (label) => this.setLabel(flow, label));
  }

  private setLabel(flow: Flow, label: Value): void {
    flow.label = label;
    this.ir.names.set(label, "next");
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
      const carried = this.stateOf(loop, end).map((value) => results.add([{ arm: 0, value }]));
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
    end.pending.forEach((arrival, target) => {
      if (target === EXIT || this.loops.loopEnteredAt(target) !== loop) flow.pending.set(target, arrival);
    });
    this.settle(flow.pending, results, flow);
    if (flow.pending.size > 1)
      results.merge([{ arm: 0, value: this.build.label(end) }], (label) => this.setLabel(flow, label));
    results.addEscaping(this.build.isWaiting);
    return flow;
  }
}

/** Whether all arms that end are heading for the same block. */
function haveOneTarget(arms: readonly Arm[]): boolean {
  let target: Block | undefined;
  for (const { flow } of arms) {
    if (!flow.pending.size) continue;
    target ??= onlyTarget(flow.pending);
    if (flow.pending.size > 1 || !flow.pending.has(target)) return false;
  }
  return true;
}

/** Makes the first of a list of arrivals stand for all of them. */
function joinArrivals(joined: Arrival, results: Results): void {
  const { values } = joined;
  for (let i = 0; i < values.length; i++) {
    const sources = [];
    for (let each: Arrival | undefined = joined; each; each = each.next)
      sources.push({ arm: each.arm, value: each.values[i] });
    results.merge(sources, (value) => {
      values[i] = value;
    });
  }
  for (let each = joined.next; each; each = each.next) joined.edges += each.edges;
  joined.arm = 0;
  joined.next = undefined;
}
