// Runs scf: each region becomes segments of its function, joined by jumps.
import * as scf from "../../dialects/scf/index.ts";
import type { Op, Region } from "../../ir/handles.ts";
import { type Bits, toBits, toSigned } from "../../numeric/meaning.ts";
import { type Compiler, type Executor, type Executors, type Exit, jump, Segment } from "../code.ts";
import { defined, Fault } from "../values.ts";
import { branchOn, switchOn } from "./control.ts";

/** Runs the region that `choose` picks, given a way into each. What that yields is the op's results. */
export function oneOfRegions(c: Compiler, op: Op, choose: (entries: Exit[]) => Exit): void {
  const { ir } = c;
  const [after, results] = [new Segment(), c.outputs(op)];
  const entryOf = (region: Region): Exit => {
    const block = ir.firstBlock(region);
    return jump(block ? c.label(block) : after);
  };
  c.end(choose(ir.regions(op).map(entryOf)));
  for (const region of ir.regions(op)) c.region(region, (exit) => c.end(jump(after, c.inputs(exit), results)));
  c.begin(after);
}

const whileLoop: Executor = (c, op) => {
  const { ir } = c;
  const [test, body, after] = [ir.body(op, 0), ir.body(op, 1), new Segment()];
  const toTest = (from: Op): void => c.end(jump(c.label(test), c.inputs(from), c.slotsOf(ir.args(test))));
  toTest(op);
  c.region(ir.region(op, 0), (exit) => {
    const [condition, ...passed] = c.inputs(exit);
    c.end(
      branchOn(condition, jump(c.label(body), passed, c.slotsOf(ir.args(body))), jump(after, passed, c.outputs(op))),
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
  const read = ir.attrs(op).has("unsignedCmp") ? (bits: Bits) => bits : (bits: Bits) => toSigned(bits, width);
  const [body, after] = [c.label(ir.body(op)), new Segment()];
  /** Goes round with the counter that `next` gives, or leaves. */
  const advance = (passed: number[], next: (r: Bits[]) => Bits): Exit => {
    const [again, out] = [jump(body, passed, carried), jump(after, passed, c.outputs(op))];
    return (r) => {
      const value = next(r as Bits[]);
      if (value >= read(r[upper] as Bits)) return out(r);
      again(r);
      r[counter] = toBits(value, width);
      return body;
    };
  };
  c.end(
    advance(initial, (r) => {
      defined(r[upper], "the loop's upper bound");
      if (read(defined(r[step], "the loop's step")) <= 0) throw new Fault("the loop's step is not positive");
      return read(defined(r[lower], "the loop's lower bound"));
    }),
  );
  // Both terms are numbers or both are bigints, which TypeScript cannot say.
  const stepped = (r: Bits[]): Bits => (read(r[counter]) as number) + (read(r[step]) as number);
  c.region(ir.region(op), (exit) => c.end(advance(c.inputs(exit), stepped)));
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
