// Inlining. It works from the top down, so that time goes with the size of the output, and that size is checked first.
import { CallGraph } from "../../analysis/call-graph.ts";
import { isPrivate, symbolsNamedBy } from "../../analysis/symbol-uses.ts";
import { functionsIn, signatureOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { mayStop } from "../lift/traps.ts";
import { booleanOption, choiceOption, definePass } from "../pass.ts";
import { simplify } from "./canonicalize.ts";
import { expandCall } from "./expand-call.ts";
import { removeDeadSymbols } from "./symbol-dce.ts";

export const inline = definePass({
  name: "inline",
  summary: "Replaces calls by the bodies that they call",
  options: {
    "default-pipeline": choiceOption("What runs afterwards", ["canonicalize", ""], "canonicalize"),
    all: booleanOption("Ignores no_inline, as a target without pointers needs", false),
    "only-trapping": booleanOption("Leaves the functions in which no trap or assertion can be reached", false),
  },
  run({ ir, root }, options) {
    if (options["only-trapping"] && !ir.mayHold(mayStop)) return;
    const tables = ir.def(root).has(Trait.SymbolTable) ? [root] : [];
    ir.walk(root, (op) => (ir.def(op).has(Trait.SymbolTable) ? tables.push(op) : "skip"));
    for (const table of tables) {
      if (functionsIn(ir, table).length > 1) new Inliner(ir, table, options.all, options["only-trapping"]).run();
    }
    if (options["default-pipeline"]) simplify(ir, root);
    removeDeadSymbols(ir, root, (symbol) => ir.def(symbol).has(Trait.Function) && !!ir.body(symbol));
  },
});

class Inliner {
  private readonly graph: CallGraph;
  /** The functions that can be inlined, each with the ops that it has once its own calls are. */
  private readonly sizes = new Map<Op, number>();

  constructor(
    private readonly ir: Ir,
    private readonly table: Op,
    private readonly all: boolean,
    private readonly onlyTrapping: boolean,
  ) {
    this.graph = new CallGraph(ir, table);
    for (const func of this.graph.bottomUp) this.measure(func);
  }

  private measure(func: Op): void {
    const { ir } = this;
    const signature = signatureOf(ir, func);
    if (
      this.graph.recursive.has(func) ||
      this.isKeptApart(func) ||
      (signature.kind === "llvm-function" && signature.variadic)
    )
      return;
    let size = this.graph.calleesOf(func).reduce((sum, callee) => sum + (this.sizes.get(callee) ?? 0), 0);
    let isUnderstood = true;
    let isWanted = !this.onlyTrapping || size > 0;
    ir.walk(func, (op) => {
      size++;
      isUnderstood &&= !ir.def(op).has(Trait.Unknown);
      isWanted ||= mayStop(ir.def(op));
    });
    if (isWanted && isUnderstood && ir.args(ir.body(func)).length === signature.inputs.length)
      this.sizes.set(func, size);
  }

  private isKeptApart(op: Op): boolean {
    return !this.all && this.ir.attrs(op).has("no_inline");
  }

  /** Expands the calls in whatever stays: public symbols, and then each private one that is still named. */
  run(): void {
    const { ir } = this;
    const staying = new Set(
      ir.ops(ir.body(this.table)).filter((op) => !ir.def(op).has(Trait.SymbolTable) && !isPrivate(ir, op)),
    );
    const keepNamed = (op: Op): void => {
      for (const name of symbolsNamedBy(ir, op)) {
        const symbol = this.graph.symbols.get(name);
        if (symbol && !ir.def(symbol).has(Trait.SymbolTable)) staying.add(symbol);
      }
    };
    for (const op of staying) {
      if (ir.def(op).has(Trait.Function)) this.expandCallsIn(op);
      keepNamed(op);
      ir.walk(op, keepNamed);
    }
  }

  private expandCallsIn(func: Op): void {
    const { ir, graph } = this;
    const calls: Op[] = [];
    ir.walk(func, (op) =>
      ir.def(op).has(Trait.Unknown | Trait.Isolated) ? "skip" : graph.calleeOf(op) && calls.push(op),
    );
    // Last call first, so that splitting a block moves few ops.
    for (let call = calls.pop(); call; call = calls.pop()) {
      const callee = graph.calleeOf(call)!;
      const size = this.sizes.get(callee);
      const needsRegion = ir.nextBlock(ir.body(callee)) && ir.def(ir.parent(call)!).has(Trait.SingleBlock);
      if (size === undefined || this.isKeptApart(call) || (needsRegion && !this.all) || !this.matches(call, callee))
        continue;
      ir.checkGrowth(call, size);
      const firstNew = ir.opLimit;
      expandCall(ir, call, callee, func);
      for (let op = firstNew as Op; op < ir.opLimit; op++) if (!ir.isErased(op) && graph.calleeOf(op)) calls.push(op);
    }
  }

  /** LLVM lets a call's type differ from its callee's. */
  private matches(call: Op, callee: Op): boolean {
    const { ir } = this;
    const { inputs, results } = signatureOf(ir, callee);
    const found = ir.types([...ir.operands(call), ...ir.results(call)]);
    return (
      ir.operandCount(call) === inputs.length &&
      found.length === inputs.length + results.length &&
      [...inputs, ...results].every((type, i) => type === found[i])
    );
  }
}
