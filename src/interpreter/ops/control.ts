// Runs branches, calls and returns.
import * as cf from "../../dialects/cf/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as ub from "../../dialects/ub/index.ts";
import { isDeclaration, signatureOf, symbolName } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { fromByteString } from "../../ir/interned.ts";
import type { Bits } from "../../numeric/meaning.ts";
import { type Compiler, type Executor, type Executors, type Exit, Segment } from "../code.ts";
import { callLibrary } from "../library.ts";
import { read, readAll, write } from "../registers.ts";
import { defined, Fault, type Pointer } from "../values.ts";

export function branchOn(condition: number, then: Segment, otherwise: Segment): Exit {
  return (r) => (defined(read(r, condition), "the condition of this branch") ? then : otherwise);
}

/** The first target is the default, and each further one has its case. */
export function switchOn(flag: number, cases: readonly Bits[], [otherwise, ...targets]: readonly Segment[]): Exit {
  const table = new Map(cases.map((bits, i) => [bits, targets[i]]));
  return (r) => table.get(defined(read(r, flag), "the value of this switch")) ?? otherwise;
}

function edgeJumps(c: Compiler, op: Op): Segment[] {
  const { ir } = c;
  return ir.edges(op).map((edge) => {
    const target = ir.target(edge);
    return c.jump(c.label(target), c.slotsOf(ir.edgeArgs(edge)), c.slotsOf(ir.args(target)));
  });
}

const branch: Executor = (c, op) => c.end(edgeJumps(c, op)[0]);

const conditionalBranch: Executor = (c, op) => {
  const [then, otherwise] = edgeJumps(c, op);
  c.end(branchOn(c.inputs(op)[0], then, otherwise));
};

const multiwayBranch: Executor = (c, op) => c.end(switchOn(c.inputs(op)[0], cf.caseValues(c.ir, op), edgeJumps(c, op)));

function failing(message: string): Executor {
  return () => {
    throw new Fault(message);
  };
}

const unreachable = failing("the program reached code that is marked unreachable");

export const returnFromFunction: Executor = (c, op) => {
  const [{ machine }, inputs] = [c, c.inputs(op)];
  c.end((r) => void machine.leave(readAll(r, inputs)));
};

/** The function that an indirect call reaches, which must take and give what the call does. */
function calleeAt(c: Compiler, op: Op, pointer: Pointer): Op {
  const { ir } = c;
  const { callee } = pointer.allocation.description;
  if (!callee || pointer.offset) throw new Fault("this calls through a pointer that is not a function's");
  const { inputs, results } = signatureOf(ir, callee);
  const fits =
    inputs.every((type, i) => i + 1 < ir.operandCount(op) && type === ir.operandType(op, i + 1)) &&
    results.length === ir.resultCount(op) &&
    results.every((type, i) => type === ir.resultType(op, i));
  if (!fits) throw new Fault(`this calls '@${fromByteString(symbolName(ir, callee))}', which has another type`);
  return callee;
}

export const call: Executor = (c, op) => {
  const { ir, machine } = c;
  const direct = ir.attr(op, "callee") ? machine.symbol(op, "callee") : undefined;
  const inputs = c.slotsOf(llvm.unbundledOperands(ir, op));
  const outputs = c.outputs(op);
  const next = new Segment();
  const pointer = direct ? 0 : inputs.shift()!;
  const site = { op, outputs };
  c.end((r) => {
    const callee = direct ?? calleeAt(c, op, defined<Pointer>(read(r, pointer), "the function that is called"));
    const args = readAll(r, inputs);
    if (isDeclaration(ir, callee)) {
      const result = callLibrary(machine, op, callee, args);
      if (outputs.length) write(r, outputs[0], result);
      return next;
    }
    // No op reads variadic arguments.
    args.length = signatureOf(ir, callee).inputs.length;
    machine.current.frame!.next = next;
    machine.enter(machine.code(callee), args, site);
    return undefined;
  }, next);
};

const assertion: Executor = (c, op) =>
  c.compute(op, ([condition]) => {
    if (defined(condition, "the condition of this assertion")) return undefined;
    throw new Fault(`assertion failed: ${fromByteString(c.ir.attrs(op).string("msg")!)}`);
  });

export const controlOps: Executors = [
  [[cf.br, llvm.br], branch],
  [[cf.condBr, llvm.condBr], conditionalBranch],
  [[cf.switchOp, llvm.switchOp], multiwayBranch],
  [cf.assert, assertion],
  [[ub.unreachable, llvm.unreachable], unreachable],
  [[llvm.trap, llvm.debugtrap, llvm.ubsantrap], failing("the program reached a trap")],
  [func.constant, (c, op) => c.constant(op, () => c.machine.globals.pointerToFunction(c.machine.symbol(op, "value")))],
];
