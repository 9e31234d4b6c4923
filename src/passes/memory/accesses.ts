// Lowers the loads, stores, atomics and copies of one function to accesses of its roots.
import type { KnownBits } from "../../analysis/known-bits.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as nc from "../../dialects/nc/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { isOrdered } from "../../ir/effects.ts";
import { isKernel } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { i32, intType, type Type, widthOf } from "../../ir/types.ts";
import { type Address, type AddressBuild, addressIn } from "./addresses.ts";
import { Copier, type Source, STRAIGHT_BYTES } from "./copies.ts";
import { OrderedAccesses, updated } from "./ordered.ts";
import { isPointer, type Pointers } from "./pointers.ts";
import { type Root, WORD } from "./roots.ts";
import { StoreQueue } from "./stores.ts";
import { WordCodec } from "./values.ts";
import { isWholeWords, type Words } from "./words.ts";

export class Accesses {
  private readonly ir: Ir;
  private readonly build: AddressBuild;
  private readonly stores: StoreQueue;
  private readonly codec: WordCodec;
  private readonly copier: Copier;
  private readonly ordered: OrderedAccesses;
  private isSynchronizing: boolean | undefined = undefined;

  constructor(
    private readonly func: Op,
    private readonly memory: Words,
    private readonly pointers: Pointers,
    private readonly layout: DataLayout,
    private readonly known: KnownBits,
  ) {
    this.build = memory.build;
    this.ir = memory.build.ir;
    this.stores = new StoreQueue(memory);
    this.codec = new WordCodec(this.build, layout);
    this.copier = new Copier(memory, this.stores);
    this.ordered = new OrderedAccesses(memory, this.codec, layout);
  }

  /** Comes before whatever may see or change memory unseen, and at the end of a block. */
  settle(): void {
    this.stores.flush();
    this.memory.forgetLoads();
  }

  /** False for an op that is no access. */
  lower(op: Op): boolean {
    const def = this.ir.def(op);
    if (def === llvm.load || def === llvm.store || def === llvm.atomicrmw || def === llvm.cmpxchg) this.access(op);
    else if (def === llvm.memcpy || def === llvm.memmove || def === llvm.memset) this.copy(op);
    else return false;
    return true;
  }

  private access(op: Op): void {
    const { ir, layout } = this;
    const def = ir.def(op);
    const pointer = llvm.accessedPointer(ir, op);
    const traced = def === llvm.load ? this.pointers.traced(op, pointer) : this.writable(op, pointer);
    const address = this.build.anchored(traced, llvm.alignmentOf(ir, op, layout));
    const type = this.bitsType(op);
    const values = def === llvm.store ? [ir.operand(op, 0)] : ir.operands(op).slice(1);
    const operands = values.map((value) => (isPointer(ir, value) ? this.storedPointer(op, value, address) : value));
    const old = this.isObserved(op, address, type)
      ? this.orderedAccess(op, address, type, operands)
      : this.plainAccess(op, address, type, operands);
    if (old === undefined) return;
    if (llvm.accessedType(ir, op).kind === "pointer") this.pointers.fromBits(op, old);
    else if (def === llvm.cmpxchg) this.replacePair(op, old);
    else ir.replaceUses(ir.result(op), old);
  }

  private bitsType(op: Op): Type {
    const type = llvm.accessedType(this.ir, op);
    if (type.kind === "pointer" && this.ir.def(op) !== llvm.cmpxchg) return intType(this.layout.bitSize(type));
    if (type.kind === "int" || type.kind === "float") return type;
    return this.ir.fail(op, `a shader cannot do this '${this.ir.def(op).name}' of the type '${type}'`);
  }

  /** Whether the access must be done whole. In an invocation's own memory, a volatile one just stays volatile if it can. */
  private isObserved(op: Op, address: Address, type: Type): boolean {
    if (!isOrdered(this.ir, op) && this.ir.def(op) !== llvm.cmpxchg) return false;
    return address.roots.some((root) => root.isShared) || (widthOf(type) === 32 && isWholeWords(address, WORD));
  }

  private orderedAccess(op: Op, address: Address, type: Type, operands: readonly Value[]): Value | undefined {
    this.settle();
    const old = this.ordered.lower(op, address, type, operands);
    this.settle();
    return old;
  }

