// Reads the statements of a function: labels, instructions and debug records.

import { caseValuesAttr } from "../dialects/cf/index.ts";
import * as llvm from "../dialects/llvm/index.ts";
import { unitAttr } from "../ir/attributes.ts";
import { noAttrs } from "../ir/dict.ts";
import type { Block, Value } from "../ir/handles.ts";
import type { Bits } from "../numeric/meaning.ts";
import { Ascii } from "../support/ascii.ts";
import type { Body } from "./body.ts";
import { readCall } from "./calls.ts";
import type { Operand } from "./constants.ts";
import { EXPRESSIONS, readFlags, typed } from "./expressions.ts";
import type { Importer } from "./importer.ts";
import type { Local } from "./lexer.ts";
import * as memory from "./memory.ts";
import type { Node } from "./metadata.ts";
import type { Reader } from "./reader.ts";

/** Reads what follows the opcode. Gives the result, if there is one. */
type Instruction = (f: Body, m: Importer) => Value | undefined;

function target(f: Body): Block {
  f.p.expect("label");
  return f.label();
}

function nextTarget(f: Body): Block {
  f.p.expect(",");
  return target(f);
}

function br(f: Body): undefined {
  if (f.p.sees("label")) f.branch(llvm.br, [], [target(f)]);
  else f.branch(llvm.condBr, [typed(f)], [nextTarget(f), nextTarget(f)]);
}

function ret(f: Body): undefined {
  const type = f.p.type();
  f.branch(llvm.returnOp, type === llvm.voidType ? [] : [f.operand(type)], []);
}

function readSwitch(f: Body): undefined {
  const { p } = f;
  const type = p.valueType();
  const flag = f.operand(type);
  const targets = [nextTarget(f)];
  const values = new Set<Bits>();
  for (p.expect("["); !p.accept("]"); targets.push(nextTarget(f))) {
    const { at } = p;
    const value = typed(f);
    if (typeof value !== "object" || value.form !== "scalar" || value.type !== type)
      return p.fail(`expected a constant of type '${type}'`, at);
    if (values.has(value.attr.bits)) p.fail("duplicate case value in switch", at);
    values.add(value.attr.bits);
  }
  f.branch(llvm.switchOp, [flag], targets, noAttrs.with("case_values", caseValuesAttr(type, [...values])));
}

function phi(f: Body): Value {
  const { p } = f;
  readFlags(p, llvm.freeze);
  const type = p.valueType();
  const operands: Operand[] = [];
  const values: Value[] = [];
  const origins: Block[] = [];
  for (let more = p.sees("["); more; more = p.acceptComma()) {
    p.expect("[");
    operands.push(f.operand(type));
    values.push(f.valueOf(operands.at(-1)!));
    p.expect(",");
    origins.push(f.label());
    p.expect("]");
  }
  f.operands = operands;
  f.blocks = origins;
  return f.phi(type, values, origins);
}

function tailCall(kind: "tail" | "musttail" | "notail"): Instruction {
  return (f, m) => {
    f.p.expect("call");
    return readCall(m, llvm.tailCall.of(kind));
  };
}

/** Nothing throws on a GPU, so when compiling this is a call and a branch, and its landing pad is never reached. */
function invoke(f: Body, m: Importer): Value | undefined {
  const { p, ir } = f;
  const result = readCall(m, undefined, p.faithful ? llvm.invoke : llvm.call);
  const call = f.op;
  p.expect("to");
  const normal = target(f);
  p.expect("unwind");
  const unwind = target(f);
  if (call && ir.def(call) === llvm.invoke) ir.setSuccessors(call, [normal, unwind]);
  else f.branch(llvm.br, [], [normal]);
  f.op = call;
  f.block = f.operands = undefined;
  return result;
}

function landingpad(f: Body): Value {
  const type = f.p.valueType();
  const attrs = noAttrs.with("cleanup", f.p.accept("cleanup") ? unitAttr : undefined);
  const clauses: Operand[] = [];
  while (f.p.accept("catch") || f.p.accept("filter")) clauses.push(typed(f));
  return f.make(llvm.landingpad, clauses, type, attrs);
}

