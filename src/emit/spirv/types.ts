// Declares each type once, with the capabilities that it needs.
import { SideTable, type Value } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import { i8, i32, type PointerType, type StructType, structType, type Type } from "../../ir/types.ts";
import type { Module } from "./module.ts";
import { Capability, Decoration, Opcode, StorageClass } from "./numbers.ts";
import { withString } from "./words.ts";

/** A SPIR-V pointer type. Unlike the IR's, it says what it points to. */
export interface Pointer {
  readonly id: number;
  readonly storage: StorageClass;
  readonly pointee: Type;
}

const INTEGERS: Readonly<Record<number, Capability>> = {
  8: Capability.Int8,
  16: Capability.Int16,
  64: Capability.Int64,
};
const FLOATS: Readonly<Record<string, Capability>> = { f16: Capability.Float16, f64: Capability.Float64 };

/** By SPIR's address space. 5 and 6 are the parts of global memory that SYCL tells apart. */
const STORAGE_CLASSES = [
  StorageClass.Function,
  StorageClass.CrossWorkgroup,
  StorageClass.UniformConstant,
  StorageClass.Workgroup,
  StorageClass.Generic,
  StorageClass.CrossWorkgroup,
  StorageClass.CrossWorkgroup,
];

/** The limit that SPIR-V sets on the members of a struct and on the cases of a switch. */
export const MOST_MEMBERS = 16_383;

export class Types {
  /** Whether address space 0 holds more than a function's own memory, so that its pointers are generic. */
  isFlat = false;
  private readonly ids = new SideTable<number>();
  private readonly declared = new Map<string, number>();
  private readonly pointers = new Map<number, Pointer>();
  private readonly pointersById = new Map<number, Pointer>();

  constructor(private readonly module: Module) {}

  id(type: Type): number {
    let id = this.ids.get(type.id);
    if (!id) {
      id = this.declare(type);
      this.ids.set(type.id, id);
    }
    return id;
  }

  /** The id of a value's type. */
  ofValue(value: Value): number {
    const { ir } = this.module;
    return this.ids.get(ir.typeId(value)) || this.id(ir.type(value));
  }

  /** What a function with these results returns: several go in a struct. */
  returned(results: readonly Type[]): number {
    if (!results.length) return this.shared(Opcode.TypeVoid);
    return this.id(results.length > 1 ? structType(results) : results[0]);
  }

  /** The one type that this instruction declares. */
  shared(opcode: Opcode, operands: readonly number[] = []): number {
    return intern(this.declared, `${opcode};${operands}`, () => this.distinct(opcode, operands));
  }

  /** A type that equals no other, so that it can be decorated. */
  distinct(opcode: Opcode, operands: readonly number[]): number {
    const id = this.module.newId();
    this.module.globals.addList(opcode, [id, ...operands]);
    return id;
  }

  pointer(storage: StorageClass, pointee: Type): Pointer {
    const key = 16 * pointee.id + storage;
    let pointer = this.pointers.get(key);
    if (!pointer) {
      pointer = this.declarePointer(storage, pointee);
      this.pointers.set(key, pointer);
    }
    return pointer;
  }

  pointerById(id: number): Pointer {
    return this.pointersById.get(id)!;
  }

  /** How a pointer is passed and stored: as a pointer to bytes. */
  plain({ space }: PointerType): Pointer {
    if (!this.module.isOpenCl) this.module.fail("Vulkan has no pointer values; run legalize-memory first");
    const storage = space === 0 && this.isFlat ? StorageClass.Generic : this.storageOf(space);
    return this.pointer(storage, i8);
  }

  storageOf(space: number): StorageClass {
    return STORAGE_CLASSES[space] ?? this.module.fail(`OpenCL has no address space ${space}; use SPIR's, from 0 to 4`);
  }

  private declarePointer(storage: StorageClass, pointee: Type): Pointer {
    if (storage === StorageClass.Generic) this.module.require(Capability.GenericPointer);
    const pointer = { id: this.shared(Opcode.TypePointer, [storage, this.id(pointee)]), storage, pointee };
    this.pointersById.set(pointer.id, pointer);
    return pointer;
  }

  private declare(type: Type): number {
    const { module } = this;
    switch (type.kind) {
      case "int":
        if (type.width === 1) return this.shared(Opcode.TypeBool);
        if (type.width !== 32) module.require(INTEGERS[type.width] ?? this.refuse(type));
        return this.shared(Opcode.TypeInt, [type.width, Number(type.signedness === "s" && !module.isOpenCl)]);
      case "float":
        if (type.format.name !== "f32") module.require(FLOATS[type.format.name] ?? this.refuse(type));
        return this.shared(Opcode.TypeFloat, [type.width]);
      case "vector":
        if (![2, 3, 4, 8, 16].includes(type.length) || type.element.kind === "pointer") this.refuse(type);
        if (type.length > 4) module.require(Capability.Vector16);
        return this.shared(Opcode.TypeVector, [this.id(type.element), type.length]);
      case "array":
        if (!type.length || type.length >= 2 ** 32) this.refuse(type);
        return this.shared(Opcode.TypeArray, [this.id(type.element), module.constants.scalar(i32, type.length)]);
      case "struct":
        return this.declareStruct(type);
      case "pointer":
        return this.plain(type).id;
      default:
        return module.isOpenCl && `${type}`.includes('"spirv.Event"')
          ? this.shared(Opcode.TypeEvent)
          : this.refuse(type);
    }
  }

  private declareStruct(type: StructType): number {
    if (type.opaque) return this.distinct(Opcode.TypeOpaque, withString([], type.name!));
    if (type.members.length > MOST_MEMBERS) this.module.fail(`a struct in SPIR-V has at most ${MOST_MEMBERS} members`);
    const id = this.distinct(
      Opcode.TypeStruct,
      type.members.map((member) => this.id(member)),
    );
    this.module.name(id, type.name);
    if (type.packed) this.module.decorate(id, Decoration.CPacked);
    return id;
  }

  private refuse(type: Type): never {
    return this.module.fail(`SPIR-V has no type for '${type}'`);
  }
}
