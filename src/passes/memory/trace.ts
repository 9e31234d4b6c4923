// Finds the roots that each pointer of a function may point into, and the unit that its offset is a multiple of.
//
// This is Andersen's inclusion analysis. Each root has one node for all the pointers that are kept in it.
import type { KnownBits } from "../../analysis/known-bits.ts";
import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { NULL_PAGE } from "./encoding.ts";
import { type Offset, offsetOf, unitOf } from "./offsets.ts";
import type { RootTable } from "./root-table.ts";
import { type Root, WORD } from "./roots.ts";

/** The roots that one pointer may choose among. Each costs a branch in every access. */
const MAX_ROOTS = 2048;

export class Facts {
  /** It only grows at its end, and is replaced when it does, so that nodes can share one list. */
  roots: readonly Root[] = [];
  unit = WORD;
  /** A foreign root whose bytes may have been copied here. */
  foreign: Root | undefined = undefined;
  /** It may have been loaded, and so has the roots of all that is kept in the same variable. */
  isRecalled = false;
  readonly flows: { readonly to: Facts; readonly unit: number }[] = [];
  /** Each is told of every root, once. */
  readonly watchers: ((root: Root) => void)[] = [];
  told = 0;
  isQueued = false;
}

const ACCESSES = [llvm.load, llvm.store, llvm.atomicrmw, llvm.cmpxchg, llvm.memcpy, llvm.memmove, llvm.memset];

/** The operands whose bits can make an op's integer result an address. What is subtracted only makes a distance. */
function addressOperands(ir: Ir, op: Op): Value[] {
  const def = ir.def(op);
  if (def === arith.subi) return [ir.operand(op, 0)];
  if (def === arith.select) return ir.operands(op).slice(1);
  const computes = def.meanings ? def !== arith.cmpi : def === llvm.ptrtoint || def === llvm.freeze;
  return computes ? ir.operands(op) : [];
}

/** Whether its contents come from the host or a caller, whose pointers mean nothing here. */
const isForeign = (root: Root): boolean => root.placement !== undefined && root.space !== "workgroup";

export class Trace {
  /** The loads, stores, atomics and copies. */
  readonly accesses: Op[] = [];
  private readonly ir: Ir;
  private readonly nodes = new Map<Value | Root, Facts>();
  private readonly queue: Facts[] = [];
  /** Integers that may be addresses, whose definitions are yet to be read. */
  private readonly integers: Value[] = [];
  /** The ops that make a pointer out of bits. */
  private readonly decoders: Op[] = [];

  constructor(
    readonly func: Op,
    private readonly table: RootTable,
    private readonly known: KnownBits,
    private readonly layout: DataLayout,
  ) {
    const { ir } = known;
    this.ir = ir;
    const args = ir.args(ir.body(func));
    for (const [position, root] of table.enter(func).entries()) if (root) this.seed(args[position], root);
    ir.walk(func, (op) => this.visit(op));
    if (this.decoders.length) for (const op of this.accesses) this.followCopy(op);
    for (const integer of this.integers) this.followInteger(integer);
    this.solve();
    for (const op of this.decoders) this.complete(op);
    this.solve();
  }

  /** Bits that came from no pointer may be zero, and so null. If they can be nothing else, they are untraced. */
  private complete(decoder: Op): void {
    const { ir, table } = this;
    const pointer = ir.result(decoder);
    const { roots, foreign } = this.of(pointer);
    const isComputed =
      ir.def(decoder) === llvm.inttoptr && (ir.constantBits(ir.operand(decoder, 0)) ?? NULL_PAGE) >= NULL_PAGE;
    const source = foreign ? `the contents of ${foreign.description}` : "an integer that is not derived from a pointer";
    const isLost = (foreign || isComputed) && roots.every((root) => root === table.null);
    this.seed(pointer, isLost ? table.untraced(decoder, source) : table.null);
  }

  of(pointer: Value | Root): Facts {
    return this.nodes.get(pointer) ?? this.add(pointer);
  }

  private add(pointer: Value | Root): Facts {
    const facts = new Facts();
    this.nodes.set(pointer, facts);
    if (typeof pointer === "number") {
      if (this.ir.type(pointer).kind !== "pointer") this.integers.push(pointer);
    } else {
      const { pointees } = pointer;
      this.merge(facts, [...new Set(pointees)], pointees.length ? 1 : WORD, isForeign(pointer) ? pointer : undefined);
    }
    return facts;
  }

  /** Read afresh each time, since lowering replaces the loads that indices come from. */
  offsetOf(gep: Op): Offset {
    return offsetOf(this.known, this.layout, gep);
  }

  private visit(op: Op): void {
    const { ir } = this;
    for (let i = ir.edgeCount(op) - 1; i >= 0; i--) {
      const edge = ir.edge(op, i);
      for (const arg of ir.args(ir.target(edge))) {
        if (ir.type(arg).kind === "pointer") this.flow(this.of(ir.edgeArg(edge, ir.position(arg))), this.of(arg));
      }
    }
    const def = ir.def(op);
    if (ACCESSES.includes(def)) this.accesses.push(op);
    if (ir.resultCount(op) === 1 && ir.resultType(op).kind === "pointer") this.visitPointer(op);
  }

