// The custom forms of scf's ops.
import { denseArrayAttr, spellScalar, unitAttr } from "../../ir/attributes.ts";
import { noAttrs } from "../../ir/dict.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import { Trait } from "../../ir/op-def.ts";
import { i1, i64, index, type Type } from "../../ir/types.ts";
import type { Syntax } from "../../text/format.ts";
import type { OpState, Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";
import type { RegionArg, ValueRef } from "../../text/scopes.ts";

/** A region whose `scf.yield` may be left out. */
function yieldingRegion(p: Parser, state: OpState, args?: readonly RegionArg[]): Block[] {
  const { ir } = p;
  const blocks = p.region(args);
  if (!blocks.length) blocks.push(ir.createBlock());
  const block = blocks[blocks.length - 1];
  const last = ir.lastOp(block);
  if (!last || !ir.def(last).has(Trait.Terminator))
    ir.insert(ir.createOp(p.registry.ops.get("scf.yield")!, [], [], noAttrs, state.at), block);
  return blocks;
}

const arrowTypes = (p: Parser): Type[] => (p.accept("->") ? p.resultTypes() : []);

/** `(%argument = %initial, …)`. */
function parseAssignments(p: Parser): { names: ValueRef[]; initials: ValueRef[] } {
  const names: ValueRef[] = [];
  const initials = p.list("(", ")", () => {
    names.push(p.operand());
    p.expect("=");
    return p.operand();
  });
  return { names, initials };
}

function printAssignments(p: Printer, prefix: string, args: readonly Value[], initials: readonly Value[]): void {
  if (args.length)
    p.write(`${prefix}(`)
      .list(args, (arg, i) => p.value(arg).write(" = ").value(initials[i]))
      .write(")");
}

function printArrowTypes(p: Printer, op: Op, parenthesized: boolean): Printer {
  const results = p.ir.results(op);
  if (!results.length) return p;
  return parenthesized
    ? p.write(" -> (").typesOf(results).write(")")
    : p.write(" -> ").resultTypes(p.ir.types(results));
}

const FOR_SHOWN = ["unsignedCmp"];

export const forSyntax: Syntax = {
  parse(p, state) {
    if (p.accept("unsigned")) state.set("unsignedCmp", unitAttr);
    const counter = p.operand();
    const bounds = ["=", "to", "step"].map((word) => {
      p.expect(word);
      return p.operand();
    });
    const { names, initials } = p.accept("iter_args") ? parseAssignments(p) : { names: [], initials: [] };
    state.types = names.length ? arrowTypes(p) : [];
    if (state.types.length !== names.length)
      p.fail("mismatch in number of loop-carried values and defined values", state.at);
    const type = p.colonType() ?? index;
    state.regions = [
      yieldingRegion(p, state, [{ ref: counter, type }, ...names.map((ref, i) => ({ ref, type: state.types[i] }))]),
    ];
    state.operands = p.resolveAll([...bounds, ...initials], [type, type, type, ...state.types]);
    p.attrDict(state);
  },
  print(p, op) {
    const { ir } = p;
    const [counter, ...args] = ir.args(ir.body(op));
    const [lower, upper, step, ...initials] = ir.operands(op);
    p.write(ir.attr(op, "unsignedCmp") ? " unsigned " : " ").value(counter);
    p.write(" = ").value(lower).write(" to ").value(upper).write(" step ").value(step);
    printAssignments(p, " iter_args", args, initials);
    printArrowTypes(p, op, true).write(" ");
    if (ir.type(counter) !== index) p.write(" : ").typeOf(counter).write(" ");
    p.region(ir.region(op), { entryArgs: false, terminators: args.length > 0 }).attrDict(op, FOR_SHOWN);
  },
};

export const ifSyntax: Syntax = {
  parse(p, state) {
    state.operands = [p.resolve(p.operand(), i1)];
    state.types = arrowTypes(p);
    state.regions = [yieldingRegion(p, state), p.accept("else") ? yieldingRegion(p, state) : []];
    p.attrDict(state);
  },
  print(p, op) {
    const { ir } = p;
    const style = { terminators: ir.resultCount(op) > 0 };
    printArrowTypes(p.write(" ").value(ir.operand(op, 0)), op, true)
      .write(" ")
      .region(ir.region(op), style);
    if (ir.body(op, 1)) p.write(" else ").region(ir.region(op, 1), style);
    p.attrDict(op);
  },
};

export const whileSyntax: Syntax = {
  parse(p, state) {
    const { names, initials } = p.sees("(") ? parseAssignments(p) : { names: [], initials: [] };
    p.expect(":");
    const { at } = p;
    const { inputs, results } = p.functionType();
    state.operands = p.resolveAll(initials, inputs, at);
    state.types = results;
    const before = p.region(names.map((ref, i) => ({ ref, type: inputs[i] })));
    p.expect("do");
    state.regions = [before, p.region()];
    p.attrDictWithKeyword(state);
  },
  print(p, op) {
    const { ir } = p;
    printAssignments(p, " ", ir.args(ir.body(op)), ir.operands(op));
    p.write(" : ")
      .functionalType(ir.operands(op), ir.results(op))
      .write(" ")
      .region(ir.region(op), { entryArgs: false });
    p.write(" do ").region(ir.region(op, 1)).attrDict(op, undefined, true);
  },
};

const EXECUTE_SHOWN = ["no_inline"];

export const executeRegionSyntax: Syntax = {
  parse(p, state) {
    state.types = arrowTypes(p);
    if (p.accept("no_inline")) state.set("no_inline", unitAttr);
    state.regions = [p.region()];
    p.attrDict(state);
  },
  print(p, op) {
    printArrowTypes(p, op, false).write(p.ir.attr(op, "no_inline") ? " no_inline " : " ");
    p.region(p.ir.region(op)).attrDict(op, EXECUTE_SHOWN);
  },
};

const SWITCH_SHOWN = ["cases"];

export const indexSwitchSyntax: Syntax = {
  parse(p, state) {
    state.operands = [p.resolve(p.operand(), index)];
    p.attrDict(state);
    state.types = p.accept("->") ? p.types() : [];
    const values: (number | bigint)[] = [];
    const cases: Block[][] = [];
    while (p.accept("case")) {
      values.push(p.bigInteger());
      cases.push(p.region());
    }
    p.expect("default");
    state.regions = [yieldingRegion(p, state), ...cases];
    state.set("cases", denseArrayAttr(i64, values));
  },
  print(p, op) {
    const { ir } = p;
    const hasResults = ir.resultCount(op) > 0;
    p.write(" ").value(ir.operand(op, 0)).attrDict(op, SWITCH_SHOWN);
    if (hasResults) p.write(" -> ").typesOf(ir.results(op));
    p.write(" ");
    for (const [i, bits] of ir.attrs(op).find("cases", "dense-array")!.bits.entries()) {
      p.newline()
        .write(`case ${spellScalar(i64, bits)} `)
        .region(ir.region(op, i + 1));
    }
    p.newline().write("default ").region(ir.region(op), { terminators: hasResults });
  },
};
