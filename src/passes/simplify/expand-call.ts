// Puts a copy of a function's body in the place of one call.
import * as cf from "../../dialects/cf/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import { boolAttr, intAttr, typeAttr } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import { dict } from "../../ir/dict.ts";
import { attrsAt } from "../../ir/functions.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { i64 } from "../../ir/types.ts";

export function expandCall(ir: Ir, call: Op, callee: Op, caller: Op): void {
  const b = new Builder(ir).before(call);
  const firstNew = ir.opLimit;
  const cloner = new Cloner(ir);
  for (const [i, arg] of ir.args(ir.body(callee)).entries())
    cloner.values.set(arg, argumentFor(b, callee, i, ir.operand(call, i)));
  const holder = b.op(scf.executeRegion, [], ir.types(ir.results(call)));
  const blocks = cloner.region(ir.region(callee), ir.region(holder));
  const returns = blocks.map((block) => ir.lastOp(block)!).filter((op) => ir.def(op).has(Trait.Return));
  hoistSlots(ir, firstNew, [blocks[0], ir.blockOf(call)], ir.body(caller));

  if (blocks.length === 1 && returns.length) {
    ir.replaceOp(call, ir.operands(returns[0]));
    ir.erase(returns[0]);
    ir.moveOps(ir.firstOp(blocks[0]), ir.blockOf(holder), holder);
  } else if (ir.def(ir.parent(call)!).has(Trait.SingleBlock)) {
    for (const op of returns) ir.setDef(op, scf.yieldOp);
    ir.replaceOp(call, ir.results(holder));
    return;
  } else {
    const branch = ir.def(callee).dialect === "llvm" ? llvm.br : cf.br;
    const rest = ir.splitBlock(call);
    b.after(holder).branch(branch, [], [blocks[0]]);
    ir.moveBlocks(ir.region(holder), ir.regionOf(rest), rest);
    ir.replaceOp(
      call,
      ir.results(call).map((result) => ir.addArg(rest, ir.type(result))),
    );
    for (const op of returns) {
      b.before(op).branch(branch, [], [rest], [ir.operands(op)]);
      ir.erase(op);
    }
  }
  ir.erase(holder);
}

/** A `byval` parameter points to the callee's own copy. */
function argumentFor(b: Builder, callee: Op, position: number, operand: Value): Value {
  const { ir } = b;
  const attrs = attrsAt(ir, callee, "arg_attrs", position);
  const type = attrs.typeAt("llvm.byval");
  if (!type) return operand;
  const layout = dataLayoutOf(ir, callee);
  const number = (value: number): Value => b.value(llvm.constant, [], i64, dict({ value: intAttr(i64, value) }));
  const alignment = intAttr(i64, attrs.int("llvm.align") ?? layout.alignment(type));
  const copy = b.value(llvm.alloca, [number(1)], ir.type(operand), dict({ elem_type: typeAttr(type), alignment }));
  b.op(llvm.memcpy, [copy, operand, number(layout.stride(type))], [], dict({ isVolatile: boolAttr(false) }));
  return copy;
}

/** Moves the new stack slots of fixed size in these blocks to the caller's entry, so that a loop does not make them anew. */
function hoistSlots(ir: Ir, firstNew: number, blocks: readonly Block[], entry: Block): void {
  for (let op = firstNew as Op; op < ir.opLimit; op++) {
    if (ir.def(op) !== llvm.alloca && ir.def(op) !== memref.alloca) continue;
    const sizes = ir.operands(op);
    if (!blocks.includes(ir.blockOf(op)) || !sizes.every((size) => ir.constant(size))) continue;
    for (const moved of [op, ...sizes.map((size) => ir.definingOp(size)!)]) ir.insert(moved, entry, ir.firstOp(entry));
  }
}
