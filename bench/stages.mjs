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

function measure(text, runs) {
  const [first, second] = [timesOf(text, runs), timesOf(text, runs)];
  const ms = Object.fromEntries(Object.keys(first).map((stage) => [stage, Math.min(first[stage], second[stage])]));
  return { bytes: text.length, ms, ...spaceOf(text) };
}

// The large input goes first, and warms V8 up for both.
const large = measure(make(size), 1);
console.log(JSON.stringify({ large, small: measure(make(size / 10), 3) }));
