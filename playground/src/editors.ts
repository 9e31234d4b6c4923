// The editor for the input, with its messages, and the viewer for code and differences.
import { type Language, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { unifiedMergeView } from "@codemirror/merge";
import { Compartment, EditorState, type Extension, Prec, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, WidgetType } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import type { Diagnostic } from "../../src/index.ts";
import { element } from "./dom.ts";
import { irLanguage } from "./languages.ts";

const common: Extension = [basicSetup, syntaxHighlighting(classHighlighter)];

class InlineError extends WidgetType {
  constructor(private readonly message: string) {
    super();
  }

  toDOM(): HTMLElement {
    return element("div", { className: "inline-error" }, this.message);
  }
}

/** Covers the word at the position. */
function markFor(text: Text, { line, column, severity, message }: Diagnostic): Mark {
  const row = text.line(Math.min(line, text.lines));
  const from = Math.min(row.from + column - 1, row.to);
  const [word] = /^[%@^#!]?[\w.$]*/.exec(row.text.slice(from - row.from))!;
  return { from, to: from + word.length, severity: severity === "note" ? "info" : severity, message };
}

export class SourceEditor {
  private readonly view: EditorView;
  private readonly errors = new Compartment();

  constructor(parent: HTMLElement, onEdit: (text: string) => void) {
    const extensions = [
      // The page takes this key to run the program.
      Prec.high(keymap.of([{ key: "Mod-Enter", run: () => true }])),
      common,
      irLanguage,
      this.errors.of([]),
      EditorView.contentAttributes.of({ "aria-label": "Input" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onEdit(state.doc.toString())),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  setText(text: string): void {
    const { state } = this.view;
    if (state.doc.eq(state.toText(text))) return;
    const changes = { from: 0, to: state.doc.length, insert: text };
    this.view.dispatch({
      changes,
      selection: { anchor: 0 },
      scrollIntoView: true,
      effects: this.errors.reconfigure([]),
    });
  }

  /** Underlines each, and writes an error out below its line. */
  showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.view;
    const marks = diagnostics.map((each) => markFor(state.doc, each));
    const widgets = marks
      .filter(({ severity }) => severity === "error")
      .map(({ from, message }) =>
        Decoration.widget({ widget: new InlineError(message), block: true, side: 1 }).range(state.doc.lineAt(from).to),
      );

    const field = StateField.define({
      create: () => Decoration.set(widgets, true),
      update: (decorations, { changes }) => decorations.map(changes),
      provide: (self) => EditorView.decorations.from(self),
    });
    this.view.dispatch(setDiagnostics(state, marks));
    this.view.dispatch({ effects: this.errors.reconfigure(field) });
  }

  reveal(diagnostic: Diagnostic): void {
    const { from, to } = markFor(this.view.state.doc, diagnostic);
    this.view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.view.focus();
  }
}

export class CodeViewer {
  private readonly view: EditorView;

  constructor(parent: HTMLElement) {
    this.view = new EditorView({ parent });
  }

  /** With `before`, shows what has changed since. */
  show(text: string, language: Language, before?: string): void {
    const differences =
      before === undefined
        ? []
        : unifiedMergeView({
            original: before,
            mergeControls: false,
            highlightChanges: false,
            collapseUnchanged: {},
            diffConfig: { scanLimit: 20_000, timeout: 500 },
          });
    const label = EditorView.contentAttributes.of({ "aria-label": "Output" });
    const extensions = [common, language, differences, label, EditorState.readOnly.of(true)];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }
}
