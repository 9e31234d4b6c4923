// What a host sees of a module: which function to run, what it takes, and whether some arguments fit.
import * as llvm from "../dialects/llvm/index.ts";
import * as nc from "../dialects/nc/index.ts";
import { PARAMETER_POSITION } from "../dialects/nc/parameters.ts";
import { dataLayoutOf } from "../ir/data-layout.ts";
import { attrsAt, functionsIn, isKernel, signatureOf, symbolName } from "../ir/functions.ts";
import type { Op, Value } from "../ir/handles.ts";
import { fromByteString } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import { Trait } from "../ir/op-def.ts";
import { DYNAMIC, elementCount, type Type } from "../ir/types.ts";
import { CompileError, UsageError } from "../support/diagnostic.ts";
import { suggestion } from "../support/suggest.ts";
import { type Argument, DEFAULT_WORKGROUP_SIZE, type Launch, type Size3 } from "../target/reflection.ts";
import { nameOf } from "./globals.ts";
import { volume } from "./invocation.ts";
import { scopeOf } from "./views.ts";

export interface Formal {
  readonly kind: Argument["kind"];
  /** How messages name it, as in "parameter 1 ('out')". */
  readonly label: string;
  /** Absent where lowering has made it a `memory`. A struct that is passed `byval` has the pointer's type. */
  readonly type?: Type;
  readonly memory?: Op;
  /** The bytes that it takes, where that is fixed. */
  readonly least?: number;
  readonly most?: number;
}

const NAMES_LISTED = 12;

/** The function of that name. Without one: the only kernel, else `main`, else the only function that is public. */
export function findEntry(ir: Ir, name?: string): Op {
  const functions = functionsIn(ir, ir.module);
  const spell = (func: Op): string => fromByteString(symbolName(ir, func));
  const isPublic = (func: Op): boolean =>
    !/private|internal/.test(ir.attrs(func).string("sym_visibility") ?? ir.attrs(func).keyword("linkage") ?? "");
  if (!functions.length)
    throw CompileError.at({ file: ir.source.name, line: 1, column: 1 }, "there is no function to run");
  if (name !== undefined) {
    const named = functions.find((func) => spell(func) === name);
    if (named) return named;
    throw new UsageError(`the input defines no function '${name}'${suggestion(name, functions.map(spell))}`);
  }
  const preferences = [(func: Op) => isKernel(ir, func), (func: Op) => spell(func) === "main", isPublic, () => true];
  const candidates = preferences.map((prefers) => functions.filter(prefers)).find((found) => found.length)!;
  if (candidates.length === 1) return candidates[0];
  const listed = candidates.slice(0, NAMES_LISTED).map(spell).join(", ");
  throw new UsageError(
    `name the function to run with --entry: ${listed}${candidates.length > NAMES_LISTED ? ", …" : ""}`,
  );
}

/** The size of workgroup that the source requires, if any. */
export function requiredWorkgroupSize(ir: Ir, kernel: Op): Size3 | undefined {
  const attrs = ir.attrs(kernel);
  const names = [nc.WORKGROUP_SIZE, "reqd_work_group_size", "known_block_size", "gpu.known_block_size"];
  const sizes = names.map((name) => attrs.ints(name)).find(Boolean);
  return sizes && [sizes[0] ?? 1, sizes[1] ?? 1, sizes[2] ?? 1];
}

function labelOf(position: number, name: string | undefined): string {
  return name && !/^\d+$/.test(name) ? `parameter ${position} ('${fromByteString(name)}')` : `parameter ${position}`;
}

function valueFormal(ir: Ir, func: Op, value: Value, position: number): Formal {
  const layout = dataLayoutOf(ir, func);
  const type = ir.type(value);
  const attrs = attrsAt(ir, func, "arg_attrs", ir.position(value));
  const common = { type, label: labelOf(position, attrs.string(nc.PARAMETER_NAME) ?? ir.names.get(value)) };
  const passed = attrs.typeAt("llvm.byval") ?? type;
  if (passed.kind === "pointer")
    return { ...common, kind: passed.space === llvm.AddressSpace.Local ? "local" : "buffer" };
  if (passed.kind !== "memref")
    return { ...common, kind: "scalar", least: layout.storeSize(passed), most: layout.stride(passed) };
  const { shape = [DYNAMIC], element } = passed;
  const least = shape.includes(DYNAMIC) ? undefined : elementCount(shape) * layout.stride(element);
  return { ...common, kind: scopeOf(passed) === "workgroup" ? "local" : "buffer", least };
}

