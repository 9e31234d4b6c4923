// Writes one function: its head, and its statements in order.

import * as nc from "../../dialects/nc/index.ts";
import { PARAMETER_POSITION } from "../../dialects/nc/parameters.ts";
import { attrsAt, isKernel, symbolName } from "../../ir/functions.ts";
import type { Op, Value } from "../../ir/handles.ts";
import { concatMap } from "../../support/lists.ts";
import type { Assign, Declare, If, Loop, Statement, Switch } from "../statements/statement.ts";
import { Body, INDENTS } from "./body.ts";
import { assignment, type Expression, name, not } from "./expression.ts";
import { unsignedLiteral } from "./literals.ts";
import type { Memory } from "./memory.ts";
import { type Context, writeOp } from "./ops.ts";
import { packed, type Signature } from "./signature.ts";
import { workgroupSize } from "./workgroup.ts";

/** WGSL's limit. Dawn counts a statement and its braces each as a level, and a case as one more. */
const DEEPEST = 127;
const LONGEST_HEAD = 120;

export class FunctionWriter {
  private readonly body: Body;
  private readonly signature: Signature;
  private depth = 2;

  /** `own` are the memories that stand for the function's parameters. */
  constructor(
    private readonly context: Context,
    private readonly func: Op,
    private readonly own: readonly Memory[],
  ) {
    this.body = new Body(context.module, func);
    this.signature = context.signatures.get(func)!;
  }

  write(): string {
    const { body, func, signature } = this;
    const { ir, module } = body;
    this.declareParameters();
    const statements = module.statements.of(func);
    this.statements(statements);
    // After a loop that has no `break`, WGSL cannot see that control never gets here.
    if (signature.result && !endsInReturn(statements)) body.line(`return ${signature.result.type}();`);
    const stage = isKernel(ir, func) ? `@compute @workgroup_size(${workgroupSize(module, func)})\n` : "";
    const head = (parameters: string): string =>
      `fn ${module.symbolNames.get(func)}(${parameters})${signature.result ? ` -> ${signature.result.type}` : ""} {`;
    const short = head(body.parameters.join(", "));
    const opening = short.length > LONGEST_HEAD ? head(`\n  ${body.parameters.join(",\n  ")},\n`) : short;
    let text = stage + opening;
    for (const line of this.unusedBindings().concat(body.prologue)) text += `\n  ${line}`;
    return `${text}${body.lines.join("\n")}\n}`;
  }

  /** In the order of the source, with pointers among the values. */
  private declareParameters(): void {
    const { body, func } = this;
    const { ir } = body;
    const args = ir.args(ir.body(func));
    let position = 0;
    const values = this.signature.parameters.map(({ start, type, selectors }) => {
      const attrs = attrsAt(ir, func, "arg_attrs", start);
      const identifier = body.names.claim(attrs.string(nc.PARAMETER_NAME) ?? ir.names.get(args[start]));
      for (const [i, selector] of selectors.entries()) body.bind(args[start + i], name(identifier + selector));
      position = attrs.int(PARAMETER_POSITION) ?? position;
      return { position, text: `${identifier}: ${type}` };
    });
    for (const memory of this.own) {
      if (memory.space !== "parameter") continue;
      const identifier = body.names.claim(symbolName(ir, memory.op));
      memory.user = body;
      memory.name = `(*${identifier})`;
      values.push({
        position: memory.attrs.int("parameter")!,
        text: `${identifier}: ptr<function, ${memory.arrayType}>`,
      });
    }
    for (const { text } of values.sort((a, b) => a.position - b.position)) body.parameters.push(text);
  }

  /** A binding that a kernel never mentions would be missing from the layout that `layout: "auto"` makes. */
  private unusedBindings(): string[] {
    const { own, body } = this;
    const mentioned = new Set(own.map(({ user, name }) => user === body && name));
    const lines: string[] = [];
    for (const { attrs, name } of own) {
      if (attrs.has("binding") && !mentioned.has(name)) lines.push(`_ = &${name};`);
      mentioned.add(name);
    }
    return lines;
  }

  private statements(statements: readonly Statement[]): void {
    for (let i = 0; i < statements.length; i++) {
      const statement = statements[i];
      switch (statement.kind) {
        case "compute":
          writeOp(this.body, statement.op, this.context);
          break;
        case "declare":
          this.declare(statement);
          break;
        case "assign":
          this.assign(statement);
          break;
        case "if":
          this.branch(statement);
          break;
        case "switch":
          this.switch(statement);
          break;
        case "loop":
          this.loop(statement);
          break;
        default:
          this.jump(statement.kind, statement.values);
      }
    }
  }

