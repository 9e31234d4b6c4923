// Gives a function's parameters the host's arguments, and hands results and buffers back.
import { memberCount, memberType } from "../dialects/llvm/index.ts";
import { alignUp } from "../ir/data-layout.ts";
import type { Op } from "../ir/handles.ts";
import type { Type } from "../ir/types.ts";
import { fromNumber } from "../numeric/float.ts";
import { toBits } from "../numeric/meaning.ts";
import { UsageError } from "../support/diagnostic.ts";
import type { Argument } from "../target/reflection.ts";
import type { Allocation } from "./allocation.ts";
import { type Global, uninitialisedAt } from "./globals.ts";
import type { Supplier } from "./launch.ts";
import type { Machine } from "./machine.ts";
import { checkArgument, type Formal } from "./signature.ts";
import { causeRemark, type Datum, defined, Fault, isList, Pointer, Unknown, View } from "./values.ts";
import { newView, sizesWithin } from "./views.ts";

/**
 * An integer is wrapped to its parameter's width. For a float, a number is the value and a bigint the bits.
 * A vector or aggregate is a list, and a typed array is a buffer that is changed in place.
 */
export type Input = number | bigint | readonly Input[] | ArrayBufferView | Argument;

/** A scalar that is poison, or has undef in the bits of `mask`. */
export interface Indefinite {
  readonly poison: boolean;
  readonly bits: bigint;
  readonly mask: bigint;
}

/** The unsigned bits of a scalar, the address that a pointer or memref holds, or a list of lanes or members. */
export type Result = bigint | Indefinite | readonly Result[];

/** For each byte of a buffer: whether it is poison, and which of its bits are poison or undef. */
export interface IndefiniteBytes {
  readonly poison: Uint8Array;
  readonly mask: Uint8Array;
}

function toDatum(machine: Machine, input: Input, type: Type, label: string): Datum {
  if (Array.isArray(input) && input.length === memberCount(type) && input.length) {
    return input.map((part, i) => toDatum(machine, part, memberType(type, i)!, label));
  }
  if (type.kind === "float" && typeof input === "number") return fromNumber(type.format, input);
  const isScalar = type.kind === "int" || type.kind === "index" || type.kind === "float";
  if (isScalar && typeof input !== "object") return toBits(input, machine.layout.bitSize(type));
  throw new UsageError(`${label} takes a '${type}'`);
}

export function toResult(machine: Machine, datum: Datum, type: Type): Result {
  if (isList(datum)) {
    return datum.map((part, i) => toResult(machine, part, memberType(type, i)!));
  }
  if (datum instanceof View || datum instanceof Pointer)
    return machine.memory.addressOf(datum instanceof View ? datum.base : datum);
  if (!(datum instanceof Unknown)) return BigInt(datum);
  if (!machine.options.allowPoison && datum.cause.kind === "poison") defined(datum, "the result");
  return { poison: datum.isPoison, bits: datum.bits, mask: BigInt.asUintN(machine.layout.bitSize(type), datum.mask) };
}

/** The arguments of one run. */
export class Binding {
  readonly suppliers: Supplier[] = [];
  /** The workgroup memories that lowered `local` parameters have become. */
  readonly locals: Global[] = [];
  private readonly buffers = new Map<number, { given: Uint8Array; allocation: Allocation }>();
  private readonly allocations: Allocation[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly func: Op,
    private readonly formals: readonly Formal[],
    inputs: readonly Input[],
  ) {
    for (const [position, input] of inputs.entries()) this.bind(position, input);
  }

  /** Ends the run. Gives what is not defined in each buffer that has any such bytes, by position. */
  finish(): (IndefiniteBytes | undefined)[] {
    const indefinite = this.formals.map((_, position) => {
      const buffer = this.buffers.get(position);
      if (!buffer) return undefined;
      const { given, allocation } = buffer;
      if (allocation.bytes !== given) given.set(allocation.bytes.subarray(0, given.length));
      return allocation.shadow?.some(Boolean) ? this.indefiniteBytes(allocation, given.length) : undefined;
    });
    for (const allocation of this.allocations) this.machine.memory.release(allocation);
    return indefinite;
  }

