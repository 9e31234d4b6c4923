// Compiles the editor's text, and records the IR after each pass.
import { elementOf } from "../../../src/api/values.ts";
import {
  CompileError,
  type CompileOptions,
  compile,
  type Diagnostic,
  functionsIn,
  type Ir,
  isKernel,
  type Op,
  parse,
  passes,
  print,
  symbolName,
} from "../../../src/index.ts";
import { type Formal, formalsOf } from "../../../src/interpreter/signature.ts";
import { dataLayoutOf } from "../../../src/ir/data-layout.ts";
import { fromByteString } from "../../../src/ir/interned.ts";
import { parameterName } from "../../../src/passes/memory/parameters.ts";
import { disassemble } from "../../../src/tools.ts";
import { INPUT_NAME, type State } from "../state.ts";

/** Something to run. `fallback` is the argument that stands in for an empty field. */
export interface Entry {
  readonly name: string;
  readonly isKernel: boolean;
  readonly parameters: readonly { readonly name: string; readonly fallback: string }[];
}

export interface Output {
  readonly target: State["target"];
  /** WGSL, or SPIR-V as assembly. */
  readonly code: string;
  readonly reflection: string;
  readonly milliseconds: number;
}

/** A program that parses has entries, and may run in the interpreter, even if it does not compile. */
export interface Report {
  readonly entries?: readonly Entry[];
  readonly output?: Output;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Snapshot {
  readonly name: string;
  readonly summary: string;
  readonly text: string;
  readonly ops: number;
}

const FALLBACK_LENGTH = 64;

export const read = (source: string): Ir => parse(source, { file: INPUT_NAME, keepDetails: true });
export const nameOf = (ir: Ir, func: Op): string => fromByteString(symbolName(ir, func));

function optionsOf({ target, features, exports }: State): CompileOptions {
  return { target, features, exports: exports.split(/[\s,]+/).filter(Boolean) };
}

function fallbackFor(ir: Ir, func: Op, { kind, type }: Formal): string {
  if (kind === "local") return "local:1024";
  const element = type && elementOf(dataLayoutOf(ir, func), type.kind === "memref" ? type.element : type);
  return `${element?.name ?? "u32"}${kind === "buffer" ? `[${FALLBACK_LENGTH}]` : ":0"}`;
}

export function describeEntry(ir: Ir, func: Op): Entry {
  const parameters = formalsOf(ir, func).map((formal, i) => ({
    name: formal.memory ? formal.label : fromByteString(parameterName(ir, func, i)),
    fallback: fallbackFor(ir, func, formal),
  }));
  return { name: nameOf(ir, func), isKernel: isKernel(ir, func), parameters };
}

/** The kernels, or without any, all functions. */
function entriesOf(ir: Ir): Entry[] {
  const functions = functionsIn(ir, ir.module);
  const kernels = functions.filter((func) => isKernel(ir, func));
  return (kernels.length ? kernels : functions).map((func) => describeEntry(ir, func));
}

export function compileSource(state: State): Report {
  const start = performance.now();
  let entries: Entry[] | undefined;
  try {
    const ir = read(state.source);
    entries = entriesOf(ir);
    const { code, reflection, diagnostics } = compile(ir, optionsOf(state));
    const output = {
      milliseconds: performance.now() - start,
      target: state.target,
      code: typeof code === "string" ? code : disassemble(code),
      reflection: JSON.stringify(reflection, undefined, 2),
    };
    return { entries, output, diagnostics };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return { entries, diagnostics: error.diagnostics };
  }
}

function snapshot(ir: Ir, name: string): Snapshot {
  let ops = 0;
  ir.walk(ir.module, () => ops++);
  const summary = passes.find((pass) => pass.name === name)?.summary ?? "The IR as it was read";
  return { name, summary, text: print(ir), ops };
}

export function trace(state: State): Snapshot[] {
  const snapshots: Snapshot[] = [];
  try {
    const ir = read(state.source);
    snapshots.push(snapshot(ir, "input"));
    compile(ir, {
      ...optionsOf(state),
      around(pass, _root, run) {
        run();
        snapshots.push(snapshot(ir, pass));
      },
    });
  } catch {
    // `compileSource` reports the error. The passes that ran before it are still worth seeing.
  }
  return snapshots;
}
