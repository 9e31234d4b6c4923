// How values of each type are read from bytes and written to them, by the module's data layout.
import type { DataLayout } from "../ir/data-layout.ts";
import type { Op } from "../ir/handles.ts";
import { intern } from "../ir/interned.ts";
import type { Type, VectorType } from "../ir/types.ts";
import { toBits } from "../numeric/meaning.ts";
import type { Span } from "./allocation.ts";
import type { Codec, Memory } from "./memory.ts";
import { type Cause, type Datum, Fault, type Lane, lanesOf, Pointer, regroup, Unknown } from "./values.ts";

/** The most scalars in one vector or aggregate value. */
const MAX_SCALARS = 2 ** 22;
/** The pointers that one allocation remembers. Further ones are found again by their addresses. */
const MAX_REMEMBERED = 2 ** 16;
const scalarCounts = new Map<Type, number>();

export function scalarCount(type: Type): number {
  if (type.kind === "vector") return type.length;
  if (type.kind === "array") return type.length * Math.max(1, scalarCount(type.element));
  if (type.kind !== "struct") return 1;
  return intern(scalarCounts, type, () => type.members.reduce((sum, member) => sum + scalarCount(member), 0));
}

/** Refuses a type whose values a register cannot hold. */
export function checkHoldable(type: Type): void {
  if (type.kind === "tensor" || (type.kind === "vector" && type.scalable.length))
    throw new Fault(`the interpreter has no values of type '${type}'`);
  if (scalarCount(type) > MAX_SCALARS)
    throw new Fault(`a value of this type has more than ${MAX_SCALARS} scalars, the most that the interpreter holds`);
}

/** The value of a type with each scalar given by `scalar`. */
export function filled(type: Type, scalar: (type: Type) => Datum): Datum {
  if (type.kind === "struct") return type.members.map((member) => filled(member, scalar));
  if (type.kind !== "array" && type.kind !== "vector") return scalar(type);
  return new Array<Datum>(type.length).fill(filled(type.element, scalar));
}

export function spanCodec(size: number): Codec<Span> {
  return { size, read: (from, at) => from.readSpan(at, size), write: (to, at, span) => to.writeSpan(at, span) };
}

/** One byte, repeated. */
export function fillCodec(size: number): Codec<Lane> {
  return { size, read: (from, at) => from.read(at, 8, false), write: (to, at, byte) => to.fill(at, size, byte) };
}

export class Codecs {
  private readonly known = new Map<Type, Codec>();
  private readonly padding: Cause;

  constructor(
    private readonly layout: DataLayout,
    private readonly memory: Memory,
    module: Op,
  ) {
    this.padding = { kind: "undef", op: module, reason: "it is the padding of a struct or array that was stored" };
  }

  of(type: Type): Codec {
    return intern(this.known, type, () => this.create(type));
  }

  private create(type: Type): Codec {
    const { layout } = this;
    checkHoldable(type);
    switch (type.kind) {
      case "int":
      case "float":
      case "index":
        return this.scalar(layout.bitSize(type));
      case "pointer":
        return this.pointer(layout.bitSize(type));
      case "vector":
        return this.vector(type);
      case "array": {
        const element = this.of(type.element);
        const stride = layout.stride(type.element);
        return this.parts(type, new Array(type.length).fill(element), (i) => i * stride);
      }
      case "struct": {
        const members = type.members.map((member) => this.of(member));
        return this.parts(type, members, (i) => layout.memberOffset(type, i));
      }
      default:
        throw new Fault(`the interpreter cannot keep a '${type}' in memory`);
    }
  }

  private scalar(width: number): Codec<Lane> {
    const { bigEndian } = this.layout;
    return {
      size: Math.ceil(width / 8),
      read: (from, at) => from.read(at, width, bigEndian),
      write: (to, at, lane) => to.write(at, width, bigEndian, lane),
    };
  }

  private pointer(width: number): Codec {
    const { memory } = this;
    const integer = this.scalar(width);
    const addressOf = (pointer: Pointer): Lane => toBits(memory.addressOf(pointer), width);
    return {
      size: integer.size,
      read(from, at) {
        const address = integer.read(from, at);
        if (address instanceof Unknown) return address;
        const stored = from.pointers?.get(at);
        return stored && addressOf(stored) === address ? stored : memory.pointerTo(BigInt(address));
      },
      write(to, at, datum) {
        if (!(datum instanceof Pointer)) return integer.write(to, at, datum as Lane);
        to.pointers ??= new Map();
        if (to.pointers.size < MAX_REMEMBERED) to.pointers.set(at, datum);
        integer.write(to, at, addressOf(datum));
      },
    };
  }

  /** Lanes are packed, so those that are not whole bytes go through one integer. */
  private vector(type: VectorType): Codec {
    const { bigEndian } = this.layout;
    const width = this.layout.bitSize(type.element);
    if (width % 8 === 0)
      return this.parts(type, new Array(type.length).fill(this.of(type.element)), (i) => (i * width) / 8);
    const total = width * type.length;
    const whole = this.scalar(total);
    return {
      size: whole.size,
      read: (from, at) => regroup([whole.read(from, at)], total, width, bigEndian),
      write: (to, at, lanes) => whole.write(to, at, regroup(lanesOf(lanes), width, total, bigEndian)[0]),
    };
  }

  private parts(type: Type, parts: readonly Codec[], offsetOf: (part: number) => number): Codec {
    const size = this.layout.storeSize(type);
    const offsets = parts.map((_, i) => offsetOf(i));
    const isPadded = parts.reduce((sum, part) => sum + part.size, 0) < size;
    return {
      size,
      read: (from, at) => parts.map((part, i) => part.read(from, at + offsets[i])),
      write: (to, at, datum) => {
        if (isPadded) to.forget(at, size, this.padding);
        for (let i = 0; i < parts.length; i++) parts[i].write(to, at + offsets[i], (datum as readonly Datum[])[i]);
      },
    };
  }
}
