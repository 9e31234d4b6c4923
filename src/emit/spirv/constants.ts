// Declares each constant once.
import { attrContents, type Contents } from "../../dialects/llvm/index.ts";
import { type Attr, scalarAttr } from "../../ir/attributes.ts";
import { SideTable } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import { i1, i32, type Type, widthOf } from "../../ir/types.ts";
import { type Bits, toBits } from "../../numeric/meaning.ts";
import type { Module } from "./module.ts";
import { Opcode } from "./numbers.ts";

/** Gives the id of the leaves of a constant that are pointers, or integers made of them. */
export type AddressWriter = (address: Contents) => number;

/** A number as the words of a literal, lowest first. */
export function literalWords(bits: Bits, width: number): number[] {
  if (width <= 32) return [Number(bits)];
  return bits <= 0xffffffff ? [Number(bits), 0] : [Number(BigInt(bits) & 0xffffffffn), Number(BigInt(bits) >> 32n)];
}

export class Constants {
  private readonly byAttr = new SideTable<number>();
  private readonly declared = new Map<string, number>();
  /** The constants that depend on an address, which is known only when the module is loaded. */
  private readonly late = new Set<number>();

  constructor(private readonly module: Module) {}

  word(value: number): number {
    return this.scalar(i32, value);
  }

  /** The constant of a scalar or vector type that has this value in every lane. */
  splat(type: Type, value: number): number {
    if (type.kind !== "vector") return this.scalar(type, toBits(value, widthOf(type)));
    return this.composite(type, new Array(type.length).fill(this.splat(type.element, value)));
  }

  scalar(type: Type, bits: Bits): number {
    return this.ofAttr(scalarAttr(type, bits), type);
  }

  ofAttr(attr: Attr, type: Type): number {
    if ((attr.kind !== "int" && attr.kind !== "float") || attr.type !== type)
      return this.of(attrContents(attr, type) ?? this.module.fail(`this constant cannot be read as '${type}'`));
    if (!this.byAttr.get(attr.id)) this.byAttr.set(attr.id, this.declareScalar(type, attr.bits));
    return this.byAttr.get(attr.id);
  }

  of(contents: Contents, address?: AddressWriter): number {
    const { type } = contents;
    if (contents.kind === "members") {
      const members = contents.members.map((member) => this.of(member, address));
      return this.composite(type, members);
    }
    if (contents.kind === "scalar" && type.kind !== "pointer") return this.scalar(type, contents.bits);
    if (contents.kind === "zero") return this.zero(type);
    if (contents.kind === "undefined") return this.undefined(type);
    return address?.(contents) ?? this.module.fail("an address can stand in the initializer of a global only");
  }

  zero(type: Type): number {
    if (type.kind === "int" || type.kind === "float") return this.splat(type, 0);
    return this.shared(Opcode.ConstantNull, this.module.types.id(type), []);
  }

  /** A scalar is zero: SPIR-V has no freeze, so a driver could read an OpUndef differently at each use. */
  undefined(type: Type): number {
    const isComposite = type.kind === "vector" || type.kind === "array" || type.kind === "struct";
    return isComposite ? this.shared(Opcode.Undef, this.module.types.id(type), []) : this.zero(type);
  }

  composite(type: Type, members: readonly number[]): number {
    const typeId = this.module.types.id(type);
    if (!members.length) return this.zero(type);
    if (members.some((member) => this.late.has(member)))
      return this.computed(Opcode.SpecConstantComposite, typeId, members);
    return this.shared(Opcode.ConstantComposite, typeId, members);
  }

  /** An OpSpecConstantOp or OpSpecConstantComposite. */
  computed(opcode: Opcode, typeId: number, operands: readonly number[]): number {
    const id = this.shared(opcode, typeId, operands);
    this.late.add(id);
    return id;
  }

  private shared(opcode: Opcode, typeId: number, operands: readonly number[]): number {
    return intern(this.declared, `${opcode};${typeId};${operands}`, () => this.distinct(opcode, typeId, operands));
  }

  distinct(opcode: Opcode, typeId: number, operands: readonly number[]): number {
    const id = this.module.newId();
    this.module.globals.addList(opcode, operands, typeId, id);
    return id;
  }

  private declareScalar(type: Type, bits: Bits): number {
    const typeId = this.module.types.id(type);
    if (type === i1) return this.distinct(bits ? Opcode.ConstantTrue : Opcode.ConstantFalse, typeId, []);
    return this.distinct(Opcode.Constant, typeId, literalWords(bits, widthOf(type)));
  }
}
