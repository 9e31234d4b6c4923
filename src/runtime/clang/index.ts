// Turns OpenCL C and C into IR, through the user's clang.
import type { SpawnSyncReturns } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { type ParseOptions, parse } from "../../api/parse.ts";
import { toByteString } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { locationAttr } from "../../ir/location.ts";
import { CompileError, type Diagnostic, UsageError } from "../../support/diagnostic.ts";
import { MAX_EMULATED_WIDTH } from "../../support/limits.ts";
import { Source } from "../../support/source.ts";
import { RuntimeError } from "../runtime.ts";
import { HEADERS } from "./headers.ts";

export interface ClangOptions {
  /** `NAME` or `NAME=VALUE`. */
  readonly define?: readonly string[];
  readonly include?: readonly string[];
  /** 0, 1, 2, 3, s or z. The default is 2. */
  readonly optimize?: string;
  /** Hears of each header that the file includes, even if it then fails to compile. */
  readonly onInclude?: (path: string) => void;
}

const LANGUAGES: Readonly<Record<string, readonly string[]>> = {
  // By C99's rule an `inline` function that is not inlined has no body, and a kernel has nothing to link with.
  ".cl": ["-x", "cl", "-target", "spir64", "-cl-std=CL2.0", "-fgnu89-inline", "-cl-kernel-arg-info"],
  // This target has `__int128` and `_Float16`, passes them as they are, and gets no vector code of one machine.
  ".c": ["-x", "c", "-target", "nvptx64", "-fno-math-errno"],
};

const FLAGS = [
  ...["-nostdlibinc", "-ffp-contract=off", "-S", "-emit-llvm", "-o", "-"],
  ...["-Xclang", `-fexperimental-max-bitint-width=${MAX_EMULATED_WIDTH}`],
  // Errors point at the source's lines, and the output keeps its names.
  ...["-gline-tables-only", "-fdebug-compilation-dir=.", "-fno-discard-value-names"],
  ...["-w", "-fno-caret-diagnostics", "-fno-color-diagnostics"],
];

const COMMANDS = ["clang", ...[22, 21, 20, 19, 18, 17, 16, 15].map((version) => `clang-${version}`)];

const extensionOf = (path: string): string => extname(path).toLowerCase();

export const needsClang = (path: string): boolean => Object.hasOwn(LANGUAGES, extensionOf(path));

/** Reads a `.cl` or `.c` file. Errors in it, now or later, show its lines. */
export function importC(path: string, options: ClangOptions & ParseOptions = {}): Ir {
  const text = compileToLlvm(path, options);
  const ir = parse(new Source(`${path} (LLVM IR)`, text), { ...options, language: "llvm" });
  ir.setLoc(ir.module, ir.statedLoc(0, locationAttr({ form: "file", file: toByteString(path), line: 1, column: 1 })));
  ir.originalLine = lineOf;
  return ir;
}

export function compileToLlvm(path: string, options: ClangOptions): Uint8Array {
  const { define = [], include = [], optimize = "2", onInclude } = options;
  if (!/^[0-3sz]$/.test(optimize)) throw new UsageError(`-O takes 0, 1, 2, 3, s or z, not '${optimize}'`);
  if ([...define, ...include].includes("")) throw new UsageError("-D needs a name, and -I a folder");
  const headers = mkdtempSync(join(tmpdir(), "narrowc-"));
  try {
    if (extensionOf(path) === ".c")
      for (const [name, text] of Object.entries(HEADERS)) writeFileSync(join(headers, name), `${text}\n`);
    const { status, signal, stdout, stderr } = runClang([
      ...LANGUAGES[extensionOf(path)],
      ...FLAGS,
      `-O${optimize}`,
      ...define.map((macro) => `-D${macro}`),
      ...include.map((folder) => `-I${plainPath(folder)}`),
      ...(onInclude ? ["-H"] : []),
      ...["-isystem", headers, plainPath(path)],
    ]);
    for (const header of includesIn(String(stderr))) if (!header.startsWith(headers)) onInclude?.(header);
    if (status === 0) return stdout;
    const diagnostics = diagnosticsIn(String(stderr));
    if (diagnostics.length) throw new CompileError(diagnostics);
    throw new RuntimeError(`clang failed on '${path}': ${String(stderr).trim() || signal || `exit status ${status}`}`);
  } finally {
    rmSync(headers, { recursive: true, force: true });
  }
}

/** clang would read these as an option, a file of options, or a path in the system root. */
const plainPath = (path: string): string => (/^[-@=]/.test(path) ? `./${path}` : path);

function runClang(args: readonly string[]): SpawnSyncReturns<Buffer> {
  // Loaded here, since it would slow the start of every command.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const chosen = process.env.CLANG;
  for (const command of chosen ? [chosen] : COMMANDS) {
    const result = spawnSync(command, args, { maxBuffer: 2 ** 30, stdio: ["ignore", "pipe", "pipe"] });
    if (!result.error) return result;
    if (chosen || (result.error as NodeJS.ErrnoException).code !== "ENOENT")
      throw new RuntimeError(`cannot run '${command}' as clang: ${result.error.message}`);
  }
  throw new RuntimeError(
    "C and OpenCL C need clang 15 or later, and there is none on the PATH. Install it (on Debian, 'apt install clang'), " +
      "set CLANG to its path, or pass LLVM IR",
  );
}

/** `-H` lists headers after a dot for each level, with backslashes before quotes and backslashes. */
function includesIn(report: string): string[] {
  return Array.from(report.matchAll(/^\.+ (.+?)\r?$/gm), ([, path]) => path.replace(/\\(["\\])/g, "$1"));
}

function diagnosticsIn(report: string): Diagnostic[] {
  const lines = report.matchAll(/^(.+?):(\d+):(\d+): (?:fatal )?(error|note): (.*?)\r?$/gm);
  return Array.from(lines, ([, file, line, byte, severity, message]) => {
    const lineText = lineOf(file, Number(line));
    const before = lineText && Buffer.from(lineText).subarray(0, Number(byte) - 1);
    const column = before ? before.toString().length + 1 : Number(byte);
    return { file, line: Number(line), column, lineText, severity: severity as Diagnostic["severity"], message };
  });
}

/** Undefined where the name is no file's, as with `<command line>`. */
function lineOf(file: string, line: number): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(file)).split(/\r?\n/, line)[line - 1];
  } catch {
    return undefined;
  }
}
