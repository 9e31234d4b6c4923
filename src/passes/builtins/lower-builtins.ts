// Gives a meaning to the functions that a program calls but does not define. `library/` says what each one is.
import * as llvm from "../../dialects/llvm/index.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import { isDeclaration, symbolsOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { i32 } from "../../ir/types.ts";
import type { Target } from "../../target/target.ts";
import { definePass, targetOption } from "../pass.ts";
import { demangle, type SourceType } from "./demangle.ts";
import { Expander } from "./expander.ts";
import { type Builtin, builtin } from "./library/builtin.ts";
import { overloadedBuiltins, plainBuiltins } from "./library/index.ts";
import { Term } from "./term.ts";

/** C's and Rust's ways to end a program that has gone wrong. */
const PANIC = /^(abort|__assert_fail|__stack_chk_fail|_ZN(4core|3std|5alloc).*|_R.*)$/;

interface Resolved {
  readonly builtin?: Builtin;
  readonly parameters?: readonly SourceType[];
}

export const lowerBuiltins = definePass({
  name: "lower-builtins",
  summary: "Turns calls of OpenCL C and C library functions into ops",
  options: { target: targetOption },
  run: ({ ir, root }, { target }) => new Lowering(ir, root, target).run(),
});

const resolved = new Map<string, Resolved>();

function resolve(symbol: string): Resolved {
  const demangled = demangle(symbol);
  if (!demangled) return { builtin: plainBuiltins(symbol) };
  return { builtin: overloadedBuiltins(demangled.name), parameters: demangled.parameters };
}

class Lowering {
  private readonly expander: Expander;
  private readonly symbols: Map<string, Op>;

  constructor(
    private readonly ir: Ir,
    private readonly root: Op,
    target: Target,
  ) {
    this.expander = new Expander(ir, target);
    this.symbols = symbolsOf(ir, ir.enclosing(root, Trait.SymbolTable) ?? root);
  }

  run(): void {
    const { ir } = this;
    const variables: Op[] = [];
    ir.walkShapes(this.root, (op) => {
      if (ir.def(op).has(Trait.Call)) return !this.call(op);
      if (ir.def(op) !== llvm.addressof) return !this.expander.intrinsic(op);
      const isBuiltin = ir.attrs(op).symbol("global_name")!.startsWith("__spirv_BuiltIn");
      if (isBuiltin && ir.enclosing(op, Trait.Function)) variables.push(op);
      return !isBuiltin;
    });
    for (const address of variables) this.variable(address);
  }

  /** False if the callee has a body. */
  private call(op: Op): boolean {
    const { ir, expander } = this;
    const name = ir.attrs(op).symbol("callee") ?? "";
    const callee = this.symbols.get(name);
    if (!callee || !isDeclaration(ir, callee)) return false;
    const next = ir.nextOp(op);
    if (next && ir.def(next) === llvm.unreachable && !ir.isUsed(op) && PANIC.test(name)) {
      expander.b.before(op).op(llvm.trap);
      ir.erase(op);
      return true;
    }
    const { builtin, parameters } = intern(resolved, name, resolve);
    if (builtin) expander.expand(op, builtin, llvm.unbundledOperands(ir, op), parameters);
    return true;
  }

  /** Replaces the loads from a builtin variable, which may reach it through casts and offsets. */
  private variable(address: Op): void {
    const { ir } = this;
    const name = ir.attrs(address).symbol("global_name")!;
    const query = plainBuiltins(name);
    if (!query) return;
    const pointers: [Value, Op[]][] = [[ir.result(address), []]];
    for (const [pointer, steps] of pointers) {
      for (const user of ir.uses(pointer).map((use) => ir.user(use))) {
        const def = ir.def(user);
        if (def === llvm.getelementptr) pointers.push([ir.result(user), [...steps, user]]);
        else if (def === llvm.addrspacecast || def === llvm.bitcast) pointers.push([ir.result(user), steps]);
        else if (def !== llvm.load || !this.read(user, query, steps))
          ir.fail(user, `the builtin variable '${name}' can only be loaded`);
      }
    }
    for (const [pointer] of pointers.reverse()) ir.erase(ir.definingOp(pointer)!);
  }

  /** `steps` are the getelementptrs on the way, which pick a dimension. */
  private read(load: Op, query: Builtin, steps: readonly Op[]): boolean {
    const { ir, expander } = this;
    if (query.signature === ">i" || ir.resultType(load).kind === "vector") return expander.expand(load, query, []);
    const layout = dataLayoutOf(ir, load);
    const lane = builtin(">i", (call) => {
      let bytes = Term.constant(call.b, i32, 0);
      for (const { offset, terms } of steps.map((step) => llvm.gepDisplacement(ir, step, layout))) {
        const scaled = terms.map(({ value, stride }) => bytes.like(bytes.with(value)).mul(stride));
        bytes = scaled.reduce((sum, term) => sum.add(term), bytes.add(offset));
      }
      return query.expand(call, bytes.unsigned().div(layout.stride(call.result)));
    });
    return expander.expand(load, lane, []);
  }
}
