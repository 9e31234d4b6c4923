// Finds the writer for each op that has no regions.
import * as arith from "../../dialects/arith/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { isKernel, symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { fromByteString, intern } from "../../ir/interned.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { arithmeticWriter, writeAddWithCarry, writeWideProduct } from "./arithmetic.ts";
import type { Body } from "./body.ts";
import { call, name } from "./expression.ts";
import type { Memory } from "./memory.ts";
import type { Module } from "./module.ts";
import { packed, type Signature } from "./signature.ts";
import { writeBarrier, writeSubgroup, writeUniform, writeWorkItem } from "./workgroup.ts";

export interface Context {
  readonly module: Module;
  /** By symbol name. */
  readonly memories: ReadonlyMap<string, Memory>;
  readonly signatures: ReadonlyMap<Op, Signature>;
}

type Writer = (body: Body, op: Op, context: Context) => void;

const memoryOf = (op: Op, { module, memories }: Context): Memory =>
  memories.get(module.ir.attrs(op).symbol("memory")!)!;

/** Those of other ops are added on first use. */
const WRITERS = new Map<OpDef, Writer>([
  [nc.load, (body, op, context) => memoryOf(op, context).load(body, op)],
  [nc.store, (body, op, context) => memoryOf(op, context).store(body, op)],
  [nc.atomic, (body, op, context) => memoryOf(op, context).atomic(body, op)],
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
  intern(WRITERS, body.ir.def(op), arithmeticWriter)(body, op, context);
}

function writeCall(body: Body, op: Op, { module, signatures }: Context): void {
  const { ir } = body;
  const callee = module.symbols.get(ir.attrs(op).symbol("callee")!)!;
  const { parameters, result } =
    (isKernel(ir, callee) ? undefined : signatures.get(callee)) ??
    ir.fail(op, `WGSL cannot call '${fromByteString(symbolName(ir, callee))}', which is a kernel or has no body`);
  const args = parameters.map((pack) => {
    const scalars = pack.selectors.map((_, i) => body.operand(op, pack.start + i));
    return packed(pack, scalars);
  });
  const expression = call(module.symbolNames.get(callee)!, ...args);
  body.settleLoads();
  if (result) {
    const { text } = body.named(expression, ir.result(op));
    for (const [i, selector] of result.selectors.entries()) body.bind(ir.result(op, i), name(text + selector));
  } else body.line(`${expression.text};`);
}
