// Makes one flat module of the code that runs on the device.
import * as builtin from "../../dialects/builtin/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as gpu from "../../dialects/gpu/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import { denseArrayAttr, stringAttr, symbolAttr } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { dict } from "../../ir/dict.ts";
import { signatureOf, symbolName, symbolsOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { SEGMENT_SIZES } from "../../ir/segments.ts";
import { i32, type MemRefType, memRefType } from "../../ir/types.ts";

/** Where there is a `gpu.module`, what stands outside belongs to the host, and goes. */
export function keepDeviceCode(ir: Ir, root: Op): void {
  const modules: Op[] = [];
  ir.walk(root, (op) => {
    if (ir.def(op) === gpu.module) modules.push(op);
    return ir.def(op) === builtin.module ? undefined : "skip";
  });
  if (!modules.length) return;
  const host = ir.ops(ir.body(root));
  const taken = new Set<string>();
  for (const module of modules) {
    renameClashes(ir, module, taken);
    for (const op of ir.ops(ir.body(module))) if (ir.def(op) === gpu.func) makePlain(ir, op);
    ir.moveOps(ir.firstOp(ir.body(module)), ir.body(root));
    ir.setAttr(root, "dlti.dl_spec", ir.attr(module, "dlti.dl_spec") ?? ir.attr(root, "dlti.dl_spec"));
  }
  for (const op of host) ir.erase(op);
}

/** Makes a `gpu.func` a `func.func`, which allocates what were its attributions. */
function makePlain(ir: Ir, op: Op): void {
  const entry = ir.body(op);
  const b = new Builder(ir).atStart(entry);
  b.loc = ir.loc(op);
  for (const [space, args] of Object.entries(gpu.attributionsOf(ir, op))) {
    for (const arg of args) {
      const type = ir.type(arg) as MemRefType;
      const placed = memRefType(
        type.shape,
        type.element,
        type.layout,
        gpu.addressSpace.of(space as "workgroup" | "private"),
      );
      const memory = b.value(memref.alloca, [], placed, dict({ [SEGMENT_SIZES]: denseArrayAttr(i32, [0, 0]) }));
      ir.replaceUses(arg, placed === type ? memory : b.value(memref.memorySpaceCast, [memory], type));
    }
  }
  ir.setArgs(entry, ir.args(entry).slice(0, signatureOf(ir, op).inputs.length));
  ir.walk(op, (inner) => ir.def(inner) === gpu.returnOp && ir.setDef(inner, func.returnOp));
  const attrs = ir.attrs(op).filter((name) => !/^(known|workgroup|private)_/.test(name));
  ir.setAttrs(op, attrs.with(nc.WORKGROUP_SIZE, ir.attr(op, "known_block_size") ?? attrs.get(nc.WORKGROUP_SIZE)));
  ir.setDef(op, func.func);
}

/** A symbol whose name an earlier module has gets its own module's name in front. */
function renameClashes(ir: Ir, module: Op, taken: Set<string>): void {
  const symbols = symbolsOf(ir, module);
  const renamed = new Map<string, string>();
  for (const [name, symbol] of symbols) {
    let fresh = name;
    while (taken.has(fresh) || (fresh !== name && symbols.has(fresh))) fresh = `${symbolName(ir, module)}_${fresh}`;
    taken.add(fresh);
    if (fresh !== name) renamed.set(name, fresh);
    ir.setAttr(symbol, "sym_name", stringAttr(fresh));
  }
  if (!renamed.size) return;
  ir.walk(module, (op) => {
    for (const [key, attr] of ir.attrs(op).entries()) {
      const fresh = attr.kind === "symbol" ? renamed.get(attr.name) : undefined;
      if (fresh) ir.setAttr(op, key, symbolAttr(fresh));
    }
  });
}
