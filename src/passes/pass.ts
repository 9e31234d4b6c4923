// What a pass is, and the kinds of option that it can take.
import type { Op } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { UsageError } from "../support/diagnostic.ts";
import { describeTarget, FEATURES, type Feature, TARGET_NAMES, type Target } from "../target/target.ts";

export interface Option<Value> {
  readonly summary: string;
  readonly fallback: Value;
  /** Throws a `UsageError` that says what is expected. */
  parse(text: string): Value;
  /** What `parse` reads as this value, where that is not its string. */
  spell?(value: Value): string;
}

export interface PassContext {
  readonly ir: Ir;
  /** The op to work inside: a module, or in a nested pipeline perhaps a function. */
  readonly root: Op;
  /** Adds to what `--mlir-pass-statistics` shows. */
  count(statistic: string, amount?: number): void;
  /** Makes the pass's tables once for all the functions that a nested pipeline runs it on, as each is module-sized. */
  tables<Tables>(create: () => Tables): Tables;
}

export interface Pass<Values = Record<string, unknown>> {
  /** As on the command line, without dashes. */
  readonly name: string;
  readonly summary: string;
  readonly options?: { readonly [Name in keyof Values]: Option<Values[Name]> };
  /** Whether it may round floats differently in this program, as `narrowc check` must then allow. */
  approximates?(ir: Ir): boolean;
  run(context: PassContext, options: Values): void;
}

/** A pass with the values of its options. */
export interface Step {
  readonly name: string;
  /** As in a pass pipeline. */
  spell(): string;
  approximates(ir: Ir): boolean;
  run(context: PassContext): void;
}

export function definePass<Values = Record<string, never>>(pass: Pass<Values>): Pass<Values> {
  return pass;
}

export const spellStep = (name: string, options: string): string => (options ? `${name}{${options}}` : name);

export function step<Values>(pass: Pass<Values>, given: Partial<Values> = {}): Step {
  const options: Record<string, Option<unknown>> = pass.options ?? {};
  const values: Record<string, unknown> = {};
  for (const name in options) values[name] = given[name as keyof Values] ?? options[name].fallback;
  const spellOption = ([name, value]: [string, unknown]): string =>
    `${name}="${options[name].spell?.(value) ?? value}"`;
  return {
    name: pass.name,
    spell: () => spellStep(pass.name, Object.entries(given).map(spellOption).join(" ")),
    approximates: pass.approximates ?? (() => false),
    run: (context) => pass.run(context, values as Values),
  };
}

export function choose<Choice extends string>(choices: readonly Choice[], text: string): Choice {
  const found = choices.find((choice) => choice === text);
  if (found === undefined) throw new UsageError(`'${text}' is not one of ${choices.join(", ")}`);
  return found;
}

export function choiceOption<Choice extends string>(
  summary: string,
  choices: readonly Choice[],
  fallback: Choice,
): Option<Choice> {
  return { summary: `${summary} (${choices.join(", ")})`, fallback, parse: (text) => choose(choices, text) };
}

export function booleanOption(summary: string, fallback: boolean): Option<boolean> {
  return {
    summary,
    fallback,
    parse: (text) => /^(true|1|)$/.test(choose(["true", "false", "1", "0", ""], text.toLowerCase())),
  };
}

export function parseInteger(text: string): number {
  if (!/^-?\d{1,15}$/.test(text)) throw new UsageError(`'${text}' is not an integer`);
  return Number(text);
}

export function integerOption(summary: string, fallback: number): Option<number> {
  return { summary, fallback, parse: parseInteger };
}

export function stringOption(summary: string, fallback = ""): Option<string> {
  return { summary, fallback, parse: (text) => text };
}

export function listOption(summary: string): Option<readonly string[]> {
  return { summary, fallback: [], parse: (text) => text.split(",").filter(Boolean) };
}

/** `int64,float16`, or `none`. */
export function parseFeatures(text: string): Feature[] {
  return text === "none" ? [] : text.split(",").map((feature) => choose(FEATURES, feature));
}

export const targetOption: Option<Target> = {
  summary: `${TARGET_NAMES.join(", ")}; native features may follow a colon, as in vulkan:int64,float16`,
  fallback: describeTarget("wgsl"),
  spell: ({ name, features }) => `${name}:${[...features].join() || "none"}`,
  parse(text) {
    const [name, features] = text.split(":");
    return describeTarget(choose(TARGET_NAMES, name), features === undefined ? undefined : parseFeatures(features));
  },
};
