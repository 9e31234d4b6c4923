// What each target has. Whatever a description lacks is emulated.

export const FEATURES = ["int8", "int16", "int64", "float16", "float64", "subgroups"] as const;
export type Feature = (typeof FEATURES)[number];

export const TARGET_NAMES = ["wgsl", "vulkan", "opencl", "pisa"] as const;
export type TargetName = (typeof TARGET_NAMES)[number];

export interface Target {
  readonly name: TargetName;
  readonly features: ReadonlySet<Feature>;
  /** Integer widths in registers, ascending. i1 is always legal for logic and select. */
  readonly integerWidths: readonly number[];
  /** Float formats in registers, by name. */
  readonly floatFormats: readonly string[];
  /** Lengths of the vectors that stay whole in registers. */
  readonly vectorLengths: readonly number[];
  /** For each width of a scalar load or store, the numbers of lanes that one access can have. */
  readonly accesses: ReadonlyMap<number, readonly number[]>;
  /** Logical addressing has no pointer values: each access names its memory. */
  readonly addressing: "logical" | "physical";
  /** The most invocations in a sub-group. */
  readonly maxSubgroupSize: number;
}

interface Profile extends Pick<Target, "vectorLengths" | "addressing" | "maxSubgroupSize"> {
  /** The features that the target's language can express, and those that it has unless told otherwise. */
  readonly possible: readonly Feature[];
  readonly defaults: readonly Feature[];
  accesses(integerWidths: readonly number[]): [number, number[]][];
}

const SHADER: Omit<Profile, "possible"> = {
  defaults: [],
  vectorLengths: [],
  addressing: "logical",
  maxSubgroupSize: 128,
  accesses: () => [[32, [1]]],
};

const PROFILES: Record<TargetName, Profile> = {
  wgsl: { ...SHADER, possible: ["float16", "subgroups"] },
  vulkan: { ...SHADER, possible: FEATURES },
  opencl: {
    possible: FEATURES,
    defaults: ["int8", "int16", "int64", "float64"],
    vectorLengths: [2, 3, 4, 8, 16],
    addressing: "physical",
    maxSubgroupSize: 128,
    accesses: (widths) => [...new Set([8, 16, ...widths])].map((width) => [width, [1, 2, 3, 4, 8, 16]]),
  },
  // Intel's PISA 0.1. Only the combiner reads it.
  pisa: {
    possible: FEATURES,
    defaults: FEATURES,
    vectorLengths: [2, 3, 4, 8],
    addressing: "physical",
    maxSubgroupSize: 32,
    accesses: (widths) => widths.map((width) => [width, width === 32 ? [1, 2, 3, 4, 8] : [1, 2, 4]]),
  },
};

const described = new Map<string, Target>();

/** A feature that the target's language cannot express, such as int64 in WGSL, is emulated all the same. */
export function describeTarget(name: TargetName, requested?: readonly Feature[]): Target {
  const key = `${name}:${requested}`;
  if (!described.has(key)) described.set(key, describe(name, requested));
  return described.get(key)!;
}

function describe(name: TargetName, requested?: readonly Feature[]): Target {
  const { possible, defaults, accesses, ...profile } = PROFILES[name];
  const features = new Set((requested ?? defaults).filter((feature) => possible.includes(feature)));
  const native = (kind: string) => (width: number) => width === 32 || features.has(`${kind}${width}` as Feature);
  const integerWidths = [8, 16, 32, 64].filter(native("int"));
  const floatFormats = [16, 32, 64].filter(native("float")).map((width) => `f${width}`);
  return { name, features, integerWidths, floatFormats, accesses: new Map(accesses(integerWidths)), ...profile };
}
