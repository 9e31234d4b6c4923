// The pane that shows what the compiler made: its output, the IR after each pass, and the control-flow graph.
import { byId, choice, element, fillSelect, hint, radioGroup } from "./dom.ts";
import { CodeViewer } from "./editors.ts";
import { drawGraph } from "./graph.ts";
import { irLanguage, wgslLanguage } from "./languages.ts";
import { Remote } from "./remote.ts";
import { type State, type Update, VIEWS } from "./state.ts";
import type { Output, Snapshot } from "./worker/compile.ts";

export class Inspector {
  private readonly viewer = new CodeViewer(byId("code"));
  private readonly functions = byId<HTMLSelectElement>("function");
  private readonly remote = new Remote();
  private readonly checkView: (view: State["view"]) => void;
  /** The last that compiled, which stays in sight while the input is wrong. */
  private output: Output | undefined;
  private isStale = false;
  /** Printing the IR after each pass costs more than compiling, so it waits until someone looks. */
  private snapshots: readonly Snapshot[] | undefined;

  constructor(private readonly update: Update) {
    this.checkView = radioGroup("view", VIEWS, (view) => update({ view }));
    this.functions.onchange = () => update({ view: "graph" });
  }

  setOutput(output: Output | undefined): void {
    this.output = output ?? this.output;
    this.isStale = !output;
    this.snapshots = undefined;
  }

  async show(state: State): Promise<void> {
    const { view } = state;
    const isTrace = view === "passes" || view === "graph";
    this.remote.stop();
    this.checkView(view);
    byId("passes").hidden = !isTrace;
    byId("graph").hidden = this.functions.hidden = view !== "graph";
    byId("code").hidden = view === "graph";
    byId("code").classList.toggle("stale", this.isStale && !isTrace);
    if (isTrace) return this.showTrace(state);
    const { code = "", target = "wgsl", reflection = "" } = this.output ?? {};
    if (view === "reflection") this.viewer.show(reflection, wgslLanguage);
    else this.viewer.show(code, target === "wgsl" ? wgslLanguage : irLanguage);
  }

  private async showTrace(state: State): Promise<void> {
    if (!this.snapshots) {
      this.snapshots = await this.remote.call("trace", state);
      this.listPasses(this.snapshots);
    }
    const pass = Math.min(state.pass, this.snapshots.length - 1);
    const [before, after = ""] = [pass - 1, pass].map((i) => this.snapshots![i]?.text);
    for (const [i, radio] of byId("passes").querySelectorAll("input").entries()) radio.checked = i === pass;
    if (state.view === "graph") await this.showGraph(after);
    else this.viewer.show(after, irLanguage, before === after ? undefined : before);
  }

  private listPasses(snapshots: readonly Snapshot[]): void {
    const rows = snapshots.map(({ name, summary, text, ops }, pass) => {
      const isSame = text === snapshots[pass - 1]?.text;
      const count = element("small", { className: isSame ? "unchanged" : "" }, isSame ? "–" : String(ops));
      const row = choice({ type: "radio", name: "pass", onchange: () => this.update({ pass }) }, name, count);
      return Object.assign(row, { title: `${summary}\n${isSame ? "Changes nothing here" : `${ops} ops`}` });
    });
    byId("passes").replaceChildren(...rows);
  }

  private async showGraph(text: string): Promise<void> {
    try {
      const graph = await this.remote.call("graph", text, this.functions.value);
      fillSelect(this.functions, graph.functions, graph.name);
      byId("graph").replaceChildren(drawGraph(graph));
    } catch (error) {
      byId("graph").replaceChildren(hint((error as Error).message));
    }
  }
}
