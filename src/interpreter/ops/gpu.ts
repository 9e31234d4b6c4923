// Runs gpu.
import * as gpu from "../../dialects/gpu/index.ts";
import { signatureOf, symbolsOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { Trait } from "../../ir/op-def.ts";
import { valuesNamed } from "../../ir/segments.ts";
import type { Size3 } from "../../target/reflection.ts";
import type { Compiler, Executor, Executors } from "../code.ts";
import { runGrid } from "../launch.ts";
import { printFormatted } from "../printing.ts";
import { read } from "../registers.ts";
import { defined, Fault, mapScalars, Unknown } from "../values.ts";
import { combiner } from "./combining.ts";
import { addBarrier, addCollective, addQuery, type Query } from "./nc.ts";

function query(name: Query): Executor {
  return (c, op) => addQuery(c, op, name, "xyz".indexOf(c.ir.attrs(op).keyword("dimension") ?? "x"));
}

const SOURCE_LANES: Record<string, (lane: number, offset: number) => number> = {
  xor: (lane, offset) => lane ^ offset,
  up: (lane, offset) => lane - offset,
  down: (lane, offset) => lane + offset,
  idx: (_lane, offset) => offset,
};

const shuffle: Executor = (c, op) => {
  const sourceOf = SOURCE_LANES[c.ir.attrs(op).keyword("mode")!];
  const missing = new Unknown(c.cause("undef", "the lane is outside the shuffle's width"));
  addCollective(c, op, "sub-group", (operands, lane) => {
    const [own, offset, width] = operands[lane];
    const source = sourceOf(lane, defined<number>(offset, "the offset"));
    const isValid = source >= 0 && source < defined(width, "the width");
    return [(isValid ? operands[source]?.[0] : undefined) ?? mapScalars(own, () => missing), Number(isValid)];
  });
};

const subgroupReduce: Executor = (c, op) => {
  const attrs = c.ir.attrs(op);
  const combine = combiner(c, op, attrs.keyword("op")!, c.ir.resultType(op));
  const stride = attrs.int("cluster_stride") ?? 1;
  const span = stride * (attrs.int("cluster_size") ?? Number.POSITIVE_INFINITY);
  const inOneCluster = (a: number, b: number): boolean =>
    a % stride === b % stride && Math.floor(a / span) === Math.floor(b / span);
  addCollective(c, op, "sub-group", (operands, lane) => [
    operands
      .filter((_, other) => inOneCluster(lane, other))
      .map(([value]) => value)
      .reduce(combine),
  ]);
};

const printf: Executor = (c, op) => {
  const format = c.ir.attrs(op).string("format")!;
  const types = c.ir.types(c.ir.operands(op));
  const noString = (): never => {
    throw new Fault("'gpu.printf' cannot print a string");
  };
  c.compute(op, (args) => void c.machine.print(printFormatted(c.machine, format, args, types, noString)));
};

function launchedKernel({ ir, machine }: Compiler, op: Op): Op {
  const [name] = ir.attrs(op).find("kernel", "symbol")!.nested;
  const kernel = symbolsOf(ir, machine.symbol(op, "kernel")).get(name);
  if (!kernel || !ir.def(kernel).has(Trait.Function) || !ir.body(kernel))
    throw new Fault("this launches no kernel that the input defines");
  const given = ir.types(valuesNamed(ir, op, "kernelOperands"));
  const wanted = signatureOf(ir, kernel).inputs;
  if (`${given}` !== `${wanted}`) throw new Fault(`the kernel takes (${wanted.join(", ")})`);
  return kernel;
}

const launchFunc: Executor = (c, op) => {
  const kernel = launchedKernel(c, op);
  const slots = (name: string): number[] => c.slotsOf(valuesNamed(c.ir, op, name));
  const [groups, local] = ["gridSize", "blockSize"].map((stem) => [..."XYZ"].flatMap((axis) => slots(stem + axis)));
  const args = slots("kernelOperands");
  c.step((r) => {
    const size = (slot: number): number => Number(defined(read(r, slot), "a size of this launch"));
    const sizes = (of: (axis: number) => number): Size3 => [of(0), of(1), of(2)];
    const grid = { local: sizes((i) => size(local[i])), global: sizes((i) => size(local[i]) * size(groups[i])) };
    runGrid(
      c.machine,
      kernel,
      grid,
      args.map((slot) => () => read(r, slot)),
    );
  });
};

export const gpuOps: Executors = [
  ...gpu.QUERIES.map(([def, name]): Executors[number] => [def, query(name)]),
  [gpu.barrier, (c, op) => addBarrier(c, op, "workgroup", ["workgroup", "storage"])],
  [gpu.shuffle, shuffle],
  [gpu.subgroupReduce, subgroupReduce],
  [gpu.printf, printf],
  [gpu.launchFunc, launchFunc],
];
