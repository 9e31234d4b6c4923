// Declares each `nc.memory` when it is first used, and writes the accesses to it.
import * as nc from "../../../dialects/nc/index.ts";
import type { Dict } from "../../../ir/dict.ts";
import { symbolName } from "../../../ir/functions.ts";
import type { Op } from "../../../ir/handles.ts";
import { intern } from "../../../ir/interned.ts";
import { arrayType, type Type } from "../../../ir/types.ts";
import type { Body, Writers } from "../body.ts";
import { Decoration, MemoryAccess, MemorySemantics, Opcode, Scope, StorageClass } from "../numbers.ts";
import { MOST_MEMBERS } from "../types.ts";
import { LONGEST_LISTED } from "../words.ts";
import { ATOMIC_UPDATES } from "../workgroup.ts";
import type { ShaderBody } from "./body.ts";
import { specializationConstant } from "./launch.ts";

interface Variable {
  readonly id: number;
  readonly storage: StorageClass;
  /** For a scalar parameter, the member of the uniform block that holds its first word. */
  readonly firstMember?: number;
}

/** SPIR-V has no empty arrays. */
const lengthOf = (attrs: Dict): number => attrs.int("length") || 1;

export class Memories {
  private readonly variables = new Map<Op, Variable>();
  private readonly bufferTypes = new Map<Type, number>();
  /** The scalar parameters of each kernel. */
  private readonly scalars = new Map<string | undefined, Op[]>();

  constructor(private readonly body: Body) {
    const { ir, module } = body;
    for (const symbol of module.symbols.values()) {
      if (ir.def(symbol) === nc.memory && ir.attrs(symbol).keyword("space") === "uniform")
        intern(this.scalars, ir.attrs(symbol).string("owner"), () => []).push(symbol);
    }
  }

  /** A pointer to the element that operand `position` of an access picks. */
  element(op: Op, memory: Op, position: number): number {
    const { body } = this;
    const { ir, constants } = body;
    const { id, storage, firstMember } = intern(this.variables, memory, () => this.declare(memory));
    const pointer = body.types.pointer(storage, ir.attrs(memory).typeAt("element")!).id;
    if (storage === StorageClass.StorageBuffer)
      return body.emitAs(Opcode.AccessChain, pointer, id, constants.word(0), body.operand(op, position));
    if (firstMember === undefined) return body.emitAs(Opcode.AccessChain, pointer, id, body.operand(op, position));
    const word =
      ir.constantBits(ir.operand(op, position)) ?? ir.fail(op, "a scalar parameter must be read at a constant index");
    const member = firstMember + Math.min(Number(word), lengthOf(ir.attrs(memory)) - 1);
    return body.emitAs(Opcode.AccessChain, pointer, id, constants.word(member));
  }

  private declare(memory: Op): Variable {
    const { ir, module } = this.body;
    switch (ir.attrs(memory).keyword("space")) {
      case "storage":
        return this.declareBuffer(memory);
      case "uniform":
        this.declareUniforms(this.scalars.get(ir.attrs(memory).string("owner"))!);
        return this.variables.get(memory)!;
      case "workgroup":
        return this.declareArray(memory, StorageClass.Workgroup);
      case "constant":
        return this.declareArray(memory, StorageClass.Private);
      case "private":
        return this.declareArray(memory, StorageClass.Function);
      default:
        return module.fail("a function that is exported for Vulkan cannot take pointers; pass and return values");
    }
  }

  private variable(name: string, storage: StorageClass, type: number, initial?: number): Variable {
    const { module, types, variables } = this.body;
    const pointer = types.shared(Opcode.TypePointer, [storage, type]);
    const id = module.newId();
    (storage === StorageClass.Function ? variables : module.globals).add(
      Opcode.Variable,
      pointer,
      id,
      storage,
      initial,
    );
    module.name(id, name);
    return { id, storage };
  }

  private bind({ id }: Variable, attrs: Dict): void {
    this.body.module.decorate(id, Decoration.DescriptorSet, 0);
    this.body.module.decorate(id, Decoration.Binding, attrs.int("binding"));
  }

  private block(members: readonly number[], offsets: readonly number[]): number {
    const { module, types } = this.body;
    const id = types.distinct(Opcode.TypeStruct, members);
    module.decorate(id, Decoration.Block);
    for (const [i, offset] of offsets.entries())
      module.decorations.add(Opcode.MemberDecorate, id, i, Decoration.Offset, offset);
    return id;
  }

  private declareBuffer(memory: Op): Variable {
    const { ir, module, types } = this.body;
    const attrs = ir.attrs(memory);
    const element = attrs.typeAt("element")!;
    const type = intern(this.bufferTypes, element, () => {
      const array = types.distinct(Opcode.TypeRuntimeArray, [types.id(element)]);
      module.decorate(array, Decoration.ArrayStride, 4);
      return this.block([array], [0]);
    });
    const variable = this.variable(symbolName(ir, memory), StorageClass.StorageBuffer, type);
    this.bind(variable, attrs);
    // A host may bind one buffer twice, and only coherent writes are made visible by a barrier.
    module.decorate(variable.id, Decoration.Aliased);
    module.decorate(
      variable.id,
      attrs.has("written") || attrs.has("atomic") ? Decoration.Coherent : Decoration.NonWritable,
    );
    return variable;
  }

