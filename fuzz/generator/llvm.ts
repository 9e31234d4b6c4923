// Spells generated programs as LLVM IR.
import { GLOBAL, i1, int, isAggregate, isNumeric, type Numeric, type Type, type Value, withLanes } from "./types.ts";
import { type Block, type Edge, INVOCATIONS, SHARES, type Signature, use, Writer } from "./writer.ts";

const table = (text: string): Map<string, string> =>
  new Map(text.split(/\s+/).map((pair) => [pair.split(":")[0], pair.split(":").at(-1)!]));

const INSTRUCTIONS = table(`addi:add subi:sub muli:mul divui:udiv divsi:sdiv remui:urem remsi:srem andi:and ori:or
  xori:xor shli:shl shrui:lshr shrsi:ashr addf:fadd subf:fsub mulf:fmul divf:fdiv remf:frem negf:fneg extui:zext
  extsi:sext trunci:trunc extf:fpext truncf:fptrunc sitofp uitofp fptosi fptoui bitcast freeze`);
const INTRINSICS = table(`minui:umin minsi:smin maxui:umax maxsi:smax ctlz cttz ctpop absi:abs bitreverse bswap fshl
  fshr sadd.sat uadd.sat ssub.sat usub.sat absf:fabs sqrt fma floor ceil trunc round roundeven copysign
  minimumf:minimum maximumf:maximum minnumf:minnum maxnumf:maxnum fptosi.sat fptoui.sat sadd.with.overflow
  uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow`);
const FLOATS = table("f16:half bf16:bfloat f32:float f64:double");

export function spell(type: Type): string {
  if (type.kind === "pointer") return type.space ? `ptr addrspace(${type.space})` : "ptr";
  if (isNumeric(type)) {
    const scalar = type.format ? FLOATS.get(type.format.name)! : `i${type.width}`;
    return type.lanes ? `<${type.lanes} x ${scalar}>` : scalar;
  }
  if (type.kind === "array") return `[${type.members.length} x ${spell(type.members[0])}]`;
  const struct = `{ ${type.members.map(spell).join(", ")} }`;
  return type.kind === "packed" ? `<${struct}>` : struct;
}

export const typed = (value: Value): string => `${spell(value.type)} ${use(value)}`;
const position = (at: number | Value): string => (typeof at === "number" ? `i32 ${at}` : typed(at));
const BUFFERS = "ptr addrspace(1) %in, ptr addrspace(1) %out";

/** Intrinsics go undeclared and without their type suffixes, as LLVM 21 and later allow. */
export class LlvmWriter extends Writer {
  readonly globals: string[] = [];
  private current = "entry";
  private readonly incoming = new Map<Value, string[]>();
  private readonly phiLines = new Map<Value, number>();

  has(op: string): boolean {
    return INSTRUCTIONS.has(op) || INTRINSICS.has(op);
  }

  constant(type: Numeric, ...bits: bigint[]): Value<Numeric> {
    if (type.format) return this.cast("bitcast", this.constant(int(type.width, type.lanes), ...bits), type);
    const numbers = bits.map((each) => BigInt.asIntN(type.width, each));
    const lanes = numbers.map((each) => `i${type.width} ${each}`).join(", ");
    return { type, text: !type.lanes ? `${numbers[0]}` : bits.length > 1 ? `<${lanes}>` : `splat (${lanes})` };
  }

  apply(op: string, operands: readonly Value<Numeric>[], flag = ""): Value<Numeric> {
    const [{ type }] = operands;
    if (INSTRUCTIONS.has(op))
      return this.define(type, `${INSTRUCTIONS.get(op)} ${flag} ${spell(type)} ${operands.map(use).join(", ")}`);
    const noPoison = /^(ctlz|cttz|absi)$/.test(op) ? [this.constant(i1, 0n)] : [];
    return this.intrinsic(type, INTRINSICS.get(op)!, [...operands, ...noPoison]);
  }

  applyExtended(op: string, a: Value<Numeric>, b: Value<Numeric>): Value<Numeric>[] {
    const pair = this.intrinsic({ kind: "struct", members: [a.type, int(1, a.type.lanes)] }, op, [a, b]);
    return [0, 1].map((i) => this.extract(pair, i) as Value<Numeric>);
  }

  cast(op: string, value: Value<Numeric>, to: Numeric): Value<Numeric> {
    if (INTRINSICS.has(op)) return this.intrinsic(to, op, [value]);
    return this.define(to, `${INSTRUCTIONS.get(op)} ${typed(value)} to ${spell(to)}`);
  }

  compare(predicate: string, a: Value<Numeric>, b: Value<Numeric>): Value<Numeric> {
    return this.define(int(1, a.type.lanes), `${a.type.format ? "f" : "i"}cmp ${predicate} ${typed(a)}, ${use(b)}`);
  }

  select<T extends Type>(condition: Value, a: Value<T>, b: Value<T>): Value<T> {
    return this.define(a.type, `select ${[condition, a, b].map(typed).join(", ")}`);
  }

  pack(type: Type, parts: readonly Value[]): Value {
    return parts.reduce((whole, part, i) => this.insert(whole, part, i), { text: "poison", type });
  }

  extract(from: Value, at: number | Value): Value {
    if (isAggregate(from.type))
      return this.define(from.type.members[at as number], `extractvalue ${typed(from)}, ${at}`);
    return this.define(withLanes(from.type as Numeric, 0), `extractelement ${typed(from)}, ${position(at)}`);
  }

  insert(into: Value, part: Value, at: number | Value): Value {
    const [op, where] = isAggregate(into.type) ? ["insertvalue", at] : ["insertelement", position(at)];
    return this.define(into.type, `${op} ${typed(into)}, ${typed(part)}, ${where}`);
  }