function unsupported(opcodes: string, advice: string): [string, Instruction][] {
  return opcodes.split(" ").map((opcode) => [opcode, (f) => f.p.fail(`'${opcode}' is not supported: ${advice}`, f.at)]);
}

export const INSTRUCTIONS: ReadonlyMap<string, Instruction> = new Map<string, Instruction>([
  ...(EXPRESSIONS as ReadonlyMap<string, Instruction>),
  ["alloca", memory.alloca],
  ["load", memory.load],
  ["store", memory.store],
  ["atomicrmw", memory.atomicrmw],
  ["cmpxchg", memory.cmpxchg],
  ["fence", memory.fence],
  ["va_arg", memory.vaArg],
  ["br", br],
  ["ret", ret],
  ["switch", readSwitch],
  ["unreachable", (f) => void f.branch(llvm.unreachable, [], [])],
  ["phi", phi],
  ["call", (_, m) => readCall(m)],
  ...(["tail", "musttail", "notail"] as const).map((kind) => [kind, tailCall(kind)] as const),
  ["invoke", invoke],
  ["landingpad", landingpad],
  ["resume", (f) => void f.branch(llvm.resume, [typed(f)], [])],
  ...unsupported(
    "catchswitch catchpad catchret cleanuppad cleanupret",
    "compile for a target other than Windows, or without exceptions",
  ),
  ...unsupported("indirectbr callbr", "a GPU cannot jump to a computed address; use a switch"),
]);

/** Reads from a function's `{` to its `}`. */
export function readStatements(m: Importer): void {
  const { p, body } = m;
  p.expect("{");
  while (p.next !== Ascii.ClosingBrace) {
    if (p.next !== Ascii.Percent && readNonInstruction(m)) continue;
    body.startStatement();
    if (!m.repeats.repeat()) readInstruction(m);
    if (p.next === Ascii.Comma) readAttachments(m);
  }
  p.expect("}");
}

/** Reads a label, a debug record or a directive, if one comes next. */
function readNonInstruction(m: Importer): boolean {
  const { p, body } = m;
  const { at } = p;
  if (p.byte(p.nameEnd(at)) === Ascii.Colon) {
    body.startBlock(p.local(at), at);
    p.expect(":");
  } else if (p.next === Ascii.Hash) {
    body.startStatement();
    readDebugRecord(m);
  } else if (p.accept("uselistorder")) skipUseList(p);
  return p.at > at;
}

function skipUseList(p: Reader): void {
  while (!p.sees("{") && !p.atEnd) p.moveTo(p.at + 1);
  p.list("{", "}", () => p.size());
}

function readOpcode({ p }: Importer): Instruction {
  const { at } = p;
  const opcode = p.keyword("an instruction");
  return INSTRUCTIONS.get(opcode) ?? p.fail(`expected an instruction, but found '${opcode}'`, at);
}

function readInstruction(m: Importer): void {
  const { p, body, repeats } = m;
  let name: Local | undefined;
  if (p.next === Ascii.Percent) {
    name = p.local(p.at + 1);
    p.expect("=");
  }
  body.operands = undefined;
  const result = readOpcode(m)(body, m);
  if (result) body.define(name, result, body.at);
  else if (name !== undefined) p.fail("an instruction that gives no value cannot have a name", body.at);
  repeats.learn(result);
}

function readAttachments(m: Importer): void {
  const { p, body } = m;
  while (p.accept(",")) {
    const kind = p.name("!");
    const node = m.metadata.node();
    if (kind === "dbg") m.debug.locate(body.op, node);
    else if (body.op) m.details?.annotate(body.op, kind, node);
  }
}

/** `#dbg_value(i32 %x, !variable, !expression, !location)` and its kin. */
function readDebugRecord(m: Importer): void {
  const { p, body } = m;
  const kind = p.name("#");
  if (!kind.startsWith("dbg_")) p.fail("expected a debug record such as '#dbg_value'", body.at);
  const nodes: Node[] = [];
  const operands = p.list("(", ")", () => (p.next === Ascii.Bang ? void nodes.push(m.metadata.node()) : typed(body)));
  m.debug.record(kind.slice("dbg_".length), operands[0], nodes);
  if (nodes.length) m.debug.locate(body.op, nodes[nodes.length - 1]);
}
