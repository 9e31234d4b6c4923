// Control flow that an emulated integer steers: switches, and loops that count in one.
import type { Build } from "../../dialects/build.ts";
import * as cf from "../../dialects/cf/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { widthOf } from "../../ir/types.ts";
import { type Bits, bitLength, toBits } from "../../numeric/meaning.ts";
import type { Integers, Lowering } from "./integers.ts";
import { compareLimbs } from "./recipes/add.ts";
import { constant, isNonZero, significant, unsigned } from "./recipes/limbs.ts";
import type { Limbs, Words } from "./recipes/words.ts";

/** One word to switch on in place of the limbs, and the value of each case in it. */
function switchWord(w: Words, flag: Limbs, cases: readonly Bits[]): [Value, readonly Bits[]] {
  if (cases.some((value) => bitLength(value) > w.size)) {
    const number = (rest: Value, value: Bits, i: number): Value =>
      w.select(compareLimbs(w, "eq", flag, constant(w, value, flag.length)), w.word(i + 1), rest);
    return [cases.reduce(number, w.word(0)), cases.map((_, i) => i + 1)];
  }
  if (significant(w, flag).length === 1) return [flag[0], cases];
  const taken = new Set(cases.map(Number));
  let unused = 0;
  while (taken.has(unused)) unused++;
  return [w.select(isNonZero(w, flag.slice(1)), w.word(unused), flag[0]), cases];
}

export const lowerSwitch: Lowering = (integers, op) => {
  const { ir, build } = integers;
  const type = ir.operandType(op, 0);
  const edges = ir.edges(op);
  const w = integers.words(type);
  if (edges.length > 2 ** w.size) ir.fail(op, `a switch on ${w.size}-bit words cannot have ${edges.length} targets`);
  const [flag, cases] = switchWord(w, unsigned(w, integers.operand(op, 0), widthOf(type)), cf.caseValues(ir, op));
  const values = cf.caseValuesAttr(
    w.type,
    cases.map((value) => toBits(value, w.size)),
  );
  const targets = edges.map((edge) => ir.target(edge));
  const args = edges.map((edge) => ir.edgeArgs(edge));
  build.branch(ir.def(op), [flag], targets, args, ir.attrs(op).with("case_values", values));
  return [];
};

function forToWhile(build: Build, op: Op): void {
  const { ir } = build;
  const [lower, upper, step, ...initial] = ir.operands(op);
  const body = ir.body(op);
  const counter = ir.args(body)[0];
  const exit = ir.lastOp(body)!;
  const types = ir.types(ir.args(body));
  const loop = build.before(op).op(scf.whileOp, [lower, ...initial], types);
  build.fill(loop, 0, types, (state) =>
    build.op(scf.condition, [build.compare(ir.attr(op, "unsignedCmp") ? "ult" : "slt", state[0], upper), ...state]),
  );
  ir.moveBlocks(ir.region(op), ir.region(loop, 1));
  ir.setOperands(exit, [build.before(exit).add(counter, step), ...ir.operands(exit)]);
  ir.replaceOp(op, ir.results(loop).slice(1));
}

/** An `scf.for` counts in one value, so one whose counter is emulated becomes an `scf.while` first. */
export function openCountedLoops(integers: Integers, root: Op): void {
  const { ir } = integers;
  for (const loop of ir.opsOfKind(root, (def) => def === scf.forOp)) {
    if (integers.isEmulated(ir.operandType(loop, 0))) forToWhile(integers.build, loop);
  }
}
