// Replaces each pointer of a function by its address: a constant where possible, else a tag and an offset.

import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Block, Edge, Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { i32, intType, type PointerType } from "../../ir/types.ts";
import type { Predicate } from "../../numeric/integer.ts";
import { concatMap } from "../../support/lists.ts";
import { type Address, type AddressBuild, addressIn, startOf } from "./addresses.ts";
import { decode, encode } from "./encoding.ts";
import { unitOf } from "./offsets.ts";
import type { RootTable } from "./root-table.ts";
import { WORD } from "./roots.ts";
import type { Trace } from "./trace.ts";

export const isPointer = (ir: Ir, value: Value): boolean => ir.type(value).kind === "pointer";

export class Pointers {
  private readonly ir: Ir;
  private readonly addresses = new Map<Value, Address>();

  constructor(
    private readonly build: AddressBuild,
    private readonly layout: DataLayout,
    private readonly table: RootTable,
    private readonly trace: Trace,
  ) {
    this.ir = build.ir;
  }

  /** For an op that needs to know where the pointer points. */
  traced(op: Op, pointer: Value): Address {
    const address = this.addressOf(pointer);
    const lost = address.roots.find((root) => root.space === "untraced");
    if (!lost) return address;
    const problem = `this pointer cannot be traced to a buffer or variable: it comes from ${lost.description}`;
    const advice = "a shader has no addresses, so keep an index in its place";
    return this.ir.fail(op, `${problem}; ${advice}`, [this.ir.note(lost.origin, "the pointer comes from here")]);
  }

  /** Whether its roots may include some that it only shares a variable with. */
  isRecalled(pointer: Value): boolean {
    return this.trace.of(pointer).isRecalled;
  }

  /** What has no entry is the start of its root, or else undefined. */
  private addressOf(pointer: Value): Address {
    const known = this.addresses.get(pointer);
    if (known) return known;
    return startOf(this.trace.of(pointer).roots[0] ?? this.table.null);
  }

  private tag(address: Address): Value {
    return address.tag ?? this.build.word(address.roots.length && this.table.tagOf(address.roots[0]));
  }

  /** The values that carry `pointer` to `merged`, a block argument or select: a tag if it needs one, and an offset. */
  private carry(pointer: Value, merged: Value): Value[] {
    const [address, { roots, unit }] = [this.addressOf(pointer), this.trace.of(merged)];
    const offset = this.build.count(address, unit);
    return roots.length > 1 ? [this.tag(address), offset] : [offset];
  }

  private receive(merged: Value, parts: readonly Value[]): void {
    const { roots, unit } = this.trace.of(merged);
    this.ir.inheritName(parts.at(-1)!, merged);
    this.addresses.set(merged, addressIn({ roots, tag: parts.at(-2) }, parts.at(-1), unit));
  }

  /** The parts of pointers follow a block's other arguments, in order. The pointers themselves go later. */
  enterBlock(block: Block): void {
    const { ir } = this;
    for (const arg of ir.args(block).filter((each) => isPointer(ir, each))) {
      const tag = this.trace.of(arg).roots.length > 1 ? [ir.addArg(block, i32)] : [];
      this.receive(arg, [...tag, ir.addArg(block, i32)]);
    }
  }

  extendEdge(edge: Edge): void {
    const { ir } = this;
    if (!ir.edgeArgCount(edge)) return;
    const pointers = ir.args(ir.target(edge)).filter((arg) => isPointer(ir, arg));
    const parts = concatMap(pointers, (arg) => this.carry(ir.edgeArg(edge, ir.position(arg)), arg));
    if (parts.length) ir.setEdgeArgs(edge, [...ir.edgeArgs(edge), ...parts]);
  }

  /** An untraced pointer may be kept in memory, since whatever loads it again is untraced too. */
  toBits(pointer: Value): Value {
    const address = this.addressOf(pointer);
    return encode(this.build, this.layout, address, this.tag(address), this.ir.type(pointer) as PointerType);
  }

  /** Gives the op's result the address that `bits` stand for. */
  fromBits(op: Op, bits: Value): void {
    const { ir, build } = this;
    const integer = build.resize(bits, intType(this.layout.bitSize(ir.resultType(op))));
    this.addresses.set(ir.result(op), decode(build, op, integer, this.trace.of(ir.result(op)), this.table.tagOf));
  }

  /** Lowers an op that computes on pointers and touches no memory. False for any other. */
  lower(op: Op): boolean {
    const { ir, build } = this;
    const result = ir.result(op);
    switch (ir.def(op)) {
      case llvm.alloca:
      case llvm.addressof:
      case llvm.zero:
        return true;
      case llvm.getelementptr:
        this.addresses.set(result, build.offsetBy(this.addressOf(ir.operand(op, 0)), this.trace.offsetOf(op)));
        return true;
      case llvm.addrspacecast:
      case llvm.bitcast:
        this.addresses.set(result, this.addressOf(ir.operand(op, 0)));
        return true;
      case llvm.freeze:
        this.receive(
          result,
          this.carry(ir.operand(op, 0), result).map((part) => build.value(llvm.freeze, [part])),
        );
        return true;
      case arith.select: {
        const [chosen, otherwise] = [1, 2].map((arm) => this.carry(ir.operand(op, arm), result));
        this.receive(
          result,
          chosen.map((part, i) => build.select(ir.operand(op, 0), part, otherwise[i])),
        );
        return true;
      }
      case llvm.inttoptr:
        this.fromBits(op, ir.operand(op, 0));
        return true;
      case llvm.ptrtoint:
        this.traced(op, ir.operand(op, 0));
        ir.replaceUses(result, build.resize(this.toBits(ir.operand(op, 0)), ir.type(result)));
        return true;
      case llvm.icmp:
        ir.replaceUses(result, this.compare(op));
        return true;
      default:
        return ir.def(op).has(Trait.Undefined);
    }
  }

  private compare(op: Op): Value {
    const { ir, build } = this;
    const [a, b] = ir.operands(op).map((pointer) => this.traced(op, pointer));
    const predicate = ir.attrs(op).keyword("predicate")!.replace(/^u/, "s") as Predicate;
    const unit = Math.min(WORD, a.unit, b.unit, unitOf(a.constant), unitOf(b.constant));
    const byOffset = build.compare(predicate, build.count(a, unit), build.count(b, unit));
    if (a.roots.length === 1 && b.roots.length === 1 && a.roots[0] === b.roots[0]) return byOffset;
    const first = this.tag(a);
    const second = this.tag(b);
    return build.select(build.compare("eq", first, second), byOffset, build.compare(predicate, first, second));
  }
}
