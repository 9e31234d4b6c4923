// The choices of example, target, features and exports, and the button that copies a link.
import { describeTarget, FEATURES, type Feature } from "../../src/target/target.ts";
import { byId, choice, fillSelect, radioGroup } from "./dom.ts";
import { EXAMPLES } from "./examples.ts";
import { type State, TARGETS, type Update } from "./state.ts";

const OWN_CODE = "Your own code";
const CONFIRMATION_MS = 1500;

export class Toolbar {
  private readonly examples = byId<HTMLSelectElement>("example");
  private readonly exports = byId<HTMLInputElement>("exports");
  private readonly features = new Map<Feature, HTMLInputElement>();
  private readonly checkTarget: (target: State["target"]) => void;

  constructor(update: Update, load: Update, link: () => string) {
    this.examples.onchange = () => load(EXAMPLES.get(this.examples.value)!);
    this.exports.oninput = () => update({ exports: this.exports.value });
    this.checkTarget = radioGroup("target", TARGETS, (target) =>
      update({ target, features: [...describeTarget(target).features] }),
    );
    const onchange = (): void => update({ features: FEATURES.filter((each) => this.features.get(each)!.checked) });
    for (const feature of FEATURES) {
      const label = byId("features").appendChild(choice({ type: "checkbox", onchange }, feature));
      this.features.set(feature, label.querySelector("input")!);
    }
    byId("share").onclick = () => copy(link(), byId("share"));
  }

  show({ source, target, features, exports }: State): void {
    const example = [...EXAMPLES].find(([, each]) => each.source === source)?.[0];
    fillSelect(this.examples, [...EXAMPLES.keys(), ...(example ? [] : [OWN_CODE])], example ?? OWN_CODE);
    this.exports.value = exports;
    this.checkTarget(target);
    const possible = describeTarget(target, FEATURES).features;
    for (const [feature, box] of this.features) {
      box.disabled = !possible.has(feature);
      box.checked = features.includes(feature);
    }
  }
}

async function copy(link: string, button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    return void prompt("Copy this link:", link);
  }
  button.textContent = "Copied";
  setTimeout(() => button.replaceChildren("Copy link"), CONFIRMATION_MS);
}
