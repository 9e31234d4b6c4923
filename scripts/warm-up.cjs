// Runs typical commands once, and saves the code that V8 compiled for them. See src/cli/start.ts.
const { writeFileSync } = require("node:fs");
const { bundleFor, load } = require("../dist/cli/main.js");

const COMMANDS = [
  ["opt", "scripts/warm-up.mlir", "--sroa", "--mem2reg", "--canonicalize", "--cse"],
  ["compile", "examples/hash.ll", "--target", "wgsl"],
  ["compile", "examples/mandelbrot.ll", "--target", "vulkan"],
  ["compile", "examples/hash.ll", "--target", "opencl"],
  ["run", "examples/hash.ll", "--global", "1", "--arg", "u64[]:1"],
];

(async () => {
  const loaded = {};
  // The code accumulates, so the last command to write a cache leaves it whole.
  for (const args of COMMANDS) {
    const bundle = bundleFor(args);
    loaded[bundle] ??= load(bundle);
    if (await loaded[bundle].main(args)) process.exitCode = 1;
    writeFileSync(`${bundle}.cache`, loaded[bundle].script.createCachedData());
  }
})();
