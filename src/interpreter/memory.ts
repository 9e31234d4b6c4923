// The program's memory: allocations, their addresses, and the checks on each access.
import { alignUp } from "../ir/data-layout.ts";
import type { Op } from "../ir/handles.ts";
import { Allocation, Causes, type Description } from "./allocation.ts";
import { History, type Horizon, type Rival } from "./races.ts";
import { type Datum, defined, Fault, Pointer, type Remark } from "./values.ts";

/** How values of one type lie in memory. */
export interface Codec<Content = Datum> {
  readonly size: number;
  read(from: Allocation, at: number): Content;
  write(to: Allocation, at: number, content: Content): void;
}

/** The op that accesses memory. */
export interface Access {
  readonly op: Op;
  readonly atomic: boolean;
}

const NO_BYTES = new Uint8Array(0);
const FIRST_ADDRESS = 0x10000;
/** The room on each side of an allocation in which an address still counts as its own. */
const MARGIN = 256;
const LARGEST_ALLOCATION = 2 ** 31 - 1;

/** What the interpreter holds for an allocation: four bytes of shadow for each byte, and its records. */
const footprint = (size: number): number => 5 * size + 2048;

export class Memory {
  /** The running invocation, while races are looked for. */
  horizon: Horizon | undefined = undefined;
  nameInvocation: (id: number) => string = String;
  readonly nullPointer: Pointer;
  private readonly causes = new Causes();
  private used = 0;
  /** The allocations that have an address, ascending. Dead ones are dropped now and then. */
  private placed: Allocation[] = [];
  private sweepAt = 1024;
  private nextAddress = FIRST_ADDRESS;

  constructor(private readonly limit: number) {
    this.nullPointer = this.stray(0n);
  }

  /** Counts bytes against the limit, or with a negative number gives them back. */
  reserve(bytes: number): void {
    if (this.used + bytes > this.limit)
      throw new Fault(`running this takes more than ${this.limit} bytes of memory; raise --max-memory to allow that`);
    this.used += bytes;
  }

  /** New memory of that size, or the caller's own bytes. */
  allocate(description: Description, content: number | Uint8Array): Pointer {
    const size = typeof content === "number" ? content : content.length;
    if (size > LARGEST_ALLOCATION)
      throw new Fault(`${description.name} has ${size} bytes, but the interpreter takes at most ${LARGEST_ALLOCATION}`);
    this.reserve(footprint(size));
    const bytes = typeof content === "number" ? new Uint8Array(size) : content;
    return new Pointer(new Allocation(description, bytes, this.causes), 0);
  }

  release(allocation: Allocation): void {
    if (!allocation.isLive) return;
    this.reserve(-footprint(allocation.bytes.length) - (allocation.history?.byteLength ?? 0));
    allocation.isLive = false;
    allocation.history = allocation.pointers = undefined;
  }

  /** Releases heap memory at the program's request. */
  free(datum: Datum): void {
    const { allocation, offset } = defined<Pointer>(datum, "the address");
    if (allocation.address === 0n && !offset) return;
    if (!allocation.description.onHeap || offset) throw new Fault("this frees what is not the start of heap memory");
    if (!allocation.isLive) throw new Fault("this memory is freed twice", origin(allocation));
    this.release(allocation);
  }

  addressOf({ allocation, offset }: Pointer): bigint {
    return (allocation.address ?? this.place(allocation)) + BigInt(offset);
  }

  /** Moves a pointer by any distance. One that is too far for a number to hold loses its allocation. */
  advance(pointer: Pointer, distance: bigint): Pointer {
    const offset = Number(BigInt(pointer.offset) + distance);
    if (Number.isSafeInteger(offset)) return new Pointer(pointer.allocation, offset);
    return this.pointerTo(BigInt.asUintN(64, this.addressOf(pointer) + distance));
  }

