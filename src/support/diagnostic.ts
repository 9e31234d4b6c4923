// The errors that narrowc reports, and how they read.

export interface Position {
  readonly file: string;
  /** Counted from 1; 0 where the fault belongs to the file as a whole. */
  readonly line: number;
  readonly column: number;
  /** The text of that line, where it is at hand. */
  readonly lineText?: string;
}

export interface Diagnostic extends Position {
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
}

/** A fault in the input. The first diagnostic is the error, and the rest are its notes. */
export class CompileError extends Error {
  override readonly name = "CompileError";

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join("\n"));
  }

  static at(position: Position, message: string, notes: readonly Diagnostic[] = []): CompileError {
    return new CompileError([{ ...position, severity: "error", message }, ...notes]);
  }
}

/** A wrong flag, option or argument. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

const EXCERPT_REACH = 120;

/** `FILE:LINE:COLUMN: error: MESSAGE`, then the line and a caret. */
export function formatDiagnostic({ file, line, column, lineText, severity, message }: Diagnostic): string {
  const head = `${line ? `${file}:${line}:${column}` : file}: ${severity}: ${message}`;
  if (lineText === undefined) return head;
  const start = Math.max(0, column - 1 - EXCERPT_REACH);
  const excerpt = lineText.slice(start, column + EXCERPT_REACH);
  // Tabs are kept so that the caret lines up however wide they are shown.
  return `${head}\n${excerpt}\n${excerpt.slice(0, column - 1 - start).replace(/[^\t]/g, " ")}^`;
}
