// All that a link restores, and its way into and out of a URL.
import { compressToEncodedURIComponent, decompressFromEncodedURIComponent } from "lz-string";
import { FEATURES, type Feature } from "../../src/target/target.ts";

export const TARGETS = { wgsl: "WGSL", vulkan: "Vulkan", opencl: "OpenCL" } as const;
export const VIEWS = { output: "Output", passes: "Passes", graph: "Graph", reflection: "Reflection" } as const;
const RUNTIMES = ["auto", "webgpu", "interpreter"] as const;

/** What messages call the text in the editor. */
export const INPUT_NAME = "input";

export interface State {
  readonly source: string;
  readonly target: keyof typeof TARGETS;
  readonly features: readonly Feature[];
  /** Names, separated by commas or spaces. */
  readonly exports: string;
  readonly view: keyof typeof VIEWS;
  /** The position of the pass that is shown, where the input is 0. */
  readonly pass: number;
  readonly runtime: (typeof RUNTIMES)[number];
  /** This and the rest read as the flags of `narrowc run` do. Each takes a default where it is empty. */
  readonly entry: string;
  readonly global: string;
  readonly local: string;
  readonly args: readonly string[];
}

export type Update = (change: Partial<State>) => void;

export const BLANK: State = {
  source: "",
  target: "wgsl",
  features: [],
  exports: "",
  view: "output",
  pass: 0,
  runtime: "auto",
  entry: "",
  global: "",
  local: "",
  args: [],
};

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const oneOf =
  (choices: readonly unknown[]): Check =>
  (value) =>
    choices.includes(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);

const CHECKS: Record<keyof State, Check> = {
  source: isText,
  target: oneOf(Object.keys(TARGETS)),
  features: listOf(oneOf(FEATURES)),
  exports: isText,
  view: oneOf(Object.keys(VIEWS)),
  pass: (value) => Number.isInteger(value) && Number(value) >= 0,
  runtime: oneOf(RUNTIMES),
  entry: isText,
  global: isText,
  local: isText,
  args: listOf(isText),
};

export function toFragment(state: State): string {
  return `#${compressToEncodedURIComponent(JSON.stringify(state))}`;
}

/** Undefined for a link that is empty or cut short. A field that makes no sense takes its default. */
export function fromFragment(fragment: string): State | undefined {
  try {
    const given = JSON.parse(decompressFromEncodedURIComponent(fragment.slice(1)));
    const sound = Object.entries(CHECKS).filter(([field, check]) => check(given[field]));
    return { ...BLANK, ...Object.fromEntries(sound.map(([field]) => [field, given[field]])) };
  } catch {
    return undefined;
  }
}
