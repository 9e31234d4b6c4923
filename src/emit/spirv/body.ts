// Writes functions, one at a time: the instructions of their blocks, and the ids of their values.
import * as llvm from "../../dialects/llvm/index.ts";
import { signatureOf, symbolName } from "../../ir/functions.ts";
import { type Op, SideTable, type Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { Trait } from "../../ir/op-def.ts";
import { structType, type Type } from "../../ir/types.ts";
import type { Constants } from "./constants.ts";
import type { Module } from "./module.ts";
import { FunctionControl, Opcode } from "./numbers.ts";
import type { Types } from "./types.ts";
import type { Words } from "./words.ts";

/** By op name. */
export type Writers<B extends Body = Body> = Readonly<Record<string, (body: B, op: Op) => void>>;

export type BoundWriter = (op: Op) => void;

export abstract class Body {
  readonly ir: Ir;
  readonly types: Types;
  readonly constants: Constants;
  readonly code: Words;
  /** They must stand first in the function, so they are gathered apart. */
  readonly variables: Words;
  /** The function that is being written, and its current block: 0 after a terminator. */
  func = 0 as Op;
  label = 0;
  private readonly ids = new SideTable<Value>();
  /** For each shape of op that `direct` has written, its opcode. */
  private readonly opcodes = new SideTable<number, Opcode>();
  private readonly writersById: BoundWriter[] = [];

  constructor(readonly module: Module) {
    this.ir = module.ir;
    this.types = module.types;
    this.constants = module.constants;
    this.ids.set(this.ir.valueLimit as Value, 0);
    this.code = module.section();
    this.variables = module.section();
  }

  protected abstract writerFor(name: string): BoundWriter | undefined;

  /** Writes the blocks of the function, from within the first. */
  protected abstract writeBlocks(): void;

  /** The id of a value, in the SPIR-V type that `types.id` gives. */
  abstract id(value: Value): number;

  /** The SPIR-V types of the parameters. */
  abstract parameterTypes(func: Op): number[];

  /** The answer to a query of `nc.work_item`. */
  abstract workItem(query: string, dimension: number, type: Type): number;

  /** The id that a call passes for an operand. */
  argument(call: Op, index: number, _callee: Op): number {
    return this.operand(call, index);
  }

  protected takeParameter(value: Value, id: number, _typeId: number): void {
    this.bindNamed(value, id);
  }

  protected describeParameter(_position: number, _id: number): void {}

  operand(op: Op, index: number): number {
    return this.id(this.ir.operand(op, index));
  }

  operands(op: Op): number[] {
    return this.ir.operands(op).map((_, index) => this.operand(op, index));
  }

  /** What the value is bound to. A constant is declared when it is first read. */
  protected bound(value: Value): number {
    return this.ids.get(value) || this.bind(value, this.constant(value));
  }

  private constant(value: Value): number {
    const { ir, constants } = this;
    const attr = ir.constant(value);
    if (attr) return constants.ofAttr(attr, ir.type(value));
    if (ir.isUndefined(value)) return constants.undefined(ir.type(value));
    if (ir.definedBy(value, llvm.zero)) return constants.zero(ir.type(value));
    return this.module.fail(`a value of type '${ir.type(value)}' cannot be written in SPIR-V`);
  }

  bind(value: Value, id: number): number {
    this.ids.set(value, id);
    return id;
  }

  /** Parameters, phis and variables keep their names. Those of all results would be a third of the module. */
  bindNamed(value: Value, id: number): void {
    this.bind(value, id);
    this.module.name(id, this.ir.names.get(value));
  }

  /** Adds an instruction with a result, and gives that. */
  emit(opcode: Opcode, type: Type, a: number, b?: number, c?: number, d?: number): number {
    return this.emitAs(opcode, this.types.id(type), a, b, c, d);
  }

  emitAs(opcode: Opcode, typeId: number, a: number, b?: number, c?: number, d?: number): number {
    const id = this.module.newId();
    this.code.add(opcode, typeId, id, a, b, c, d);
    return id;
  }

  emitList(opcode: Opcode, typeId: number, operands: readonly number[]): number {
    const id = this.module.newId();
    this.code.addList(opcode, operands, typeId, id);
    return id;
  }

  /** Adds the instruction that gives the op's result. */
  define(op: Op, opcode: Opcode, a: number, b?: number, c?: number, d?: number): number {
    const result = this.ir.result(op);
    return this.bind(result, this.emitAs(opcode, this.types.ofValue(result), a, b, c, d));
  }

  /** Writes an op that is one instruction on its one or two operands, as is every op of its shape. */
  direct(op: Op, opcode: Opcode): void {
    const shape = this.ir.notedShape(op);
    if (shape) this.opcodes.set(shape, opcode);
    this.writeDirect(op, opcode);
  }

  private writeDirect(op: Op, opcode: Opcode): void {
    this.define(op, opcode, this.operand(op, 0), this.ir.operandCount(op) > 1 ? this.operand(op, 1) : undefined);
  }

  defineList(op: Op, opcode: Opcode, operands: readonly number[]): void {
    this.bind(this.ir.result(op), this.emitList(opcode, this.types.id(this.ir.resultType(op)), operands));
  }

  /** Binds the op's results to the members of a struct or vector. */
  unpack(op: Op, composite: number): void {
    for (const [i, result] of this.ir.results(op).entries())
      this.bind(result, this.emit(Opcode.CompositeExtract, this.ir.type(result), composite, i));
  }

  startBlock(label: number): void {
    this.code.add(Opcode.Label, label);
    this.label = label;
  }

  endBlock(opcode: Opcode, a?: number, b?: number, c?: number): void {
    this.code.add(opcode, a, b, c);
    this.label = 0;
  }

  writeReturn(values: readonly Value[]): void {
    const ids = values.map((value) => this.id(value));
    if (!ids.length) this.endBlock(Opcode.Return);
    else if (ids.length === 1) this.endBlock(Opcode.ReturnValue, ids[0]);
    else {
      const type = this.types.id(structType(this.ir.types(values)));
      this.endBlock(Opcode.ReturnValue, this.emitList(Opcode.CompositeConstruct, type, ids));
    }
  }

  /** For any op but a terminator, or one with regions. */
  writeOp(op: Op): void {
    this.module.site = op;
    const opcode = this.opcodes.get(this.ir.notedShape(op));
    if (opcode) return void this.writeDirect(op, opcode);
    const def = this.ir.def(op);
    if (def.has(Trait.Constant | Trait.Undefined)) return;
    this.writersById[def.id] ??=
      this.writerFor(def.name) ?? this.module.fail(`'${def.name}' cannot be written in SPIR-V`);
    this.writersById[def.id](op);
  }

  writeFunction(func: Op): void {
    const { ir, module, types } = this;
    const { functions } = module;
    module.site = this.func = func;
    const id = module.symbolId(func);
    const entry = ir.body(func);
    const returned = types.returned(signatureOf(ir, func).results);
    const parameters = this.parameterTypes(func);
    if (parameters.length > MOST_PARAMETERS)
      module.fail(
        `this function takes ${parameters.length} values, but SPIR-V allows ${MOST_PARAMETERS}; pass a pointer`,
      );
    const type = types.shared(Opcode.TypeFunction, [returned, ...parameters]);
    module.name(id, symbolName(ir, func));
    functions.add(Opcode.Function, returned, id, this.control(), type);
    for (let position = 0; position < parameters.length; position++) {
      const typeId = parameters[position];
      const parameter = module.newId();
      functions.add(Opcode.FunctionParameter, typeId, parameter);
      this.describeParameter(position, parameter);
      if (entry) this.takeParameter(ir.args(entry)[position], parameter, typeId);
    }
    if (entry) {
      this.label = module.newId();
      functions.add(Opcode.Label, this.label);
      this.writeBlocks();
      functions.take(this.variables);
      functions.take(this.code);
    }
    functions.add(Opcode.FunctionEnd);
  }

  private control(): number {
    const attrs = this.ir.attrs(this.func);
    if (attrs.has("no_inline")) return FunctionControl.DontInline;
    return attrs.has("always_inline") ? FunctionControl.Inline : FunctionControl.None;
  }
}

const MOST_PARAMETERS = 255;

export const CALL_WRITERS: Writers = {
  "func.call"(body, op) {
    const { ir, module } = body;
    const callee = module.lookUp(op, "callee");
    const args = ir.operands(op).map((_, i) => body.argument(op, i, callee));
    const returned = body.types.returned(ir.types(ir.results(op)));
    const id = body.emitList(Opcode.FunctionCall, returned, [module.symbolId(callee), ...args]);
    if (ir.resultCount(op) === 1) body.bind(ir.result(op), id);
    else body.unpack(op, id);
  },
};
