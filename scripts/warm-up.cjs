// Runs typical commands once, and saves the code that V8 compiled for them. See src/cli/start.ts.
const { writeFileSync } = require("node:fs");
const { cacheFor, loadCommands } = require("../dist/cli/main.js");

const COMMANDS = [
  ["opt", "scripts/warm-up.mlir", "--sroa", "--mem2reg", "--canonicalize", "--cse"],
  ["compile", "examples/hash.ll", "--target", "wgsl"],
  ["compile", "examples/mandelbrot.ll", "--target", "vulkan"],
  ["compile", "examples/hash.ll", "--target", "opencl"],
  ["run", "examples/hash.ll", "--global", "1", "--arg", "u64[]:1"],
];

(async () => {
  const { script, main } = loadCommands();
  // The code accumulates, so the last command to write a cache leaves it whole.
  for (const args of COMMANDS) {
    if (await main(args)) process.exitCode = 1;
    writeFileSync(cacheFor(args), script.createCachedData());
  }
})();
