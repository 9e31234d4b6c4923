// How many bytes can be read at a pointer without leaving its object. Alignment alone proves nothing.
import * as llvm from "../../dialects/llvm/index.ts";
import { attachSlotModels, views } from "../../dialects/slots/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { attrsAt, symbolsOf } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";

const MAX_VIEWS = 16;

export interface Readable {
  readonly size: number;
  /** The object is the function's own. */
  readonly isSlot: boolean;
}

/** Make one for each pass. */
export class ReadableBytes {
  private readonly symbols = new Map<Op, Map<string, Op>>();

  constructor(private readonly ir: Ir) {
    attachSlotModels();
  }

  at(pointer: Value, layout: DataLayout): Readable {
    const { ir } = this;
    let base = pointer;
    let offset = 0;
    for (let op = ir.definingOp(base), steps = 0; op && steps < MAX_VIEWS; op = ir.definingOp(base), steps++) {
      const step = views.of(ir.def(op))?.(ir, op, layout);
      if (step === undefined) break;
      [base, offset] = [ir.operand(op, 0), offset + step];
    }
    const op = ir.definingOp(base);
    const isSlot = op !== undefined && ir.def(op) === llvm.alloca;
    const size = isSlot ? this.slotSize(op, layout) : op ? this.globalSize(op, layout) : this.parameterSize(base);
    return { size: offset < 0 ? 0 : size - offset, isSlot };
  }

  private slotSize(alloca: Op, layout: DataLayout): number {
    const { ir } = this;
    return (llvm.constantInteger(ir, ir.operand(alloca, 0)) ?? 0) * layout.stride(llvm.accessedType(ir, alloca));
  }

  private globalSize(op: Op, layout: DataLayout): number {
    const { ir } = this;
    if (ir.def(op) !== llvm.addressof) return 0;
    const table = ir.enclosing(op, Trait.SymbolTable)!;
    const symbol = intern(this.symbols, table, () => symbolsOf(ir, table)).get(ir.attrs(op).symbol("global_name")!);
    const type = symbol && ir.attrs(symbol).typeAt("global_type");
    return type ? layout.storeSize(type) : 0;
  }

  private parameterSize(arg: Value): number {
    const { ir } = this;
    const block = ir.definingBlock(arg);
    const func = ir.ownerOf(ir.regionOf(block));
    if (!ir.def(func).has(Trait.Function) || ir.body(func) !== block) return 0;
    return attrsAt(ir, func, "arg_attrs", ir.position(arg)).int("llvm.dereferenceable") ?? 0;
  }
}
