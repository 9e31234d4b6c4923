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
const QUICK_OPTIMISER = "--max-inlined-bytecode-size-cumulative=200 --no-turbo-loop-peeling";

export function readSource(path = "-"): Source {
  const bytes = readBytes(path);
  if (bytes.length > LARGE_INPUT) process.getBuiltinModule("node:v8").setFlagsFromString(QUICK_OPTIMISER);
  return new Source(path === "-" ? "<stdin>" : path, bytes);
}

/** To standard output for `-`. A regular file is replaced in one step, so that a failure leaves the old one whole. */
export function writeOutput(path: string, content: string | Uint8Array | readonly Uint8Array[]): void {
  const chunks: readonly (string | Uint8Array)[] = Array.isArray(content) ? content : [content];
  const save = (file: string, mode?: number): void => {
    const descriptor = openSync(file, "w", mode);
    for (const chunk of chunks) writeFileSync(descriptor, chunk);
    closeSync(descriptor);
  };
  if (path === "-") return void chunks.map((chunk) => process.stdout.write(chunk));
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
