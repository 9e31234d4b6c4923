// Runs a program after each pass, and finds the first pass that makes it do what the original may not.
import type { InterpreterOptions } from "../../interpreter/index.ts";
import { MAX_STEPS } from "../../interpreter/machine.ts";
import { findEntry } from "../../interpreter/signature.ts";
import { isKernel, symbolName } from "../../ir/functions.ts";
import { fromByteString } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { passes } from "../../passes/index.ts";
import { parsePipeline, runStages, type Stage } from "../../passes/manager.ts";
import type { Pass, Step } from "../../passes/pass.ts";
import { compilePipeline } from "../../pipeline.ts";
import { CompileError } from "../../support/diagnostic.ts";
import type { Launch } from "../../target/reflection.ts";
import { describeTarget } from "../../target/target.ts";
import { print } from "../../text/printer.ts";
import type { CompileOptions } from "../compile.ts";
import { type Input, parse } from "../parse.ts";
import { runPasses } from "../run-passes.ts";
import { type Behaviour, type Interface, Subject } from "./behaviour.ts";
import { Inputs, type Sizes } from "./inputs.ts";
import { hashPrints } from "./prints.ts";
import { type Example, Shrinker } from "./shrink.ts";

export interface CheckOptions extends Partial<Omit<CompileOptions, "exports">>, InterpreterOptions {
  /** Passes to check in place of a target's. It reads as `--pass-pipeline` does. */
  readonly pipeline?: string;
  /** Passes of your own, for `pipeline` to name. */
  readonly passes?: readonly Pass<object>[];
  /** The inputs. Without them, `inputs` launches are made up from `seed`, with these `sizes` if there are any. */
  readonly launches?: readonly Launch[];
  readonly inputs?: number;
  readonly seed?: number;
  readonly sizes?: Sizes;
}

export interface Finding {
  readonly pass: string;
  /** That pass alone, with its options, for `pipeline`. */
  readonly pipeline: string;
  /** What changed, on which input. */
  readonly problem: string;
  readonly launch: Launch;
  /** A small program and input that the pass changes too, and how it does. */
  readonly reproducer: Example & { readonly problem: string };
}

export interface CheckResult {
  readonly entry: string;
  /** How many passes ran, and on how many inputs. */
  readonly passes: number;
  readonly inputs: number;
  /** Passes that round in their own way here, as they may, and whose results therefore were not compared. */
  readonly approximate: readonly string[];
  readonly finding?: Finding;
}

/** One pass, perhaps inside a nested pipeline. */
interface Single {
  readonly step: Step;
  readonly stage: Stage;
  readonly spelling: string;
}

/** An input on which the original is defined. */
interface Trial {
  readonly launch: Launch;
  expected: Behaviour;
  /** What it cost at the stage before. */
  steps: number;
}

interface Problem {
  readonly kind: "invalid" | "undefined" | "different";
  readonly message: string;
  readonly launch: Launch;
}

export const DEFAULT_INPUTS = 32;
/** Made-up inputs that are tried for each one wanted. */
const ATTEMPTS = 8;
/** The steps for one made-up input, and those after which no more are made up. */
const INPUT_STEPS = 1_000_000;
const ALL_INPUT_STEPS = 1_000_000;
/** A program that takes this many times the steps after a pass has stopped ending. Emulation comes nowhere near. */
const SLOWDOWN = 20_000;

function singles(stages: readonly Stage[]): Single[] {
  return stages.flatMap((stage): Single[] => {
    if (!("anchor" in stage)) return [{ step: stage, stage, spelling: stage.spell() }];
    return singles(stage.stages).map(({ step, stage: inner, spelling }) => ({
      step,
      stage: { anchor: stage.anchor, stages: [inner] },
      spelling: `${stage.anchor}(${spelling})`,
    }));
  });
}