  /** In the common case the strides settle it, and the indices need no look. */
  private unitOfStep(gep: Op): number {
    const { terms, offset } = llvm.gepDisplacement(this.ir, gep, this.layout);
    if (offset % WORD === 0 && terms.every(({ stride }) => stride % WORD === 0)) return WORD;
    const exact = this.offsetOf(gep);
    return Math.min(unitOf(exact.constant), ...exact.terms.map((term) => unitOf(term.scale)));
  }

  private visitPointer(op: Op): void {
    const { ir, table } = this;
    const def = ir.def(op);
    const result = ir.result(op);
    const from = (operand: number, unit = WORD): void =>
      this.flow(this.of(ir.operand(op, operand)), this.of(result), unit);
    switch (def) {
      case llvm.alloca:
        return void this.seed(result, table.ofAlloca(op));
      case llvm.addressof:
        return void this.seed(result, table.ofGlobal(ir.attrs(op).symbol("global_name")!, op));
      case llvm.zero:
        return void this.seed(result, table.null);
      case llvm.getelementptr:
        return void from(0, this.unitOfStep(op));
      case llvm.addrspacecast:
      case llvm.bitcast:
      case llvm.freeze:
        return void from(0);
      case arith.select:
        from(1);
        return void from(2);
      case llvm.inttoptr:
        this.merge(this.of(result), [], 1);
        this.decoders.push(op);
        return void from(0, 1);
      case llvm.load:
        this.decoders.push(op);
        this.of(result).isRecalled = true;
        return void this.followLoad(op);
      default:
        if (!def.has(Trait.Undefined)) this.seed(result, table.untraced(op, `this '${def.name}'`));
    }
  }

  private followLoad(load: Op): void {
    const { ir } = this;
    const loaded = this.of(ir.result(load));
    const address = this.of(ir.operand(load, 0));
    this.watch(ir.operand(load, 0), (root) => {
      // A recalled address may only seem to point there. If nothing else gives a pointer, `complete` finds that out.
      if (isForeign(root) && ir.resultType(load).kind === "pointer" && !address.isRecalled) {
        this.merge(loaded, [this.table.untraced(load, `the contents of ${root.description}`)], WORD);
      } else this.flow(this.of(root), loaded);
    });
  }

  /** Pointers move through memory as pointers, as integers of any width, and by memcpy. */
  private followCopy(op: Op): void {
    const { ir } = this;
    if (ir.def(op) === llvm.store) {
      const stored = this.of(ir.operand(op, 0));
      this.watch(ir.operand(op, 1), (root) => this.flow(stored, this.of(root)));
    } else if (ir.def(op) === llvm.memcpy || ir.def(op) === llvm.memmove) {
      const copied = new Facts();
      this.watch(ir.operand(op, 1), (root) => this.flow(this.of(root), copied));
      this.watch(ir.operand(op, 0), (root) => this.flow(copied, this.of(root)));
    }
  }

  private followInteger(value: Value): void {
    const { ir } = this;
    const op = ir.definingOp(value);
    if (op && ir.def(op) === llvm.load) return void this.followLoad(op);
    const sources = op
      ? addressOperands(ir, op)
      : ir.incoming(ir.definingBlock(value)).map((edge) => ir.edgeArg(edge, ir.position(value)));
    for (const source of sources) this.flow(this.of(source), this.of(value), 1);
  }

  private seed(pointer: Value, root: Root): void {
    this.merge(this.of(pointer), [root], WORD);
  }

  private flow(from: Facts, to: Facts, unit = WORD): void {
    from.flows.push({ to, unit });
    this.pass(from, to, unit);
  }

  private pass(from: Facts, to: Facts, unit: number): void {
    to.isRecalled ||= from.isRecalled;
    this.merge(to, from.roots, from.roots.length ? Math.min(unit, from.unit) : WORD, from.foreign);
  }

  /** Watchers are all attached before `solve` starts. */
  private watch(pointer: Value, watcher: (root: Root) => void): void {
    this.of(pointer).watchers.push(watcher);
  }

  private merge(facts: Facts, roots: readonly Root[], unit: number, foreign?: Root): void {
    const merged = union(facts.roots, roots);
    if (merged === facts.roots && unit >= facts.unit && (facts.foreign || !foreign)) return;
    if (merged.length > MAX_ROOTS) {
      const { origin, description } = merged[MAX_ROOTS];
      this.ir.fail(
        origin,
        `a pointer may point into more than ${MAX_ROOTS} variables, among them ${description}; put them in one array`,
      );
    }
    facts.roots = merged;
    facts.foreign ??= foreign;
    facts.unit = Math.min(unit, facts.unit);
    if (!facts.isQueued) this.queue.push(facts);
    facts.isQueued = true;
  }

  private solve(): void {
    for (const facts of this.queue) {
      facts.isQueued = false;
      while (facts.told < facts.roots.length) {
        const root = facts.roots[facts.told++];
        for (const watcher of facts.watchers) watcher(root);
      }
      for (const { to, unit } of facts.flows) this.pass(facts, to, unit);
    }
    this.queue.length = 0;
  }
}

/** `known` itself where `more` adds nothing. */
function union(known: readonly Root[], more: readonly Root[]): readonly Root[] {
  if (known === more || !more.length) return known;
  if (!known.length) return more;
  const all = new Set([...known, ...more]);
  return all.size === known.length ? known : [...all];
}
