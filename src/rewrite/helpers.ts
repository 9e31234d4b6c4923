// Private functions that a pass adds to a module: each is built once, when it is first called.
import { Build } from "../dialects/build.ts";
import * as func from "../dialects/func/index.ts";
import { stringAttr, symbolAttr, typeAttr } from "../ir/attributes.ts";
import { dict } from "../ir/dict.ts";
import { signatureOf, symbolName, symbolsOf } from "../ir/functions.ts";
import type { Op, Value } from "../ir/handles.ts";
import { intern } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import { Trait } from "../ir/op-def.ts";
import { functionType } from "../ir/types.ts";

/** Builds the body of a helper from its parameters, and gives its results. It may call other helpers. */
export type HelperBody = (build: Build, parameters: readonly Value[]) => readonly Value[];

interface Table {
  readonly taken: Set<string>;
  readonly helpers: Map<string, Op>;
}

export class Helpers {
  private readonly tables = new Map<Op, Table>();

  constructor(private readonly ir: Ir) {}

  /** Calls the helper that `name` stands for, so the name must tell apart all that `body` depends on. */
  call(build: Build, name: string, operands: readonly Value[], body: HelperBody): Value[] {
    const { ir } = this;
    const caller = ir.enclosing(ir.ownerOf(ir.regionOf(build.block)), Trait.Function);
    const module = ir.enclosing(caller ?? ir.ownerOf(ir.regionOf(build.block)), Trait.SymbolTable)!;
    const table = intern(this.tables, module, () => ({
      taken: new Set(symbolsOf(ir, module).keys()),
      helpers: new Map(),
    }));
    const helper = intern(table.helpers, name, () => {
      const inner = new Build(ir).at(ir.body(module), caller && ir.parent(caller) === module ? caller : undefined);
      inner.loc = build.loc;
      return this.define(inner, freshName(table.taken, name), operands, body);
    });
    const callee = dict({ callee: symbolAttr(symbolName(ir, helper)) });
    return ir.results(build.op(func.call, operands, signatureOf(ir, helper).results, callee));
  }

  private define(build: Build, name: string, operands: readonly Value[], body: HelperBody): Op {
    const { ir } = this;
    const inputs = ir.types(operands);
    const helper = build.op(
      func.func,
      [],
      [],
      dict({ sym_name: stringAttr(name), sym_visibility: stringAttr("private") }),
    );
    build.fill(helper, 0, inputs, (parameters) => {
      const results = body(build, parameters);
      build.op(func.returnOp, results);
      ir.setAttr(helper, "function_type", typeAttr(functionType(inputs, ir.types(results))));
    });
    return helper;
  }
}

function freshName(taken: Set<string>, wanted: string): string {
  let name = wanted;
  for (let suffix = 1; taken.has(name); suffix++) name = `${wanted}_${suffix}`;
  taken.add(name);
  return name;
}
