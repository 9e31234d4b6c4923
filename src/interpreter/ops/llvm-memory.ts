// Runs the llvm ops that make, address and access memory.
import * as llvm from "../../dialects/llvm/index.ts";
import type { Op } from "../../ir/handles.ts";
import { fromByteString, intern } from "../../ir/interned.ts";
import { Trait } from "../../ir/op-def.ts";
import { scalarOf } from "../../ir/types.ts";
import { type Bits, toBits, toSigned } from "../../numeric/meaning.ts";
import type { Allocation } from "../allocation.ts";
import type { Compiler, Executor, Executors } from "../code.ts";
import { fillCodec, spanCodec } from "../codecs.ts";
import { type Global, nameOf, uninitialisedAt } from "../globals.ts";
import type { Machine } from "../machine.ts";
import { type Registers, read, readAll, write } from "../registers.ts";
import { type Datum, defined, Fault, isList, type Lane, lanesOf, Pointer, Unknown } from "../values.ts";
import { addAcquire, addLoad, addStore, addUpdate, exchanger, type Locate } from "./access.ts";
import { checkSplat } from "./constants.ts";

function operandAt(c: Compiler, op: Op, position: number): Locate {
  const slot = c.inputs(op)[position];
  return (r) => read(r, slot);
}

const alloca: Executor = (c, op) => {
  const { ir, machine } = c;
  const stride = machine.layout.stride(ir.attrs(op).typeAt("elem_type")!);
  const name = ir.names.get(ir.result(op));
  const description = {
    name: name ? `'${fromByteString(name)}'` : "a stack variable",
    op,
    uninitialised: uninitialisedAt(op),
  };
  const [[count], [output]] = [c.inputs(op), c.outputs(op)];
  c.step((r) =>
    write(
      r,
      output,
      machine.allocateOnStack(description, stride * Number(defined(read(r, count), "the number of elements"))),
    ),
  );
};

/** No flag makes the address poison: the access, if there is one, gives the better error. */
const getElementPointer: Executor = (c, op) => {
  const { ir, machine } = c;
  const { offset, terms } = llvm.gepDisplacement(ir, op, machine.layout);
  const [[base], [output], type] = [c.inputs(op), c.outputs(op), ir.resultType(op)];
  const pointerWidth = c.width(type);
  const indices = terms.map(({ value, stride }) => ({ slot: c.slot(value), width: c.width(ir.type(value)), stride }));
  const exactly = (r: Registers, lane: number): Datum => {
    const [start, ...values] = readAll(r, [base, ...indices.map(({ slot }) => slot)]).map((each) =>
      isList(each) ? each[lane] : each,
    );
    const unknown = [start, ...values].find((each) => each instanceof Unknown);
    if (unknown) return new Unknown(unknown.cause);
    const products = indices.map(({ width, stride }, i) => BigInt(toSigned(values[i] as Bits, width)) * BigInt(stride));
    const distance = products.reduce((sum, product) => sum + product, BigInt(offset));
    return machine.memory.advance(start as Pointer, BigInt.asIntN(pointerWidth, distance));
  };
  if (type.kind === "vector") {
    return c.step(
      (r) =>
        write(
          r,
          output,
          Array.from({ length: type.length }, (_, lane) => exactly(r, lane)),
        ),
      16 * type.length,
    );
  }
  c.step(
    (r) => {
      const start = read(r, base);
      let distance = offset;
      for (let i = 0; i < indices.length; i++) {
        const { slot, width, stride } = indices[i];
        const index = read(r, slot);
        const product = typeof index === "object" ? Number.NaN : Number(toSigned(index, width)) * stride;
        distance += isNear(product) ? product : Number.NaN;
      }
      const isPlain = start instanceof Pointer && isNear(distance + start.offset);
      write(r, output, isPlain ? new Pointer(start.allocation, start.offset + distance) : exactly(r, 0));
    },
    2 + 2 * indices.length,
  );
};

/** Whether a distance neither wraps a pointer nor loses precision. */
const isNear = (distance: number): boolean => Math.abs(distance) < 2 ** 31;

function initialise(machine: Machine, symbol: Op, contents: llvm.Contents, allocation: Allocation): void {
  const { bytes, relocations } = llvm.contentsBytes(contents, machine.layout);
  allocation.bytes.set(bytes);
  for (const { at, type, symbol: name, offset } of relocations) {
    const pointer = machine.memory.advance(addressFinder(machine, machine.lookup(symbol, name))(), BigInt(offset));
    const datum =
      type.kind === "pointer" ? pointer : toBits(machine.memory.addressOf(pointer), machine.layout.bitSize(type));
    machine.codecs.of(type).write(allocation, at, datum);
  }
}

