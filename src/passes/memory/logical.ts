// Lowers a module for a target that has no pointers.
//
// All functions are traced first, since a global's element type depends on every access to it. Then each is rewritten
// in one walk, and last the roots are declared, with what the accesses have shown of them.
import { KnownBits } from "../../analysis/known-bits.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import { type DataLayout, dataLayoutOf } from "../../ir/data-layout.ts";
import { keepReachable } from "../../ir/dominance.ts";
import { hasNoEffects } from "../../ir/effects.ts";
import { functionsIn } from "../../ir/functions.ts";
import type { Op, Region } from "../../ir/handles.ts";
import { fromByteString } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import type { Target } from "../../target/target.ts";
import { legalityOf } from "../composites/legality.ts";
import { Accesses } from "./accesses.ts";
import { AddressBuild } from "./addresses.ts";
import { chooseElements } from "./elements.ts";
import { Entry } from "./entry.ts";
import { isPointer, Pointers } from "./pointers.ts";
import { RootTable } from "./root-table.ts";
import { declareMemory } from "./roots.ts";
import { Trace } from "./trace.ts";
import { Words } from "./words.ts";

export function lowerToRoots(ir: Ir, module: Op, target: Target): void {
  const layout = dataLayoutOf(ir, module);
  const table = new RootTable(ir, layout, module);
  const known = new KnownBits(ir);
  const legality = legalityOf(target, layout);
  const traces = functionsIn(ir, module).map((func) => {
    const trace = new Trace(func, table, known, layout);
    chooseElements(ir, layout, legality, trace);
    return trace;
  });
  for (const trace of traces) new FunctionLowering(ir, layout, table, known, trace).run();
  // Words are little-endian, and the swaps are now explicit.
  if (layout.bigEndian) ir.setAttr(module, "dlti.dl_spec", undefined);
  const body = ir.body(module);
  for (const op of ir.ops(body)) if (ir.def(op) === llvm.global) ir.erase(op);
  const build = new Builder(ir).atStart(body);
  for (const root of table.all) {
    if (root.space === "private" && root.initial && !root.written) root.space = "constant";
    if (root.placement || root.naming) declareMemory(build, root);
  }
}

class FunctionLowering {
  private readonly func: Op;
  private readonly build: AddressBuild;
  private readonly entry: Entry;
  private readonly pointers: Pointers;
  private readonly accesses: Accesses;
  /** Old ops stay until the end, since the trace speaks of their values. */
  private readonly replaced: Op[] = [];

  constructor(
    private readonly ir: Ir,
    layout: DataLayout,
    table: RootTable,
    known: KnownBits,
    private readonly trace: Trace,
  ) {
    this.func = trace.func;
    this.build = new AddressBuild(ir);
    const memory = new Words(this.build, table.tagOf);
    this.pointers = new Pointers(this.build, layout, table, trace);
    this.accesses = new Accesses(this.func, memory, this.pointers, layout, known);
    this.entry = new Entry(this.func, memory, table, known);
  }

  run(): void {
    const { ir, func } = this;
    this.region(ir.region(func));
    for (const op of this.replaced) ir.erase(op);
    for (const block of ir.blocks(ir.region(func)).slice(1)) ir.removeArgs(block, (arg) => isPointer(ir, arg));
    const roots = ir.args(ir.body(func)).map((arg) => (isPointer(ir, arg) ? this.trace.of(arg).roots[0] : undefined));
    this.entry.finish(roots);
  }

  private region(region: Region): void {
    const { ir } = this;
    const order = keepReachable(ir, region);
    for (const block of order) {
      if (block !== order[0]) this.pointers.enterBlock(block);
      for (const op of ir.ops(block)) if (!ir.isErased(op)) this.op(op);
      this.build.leaveBlock();
    }
  }

  private op(op: Op): void {
    const { ir, build } = this;
    build.before(op);
    if (this.usesPointer(op)) {
      if (!this.accesses.lower(op) && !this.pointers.lower(op)) this.refuse(op);
      this.replaced.push(op);
      return void ir.checkGrowth(op);
    }
    if (ir.def(op).has(Trait.Terminator) || ir.regionCount(op) || !hasNoEffects(ir, op)) this.accesses.settle();
    for (let i = 0; i < ir.edgeCount(op); i++) this.pointers.extendEdge(ir.edge(op, i));
    for (let i = 0; i < ir.regionCount(op); i++) this.region(ir.region(op, i));
  }

  private usesPointer(op: Op): boolean {
    const { ir } = this;
    for (let i = ir.operandCount(op) - 1; i >= 0; i--) if (isPointer(ir, ir.operand(op, i))) return true;
    for (let i = ir.resultCount(op) - 1; i >= 0; i--) if (isPointer(ir, ir.result(op, i))) return true;
    return false;
  }

  private refuse(op: Op): never {
    const { ir } = this;
    const def = ir.def(op);
    if (def.has(Trait.Return)) ir.fail(op, "a shader's function cannot return a pointer; return an index in its place");
    if (!def.has(Trait.Call)) ir.fail(op, `'${def.name}' uses a pointer, which a shader cannot do in this op`);
    const callee = ir.attrs(op).symbol("callee");
    if (callee === undefined) ir.fail(op, "a shader cannot call through a function pointer; use a switch");
    const problem = `a pointer is passed to or from '${fromByteString(callee!)}', which is not inlined`;
    return ir.fail(op, `${problem}; a shader needs its definition in the same module`);
  }
}
