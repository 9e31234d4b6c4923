// Reads constants into trees that are interned, as LLVM's own are. `constant-ops.ts` makes ops of them.

import * as llvm from "../dialects/llvm/index.ts";
import {
  type FloatAttr,
  type IntAttr,
  intAttr,
  type StringAttr,
  scalarAttr,
  stringAttr,
  symbolAttr,
} from "../ir/attributes.ts";
import { type Dict, noAttrs } from "../ir/dict.ts";
import type { Value } from "../ir/handles.ts";
import { intern } from "../ir/interned.ts";
import type { OpDef } from "../ir/op-def.ts";
import { arrayType, type FloatType, i1, i8, type Type, widthOf } from "../ir/types.ts";
import { decode, encode, fromNumber } from "../numeric/float.ts";
import { F64 } from "../numeric/float-format.ts";
import { type Bits, toBits } from "../numeric/meaning.ts";
import { Ascii } from "../support/ascii.ts";
import { MAX_PARTS } from "../support/limits.ts";
import { type Context, EXPRESSIONS, integerOf, typed } from "./expressions.ts";
import type { Reader } from "./reader.ts";

type Form =
  | { readonly form: "scalar"; readonly attr: IntAttr | FloatAttr }
  | { readonly form: "bytes"; readonly attr: StringAttr }
  | { readonly form: "zero" | "undef" | "poison" }
  | { readonly form: "aggregate"; readonly parts: readonly Constant[] }
  | {
      readonly form: "op";
      readonly def: OpDef;
      readonly attrs: Dict;
      readonly parts: readonly Constant[];
      readonly written: readonly Constant[];
    };

export type Constant = Form & { readonly id: number; readonly type: Type };
export type Operand = Value | Constant;

/** Hexadecimal floats with these letters are the bits of that format. With none they are a double's. */
const HEX_FORMATS: Record<string, string> = { H: "f16", R: "bf16", K: "f80", L: "f128" };

const isZero = (constant: Constant): boolean =>
  constant.form === "zero" || (constant.form === "scalar" && !constant.attr.bits);
const idsOf = (parts: readonly Constant[]): string => parts.map((part) => part.id).join();

/** The name in MLIR of a global that LLVM only numbers. */
export const symbolNamed = (name: string): string =>
  name < ":" && /^\d+$/.test(name) ? `mlir.llvm.nameless_global_${name}` : name;

export class Constants implements Context {
  readonly isConstant = true;
  /** Says what `@name` stands for, where that is not its own address. It fails if there is no such symbol. */
  resolve: (name: string, at: number) => Constant | undefined = () => undefined;
  private readonly table = new Map<string | IntAttr | FloatAttr, Constant>();

  constructor(readonly p: Reader) {}

  private interned(key: string, type: Type, form: Form): Constant {
    return intern(this.table, key, () => ({ id: this.table.size + 1, type, ...form }));
  }

  private scalar(type: Type, bits: Bits): Constant {
    const attr = scalarAttr(type, bits);
    const known = this.table.get(attr);
    if (known) return known;
    const constant: Constant = { id: this.table.size + 1, type, form: "scalar", attr };
    this.table.set(attr, constant);
    return constant;
  }

  integer(type: Type, value: number): Constant {
    return this.scalar(type, toBits(value, widthOf(type)));
  }

  filled(form: "zero" | "undef" | "poison", type: Type): Constant {
    if (form === "zero" && (type.kind === "int" || type.kind === "float"))
      return this.scalar(type, toBits(0, type.width));
    return this.interned(`${form}${type.id}`, type, { form });
  }

  private bytes(text: string): Constant {
    const type = arrayType(text.length, i8);
    const attr = stringAttr(text);
    return /^\0*$/.test(text) ? this.filled("zero", type) : this.interned(`c${attr.id}`, type, { form: "bytes", attr });
  }

  /** In the one form that LLVM keeps for these members. */
  private aggregate(type: Type, parts: readonly Constant[]): Constant {
    if (parts.every(isZero)) return this.filled("zero", type);
    const { form } = parts[0];
    if ((form === "undef" || form === "poison") && parts.every((part) => part.form === form))
      return this.filled(form, type);
    if (type.kind === "array" && type.element === i8 && parts.every((part) => part.form === "scalar"))
      return this.bytes(parts.map((part) => String.fromCharCode(integerOf(part)! & 255)).join(""));
    return this.interned(`[${type.id};${idsOf(parts)}`, type, { form: "aggregate", parts });
  }

  address(name: string, type: Type): Constant {
    return this.make(llvm.addressof, [], type, noAttrs.with("global_name", symbolAttr(symbolNamed(name))));
  }

  typeOf(operand: Operand): Type {
    return (operand as Constant).type;
  }

  make(def: OpDef, operands: readonly Operand[], type: Type, attrs: Dict, written = operands): Constant {
    const parts = operands as readonly Constant[];
    const staysInPlace =
      def === llvm.getelementptr &&
      parts.slice(1).every(isZero) &&
      attrs.ints("rawConstantIndices")!.every((raw) => !raw || raw === llvm.DYNAMIC_INDEX);
    if ((staysInPlace || def === llvm.bitcast) && parts[0].type === type) return parts[0];
    return this.interned(`(${def.id},${type.id},${attrs.id};${idsOf(parts)}`, type, {
      form: "op",
      def,
      attrs,
      parts,
      written: written as readonly Constant[],
    });
  }

  /** A constant of this type. */
  operand(type: Type): Constant {
    const { p } = this;
    const { at } = p;
    if (p.seesNumber || p.sees("+")) return this.number(type);
    const constant = p.next === Ascii.At ? this.global(type) : p.nested(() => this.compound(type));
    return constant.type === type
      ? constant
      : p.fail(`expected a constant of type '${type}', but this has type '${constant.type}'`, at);
  }