  pointerTo(address: bigint): Pointer {
    const { placed } = this;
    let low = 0;
    let high = placed.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (Number(address - placed[middle].address!) >= -MARGIN) low = middle + 1;
      else high = middle;
    }
    const nearest = placed[low - 1];
    const offset = nearest && Number(address - nearest.address!);
    if (nearest && offset < nearest.bytes.length + MARGIN) return new Pointer(nearest, offset);
    return address ? this.stray(address) : this.nullPointer;
  }

  load<Content>(codec: Codec<Content>, address: Datum, access: Access): Content {
    const { allocation, offset } = this.check(address, codec.size, access, false);
    const rival = this.record(allocation, offset, codec.size, access, false);
    if (rival) throw this.race(allocation, offset, rival, false);
    return codec.read(allocation, offset);
  }

  store<Content>(codec: Codec<Content>, address: Datum, content: Content, access: Access): void {
    const { allocation, offset } = this.check(address, codec.size, access, true);
    const rival = this.record(allocation, offset, codec.size, access, true);
    const before = rival?.wrote ? allocation.bytes.slice(offset, offset + codec.size) : undefined;
    codec.write(allocation, offset, content);
    // Many kernels have all invocations set one flag. That gives the same result in any order.
    if (rival && !before?.every((byte, i) => byte === allocation.bytes[offset + i]))
      throw this.race(allocation, offset, rival, true);
  }

  private check(address: Datum, size: number, { atomic }: Access, writes: boolean): Pointer {
    const given = defined<Pointer>(address, "the address");
    // Arithmetic on a stray pointer may have reached real memory.
    const pointer = given.allocation.description.op || !given.offset ? given : this.reach(given);
    const { allocation, offset } = pointer;
    const isInside = offset >= 0 && offset + size <= allocation.bytes.length;
    if (isInside && allocation.isLive && !(writes && allocation.isReadOnly) && !(atomic && offset % size))
      return pointer;
    throw accessFault(pointer, size, writes, isInside);
  }

  private reach(stray: Pointer): Pointer {
    if (stray.allocation === this.nullPointer.allocation) return stray;
    return this.pointerTo(BigInt.asUintN(64, this.addressOf(stray)));
  }

  private record(target: Allocation, at: number, size: number, access: Access, writes: boolean): Rival | undefined {
    const { sharing } = target.description;
    if (!sharing || !this.horizon || target.isReadOnly) return undefined;
    target.history ??= new History(target.bytes.length, sharing, this.reserve.bind(this));
    return target.history.record(this.horizon, at, size, access.op, writes, access.atomic);
  }

  private race({ description }: Allocation, offset: number, rival: Rival, writes: boolean): Fault {
    const other = `${this.nameInvocation(rival.id)} ${rival.wrote ? "wrote" : "read"}`;
    return new Fault(
      `data race: this ${writes ? "writes" : "reads"} byte ${offset} of ${description.name}, which ${other} ` +
        `with no barrier on ${description.sharing === "storage" ? "global" : "local"} memory between them`,
      [{ op: rival.op, message: `${other} it here` }],
    );
  }

  private place(allocation: Allocation): bigint {
    if (this.placed.length >= this.sweepAt) {
      this.placed = this.placed.filter((each) => each.isLive);
      this.sweepAt += this.placed.length;
    }
    allocation.address = BigInt(this.nextAddress);
    this.nextAddress = alignUp(this.nextAddress + allocation.bytes.length + 2 * MARGIN, MARGIN);
    this.placed.push(allocation);
    return allocation.address;
  }

  /** A pointer to an address where nothing is. */
  private stray(address: bigint): Pointer {
    const name = address ? `address 0x${address.toString(16)}, where nothing is allocated` : "a null pointer";
    const allocation = new Allocation({ name }, NO_BYTES, this.causes);
    allocation.address = address;
    return new Pointer(allocation, 0);
  }
}

function origin({ description: { op } }: Allocation): Remark[] {
  return op ? [{ op, message: "the memory comes from here" }] : [];
}

function accessFault({ allocation, offset }: Pointer, size: number, writes: boolean, isInside: boolean): Fault {
  const { name, op, onHeap } = allocation.description;
  const access = `this ${writes ? "writes" : "reads"} ${size} ${size === 1 ? "byte" : "bytes"}`;
  const fault = (message: string): Fault => new Fault(message, origin(allocation));
  if (!op) return fault(`${access} through ${name}`);
  if (!allocation.isLive) return fault(`use after ${onHeap ? "free" : "return"}: ${access} of ${name}, which is gone`);
  if (!isInside)
    return fault(`out of bounds: ${access} at offset ${offset} of ${name}, which has ${allocation.bytes.length}`);
  if (writes && allocation.isReadOnly) return fault(`${access} of ${name}, which is constant`);
  return fault(`misaligned atomic: ${access} at offset ${offset} of ${name}`);
}
