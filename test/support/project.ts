// A project of a user's, outside the checkout, that depends on the built package.
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { scratch } from "./tools.ts";

/** A folder with these files, which lasts as long as the test. */
export function project(files = {}) {
  const folder = realpathSync(scratch());
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules", "narrowc"), "junction");
  for (const [name, text] of Object.entries({ "package.json": '{ "type": "module" }', ...files }))
    writeFileSync(join(folder, name), text);
  return folder;
}

/** The command that checks a project's types. */
export const typeCheck = (folder) => [resolve("node_modules/.bin/tsc"), "--pretty", "false", "-p", folder];
