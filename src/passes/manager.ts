// Reads pass pipelines, in mlir-opt's syntax, and runs them.
import type { Op } from "../ir/handles.ts";
import { intern } from "../ir/interned.ts";
import type { Ir } from "../ir/ir.ts";
import { Trait } from "../ir/op-def.ts";
import { verify } from "../ir/verify.ts";
import { UsageError } from "../support/diagnostic.ts";
import { MAX_NESTING } from "../support/limits.ts";
import { suggestion } from "../support/suggest.ts";
import { type Pass, type Step, spellStep, step } from "./pass.ts";

/** Stages for each op of that name directly inside; `any` means each isolated op. */
export interface Nested {
  readonly anchor: string;
  readonly stages: readonly Stage[];
}

export type Stage = Step | Nested;

export interface RunOptions {
  /** Verifies after each pass. */
  readonly verifyEach?: boolean;
  /** Wraps each run of a pass, which it must call once. */
  readonly around?: (pass: string, root: Op, run: () => void) => void;
  readonly count?: (pass: string, statistic: string, amount: number) => void;
}

export function runStages(ir: Ir, stages: readonly Stage[], options: RunOptions = {}): void {
  for (const stage of stages) runInside(ir, ir.module, [stage], options, new Map());
}

function runInside(ir: Ir, root: Op, stages: readonly Stage[], options: RunOptions, kept: Map<Step, unknown>): void {
  const { around = (_pass, _root, run) => run() } = options;
  for (const stage of stages) {
    if ("anchor" in stage) {
      ir.walk(root, (op) => {
        const def = ir.def(op);
        if (stage.anchor === "any" ? def.has(Trait.Isolated) : def.name === stage.anchor)
          runInside(ir, op, stage.stages, { ...options, verifyEach: false }, kept);
        return "skip";
      });
    } else {
      const count = (statistic: string, amount = 1): void => options.count?.(stage.name, statistic, amount);
      const tables = <Tables>(create: () => Tables): Tables => intern(kept, stage, create) as Tables;
      around(stage.name, root, () => stage.run({ ir, root, count, tables }));
    }
    if (options.verifyEach) verify(ir);
  }
}

/** A pass by name, with options written `name=value name=value`. */
export function parseStep(passes: readonly Pass[], name: string, options = ""): Step {
  const pass = passes.find((each) => each.name === name);
  if (!pass)
    throw new UsageError(
      `'${name}' is not a pass${suggestion(
        name,
        passes.map((each) => each.name),
      )}`,
    );
  const known = Object.keys(pass.options ?? {});
  const values: Record<string, unknown> = {};
  for (const [, option, text = ""] of options.matchAll(/([^\s=]+)(?:=("[^"]*"|'[^']*'|\{[^}]*\}|\S*))?/g)) {
    if (!known.includes(option))
      throw new UsageError(`'${name}' has no option '${option}'${suggestion(option, known)}`);
    try {
      values[option] = pass.options![option].parse(text.replace(/^["'{](.*)["'}]$/s, "$1"));
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`option '${option}' of '${name}': ${error.message}`) : error;
    }
  }
  return { ...step(pass, values), spell: () => spellStep(name, options) };
}

/** `builtin.module(cse, func.func(mem2reg{region-simplify=false}))`, or only what stands inside the outer parentheses. */
export function parsePipeline(passes: readonly Pass[], text: string): readonly Stage[] {
  const tokens: string[] = text.match(/\{(?:[^{}]|\{[^{}]*\})*\}|[^\s(){},]+|\S/g) ?? [];
  const refuse = (expected: string): never => {
    throw new UsageError(
      `expected ${expected} in the pass pipeline, but found ${tokens.length ? `'${tokens[0]}'` : "its end"}`,
    );
  };
  const accept = (token: string): boolean => tokens[0] === token && !!tokens.shift();
  const sequence = (depth: number): Stage[] => {
    const stages: Stage[] = [];
    if (!tokens.length || tokens[0] === ")") return stages;
    do {
      const name =
        /^\w/.test(tokens[0] ?? "") && depth < MAX_NESTING ? tokens.shift()! : refuse("a pass or an op name");
      if (accept("(")) {
        stages.push({ anchor: name, stages: sequence(depth + 1) });
        if (!accept(")")) refuse("',' or ')'");
      } else stages.push(parseStep(passes, name, /^\{./s.test(tokens[0] ?? "") ? tokens.shift()!.slice(1, -1) : ""));
    } while (accept(","));
    return stages;
  };
  const stages = sequence(0);
  if (tokens.length) refuse("','");
  const [first] = stages;
  return stages.length === 1 && "anchor" in first && ["builtin.module", "any"].includes(first.anchor)
    ? first.stages
    : stages;
}
