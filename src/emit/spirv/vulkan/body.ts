// Writes a function's statements as SPIR-V's structured control flow. What scf carries lives in variables.
import { signatureOf } from "../../../ir/functions.ts";
import { type Op, SideTable, type Value } from "../../../ir/handles.ts";
import { i1, i32, type Type } from "../../../ir/types.ts";
import { Statements } from "../../statements/index.ts";
import type { Assign, Declare, If, Loop, Statement, Switch } from "../../statements/statement.ts";
import { ARITHMETIC_WRITERS } from "../arithmetic.ts";
import { Body, type BoundWriter, CALL_WRITERS } from "../body.ts";
import type { Module } from "../module.ts";
import { LoopControl, Opcode, SelectionControl, StorageClass } from "../numbers.ts";
import { MOST_MEMBERS } from "../types.ts";
import { WORKGROUP_WRITERS } from "../workgroup.ts";
import { loopsLeftAtHeader } from "./exits.ts";
import { Launch } from "./launch.ts";
import { glslWriter } from "./library.ts";
import { MEMORY_WRITERS, Memories } from "./memory.ts";

/** SPIR-V's limit on constructs inside one another. */
const DEEPEST = 1023;

export class ShaderBody extends Body {
  readonly launch: Launch;
  readonly memories: Memories;
  private readonly statements: Statements;
  private readonly variableIds = new SideTable<Value>();
  /** Of the innermost loop. `done` is the variable that its header tests, if it has one. */
  private exits = { merge: 0, latch: 0, done: 0 };
  private leftAtHeader: ReadonlySet<Op> = new Set();
  private depth = 0;

  constructor(module: Module, kernels: readonly Op[]) {
    super(module);
    this.launch = new Launch(module, kernels);
    this.memories = new Memories(this);
    this.statements = new Statements(module.ir, module.symbols);
  }

  protected writerFor(name: string): BoundWriter | undefined {
    const shared = ARITHMETIC_WRITERS[name] ?? WORKGROUP_WRITERS[name] ?? CALL_WRITERS[name];
    return (shared ?? MEMORY_WRITERS[name] ?? glslWriter(name))?.bind(undefined, this);
  }

  id(value: Value): number {
    const variable = this.variableIds.get(value);
    return variable ? this.emit(Opcode.Load, this.ir.type(value), variable) : this.bound(value);
  }

  override operand(op: Op, index: number): number {
    return this.id(this.statements.operand(op, index));
  }

  parameterTypes(func: Op): number[] {
    return signatureOf(this.ir, func).inputs.map((type) => this.types.id(type));
  }

  workItem(query: string, dimension: number, type: Type): number {
    const word = this.launch.ask(this, query, dimension);
    return type === i32 ? word : this.emit(Opcode.UConvert, type, word);
  }

  protected writeBlocks(): void {
    this.leftAtHeader = loopsLeftAtHeader(this.module, this.func);
    this.writeAll(this.statements.of(this.func));
    if (this.label) this.endBlock(signatureOf(this.ir, this.func).results.length ? Opcode.Unreachable : Opcode.Return);
  }

  private writeAll(statements: readonly Statement[]): void {
    for (const statement of statements) if (this.label) this.write(statement);
  }

  private write(statement: Statement): void {
    switch (statement.kind) {
      case "compute":
        return void this.writeOp(statement.op);
      case "declare":
        return void this.declare(statement);
      case "assign":
        return void this.assign(statement);
      case "return":
        return void this.writeReturn(statement.values);
      case "break":
        return void this.leaveLoop();
      case "continue":
        return void this.endBlock(Opcode.Branch, this.exits.latch);
      default:
        this.construct(statement);
    }
  }

  private variable(type: Type, name: string | undefined): number {
    const id = this.module.newId();
    this.variables.add(Opcode.Variable, this.types.pointer(StorageClass.Function, type).id, id, StorageClass.Function);
    this.module.name(id, name);
    return id;
  }

  private declare({ variable, initial }: Declare): void {
    const { ir } = this;
    const id = this.variable(ir.type(variable), ir.names.get(variable));
    if (initial && !ir.isUndefined(initial)) this.code.add(Opcode.Store, id, this.id(initial));
    this.variableIds.set(variable, id);
  }

  private assign({ copies }: Assign): void {
    const values = copies.map(({ value }) => this.id(value));
    for (const [i, { variable }] of copies.entries())
      this.code.add(Opcode.Store, this.variableIds.get(variable), values[i]);
  }

  private construct(statement: If | Switch | Loop): void {
    const { module } = this;
    module.site = statement.op;
    if (++this.depth > DEEPEST)
      module.fail(`control flow nests more than ${DEEPEST} deep here, which Vulkan does not allow`);
    const merge = module.newId();
    if (statement.kind === "loop") this.loop(statement, merge);
    else this.choose(statement, merge);
    this.startBlock(merge);
    if (statement.kind === "loop" && !statement.hasBreak) this.endBlock(Opcode.Unreachable);
    this.depth--;
  }

  private choose(statement: If | Switch, merge: number): void {
    const { bodies } = statement;
    const labels = bodies.map((body) => (body.length || statement.kind === "switch" ? this.module.newId() : merge));
    const tested = this.id(statement.kind === "if" ? statement.condition : statement.selector);
    this.code.add(Opcode.SelectionMerge, merge, SelectionControl.None);
    if (statement.kind === "if") this.code.add(Opcode.BranchConditional, tested, labels[0], labels[1]);
    else {
      const cases = statement.keys.flatMap((keys, arm) => keys.flatMap((key) => [key, labels[arm + 1]]));
      if (cases.length > 2 * MOST_MEMBERS) this.module.fail(`a switch in Vulkan has at most ${MOST_MEMBERS} cases`);
      this.code.addList(Opcode.Switch, [tested, labels[0], ...cases]);
    }
    for (const [i, label] of labels.entries()) if (label !== merge) this.arm(label, bodies[i], merge);
  }

  private loop({ op, bodies, hasBreak }: Loop, merge: number): void {
    const header = this.module.newId();
    const body = this.module.newId();
    const latch = this.module.newId();
    const done = hasBreak && this.leftAtHeader.has(op) ? this.variable(i1, "done") : 0;
    const outer = this.exits;
    if (done) this.code.add(Opcode.Store, done, this.constants.zero(i1));
    this.endBlock(Opcode.Branch, header);
    this.startBlock(header);
    const isDone = done && this.emit(Opcode.Load, i1, done);
    this.code.add(Opcode.LoopMerge, merge, latch, LoopControl.None);
    if (done) this.endBlock(Opcode.BranchConditional, isDone, merge, body);
    else this.endBlock(Opcode.Branch, body);
    this.exits = { merge, latch, done };
    this.arm(body, bodies[0], latch);
    this.exits = outer;
    this.arm(latch, [], header);
  }

  private leaveLoop(): void {
    const { merge, latch, done } = this.exits;
    if (done) this.code.add(Opcode.Store, done, this.constants.splat(i1, 1));
    this.endBlock(Opcode.Branch, done ? latch : merge);
  }

  private arm(label: number, statements: readonly Statement[], next: number): void {
    this.startBlock(label);
    this.writeAll(statements);
    if (this.label) this.endBlock(Opcode.Branch, next);
  }
}
