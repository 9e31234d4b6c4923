// `node --expose-gc bench/stages.mjs SHAPE` prints what each stage costs at two sizes of a shape, for all targets together.
import { compile } from "narrowc";
import { SHAPES } from "./shapes.mjs";

const TARGETS = ["wgsl", "vulkan", "opencl"];
const { size, make } = SHAPES[process.argv[2]];

/** Tells `ended` of each stage. */
function compileInStages(text, target, ended) {
  let isRead = false;
  const around = (pass, _root, run) => {
    if (!isRead) ended("reading");
    isRead = true;
    run();
    ended(pass);
  };
  const { code } = compile(text, { target, language: "llvm", around });
  ended(`writing ${target}`);
  return code.length;
}

/** The mean of `runs`, in ms by stage. */
function timesOf(text, runs) {
  const ms = {};
  gc();
  let start = performance.now();
  const ended = (stage) => {
    ms[stage] = (ms[stage] ?? 0) + (performance.now() - start) / runs;
    start = performance.now();
  };
  for (let run = 0; run < runs; run++) for (const target of TARGETS) compileInStages(text, target, ended);
  return ms;
}

/** The most that the heap and its arrays have grown by at the end of a stage, garbage included. */
function spaceOf(text) {
  const used = () => process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
  gc();
  const before = used();
  let most = before;
  const output = compileInStages(text, TARGETS[0], () => {
    most = Math.max(most, used());
  });
  return { memory: most - before, output };
}

const [small, large] = [make(size / 10), make(size)];
// These runs also warm V8 up for the ones that are timed.
timesOf(small, 1);
const spaces = [large, small].map(spaceOf);
const [ofLarge, ofSmall] = [timesOf(large, 1), timesOf(small, 3)];
console.log(
  JSON.stringify({ large: { bytes: large.length, ms: ofLarge, ...spaces[0] }, small: { ms: ofSmall, ...spaces[1] } }),
);
