// Compiles a function to instructions over a register file.
//
// Control flow, structured or not, becomes a graph of segments: straight runs of instructions, each with an exit that
// picks the next. Calls and barriers end a segment too, so an invocation can stop at one and go on later.
import { attrsAt } from "../ir/functions.ts";
import type { Block, Op, Region, Value } from "../ir/handles.ts";
import { intern } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import type { OpDef } from "../ir/op-def.ts";
import { scalarOf, type Type } from "../ir/types.ts";
import { checkHoldable, scalarCount, spanCodec } from "./codecs.ts";
import type { Machine } from "./machine.ts";
import { cellOf, type Registers, read, readAll, write } from "./registers.ts";
import { Kind, type Shortcut } from "./shortcuts.ts";
import { type Cause, type Datum, Fault } from "./values.ts";

export type Step = (registers: Registers) => void;
/** Gives undefined after a call, a return or the start of a wait. */
export type Exit = (registers: Registers) => Segment | undefined;

/** Sets the register `out` from `x`, `y` and `z` by a shortcut, or where that gives nothing, runs `step`. */
export interface Instruction extends Required<Shortcut> {
  readonly op: Op;
  readonly step: Step;
  readonly out: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export class Segment {
  readonly instructions: Instruction[] = [];
  /** The next segment, or what picks it. */
  exit: Segment | Exit = () => {
    throw new Fault("this block has no terminator that the interpreter knows");
  };
  /** The op of the exit, or until there is one, the last op. */
  lastOp = 0 as Op;

  /** `cost` is what running it counts against the step limit. */
  constructor(public cost = 1) {}
}

export interface Code {
  readonly entry: Segment;
  /** The registers of a new frame, with the constants in place. The parameters come first. */
  readonly registers: Registers;
  /** The bytes that a frame may take. */
  readonly footprint: number;
}

/** Adds the steps that do what `op` does. */
export type Executor = (c: Compiler, op: Op) => void;
export type Executors = readonly (readonly [OpDef | readonly OpDef[], Executor])[];

const MAX_WIDTH = 65_536;
const FRAME_BYTES = 256;
const nothing = (): undefined => undefined;

export class Compiler {
  readonly ir: Ir;
  /** Compiles the op that leaves the innermost structured region. */
  leave: ((op: Op) => void) | undefined = undefined;
  private readonly slots = new Map<Value, number>();
  private readonly registers: Registers = [];
  private readonly labels = new Map<Block, Segment>();
  private footprint = FRAME_BYTES;
  private segment = new Segment();

  constructor(
    readonly machine: Machine,
    private op: Op,
    private readonly executorOf: (def: OpDef) => Executor | undefined,
  ) {
    this.ir = machine.ir;
  }

  /** Compiles the body of the function that this was made for. */
  compile(): Code {
    const body = this.ir.body(this.op);
    this.begin(this.label(body));
    for (const [position, slot] of this.slotsOf(this.ir.args(body)).entries()) {
      const byValue = attrsAt(this.ir, this.op, "arg_attrs", position).typeAt("llvm.byval");
      if (byValue) this.copyToStack(slot, byValue);
    }
    this.region(this.ir.region(this.op));
    // One cell that is no number makes the engine lay all register files out alike.
    this.registers.push(cellOf([]));
    return { entry: this.label(body), registers: this.registers, footprint: this.footprint };
  }

  slot(value: Value): number {
    return this.slots.get(value) ?? intern(this.slots, value, () => this.newRegister(this.ir.type(value)));
  }

  slotsOf(values: readonly Value[]): number[] {
    return values.map((value) => this.slot(value));
  }

  inputs(op: Op): number[] {
    return this.slotsOf(this.ir.operands(op));
  }

  outputs(op: Op): number[] {
    return this.slotsOf(this.ir.results(op));
  }

  /** The bits of a scalar, or of each lane. */
  width(type: Type): number {
    return this.machine.layout.bitSize(scalarOf(type));
  }

  cause(kind: Cause["kind"], reason: string): Cause {
    return { kind, op: this.op, reason };
  }

  /** Gives the op's result its value once and for all. */
  constant(op: Op, make: (type: Type) => Datum): void {
    const slot = this.slot(this.ir.result(op));
    this.registers[slot] = cellOf(make(this.ir.resultType(op)));
  }

