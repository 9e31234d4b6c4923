// Compiles each shape at one size and at ten times that, and finds the stage whose cost grows most.
import { execFileSync } from "node:child_process";
import { SHAPES } from "./shapes.mjs";
import { pathOf, short } from "./support.mjs";

export const title = "what ten times the input costs";
export const CASES = SHAPES;

/** A stage that takes less of the whole is too short to time. */
const LEAST_SHARE = 0.05;

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

function row({ small, large }) {
  const [total, smallTotal] = [sum(Object.values(large.ms)), sum(Object.values(small.ms))];
  const growth = (stage) => large.ms[stage] / small.ms[stage];
  const [worst] = Object.keys(large.ms)
    .filter((stage) => large.ms[stage] >= LEAST_SHARE * total)
    .sort((a, b) => growth(b) - growth(a));
  return {
    "input kB": Math.round(large.bytes / 1000),
    ms: Math.round(total),
    "time x": short(total / smallTotal),
    "memory x": small.memory > 0 ? short(large.memory / small.memory) : "too small to tell",
    "output x": short(large.output / small.output),
    "worst stage": worst,
    "its time x": short(growth(worst)),
  };
}

export function run(cases) {
  const stages = ["--expose-gc", pathOf("bench/stages.mjs")];
  return cases.map(([name]) => [name, row(JSON.parse(execFileSync(process.execPath, [...stages, name])))]);
}