  private declare({ variable, initial }: Declare): void {
    const { body } = this;
    const { ir } = body;
    const identifier = body.names.claim(ir.names.get(variable));
    const owner = ir.definingOp(variable);
    const type = body.module.typeName(ir.type(variable), owner ?? this.func);
    const start = initial && !ir.isUndefined(initial) ? ` = ${body.use(initial).text}` : `: ${type}`;
    body.line(`var ${identifier}${start};`);
    body.bind(variable, name(identifier, owner ? undefined : [variable]));
  }

  private assign(statement: Assign): void {
    const { body } = this;
    const copies = statement.copies.map(({ variable, value }) => ({ variable, value, source: body.use(value) }));
    if (copies.some(({ variable, source }) => source.variables.some((each) => each !== variable))) this.order(copies);
    if (statement.isEarly) body.settleReads(new Set(copies.map(({ variable }) => variable)));
    for (const { variable, source } of copies) body.line(assignment(body.use(variable), source));
  }

  /** Variables that no other copy reads go first. What still reads one that has changed is computed beforehand. */
  private order(copies: { variable: Value; value: Value; source: Expression }[]): void {
    const readByOthers = new Set(
      concatMap(copies, ({ variable, source }) => source.variables.filter((each) => each !== variable)),
    );
    copies.sort((a, b) => Number(readByOthers.has(a.variable)) - Number(readByOthers.has(b.variable)));
    const changed = new Set<Value>();
    for (const copy of copies) {
      if (copy.source.variables.some((each) => changed.has(each)))
        copy.source = this.body.named(copy.source, copy.value);
      changed.add(copy.variable);
    }
  }

  private jump(keyword: string, values: readonly Value[]): void {
    const scalars = values.map((value) => this.body.use(value));
    this.body.line(scalars.length ? `return ${packed(this.signature.result!, scalars).text};` : `${keyword};`);
  }

  /** Goes in by that many of WGSL's levels, or with a negative number, out. */
  private nest(op: Op, levels: number): void {
    const { body } = this;
    this.depth += levels;
    if (this.depth > DEEPEST) body.ir.fail(op, "loops and branches are nested deeper here than WGSL allows");
    body.level += Math.sign(levels);
  }

  private nested(op: Op, statements: readonly Statement[]): void {
    this.nest(op, 2);
    this.statements(statements);
    this.nest(op, -2);
  }

  private branch({ op, condition, bodies }: If): void {
    const { body } = this;
    const test = body.use(condition);
    const first = bodies[0].length ? 0 : 1;
    const second = bodies[1 - first];
    body.effect(`if ${(first ? not(test) : test).text} {`);
    this.nested(op, bodies[first]);
    if (second.length) {
      const start = body.lines.length;
      body.line("} else {");
      this.nested(op, second);
      if (second.at(-1)!.kind === "if" && this.chain(start, second)) return;
    }
    body.line("}");
  }

  /** Makes `else { if … }` one `else if`, where the last `if` is all that was written after line `start`. */
  private chain(start: number, statements: readonly Statement[]): boolean {
    const { lines, level } = this.body;
    const indent = INDENTS[level];
    const isAlone = statements.slice(0, -1).every(({ kind }) => kind === "compute");
    if (!isAlone || !lines[start + 1].startsWith(`${indent}  if `)) return false;
    const [opening, ...rest] = lines.splice(start).slice(1);
    lines.push(`${indent}} else ${opening.trimStart()}`);
    for (const line of rest) lines.push(line.slice(2));
    return true;
  }

  private switch({ op, selector, keys, bodies }: Switch): void {
    const { body } = this;
    const clause = (head: string, statements: readonly Statement[]): void => {
      body.line(statements.length ? `${head} {` : `${head} {}`);
      this.nested(op, statements);
      if (statements.length) body.line("}");
    };
    body.effect(`switch ${body.use(selector).text} {`);
    this.nest(op, 1);
    for (const [i, values] of keys.entries()) clause(`case ${values.map(unsignedLiteral).join(", ")}`, bodies[i + 1]);
    clause("default", bodies[0]);
    this.nest(op, -1);
    body.line("}");
  }

  /** WGSL rejects a `loop` that has no way out. */
  private loop({ op, bodies, hasBreak }: Loop): void {
    const { body } = this;
    body.effect(hasBreak ? "loop {" : "while true {");
    body.loopDepth++;
    this.nested(op, bodies[0]);
    body.loopDepth--;
    body.line("}");
  }
}

function endsInReturn(statements: readonly Statement[]): boolean {
  const last = statements.at(-1);
  return last?.kind === "return" || (last?.kind === "switch" && last.bodies.every(endsInReturn));
}