  step(step: Step, cost = 1): void {
    this.instruction({ kind: Kind.Step }, 0, [0], step, cost);
  }

  instruction(shortcut: Shortcut, out: number, [x, y = x, z = x]: readonly number[], step: Step, cost: number): void {
    const { segment, op } = this;
    const { kind, flags = 0, evaluate = nothing } = shortcut;
    segment.instructions.push({ kind, flags, evaluate, op, step, out, x, y, z });
    segment.lastOp = op;
    segment.cost += cost;
  }

  move(from: number, to: number, cost = 0): void {
    this.instruction({ kind: Kind.Move }, to, [from], nothing, cost);
  }

  /** A way to `target` that first copies registers, all at once. */
  jump(target: Segment, from: readonly number[] = [], to: readonly number[] = []): Segment {
    if (!from.length) return target;
    const current = this.segment;
    const edge = new Segment(0);
    const written = new Map(to.map((slot, i) => [slot, i]));
    this.begin(edge);
    const sources = from.map((slot, i) => {
      if ((written.get(slot) ?? i) >= i) return slot;
      const held = this.temporary();
      this.move(slot, held);
      return held;
    });
    for (const [i, slot] of sources.entries()) this.move(slot, to[i]);
    this.end(target, current);
    return edge;
  }

  /** A register for no value. */
  temporary(): number {
    this.footprint += 8;
    return this.registers.push(cellOf(0)) - 1;
  }

  /** A step that gives the op's result, if it has one, from its operands. */
  compute(op: Op, compute: (operands: Datum[]) => Datum | undefined): void {
    const [inputs, [output]] = [this.inputs(op), this.outputs(op)];
    const types = this.ir.types([...this.ir.operands(op), ...this.ir.results(op)]);
    const cost = 2 + (types.reduce((sum, type) => sum + scalarCount(type), 0) >> 2);
    this.step((r) => {
      const result = compute(readAll(r, inputs));
      if (output !== undefined) write(r, output, result!);
    }, cost);
  }

  /** Ends the segment, and goes on to fill `next`. */
  end(exit: Segment | Exit, next = new Segment()): void {
    this.segment.exit = exit;
    this.segment.lastOp = this.op;
    this.segment = next;
  }

  /** Goes on to fill `segment`, after the last one has ended. */
  begin(segment: Segment): void {
    this.segment = segment;
  }

  label(block: Block): Segment {
    return intern(this.labels, block, () => new Segment());
  }

  region(region: Region, leave?: (op: Op) => void): void {
    const outer = { op: this.op, leave: this.leave };
    this.leave = leave;
    for (const block of this.ir.blocks(region)) {
      this.begin(this.label(block));
      for (let op = this.ir.firstOp(block); op; op = this.ir.nextOp(op)) this.add(op);
    }
    Object.assign(this, outer);
  }

  /** An op that cannot run is an error only once it is reached. */
  private add(op: Op): void {
    const def = this.ir.def(op);
    this.op = op;
    try {
      const executor = this.executorOf(def);
      if (!executor) throw new Fault(`the interpreter cannot run '${def.name}'`);
      executor(this, op);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.step(() => {
        throw error;
      });
    }
  }

  /** Makes a pointer parameter point to the function's own copy. */
  private copyToStack(slot: number, type: Type): void {
    const { machine, op } = this;
    const bytes = spanCodec(machine.layout.storeSize(type));
    const access = { op, atomic: false };
    this.step((r) => {
      const copy = machine.allocateOnStack({ name: "an argument passed by value", op }, bytes.size);
      machine.memory.store(bytes, copy, machine.memory.load(bytes, read(r, slot), access), access);
      write(r, slot, copy);
    });
  }

  private newRegister(type: Type): number {
    checkHoldable(type);
    const width = type.kind === "int" || type.kind === "vector" ? this.width(type) : 64;
    if (width > MAX_WIDTH) throw new Fault(`the interpreter takes integers of at most ${MAX_WIDTH} bits`);
    this.footprint += scalarCount(type) * (32 + (width >> 3));
    return this.temporary();
  }
}
