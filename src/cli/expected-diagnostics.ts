// `--verify-diagnostics`: holds errors against the `// expected-error {{…}}` comments of the input.
import type { Diagnostic } from "../support/diagnostic.ts";
import type { Source } from "../support/source.ts";

const DESIGNATOR = /expected-(error|note|remark|warning)(-re)? *(?:@([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}/;

interface Expectation {
  readonly severity: string;
  /** Undefined where any line will do. */
  readonly line: number | undefined;
  readonly pattern: RegExp;
  readonly unmet: Diagnostic;
}

function expectationsIn(source: Source): Expectation[] {
  const lines = source.text(0, source.bytes.length).split(/\r?\n/);
  const literal = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");
  return lines.flatMap((lineText, index) => {
    const match = DESIGNATOR.exec(lineText);
    if (!match) return [];
    const [, severity, isRegex, place = "0", text] = match;
    const direction = place === "above" ? -1 : place === "below" ? 1 : 0;
    let target = direction ? index : index + Number(place);
    while (direction && DESIGNATOR.test(lines[target] ?? "")) target += direction;
    const pattern = new RegExp(
      isRegex
        ? text
            .split(/\{\{(.*?)\}\}/)
            .map((part, i) => (i % 2 ? `(?:${part})` : literal(part)))
            .join("")
        : literal(text),
    );
    const position = { file: source.name, line: index + source.firstLine, column: match.index + 1, lineText };
    const unmet: Diagnostic = {
      ...position,
      severity: "error",
      message: `expected ${severity} "${text}" was not produced`,
    };
    return [{ severity, line: place === "unknown" ? undefined : target + source.firstLine, pattern, unmet }];
  });
}

/** The errors that were not expected, and the expectations that were not met. A note that nobody expected is let pass. */
export function unexpected(source: Source, produced: readonly Diagnostic[]): Diagnostic[] {
  const expectations = expectationsIn(source);
  const meets = (found: Diagnostic, { severity, line = found.line, pattern }: Expectation): boolean =>
    found.severity === severity && found.line === line && pattern.test(found.message);
  return [
    ...produced
      .filter((found) => found.severity !== "note" && !expectations.some((each) => meets(found, each)))
      .map((found) => ({ ...found, message: `unexpected ${found.severity}: ${found.message}` })),
    ...expectations.filter((each) => !produced.some((found) => meets(found, each))).map(({ unmet }) => unmet),
  ];
}