  /** One block for a kernel's scalar parameters, with a member for each word. */
  private declareUniforms(scalars: readonly Op[]): void {
    const { ir, module, types } = this.body;
    const [members, offsets]: number[][] = [[], []];
    const firstMembers = scalars.map((memory) => {
      const attrs = ir.attrs(memory);
      if (members.length + lengthOf(attrs) > MOST_MEMBERS)
        module.fail("the scalar parameters are too large; pass them in a buffer");
      for (let word = 0; word < lengthOf(attrs); word++) {
        members.push(types.id(attrs.typeAt("element")!));
        offsets.push(attrs.int("offset")! + 4 * word);
      }
      return members.length - lengthOf(attrs);
    });
    const variable = this.variable("parameters", StorageClass.Uniform, this.block(members, offsets));
    this.bind(variable, ir.attrs(scalars[0]));
    for (const [i, memory] of scalars.entries())
      this.variables.set(memory, { ...variable, firstMember: firstMembers[i] });
  }

  private declareArray(memory: Op, storage: StorageClass): Variable {
    const { ir, module, types } = this.body;
    const attrs = ir.attrs(memory);
    const name = symbolName(ir, memory);
    const element = attrs.typeAt("element")!;
    const constantId = attrs.int("constant_id");
    if (constantId === undefined) {
      const initial = storage === StorageClass.Workgroup ? undefined : this.contents(attrs);
      return this.variable(name, storage, types.id(arrayType(lengthOf(attrs), element)), initial);
    }
    const length = specializationConstant(module, constantId, 1);
    module.name(length, `${name}_words`);
    return this.variable(name, storage, types.shared(Opcode.TypeArray, [types.id(element), length]));
  }

  private contents(attrs: Dict): number | undefined {
    const { module, constants } = this.body;
    const initial = attrs.find("initial", "dense");
    const length = lengthOf(attrs);
    const element = attrs.typeAt("element")!;
    const type = arrayType(length, element);
    if (!initial?.bits.some(Boolean)) return initial && constants.zero(type);
    if (length > LONGEST_LISTED)
      module.fail(`this table has ${length} words, but Vulkan allows ${LONGEST_LISTED}; pass it in a buffer`);
    return constants.composite(
      type,
      Array.from({ length }, (_, i) => constants.scalar(element, initial.at(i))),
    );
  }
}

/** The pointer, scope and semantics that every atomic instruction starts with. */
function atomicOperands(body: ShaderBody, op: Op, memory: Op, position: number): [number, number, number] {
  const scope = body.ir.attrs(memory).keyword("space") === "workgroup" ? Scope.Workgroup : Scope.Device;
  const { constants } = body;
  return [body.memories.element(op, memory, position), constants.word(scope), constants.word(MemorySemantics.Relaxed)];
}

const accessOf = (body: Body, op: Op): MemoryAccess | undefined =>
  body.ir.attrs(op).has("volatile_") ? MemoryAccess.Volatile : undefined;

// Where bytes are merged by atomics, a plain access to their word would race with its neighbours.
export const MEMORY_WRITERS: Writers<ShaderBody> = {
  "nc.load"(body, op) {
    const memory = body.module.lookUp(op, "memory");
    if (body.ir.attrs(memory).has("atomic")) body.define(op, Opcode.AtomicLoad, ...atomicOperands(body, op, memory, 0));
    else body.define(op, Opcode.Load, body.memories.element(op, memory, 0), accessOf(body, op));
  },
  "nc.store"(body, op) {
    const memory = body.module.lookUp(op, "memory");
    const value = body.operand(op, 0);
    if (body.ir.attrs(memory).has("atomic"))
      body.code.add(Opcode.AtomicStore, ...atomicOperands(body, op, memory, 1), value);
    else body.code.add(Opcode.Store, body.memories.element(op, memory, 1), value, accessOf(body, op));
  },
  "nc.atomic"(body, op) {
    const kind = body.ir.attrs(op).keyword("kind")!;
    const operands = atomicOperands(body, op, body.module.lookUp(op, "memory"), 0);
    if (kind === "load") body.define(op, Opcode.AtomicLoad, ...operands);
    else if (kind in ATOMIC_UPDATES) body.define(op, ATOMIC_UPDATES[kind], ...operands, body.operand(op, 1));
    else
      body.defineList(op, Opcode.AtomicCompareExchange, [
        ...operands,
        operands[2],
        body.operand(op, 1),
        body.operand(op, 2),
      ]);
  },
};