  private global(type: Type): Constant {
    const { at } = this.p;
    const name = this.p.name("@");
    if (type.kind !== "pointer") this.p.fail(`'@${name}' is a pointer, not of type '${type}'`, at);
    return this.resolve(name, at) ?? this.address(name, type);
  }

  private number(type: Type): Constant {
    const { p } = this;
    if (type.kind === "float") return this.scalar(type, this.floatBits(type));
    if (type.kind !== "int" || p.floatEnd() || p.matches(p.at, "0x"))
      p.fail(`this number is not a constant of type '${type}'`);
    if (p.sees("-")) p.countSign(widthOf(type), p.at);
    const value = p.bigInteger();
    return typeof value === "number" ? this.integer(type, value) : this.scalar(type, intAttr(type, value).bits);
  }

  private floatBits(type: FloatType): Bits {
    const { p } = this;
    p.accept("+");
    const { at } = p;
    const decimalEnd = p.floatEnd();
    if (decimalEnd) return fromNumber(type.format, Number(p.textOf(p.takeWord(decimalEnd))));
    const [, letter, digits] = /^0x([HRKL]?)([\dA-Fa-f]+)$/.exec(p.textOf(p.takeWord(p.nameEnd(at)))) ?? [];
    if (!digits || (letter && HEX_FORMATS[letter] !== type.format.name))
      p.fail(`expected a constant of type '${type}', such as 1.0`, at);
    // An fp128 is written with its low half first.
    if (letter)
      return toBits(BigInt(`0x${letter === "L" ? digits.slice(16) + digits.slice(0, 16) : digits}`), type.width);
    const double = BigInt.asUintN(64, BigInt(`0x${digits}`));
    return type.format === F64 ? double : narrowed(double, type);
  }

  private compound(type: Type): Constant {
    const { p } = this;
    const { at } = p;
    if (p.next === Ascii.Percent) p.fail("expected a constant, but found a local value");
    const keyword = p.peekKeyword();
    if (!keyword) return this.members(type);
    p.expect(keyword);
    switch (keyword) {
      case "true":
      case "false":
        return this.integer(i1, keyword === "true" ? 1 : 0);
      case "null":
        return type.kind === "pointer" ? this.filled("zero", type) : p.fail("null must have a pointer type", at);
      case "zeroinitializer":
        return this.filled("zero", type);
      case "undef":
      case "poison":
        return this.filled(keyword, type);
      case "none":
        return this.make(llvm.none, [], type, noAttrs);
      case "c":
        return this.bytes(p.string());
      case "splat":
        return this.splat(type, at);
      case "dso_local_equivalent":
      case "no_cfi":
        return this.global(type);
      case "blockaddress":
      case "ptrauth":
        return p.fail(`'${keyword}' is not supported: a GPU has no addresses of code`, at);
    }
    if (/^[us]0x[\da-f]+$/i.test(keyword) && type.kind === "int")
      return this.scalar(type, toBits(BigInt(keyword.slice(1)), type.width));
    p.moveTo(at);
    return this.untypedExpression() ?? p.fail(`expected a value, but found '${keyword}'`, at);
  }

  /** An expression such as `bitcast (…)`, if one comes next. */
  untypedExpression(): Constant | undefined {
    const expression = EXPRESSIONS.get(this.p.peekKeyword());
    if (!expression) return undefined;
    this.p.keyword();
    const constant = expression(this);
    this.p.expect(")");
    return constant as Constant;
  }

  private splat(type: Type, at: number): Constant {
    const lane = this.p.parenthesized(() => typed(this)) as Constant;
    if (type.kind !== "vector" || type.element !== lane.type)
      return this.p.fail(`a splat of '${lane.type}' does not have type '${type}'`, at);
    if (type.length > MAX_PARTS) this.p.fail(`a constant vector may have at most ${MAX_PARTS} lanes`, at);
    return this.aggregate(type, new Array(type.length).fill(lane));
  }

  private members(type: Type): Constant {
    const { p } = this;
    const { at } = p;
    const [open, close] = type.kind === "struct" ? "{}" : type.kind === "array" ? "[]" : "<>";
    const isPacked = type.kind === "struct" && type.packed;
    if ((!llvm.isAggregate(type) && type.kind !== "vector") || (isPacked && !p.accept("<")) || !p.sees(open))
      p.expected(`a value of type '${type}'`);
    let count = 0;
    const parts = p.list(open, close, () => {
      const start = p.at;
      const part = typed(this) as Constant;
      const wanted = llvm.memberType(type, count++) ?? part.type;
      return part.type === wanted
        ? part
        : p.fail(`expected a member of type '${wanted}', but this has type '${part.type}'`, start);
    });
    if (isPacked) p.expect(">");
    if (count !== llvm.memberCount(type))
      p.fail(`expected ${llvm.memberCount(type)} members for '${type}', but found ${count}`, at);
    return this.aggregate(type, parts);
  }
}

/** A double's value in another format. A NaN keeps the top of its payload, so that a signalling one stays so. */
function narrowed(double: bigint, { format }: FloatType): Bits {
  const value = decode(F64, double);
  const bits = encode(format, value);
  const dropped = BigInt(F64.fractionBits - format.fractionBits);
  const payload = BigInt.asUintN(F64.fractionBits, double) >> dropped;
  if (value.kind !== "nan" || dropped < 0n || !payload) return bits;
  return toBits(((BigInt(bits) >> BigInt(format.fractionBits)) << BigInt(format.fractionBits)) | payload, format.width);
}
