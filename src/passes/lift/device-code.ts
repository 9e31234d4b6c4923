// Makes one flat module of the code that runs on the device.
import * as builtin from "../../dialects/builtin/index.ts";
import * as gpu from "../../dialects/gpu/index.ts";
import { stringAttr, symbolAttr } from "../../ir/attributes.ts";
import { symbolName, symbolsOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";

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
    ir.moveOps(ir.firstOp(ir.body(module)), ir.body(root));
    ir.setAttr(root, "dlti.dl_spec", ir.attr(module, "dlti.dl_spec") ?? ir.attr(root, "dlti.dl_spec"));
  }
  for (const op of host) ir.erase(op);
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