function describeGlobal(machine: Machine, op: Op): Global {
  const { ir, layout } = machine;
  const attrs = ir.attrs(op);
  const scope =
    attrs.int("addr_space") === llvm.AddressSpace.Local
      ? "workgroup"
      : attrs.has("thread_local_")
        ? "invocation"
        : "program";
  checkSplat(attrs.get("value"), llvm.accessedType(ir, op));
  const contents = llvm.initialContents(ir, op);
  if (!contents && scope !== "workgroup" && (attrs.keyword("linkage") ?? "external") === "external")
    throw new Fault(`${nameOf(ir, op)} is only declared; give it a value in the input`);
  const global = {
    op,
    scope,
    size: layout.stride(attrs.typeAt("global_type")!),
    isConstant: attrs.has("constant"),
  } as const;
  if (!contents || contents.kind === "undefined") return { ...global, uninitialised: uninitialisedAt(op) };
  return contents.kind === "zero" ? global : { ...global, initialise: (to) => initialise(machine, op, contents, to) };
}

/** Gives the address of a symbol as the running invocation sees it. */
function addressFinder(machine: Machine, symbol: Op): () => Pointer {
  const { ir, globals, memory } = machine;
  let target = symbol;
  let offset = 0;
  for (const seen = new Set<Op>(); ir.def(target) === llvm.alias; ) {
    const aliased = llvm.contentsOf(ir, ir.operand(ir.lastOp(ir.body(target))!, 0));
    if (aliased?.kind !== "address" || seen.has(target))
      throw new Fault(`${nameOf(ir, symbol)} is an alias of no symbol`);
    seen.add(target);
    [target, offset] = [machine.lookup(target, aliased.symbol), offset + aliased.offset];
  }
  if (ir.def(target).has(Trait.Function)) return () => globals.pointerToFunction(target);
  if (ir.def(target) !== llvm.global) throw new Fault(`${nameOf(ir, symbol)} has no address`);
  const global = intern(globals.described, target, () => describeGlobal(machine, target));
  return () => (offset ? memory.advance(globals.pointerTo(global), BigInt(offset)) : globals.pointerTo(global));
}

const addressOf: Executor = (c, op) => {
  const [find, [output]] = [addressFinder(c.machine, c.machine.symbol(op, "global_name")), c.outputs(op)];
  c.step((r) => write(r, output, find()), 2);
};

/** Adds the acquire that the op's ordering may ask for. */
function ordered(executor: Executor): Executor {
  return (c, op) => {
    const attrs = c.ir.attrs(op);
    if (/acq|seq/.test(attrs.keyword("ordering") ?? attrs.keyword("success_ordering") ?? "")) addAcquire(c);
    executor(c, op);
  };
}

const isAtomic = (c: Compiler, op: Op): boolean => c.ir.attrs(op).has("ordering");

/** OpenCL 1.x has no atomic load: a compare-and-swap loop reads its word through a volatile pointer. */
function isPolling({ ir, machine: { layout } }: Compiler, load: Op): boolean {
  const size = layout.storeSize(ir.resultType(load));
  return ir.attrs(load).has("volatile_") && (size === 4 || size === 8) && llvm.alignmentOf(ir, load, layout) >= size;
}

const update: Executor = (c, op) =>
  addUpdate(c, op, operandAt(c, op, 0), c.ir.attrs(op).keyword("bin_op")!, c.inputs(op)[1]);

const compareExchange: Executor = (c, op) => {
  const exchange = exchanger(c, op, c.ir.operandType(op, 1));
  c.compute(op, ([address, expected, value]) => exchange(address, expected, value));
};

/** For memcpy, memmove and memset, inline or not. Nothing happens for no bytes, whatever the pointers are. */
function transfer(move: (c: Compiler, op: Op, target: Datum, source: Datum, size: number) => void): Executor {
  return (c, op) => {
    const inline = c.ir.attrs(op).find("len", "int")?.bits;
    c.compute(op, ([target, source, length = inline!]) => {
      const size = Number(defined(length, "the length"));
      if (size) move(c, op, target, source, size);
      c.machine.charge(8 + size / 16);
      return undefined;
    });
  };
}

