// Runs memref, and the vector ops that access one.
import * as memref from "../../dialects/memref/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import type { Op } from "../../ir/handles.ts";
import { DYNAMIC, elementCount, type MemRefType, type VectorType } from "../../ir/types.ts";
import { toBits, toSigned } from "../../numeric/meaning.ts";
import type { Compiler, Executor, Executors } from "../code.ts";
import { type Global, uninitialisedAt } from "../globals.ts";
import { read } from "../registers.ts";
import { type Datum, defined, Fault, lanesOf, Pointer, type View } from "../values.ts";
import { newView, scopeOf } from "../views.ts";
import { addLoad, addStore, addUpdate, type Locate } from "./access.ts";
import { forward, writeElements } from "./constants.ts";
import { coordinatesOf } from "./vector.ts";

const viewOf = (datum: Datum): View => defined<View>(datum, "the memref");
const memRefAt = (c: Compiler, op: Op, position: number): MemRefType => c.ir.operandType(op, position) as MemRefType;

function indexOf(c: Compiler, datum: Datum, what = "the index"): number {
  return Number(toSigned(defined(datum, what), c.machine.layout.indexWidth));
}

function elementAt({ base, offset, sizes, strides }: View, indices: readonly number[], stride: number): Pointer {
  let element = offset;
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] < 0 || indices[i] >= sizes[i])
      throw new Fault(`out of bounds: the index is ${indices[i]}, but dimension ${i} has size ${sizes[i]}`);
    element += indices[i] * strides[i];
  }
  return new Pointer(base.allocation, base.offset + element * stride);
}

/** For an op whose operands from `position` on are a memref and its indices. */
function locator(c: Compiler, op: Op, position: number): Locate {
  const [view, ...indices] = c.inputs(op).slice(position);
  const stride = c.machine.layout.stride(memRefAt(c, op, position).element);
  return (r) =>
    elementAt(
      viewOf(read(r, view)),
      indices.map((slot) => indexOf(c, read(r, slot))),
      stride,
    );
}

/** Where each lane of a vector lies. Each row is contiguous, and may run on into the memref's next. */
function lanePointers(c: Compiler, base: MemRefType, type: VectorType): (operands: Datum[]) => Pointer[] {
  const stride = c.machine.layout.stride(base.element);
  const lanes = Array.from({ length: type.length }, (_, lane) => coordinatesOf(lane, type.shape));
  return ([source, ...indices]) => {
    const view = viewOf(source);
    const { allocation, offset } = elementAt(
      view,
      indices.map((each) => indexOf(c, each)),
      stride,
    );
    const strideOf = (i: number): number => view.strides.at(i - type.shape.length) ?? 1;
    const distance = (lane: number[]): number => lane.reduce((sum, at, i) => sum + at * strideOf(i), 0);
    return lanes.map((lane) => new Pointer(allocation, offset + distance(lane) * stride));
  };
}

const vectorLoad: Executor = (c, op) => {
  const [base, type, { memory, codecs }] = [memRefAt(c, op, 0), c.ir.resultType(op) as VectorType, c.machine];
  if (base.element === type) return addLoad(c, op, locator(c, op, 0));
  c.outputs(op);
  const pointers = lanePointers(c, base, type);
  const codec = codecs.of(base.element);
  const access = { op, atomic: false };
  c.compute(op, (operands) => pointers(operands).map((pointer) => memory.load(codec, pointer, access)));
};

const vectorStore: Executor = (c, op) => {
  const [base, type, { memory, codecs }] = [memRefAt(c, op, 1), c.ir.operandType(op, 0) as VectorType, c.machine];
  if (base.element === type) return addStore(c, op, locator(c, op, 1));
  c.inputs(op);
  const pointers = lanePointers(c, base, type);
  const codec = codecs.of(base.element);
  const access = { op, atomic: false };
  c.compute(op, ([value, ...operands]) => {
    for (const [i, pointer] of pointers(operands).entries()) memory.store(codec, pointer, lanesOf(value)[i], access);
    return undefined;
  });
};

function sizesOf(c: Compiler, { shape }: MemRefType, dynamic: Datum[]): number[] {
  const sizes = shape!.map((size) => (size === DYNAMIC ? indexOf(c, dynamic.shift()!, "the size") : size));
  if (sizes.some((size) => size < 0)) throw new Fault("the size of this memref is negative");
  return sizes;
}

