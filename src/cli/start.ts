#!/usr/bin/env node
// Starts the bundled commands from V8's compiled code, which halves the time of a small job.
// V8 ignores compiled code that another version of it made.
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

export const CACHE = `${__dirname}/commands.cache`;

export function loadCommands(cachedData?: Buffer): {
  script: Script;
  main(args: string[]): Promise<number | undefined>;
} {
  const filename = `${__dirname}/commands.js`;
  const script = new Script(`(function (module, require) {${readFileSync(filename, "latin1")}\n})`, {
    filename,
    cachedData,
  });
  const commands = { exports: {} as ReturnType<typeof loadCommands> };
  script.runInThisContext()(commands, require);
  return { script, main: commands.exports.main };
}

if (require.main === module) {
  loadCommands(readFileSync(CACHE))
    .main(process.argv.slice(2))
    .then((status) => {
      process.exitCode = status;
    });
}