function memoryFormal(ir: Ir, memory: Op, position: number): Formal {
  const attrs = ir.attrs(memory);
  const space = attrs.keyword("space");
  const kind = space === "uniform" ? "scalar" : space === "workgroup" ? "local" : "buffer";
  return { kind, memory, label: labelOf(position, symbolName(ir, memory)) };
}

/** The parameters in the source's order, whether they are still arguments or have become memories. */
export function formalsOf(ir: Ir, func: Op): Formal[] {
  const memories = new Map<number, Op>();
  ir.walk(ir.enclosing(func, Trait.SymbolTable) ?? ir.module, (op) => {
    const attrs = ir.attrs(op);
    if (ir.def(op) === nc.memory && attrs.string("owner") === symbolName(ir, func))
      memories.set(attrs.int("parameter")!, op);
    return "skip";
  });
  const values = ir.args(ir.body(func)).slice(0, signatureOf(ir, func).inputs.length);
  const formals: Formal[] = [];
  // An integer that was split is several arguments. Only the first of them has a position.
  const positionOf = (value: Value): number | undefined =>
    attrsAt(ir, func, "arg_attrs", ir.position(value)).int(PARAMETER_POSITION);
  const isNumbered = values.some((value) => positionOf(value) !== undefined);
  let position = 0;
  const addMemories = (): void => {
    for (; memories.has(position); position++) formals.push(memoryFormal(ir, memories.get(position)!, position));
  };
  for (const value of values) {
    if (!isNumbered || positionOf(value) !== undefined) {
      addMemories();
      position++;
    }
    formals.push(valueFormal(ir, func, value, position - 1));
  }
  addMemories();
  return formals;
}

const EXAMPLES: Record<Argument["kind"], string> = {
  buffer: "a buffer, such as u32[]:1,2,3, u32[64] or @FILE",
  local: "workgroup memory, such as local:256",
  scalar: "a scalar",
};

export function checkCount(ir: Ir, func: Op, formals: readonly Formal[], count: number): void {
  if (count === formals.length) return;
  const listed = formals.map(
    ({ label, kind, type }) => `\n  ${label}: ${kind}${kind === "scalar" && type ? ` ${type}` : ""}`,
  );
  const given = `${count} ${count === 1 ? "is" : "are"} given`;
  throw new UsageError(
    `${nameOf(ir, func)} takes ${formals.length} argument${formals.length === 1 ? "" : "s"}, but ${given}${listed.join("")}`,
  );
}

export function checkArgument({ kind, label, type, least = 0, most = Infinity }: Formal, arg: Argument): void {
  if (arg.kind !== kind)
    throw new UsageError(`${label} takes ${EXAMPLES[kind]}, but is given ${EXAMPLES[arg.kind].split(",")[0]}`);
  const size = arg.kind === "local" ? arg.size : arg.bytes.length;
  if (size >= least && size <= most) return;
  const what = type?.kind === "pointer" ? "" : `, of type '${type}',`;
  throw new UsageError(`${label}${what} takes ${size < least ? least : most} bytes, but is given ${size}`);
}

/** The largest divisors, x first, that together stay within the default size. */
function dividingSize(global: Size3): Size3 {
  let room = volume(DEFAULT_WORKGROUP_SIZE);
  const [x, y, z] = global.map((size) => {
    let divisor = room;
    while (size % divisor) divisor--;
    room = Math.floor(room / divisor);
    return divisor;
  });
  return [x, y, z];
}

/** Fills in the sizes that are not given, and checks the rest. A launch is one workgroup by default. */
export function resolveSizes(
  ir: Ir,
  kernel: Op,
  givenGlobal?: Size3,
  givenLocal?: Size3,
): Pick<Launch, "global" | "local"> {
  const required = requiredWorkgroupSize(ir, kernel);
  const global = givenGlobal ?? givenLocal ?? required ?? [1, 1, 1];
  const local = givenLocal ?? required ?? dividingSize(global);
  if (required && `${required}` !== `${local}`)
    throw new UsageError(`${nameOf(ir, kernel)} requires workgroups of ${required}, but the local size is ${local}`);
  if (global.some((size, i) => size % local[i] !== 0))
    throw new UsageError(`the global size ${global} is not a multiple of the local size ${local}`);
  return { global, local };
}
