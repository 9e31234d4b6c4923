// Runs the compiled code of one invocation at a time, within limits, and gives faults their place.
import { type DataLayout, dataLayoutOf } from "../ir/data-layout.ts";
import { symbolsOf } from "../ir/functions.ts";
import type { Op } from "../ir/handles.ts";
import { fromByteString, intern } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import { type OpDef, Trait } from "../ir/op-def.ts";
import type { Description } from "./allocation.ts";
import { type Code, Compiler, type Executor } from "./code.ts";
import { Codecs } from "./codecs.ts";
import { runFrame } from "./dispatch.ts";
import { Globals } from "./globals.ts";
import { type Call, Grid, Invocation, volume } from "./invocation.ts";
import { Memory } from "./memory.ts";
import { write } from "./registers.ts";
import { type Datum, Fault, type Pointer } from "./values.ts";

export interface MachineOptions {
  /** The steps that one call, or one workgroup of a launch, may take. A 32-bit op is one step. */
  readonly maxSteps?: number;
  /** The bytes that the interpreter may hold for the program, its own records included. */
  readonly maxMemory?: number;
  readonly subgroupSize?: number;
  /** Lets a launch go on after a data race. */
  readonly allowRaces?: boolean;
  /** Gives poison and undef in the outcome, and prints them by name, where they would be errors. */
  readonly allowPoison?: boolean;
  /** What `freeze` makes of each poison or undef bit. The default is 0. */
  readonly frozenBit?: 0 | 1;
  /** Makes all of a sum, product or the like undef if a bit of an operand is. By default, only bits seen to vary are. */
  readonly spreadUndef?: boolean;
  /** Takes what the program prints as it goes, in place of the outcome's `output`. */
  readonly write?: (text: string) => void;
}

export const MAX_STEPS = 500_000_000;
export const MAX_MEMORY = 2 ** 31;
const MAX_CALL_DEPTH = 200_000;
/** About what a call takes in time. */
const CALL_STEPS = 64;
const CALLS_SHOWN = 4;

export const ALONE = { global: [1, 1, 1], local: [1, 1, 1] } as const;

export class Machine {
  readonly layout: DataLayout;
  readonly memory: Memory;
  readonly codecs: Codecs;
  readonly globals = new Globals(this);
  current = new Invocation(new Grid(ALONE, 1), 0, new Map());
  /** The steps of the running workgroup. */
  steps = 0;
  /** Counts each time that an invocation starts or goes on. */
  turn = 0;
  output = "";
  /** Whether `freeze` has picked a value. */
  hasFrozen = false;
  private readonly maxSteps: number;
  private readonly decoder = new TextDecoder();
  private readonly codes = new Map<Op, Code>();
  private readonly tables = new Map<Op, Map<string, Op>>();

  constructor(
    readonly ir: Ir,
    root: Op,
    readonly options: MachineOptions,
    private readonly executorOf: (def: OpDef) => Executor | undefined,
  ) {
    this.layout = dataLayoutOf(ir, root);
    this.memory = new Memory(options.maxMemory ?? MAX_MEMORY);
    this.codecs = new Codecs(this.layout, this.memory, root);
    this.maxSteps = options.maxSteps ?? MAX_STEPS;
  }

  /** The symbol that `user` names in that attribute. */
  symbol(user: Op, attribute: string): Op {
    return this.lookup(user, this.ir.attrs(user).symbol(attribute) ?? "");
  }

  lookup(user: Op, name: string): Op {
    const table = this.ir.enclosing(user, Trait.SymbolTable) ?? this.ir.module;
    const found = intern(this.tables, table, () => symbolsOf(this.ir, table)).get(name);
    if (!found) throw new Fault(`'@${fromByteString(name)}' is not defined`);
    return found;
  }

  code(func: Op): Code {
    return intern(this.codes, func, () => new Compiler(this, func, this.executorOf).compile());
  }

  /** Counts work whose amount is known only as it is done. */
  charge(steps: number): void {
    this.steps += steps;
    if (this.steps > this.maxSteps)
      throw new Fault(`the program is still running after ${this.maxSteps} steps; raise --max-steps if it does end`);
  }

  /** Prints a byte string, which may end inside a character. */
  print(bytes: string): void {
    const text = this.decoder.decode(
      Uint8Array.from(bytes, (character) => character.charCodeAt(0)),
      { stream: true },
    );
    this.charge(64 + 4 * text.length);
    if (this.options.write) this.options.write(text);
    else this.output += text;
  }

  allocate(description: Description, size: number): Pointer {
    const pointer = this.memory.allocate(description, size);
    this.charge(16 + size / 16);
    return pointer;
  }

  /** Memory that lasts until the running function returns. */
  allocateOnStack(description: Description, size: number): Pointer {
    const pointer = this.allocate(description, size);
    this.current.frame!.allocations.push(pointer.allocation);
    return pointer;
  }

  /** Gives the running invocation a new frame. */
  enter(code: Code, args: readonly Datum[], call?: Call): void {
    const caller = this.current.frame;
    const depth = caller ? caller.depth + 1 : 0;
    if (depth > MAX_CALL_DEPTH) throw new Fault(`calls are nested more than ${MAX_CALL_DEPTH} deep`);
    this.memory.reserve(code.footprint);
    this.steps += CALL_STEPS + (code.registers.length >> 4);
    const registers = code.registers.slice();
    for (let i = 0; i < args.length; i++) write(registers, i, args[i]);
    this.current.frame = { code, registers, caller, call, depth, allocations: [], next: code.entry };
  }

  /** Returns from the running function. */
  leave(results: readonly Datum[]): void {
    const { code, caller, call, allocations } = this.current.frame!;
    for (const allocation of allocations) this.memory.release(allocation);
    this.memory.reserve(-code.footprint);
    this.current.frame = caller;
    if (!caller) this.current.results = results;
    else for (let i = 0; i < call!.outputs.length; i++) write(caller.registers, call!.outputs[i], results[i]);
  }

  /** Runs the invocation until it has finished or waits. */
  resume(invocation: Invocation): void {
    this.current = invocation;
    invocation.horizon.turn = ++this.turn;
    while (invocation.frame && !invocation.waiting) runFrame(this, invocation.frame.next, invocation.frame.registers);
  }

  /** Does `work`, and reports a fault in it at `op`. */
  at<T>(op: Op, work: () => T): T {
    try {
      return work();
    } catch (error) {
      return this.report(op, error);
    }
  }

  report(op: Op, error: unknown): never {
    if (!(error instanceof Fault)) throw error;
    const { ir } = this;
    const { grid, id } = this.current;
    const notes = error.remarks.map((remark) => ir.note(remark.op, remark.message));
    let { frame } = this.current;
    for (let shown = 0; frame?.call && shown < CALLS_SHOWN; shown++, frame = frame.caller)
      notes.push(ir.note(frame.call.op, "called from here"));
    return ir.fail(
      op,
      frame && volume(grid.global) > 1 ? `${error.message} (in ${grid.name(id)})` : error.message,
      notes,
    );
  }
}
