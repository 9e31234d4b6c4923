// Declares each `nc.memory`, and writes the accesses to it.

import type { Dict } from "../../ir/dict.ts";
import { symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { intern, toByteString } from "../../ir/interned.ts";
import { f32, i32, type Type } from "../../ir/types.ts";
import { tabulate } from "../../support/lists.ts";
import type { Body } from "./body.ts";
import { amended, assignment, call, compound, type Expression, name, userCall } from "./expression.ts";
import { compareExchangeHelper, signedExtremeHelper } from "./helpers.ts";
import { floatLiteral, unsignedLiteral } from "./literals.ts";
import { fromBits, type Module, toBits } from "./module.ts";
import { Names } from "./names.ts";

/** Dawn's limits on the elements of an array outside a buffer, and of one that is given its contents. */
const LONGEST_ARRAY = 65_535;
const LONGEST_LISTED = 32_767;
const ELEMENTS_PER_LINE = 8;

const ATOMICS: Readonly<Record<string, string>> = {
  load: "atomicLoad",
  exchange: "atomicExchange",
  add: "atomicAdd",
  sub: "atomicSub",
  and: "atomicAnd",
  or: "atomicOr",
  xor: "atomicXor",
  umin: "atomicMin",
  umax: "atomicMax",
};

export class Memories {
  /** For a scalar parameter, the field of the uniform buffer that holds each word. */
  private readonly fields = new Map<Op, string[]>();
  private readonly storedTypes = new Map<Op, Type>();

  constructor(private readonly module: Module) {}

  /** The type of the array's elements. A table keeps floats as bits if WGSL has no literal for one of them. */
  private storedType(memory: Op): Type {
    return intern(this.storedTypes, memory, () => {
      const attrs = this.module.ir.attrs(memory);
      const element = attrs.typeAt("element")!;
      const initial = attrs.find("initial", "dense")?.bits ?? [];
      return element === f32 && initial.every((bits) => floatLiteral(f32.format, Number(bits))) ? f32 : i32;
    });
  }

  arrayType(memory: Op): string {
    const { ir } = this.module;
    const attrs = ir.attrs(memory);
    const element = attrs.has("atomic") ? "atomic<u32>" : this.module.typeName(this.storedType(memory), memory);
    if (attrs.keyword("space") === "storage") return `array<${element}>`;
    const id = attrs.int("constant_id");
    if (id !== undefined) return `array<${element}, ${this.module.override(`nc_local_words_${id}`, id, 1)}>`;
    const limit = isListed(attrs) ? LONGEST_LISTED : LONGEST_ARRAY;
    if (lengthOf(attrs) > limit)
      ir.fail(memory, `this array has ${lengthOf(attrs)} words, but WGSL allows ${limit}; pass it in a buffer`);
    return `array<${element}, ${lengthOf(attrs)}>`;
  }

  private contents(memory: Op, indent: string): string {
    const attrs = this.module.ir.attrs(memory);
    if (!isListed(attrs)) return `${this.arrayType(memory)}()`;
    const type = this.arrayType(memory);
    const initial = attrs.find("initial", "dense")!;
    const spell = (bits: number): string =>
      this.storedType(memory) === f32 ? floatLiteral(f32.format, bits)! : unsignedLiteral(bits);
    const elements = tabulate(lengthOf(attrs), (i) => spell(Number(initial.at(i))));
    if (elements.length <= ELEMENTS_PER_LINE) return `${type}(${elements.join(", ")})`;
    let rows = "";
    for (let i = 0; i < elements.length; i += ELEMENTS_PER_LINE)
      rows += `${indent}  ${elements.slice(i, i + ELEMENTS_PER_LINE).join(", ")},\n`;
    return `${type}(\n${rows}${indent})`;
  }

  /** The declaration of a buffer, workgroup array or table. */
  declare(memory: Op): string {
    const { ir, names, symbolNames } = this.module;
    const attrs = ir.attrs(memory);
    const identifier = names.claim(symbolName(ir, memory));
    symbolNames.set(memory, identifier);
    if (attrs.keyword("space") === "constant") return `const ${identifier} = ${this.contents(memory, "")};`;
    if (attrs.keyword("space") === "workgroup") return `var<workgroup> ${identifier}: ${this.arrayType(memory)};`;
    const access = attrs.has("written") || attrs.has("atomic") ? "read_write" : "read";
    return `${bindingOf(attrs)} var<storage, ${access}> ${identifier}: ${this.arrayType(memory)};`;
  }

  /** The uniform buffer that one kernel's scalar parameters share. */
  declareUniforms(scalars: readonly Op[]): string {
    const { ir, names, symbolNames } = this.module;
    const [type, identifier] = [names.claim("Parameters"), names.claim("parameters")];
    const fieldNames = new Names();
    const members: string[] = [];
    for (const memory of scalars.toSorted((a, b) => ir.attrs(a).int("offset")! - ir.attrs(b).int("offset")!)) {
      const attrs = ir.attrs(memory);
      while (4 * members.length < attrs.int("offset")!) members.push(`${fieldNames.claim("padding")}: u32`);
      const suffix = (word: number): string => (lengthOf(attrs) > 1 ? `_${word}` : "");
      const fields = tabulate(lengthOf(attrs), (i) => fieldNames.claim(symbolName(ir, memory) + suffix(i)));
      for (const field of fields) members.push(`${field}: ${this.module.typeName(this.storedType(memory), memory)}`);
      this.fields.set(memory, fields);
      symbolNames.set(memory, identifier);
    }
    const struct = `struct ${type} {\n${members.map((member) => `  ${member},\n`).join("")}}`;
    return `${struct}\n${bindingOf(ir.attrs(scalars[0]))} var<uniform> ${identifier}: ${type};`;
  }

  private nameIn(body: Body, memory: Op): string {
    const { ir, symbolNames } = this.module;
    body.memories.add(memory);
    return (
      symbolNames.get(memory) ??
      intern(body.arrays, memory, () => {
        const identifier = body.names.claim(symbolName(ir, memory));
        const rest = isListed(ir.attrs(memory)) ? ` = ${this.contents(memory, "  ")}` : `: ${this.arrayType(memory)}`;
        body.prologue.push(`var ${identifier}${rest};`);
        return identifier;
      })
    );
  }

  /** It is read once, at the top, because drivers do not all lift such a load out of a loop. */
  private scalar(body: Body, load: Op, memory: Op): Expression {
    const fields = this.fields.get(memory)!;
    const word =
      body.constantOperand(load, 0) ?? body.ir.fail(load, "a scalar parameter must be read at a constant index");
    const field = fields[Math.min(word, fields.length - 1)];
    const value = `${this.nameIn(body, memory)}.${field}`;
    return name(
      body.input(value, toByteString(field), (identifier) => body.prologue.push(`let ${identifier} = ${value};`)),
    );
  }

  /** The element that operand `position` of an access picks. */
  private element(body: Body, op: Op, position: number): Expression {
    const memory = this.module.lookUp(op, "memory");
    const attrs = this.module.ir.attrs(memory);
    const array = this.nameIn(body, memory);
    const known = body.constantOperand(op, position);
    const space = attrs.keyword("space");
    // WGSL rejects a constant index that is out of range, even in dead code, and evaluates one into a table.
    const isSafe = known === undefined || space === "storage" || (known < lengthOf(attrs) && space !== "constant");
    const index = isSafe ? body.operand(op, position) : this.module.runtimeConstant(i32, known);
    const text = `${array}[${index.text}]`;
    const canChange = space !== "constant" && (space !== "storage" || attrs.has("written") || attrs.has("atomic"));
    return amended(compound(text, "", [index]), { isConstant: false, readsMemory: canChange || index.readsMemory });
  }

  load(body: Body, op: Op): void {
    const { ir } = this.module;
    const memory = this.module.lookUp(op, "memory");
    const element = this.fields.has(memory) ? this.scalar(body, op, memory) : this.element(body, op, 0);
    const word = ir.attrs(memory).has("atomic") ? call("atomicLoad", address(element)) : element;
    const value = this.storedType(memory) === ir.resultType(op) ? word : fromBits(f32, word);
    if (ir.attrs(op).has("volatile_")) body.defineInPlace(ir.result(op), value);
    else body.define(ir.result(op), value);
  }

  store(body: Body, op: Op): void {
    const { ir } = this.module;
    const memory = this.module.lookUp(op, "memory");
    const value = body.operand(op, 0);
    const word = this.storedType(memory) === ir.operandType(op, 0) ? value : toBits(f32, value);
    const element = this.element(body, op, 1);
    const isAtomic = ir.attrs(memory).has("atomic");
    body.effect(isAtomic ? `${call("atomicStore", address(element), word).text};` : assignment(element, word));
  }

  atomic(body: Body, op: Op): void {
    const { ir, helpers } = this.module;
    const kind = ir.attrs(op).keyword("kind")!;
    let result: Expression;
    if (kind in ATOMICS) {
      const operands = [address(this.element(body, op, 0)), body.operand(op, 1)];
      result = call(ATOMICS[kind], ...operands.slice(0, kind === "load" ? 1 : 2));
    } else {
      const array = this.nameIn(body, this.module.lookUp(op, "memory"));
      const helper = `nc_${kind}_${array}`;
      const extreme = kind === "smin" ? "min" : kind === "smax" ? "max" : undefined;
      helpers.set(helper, extreme ? signedExtremeHelper(helper, array, extreme) : compareExchangeHelper(helper, array));
      result = userCall(helper, ...body.operands(op));
    }
    body.defineInPlace(ir.result(op), result);
  }
}

const address = (element: Expression): Expression => compound(`&${element.text}`, "unary", [element]);
const bindingOf = (attrs: Dict): string => `@group(0) @binding(${attrs.int("binding")})`;
/** WGSL has no empty arrays. */
const lengthOf = (attrs: Dict): number => attrs.int("length") || 1;
/** Whether it starts as anything but zeros. */
const isListed = (attrs: Dict): boolean => attrs.find("initial", "dense")?.bits.some(Boolean) ?? false;
