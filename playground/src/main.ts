// Holds the page's state, and tells each part of the page when it changes.
import { byId } from "./dom.ts";
import { SourceEditor } from "./editors.ts";
import { EXAMPLES } from "./examples.ts";
import { Inspector } from "./inspector.ts";
import { Launcher } from "./launcher.ts";
import { Remote } from "./remote.ts";
import { BLANK, fromFragment, type State, toFragment } from "./state.ts";
import { showStatus } from "./status.ts";
import { Toolbar } from "./toolbar.ts";
import type { Report } from "./worker/compile.ts";

const TYPING_PAUSE_MS = 200;
const [firstExample] = EXAMPLES.values();

let state = BLANK;
const compiler = new Remote();
const editor = new SourceEditor(byId("source"), (source) => source !== state.source && update({ source }));
const toolbar = new Toolbar(update, load, saveLink);
const inspector = new Inspector(update);
const launcher = new Launcher(update, () => state);
const compileSoon = debounced(compile);
const saveLinkSoon = debounced(saveLink);

function debounced(action: () => unknown): () => void {
  let timer: number | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, TYPING_PAUSE_MS);
  };
}

function update(change: Partial<State>): void {
  const changes = (...fields: (keyof State)[]): boolean => fields.some((field) => field in change);
  state = { ...state, ...change };
  toolbar.show(state);
  saveLinkSoon();
  if (changes("source", "target", "features", "exports")) {
    document.body.ariaBusy = "true";
    compileSoon();
  } else if (changes("view", "pass")) inspector.show(state);
}

/** Puts another program in place of the one at hand. */
function load(program: Partial<State>): void {
  update({ pass: 0, ...program });
  editor.setText(state.source);
  launcher.reset();
  launcher.show([]);
}

async function compile(): Promise<void> {
  const asked = state;
  const report = await compiler.call("compile", asked).catch(failure);
  // Its positions are those of older text, and the next compilation is on its way.
  if (asked.source !== state.source) return;
  showStatus(report, editor);
  if (report.entries) launcher.show(report.entries);
  inspector.setOutput(report.output);
  await inspector.show(state);
  document.body.ariaBusy = "false";
}

function failure({ message }: Error): Report {
  return { diagnostics: [{ file: "", line: 0, column: 0, severity: "error", message }] };
}

function saveLink(): string {
  history.replaceState(null, "", toFragment(state));
  return location.href;
}

function openLink(): void {
  load(fromFragment(location.hash) ?? { ...BLANK, ...firstExample });
}

addEventListener("hashchange", openLink);
openLink();
