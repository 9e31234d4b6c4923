// Atomic and volatile accesses to roots. Each is one access of the word that holds its bytes.
import * as llvm from "../../dialects/llvm/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { i32, type Type } from "../../ir/types.ts";
import { ALL_MEMORY, synchronize } from "../builtins/library/work-items.ts";
import type { Address, AddressBuild } from "./addresses.ts";
import { type Root, WORD } from "./roots.ts";
import { applyUpdate, NATIVE_UPDATES, untilExchanged } from "./updates.ts";
import type { WordCodec } from "./values.ts";
import type { Place, Words } from "./words.ts";

const RELEASING = ["release", "acq_rel", "seq_cst"];
const ACQUIRING = ["acquire", "acq_rel", "seq_cst"];

/** What a store, `atomicrmw` or `cmpxchg` leaves in memory that held `old`. */
export function updated(build: AddressBuild, op: Op, old: Value, operands: readonly Value[]): Value {
  const { ir } = build;
  if (ir.def(op) === llvm.cmpxchg) return build.select(build.compare("eq", old, operands[0]), operands[1], old);
  return applyUpdate(ir.attrs(op).keyword("bin_op") ?? "xchg", build, old, operands[0]);
}

export class OrderedAccesses {
  private readonly ir: Ir;
  private readonly build: AddressBuild;

  constructor(
    private readonly memory: Words,
    private readonly codec: WordCodec,
    private readonly layout: DataLayout,
  ) {
    this.build = memory.build;
    this.ir = memory.build.ir;
  }

  /** `operands` are the op's values, and `type` theirs. Gives the old value, unless the op is a store. */
  lower(op: Op, address: Address, type: Type, operands: readonly Value[]): Value | undefined {
    const { ir, memory } = this;
    const place = memory.place(address);
    this.checkWhole(op, type, place);
    const ordering = ir.attrs(op).keyword("ordering") ?? ir.attrs(op).keyword("success_ordering");
    if (RELEASING.includes(ordering!) && ir.def(op) !== llvm.load) this.fence();
    const [word] = memory.dispatch(address, ir.def(op) === llvm.store ? [] : [i32], (root) => {
      const isAtomic = ordering !== undefined && root.isShared;
      if (ir.def(op) !== llvm.load) return this.write(op, root, place, type, operands, isAtomic);
      return [isAtomic ? this.atomicLoad(root, place) : memory.load(root, place.index, true)];
    });
    if (ACQUIRING.includes(ordering!) && ir.def(op) !== llvm.store) this.fence();
    return word && this.field(word, place, type);
  }

  private checkWhole(op: Op, type: Type, { most }: Place): void {
    const { ir } = this;
    const size = this.layout.storeSize(type);
    if (size !== 3 && most + size <= WORD) return;
    const isAtomic = ir.attrs(op).has("ordering") || ir.def(op) === llvm.cmpxchg;
    const access = `${isAtomic ? "an atomic" : "a volatile"} access of ${8 * size} bits ('${llvm.accessedType(ir, op)}')`;
    const problem = size === 3 || size > WORD ? access : `${access} that is not aligned`;
    const advice = isAtomic ? "use 32-bit atomics" : "drop 'volatile', or access the words one by one";
    ir.fail(op, `${problem} cannot be done whole in a shader, which has only aligned 32-bit accesses; ${advice}`);
  }

  private fence(): void {
    synchronize(this.build, "invocation", ALL_MEMORY);
  }

  private atomicLoad(root: Root, { index }: Place): Value {
    return this.memory.atomic("load", root, index, this.build.word(0));
  }

  private field(word: Value, { shift }: Place, type: Type): Value {
    return this.codec.fromWords([this.build.shrU(word, shift)], type);
  }

  /** Gives the old word, unless the op is a store. */
  private write(op: Op, root: Root, place: Place, type: Type, operands: readonly Value[], isAtomic: boolean): Value[] {
    const { ir, memory } = this;
    const isStore = ir.def(op) === llvm.store;
    if (this.layout.storeSize(type) === WORD && isStore && !isAtomic) {
      memory.store(root, place.index, this.codec.toWords(operands[0])[0].bits, true);
      return [];
    }
    const old =
      (root.isShared && this.native(op, root, place, type, operands)) || this.update(op, root, place, type, operands);
    return isStore ? [] : [old];
  }

  private native(op: Op, root: Root, { index }: Place, type: Type, operands: readonly Value[]): Value | undefined {
    const { ir, layout } = this;
    const kind =
      ir.def(op) === llvm.cmpxchg ? "compare_exchange" : NATIVE_UPDATES[ir.attrs(op).keyword("bin_op") ?? "xchg"];
    const isOrderless = kind === "exchange" || kind === "compare_exchange";
    if (!kind || layout.storeSize(type) !== WORD || (layout.bigEndian && !isOrderless)) return undefined;
    const words = operands.map((operand) => this.codec.toWords(operand)[0].bits);
    return this.memory.atomic(kind, root, index, ...words.reverse());
  }

  private update(op: Op, root: Root, place: Place, type: Type, operands: readonly Value[]): Value {
    const { build, memory } = this;
    const { index, shift } = place;
    const replaced = (word: Value): Value => {
      const [{ bits, mask }] = this.codec.toWords(updated(build, op, this.field(word, place, type), operands));
      return build.or(build.and(word, build.not(build.shl(build.word(mask), shift))), build.shl(bits, shift));
    };
    if (root.isShared) {
      const guess = memory.freeze(this.atomicLoad(root, place));
      return untilExchanged(build, guess, (old) => memory.atomic("compare_exchange", root, index, replaced(old), old));
    }
    const old = memory.freeze(memory.load(root, index));
    memory.store(root, index, replaced(old));
    return old;
  }
}
