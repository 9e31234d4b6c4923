// The reference interpreter. It runs IR at any stage, and stops with a located error at whatever is undefined.
import * as llvm from "../dialects/llvm/index.ts";
import { signatureOf } from "../ir/functions.ts";
import type { Op } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { Trait } from "../ir/op-def.ts";
import { UsageError } from "../support/diagnostic.ts";
import type { Launch, Size3 } from "../target/reflection.ts";
import { Binding, type IndefiniteBytes, type Input, type Result, toResult } from "./binding.ts";
import { runGrid } from "./launch.ts";
import { ALONE, Machine, type MachineOptions } from "./machine.ts";
import { executorOf } from "./ops/index.ts";
import { checkCount, type Formal, findEntry, formalsOf, resolveSizes } from "./signature.ts";

export type { Indefinite, IndefiniteBytes, Input, Result } from "./binding.ts";

export interface InterpreterOptions extends MachineOptions {
  /** The function or kernel to run. By default the only kernel, else `main`, else the only public function. */
  readonly entry?: string;
}

export interface LaunchOptions {
  /** Invocations in all, and in one workgroup, in up to three dimensions. */
  readonly global?: number | readonly number[];
  readonly local?: number | readonly number[];
  readonly args: readonly Input[];
}

export interface Outcome {
  readonly results: readonly Result[];
  /** What the program printed. */
  readonly output: string;
  /** By parameter: what is poison or undef in each buffer that has any such bytes. */
  readonly indefinite: readonly (IndefiniteBytes | undefined)[];
  /** Whether `freeze` picked a value, so that other outcomes may be just as right. */
  readonly hasFrozen: boolean;
  /** The steps that it took, over all workgroups. */
  readonly steps: number;
}

/** A program that counts on these would go wrong in silence without them. */
function refuseStructors(ir: Ir): void {
  ir.walk(ir.module, (op) => {
    const def = ir.def(op);
    if (
      (def === llvm.globalCtors || def === llvm.globalDtors) &&
      ir.attrs(op).find("priorities", "array")?.elements.length
    )
      ir.fail(op, "the interpreter does not run global constructors or destructors; call them from the entry instead");
    return def.has(Trait.SymbolTable) ? undefined : "skip";
  });
}

/** Runs one function, any number of times. Globals keep their values between runs, and the IR must not change. */
export class Interpreter {
  readonly entry: Op;
  readonly formals: readonly Formal[];
  private machine: Machine | undefined = undefined;

  constructor(
    readonly ir: Ir,
    private readonly options: InterpreterOptions = {},
  ) {
    this.entry = findEntry(ir, options.entry);
    this.formals = formalsOf(ir, this.entry);
    refuseStructors(ir);
  }

  call(args: readonly Input[] = []): Outcome {
    return this.run(ALONE, args);
  }

  /** Leaves the results in the launch's buffers. */
  launch({ global, local, args }: LaunchOptions): Outcome {
    return this.run(resolveSizes(this.ir, this.entry, size3("global", global, 0), size3("local", local, 1)), args);
  }

  private run(sizes: Pick<Launch, "global" | "local">, args: readonly Input[]): Outcome {
    const { ir, entry, formals } = this;
    checkCount(ir, entry, formals, args.length);
    // A run that fails leaves its machine in the middle of things, so only one that ends hands it on.
    const machine = this.machine ?? new Machine(ir, entry, this.options, executorOf);
    this.machine = undefined;
    machine.output = "";
    machine.hasFrozen = false;
    machine.steps = 0;
    let steps = 0;
    const outcome = machine.at(entry, () => {
      const binding = new Binding(machine, entry, formals, args);
      const returned = runGrid(machine, entry, sizes, binding.suppliers, () => {
        steps += machine.steps;
        machine.steps = 0;
        for (const local of binding.locals) machine.globals.pointerTo(local);
      });
      const results = signatureOf(ir, entry).results.map((type, i) => toResult(machine, returned[i], type));
      const { output, hasFrozen } = machine;
      return { results, indefinite: binding.finish(), output, hasFrozen, steps: steps + machine.steps };
    });
    this.machine = machine;
    return outcome;
  }
}

function size3(what: string, size: LaunchOptions["global"], least: number): Size3 | undefined {
  if (size === undefined) return undefined;
  const counts = [size].flat();
  if (counts.length > 3 || !counts.every((count) => Number.isSafeInteger(count) && count >= least))
    throw new UsageError(`the ${what} size must be up to three integers of at least ${least}, but is ${size}`);
  const [x = 1, y = 1, z = 1] = counts;
  return [x, y, z];
}
