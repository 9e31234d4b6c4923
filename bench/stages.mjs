// Prints what compiling a shape costs at one size and at a tenth of it. `scaling.mjs` runs it, with the flags for V8.
//
//     stages.mjs SHAPE whole     ms and bytes of output of whole compilations, collections included
//     stages.mjs SHAPE stages    ms and bytes allocated of each stage, collections left out
import { setTimeout } from "node:timers/promises";
import { compile, parse } from "narrowc";
import { randomBelow } from "./inputs.mjs";
import { startMeter } from "./meter.mjs";
import { SHAPES } from "./shapes.mjs";
import { median } from "./support.mjs";

const TARGETS = ["wgsl", "vulkan", "opencl"];
/** Tables grow by doubling, so one pair of sizes shows 8 or 16 times the cost. Sizes across an octave even that out. */
const SCALES = [1, 2 ** (-1 / 3), 2 ** (-2 / 3)];
const [ROUNDS, WARM_UP] = [7, 2];
/** About what the IR's records take for an op with its uses, and for a value. */
const [OP_BYTES, VALUE_BYTES] = [84, 16];

const [name, mode] = process.argv.slice(2);
const { size, make } = SHAPES[name];

/** One compilation, as `{ [stage]: { ms, bytes } }`. A pass that runs twice is one stage. */
async function inStages(text, target) {
  const costs = {};
  let records = 0;
  let stop = startMeter();
  const ir = parse(text, { language: "llvm", keepDetails: true });
  const ended = (stage) => {
    // The IR's own tables are written by every stage, so each pays for the records that it adds.
    const { ms, bytes } = stop(Object.values(ir));
    const added = OP_BYTES * ir.opLimit + VALUE_BYTES * ir.valueLimit - records;
    records += added;
    costs[stage] = { ms: ms + (costs[stage]?.ms ?? 0), bytes: bytes + added + (costs[stage]?.bytes ?? 0) };
    stop = startMeter();
  };
  ended("reading");
  // Reserving room for a large input may start a full collection, whose steps would land in the stages to come.
  if (text.length > 200_000) await setTimeout(30);
  stop();
  stop = startMeter();
  const around = (pass, _root, run) => {
    ended("between passes");
    run();
    ended(pass);
  };
  compile(ir, { target, around });
  ended("writing");
  stop();
  return costs;
}

function whole(text, target) {
  const start = performance.now();
  const { code } = compile(text, { target, language: "llvm" });
  return { whole: { ms: performance.now() - start, bytes: code.byteLength ?? code.length } };
}

const measure = mode === "whole" ? whole : inStages;
const scales = mode === "whole" ? [1] : SCALES;
const cases = scales.flatMap((scale) => {
  const n = Math.round((size * scale) / 10);
  const texts = { large: make(10 * n), small: make(n) };
  return TARGETS.flatMap((target) => Object.entries(texts).map(([side, text]) => ({ target, side, text, runs: [] })));
});
const random = randomBelow(1);
for (let round = 0; round < ROUNDS; round++) {
  // Full collections come at a steady beat. In a fixed order, their marking would slow the same case in every round.
  cases.sort(() => random(3) - 1);
  for (const { target, text, runs } of cases) {
    const costs = await measure(text, target);
    if (round >= WARM_UP) runs.push(costs);
  }
}

// Noise only adds to a stage's time, so that takes its least. A whole run's least would leave out the collections.
const typical = { ms: mode === "whole" ? median : (times) => Math.min(...times), bytes: median };
const totals = {};
for (const { target, side, runs } of cases) {
  for (const stage of Object.keys(runs[0])) {
    const key = `${target} ${stage}`;
    totals[key] ??= { large: { ms: 0, bytes: 0 }, small: { ms: 0, bytes: 0 } };
    for (const [unit, pick] of Object.entries(typical))
      totals[key][side][unit] += pick(runs.map((run) => run[stage][unit])) / scales.length;
  }
}
console.log(JSON.stringify(totals));
