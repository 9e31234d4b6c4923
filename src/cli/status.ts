// Turns a command's errors into messages and exit statuses.
import { RuntimeError } from "../runtime/runtime.ts";
import { CompileError, UsageError } from "../support/diagnostic.ts";
import { FileError, report } from "./io.ts";

function statusFor(error: unknown): number {
  const isUsage = error instanceof UsageError || (error as NodeJS.ErrnoException).code?.startsWith("ERR_PARSE_ARGS");
  if (error instanceof CompileError) report(error.message);
  else if (isUsage || error instanceof RuntimeError || error instanceof FileError)
    report(`narrowc: error: ${(error as Error).message}`);
  else {
    report(`narrowc: internal error: ${process.env.NARROWC_TRACE ? (error as Error).stack : error}`);
    report("This is a fault in narrowc. Please report it, with the input and the trace that NARROWC_TRACE=1 gives.");
  }
  return isUsage ? 2 : 1;
}

/** The exit status, if that is not 0. */
export function statusOf(command: Promise<number | undefined>): Promise<number | undefined> {
  return command.catch(statusFor);
}
