// The line below the editor, which says how compiling went.
import type { Diagnostic } from "../../src/index.ts";
import { byId, element } from "./dom.ts";
import type { SourceEditor } from "./editors.ts";
import { INPUT_NAME } from "./state.ts";
import type { Report } from "./worker/compile.ts";

/** Debug information can place a message in a file that the page does not have. */
const isInInput = ({ file, line }: Diagnostic): boolean => file === INPUT_NAME && line > 0;

export function showStatus({ output, diagnostics }: Report, editor: SourceEditor): void {
  const messages = diagnostics.map((diagnostic) => {
    const { severity, line, column, message } = diagnostic;
    const text = output || !isInInput(diagnostic) ? message : `${line}:${column} ${message}`;
    if (!isInInput(diagnostic)) return element("span", { className: severity }, text);
    return element("button", { className: severity, onclick: () => editor.reveal(diagnostic) }, text);
  });
  const success = output && element("span", { className: "good" }, `Compiled in ${Math.ceil(output.milliseconds)} ms`);
  byId("status").replaceChildren(success ?? "", ...messages);
  editor.showDiagnostics(diagnostics.filter(isInInput));
}
