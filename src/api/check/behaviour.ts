// What a program does on one launch, and whether that is something which the original may do.
import {
  type Indefinite,
  type IndefiniteBytes,
  type Input,
  Interpreter,
  type InterpreterOptions,
} from "../../interpreter/index.ts";
import type { MachineOptions } from "../../interpreter/machine.ts";
import type { Formal } from "../../interpreter/signature.ts";
import { dataLayoutOf } from "../../ir/data-layout.ts";
import { isKernel, signatureOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import type { Ir } from "../../ir/ir.ts";
import { bf16, f16, f32, f64, type Type } from "../../ir/types.ts";
import { decode, encode, NAN } from "../../numeric/float.ts";
import type { FloatFormat } from "../../numeric/float-format.ts";
import { toBits } from "../../numeric/meaning.ts";
import { scalarTypes } from "../../passes/composites/shapes.ts";
import type { Launch } from "../../target/reflection.ts";
import { interpret } from "../interpret.ts";
import { bitsOfBytes, joinResults, splitArguments } from "./scalars.ts";

/** The entry as the user wrote it. Launches and results keep this form, whatever passes make of it. */
export interface Interface {
  readonly formals: readonly Formal[];
  readonly results: readonly Type[];
}

interface Contents extends Partial<IndefiniteBytes> {
  readonly bytes: Uint8Array;
}

export interface Behaviour {
  readonly results: readonly Indefinite[];
  readonly output: string;
  /** By parameter. */
  readonly buffers: readonly (Contents | undefined)[];
  readonly hasFrozen: boolean;
  readonly steps: number;
}

const hex = (bits: bigint | number): string => `0x${bits.toString(16)}`;
const isNan = (format: FloatFormat, bits: bigint): boolean => decode(format, toBits(bits, format.width)).kind === "nan";

/** A program at some stage, ready to run. It takes the IR for its own. */
export class Subject {
  readonly original: Interface;
  private readonly interpreter: Interpreter;

  constructor(
    readonly ir: Ir,
    private readonly options: InterpreterOptions,
    original?: Interface,
  ) {
    this.interpreter = interpret(ir, options);
    this.original = original ?? { formals: this.interpreter.formals, results: this.resultTypes() };
  }

  get entry(): Op {
    return this.interpreter.entry;
  }

  /** Throws a `CompileError` where the program does something undefined. */
  run(launch: Launch, options: MachineOptions): Behaviour {
    const args = launch.args.map((arg) => (arg.kind === "local" ? arg : { ...arg, bytes: arg.bytes.slice() }));
    // Each run starts with fresh globals.
    const interpreter = new Interpreter(this.ir, { ...this.options, ...options, allowPoison: true });
    const outcome = isKernel(this.ir, interpreter.entry)
      ? interpreter.launch({ ...launch, args })
      : interpreter.call(this.inputsFrom(args));
    const indefinite = outcome.indefinite.filter((_, i) => interpreter.formals[i].kind === "buffer");
    return {
      ...outcome,
      results: joinResults(dataLayoutOf(this.ir), outcome.results, this.original.results, this.resultTypes()),
      buffers: args.map((arg) => (arg.kind === "buffer" ? { bytes: arg.bytes, ...indefinite.shift() } : undefined)),
    };
  }

  /** Says how `found` departs from all that `expected` permits. Poison permits anything, and undef all but poison. */
  departure(expected: Behaviour, found: Behaviour): string | undefined {
    const { formals, results } = this.original;
    for (const [i, type] of results.flatMap(scalarTypes).entries()) {
      const change = scalarChange(type, expected.results[i], found.results[i]);
      if (change) return `result ${i} ${change}`;
    }
    for (const [i, buffer] of expected.buffers.entries()) {
      const change = buffer && this.bufferChange(buffer, found.buffers[i]!);
      if (change) return `in ${formals[i].label}, ${change}`;
    }
    return outputChange(expected.output, found.output);
  }

  private resultTypes(): readonly Type[] {
    return signatureOf(this.ir, this.interpreter.entry).results;
  }

  private inputsFrom(args: Launch["args"]): readonly Input[] {
    const isValue = ({ kind, type }: Formal): boolean => kind === "scalar" && type?.kind !== "pointer";
    const before = this.original.formals;
    const now = this.interpreter.formals;
    const [typesBefore, typesNow] = [before, now].map((formals) => formals.filter(isValue).map(({ type }) => type!));
    if (`${typesBefore}` === `${typesNow}`) return args;
    const given = args.flatMap((arg, i) => (isValue(before[i]) && arg.kind !== "local" ? [arg.bytes] : []));
    const values = splitArguments(dataLayoutOf(this.ir), given, typesBefore, typesNow);
    const others = args.filter((_, i) => !isValue(before[i]));
    return now.map((formal) => (isValue(formal) ? values : others).shift()!);
  }

  private bufferChange(expected: Contents, found: Contents): string | undefined {
    const byteOf = ({ bytes, poison, mask }: Contents, at: number): Indefinite => ({
      poison: !!poison?.[at],
      bits: BigInt(bytes[at]),
      mask: BigInt(mask?.[at] ?? 0),
    });
    for (let at = 0; at < expected.bytes.length; at++) {
      if (expected.bytes[at] === found.bytes[at] && !found.mask?.[at]) continue;
      const change = bitsChange(byteOf(expected, at), byteOf(found, at));
      if (change && (found.mask?.[at] || !this.isOtherNan(expected, found, at))) return `byte ${at} ${change}`;
    }
    return undefined;
  }

  /** Bytes have no type, and -1 is a NaN too. So only the NaN that arithmetic gives may become another. */
  private isOtherNan(expected: Contents, found: Contents, at: number): boolean {
    return [f16, bf16, f32, f64].some(({ format }) => {
      const size = format.width / 8;
      const start = at - (at % size);
      const [before, now] = [expected, found].map(({ bytes }) =>
        bitsOfBytes(dataLayoutOf(this.ir), bytes.subarray(start, start + size)),
      );
      return BigInt.asUintN(format.width - 1, before) === BigInt(encode(format, NAN)) && isNan(format, now);
    });
  }
}

function bitsChange(expected: Indefinite, found: Indefinite): string | undefined {
  if (expected.poison) return undefined;
  const wanted = expected.mask
    ? `${hex(expected.bits & ~expected.mask)} with undef in ${hex(expected.mask)}`
    : hex(expected.bits);
  if (found.poison) return `was ${wanted} and is now poison`;
  if (found.mask & ~expected.mask) return `was ${wanted} and is now undefined`;
  return (found.bits ^ expected.bits) & ~expected.mask ? `was ${wanted} and is now ${hex(found.bits)}` : undefined;
}

function scalarChange(type: Type, expected: Indefinite, found: Indefinite): string | undefined {
  // Where memory lies is no part of what a program means.
  if (type.kind === "pointer" || type.kind === "memref") return undefined;
  const areNans =
    type.kind === "float" && [expected, found].every(({ bits, mask }) => !mask && isNan(type.format, bits));
  return areNans ? undefined : bitsChange(expected, found);
}

function outputChange(expected: string, found: string): string | undefined {
  const [before, now] = [expected, found].map((text) => text.replaceAll("-nan", "nan").split("\n"));
  for (let i = 0; i < Math.max(before.length, now.length); i++) {
    if (before[i] === now[i] || /poison|undef/.test(before[i] ?? "")) continue;
    return `line ${i + 1} of the output was '${before[i] ?? ""}' and is now '${now[i] ?? ""}'`;
  }
  return undefined;
}
