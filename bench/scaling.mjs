// Compiles each shape at one size and at ten times that, and finds the stages whose time and memory grow most.
import { execFileSync } from "node:child_process";
import { SHAPES } from "./shapes.mjs";
import { pathOf, short, sum } from "./support.mjs";

export const title = "what ten times the input costs";
export const CASES = SHAPES;

const AIM = 12;
/** A stage that takes less at the larger size is too small to measure at the smaller. */
const LEAST = { ms: 1, bytes: 1_000_000 };
/** Arrays that die must be freed within a collection, where `stages.mjs` sees it. */
const FLAGS = { whole: [], stages: ["--no-concurrent-array-buffer-sweeping", "--min-semi-space-size=16"] };

function measure(name, mode) {
  const args = [...FLAGS[mode], pathOf("bench/stages.mjs"), name, mode];
  return Object.entries(JSON.parse(execFileSync(process.execPath, args)));
}

/** The stages that can be measured in that unit, the one that grows most first. */
function ranked(stages, unit) {
  return stages
    .filter(([, { large }]) => large[unit] >= LEAST[unit])
    .map(([stage, { large, small }]) => ({ stage, growth: large[unit] / Math.max(small[unit], 0) }))
    .sort((a, b) => b.growth - a.growth);
}

const worstOf = ([worst]) => (worst ? `${short(worst.growth)} ${worst.stage}` : "too small to tell");
const overAim = (stages) => `${stages.filter(({ growth }) => growth > AIM).length} of ${stages.length}`;

function row(name) {
  const whole = measure(name, "whole");
  const total = (side, unit) => sum(whole.map(([, costs]) => costs[side][unit]));
  const stages = measure(name, "stages");
  const [times, memories] = [ranked(stages, "ms"), ranked(stages, "bytes")];
  return {
    ms: Math.round(total("large", "ms")),
    "time x": short(total("large", "ms") / total("small", "ms")),
    "output x": short(total("large", "bytes") / total("small", "bytes")),
    "worst time x": worstOf(times),
    "times over": overAim(times),
    "worst memory x": worstOf(memories),
    "memories over": overAim(memories),
  };
}

export const run = (cases) => cases.map(([name]) => [name, row(name)]);
