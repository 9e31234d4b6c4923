// Files and the terminal.
import { closeSync, openSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { getSystemErrorMap, styleText } from "node:util";
import { Source } from "../support/source.ts";

export class FileError extends Error {
  constructor(verb: string, path: string, cause: unknown) {
    const { errno, message } = cause as NodeJS.ErrnoException;
    super(`cannot ${verb} '${path}': ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
  }
}

export function readBytes(path: string): Uint8Array {
  try {
    return readFileSync(path === "-" ? 0 : path);
  } catch (error) {
    throw new FileError("read", path, error);
  }
}

/** From this size on, an input repays the milliseconds that loading `node:v8` takes. */
const LARGE_INPUT = 200_000;
/** A command is over in a second or so. It gains more from optimised code that comes soon than from V8's best. */
const QUICK_OPTIMISER = `--interrupt-budget=25000 --max-inlined-bytecode-size-cumulative=160 --max-inlined-bytecode-size-small=50
  --no-turbo-loop-peeling --no-turbo-move-optimization --no-turbo-store-elimination`;

/** Fewer early collections, as most of what a reader makes lives on. */
const GROWING_HEAP = "--semi-space-growth-factor=4";
/** Keeps the young generation small. For `opt` on MLIR that saves 30 MB and costs no time. */
export const SMALL_HEAP = "--semi-space-growth-factor=1 --no-parallel-scavenge";

export function readSource(path = "-", v8Flags = GROWING_HEAP): Source {
  const bytes = readBytes(path);
  // Later versions of V8 have other flags, and a compiler tier that makes these needless.
  if (bytes.length > LARGE_INPUT && process.versions.v8.startsWith("11.3."))
    process.getBuiltinModule("node:v8").setFlagsFromString(`${QUICK_OPTIMISER} ${v8Flags}`);
  return new Source(path === "-" ? "<stdin>" : path, bytes);
}

/** Node takes milliseconds to make this stream, so it is touched only when there is something to write. */
export function standardOutput(): NodeJS.WriteStream {
  if (process.stdout.listeners("error").includes(endOnError)) return process.stdout;
  return process.stdout.on("error", endOnError);
}

/** A reader that has gone, such as `head`, wants no more. */
function endOnError(error: NodeJS.ErrnoException): never {
  if (error.code !== "EPIPE") report(`narrowc: error: ${new FileError("write", "the output", error).message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
}

/** To standard output for `-`. A regular file is replaced in one step, so that a failure leaves the old one whole. */
export function writeOutput(path: string, content: string | Uint8Array | readonly Uint8Array[]): void {
  const chunks: readonly (string | Uint8Array)[] = Array.isArray(content) ? content : [content];
  const save = (file: string, mode?: number): void => {
    const descriptor = openSync(file, "w", mode);
    for (const chunk of chunks) writeFileSync(descriptor, chunk);
    closeSync(descriptor);
  };
  if (path === "-") return void chunks.map((chunk) => standardOutput().write(chunk));
  let draft: string | undefined;
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) return void save(path);
    const destination = old ? realpathSync(path) : path;
    draft = `${destination}.${process.pid}.tmp`;
    save(draft, old?.mode);
    renameSync(draft, destination);
  } catch (error) {
    if (draft) rmSync(draft, { force: true });
    throw new FileError("write", path, error);
  }
}

/** Writes a message to standard error, in colour on a terminal. */
export function report(message: string): void {
  const paint = (text: string): string =>
    styleText(text === "note:" ? "cyan" : text === "^" ? "green" : "red", styleText("bold", text));
  const colourful = process.stderr.isTTY && process.stderr.hasColors();
  process.stderr.write(
    `${colourful ? message.replace(/\b(?:internal error|error|note):(?= )|\^$/gm, paint) : message}\n`,
  );
}
