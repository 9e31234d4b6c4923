// The gpu dialect, as far as kernels use it.
import { intAttr, stringAttr, typeAttr, unitAttr } from "../../ir/attributes.ts";
import {
  anyType,
  attrOfKind,
  enumAttr,
  exactly,
  integerArrayAttr,
  integerAttr,
  optionalAttr,
  sameAs,
  unitFlag,
  variadic,
  withDefault,
} from "../../ir/constraints.ts";
import { Enumeration } from "../../ir/dialect-attributes.ts";
import { isKernel, signatureOf, symbolName } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { defineOp, type OpDef, Trait } from "../../ir/op-def.ts";
import { functionType, i1, i32, i64, index } from "../../ir/types.ts";
import { customSyntax, format } from "../../text/format.ts";
import { parseSignature, printSignature } from "../../text/function-syntax.ts";
import type { Parser } from "../../text/parser.ts";
import type { RegionArg } from "../../text/scopes.ts";
import { attrLists, functionTypeAttr, returnFault } from "../func/index.ts";
import { combiningKind } from "../vector/index.ts";

export { launchFunc } from "./launch.ts";

export const addressSpace = new Enumeration({
  cases: { global: 1, workgroup: 2, private: 3 },
  generic: "gpu.address_space",
});

export const module = defineOp("gpu.module", {
  attrs: {
    sym_name: attrOfKind("string"),
    targets: optionalAttr(attrOfKind("array")),
    offloadingHandler: optionalAttr(),
  },
  regions: 1,
  traits: Trait.Isolated | Trait.SymbolTable | Trait.Symbol | Trait.SingleBlock | Trait.Graph,
  syntax: format("$sym_name (`<` $offloadingHandler^ `>`)? ($targets^)? attr-dict-with-keyword custom<Body>", {
    Body: {
      parse(p, state) {
        const blocks = p.region();
        state.regions = [blocks.length ? blocks : [p.ir.createBlock()]];
      },
      print: (p, op) => p.region(p.ir.region(op)),
    },
  }),
});

/** The memory that a `gpu.func` declares. It follows the parameters among the entry block's arguments. */
export function attributionsOf(ir: Ir, op: Op): Record<"workgroup" | "private", Value[]> {
  const all = ir.args(ir.body(op)).slice(signatureOf(ir, op).inputs.length);
  return { workgroup: all.splice(0, ir.attrs(op).int("workgroup_attributions") ?? 0), private: all };
}

function parseAttributions(p: Parser, keyword: string): RegionArg[] {
  if (!p.accept(keyword)) return [];
  return p.list("(", ")", () => {
    const ref = p.operand();
    p.expect(":");
    return { ref, type: p.type() };
  });
}

const FUNC_SHOWN = ["sym_name", "function_type", "arg_attrs", "res_attrs", "gpu.kernel", "workgroup_attributions"];
const launchSize = optionalAttr(integerArrayAttr(i32));

export const func = defineOp("gpu.func", {
  attrs: {
    function_type: functionTypeAttr,
    ...attrLists,
    known_block_size: launchSize,
    known_grid_size: launchSize,
    known_cluster_size: launchSize,
  },
  regions: 1,
  traits: Trait.Function | Trait.Symbol | Trait.Isolated | Trait.ExtraArgs,
  parents: ["gpu.module"],
  syntax: customSyntax({
    parse(p, state) {
      state.set("sym_name", stringAttr(p.symbol()));
      const { args, inputs, results } = parseSignature(p, state);
      if (args.length < inputs.length) p.fail("gpu.func requires named arguments", state.at);
      const shared = parseAttributions(p, "workgroup");
      const own = parseAttributions(p, "private");
      state.set("function_type", typeAttr(functionType(inputs, results)));
      state.set("workgroup_attributions", intAttr(i64, shared.length));
      if (p.accept("kernel")) state.set("gpu.kernel", unitAttr);
      p.attrDictWithKeyword(state);
      state.regions = [p.region([...args, ...shared, ...own])];
    },
    print(p, op) {
      printSignature(p.write(" ").symbol(symbolName(p.ir, op)), op, signatureOf(p.ir, op));
      for (const [keyword, args] of Object.entries(attributionsOf(p.ir, op))) {
        if (args.length)
          p.write(` ${keyword}(`)
            .list(args, (arg) => p.typedValues([arg]))
            .write(")");
      }
      p.write(isKernel(p.ir, op) ? " kernel" : "")
        .attrDict(op, FUNC_SHOWN, true)
        .body(op);
    },
  }),
  verify(ir, op) {
    if (!ir.body(op)) return "expected body with at least one block";
    if (isKernel(ir, op) && signatureOf(ir, op).results.length) return "expected void return type for kernel function";
    return Object.values(attributionsOf(ir, op))
      .flat()
      .every((arg) => ir.type(arg).kind === "memref")
      ? undefined
      : "expected memref type in attribution";
  },
});

