// Declares each `nc.memory`, and writes the accesses to it.

import type { DenseAttr } from "../../ir/dense.ts";
import type { Dict } from "../../ir/dict.ts";
import { symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { f32, i32, type Type } from "../../ir/types.ts";
import type { Bits } from "../../numeric/meaning.ts";
import { tabulate } from "../../support/lists.ts";
import type { Body } from "./body.ts";
import { assignment, atRuntime, call, compound, type Expression, name, unary } from "./expression.ts";
import { compareExchangeHelper, signedExtremeHelper } from "./helpers.ts";
import { floatLiteral, unsignedLiteral } from "./literals.ts";
import { fromBits, type Module, toBits } from "./module.ts";
import { builtinOf, Names } from "./names.ts";

/** Dawn's limits on the elements of an array outside a buffer, and of one that is given its contents. */
const LONGEST_ARRAY = 65_535;
const LONGEST_LISTED = 32_767;
const ELEMENTS_PER_LINE = 8;

/** An `nc.memory`, with what its accesses need to know. */
export class Memory {
  readonly attrs: Dict;
  readonly space: string;
  readonly isAtomic: boolean;
  readonly isWritten: boolean;
  /** WGSL has no empty arrays. */
  readonly length: number;
  /** Its contents, if it starts as anything but zeros. */
  readonly listed: DenseAttr | undefined;
  /** The type of its elements. A table keeps floats as bits if WGSL has no literal for one of them. */
  readonly stored: Type;
  /** For a scalar parameter, the field of the uniform buffer that holds each word, and what `user` calls it. */
  fields: string[] = [];
  words: Expression[] = [];
  /** The latest function to access it. */
  user: Body | undefined = undefined;
  /** A function's own array has a name only within `user`. */
  name = "";

  constructor(
    private readonly module: Module,
    readonly op: Op,
  ) {
    const attrs = module.ir.attrs(op);
    const initial = attrs.find("initial", "dense");
    const hasLiteral = (bits: Bits): unknown => floatLiteral(f32.format, Number(bits));
    this.attrs = attrs;
    this.space = attrs.keyword("space")!;
    this.isAtomic = attrs.has("atomic");
    this.isWritten = this.isAtomic || attrs.has("written");
    this.length = attrs.int("length") || 1;
    this.listed = initial?.bits.some(Boolean) ? initial : undefined;
    this.stored = attrs.typeAt("element") === f32 && (!initial || initial.bits.every(hasLiteral)) ? f32 : i32;
  }

  get arrayType(): string {
    const { module, op, length } = this;
    const element = this.isAtomic ? "atomic<u32>" : module.typeName(this.stored, op);
    if (this.space === "storage") return `array<${element}>`;
    const id = this.attrs.int("constant_id");
    if (id !== undefined) return `array<${element}, ${module.override(`nc_local_words_${id}`, id, 1)}>`;
    const limit = this.listed ? LONGEST_LISTED : LONGEST_ARRAY;
    if (length > limit)
      module.ir.fail(op, `this array has ${length} words, but WGSL allows ${limit}; pass it in a buffer`);
    return `array<${element}, ${length}>`;
  }

  /** Whether it is a function's own array. */
  get isLocal(): boolean {
    return this.space === "private" || this.space === "parameter";
  }

  get binding(): string {
    return `@group(0) @binding(${this.attrs.int("binding")})`;
  }

  private contents(indent: string): string {
    const { arrayType, listed, length } = this;
    if (!listed) return `${arrayType}()`;
    const spell = this.stored === f32 ? (bits: number) => floatLiteral(f32.format, bits) : unsignedLiteral;
    const rows = tabulate(Math.ceil(length / ELEMENTS_PER_LINE), (row) => {
      const start = row * ELEMENTS_PER_LINE;
      return tabulate(Math.min(ELEMENTS_PER_LINE, length - start), (i) => spell(Number(listed.at(start + i)))).join(
        ", ",
      );
    });
    const lines = rows.length > 1 ? `\n${indent}  ${rows.join(`,\n${indent}  `)},\n${indent}` : rows[0];
    return `${arrayType}(${lines})`;
  }

  /** The declaration of a buffer, workgroup array or table. */
  declare(): string {
    const { ir, names } = this.module;
    const name = names.claim(symbolName(ir, this.op));
    this.name = name;
    if (this.space === "constant") return `const ${name} = ${this.contents("")};`;
    if (this.space === "workgroup") return `var<workgroup> ${name}: ${this.arrayType};`;
    return `${this.binding} var<storage, ${this.isWritten ? "read_write" : "read"}> ${name}: ${this.arrayType};`;
  }

  private nameIn(body: Body): string {
    if (body === this.user) return this.name;
    this.user = body;
    this.words = [];
    if (this.isLocal) {
      this.name = body.names.claim(symbolName(body.ir, this.op));
      body.prologue.push(`var ${this.name}${this.listed ? ` = ${this.contents("  ")}` : `: ${this.arrayType}`};`);
    }
    return this.name;
  }

  /** It is read once, at the top, because drivers do not all lift such a load out of a loop. */
  private scalar(body: Body, load: Op): Expression {
    const index =
      body.constantOperand(load, 0) ?? body.ir.fail(load, "a scalar parameter must be read at a constant index");
    const word = Math.min(index, this.length - 1);
    const buffer = this.nameIn(body);
    if (!this.words[word]) {
      this.words[word] = name(body.names.distinct(this.fields[word]));
      body.prologue.push(`let ${this.words[word].text} = ${buffer}.${this.fields[word]};`);
    }
    return this.words[word];
  }

  /** The element that operand `position` of an access picks. */
  private element(body: Body, op: Op, position: number): Expression {
    const { space } = this;
    const array = this.nameIn(body);
    const known = space === "storage" ? undefined : body.constantOperand(op, position);
    // WGSL rejects a constant index that is out of range, even in dead code, and evaluates one into a table.
    const isSafe = known === undefined || (known < this.length && space !== "constant");
    const index = isSafe ? body.operand(op, position) : this.module.runtimeConstant(i32, known);
    const element = atRuntime(compound(`${array}[${index.text}]`, "", [index]));
    element.readsMemory ||= space === "storage" ? this.isWritten : space !== "constant";
    return element;
  }

  load(body: Body, op: Op): void {
    const { ir } = body;
    const element = this.space === "uniform" ? this.scalar(body, op) : this.element(body, op, 0);
    const word = this.isAtomic ? call("atomicLoad", unary("&", element)) : element;
    const value = this.stored === ir.resultType(op) ? word : fromBits(f32, word);
    if (ir.attrs(op).has("volatile_")) body.defineInPlace(ir.result(op), value);
    else body.define(ir.result(op), value);
  }

  store(body: Body, op: Op): void {
    const value = body.operand(op, 0);
    const word = this.stored === body.ir.operandType(op, 0) ? value : toBits(f32, value);
    const element = this.element(body, op, 1);
    body.effect(this.isAtomic ? `${call("atomicStore", unary("&", element), word).text};` : assignment(element, word));
  }

  atomic(body: Body, op: Op): void {
    const { ir, helpers } = this.module;
    const kind = ir.attrs(op).keyword("kind")!;
    let result: Expression;
    if (!/^(sm|compare)/.test(kind)) {
      const operands = [unary("&", this.element(body, op, 0)), body.operand(op, 1)];
      result = call(builtinOf("atomic", kind), ...operands.slice(0, kind === "load" ? 1 : 2));
    } else {
      const array = this.nameIn(body);
      const helper = `nc_${kind}_${array}`;
      helpers.set(
        helper,
        kind[0] === "s" ? signedExtremeHelper(helper, array, kind.slice(1)) : compareExchangeHelper(helper, array),
      );
      result = call(helper, ...body.operands(op));
    }
    body.defineInPlace(ir.result(op), result);
  }
}

/** The uniform buffer that one kernel's scalar parameters share. */
export function declareUniforms(module: Module, scalars: readonly Memory[]): string {
  const type = module.names.claim("Parameters");
  const identifier = module.names.claim("parameters");
  const fieldNames = new Names();
  const members: string[] = [];
  for (const memory of scalars.toSorted((a, b) => a.attrs.int("offset")! - b.attrs.int("offset")!)) {
    const { op, length } = memory;
    while (4 * members.length < memory.attrs.int("offset")!) members.push(`  ${fieldNames.claim("padding")}: u32,\n`);
    memory.name = identifier;
    memory.fields = tabulate(length, (i) => fieldNames.claim(symbolName(module.ir, op) + (length > 1 ? `_${i}` : "")));
    for (const field of memory.fields) members.push(`  ${field}: ${module.typeName(memory.stored, op)},\n`);
  }
  return `struct ${type} {\n${members.join("")}}\n${scalars[0].binding} var<uniform> ${identifier}: ${type};`;
}
