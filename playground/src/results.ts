// Shows what a run gave, as a table or an image.
import { byId, element, hint, radioGroup } from "./dom.ts";
import type { Picture } from "./worker/picture.ts";
import type { Column, Ran } from "./worker/run.ts";

const SHAPES = { table: "Table", image: "Image" } as const;

export class Results {
  private readonly checkShape = radioGroup("shape", SHAPES, (shape) => this.draw(shape));
  private ran: Ran | undefined;

  clear(): void {
    this.replace(hint("Press Run, or Ctrl+Enter."));
    this.checkShape("table");
  }

  showRunning(): void {
    this.replace(hint("Running…"));
  }

  showError(message: string): void {
    this.replace(element("pre", { className: "error" }, message));
  }

  show(ran: Ran): void {
    this.ran = ran;
    byId("ran").textContent = `${ran.runtime} · ${Math.ceil(ran.milliseconds).toLocaleString("en")} ms`;
    this.draw(ran.picture ? "image" : "table");
  }

  private replace(message: HTMLElement): void {
    this.ran = undefined;
    byId("ran").textContent = "";
    byId("results").replaceChildren(message);
  }

  private draw(shape: keyof typeof SHAPES): void {
    if (!this.ran) return;
    const { printed, columns, picture } = this.ran;
    this.checkShape(shape);
    const parts = [...(printed ? [element("pre", {}, printed)] : []), ...(columns.length ? table(columns) : [])];
    if (shape === "table") byId("results").replaceChildren(...(parts.length ? parts : [hint("It gave no results.")]));
    else byId("results").replaceChildren(picture ? canvas(picture) : hint(NO_IMAGE));
  }
}

const NO_IMAGE = "An image needs a launch of X,Y invocations that writes one value, or 3 or 4 bytes, for each.";

/** Values that the run changed stand out. */
function table(columns: readonly Column[]): HTMLElement[] {
  const shown = Math.max(...columns.map(({ values }) => values.length));
  const total = Math.max(...columns.map(({ length }) => length));
  const titles = ["#", ...columns.map(({ name, type }) => `${name}: ${type}`)];
  const cell = ({ values, changed }: Column, row: number): HTMLElement =>
    element("td", { className: changed[row] ? "changed" : "" }, values[row] ?? "");
  const rows = Array.from({ length: shown }, (_, row) =>
    element("tr", {}, element("td", {}, String(row)), ...columns.map((column) => cell(column, row))),
  );
  const head = element("thead", {}, element("tr", {}, ...titles.map((title) => element("th", {}, title))));
  const rest = total > shown ? [hint(`${(total - shown).toLocaleString("en")} more rows are not shown.`)] : [];
  return [element("table", {}, head, element("tbody", {}, ...rows)), ...rest];
}

function canvas({ width, height, rgba }: Picture): HTMLElement {
  const made = element("canvas", { width, height, role: "img", ariaLabel: "The result as an image" });
  made.getContext("2d")!.putImageData(new ImageData(rgba, width, height), 0, 0);
  return made;
}
