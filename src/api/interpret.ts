// From text to a program that runs with no driver.
import { Interpreter, type InterpreterOptions } from "../interpreter/index.ts";
import { Ir } from "../ir/ir.ts";
import { runStages } from "../passes/manager.ts";
import { interpretPipeline } from "../pipeline.ts";
import { type Input, type ParseOptions, parse } from "./parse.ts";

export interface InterpretOptions extends ParseOptions, InterpreterOptions {
  readonly saturateFp8?: boolean;
}

/** Gives an interpreter to `call` or `launch`. IR that is given has its builtins lowered in place. */
export function interpret(input: Input | Ir, options: InterpretOptions = {}): Interpreter {
  const ir = input instanceof Ir ? input : parse(input, { keepDetails: true, ...options });
  runStages(ir, interpretPipeline(options.saturateFp8));
  return new Interpreter(ir, options);
}
