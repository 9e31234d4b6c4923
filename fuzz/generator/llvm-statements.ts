// Statements that only LLVM IR has: memory that is read and written as any type, through any pointer.
import { type LlvmWriter, spell, typed } from "./llvm.ts";
import type { Scope, Statement } from "./scope.ts";
import {
  ALIGNMENT,
  bitsOf,
  GENERIC,
  GLOBAL,
  i8,
  i32,
  i64,
  int,
  isAggregate,
  isNumeric,
  type Numeric,
  type Pointer,
  PRIVATE,
  REACH,
  type Type,
  type Value,
} from "./types.ts";
import { SCRATCH, use } from "./writer.ts";

type LlvmScope = Scope<LlvmWriter>;

interface Place {
  readonly address: string;
  readonly space: number;
  readonly alignment: number;
}

/** Each has `SCRATCH` bytes. */
const OBJECTS = [
  "[64 x i8]",
  "[16 x i32]",
  "[8 x i64]",
  "[4 x <4 x float>]",
  "{ i32, [6 x i16], i64, { i8, i8, i16, i32 }, [4 x double] }",
];

function offsetBy({ writer }: LlvmScope, base: Value<Pointer>, unit: number, count: number | Value): Value<Pointer> {
  const index = typeof count === "number" ? `i64 ${count}` : typed(count);
  return writer.define(base.type, `getelementptr inbounds [${unit} x i8], ${typed(base)}, ${index}`);
}

/** Gives the function its pointers: into both buffers, and into private objects. */
export function addPointers(scope: LlvmScope): void {
  const { random, writer } = scope;
  const [input, output] = ["%in", "%out"].map((text): Value<Pointer> => ({ text, type: GLOBAL }));
  const objects = Array.from({ length: random.between(1, 2) }, () => {
    const object = writer.define(PRIVATE, `alloca ${random.pick(OBJECTS)}, align 16`);
    const [name, source] = random.oneIn(3) ? ["memset", scope.constant(i8)] : ["memcpy", input];
    writer.line(`call void @llvm.${name}(ptr align 8 ${object.text}, ${typed(source)}, i64 ${SCRATCH}, i1 false)`);
    return object;
  });
  for (const base of [input, output, ...objects]) {
    const pointer = scope.keep(offsetBy(scope, base, ALIGNMENT, scope.position((SCRATCH - REACH) / ALIGNMENT)));
    if (scope.plan.palette.includes(GENERIC))
      scope.keep(writer.define(GENERIC, `addrspacecast ${typed(pointer)} to ${spell(GENERIC)}`));
  }
}

/** Somewhere with room for that many bytes. */
function place(scope: LlvmScope, size: number): Place {
  const { random } = scope;
  const base = random.pick(scope.values.filter((value): value is Value<Pointer> => value.type.kind === "pointer"));
  const alignment = random.pick([1, 2, 4, 8]);
  const address = offsetBy(scope, base, alignment, scope.position(Math.floor((REACH - size) / alignment) + 1));
  return { address: typed(address), space: base.type.space, alignment };
}

/** A type whose values fill whole bytes and fit any pointer's reach. */
function accessType(scope: LlvmScope): Numeric {
  const type = scope.numeric();
  if (type.width % 8 === 0 && bitsOf(type) <= 8 * REACH && scope.random.oneIn(2)) return type;
  return scope.random.pick([
    i8,
    int(16),
    int(24),
    i32,
    int(40),
    int(56),
    i64,
    int(72),
    int(8, 3),
    int(16, 4),
    int(32, 2),
  ]);
}

function load(scope: LlvmScope): void {
  const aggregate = scope.plan.palette.find(isAggregate);
  const isWhole = aggregate?.members.every(
    (member) => isNumeric(member) && !member.lanes && [8, 16, 32, 64].includes(member.width),
  );
  const type: Type = isWhole && scope.random.oneIn(2) ? aggregate! : accessType(scope);
  const { address, alignment } = place(scope, isNumeric(type) ? bitsOf(type) / 8 : REACH);
  scope.keep(scope.writer.define(type, `load ${spell(type)}, ${address}, align ${alignment}`));
}

function store(scope: LlvmScope): void {
  const type = accessType(scope);
  const value = scope.bitcast(scope.bits(scope.operand(type)), type);
  const { address, alignment } = place(scope, bitsOf(type) / 8);
  scope.writer.line(
    `store ${type === i32 && alignment >= 4 && scope.random.oneIn(2) ? "volatile " : ""}${typed(value)}, ${address}, align ${alignment}`,
  );
}

function fillOrCopy(scope: LlvmScope): void {
  const { random, writer } = scope;
  const size = random.between(1, 20);
  const length = random.oneIn(4) ? scope.below(size + 1) : scope.number(i64, size);
  const aligned = ({ address, alignment }: Place): string => address.replace(" %", ` align ${alignment} %`);
  const [to, from] = [place(scope, size), random.oneIn(3) ? undefined : place(scope, size)];
  const areApart = from && to.space + from.space === PRIVATE.space + GLOBAL.space;
  const source = from ? aligned(from) : typed(scope.operand(i8));
  const name = !from ? "memset" : areApart ? "memcpy" : "memmove";
  writer.line(`call void @llvm.${name}(${aligned(to)}, ${source}, ${typed(length)}, i1 false)`);
}

/** A variable of any type, as unoptimised code has them. */
function variable(scope: LlvmScope): void {
  const { random, writer } = scope;
  const [type, slot] = [random.pick(scope.plan.palette), writer.fresh(PRIVATE)];
  writer.atEntry(`${slot.text} = alloca ${spell(type)}`);
  writer.line(`store ${typed(scope.get(type))}, ${typed(slot)}`);
  const [change, end] = [writer.block(), writer.block()].map((target) => ({ target, args: [] }));
  writer.branch(scope.condition(), change, end);
  writer.begin(change.target);
  writer.line(`store ${typed(scope.nested([], () => scope.get(type)))}, ${typed(slot)}`);
  writer.jump(end);
  writer.begin(end.target);
  scope.keep(writer.define(type, `load ${spell(type)}, ${typed(slot)}`));
}

function table(scope: LlvmScope): void {
  const { random, writer } = scope;
  const [element, type] = [int(random.pick([8, 16, 32, 64])), accessType(scope)];
  const entries = Array.from({ length: (8 * SCRATCH) / element.width }, () => typed(scope.constant(element)));
  const name = `@${writer.signature.name}.table${writer.globals.length}`;
  writer.globals.push(
    `${name} = internal addrspace(2) constant [${entries.length} x ${spell(element)}] [${entries.join(", ")}]`,
  );
  const address = offsetBy(
    scope,
    { text: name, type: { kind: "pointer", space: 2 } },
    1,
    scope.position(SCRATCH - REACH),
  );
  scope.keep(writer.define(type, `load ${spell(type)}, ${typed(address)}, align 1`));
}

function atomic(scope: LlvmScope): void {
  const op = scope.random.pick("xchg add sub and or xor max min umax umin".split(" "));
  const address = offsetBy(scope, scope.get(GLOBAL), 4, scope.position(REACH / 4));
  scope.keep(scope.writer.define(i32, `atomicrmw ${op} ${typed(address)}, i32 ${use(scope.operand(i32))} monotonic`));
}

export const LLVM_STATEMENTS: readonly Statement<LlvmWriter>[] = [variable, table];
/** These need `addPointers`. */
export const POINTER_STATEMENTS: readonly Statement<LlvmWriter>[] = [
  load,
  load,
  load,
  load,
  store,
  store,
  store,
  store,
  fillOrCopy,
  fillOrCopy,
  atomic,
];