const copy = transfer(({ ir, machine: { memory } }, op, target, source, size) => {
  const codec = spanCodec(size);
  const access = { op, atomic: false };
  memory.store(codec, target, memory.load(codec, source, access), access);
  const to = target as Pointer;
  const from = source as Pointer;
  const overlaps =
    to.allocation === from.allocation && to.offset !== from.offset && Math.abs(to.offset - from.offset) < size;
  if (overlaps && ir.def(op) !== llvm.memmove) throw new Fault("the two ranges of this memcpy overlap; use memmove");
});

const fill = transfer(({ machine }, op, target, byte, size) =>
  machine.memory.store(fillCodec(size), target, byte as Lane, { op, atomic: false }),
);

const lifetimeMarker: Executor = (c, op) => {
  const cause = c.cause("undef", "the variable's lifetime starts or ends, and nothing was stored since");
  c.compute(op, ([pointer]) => {
    if (!(pointer instanceof Pointer) || pointer.allocation.description.sharing) return undefined;
    c.machine.charge(pointer.allocation.bytes.length / 16);
    return void pointer.allocation.forget(0, pointer.allocation.bytes.length, cause);
  });
};

function maskedAccess(c: Compiler, op: Op): void {
  const { ir, machine } = c;
  const isLoad = ir.def(op) === llvm.maskedLoad;
  const codec = machine.codecs.of(scalarOf(isLoad ? ir.resultType(op) : ir.operandType(op, 0)));
  const access = { op, atomic: false };
  const unloaded = new Unknown(c.cause("filler", "the mask leaves the lane out"));
  const at = (base: Datum, lane: number): Pointer =>
    machine.memory.advance(defined<Pointer>(base, "the address"), BigInt(lane * codec.size));
  const lanesOn = (mask: Datum): boolean[] => lanesOf(mask).map((lane) => Boolean(defined(lane, "the mask")));
  const load = ([base, mask, others = []]: Datum[]): Datum =>
    lanesOn(mask).map((isOn, i) =>
      isOn ? machine.memory.load(codec, at(base, i), access) : (lanesOf(others)[i] ?? unloaded),
    );
  const store = ([value, base, mask]: Datum[]): undefined => {
    for (const [i, isOn] of lanesOn(mask).entries())
      if (isOn) machine.memory.store(codec, at(base, i), lanesOf(value)[i], access);
  };
  c.compute(op, isLoad ? load : store);
}

const stackSave: Executor = (c, op) =>
  c.compute(op, () => c.machine.allocateOnStack({ name: "a mark on the stack", op }, 0));

const stackRestore: Executor = (c, op) =>
  c.compute(op, ([mark]) => {
    const { allocations } = c.machine.current.frame!;
    const position = allocations.lastIndexOf(defined<Pointer>(mark, "the saved stack").allocation);
    if (position < 0) throw new Fault("this restores a stack that the function has not saved");
    for (const allocation of allocations.splice(position + 1)) c.machine.memory.release(allocation);
    return undefined;
  });

const nothing: Executor = () => {};

export const llvmMemoryOps: Executors = [
  [llvm.alloca, alloca],
  [llvm.addressof, addressOf],
  [llvm.getelementptr, getElementPointer],
  [llvm.load, ordered((c, op) => addLoad(c, op, operandAt(c, op, 0), isAtomic(c, op) || isPolling(c, op)))],
  [llvm.store, (c, op) => addStore(c, op, operandAt(c, op, 1), isAtomic(c, op))],
  [llvm.atomicrmw, ordered(update)],
  [llvm.cmpxchg, ordered(compareExchange)],
  [llvm.fence, addAcquire],
  [[llvm.memcpy, llvm.memcpyInline, llvm.memmove], copy],
  [[llvm.memset, llvm.memsetInline], fill],
  [[llvm.maskedLoad, llvm.maskedStore], maskedAccess],
  [[llvm.lifetimeStart, llvm.lifetimeEnd], lifetimeMarker],
  [llvm.stacksave, stackSave],
  [llvm.stackrestore, stackRestore],
  [llvm.invariantStart, (c, op) => c.constant(op, () => c.machine.memory.nullPointer)],
  [[llvm.invariantEnd, llvm.prefetch, llvm.noaliasScopeDecl, llvm.assume, llvm.vastart, llvm.vaend], nothing],
  [[llvm.dbgValue, llvm.dbgDeclare, llvm.dbgLabel], nothing],
];
