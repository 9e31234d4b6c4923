// Pointers without addresses: a choice of roots and a 32-bit offset, and the arithmetic on them.
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import { type Dict, noAttrs } from "../../ir/dict.ts";
import type { Op, Use, Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import { type OpDef, Trait } from "../../ir/op-def.ts";
import { i32, type Type, widthOf } from "../../ir/types.ts";
import { type Offset, type Term, unitOf } from "./offsets.ts";
import { type Root, WORD } from "./roots.ts";

/**
 * Points `base * unit + constant` bytes into one of `roots`. Counting in words where it can, and keeping the constant
 * apart, is what lets `a[i]` stay `a[i]` and shows which accesses are neighbours.
 */
export interface Address {
  readonly roots: readonly Root[];
  /** The tag of the root that it is in, where there are several. */
  readonly tag?: Value;
  readonly base?: Value;
  /** 1, 2 or 4; always 4 with no base. */
  readonly unit: number;
  readonly constant: number;
}

/** Every address is made here, so that all have one shape. */
export function addressIn(
  { roots, tag }: Pick<Address, "roots" | "tag">,
  base: Value | undefined,
  unit: number,
  constant = 0,
): Address {
  return { roots, tag, base, unit, constant };
}

export const startOf = (root: Root): Address => addressIn({ roots: [root] }, undefined, WORD);

export function advanced(address: Address, bytes: number): Address {
  return bytes ? addressIn(address, address.base, address.unit, address.constant + bytes) : address;
}

/** Whether the two differ only by their constants. */
export function areNeighbours(a: Address, b: Address): boolean {
  return a.base === b.base && a.unit === b.unit && a.tag === b.tag && sameRoots(a.roots, b.roots);
}

export function mayShareRoot(a: Address, b: Address): boolean {
  return a.roots.some((root) => b.roots.includes(root));
}

function sameRoots(a: readonly Root[], b: readonly Root[]): boolean {
  return a === b || (a.length === b.length && a.every((root) => b.includes(root)));
}

/** What an access has shown of a base: `constant` bytes past it lies `aligned`, which counts in a larger unit. */
interface Anchor {
  readonly from: Address;
  readonly aligned: Address;
}

const RING_OPS = [arith.addi, arith.subi, arith.muli, arith.andi, arith.ori, arith.xori];
const NARROWING_REACH = 8;
/** How many of a value's latest uses are searched for an op that is about to be made again. */
const SHARING_REACH = 12;

/** Reuses what it has lately computed in the same block, so that the offsets of neighbours are the same value. */
export class AddressBuild extends Build {
  private readonly words = new Map<number, Value>();
  private readonly makeWord = (value: number): Value => this.int(i32, value);
  private readonly anchors = new Map<Value, Anchor>();
  private readonly narrowed = new Map<Value, Value>();
  private readonly inPlace = new Build(this.ir);
  /** Ops from this one on were made for the current block, and so stand before the insertion point. */
  private firstMade = this.ir.opLimit;

  /** Ops are built in order within a block, and this is called before the next. One builder serves one function. */
  leaveBlock(): void {
    this.firstMade = this.ir.opLimit;
    if (this.anchors.size) this.anchors.clear();
  }

  override op(def: OpDef, operands: readonly Value[] = [], types: readonly Type[] = [], attrs: Dict = noAttrs): Op {
    const made = def.has(Trait.Pure) && types.length === 1 ? this.lately(def, operands, types[0], attrs) : undefined;
    return made ?? super.op(def, operands, types, attrs);
  }

  private lately(def: OpDef, operands: readonly Value[], type: Type, attrs: Dict): Op | undefined {
    const { ir } = this;
    let use: Use | undefined;
    for (let i = operands.length - 1; i >= 0; i--) if (!ir.constant(operands[i])) use = ir.firstUse(operands[i]);
    for (let searched = 0; use && searched < SHARING_REACH; searched++, use = ir.nextUse(use)) {
      const op = ir.user(use);
      if (op < this.firstMade || ir.def(op) !== def || ir.blockOf(op) !== this.block || ir.attrs(op) !== attrs)
        continue;
      let same = 0;
      while (same < operands.length && ir.operand(op, same) === operands[same]) same++;
      if (same === operands.length && ir.resultType(op) === type) return op;
    }
    return undefined;
  }

  word(value: number): Value {
    return intern(this.words, value, this.makeWord);
  }

  plus(value: Value, addend: number): Value {
    if (!addend) return value;
    return addend < 0 ? this.sub(value, this.word(-addend)) : this.add(value, this.word(addend));
  }

  private times(value: Value, factor: number): Value {
    return factor === 1 ? value : this.mul(value, this.word(factor));
  }

  /** The address's offset, counted in a unit that divides it. */
  count(address: Address, wanted: number): Value {
    const { base, unit, constant } = address;
    if (base === undefined) return this.word(Math.floor(constant / wanted));
    if (wanted > unit) return this.shrS(...this.division(address, wanted));
    return this.plus(this.times(base, unit / wanted), Math.floor(constant / wanted));
  }

  /** The offset in its own unit, and the shift that counts it in a larger one. */
  private division(address: Address, wanted: number): [Value, Value] {
    return [this.count(address, address.unit), this.word(Math.log2(wanted / address.unit))];
  }

  /** The same as `count` for an address that is accessed, and so lies inside its root. Rounds down. */
  countInside(address: Address, wanted: number): Value {
    return wanted === address.unit ? this.count(address, wanted) : this.shrU(...this.division(address, wanted));
  }

  offsetBy(address: Address, { terms, constant }: Offset): Address {
    if (!terms.length) return advanced(address, constant);
    const unit = Math.min(address.unit, ...terms.map((term) => unitOf(term.scale)));
    let base = this.count(advanced(address, -address.constant), unit);
    for (const term of terms) {
      const scaled = this.times(this.index(term), Math.abs(term.scale) / unit);
      base = term.scale < 0 ? this.sub(base, scaled) : this.add(base, scaled);
    }
    return addressIn(address, base, unit, address.constant + constant);
  }

  /** The address `count` units further on. */
  indexed(address: Address, count: Value, unit: number): Address {
    return this.offsetBy(address, { terms: [{ index: count, signed: true, zeros: 0, scale: unit }], constant: 0 });
  }

  /** The same address, counted in the largest unit that it is known to be a multiple of. */
  aligned(address: Address, alignment: number): Address {
    const unit = Math.min(alignment, WORD);
    if (unit <= address.unit) return address;
    return addressIn(address, this.countInside(address, unit), unit);
  }

  /** The same for an access that is certain to run, whose alignment then holds for its neighbours in the block too. */
  anchored(address: Address, alignment: number): Address {
    if (address.base === undefined || address.unit === WORD) return address;
    const anchor = this.anchors.get(address.base);
    if (anchor && areNeighbours(anchor.from, address) && anchor.aligned.unit >= Math.min(alignment, WORD)) {
      return advanced(anchor.aligned, address.constant - anchor.from.constant);
    }
    const aligned = this.aligned(address, alignment);
    if (aligned !== address) this.anchors.set(address.base, { from: address, aligned });
    return aligned;
  }

  private index({ index, signed, zeros }: Term): Value {
    const isWide = widthOf(this.ir.type(index)) > 32;
    const word = isWide ? this.lowWord(index) : this.resize(index, i32, signed);
    if (!zeros) return word;
    return signed || isWide ? this.shrS(word, this.word(zeros)) : this.shrU(word, this.word(zeros));
  }

  /** The low 32 bits of a wider integer, computed from the low bits of its operands right where it is. */
  lowWord(value: Value, reach = NARROWING_REACH): Value {
    return intern(this.narrowed, value, () => {
      const { ir, inPlace } = this;
      const op = ir.definingOp(value);
      if (!op) {
        inPlace.atStart(ir.definingBlock(value)).loc = this.loc;
        return inPlace.resize(value, i32);
      }
      const def = ir.def(op);
      if (def === arith.extui || def === arith.extsi) {
        return inPlace.after(op).resize(ir.operand(op, 0), i32, def === arith.extsi);
      }
      const shiftsLow = def === arith.shli && (ir.constantBits(ir.operand(op, 1)) ?? 32) < 32;
      if (!reach || !(shiftsLow || RING_OPS.includes(def))) return inPlace.after(op).resize(value, i32);
      const operands = ir.operands(op).map((operand) => this.lowWord(operand, reach - 1));
      const low = inPlace.after(op).value(def, operands);
      ir.inheritName(low, value);
      return low;
    });
  }
}
