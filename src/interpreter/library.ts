// The functions that a program may declare and call: mlir-runner's printers, and a little of the C library.
import { symbolName } from "../ir/functions.ts";
import type { Op } from "../ir/handles.ts";
import { fromByteString } from "../ir/interned.ts";
import { i8, intType, type Type } from "../ir/types.ts";
import { toBits } from "../numeric/meaning.ts";
import { filled } from "./codecs.ts";
import { uninitialisedAt } from "./globals.ts";
import type { Machine } from "./machine.ts";
import { printFormatted, printValue } from "./printing.ts";
import { type Datum, defined, Fault, Pointer } from "./values.ts";

interface LibraryCall {
  readonly machine: Machine;
  readonly op: Op;
  readonly args: readonly Datum[];
  readonly types: readonly Type[];
}

/** The kinds of type that it takes, and what it does. One that gives no pointer gives zero. */
type LibraryFunction = [takes: readonly Type["kind"][], run: (call: LibraryCall) => Pointer | undefined];

function readString({ machine, op }: LibraryCall, start: Datum): string {
  const { allocation, offset } = defined<Pointer>(start, "the string's address");
  if (!allocation) throw new Fault("expected a pointer to a string");
  const codec = machine.codecs.of(i8);
  const access = { op, atomic: false };
  for (let text = ""; ; ) {
    const byte = machine.memory.load(codec, new Pointer(allocation, offset + text.length), access);
    if (!defined(byte, "a character of the string")) return text;
    text += String.fromCharCode(byte as number);
  }
}

function printer(takes: LibraryFunction[0], spell: (call: LibraryCall) => string): LibraryFunction {
  return [takes, (call) => void call.machine.print(spell(call))];
}

const printScalar = (kind: Type["kind"]): LibraryFunction =>
  printer([kind], ({ machine, args, types }) => printValue(machine, args[0], types[0]));

const integerAt = ({ args }: LibraryCall, position: number): number => Number(defined(args[position], "an argument"));

function allocate({ machine, op }: LibraryCall, size: number, isZeroed: boolean): Pointer {
  const uninitialised = isZeroed ? undefined : uninitialisedAt(op);
  return machine.allocate({ name: "heap memory", op, onHeap: true, uninitialised }, size);
}

const LIBRARY: Record<string, LibraryFunction> = {
  printI64: printScalar("int"),
  printU64: printer(["int"], ({ machine, args }) => printValue(machine, args[0], intType(64, "u"))),
  printF32: printScalar("float"),
  printF64: printScalar("float"),
  printOpen: printer([], () => "( "),
  printClose: printer([], () => " )"),
  printComma: printer([], () => ", "),
  printNewline: printer([], () => "\n"),
  printString: printer(["pointer"], (call) => readString(call, call.args[0])),
  puts: printer(["pointer"], (call) => `${readString(call, call.args[0])}\n`),
  putchar: printer(["int"], (call) => String.fromCharCode(integerAt(call, 0) & 255)),
  printf: printer(["pointer"], (call) => {
    const read = (pointer: Datum): string => readString(call, pointer);
    return printFormatted(call.machine, read(call.args[0]), call.args.slice(1), call.types.slice(1), read);
  }),
  malloc: [["int"], (call) => allocate(call, integerAt(call, 0), false)],
  calloc: [["int", "int"], (call) => allocate(call, integerAt(call, 0) * integerAt(call, 1), true)],
  free: [["pointer"], ({ machine, args }) => void machine.memory.free(args[0])],
  abort: [
    [],
    () => {
      throw new Fault("the program aborted");
    },
  ],
};

/** Does what `op` asks of a function that has no body. Gives its result, if it has one. */
export function callLibrary(machine: Machine, op: Op, callee: Op, args: readonly Datum[]): Datum {
  const { ir } = machine;
  const name = symbolName(ir, callee);
  if (!Object.hasOwn(LIBRARY, name))
    throw new Fault(
      `'@${fromByteString(name)}' has no body, and the interpreter does not know it; define it in the input`,
    );
  const [takes, run] = LIBRARY[name];
  const types = ir.types(ir.operands(op).slice(ir.operandCount(op) - args.length));
  if (takes.some((kind, i) => types[i]?.kind !== kind)) throw new Fault(`'@${name}' takes (${takes.join(", ")})`);
  const result = run({ machine, op, args, types });
  if (!ir.resultCount(op)) return 0;
  const type = ir.resultType(op);
  if (result instanceof Pointer !== (type.kind === "pointer")) throw new Fault(`'@${name}' does not give a '${type}'`);
  return result instanceof Pointer ? result : filled(type, (scalar) => toBits(0, machine.layout.bitSize(scalar)));
}