export const returnOp = defineOp("gpu.return", {
  operands: { operands: variadic() },
  traits: Trait.Pure | Trait.Terminator | Trait.Return | Trait.Forwards,
  parents: ["gpu.func"],
  syntax: "attr-dict ($operands^ `:` type($operands))?",
  verify: returnFault,
});

export const dimension = new Enumeration({ cases: ["x", "y", "z"], generic: "gpu.dim", spaced: true });

const UPPER_BOUND = "(`upper_bound` $upper_bound^)? attr-dict";
const bounded = { upper_bound: optionalAttr(integerAttr(index)) };
const query = { results: { result: exactly(index) }, traits: Trait.Pure };

function coordinate(name: string): OpDef {
  return defineOp(`gpu.${name}`, {
    ...query,
    attrs: { dimension: enumAttr(dimension), ...bounded },
    syntax: `$dimension ${UPPER_BOUND}`,
    resultName: (ir, op) => `${name}_${ir.attrs(op).keyword("dimension")}`,
  });
}

export const threadId = coordinate("thread_id");
export const blockId = coordinate("block_id");
export const blockDim = coordinate("block_dim");
export const gridDim = coordinate("grid_dim");
export const globalId = coordinate("global_id");

const subgroupQuery = (name: string): OpDef =>
  defineOp(name, { ...query, attrs: bounded, syntax: `${UPPER_BOUND} \`:\` type($result)` });

export const laneId = defineOp("gpu.lane_id", { ...query, attrs: bounded, syntax: UPPER_BOUND });
export const subgroupId = subgroupQuery("gpu.subgroup_id");
export const numSubgroups = subgroupQuery("gpu.num_subgroups");
export const subgroupSize = subgroupQuery("gpu.subgroup_size");

/** What each of the ops above asks, in the terms of `nc.work_item`. */
export const QUERIES = [
  [threadId, "local_id"],
  [blockId, "group_id"],
  [blockDim, "local_size"],
  [gridDim, "group_count"],
  [globalId, "global_id"],
  [laneId, "subgroup_lane"],
  [subgroupId, "subgroup_id"],
  [numSubgroups, "subgroup_count"],
  [subgroupSize, "subgroup_size"],
] as const;

export const barrier = defineOp("gpu.barrier", { traits: Trait.Convergent, syntax: "attr-dict" });

export const shuffleMode = new Enumeration({
  cases: { xor: 0, up: 2, down: 1, idx: 3 },
  generic: "gpu.shuffle_mode",
  spaced: true,
});

export const shuffle = defineOp("gpu.shuffle", {
  attrs: { mode: enumAttr(shuffleMode) },
  operands: { value: anyType, offset: exactly(i32), width: exactly(i32) },
  results: { shuffleResult: sameAs("value"), valid: exactly(i1) },
  traits: Trait.Convergent,
  syntax: "$mode $value `,` $offset `,` $width attr-dict `:` type($value)",
  resultName: (_ir, _op, position) => (position ? "valid" : "shuffleResult"),
});

export const reduceKind = new Enumeration({
  cases: combiningKind.spec.cases,
  generic: "gpu.all_reduce_op",
  spaced: true,
});

export const subgroupReduce = defineOp("gpu.subgroup_reduce", {
  attrs: {
    op: enumAttr(reduceKind),
    uniform: unitFlag,
    cluster_size: optionalAttr(integerAttr(i32)),
    cluster_stride: withDefault(integerAttr(i32), intAttr(i32, 1)),
  },
  operands: { value: anyType },
  results: { result: sameAs("value") },
  traits: Trait.Convergent,
  syntax: `$op $value (\`uniform\` $uniform^)?
    (\`cluster\` \`(\` \`size\` \`=\` $cluster_size^ (\`,\` \`stride\` \`=\` $cluster_stride^)? \`)\`)?
    attr-dict \`:\` functional-type($operands, $results)`,
});

export const printf = defineOp("gpu.printf", {
  attrs: { format: attrOfKind("string") },
  operands: { args: variadic() },
  syntax: "$format attr-dict (`,` $args^ `:` type($args))?",
});
