// Builds a module from nothing, with no text in between.
import { Build } from "../dialects/build.ts";
import * as builtin from "../dialects/builtin/index.ts";
import * as func from "../dialects/func/index.ts";
import * as gpu from "../dialects/gpu/index.ts";
import * as memref from "../dialects/memref/index.ts";
import { stringAttr, symbolAttr, typeAttr, unitAttr } from "../ir/attributes.ts";
import { dict, noAttrs } from "../ir/dict.ts";
import { setSignature, signatureOf, symbolName } from "../ir/functions.ts";
import type { Op, Value } from "../ir/handles.ts";
import { toByteString } from "../ir/interned.ts";
import { Ir } from "../ir/ir.ts";
import { functionType, index, type Type } from "../ir/types.ts";
import { verify } from "../ir/verify.ts";
import { Source } from "../support/source.ts";

/** Types or values by the name of their parameter, in order. */
type Named<Name extends string, Item> = Readonly<Record<Name, Item>>;

/** Adds functions and buffers to `Build`. Each op goes at the end of the function whose body is running. */
export class ModuleBuild extends Build {
  /** The function returns what `body` gives, and takes its result types from that. */
  func<Name extends string>(
    name: string,
    parameters: Named<Name, Type>,
    body: (args: Named<Name, Value>) => Value | readonly Value[] | undefined,
  ): Op {
    const { ir } = this;
    const names = Object.keys(parameters);
    const inputs = Object.values<Type>(parameters);
    const attrs = dict({ sym_name: stringAttr(toByteString(name)), function_type: typeAttr(functionType(inputs, [])) });
    const op = this.within(ir.body(ir.module), () => this.op(func.func, [], [], attrs));
    this.fill(op, 0, inputs, (args) => {
      for (const [i, arg] of args.entries()) ir.names.set(arg, toByteString(names[i]));
      const named = Object.fromEntries(args.map((arg, i) => [names[i], arg])) as Named<Name, Value>;
      const results = [body(named) ?? []].flat();
      this.op(func.returnOp, results);
      setSignature(ir, op, inputs, ir.types(results));
    });
    return op;
  }

  /** A buffer parameter has a memref type. */
  kernel<Name extends string>(
    name: string,
    parameters: Named<Name, Type>,
    body: (args: Named<Name, Value>) => void,
  ): Op {
    const op = this.func(name, parameters, (args) => void body(args));
    this.ir.setAttr(op, "gpu.kernel", unitAttr);
    return op;
  }

  call(callee: Op, ...args: Value[]): Value[] {
    const { ir } = this;
    const attrs = dict({ callee: symbolAttr(symbolName(ir, callee)) });
    return ir.results(this.op(func.call, args, signatureOf(ir, callee).results, attrs));
  }

  globalId(dimension: "x" | "y" | "z" = "x"): Value {
    return this.value(gpu.globalId, [], index, dict({ dimension: gpu.dimension.of(dimension) }));
  }

  load(buffer: Value, ...indices: Value[]): Value {
    const type = this.ir.type(buffer);
    // The verifier refuses what is no memref.
    return this.value(memref.load, [buffer, ...indices], type.kind === "memref" ? type.element : type);
  }

  store(value: Value, buffer: Value, ...indices: Value[]): void {
    this.op(memref.store, [value, buffer, ...indices]);
  }
}

/** Throws a `CompileError` if what `fill` builds is not valid. */
export function buildModule(fill: (build: ModuleBuild) => void): Ir {
  const ir = new Ir(new Source("<built>", ""));
  ir.module = ir.createOp(builtin.module, [], [], noAttrs, 0);
  ir.createRegions(ir.module, 1);
  const build = new ModuleBuild(ir);
  build.fill(ir.module, 0, [], () => fill(build));
  verify(ir);
  return ir;
}