  private indefiniteBytes(allocation: Allocation, size: number): IndefiniteBytes {
    const poison = new Uint8Array(size);
    for (let at = 0; at < size; at++) {
      const cause = allocation.causeAt(at);
      if (cause?.kind === "poison" && !this.machine.options.allowPoison)
        throw new Fault(`poison is left in byte ${at} of ${allocation.description.name}`, [causeRemark(cause)]);
      poison[at] = Number(cause !== undefined && cause.kind !== "undef");
    }
    return { poison, mask: Uint8Array.from(allocation.shadow!.subarray(0, size)) };
  }

  private bind(position: number, input: Input): void {
    const formal = this.formals[position];
    if (typeof input !== "object" || Array.isArray(input)) {
      if (!formal.type) throw new UsageError(`${formal.label} takes bytes`);
      const datum = toDatum(this.machine, input, formal.type, formal.label);
      this.suppliers.push(() => datum);
      return;
    }
    const arg = ArrayBuffer.isView(input)
      ? ({ kind: "buffer", bytes: new Uint8Array(input.buffer, input.byteOffset, input.byteLength) } as const)
      : (input as Argument);
    checkArgument(formal, arg);
    if (arg.kind === "local") this.bindLocal(formal, arg.size);
    else this.bindBytes(position, arg.bytes);
  }

  private bindLocal(formal: Formal, size: number): void {
    const { func, machine } = this;
    const common = { name: formal.label, scope: "workgroup" } as const;
    if (formal.memory) this.locals.push({ ...common, op: formal.memory, size: alignUp(size, 4) });
    else {
      const global = { ...common, op: func, key: formal, size, uninitialised: uninitialisedAt(func) };
      this.suppliers.push(() => this.reference(formal.type!, machine.globals.pointerTo(global)));
    }
  }

  private bindBytes(position: number, given: Uint8Array): void {
    const { machine } = this;
    const { kind, label, type, memory } = this.formals[position];
    const pointer = this.sameBuffer(given) ?? this.allocate(label, given, memory);
    if (kind === "buffer") this.buffers.set(position, { given, allocation: pointer.allocation });
    if (memory) return void machine.globals.ofProgram.set(memory, pointer);
    const isReference = type!.kind === "pointer" || type!.kind === "memref";
    const datum = isReference ? this.reference(type!, pointer) : machine.codecs.of(type!).read(pointer.allocation, 0);
    this.suppliers.push(() => datum);
  }

  private sameBuffer({ buffer, byteOffset, length }: Uint8Array): Pointer | undefined {
    for (const { given, allocation } of this.buffers.values())
      if (given.buffer === buffer && given.byteOffset === byteOffset && given.length === length)
        return new Pointer(allocation, 0);
    return undefined;
  }

  private allocate(name: string, given: Uint8Array, lowered: Op | undefined): Pointer {
    const { ir, memory } = this.machine;
    // Lowered code reads whole words, so runtimes pad its buffers.
    const size = lowered
      ? Math.max(alignUp(given.length, 4), 4 * (ir.attrs(lowered).int("length") ?? 0))
      : given.length;
    const description = { name, op: lowered ?? this.func, sharing: "storage" } as const;
    const pointer = memory.allocate(description, size === given.length ? given : size);
    if (size !== given.length) pointer.allocation.bytes.set(given);
    this.allocations.push(pointer.allocation);
    return pointer;
  }

  private reference(type: Type, pointer: Pointer): Datum {
    const { layout } = this.machine;
    if (type.kind !== "memref") return pointer;
    return newView(layout, type, sizesWithin(layout, type, pointer.allocation.bytes.length), () => pointer);
  }
}
