// Loads, stores and atomics, whichever way their dialect gives the address.
import type { Op } from "../../ir/handles.ts";
import type { Type } from "../../ir/types.ts";
import type { Compiler } from "../code.ts";
import { scalarCount } from "../codecs.ts";
import { type Registers, read, write } from "../registers.ts";
import { type Datum, defined } from "../values.ts";
import { combiner, equality } from "./combining.ts";

export type Locate = (registers: Registers) => Datum;

const accessCost = (type: Type): number => 8 * scalarCount(type);

export function addLoad(c: Compiler, op: Op, locate: Locate, atomic = false): void {
  const [{ memory, codecs }, type, [output]] = [c.machine, c.ir.resultType(op), c.outputs(op)];
  const codec = codecs.of(type);
  const access = { op, atomic };
  c.step((r) => write(r, output, memory.load(codec, locate(r), access)), accessCost(type));
}

/** Stores the op's first operand. */
export function addStore(c: Compiler, op: Op, locate: Locate, atomic = false): void {
  const [{ memory, codecs }, type, [input]] = [c.machine, c.ir.operandType(op, 0), c.inputs(op)];
  const codec = codecs.of(type);
  const access = { op, atomic };
  c.step((r) => memory.store(codec, locate(r), read(r, input), access), accessCost(type));
}

/** Combines memory with the register `input`, and gives what was there. */
export function addUpdate(c: Compiler, op: Op, locate: Locate, kind: string, input: number): void {
  const [{ memory, codecs }, type, [output]] = [c.machine, c.ir.resultType(op), c.outputs(op)];
  const codec = codecs.of(type);
  const access = { op, atomic: true };
  const combine = combiner(c, op, kind, type);
  c.step((r) => {
    const address = locate(r);
    const old = memory.load(codec, address, access);
    write(r, output, old);
    memory.store(codec, address, combine(old, read(r, input)), access);
  }, 2 * accessCost(type));
}

/** Compares and exchanges, and gives what was there and whether that was as expected. */
export function exchanger(c: Compiler, op: Op, type: Type): (address: Datum, expected: Datum, value: Datum) => Datum[] {
  const { memory, codecs } = c.machine;
  const codec = codecs.of(type);
  const access = { op, atomic: true };
  const equal = equality(c, op, type);
  return (address, expected, value) => {
    const old = memory.load(codec, address, access);
    const succeeds = defined(equal(old, expected), "what this atomic compares");
    if (succeeds) memory.store(codec, address, value, access);
    return [old, succeeds];
  };
}

/**
 * After a fence or an acquiring atomic, the invocation may have learnt of any access so far. Which it has is not
 * tracked, so races with those go unreported rather than locks being taken for races.
 */
export function addAcquire(c: Compiler): void {
  const { machine } = c;
  c.step(() => {
    machine.current.horizon.anyone = machine.turn;
  });
}