  shuffle(a: Value<Numeric>, b: Value<Numeric>, mask: readonly number[]): Value<Numeric> {
    const operands = [a, b, this.constant(int(32, mask.length), ...mask.map(BigInt))];
    return this.define(withLanes(a.type, mask.length), `shufflevector ${operands.map(typed).join(", ")}`);
  }

  reduce(op: string, vector: Value<Numeric>): Value<Numeric> {
    const name = INSTRUCTIONS.get(op) ?? INTRINSICS.get(op);
    return this.intrinsic(withLanes(vector.type, 0), `vector.reduce.${name}`, [vector]);
  }

  input(width: number, word: number): Value<Numeric> {
    const type = int(8 * Math.ceil(width / 8));
    return this.define(type, `load ${spell(type)}, ${this.wordOf("%in", word)}, align 8`);
  }

  output(value: Value<Numeric>, word: number): void {
    this.line(`store ${typed(value)}, ${this.wordOf("%out", word)}, align 8`);
  }

  call({ name, result }: Signature, args: readonly Value[]): Value {
    return this.define(result!, `call ${spell(result!)} @${name}(${[BUFFERS, ...args.map(typed)].join(", ")})`);
  }

  /** Allocas belong in the entry block. */
  atEntry(text: string): void {
    this.lines[0] = `  ${text}\n${this.lines[0]}`;
  }

  begin({ label, parameters }: Block): void {
    this.current = label;
    this.lines.push(`${label}:`);
    for (const parameter of parameters) this.phiLines.set(parameter, this.lines.push("") - 1);
  }

  jump(edge: Edge): void {
    this.line(`br ${this.leave(edge)}`);
  }

  branch(condition: Value, then: Edge, otherwise: Edge): void {
    this.line(`br ${typed(condition)}, ${this.leave(then)}, ${this.leave(otherwise)}`);
  }

  switch(selector: Value<Numeric>, otherwise: Edge, cases: ReadonlyMap<bigint, Edge>): void {
    const arms = [...cases].map(([bits, edge]) => `${typed(this.constant(selector.type, bits))}, ${this.leave(edge)}`);
    this.line(`switch ${typed(selector)}, ${this.leave(otherwise)} [ ${arms.join(" ")} ]`);
  }

  return(value?: Value): void {
    this.line(`ret ${value ? typed(value) : "void"}`);
  }

  finish(): string {
    for (const [phi, line] of this.phiLines)
      this.lines[line] = `  ${phi.text} = phi ${spell(phi.type)} ${this.incoming.get(phi)!.join(", ")}`;
    const { name, result } = this.signature;
    const parameters = [BUFFERS, ...this.parameters.map(typed)].join(", ");
    const head = `define internal ${result ? spell(result) : "void"} @${name}(${parameters}) {`;
    return [...this.globals, head, "entry:", ...this.lines, "}\n"].join("\n");
  }

  private intrinsic<T extends Type>(type: T, name: string, operands: readonly Value[]): Value<T> {
    return this.define(type, `call ${spell(type)} @llvm.${name}(${operands.map(typed).join(", ")})`);
  }

  private wordOf(buffer: string, word: number): string {
    return typed(this.define(GLOBAL, `getelementptr inbounds i64, ptr addrspace(1) ${buffer}, i64 ${word}`));
  }

  private leave({ target, args }: Edge): string {
    for (const [i, phi] of target.parameters.entries())
      this.incoming.set(phi, [...(this.incoming.get(phi) ?? []), `[ ${use(args[i])}, %${this.current} ]`]);
    return `label %${target.label}`;
  }
}

/** Runs each program on its own shares of the buffers, for the invocation `%id`. */
function calls(names: readonly string[]): string {
  const call = (name: string, i: number): string => `  %share${i} = add i64 %id, ${i * INVOCATIONS}
  %in${i} = getelementptr inbounds [${SHARES.input} x i8], ptr addrspace(1) %in, i64 %share${i}
  %out${i} = getelementptr inbounds [${SHARES.output} x i8], ptr addrspace(1) %out, i64 %share${i}
  call void @${name}(ptr addrspace(1) %in${i}, ptr addrspace(1) %out${i})`;
  return names.map(call).join("\n");
}

export function llvmKernel(functions: string, names: readonly string[]): string {
  return `target triple = "spir64"
${functions}
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @fuzz(${BUFFERS}) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
${calls(names)}
  ret void
}
`;
}

/** For lli: prints the 64-bit words of both buffers, one a line. */
export function llvmHost(functions: string, names: readonly string[], buffers: readonly BigInt64Array[]): string {
  const global = (words: BigInt64Array, i: number): string =>
    `@buffer${i} = addrspace(1) global [${words.length} x i64] [i64 ${words.join(", i64 ")}]`;
  const invoke = (_: unknown, id: number): string =>
    `  call void @invoke(ptr addrspace(1) @buffer0, ptr addrspace(1) @buffer1, i64 ${id})`;
  return `${functions}
${buffers.map(global).join("\n")}
@format = constant [6 x i8] c"%lld\\0A\\00"
declare i32 @printf(ptr, ...)
define void @invoke(${BUFFERS}, i64 %id) {
${calls(names)}
  ret void
}
define void @show(ptr addrspace(1) %words, i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr addrspace(1) %words, i64 %i
  %word = load i64, ptr addrspace(1) %at
  %printed = call i32 (ptr, ...) @printf(ptr @format, i64 %word)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
define i32 @main() {
${Array.from({ length: INVOCATIONS }, invoke).join("\n")}
${buffers.map((words, i) => `  call void @show(ptr addrspace(1) @buffer${i}, i64 ${words.length})`).join("\n")}
  ret i32 0
}
`;
}
