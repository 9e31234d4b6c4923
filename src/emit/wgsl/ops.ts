// Finds the writer for each op that has no regions.
import * as arith from "../../dialects/arith/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { isKernel, symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { fromByteString } from "../../ir/interned.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { writeAddWithCarry, writeArithmetic, writeWideProduct } from "./arithmetic.ts";
import type { Body } from "./body.ts";
import { name, userCall } from "./expression.ts";
import type { Memories } from "./memory.ts";
import type { Module } from "./module.ts";
import { packed, type Signature } from "./signature.ts";
import { writeBarrier, writeSubgroup, writeUniform, writeWorkItem } from "./workgroup.ts";

export interface Context {
  readonly module: Module;
  readonly memories: Memories;
  readonly signatures: ReadonlyMap<Op, Signature>;
}

type Writer = (body: Body, op: Op, context: Context) => void;

const WRITERS = new Map<OpDef, Writer>([
  [nc.load, (body, op, { memories }) => memories.load(body, op)],
  [nc.store, (body, op, { memories }) => memories.store(body, op)],
  [nc.atomic, (body, op, { memories }) => memories.atomic(body, op)],
  [nc.workItem, writeWorkItem],
  [nc.barrier, writeBarrier],
  // WGSL has no fence, so all that can be kept is the order of the text.
  [nc.fence, (body) => body.settleLoads()],
  [nc.subgroup, writeSubgroup],
  [nc.uniform, writeUniform],
  [func.call, writeCall],
  [arith.adduiExtended, writeAddWithCarry],
  [arith.muluiExtended, writeWideProduct],
]);

export function writeOp(body: Body, op: Op, context: Context): void {
  (WRITERS.get(body.ir.def(op)) ?? writeArithmetic)(body, op, context);
}

function writeCall(body: Body, op: Op, { module, signatures }: Context): void {
  const { ir } = body;
  const callee = module.lookUp(op, "callee");
  const { parameters, result } =
    (isKernel(ir, callee) ? undefined : signatures.get(callee)) ??
    ir.fail(op, `WGSL cannot call '${fromByteString(symbolName(ir, callee))}', which is a kernel or has no body`);
  const args = parameters.map((pack) => {
    const scalars = pack.selectors.map((_, i) => body.operand(op, pack.start + i));
    return packed(pack, scalars);
  });
  const expression = userCall(module.symbolNames.get(callee)!, ...args);
  body.settleLoads();
  if (result) {
    const { text } = body.named(expression, ir.result(op));
    for (const [i, selector] of result.selectors.entries()) body.bind(ir.result(op, i), name(text + selector));
  } else body.line(`${expression.text};`);
}