  private plainAccess(op: Op, address: Address, type: Type, operands: readonly Value[]): Value | undefined {
    const def = this.ir.def(op);
    if (def === llvm.store) return void this.store(address, operands[0]);
    const size = this.layout.storeSize(type);
    this.stores.flushTouching(address, size);
    const old = this.codec.fromWords(this.memory.read(address, size), type);
    if (def !== llvm.load) this.store(address, updated(this.build, op, old, operands));
    return old;
  }

  private store(address: Address, value: Value): void {
    // The bytes that are there already are as good an undefined value as any.
    if (this.ir.isUndefined(value)) return;
    const size = this.layout.storeSize(this.ir.type(value));
    this.stores.add(address, size, this.codec.toWords(isWholeWords(address, size) ? value : this.memory.freeze(value)));
  }

  /** `split-composites` leaves a `cmpxchg` no use but to extract its old value. */
  private replacePair(cmpxchg: Op, old: Value): void {
    const { ir } = this;
    for (const user of ir.uses(ir.result(cmpxchg)).map((use) => ir.user(use))) {
      if (ir.def(user) !== llvm.extractvalue || ir.attrs(user).ints("position")![0] !== 0) {
        ir.fail(user, "the result of a cmpxchg is used whole here; run split-composites first");
      }
      ir.replaceOp(user, [old]);
    }
  }

  private storedPointer(op: Op, pointer: Value, address: Address): Value {
    const outside = address.roots.find((root) => root.space === "storage" || root.space === "parameter");
    const mayBeOwn =
      this.pointers.isRecalled(llvm.accessedPointer(this.ir, op)) &&
      address.roots.some((root) => root.space === "private");
    if (outside && !mayBeOwn && !this.ir.definedBy(pointer, llvm.zero) && !this.ir.isUndefined(pointer)) {
      const problem = `a pointer is stored in a buffer, ${outside.description}, but a shader's pointers have no addresses`;
      this.ir.fail(op, `${problem}; store an index in its place`);
    }
    return this.pointers.toBits(pointer);
  }

  /** The address without the roots that no valid program writes. */
  private writable(op: Op, pointer: Value): Address {
    const address = this.pointers.traced(op, pointer);
    for (const root of address.roots) this.checkGlobal(op, root);
    const roots = address.roots.filter((root) => root.space !== "constant");
    if (roots.length === address.roots.length) return address;
    if (!roots.length) this.ir.fail(op, `this writes to ${address.roots[0].description}, which is constant`);
    return addressIn({ roots, tag: address.tag }, address.base, address.unit, address.constant);
  }

  /** Each invocation gets its own copy of a global, which is right only if none can tell. */
  private checkGlobal(op: Op, { space, origin, description }: Root): void {
    const { ir, func } = this;
    if (space !== "private" || ir.def(origin) !== llvm.global) return;
    const isUnshared = (): boolean => !ir.attrs(origin).int("addr_space") && !this.synchronizes();
    if (isKernel(ir, func) && (ir.attrs(origin).has("thread_local_") || isUnshared())) return;
    const problem = `this writes to ${description}, but a shader has no global that is shared or outlives it`;
    ir.fail(op, `${problem}; pass it as a buffer`, [ir.note(origin, "the global is declared here")]);
  }

  private synchronizes(): boolean {
    const { ir } = this;
    if (this.isSynchronizing === undefined) {
      this.isSynchronizing = false;
      ir.walk(this.func, (op) => {
        this.isSynchronizing ||=
          ir.def(op) === nc.barrier || ir.def(op) === llvm.cmpxchg || ir.attrs(op).has("ordering");
      });
    }
    return this.isSynchronizing;
  }

  private copy(op: Op): void {
    const { ir, build } = this;
    const [destination, second, length] = ir.operands(op);
    const to = build.aligned(this.writable(op, destination), llvm.operandAlignment(ir, op, 0));
    const from: Source =
      ir.def(op) === llvm.memset
        ? { fill: this.codec.bytes.splat(this.memory.freeze(second), i32) }
        : build.aligned(this.pointers.traced(op, second), llvm.operandAlignment(ir, op, 1));
    const size = ir.constantBits(length);
    if (isOrdered(ir, op)) this.settle();
    if (size !== undefined && size <= STRAIGHT_BYTES) this.copier.short(to, from, Number(size));
    else {
      const granule = this.known.trailingZeros(length) >= 2 ? WORD : 1;
      const count = widthOf(ir.type(length)) > 32 ? build.lowWord(length) : build.resize(length, i32);
      this.copier.long(to, from, count, granule, ir.def(op) === llvm.memmove);
    }
    if (isOrdered(ir, op)) this.settle();
  }
}
