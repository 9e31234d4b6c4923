// The signature and body of a function, which the func, llvm and gpu dialects spell alike.
import { type Dict, noAttrs } from "../ir/dict.ts";
import { attrListOf, attrsAt } from "../ir/functions.ts";
import type { Op } from "../ir/handles.ts";
import type { Type } from "../ir/types.ts";
import type { OpState, Parser } from "./parser.ts";
import type { Printer } from "./printer.ts";
import type { RegionArg } from "./scopes.ts";

export interface Signature {
  readonly inputs: readonly Type[];
  readonly results: readonly Type[];
  readonly variadic?: boolean;
}

export interface ParsedSignature extends Signature {
  /** Empty where the parameters have no names. */
  readonly args: readonly RegionArg[];
}

/** `(%a: type {attrs}, …) -> (type {attrs})`, with or without names. Sets `arg_attrs` and `res_attrs`. */
export function parseSignature(p: Parser, state: OpState, allowVariadic = false): ParsedSignature {
  const args: RegionArg[] = [];
  const inputs: Type[] = [];
  const argAttrs: Dict[] = [];
  const resultAttrs: Dict[] = [];
  const typeWithAttrs = (attrs: Dict[]): Type => {
    const type = p.type();
    attrs.push(p.sees("{") ? p.dictionary() : noAttrs);
    return type;
  };
  let variadic = false;
  p.list("(", ")", () => {
    if (variadic) p.fail("variadic arguments must be in the end of the argument list");
    variadic = allowVariadic && p.accept("...");
    if (variadic) return;
    if (inputs.length && p.sees("%") !== args.length > 0)
      p.fail(args.length ? "expected SSA identifier" : "expected type instead of SSA identifier");
    const ref = p.sees("%") ? p.operand() : undefined;
    if (ref) p.expect(":");
    const type = typeWithAttrs(argAttrs);
    const loc = p.trailingLocation(ref?.at ?? 0);
    inputs.push(type);
    if (ref) args.push({ ref, type, loc });
  });
  const results = !p.accept("->") ? [] : p.sees("(") ? p.list("(", ")", () => typeWithAttrs(resultAttrs)) : [p.type()];
  if (!state.attrs.has("arg_attrs")) state.set("arg_attrs", attrListOf(argAttrs));
  if (!state.attrs.has("res_attrs")) state.set("res_attrs", attrListOf(resultAttrs));
  return { args, inputs, results, variadic };
}

/** For a function, with the names of its parameters if it has a body. For a call, `-> ()` is printed too. */
export function printSignature(p: Printer, op: Op, { inputs, results, variadic }: Signature): Printer {
  const { ir } = p;
  const isCall = !ir.regionCount(op);
  const entry = isCall ? undefined : ir.firstBlock(ir.region(op));
  p.write("(").list(inputs, (type, i) => {
    const attrs = attrsAt(ir, op, "arg_attrs", i);
    return entry ? p.argument(ir.args(entry)[i], attrs) : p.type(type).dictionary(attrs);
  });
  p.write(variadic ? (inputs.length ? ", ...)" : "...)") : ")");
  if (!results.length && !isCall) return p;
  if (!ir.attr(op, "res_attrs")) return p.write(" -> ").resultTypes(results);
  return p
    .write(" -> (")
    .list(results, (type, i) => p.type(type).dictionary(attrsAt(ir, op, "res_attrs", i)))
    .write(")");
}