/** The result, or the located error. */
function attempt<T>(work: () => T): T | CompileError {
  try {
    return work();
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
}

class Checker {
  readonly approximate = new Set<string>();
  private readonly maxSteps: number;
  private readonly original: Interface;

  constructor(
    private readonly source: Subject,
    private readonly options: CheckOptions,
  ) {
    this.maxSteps = options.maxSteps ?? MAX_STEPS;
    this.original = source.original;
  }

  /** Throws if the program is undefined on a given input, or on all that are made up. */
  trials(): Trial[] {
    const { source, options } = this;
    const { launches, inputs = DEFAULT_INPUTS, seed = 0, sizes } = options;
    if (launches) return launches.map((launch) => this.trialOn(source, launch, this.maxSteps));
    const maker = new Inputs(source.ir, source.entry, seed);
    if (!this.original.formals.length) return [this.trialOn(source, maker.launch(sizes), this.maxSteps)];
    const trials: Trial[] = [];
    let steps = 0;
    let refusal = undefined as CompileError | undefined;
    for (let tried = 0; tried < ATTEMPTS * inputs && trials.length < inputs; tried++) {
      const trial = attempt(() => this.trialOn(source, maker.launch(sizes), options.maxSteps ?? INPUT_STEPS));
      if (trial instanceof CompileError) {
        refusal ??= trial;
        continue;
      }
      trials.push(trial);
      steps += trial.steps;
      if (steps > ALL_INPUT_STEPS && options.inputs === undefined) break;
    }
    if (trials.length) return trials;
    const advice = "the program is undefined on every input that was made up; give one with --arg";
    throw new CompileError([...refusal!.diagnostics, source.ir.note(source.entry, advice)]);
  }

  /** Runs one pass on the IR. Gives the text that it leaves, and what is wrong with that. */
  apply(ir: Ir, before: string, { step, stage }: Single, trials: readonly Trial[]): [string, Problem | undefined] {
    const isApproximate = step.approximates(ir);
    runStages(ir, [stage]);
    const text = print(ir);
    if (text === before) return [text, undefined];
    const subject = attempt(() => this.subjectOf(text));
    if (subject instanceof CompileError)
      return [
        text,
        {
          kind: "invalid",
          message: `it leaves invalid IR: ${subject.diagnostics[0].message}`,
          launch: trials[0].launch,
        },
      ];
    for (const trial of trials) {
      const problem = this.problemOn(subject, trial, isApproximate ? step.name : undefined);
      if (problem) return [text, problem];
    }
    return [text, undefined];
  }

  shrink(text: string, single: Single, { kind, message, launch }: Problem): Finding["reproducer"] {
    let problem = message;
    const budget = 1000 + 2 * this.subjectOf(text).run(launch, { maxSteps: this.maxSteps }).steps;
    const fails = (example: Example): boolean => {
      try {
        const trial = this.trialOn(this.subjectOf(example.text), example.launch, budget);
        const [, found] = this.apply(this.read(example.text), example.text, single, [trial]);
        if (found?.kind === kind) problem = found.message;
        return found?.kind === kind;
      } catch {
        // An edit may leave anything. What cannot be read, run or transformed is just no reproducer.
        return false;
      }
    };
    return { ...new Shrinker({ text, launch }, (each) => this.read(each), fails).shrink(), problem };
  }

  private read(text: string): Ir {
    return parse(text, { ...this.options, language: "mlir" });
  }

  private subjectOf(text: string): Subject {
    return new Subject(this.read(text), this.options, this.original);
  }

  private trialOn(subject: Subject, launch: Launch, maxSteps: number): Trial {
    // Where in doubt, a bit of the original counts as undef, and so permits anything.
    const options = { maxSteps, spreadUndef: true };
    const expected = subject.run(launch, options);
    if (expected.hasFrozen && subject.departure(expected, subject.run(launch, { ...options, frozenBit: 1 })))
      subject.ir.fail(subject.entry, "the results depend on what 'freeze' picks, so no one result is right");
    return { launch, expected, steps: expected.steps };
  }

  private problemOn(subject: Subject, trial: Trial, approximating: string | undefined): Problem | undefined {
    const { launch } = trial;
    const maxSteps = Math.min(this.maxSteps, SLOWDOWN * (100 + trial.steps));
    for (const frozenBit of [0, 1] as const) {
      const found = attempt(() => subject.run(launch, { maxSteps, frozenBit }));
      if (found instanceof CompileError)
        return { kind: "undefined", message: `it now fails: ${found.diagnostics[0].message}`, launch };
      const message = subject.departure(trial.expected, found);
      if (message && !approximating) return { kind: "different", message, launch };
      if (message) {
        this.approximate.add(approximating!);
        trial.expected = subject.run(launch, { maxSteps, spreadUndef: true });
      }
      trial.steps = found.steps;
      if (!found.hasFrozen) break;
    }
    return undefined;
  }
}

function stagesFor(ir: Ir, options: CheckOptions): readonly Stage[] {
  if (options.pipeline !== undefined)
    return parsePipeline([...(options.passes ?? []), ...passes] as readonly Pass[], options.pipeline);
  const entry = findEntry(ir, options.entry);
  const name = symbolName(ir, entry);
  const target = describeTarget(options.target ?? "wgsl", options.features);
  return compilePipeline({ target, ...(isKernel(ir, entry) ? { entry: name } : { exports: [name] }) });
}

function prepared(ir: Ir, { saturateFp8, pipeline, entry }: CheckOptions): Ir {
  // Saturation is meant to change results, so it belongs to the original.
  if (saturateFp8) runPasses(ir, "saturate-fp8-truncf");
  if (pipeline === undefined) hashPrints(ir, findEntry(ir, entry));
  return ir;
}

/** A function as `input` must give the program afresh each time. Throws a `CompileError` for what cannot be run or compiled. */
export function check(input: Input | (() => Ir), given: CheckOptions = {}): CheckResult {
  const load = typeof input === "function" ? input : () => parse(input, { keepDetails: true, ...given });
  const read = (): Ir => prepared(load(), given);
  const source = new Subject(read(), given);
  const entry = fromByteString(symbolName(source.ir, source.entry));
  const options = { ...given, entry, saturateFp8: false };
  const ir = read();
  ir.maxGrowth = options.maxGrowth ?? ir.maxGrowth;
  const steps = singles(stagesFor(ir, options));
  const checker = new Checker(source, options);
  const trials = checker.trials();
  let before = print(ir);
  let count = 0;
  let finding = undefined as Finding | undefined;
  while (count < steps.length && !finding) {
    const single = steps[count++];
    const [text, problem] = checker.apply(ir, before, single, trials);
    finding = problem && {
      pass: single.step.name,
      pipeline: single.spelling,
      problem: problem.message,
      launch: problem.launch,
      reproducer: checker.shrink(before, single, problem),
    };
    before = text;
  }
  return { entry, passes: count, inputs: trials.length, approximate: [...checker.approximate], finding };
}
