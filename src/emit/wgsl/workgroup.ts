// The WGSL for ops that concern other invocations: where one stands in the launch, barriers and sub-group operations.
import * as nc from "../../dialects/nc/index.ts";
import { isKernel } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { i32 } from "../../ir/types.ts";
import { DEFAULT_WORKGROUP_SIZE, WORKGROUP_SIZE_IDS } from "../../target/reflection.ts";
import type { Body } from "./body.ts";
import { asSigned, asUnsigned, binary, call, type Expression, literal, name } from "./expression.ts";
import { fromBits, type Module, toBits } from "./module.ts";
import { builtinOf } from "./names.ts";

const AXES = "xyz";

/** The builtin value that answers each query, where it has another name. */
const BUILTINS: Readonly<Record<string, string>> = {
  global_id: "global_invocation_id",
  local_id: "local_invocation_id",
  local_index: "local_invocation_index",
  group_id: "workgroup_id",
  group_count: "num_workgroups",
  subgroup_count: "num_subgroups",
  subgroup_lane: "subgroup_invocation_id",
};

/** The arguments of `@workgroup_size`. */
export function workgroupSize(module: Module, kernel: Op): string {
  const override = (id: number, axis: number): string =>
    module.override(`nc_workgroup_size_${AXES[axis]}`, id, DEFAULT_WORKGROUP_SIZE[axis]);
  return (module.ir.attrs(kernel).ints(nc.WORKGROUP_SIZE) ?? WORKGROUP_SIZE_IDS.map(override)).join(", ");
}

/** Only an entry point has builtin values. `declare` gets the name that is to hold this one. */
function builtinName(body: Body, op: Op, query: string, declare: (identifier: string) => void): string {
  if (!isKernel(body.ir, body.func))
    body.ir.fail(
      op,
      "only a kernel knows where its invocation stands in WGSL; pass that to the function as a parameter",
    );
  return body.input(query, declare);
}

function ask(body: Body, op: Op, query: string, axis = 0): Expression {
  if (query === "global_offset") return body.named(literal("0u"));
  if (query === "global_size")
    return binary(ask(body, op, "group_count", axis), "*", ask(body, op, "local_size", axis));
  if (query === "dimensions") {
    const spans = (other: number): Expression => binary(ask(body, op, "global_size", other), ">", literal("1u"));
    return call("select", call("select", literal("1u"), literal("2u"), spans(1)), literal("3u"), spans(2));
  }
  if (query === "local_size") {
    const declare = (id: string): number =>
      body.prologue.push(`let ${id} = vec3u(${workgroupSize(body.module, body.func)});`);
    return name(`${builtinName(body, op, query, declare)}.${AXES[axis]}`);
  }
  if (query.startsWith("subgroup")) body.module.require("subgroups", op);
  const type = /^sub|index/.test(query) ? "u32" : "vec3u";
  const identifier = builtinName(body, op, query, (id) =>
    body.parameters.push(`@builtin(${BUILTINS[query] ?? query}) ${id}: ${type}`),
  );
  return name(type === "u32" ? identifier : `${identifier}.${AXES[axis]}`);
}

export function writeWorkItem(body: Body, op: Op): void {
  const { ir } = body;
  if (ir.resultType(op) !== i32) ir.fail(op, `WGSL has no type for '${ir.resultType(op)}'`);
  body.define(ir.result(op), ask(body, op, ir.attrs(op).keyword("query")!, ir.attrs(op).int("dimension")));
}

/** WGSL has no barrier for a sub-group alone, so the whole workgroup meets. */
export function writeBarrier(body: Body, op: Op): void {
  const fences = (memory: string): boolean => body.ir.attrs(op).flag("memory", memory);
  if (fences("storage")) body.effect("storageBarrier();");
  if (fences("workgroup") || !fences("storage")) body.effect("workgroupBarrier();");
}

export function writeUniform(body: Body, op: Op): void {
  const type = body.ir.resultType(op);
  const agreed = body.module.helper("nc_uniform", toBits(type, body.operand(op, 0)), ask(body, op, "local_index"));
  body.defineInPlace(body.ir.result(op), fromBits(type, agreed));
}

export function writeSubgroup(body: Body, op: Op): void {
  const { ir, module } = body;
  module.require("subgroups", op);
  const kind = ir.attrs(op).keyword("kind")!;
  const type = ir.resultType(op);
  const callee = builtinOf("subgroup", kind);
  const value = body.operand(op, 0);
  let result: Expression;
  if (kind === "shuffle") {
    // WGSL rejects a constant lane that no sub-group has.
    const lane = (body.constantOperand(op, 1) ?? 0) < 128 ? body.operand(op, 1) : literal("0u");
    result = fromBits(type, call(callee, toBits(type, value), lane));
  } else result = kind[0] === "s" ? asUnsigned(call(callee, asSigned(value))) : call(callee, value);
  body.defineInPlace(ir.result(op), result);
}
