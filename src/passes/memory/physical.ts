// Legalizes memory for a target that has pointers.
//
// Accesses of types that it lacks become pieces that touch no other byte, and whatever is laid out by such a type is
// laid out by bytes. Of the rest, only what core SPIR-V has no instruction for changes.
import { KnownBits } from "../../analysis/known-bits.ts";
import { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Vocabulary } from "../../dialects/vocabulary.ts";
import { intAttr, unitAttr } from "../../ir/attributes.ts";
import { type DataLayout, dataLayoutOf } from "../../ir/data-layout.ts";
import { type Dict, dict } from "../../ir/dict.ts";
import { isOrdered } from "../../ir/effects.ts";
import type { Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { i1, i64, intType, structType, type Type } from "../../ir/types.ts";
import { Bytes, bytesType } from "../../rewrite/bytes.ts";
import type { Target } from "../../target/target.ts";
import { type Legality, legalityOf } from "../composites/legality.ts";
import { ByteLayouts } from "./byte-layouts.ts";
import { repeat } from "./copies.ts";
import { isOwnMemory, loadPiece, storePiece } from "./pieces.ts";
import { applyUpdate, NATIVE_UPDATES, untilExchanged } from "./updates.ts";

const MAX_STRAIGHT_ACCESSES = 16;

export function legalizeAccesses(ir: Ir, root: Op, target: Target): void {
  const legalizer = new Legalizer(ir, dataLayoutOf(ir, root), target);
  ir.walkShapes(root, (op) => {
    const shape = ir.notedShape(op);
    legalizer.visit(op);
    // Its shape alone says whether an op is legal, and any change or erasure takes that away.
    return ir.notedShape(op) === shape;
  });
}

class Legalizer {
  private readonly build: Build;
  private readonly bytes: Bytes;
  private readonly known: KnownBits;
  private readonly legality: Legality;
  private readonly layouts: ByteLayouts;
  /** The sizes of the target's scalar accesses, largest first. */
  private readonly sizes: readonly number[];

  constructor(
    private readonly ir: Ir,
    private readonly layout: DataLayout,
    private readonly target: Target,
  ) {
    this.build = new Build(ir);
    this.bytes = new Bytes(new Vocabulary(this.build), layout);
    this.known = new KnownBits(ir);
    this.legality = legalityOf(target, layout);
    this.layouts = new ByteLayouts(this.build, layout, target);
    this.sizes = [...target.accesses.keys()].map((width) => width / 8).sort((a, b) => b - a);
  }

  visit(op: Op): void {
    const { ir } = this;
    const def = ir.def(op);
    if (def.has(Trait.Function | Trait.Call)) return void this.layouts.parameters(op);
    if (def.dialect !== "llvm") return;
    this.build.before(op);
    if (def === llvm.load || def === llvm.store) this.access(op);
    else if (def === llvm.atomicrmw || def === llvm.cmpxchg) this.atomic(op);
    else if (def === llvm.memset || def === llvm.memmove) this.fill(op);
    else if (def === llvm.getelementptr) this.layouts.getelementptr(op);
    else if (def === llvm.alloca) this.layouts.alloca(op);
    else if (def === llvm.global) this.layouts.global(op);
    ir.checkGrowth(op);
  }

  private isWhole(type: Type): boolean {
    return this.legality.stores(type) || (type.kind === "int" && this.target.accesses.has(type.width));
  }

  /** Offsets and sizes that cover `size` bytes, largest first. */
  private cover(size: number): [offset: number, size: number][] {
    const pieces: [number, number][] = [];
    for (let offset = 0; offset < size; offset += pieces.at(-1)![1]) {
      pieces.push([offset, this.sizes.find((each) => each <= size - offset)!]);
    }
    return pieces;
  }

  private refuse(op: Op): never {
    const access = `a volatile or atomic access of '${llvm.accessedType(this.ir, op)}'`;
    return this.ir.fail(op, `${access} cannot be done whole on this target; use a type that it has`);
  }

  private access(op: Op): void {
    const { ir, build, bytes, layout } = this;
    const type = llvm.accessedType(ir, op);
    if (this.isWhole(type)) return;
    const pieces = this.cover(layout.storeSize(type));
    if (pieces.length > 1 && isOrdered(ir, op) && !isOwnMemory(ir, op)) this.refuse(op);
    if (ir.def(op) === llvm.load) {
      const loaded = pieces.map(([offset, size]) => ({
        offset,
        value: loadPiece(build, layout, op, offset, bytesType(size)),
      }));
      return void ir.replaceOp(op, [bytes.assemble(loaded, type)]);
    }
    for (const [offset, size] of pieces) {
      storePiece(build, layout, op, offset, bytes.extract(ir.operand(op, 0), offset, bytesType(size)));
    }
    ir.erase(op);
  }

  private atomic(op: Op): void {
    const { ir, build, bytes } = this;
    const type = llvm.accessedType(ir, op);
    const integer = intType(this.layout.bitSize(type));
    if (!this.legality.stores(integer)) this.refuse(op);
    const kind = ir.attrs(op).keyword("bin_op");
    if (!kind || (NATIVE_UPDATES[kind] && this.legality.stores(type))) return;
    const [pointer, operand] = ir.operands(op);
    const attrs = this.exchangeAttrs(op);
    // A wrong first guess only costs a turn, and needs no load.
    const old = untilExchanged(build, build.int(integer, 0), (expected) => {
      const wanted = bytes.toInteger(applyUpdate(kind, build, bytes.fromInteger(expected, type), operand));
      const pair = build.value(llvm.cmpxchg, [pointer, expected, wanted], structType([integer, i1]), attrs);
      return bytes.ops.part(pair, 0, integer);
    });
    ir.replaceOp(op, [bytes.fromInteger(old, type)]);
  }

  private exchangeAttrs(atomicrmw: Op): Dict {
    const { ir } = this;
    const ordering = ir.attrs(atomicrmw).find("ordering", "enum")!;
    return dict({
      success_ordering: ordering,
      failure_ordering: ordering.family.of("monotonic"),
      syncscope: ir.attr(atomicrmw, "syncscope"),
      alignment: intAttr(i64, llvm.alignmentOf(ir, atomicrmw, this.layout)),
    });
  }

  /** A memset or memmove, in the largest elements that its alignment and length allow. */
  private fill(op: Op): void {
    const { ir, build } = this;
    const [to, second, length] = ir.operands(op);
    const isMove = ir.def(op) === llvm.memmove;
    const alignment = Math.min(llvm.operandAlignment(ir, op, 0), isMove ? llvm.operandAlignment(ir, op, 1) : Infinity);
    const size = this.sizes.find((each) => each <= alignment && each <= 2 ** this.known.trailingZeros(length))!;
    const attrs = dict({ volatile_: isOrdered(ir, op) ? unitAttr : undefined });
    const element = bytesType(size);
    const filler = isMove ? undefined : this.bytes.splat(second, element);
    const read = (at: llvm.GepIndex): Value =>
      filler ?? llvm.buildLoad(build, element, llvm.buildGep(build, second, element, [at]), size, attrs);
    const write = (at: llvm.GepIndex, value: Value): Op =>
      llvm.buildStore(build, value, llvm.buildGep(build, to, element, [at]), size, attrs);
    const known = Number(ir.constantBits(length));
    if (known / size <= MAX_STRAIGHT_ACCESSES) {
      const values = Array.from({ length: known / size }, (_, i) => read({ constant: i }));
      for (const [i, value] of values.entries()) write({ constant: i }, value);
      return void ir.erase(op);
    }
    const { offsetType } = this.layouts;
    const count = build.shrU(build.resize(length, offsetType), BigInt(Math.log2(size)));
    const loop = (backwards: boolean) => (): Value[] => {
      repeat(build, count, backwards, (value) => write({ value }, read({ value })));
      return [];
    };
    if (isMove) build.if(this.startsWithin(to, second, length), [], loop(true), loop(false));
    else loop(false)();
    ir.erase(op);
  }

  private startsWithin(pointer: Value, start: Value, length: Value): Value {
    const { build } = this;
    const { offsetType } = this.layouts;
    const [here, there] = [pointer, start].map((each) => build.value(llvm.ptrtoint, [each], offsetType));
    return build.compare("ult", build.sub(here, there), build.resize(length, offsetType));
  }
}
