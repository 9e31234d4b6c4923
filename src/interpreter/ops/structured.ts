// Runs scf: each region becomes segments of its function, joined by jumps.
import * as scf from "../../dialects/scf/index.ts";
import type { Op, Region } from "../../ir/handles.ts";
import { toBits, toSigned } from "../../numeric/meaning.ts";
import { type Compiler, type Executor, type Executors, type Exit, Segment } from "../code.ts";
import { type Registers, read, write } from "../registers.ts";
import { defined, Fault } from "../values.ts";
import { branchOn, switchOn } from "./control.ts";

/** Runs the region that `choose` picks, given a way into each. What that yields is the op's results. */
export function oneOfRegions(c: Compiler, op: Op, choose: (entries: Segment[]) => Segment | Exit): void {
  const { ir } = c;
  const after = new Segment();
  const results = c.outputs(op);
  const entryOf = (region: Region): Segment => {
    const block = ir.firstBlock(region);
    return block ? c.label(block) : after;
  };
  c.end(choose(ir.regions(op).map(entryOf)));
  for (const region of ir.regions(op)) c.region(region, (exit) => c.end(c.jump(after, c.inputs(exit), results)));
  c.begin(after);
}

const whileLoop: Executor = (c, op) => {
  const { ir } = c;
  const test = ir.body(op, 0);
  const body = ir.body(op, 1);
  const after = new Segment();
  const toTest = (from: Op): void => c.end(c.jump(c.label(test), c.inputs(from), c.slotsOf(ir.args(test))));
  toTest(op);
  c.region(ir.region(op, 0), (exit) => {
    const [condition, ...passed] = c.inputs(exit);
    c.end(
      branchOn(
        condition,
        c.jump(c.label(body), passed, c.slotsOf(ir.args(body))),
        c.jump(after, passed, c.outputs(op)),
      ),
    );
  });
  c.region(ir.region(op, 1), toTest);
  c.begin(after);
};

const forLoop: Executor = (c, op) => {
  const { ir } = c;
  const [lower, upper, step, ...initial] = c.inputs(op);
  const [counter, ...carried] = c.slotsOf(ir.args(ir.body(op)));
  const width = c.width(ir.operandType(op, 0));
  const isUnsigned = ir.attrs(op).has("unsignedCmp");
  // All are numbers or all are bigints, which TypeScript cannot say.
  const integer = (r: Registers, slot: number, what: string): number => {
    const bits = defined(read(r, slot), `the loop's ${what}`);
    return (isUnsigned ? bits : toSigned(bits, width)) as number;
  };
  // The counter of the next turn, and the first one that gets no turn. Both may wrap.
  const coming = c.temporary();
  const end = c.temporary();
  const after = new Segment();
  const ways = (passed: number[], count: number): Segment[] => [
    c.jump(c.label(ir.body(op)), [...passed, count], [...carried, counter]),
    c.jump(after, passed, c.outputs(op)),
  ];
  const [enter, skip] = ways(initial, lower);
  c.end((r) => {
    const to = integer(r, upper, "upper bound");
    const by = integer(r, step, "step");
    if (by <= 0) throw new Fault("the loop's step is not positive");
    const from = integer(r, lower, "lower bound");
    write(r, end, toBits(to + ((by - ((to - from) % by)) % by), width));
    return from < to ? enter : skip;
  });
  c.region(ir.region(op), (exit) => {
    const [again, out] = ways(c.inputs(exit), coming);
    c.end((r) => {
      // A sum wraps alike whether its cells are signed or not.
      write(r, coming, toBits((r[counter] as never as number) + (r[step] as never as number), width));
      return r[coming] === r[end] ? out : again;
    });
  });
  c.begin(after);
};

const indexSwitch: Executor = (c, op) => {
  const { bits } = c.ir.attrs(op).find("cases", "dense-array")!;
  const cases = bits.map((each) => toBits(each, c.machine.layout.indexWidth));
  oneOfRegions(c, op, (entries) => switchOn(c.inputs(op)[0], cases, entries));
};

export const structuredOps: Executors = [
  [[scf.yieldOp, scf.condition], (c, op) => c.leave!(op)],
  [scf.ifOp, (c, op) => oneOfRegions(c, op, ([then, otherwise]) => branchOn(c.inputs(op)[0], then, otherwise))],
  [scf.executeRegion, (c, op) => oneOfRegions(c, op, ([entry]) => entry)],
  [scf.indexSwitch, indexSwitch],
  [scf.whileOp, whileLoop],
  [scf.forOp, forLoop],
];
