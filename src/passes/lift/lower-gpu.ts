// Gives MLIR's kernels the form that LLVM's have: plain functions on pointers and integers, with branches.

import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import { combiningOp } from "../../dialects/combining.ts";
import * as gpu from "../../dialects/gpu/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import { intAttr, stringAttr } from "../../ir/attributes.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import { denseAttr } from "../../ir/dense.ts";
import { attrListOf, attrsAt, isDeclaration, isKernel, setSignature, signatureOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { DYNAMIC, elementCount, i64, pointerType, type Type, type VectorType, widthOf } from "../../ir/types.ts";
import { toBits } from "../../numeric/meaning.ts";
import { type Combine, reduce, subgroup } from "../builtins/library/groups.ts";
import { ALL_MEMORY, type Query, synchronize, workItem } from "../builtins/library/work-items.ts";
import { Term } from "../builtins/term.ts";
import { definePass, targetOption } from "../pass.ts";
import { keepDeviceCode } from "./device-code.ts";
import { type Context, castPointer, type Lowering, loweredType, MEMREF_LOWERINGS, spaceOf } from "./memrefs.ts";
import { lowerStructured } from "./scf-to-cf.ts";

export const lowerGpu = definePass({
  name: "lower-gpu",
  summary: "Turns gpu ops, memrefs and indices into nc ops, pointers and integers",
  options: { target: targetOption },
  run({ ir, root }, { target }) {
    if (!ir.mayHold((def) => def.dialect !== "llvm" && def.dialect !== "builtin")) return;
    keepDeviceCode(ir, root);
    const context: Context = { b: new Build(ir), layout: dataLayoutOf(ir, root), target };
    for (const symbol of ir.def(root).has(Trait.Function) ? [root] : ir.ops(ir.body(root))) {
      if (!ir.def(symbol).has(Trait.Symbol) && LOWERINGS.has(ir.def(symbol)))
        ir.fail(symbol, `'${ir.def(symbol).name}' stands outside any function; move it into one`);
      if (!ir.def(symbol).has(Trait.Function)) lowerOp(context, symbol, []);
      else if (ir.def(symbol) !== llvm.func || ir.holds((op) => ir.def(op).dialect !== "llvm", symbol))
        lowerFunction(context, symbol);
    }
  },
});

function lowerOp(context: Context, op: Op, types: readonly Type[]): void {
  const lowering = LOWERINGS.get(context.b.ir.def(op));
  if (!lowering) return;
  context.b.before(op);
  context.b.ir.replaceOp(op, lowering(context, op, types));
}

function lowerFunction(context: Context, op: Op): void {
  const { b, layout } = context;
  const { ir } = b;
  lowerStructured(ir, op);
  const pending: [Op, Type[]][] = [];
  const values = ir.blocks(ir.region(op)).flatMap((block) => ir.args(block));
  ir.walk(op, (inner) => {
    const def = ir.def(inner);
    const isStatic = (def === vector.extract || def === vector.insert) && ir.operandCount(inner) < def.operands.length;
    if (LOWERINGS.has(def) && !isStatic) pending.push([inner, ir.types([...ir.operands(inner), ...ir.results(inner)])]);
    if (def === arith.constant) lowerConstant(context, inner);
    values.push(...ir.results(inner));
  });
  for (const value of values) ir.setType(value, loweredType(layout, ir.type(value)));
  lowerSignature(context, op);
  for (const [inner, types] of pending) lowerOp(context, inner, types);
}

function lowerConstant({ b: { ir }, layout }: Context, op: Op): void {
  const value = ir.attr(op, "value")!;
  const type = loweredType(layout, ir.resultType(op));
  if (type === ir.resultType(op)) return;
  const bits = value.kind === "dense" ? value.bits.map((lane) => toBits(lane, widthOf(type))) : [];
  ir.setAttr(op, "value", value.kind === "int" ? intAttr(type, value.bits) : denseAttr(type as VectorType, bits));
}

function lowerSignature(context: Context, op: Op): void {
  const { b, layout } = context;
  const { ir } = b;
  const { inputs, results } = signatureOf(ir, op);
  const lower = (type: Type): Type => loweredType(layout, type);
  setSignature(ir, op, inputs.map(lower), results.map(lower));
  describeBuffers(context, op, inputs);
  if (!isKernel(ir, op) || isDeclaration(ir, op)) return;
  // A kernel's buffers are global memory, even where their type does not say so.
  const entry = ir.body(op);
  b.atStart(entry).loc = ir.loc(op);
  const parameters = [...ir.args(entry)].map((arg, i) => {
    const type = inputs[i];
    if (type.kind !== "memref") return arg;
    const buffer = ir.addArg(entry, pointerType(spaceOf(type, llvm.AddressSpace.Global)));
    ir.inheritName(buffer, arg);
    ir.replaceUses(arg, castPointer(b, buffer, ir.type(arg)));
    return buffer;
  });
  ir.setArgs(entry, parameters);
  setSignature(ir, op, ir.types(parameters), []);
}

/** A pointer keeps what its memref's type said of the elements and their number. */
function describeBuffers({ b: { ir }, layout }: Context, op: Op, inputs: readonly Type[]): void {
  const dicts = inputs.map((type, i) => {
    const attrs = attrsAt(ir, op, "arg_attrs", i);
    if (type.kind !== "memref") return attrs;
    const { shape = [DYNAMIC], element, layout: strides } = type;
    const lowered = loweredType(layout, element);
    const bytes = strides || shape.includes(DYNAMIC) ? 0 : elementCount(shape) * layout.stride(lowered);
    return attrs
      .with(
        nc.PARAMETER_TYPE,
        attrs.get(nc.PARAMETER_TYPE) ?? (lowered.kind === "vector" ? undefined : stringAttr(`${lowered}`)),
      )
      .with("llvm.dereferenceable", bytes ? intAttr(i64, bytes) : undefined);
  });
  ir.setAttr(op, "arg_attrs", attrListOf(dicts));
}

function query(name: Query): Lowering {
  return (context, op) => {
    const { ir } = context.b;
    const dimension = ir.attrs(op).find("dimension", "enum")?.value;
    return [workItem(context, name, dimension, ir.resultType(op)).value];
  };
}

const resize =
  (signed: boolean): Lowering =>
  ({ b }, op, [from]) =>
    from.kind === "memref"
      ? b.ir.fail(op, "a memref cannot be cast to other elements; cast each value that is loaded")
      : [b.resize(b.ir.operand(op, 0), b.ir.resultType(op), signed)];

/** An extract or insert at a position that is not constant selects among all that are. */
const selectPosition: Lowering = ({ b }, op) => {
  const { ir } = b;
  const def = ir.def(op);
  const fixed = ir.operands(op).slice(0, def.operands.length - 1);
  const { shape } = ir.type(fixed.at(-1)!) as VectorType;
  const position = vector.positionOf(ir, op);
  const choose = (chosen: readonly number[]): Value => {
    const next = position[chosen.length];
    if (next === undefined) return b.value(def, fixed, ir.resultType(op), vector.positionAttrs(chosen));
    if (typeof next === "number") return choose([...chosen, next]);
    ir.checkGrowth(op, shape[chosen.length]);
    let found = choose([...chosen, 0]);
    for (let i = 1; i < shape[chosen.length]; i++)
      found = b.select(b.compare("eq", next.dynamic, BigInt(i)), choose([...chosen, i]), found);
    return found;
  };
  return [choose([])];
};

const lowerShuffle: Lowering = (context, op) => {
  const { b } = context;
  const [value, offset, width] = b.ir.operands(op).map((operand) => new Term(b, operand, false));
  const { index: lane, exchange } = subgroup(context);
  const mode = b.ir.attrs(op).keyword("mode");
  const from =
    mode === "idx" ? offset : mode === "xor" ? lane.xor(offset) : lane.add(mode === "up" ? offset.neg() : offset);
  const isValid = from.lt(width);
  return [exchange(value, isValid.select(from, lane)).value, isValid.value];
};

const lowerReduce: Lowering = (context, op) => {
  const { b } = context;
  if (b.ir.attrs(op).has("cluster_size")) b.ir.fail(op, "clusters cannot be compiled; reduce with gpu.shuffle");
  const kind = b.ir.attrs(op).keyword("op")!;
  const def =
    combiningOp(kind, b.ir.resultType(op)) ?? b.ir.fail(op, `values of this type cannot be reduced by '${kind}'`);
  const combine: Combine = (x, y) => x.apply(def, y);
  return [reduce(subgroup(context), new Term(b, b.ir.operand(op, 0)), combine).value];
};

const LOWERINGS = new Map<OpDef, Lowering>([
  ...MEMREF_LOWERINGS,
  ...gpu.QUERIES.map(([def, name]): [OpDef, Lowering] => [def, query(name)]),
  [gpu.shuffle, lowerShuffle],
  [gpu.subgroupReduce, lowerReduce],
  [
    gpu.barrier,
    ({ b }) => {
      synchronize(b, "workgroup", ALL_MEMORY);
      return [];
    },
  ],
  [arith.indexCast, resize(true)],
  [arith.indexCastui, resize(false)],
  [vector.extract, selectPosition],
  [vector.insert, selectPosition],
  [
    vector.step,
    ({ b }, op) => {
      const lanes = Term.constant(b, b.ir.resultType(op), 0).lanes();
      return [Term.vector(lanes.map((lane, i) => lane.like(i))).value];
    },
  ],
]);
