// Runs typical commands once, and saves the code that V8 compiled for them. See src/cli/start.ts.
const { writeFileSync } = require("node:fs");
const { CACHE, loadCommands } = require("../dist/cli/main.js");

const COMMANDS = [["opt", "scripts/warm-up.mlir", "--canonicalize", "--cse"]];

(async () => {
  const { script, main } = loadCommands();
  for (const args of COMMANDS) if (await main(args)) process.exitCode = 1;
  writeFileSync(CACHE, script.createCachedData());
})();
