// Turns structured control flow into branches, so that later passes meet one form of it from every input.
import * as arith from "../../dialects/arith/index.ts";
import { Build } from "../../dialects/build.ts";
import * as cf from "../../dialects/cf/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import { dict } from "../../ir/dict.ts";
import type { Block, Op, Value } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import type { OpDef } from "../../ir/op-def.ts";
import { i32, i64, index } from "../../ir/types.ts";

/** Ends the block before `op`, where `b` stands, with a way into the op's regions, and leads them on to `exit`. */
type Lowering = (b: Build, op: Op, exit: Block) => void;

const LOWERINGS = new Map<OpDef, Lowering>([
  [scf.ifOp, lowerIf],
  [scf.forOp, lowerFor],
  [scf.whileOp, lowerWhile],
  [scf.indexSwitch, lowerSwitch],
  [scf.executeRegion, (b, op, exit) => b.branch(cf.br, [], [arm(b, op, 0, exit)])],
]);

export function lowerStructured(ir: Ir, func: Op): void {
  const structured = ir.opsOfKind(func, (def) => LOWERINGS.has(def));
  if (!structured.length) return;
  const b = new Build(ir, false);
  // From last to first, a split moves each op at most once, and inner ops are gone before their parents.
  for (const op of structured.reverse()) {
    const head = ir.blockOf(op);
    const exit = ir.splitBlock(op);
    b.atEnd(head).loc = ir.loc(op);
    LOWERINGS.get(ir.def(op))!(b, op, exit);
    for (const region of ir.regions(op)) ir.moveBlocks(region, ir.regionOf(exit), exit);
    ir.replaceOp(
      op,
      ir.results(op).map((result) => ir.addArg(exit, ir.type(result))),
    );
  }
}

/** Replaces each terminator of a kind in a region with what `build` makes of its operands. */
function replaceExits(b: Build, op: Op, region: number, kind: OpDef, build: (values: Value[]) => unknown): void {
  const { ir } = b;
  for (const block of ir.blocks(ir.region(op, region))) {
    const last = ir.lastOp(block)!;
    if (ir.def(last) !== kind) continue;
    b.within(block, () => build(ir.operands(last)));
    ir.erase(last);
  }
}

/** Makes a region yield to `next`, and gives the block at which to enter it. */
function arm(b: Build, op: Op, region: number, next: Block): Block {
  replaceExits(b, op, region, scf.yieldOp, (values) => b.branch(cf.br, [], [next], [values]));
  return b.ir.body(op, region) ?? next;
}

function lowerIf(b: Build, op: Op, exit: Block): void {
  b.branch(cf.condBr, b.ir.operands(op), [arm(b, op, 0, exit), arm(b, op, 1, exit)]);
}

function lowerSwitch(b: Build, op: Op, exit: Block): void {
  const { ir } = b;
  const cases = cf.caseValuesAttr(i64, ir.attrs(op).find("cases", "dense-array")!.bits);
  const arms = ir.regions(op).map((_, i) => arm(b, op, i, exit));
  b.branch(cf.switchOp, [b.value(arith.indexCast, ir.operands(op), i64)], arms, [], dict({ case_values: cases }));
}

function lowerWhile(b: Build, op: Op, exit: Block): void {
  const { ir } = b;
  const body = arm(b, op, 1, ir.body(op, 0));
  replaceExits(b, op, 0, scf.condition, ([goesOn, ...values]) =>
    b.branch(cf.condBr, [goesOn], [body, exit], [values, values]),
  );
  b.branch(cf.br, [], [ir.body(op, 0)], [ir.operands(op)]);
}

/** Constant bounds and steps below this let an index loop count in 32 bits, which no target has to emulate. */
const SMALL = 2 ** 30;

function lowerFor(b: Build, op: Op, exit: Block): void {
  const { ir } = b;
  const range = ir.operands(op).slice(0, 3);
  const initial = ir.operands(op).slice(3);
  const isSmall = range.every((value) => ir.type(value) === index && (ir.constantBits(value) ?? SMALL) < SMALL);
  const [lower, upper, step] = isSmall ? range.map((value) => b.int(i32, ir.constantBits(value)!)) : range;
  const body = ir.body(op);
  const header = ir.createBlock(undefined, ir.types([lower, ...initial]));
  const [counter, ...carried] = ir.args(header);
  ir.insertBlock(header, ir.region(op), body);
  b.branch(cf.br, [], [header], [[lower, ...initial]]);
  replaceExits(b, op, 0, scf.yieldOp, (values) => b.branch(cf.br, [], [header], [[b.add(counter, step), ...values]]));
  const goesOn = b.atEnd(header).compare(ir.attrs(op).has("unsignedCmp") ? "ult" : "slt", counter, upper);
  b.branch(cf.condBr, [goesOn], [body, exit], [[], carried]);
  const values = [isSmall ? b.atStart(body).value(arith.indexCastui, [counter], index) : counter, ...carried];
  ir.inheritName(counter, ir.args(body)[0]);
  for (const [i, arg] of ir.args(body).entries()) ir.replaceUses(arg, values[i]);
  ir.setArgs(body, []);
}
