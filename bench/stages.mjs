// Prints what compiling a shape costs at one size and at a tenth of it. `scaling.mjs` runs it, with the flags for V8.
//
//     stages.mjs SHAPE whole     ms and bytes of output of whole compilations, collections included
//     stages.mjs SHAPE stages    ms and bytes allocated of each stage, collections left out
import { setTimeout } from "node:timers/promises";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { compile, parse } from "narrowc";
import { SHAPES } from "./shapes.mjs";
import { median, sum } from "./support.mjs";

const TARGETS = ["wgsl", "vulkan", "opencl"];
/** Tables grow by doubling, so one pair of sizes shows 8 or 16 times the cost. Sizes across an octave even that out. */
const SCALES = [1, 2 ** (-1 / 3), 2 ** (-2 / 3)];
const [ROUNDS, WARM_UP] = [5, 2];
const REPEATS = { large: 1, small: 3 };
/** About what the IR's records take for an op with its uses, and for a value. */
const [OP_BYTES, VALUE_BYTES] = [84, 16];

const [name, mode] = process.argv.slice(2);
const { size, make } = SHAPES[name];

const held = ({ heapStatistics }) => heapStatistics.usedHeapSize + heapStatistics.externalMemory;

/** Gives a function that tells the time that has passed and the bytes that were allocated, as if nothing was collected. */
function startMeter() {
  const bytesNow = (heap = getHeapStatistics()) => heap.used_heap_size + heap.external_memory;
  const profiler = new GCProfiler();
  profiler.start();
  const [bytes, start] = [bytesNow(), performance.now()];
  return () => {
    const [ms, grown] = [performance.now() - start, bytesNow() - bytes];
    const collections = profiler.stop().statistics;
    return {
      ms: ms - sum(collections.map(({ cost }) => cost)) / 1000,
      bytes: grown + sum(collections.map(({ beforeGC, afterGC }) => held(beforeGC) - held(afterGC))),
    };
  };
}

/** One compilation, as `{ [stage]: { ms, bytes } }`. A pass that runs twice is one stage. */
async function inStages(text, target) {
  const costs = {};
  let [ir, room, records] = [undefined, 0, 0];
  let meter = startMeter();
  const ended = (stage) => {
    const { ms, bytes } = meter();
    // The IR's own arrays reserve room that is never touched, and double in whichever stage fills them. So its records
    // count in their place. The arrays that doubling allocates come to twice the growth.
    const roomNow = sum(Object.values(ir).map((field) => (ArrayBuffer.isView(field) ? field.byteLength : 0)));
    const recordsNow = OP_BYTES * ir.opLimit + VALUE_BYTES * ir.valueLimit;
    costs[stage] ??= { ms: 0, bytes: 0 };
    costs[stage].ms += ms;
    costs[stage].bytes += bytes - (room ? 2 : 1) * (roomNow - room) + recordsNow - records;
    [room, records] = [roomNow, recordsNow];
    meter = startMeter();
  };
  ir = parse(text, { language: "llvm", keepDetails: true });
  ended("reading");
  // So much room makes V8 start a full collection, whose steps would land in the stages to come.
  if (room > 2 ** 25) await setTimeout(50);
  meter();
  meter = startMeter();
  const around = (pass, _root, run) => {
    ended("between passes");
    run();
    ended(pass);
  };
  compile(ir, { target, around });
  ended("writing");
  meter();
  return costs;
}

function whole(text, target) {
  const start = performance.now();
  const { code } = compile(text, { target, language: "llvm" });
  return { whole: { ms: performance.now() - start, bytes: code.byteLength ?? code.length } };
}

const measure = mode === "whole" ? whole : inStages;
const cases = (mode === "whole" ? [1] : SCALES).flatMap((scale) => {
  const n = Math.round((size * scale) / 10);
  const texts = { large: make(10 * n), small: make(n) };
  return TARGETS.flatMap((target) => Object.entries(texts).map(([side, text]) => ({ target, side, text, runs: [] })));
});
for (let round = 0; round < ROUNDS; round++) {
  for (const { target, side, text, runs } of cases) {
    for (let i = 0; i < REPEATS[side]; i++) {
      const costs = await measure(text, target);
      if (round >= WARM_UP) runs.push(costs);
    }
  }
}

// Noise only adds time, so a stage takes its least. A whole run keeps its median,
// as its least would leave out the collections.
const totals = {};
for (const { target, side, runs } of cases) {
  for (const stage of Object.keys(runs[0])) {
    const [ms, bytes] = ["ms", "bytes"].map((unit) => runs.map((run) => run[stage][unit]));
    const key = `${target} ${stage}`;
    totals[key] ??= { large: { ms: 0, bytes: 0 }, small: { ms: 0, bytes: 0 } };
    totals[key][side].ms += mode === "whole" ? median(ms) : Math.min(...ms) / SCALES.length;
    totals[key][side].bytes += mode === "whole" ? bytes[0] : sum(bytes) / bytes.length / SCALES.length;
  }
}
console.log(JSON.stringify(totals));
