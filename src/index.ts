// The library. It runs in Node, browsers and workers; docs/library.md is its manual.

export { buildModule, type ModuleBuild } from "./api/build-module.ts";
export { type Compilation, type Compiled, type CompileOptions, compile } from "./api/compile.ts";
export { type InterpretOptions, interpret } from "./api/interpret.ts";
export * from "./api/ops.ts";
export { type Input, type ParseOptions, parse } from "./api/parse.ts";
export { type PassesOptions, runPasses } from "./api/run-passes.ts";
export { Build } from "./dialects/build.ts";
export { dialects } from "./dialects/index.ts";
export type { Interpreter, LaunchOptions, Outcome, Result } from "./interpreter/index.ts";
export {
  type Attr,
  arrayAttr,
  boolAttr,
  floatAttr,
  intAttr,
  stringAttr,
  symbolAttr,
  typeAttr,
  unitAttr,
} from "./ir/attributes.ts";
export * as constraints from "./ir/constraints.ts";
export { type Dict, dict } from "./ir/dict.ts";
export { functionsIn, isKernel, signatureOf, symbolName } from "./ir/functions.ts";
export type { Block, Edge, Op, Region, Use, Value } from "./ir/handles.ts";
export type { Ir } from "./ir/ir.ts";
export { defineOp, type OpDef, type OpSpec, Trait } from "./ir/op-def.ts";
export type { Type } from "./ir/types.ts";
export * as types from "./ir/types.ts";
export { verify } from "./ir/verify.ts";
export { type Bits, type Meaning, toBits } from "./numeric/meaning.ts";
export { corePasses as passes } from "./passes/core.ts";
export {
  booleanOption,
  choiceOption,
  definePass,
  integerOption,
  listOption,
  type Pass,
  type PassContext,
  stringOption,
} from "./passes/pass.ts";
export { applyRules, type Rewrite, type Rewriter, type Rule, rule } from "./rewrite/rules.ts";
export { CompileError, type Diagnostic, formatDiagnostic, type Position, UsageError } from "./support/diagnostic.ts";
export type { Argument, KernelReflection, Launch, Parameter, Reflection } from "./target/reflection.ts";
export { FEATURES, type Feature, type TargetName } from "./target/target.ts";
export { type PrintOptions, print } from "./text/printer.ts";
export { type Dialect, plainDialect as defineDialect } from "./text/registry.ts";
