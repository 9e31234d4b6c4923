#!/usr/bin/env node
// Starts the bundled commands from V8's compiled code, which spares a small job most of its compiling.
// V8 ignores compiled code that another version of it made.
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

/** The two commands that are run most have bundles of their own, which hold nothing else. */
export const bundleFor = ([command]: string[]): string =>
  `${__dirname}/${command === "opt" || command === "compile" ? command : "rest"}`;

export function load(
  bundle: string,
  cachedData?: Buffer,
): {
  script: Script;
  main(args: string[]): Promise<number | undefined>;
} {
  const filename = `${bundle}.js`;
  const script = new Script(`(function (module, require) {${readFileSync(filename, "latin1")}\n})`, {
    filename,
    cachedData,
  });
  const commands = { exports: {} as ReturnType<typeof load> };
  script.runInThisContext()(commands, require);
  return { script, main: commands.exports.main };
}

if (require.main === module) {
  const args = process.argv.slice(2);
  load(bundleFor(args), readFileSync(`${bundleFor(args)}.cache`))
    .main(args)
    .then((status) => {
      // Once all is written, there is no need to wait for Node to take its heap apart.
      process.once("beforeExit", () => process.exit(status));
    });
}
