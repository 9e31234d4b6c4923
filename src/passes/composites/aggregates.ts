// The ops that take composites of any kind: constants, members, freeze, loads and stores.
import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { scalarAttr, symbolAttr } from "../../ir/attributes.ts";
import { dict } from "../../ir/dict.ts";
import { isOrdered } from "../../ir/effects.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { intType, type Type, widthOf } from "../../ir/types.ts";
import { isOwnMemory, loadPiece, storePiece } from "../memory/pieces.ts";
import { overwrite, type Scalars, type Splitting } from "./scalars.ts";
import { firstScalarAt, forEachPiece, scalarContents, scalarCount } from "./shapes.ts";
import { regroup } from "./vectors.ts";

function scalarConstant({ build }: Scalars, contents: llvm.Contents): Value {
  const { kind, type } = contents;
  if (kind === "scalar") return build.constant(scalarAttr(type, contents.bits), type);
  if (kind === "address")
    return build.value(llvm.addressof, [], type, dict({ global_name: symbolAttr(contents.symbol) }));
  if (kind === "undefined") return build.value(llvm.undef, [], type);
  return widthOf(type) ? build.int(type, 0) : build.value(llvm.zero, [], type);
}

const constant: Splitting = (op, scalars) => {
  const { ir } = scalars;
  const contents = llvm.contentsOf(ir, ir.result(op)) ?? ir.fail(op, "this constant does not list its elements");
  return [scalarContents(contents).map((scalar) => scalarConstant(scalars, scalar))];
};

const freeze: Splitting = (op, scalars) => [
  scalars.operand(op, 0).map((scalar) => scalars.build.value(llvm.freeze, [scalar])),
];

const firstMember = (op: Op, { ir }: Scalars): number =>
  firstScalarAt(ir.operandType(op, 0), ir.attrs(op).ints("position")!);

const extractvalue: Splitting = (op, scalars) => {
  const first = firstMember(op, scalars);
  return [scalars.operand(op, 0).slice(first, first + scalarCount(scalars.ir.resultType(op)))];
};

const insertvalue: Splitting = (op, scalars) => [
  overwrite(scalars.container(op, 0), firstMember(op, scalars), scalars.operand(op, 1)),
];

function piecesOf(op: Op, { ir, layout }: Scalars): { type: Type; offset: number }[] {
  const pieces: { type: Type; offset: number }[] = [];
  forEachPiece(layout, llvm.accessedType(ir, op), 0, (type, offset) => pieces.push({ type, offset }));
  if (pieces.length > 1 && isOrdered(ir, op) && !isOwnMemory(ir, op)) {
    const problem = `a volatile or atomic access of '${llvm.accessedType(ir, op)}' cannot be done whole on this target`;
    ir.fail(op, `${problem}; access its elements one by one`);
  }
  return pieces;
}

const load: Splitting = (op, scalars) => {
  const { build, layout } = scalars;
  const loaded = piecesOf(op, scalars).flatMap(({ type, offset }) => {
    if (type.kind !== "vector") return loadPiece(build, layout, op, offset, type);
    return regroup(scalars, [loadPiece(build, layout, op, offset, intType(layout.bitSize(type)))], type.element);
  });
  return [loaded];
};

const store: Splitting = (op, scalars) => {
  const { ir, build, layout } = scalars;
  const values = scalars.operand(op, 0);
  let next = 0;
  for (const { type, offset } of piecesOf(op, scalars)) {
    const lanes = values.slice(next, next + scalarCount(type));
    next += lanes.length;
    // The bytes that are there already are as good an undefined value as any.
    if (lanes.every((lane) => ir.isUndefined(lane)) && !isOrdered(ir, op)) continue;
    const [value] = type.kind === "vector" ? regroup(scalars, lanes, intType(layout.bitSize(type))) : lanes;
    storePiece(build, layout, op, offset, value);
  }
  return [];
};

/** The pair stays, with one `extractvalue` of the old value as its only use. It never fails spuriously. */
const cmpxchg: Splitting = (op, { ir, build, ops }) => {
  const expected = ir.operand(op, 1);
  const pair = build.value(llvm.cmpxchg, ir.operands(op), ir.resultType(op), ir.attrs(op).with("weak", undefined));
  const old = ops.part(pair, 0, ir.type(expected));
  const asInteger = (value: Value): Value =>
    ir.type(value).kind === "pointer" ? build.value(llvm.ptrtoint, [value], intType(64)) : value;
  return [[old, build.compare("eq", asInteger(old), asInteger(expected))]];
};

export const AGGREGATE_SPLITTINGS = new Map<OpDef, Splitting>([
  [arith.constant, constant],
  [llvm.constant, constant],
  [llvm.zero, constant],
  [llvm.freeze, freeze],
  [llvm.extractvalue, extractvalue],
  [llvm.insertvalue, insertvalue],
  [llvm.load, load],
  [llvm.store, store],
  [llvm.cmpxchg, cmpxchg],
]);
