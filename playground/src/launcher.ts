// The form that says what to run and on what, and the button that starts and stops it.
import { byId, element, fillSelect } from "./dom.ts";
import { Remote } from "./remote.ts";
import { Results } from "./results.ts";
import type { State, Update } from "./state.ts";
import type { Entry } from "./worker/compile.ts";

export class Launcher {
  private readonly form = byId<HTMLFormElement>("launch");
  private readonly entryMenu = byId<HTMLSelectElement>("entry");
  private readonly runtimeMenu = byId<HTMLSelectElement>("runtime");
  private readonly button = byId<HTMLButtonElement>("run");
  private readonly remote = new Remote();
  private readonly results = new Results();
  private entries: readonly Entry[] = [];
  private isRunning = false;

  constructor(
    private readonly update: Update,
    private readonly current: () => State,
  ) {
    this.entryMenu.onchange = () => {
      update({ entry: this.entryMenu.value, args: [] });
      this.show(this.entries);
    };
    this.runtimeMenu.onchange = () => update({ runtime: this.runtimeMenu.value as State["runtime"] });
    this.form.onsubmit = (event) => {
      event.preventDefault();
      if (this.isRunning) this.reset();
      else this.run();
    };
    addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && this.run());
  }

  show(entries: readonly Entry[]): void {
    const { entry: name, runtime, global, local, args } = this.current();
    const entry = entries.find((each) => each.name === name) ?? entries[0];
    this.entries = entries;
    fillSelect(
      this.entryMenu,
      entries.map((each) => each.name),
      entry?.name,
    );
    this.runtimeMenu.value = runtime;
    this.button.disabled = !entry;
    const sizes = [
      field("Invocations", { name: "global", value: global, placeholder: "X, or X,Y for an image" }, "size"),
      field("Workgroup", { name: "local", value: local, placeholder: "automatic" }, "size"),
    ];
    const parameters = (entry?.parameters ?? []).map(({ name, fallback }, i) =>
      field(name, { name: "arg", value: args[i] ?? "", placeholder: fallback, title: FORMS }),
    );
    this.form.replaceChildren(...(entry?.isKernel ? sizes : []), ...parameters);
    this.form.oninput = () => this.update(read(this.form));
  }

  /** Ends any run, and forgets its results. */
  reset(): void {
    this.remote.stop();
    this.setRunning(false);
    this.results.clear();
  }

  private async run(): Promise<void> {
    this.setRunning(true);
    this.results.showRunning();
    try {
      this.results.show(await this.remote.call("run", { ...this.current(), entry: this.entryMenu.value }));
    } catch (error) {
      this.results.showError((error as Error).message);
    }
    this.setRunning(false);
  }

  private setRunning(isRunning: boolean): void {
    this.isRunning = isRunning;
    this.button.textContent = isRunning ? "Stop" : "Run";
  }
}

const FORMS = "A scalar: u32:7\nA buffer: u64[]:1,2,3 or f32[1024]\nWorkgroup memory: local:256";

function field(label: string, input: Partial<HTMLInputElement>, className = ""): HTMLElement {
  return element("label", { className }, element("span", {}, label), element("input", { spellcheck: false, ...input }));
}

function read(form: HTMLFormElement): Partial<State> {
  const data = new FormData(form);
  const text = (name: string): string => String(data.get(name) ?? "");
  return { global: text("global"), local: text("local"), args: data.getAll("arg").map(String) };
}