const allocation: Executor = (c, op) => {
  const { machine } = c;
  const type = c.ir.resultType(op) as MemRefType;
  const onHeap = c.ir.def(op) === memref.alloc;
  const uninitialised = uninitialisedAt(op);
  const description = {
    name: `a ${type}`,
    op,
    onHeap,
    uninitialised,
    sharing: onHeap ? "storage" : undefined,
  } as const;
  const scope = scopeOf(type);
  const allocate = (size: number): Pointer => {
    if (onHeap) return machine.allocate(description, size);
    // All invocations of a workgroup get the same memory from this op.
    if (scope === "workgroup") return machine.globals.pointerTo({ ...description, scope, size });
    return machine.allocateOnStack(description, size);
  };
  c.compute(op, (dynamic) => newView(machine.layout, type, sizesOf(c, type, dynamic), allocate));
};

const reinterpretBytes: Executor = (c, op) => {
  const { layout } = c.machine;
  const type = c.ir.resultType(op) as MemRefType;
  c.compute(op, ([source, shift, ...dynamic]) => {
    const { base, offset } = viewOf(source);
    const start = new Pointer(base.allocation, base.offset + offset + indexOf(c, shift, "the shift"));
    return newView(layout, type, sizesOf(c, type, dynamic), () => start);
  });
};

const copy: Executor = (c, op) => {
  const { machine } = c;
  const { element } = memRefAt(c, op, 0);
  const codec = machine.codecs.of(element);
  const stride = machine.layout.stride(element);
  const access = { op, atomic: false };
  c.compute(op, (operands) => {
    const [source, target] = operands.map(viewOf);
    if (`${source.sizes}` !== `${target.sizes}`)
      throw new Fault(`this copies ${source.sizes.join("x")} elements to ${target.sizes.join("x")}`);
    machine.charge(16 * elementCount(source.sizes));
    for (let i = 0, count = elementCount(source.sizes); i < count; i++) {
      const indices = coordinatesOf(i, source.sizes);
      const value = machine.memory.load(codec, elementAt(source, indices, stride), access);
      machine.memory.store(codec, elementAt(target, indices, stride), value, access);
    }
    return undefined;
  });
};

function query(answer: (view: View, operands: number[]) => number | undefined): Executor {
  return (c, op) =>
    c.compute(op, ([source, ...rest]) => {
      const size = answer(
        viewOf(source),
        rest.map((each) => indexOf(c, each)),
      );
      if (size === undefined) throw new Fault("the memref has no such dimension");
      return toBits(size, c.machine.layout.indexWidth);
    });
}

const getGlobal: Executor = (c, op) => {
  const { ir, machine } = c;
  const symbol = machine.symbol(op, "name");
  const type = ir.resultType(op) as MemRefType;
  const initial = ir.attr(symbol, "initial_value");
  const scope = scopeOf(type);
  if (!initial && scope === "program") throw new Fault("this global is only declared; give it a value in the input");
  const contents: Partial<Global> =
    initial && initial.kind !== "unit"
      ? { initialise: (allocation) => writeElements(machine, allocation, initial, type.element) }
      : { uninitialised: uninitialisedAt(symbol) };
  const global = { op: symbol, scope, isConstant: ir.attrs(symbol).has("constant"), ...contents };
  c.compute(op, () =>
    newView(machine.layout, type, type.shape!, (size) => machine.globals.pointerTo({ ...global, size })),
  );
};

export const memrefOps: Executors = [
  [[memref.alloc, memref.alloca], allocation],
  [memref.dealloc, (c, op) => c.compute(op, ([view]) => void c.machine.memory.free(viewOf(view).base))],
  [memref.load, (c, op) => addLoad(c, op, locator(c, op, 0))],
  [memref.store, (c, op) => addStore(c, op, locator(c, op, 1))],
  [memref.atomicRmw, (c, op) => addUpdate(c, op, locator(c, op, 1), c.ir.attrs(op).keyword("kind")!, c.inputs(op)[0])],
  [memref.view, reinterpretBytes],
  [memref.copy, copy],
  [[memref.cast, memref.memorySpaceCast, memref.assumeAlignment], forward],
  [memref.rank, query(({ sizes }) => sizes.length)],
  [memref.dim, query(({ sizes }, [dimension]) => sizes[dimension])],
  [memref.getGlobal, getGlobal],
  [vector.load, vectorLoad],
  [vector.store, vectorStore],
];
